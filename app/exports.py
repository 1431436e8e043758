"""Networks exported to ONNX, which run without torch."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from app.errors import ModelError
from app.tables.storage.shelf import flock


def exported_once(place: Path, module: str, *arguments: str | Path) -> Path:
    """The folder that `python -m MODULE ARGUMENTS OUT` fills. That process takes torch's memory with it."""
    if place.is_dir():
        return place
    place.parent.mkdir(parents=True, exist_ok=True)
    with flock(place.parent), TemporaryDirectory(dir=place.parent) as scratch:
        if not place.is_dir():  # else another worker held the lock first
            draft = Path(scratch) / place.name
            draft.mkdir()
            command = [sys.executable, "-P", "-m", module, *arguments, draft]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                cause = done.stderr.strip().rpartition("\n")[2] or f"It ended with code {done.returncode}."
                raise ModelError(f"Cannot prepare {place}. {cause}")
            draft.rename(place)
    return place
