"""The parts of a model directory: written as drafts, and made current by replacing the manifest."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from app.errors import InputError, ModelError
from app.tables.storage.manifest import MANIFEST, PART_FOLDER, PARTS, Manifest, NewerFormat, damaged


class Shelf:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)

    def stamp(self) -> tuple[int, int, int] | None:
        """Changes when a build or a training replaces a part. None while there is no manifest."""
        try:
            status = os.stat(f"{self.path}/{MANIFEST}")  # noqa: PTH116  (runs before every batch of questions)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps out every other writer, in any process. Readers never wait for it."""
        with self._explaining_write_errors(), flock(self.path):
            yield

    @contextmanager
    def building(self) -> Iterator[None]:
        """Keeps out other builds, which would each miss the other's uploads. Edits go on."""
        with flock(self.path / PARTS) if (self.path / PARTS).is_dir() else nullcontext():
            yield

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A folder for uploads on their way into a build. What a kill leaves goes with the next build."""
        self.check_replaceable()
        with self._explaining_write_errors():
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            with self._draft("upload") as folder:
                yield folder
                shutil.rmtree(folder, ignore_errors=True)

    def check_replaceable(self) -> Manifest | None:
        """Refuses a path that holds anything other than a model directory, whole or damaged."""
        try:
            return Manifest.read(self.path)
        except NewerFormat:
            raise
        except ModelError:
            with self._explaining_write_errors():
                if not self.path.exists() or (self.path.is_dir() and self._is_empty_or_ours()):
                    return None
        raise InputError(f"{self.path} exists and is not a model directory. Choose a new or empty folder.")

    def _is_empty_or_ours(self) -> bool:
        names = {entry.name for entry in self.path.iterdir()}
        if not (self.path / PARTS).is_dir():
            return not names
        parts = {entry.name for entry in (self.path / PARTS).iterdir()} - {MANIFEST}
        return all(map(PART_FOLDER.fullmatch, parts)) and (bool(parts) or names == {PARTS})

    @contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        folder = self.path / PARTS / f"{name}-{secrets.token_hex(6)}"
        if not PART_FOLDER.fullmatch(folder.name):
            raise ValueError(f"A part's name is lower-case letters and underscores, not {name!r}")
        with ExitStack() as stack:
            with self.locked():
                folder.mkdir(parents=True)
                stack.enter_context(flock(folder))  # tells it apart from the draft of a killed writer
            try:
                yield folder
            except BaseException:
                if not self._is_published(folder):
                    shutil.rmtree(folder, ignore_errors=True)
                raise

    def _is_published(self, folder: Path) -> bool:
        with suppress(ModelError):
            return any(part.folder == folder.name for part in Manifest.read(self.path).parts.values())
        return False

    def _publish(self, new: Manifest, old: Manifest | None) -> None:
        new.write(self.path)
        # The old parts stay until the next write, for a server that has just read the old manifest.
        self._sweep({part.folder for manifest in (new, old) if manifest for part in manifest.parts.values()})

    def _sweep(self, wanted: Container[str]) -> None:
        for folder in (self.path / PARTS).iterdir():
            if folder.name not in wanted and PART_FOLDER.fullmatch(folder.name):
                with suppress(OSError), flock(folder, wait=False):
                    shutil.rmtree(folder)

    def _checked(self, manifest: Manifest, name: str) -> Path:
        if fault := manifest.parts[name].fault(self.path):
            raise damaged(self.path, fault, "build" if name == manifest.built else "train")
        return self.path / PARTS / manifest.parts[name].folder

    @contextmanager
    def _explaining_write_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"{self.path} cannot be written: {error.strerror or error}.") from error


@contextmanager
def flock(folder: Path, wait: bool = True) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
