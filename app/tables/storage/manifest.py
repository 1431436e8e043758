"""The manifest names a model directory's current parts; replacing it is the only step that changes them."""

import json
import os
import re
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from app.errors import ModelError

FORMAT = 2
MANIFEST = "manifest.json"
PARTS = "parts"
FACTS, GRAPH = "facts", "graph"  # the part that a build writes, in this format and in format 1
PART_FOLDER = re.compile(r"[a-z_]+-[0-9a-f]{12}")


@dataclass(frozen=True)
class Part:
    """A folder under `parts/` that never changes once it is named in a manifest."""

    folder: str
    checksums: dict[str, int]

    @classmethod
    def seal(cls, folder: Path) -> "Part":
        """Puts everything in `folder` on disk and records it."""
        paths = sorted(folder.rglob("*"))
        for path in (*paths, folder, folder.parent):
            flush(path)
        return cls(folder.name, {str(p.relative_to(folder)): _checksum(p) for p in paths if p.is_file()})

    def fault(self, directory: Path) -> str | None:
        for name, checksum in self.checksums.items():
            path = directory / PARTS / self.folder / name
            try:
                if _checksum(path) != checksum:
                    return f"{path.relative_to(directory)} has changed since it was written"
            except OSError as error:
                return f"{path.relative_to(directory)} cannot be read ({error.strerror})"
        return None


@dataclass(frozen=True)
class Manifest:
    facts: str  # the digest of the facts that every other part was trained on
    parts: dict[str, Part]

    @property
    def built(self) -> str:
        return GRAPH if GRAPH in self.parts else FACTS

    @property
    def trained(self) -> dict[str, Part]:
        return {name: part for name, part in self.parts.items() if name != self.built}

    @classmethod
    def read(cls, directory: Path) -> "Manifest":
        try:
            stored = json.loads((directory / MANIFEST).read_bytes())
            if stored["format"] > FORMAT:
                raise NewerFormat(
                    f"{directory} has format version {stored['format']}, and this release reads version "
                    f"{FORMAT}. Upgrade tsqa."
                )
            parts = {name: Part(p["folder"], dict(p["checksums"])) for name, p in stored["parts"].items()}
            built = FACTS if stored["format"] == FORMAT else GRAPH
            if built not in parts or not all(PART_FOLDER.fullmatch(p.folder) for p in parts.values()):
                raise ValueError
            return cls(stored["facts"], parts)
        except (FileNotFoundError, NotADirectoryError):
            state = "does not exist"
            if directory.exists():
                state = f"is not a model directory (it has no {MANIFEST})"
            raise ModelError(f"{directory} {state}. Make one with `tsqa build SOURCE --out DIR`.") from None
        except OSError as error:
            raise ModelError(f"{directory / MANIFEST} cannot be read: {error.strerror}.") from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise damaged(directory, f"{MANIFEST} is not a tsqa manifest") from None

    def write(self, directory: Path) -> None:
        draft = directory / PARTS / MANIFEST
        draft.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n")
        flush(draft)
        draft.replace(directory / MANIFEST)
        flush(directory)


class NewerFormat(ModelError):
    """A directory that this release must neither read nor write."""


def damaged(directory: Path, fault: str, command: str = "build") -> ModelError:
    return ModelError(f"{directory} is damaged: {fault}. Restore a copy, or run `tsqa {command}` again.")


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
