"""What is made from a private file stays private."""

import stat
from collections.abc import Iterable
from pathlib import Path


def closed_to(sources: Iterable[Path]) -> int:
    """The mode bits of those, among the group and the others, who may not read every one of `sources`."""
    bits = 0
    for source in sources:
        mode = source.stat().st_mode
        bits |= (0 if mode & stat.S_IRGRP else stat.S_IRWXG) | (0 if mode & stat.S_IROTH else stat.S_IRWXO)
    return bits


def close(path: Path, bits: int) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & bits:
        path.chmod(mode & ~bits)
