"""The files that a build read. It keeps a copy of those that were uploaded, which are nowhere else."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_ORIGIN, _UPLOADS = "origin.json", "uploads"


class Source(NamedTuple):
    path: Path
    is_uploaded: bool


class Origin(NamedTuple):
    sources: Sequence[Source] = ()
    # The tables whose files were removed, each with the last edit by then. Those edits wait for its return.
    withdrawn: dict[str, int] = {}  # noqa: RUF012

    @classmethod
    def read(cls, folder: Path) -> "Origin":
        """Empty for a part of format 1, or a damaged one."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((folder / _ORIGIN).read_bytes())
            paths = map(Path, stored["sources"])
            return cls([Source(folder / p, not p.is_absolute()) for p in paths], dict(stored["withdrawn"]))
        return cls()

    def write(self, folder: Path) -> None:
        paths = [Path(_UPLOADS, path.name) if is_uploaded else path for path, is_uploaded in self.sources]
        for path, source in zip(paths, self.sources, strict=True):
            if source.is_uploaded:
                (folder / _UPLOADS).mkdir(exist_ok=True)
                shutil.copyfile(source.path, folder / path)
        stored = {"sources": [*map(str, paths)], "withdrawn": self.withdrawn}
        (folder / _ORIGIN).write_text(json.dumps(stored))

    @property
    def names(self) -> set[str]:
        return {source.path.name for source in self.sources}
