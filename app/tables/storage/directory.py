"""A model directory: one graph, its edits, and the parts that were trained on it.

manifest.json   the format version and the current parts
parts/          a folder per part: the graph, "embeddings", "reader"
edits.sqlite    the journal of edits
scratch/        unfinished training
"""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from app.errors import InputError, ModelError
from app.tables.storage.files import facts_digest, load_graph, save_graph
from app.embeddings.graph import Graph
from app.tables.storage.journal import Journal
from app.tables.storage.manifest import MANIFEST, PART_FOLDER, PARTS, Manifest, NewerFormat, Part, damaged, flush
from app.tables.storage.overlay import with_edits

REPORT = "report.txt"
_SCRATCH = "scratch"


class ModelDirectory:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.journal = Journal(self.path)
        self._opened: tuple[Manifest, Graph] | None = None

    def graph(self) -> Graph:
        """The current graph, memory-mapped and with its edits. It is loaded again only after a build."""
        manifest = Manifest.read(self.path)
        if self._opened and self._opened[0].parts["graph"] == manifest.parts["graph"]:
            graph = self._opened[1]
        else:
            graph = load_graph(self._checked(manifest, "graph"))
        graph = with_edits(graph, self.journal)
        self._opened = manifest, graph
        return graph

    def part(self, name: str) -> Path | None:
        manifest = self._manifest_of_opened_graph()
        return self._checked(manifest, name) if name in manifest.parts else None

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """An empty folder that becomes the part `name` when the block ends without an error."""
        facts = self._manifest_of_opened_graph().facts
        with self._draft(name) as folder:
            yield folder
            part = Part.seal(folder)
            with self.locked():
                old = Manifest.read(self.path)
                if old.facts != facts:
                    raise self._rebuilt()
                self._publish(Manifest(facts, {**old.parts, name: part}), old)

    def scratch(self, name: str) -> Path:
        """A folder that survives a kill. A build of other facts empties it."""
        self._manifest_of_opened_graph()
        folder = self.path / _SCRATCH / name
        with self._explaining_write_errors():
            folder.mkdir(parents=True, exist_ok=True)
        return folder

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
        with self._explaining_write_errors(), _flock(self.path):
            yield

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

    def replace_graph(self, graph: Graph, report: str = "") -> list[str]:
        """Makes `graph` the directory's graph. Returns the trained parts that no longer fit, now dropped."""
        self.check_replaceable()
        if not self.path.exists():
            self._create(graph, report)
            return []
        with self._draft("graph") as folder:
            with self._explaining_write_errors():
                save_graph(graph, folder)
                (folder / REPORT).write_text(report, encoding="utf-8")
                part, facts = Part.seal(folder), facts_digest(graph)
            with self.locked():
                old = self.check_replaceable()
                trained = {name: p for name, p in old.parts.items() if name != "graph"} if old else {}
                fits = old is not None and old.facts == facts
                if not fits:
                    shutil.rmtree(self.path / _SCRATCH, ignore_errors=True)
                kept = {name: p for name, p in trained.items() if fits and not p.fault(self.path)}
                self._publish(Manifest(facts, {"graph": part, **kept}), old)
        return sorted(trained.keys() - kept.keys())

    def _create(self, graph: Graph, report: str) -> None:
        # Built beside its place and moved in, so that the path never holds half a directory. The name is
        # fixed, so the next build takes over what a killed one left.
        nursery = self.path.with_name(f".{self.path.name}.building")
        with self._explaining_write_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with _flock(self.path.parent):
                if not self.path.exists():
                    nursery.mkdir(exist_ok=True)
                    ModelDirectory(nursery).replace_graph(graph, report)
                    nursery.rename(self.path)
                    flush(self.path.parent)
                    return
        self.replace_graph(graph, report)  # another build came first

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
                stack.enter_context(_flock(folder))  # tells it apart from the draft of a killed writer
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
        wanted = {part.folder for manifest in (new, old) if manifest for part in manifest.parts.values()}
        for folder in (self.path / PARTS).iterdir():
            if folder.name not in wanted and PART_FOLDER.fullmatch(folder.name):
                with suppress(OSError), _flock(folder, wait=False):
                    shutil.rmtree(folder)

    def _checked(self, manifest: Manifest, name: str) -> Path:
        if fault := manifest.parts[name].fault(self.path):
            raise damaged(self.path, fault, "build" if name == "graph" else "train")
        return self.path / PARTS / manifest.parts[name].folder

    def _manifest_of_opened_graph(self) -> Manifest:
        manifest = Manifest.read(self.path)
        if self._opened and self._opened[0].facts != manifest.facts:
            raise self._rebuilt()
        return manifest

    def _rebuilt(self) -> ModelError:
        return ModelError(f"{self.path} was built again from other facts in the meantime. Run this again.")

    @contextmanager
    def _explaining_write_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(f"{self.path} cannot be written: {error.strerror or error}.") from error


@contextmanager
def _flock(folder: Path, wait: bool = True) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)
