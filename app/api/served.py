"""What a server serves, and how its workers tell one another that they have taken up a build."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from app.tables.storage.directory import ModelDirectory


@cache
def shared_directory(path: Path) -> ModelDirectory:
    """One for a process's routes and reloads, so that the facts are loaded once and freed at a reload."""
    return ModelDirectory(path)


class Served(NamedTuple):
    path: Path  # the model directory, which takes the uploads
    demo: Path | None = None  # stands in while `path` holds nothing
    pinned: frozenset[str] = frozenset()  # the names of the files that each start reads again

    def directory(self) -> ModelDirectory:
        own = shared_directory(self.path)
        return shared_directory(self.demo) if self.demo and own.stamp() is None else own

    @property
    def is_demo(self) -> bool:
        return self.directory().path == self.demo


class Roll(NamedTuple):
    """A file for each worker, with the stamp of the directory that it last loaded, or tried to."""

    folder: Path

    def sign(self, stamp: object) -> None:
        with suppress(OSError):  # a full or cleaned /tmp must not keep a model from being served
            (self.folder / f"worker-{os.getpid()}").write_text(repr(stamp))

    def all_signed(self, stamp: object) -> bool:
        return all(
            file.read_text() == repr(stamp) or not Path("/proc", file.name.removeprefix("worker-")).exists()
            for file in self.folder.glob("worker-*")
        )
