"""A model directory: its facts, their edits, and the parts that were trained on them.

manifest.json   the format version and the current parts
parts/          a folder per part: "facts", "embeddings", "parser"
edits.sqlite    the journal of edits
scratch/        unfinished training
"""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from app.errors import ModelError
from app.tables.facts import Facts
from app.tables.storage.files import facts_digest, load_facts, save_facts
from app.tables.storage.format_1 import load_graph
from app.tables.storage.journal import Journal
from app.tables.storage.kept_ids import with_kept_ids
from app.tables.storage.manifest import FACTS, GRAPH, MANIFEST, PARTS, Manifest, Part, flush
from app.tables.storage.origin import Origin, Source
from app.tables.storage.overlay import EditedFacts, editable, with_edits, with_siblings_noted
from app.tables.storage.privacy import close, closed_to
from app.tables.storage.shelf import Shelf, flock

REPORT = "report.txt"
_REMEMBERED = "remembered.json"
_SCRATCH = "scratch"


class ModelDirectory(Shelf):
    def __init__(self, path: Path | str) -> None:
        super().__init__(path)
        self.journal = Journal(self.path)
        self._opened: tuple[Manifest, EditedFacts] | None = None

    def facts(self) -> Facts:
        """The current facts, memory-mapped and with their edits. They are loaded again only after a build."""
        facts = self.editable_facts()
        return facts if facts.mark.number else facts.built

    def editable_facts(self) -> EditedFacts:
        manifest, opened = Manifest.read(self.path), self._opened
        if opened and opened[0].parts.get(manifest.built) == manifest.parts[manifest.built]:
            facts = opened[1]
        else:
            facts = EditedFacts(self._load(manifest), self._origin(manifest).withdrawn)
        facts = editable(with_edits(facts, self.journal))
        self._opened = manifest, facts
        return facts

    def take_over(self, facts: Facts, stamp: object) -> None:
        """Uses what was opened from this directory since `stamp`, unless a part has been replaced since."""
        self._opened = None
        with suppress(ModelError):
            manifest = Manifest.read(self.path)
            if self.stamp() == stamp:
                self._opened = manifest, editable(facts)

    def part(self, name: str) -> Path | None:
        manifest = self._manifest_of_opened_facts()
        return self._checked(manifest, name) if name in manifest.parts else None

    def remembered(self) -> dict[str, Any]:
        """What the last build gave `replace_facts` to keep; nothing if there was none, or it is damaged."""
        with suppress(ModelError, OSError, ValueError, KeyError):
            folder = Manifest.read(self.path).parts[FACTS].folder
            return json.loads((self.path / PARTS / folder / _REMEMBERED).read_bytes())
        return {}

    def origin(self) -> Origin:
        with suppress(ModelError):
            return self._origin(Manifest.read(self.path))
        return Origin()

    def notice(self) -> str | None:
        """What whoever starts it should be told."""
        parts = Manifest.read(self.path).parts
        if "reader" not in parts or "parser" in parts:
            return None
        return (
            f"{self.path} has a reader that an earlier release adapted, which this release cannot run. "
            "Its files stay, and its learned names are used. "
            "Run `tsqa train --questions` again to adapt the parser."
        )

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """An empty folder that becomes the part `name` when the block ends without an error."""
        digest = self._manifest_of_opened_facts().facts
        self.migrate()
        with self._draft(name) as folder:
            yield folder
            part = Part.seal(folder)
            with self.locked():
                old = Manifest.read(self.path)
                if old.facts != digest:
                    raise self._rebuilt()
                self._publish(Manifest(digest, {**old.parts, name: part}), old)

    def scratch(self, name: str) -> Path:
        """A folder that survives a kill. A build of other facts empties it."""
        self._manifest_of_opened_facts()
        folder = self.path / _SCRATCH / name
        with self._explaining_write_errors():
            folder.mkdir(parents=True, exist_ok=True)
        return folder

    def migrate(self) -> None:
        """Brings format 1 to format 2 on disk, as every writer does first. Either step is one rename."""
        manifest = Manifest.read(self.path)
        if manifest.built == GRAPH:
            graph = self._checked(manifest, GRAPH)
            with self._draft(FACTS) as folder:
                report = (graph / REPORT).read_text("utf-8")
                part = self._save(load_graph(graph), report, {}, Origin(), folder)
                with self.locked():
                    old = Manifest.read(self.path)
                    if old.parts.get(GRAPH) == manifest.parts[GRAPH]:  # else another writer came first
                        self._publish(Manifest(old.facts, {FACTS: part, **old.trained}), old)
        if self.journal.is_format_1():
            with self.locked():
                if self.journal.is_format_1():
                    self.journal.migrate(partial(with_siblings_noted, self.editable_facts()))

    def replace_facts(
        self,
        facts: Facts,
        report: str = "",
        remembered: Mapping[str, Any] | None = None,
        sources: Sequence[Path] = (),
        aliases: Path | None = None,
    ) -> list[str]:
        """Makes `facts` the directory's. Returns the trained parts that no longer fit, now dropped.

        `remembered` is anything that JSON can hold. The directory is no more readable than the files.
        """
        self.check_replaceable()
        if not self.path.exists() and self._create(facts, report, remembered, sources, aliases):
            return []
        facts = with_kept_ids(facts, sources)
        with self._explaining_write_errors():
            close(self.path, closed_to([*sources, aliases] if aliases and aliases.exists() else sources))
        with suppress(ModelError):  # a build also mends a damaged directory
            self.migrate()
        with self._draft(FACTS) as folder:
            part = self._save(facts, report, remembered or {}, self._next_origin(facts, sources), folder)
            digest = facts_digest(facts)
            with self.locked():
                old = self.check_replaceable()
                trained = old.trained if old else {}
                kept = {}
                if old and self._has_digest(old, digest):
                    digest = old.facts
                    kept = {name: own for name, own in trained.items() if not own.fault(self.path)}
                else:
                    shutil.rmtree(self.path / _SCRATCH, ignore_errors=True)
                self._publish(Manifest(digest, {FACTS: part, **kept}), old)
        return sorted(trained.keys() - kept.keys())

    def empty(self) -> None:
        """Drops the facts, their edits and the uploads."""
        with self.locked():
            self.journal.path.unlink(missing_ok=True)
            (self.path / MANIFEST).unlink()
            shutil.rmtree(self.path / _SCRATCH, ignore_errors=True)
            self._sweep(())

    def _create(self, *arguments: Any) -> bool:
        """False if another build came first."""
        # Built beside its place and moved in, so that the path never holds half a directory. The name is
        # fixed, so the next build takes over what a killed one left.
        nursery = self.path.with_name(f".{self.path.name}.building")
        with self._explaining_write_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with flock(self.path.parent):
                if self.path.exists():
                    return False
                nursery.mkdir(exist_ok=True)
                ModelDirectory(nursery).replace_facts(*arguments)
                nursery.rename(self.path)
                flush(self.path.parent)
        return True

    def _load(self, manifest: Manifest) -> Facts:
        load = load_graph if manifest.built == GRAPH else load_facts
        return load(self._checked(manifest, manifest.built))

    def _origin(self, manifest: Manifest) -> Origin:
        return Origin.read(self.path / PARTS / manifest.parts[manifest.built].folder)

    def _next_origin(self, facts: Facts, sources: Sequence[Path]) -> Origin:
        old, parts = self.origin(), (self.path / PARTS).resolve()
        new = Origin([Source(path.absolute(), path.resolve().is_relative_to(parts)) for path in sources])
        withdrawn = {**old.withdrawn}
        if new.names and new.names < old.names:
            with suppress(ModelError):
                edited = ModelDirectory(self.path).editable_facts()
                gone = edited.built.table_numbers.keys() - facts.table_numbers.keys()
                for (name, _), table in edited.ledger.homes.items():
                    if edited.tables[table].name in gone:
                        withdrawn[name] = edited.mark.number
        return new._replace(withdrawn=withdrawn)

    def _save(
        self, facts: Facts, report: str, remembered: Mapping[str, Any], origin: Origin, folder: Path
    ) -> Part:
        with self._explaining_write_errors():
            origin.write(folder)
            save_facts(facts, folder)
            (folder / REPORT).write_text(report, encoding="utf-8")
            (folder / _REMEMBERED).write_text(json.dumps(remembered))
            return Part.seal(folder)

    def _has_digest(self, manifest: Manifest, digest: str) -> bool:
        """A migrated directory still has the digest of format 1 in its manifest, which was made otherwise."""
        with suppress(ModelError):
            return manifest.facts == digest or facts_digest(self._load(manifest)) == digest
        return False

    def _manifest_of_opened_facts(self) -> Manifest:
        manifest = Manifest.read(self.path)
        if self._opened and self._opened[0].facts != manifest.facts:
            raise self._rebuilt()
        return manifest

    def _rebuilt(self) -> ModelError:
        return ModelError(f"{self.path} was built again from other facts in the meantime. Run this again.")
