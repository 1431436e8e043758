"""Edits laid over built facts."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import fields

import numpy as np

from app.garbage import without_collections
from app.tables.facts import Facts, Row
from app.tables.identity import fold
from app.tables.storage.finding import Finder, siblings
from app.tables.storage.journal import Journal, Mark
from app.tables.storage.ledger import Ledger
from app.tables.storage.replay import replay
from app.tables.storage.rewriting import reindexed
from app.tables.storage.sheet import Sheet
from app.tables.storage.statements import Change, Entry, Statement
from app.tables.storage.teaching import take_up_aliases


def with_edits(facts: Facts, journal: Journal) -> Facts:
    """`facts` itself if it has all the journal's edits; otherwise new facts that have them."""
    if journal.end() == last_edit(facts):
        return facts
    edited = editable(facts)
    if (news := journal.since(edited.mark)) is None:  # another journal has taken its place
        return with_edits(EditedFacts(edited.built, edited.withdrawn), journal)
    return edited.after(*news)


def last_edit(facts: Facts) -> Mark:
    return facts.mark if isinstance(facts, EditedFacts) else Mark()


def editable(facts: Facts) -> "EditedFacts":
    return facts if isinstance(facts, EditedFacts) else EditedFacts(facts)


class EditedFacts(Facts):
    """Entities, tables and rows keep their numbers, and new ones follow in the journal's order.

    An instance never changes, so one thread can answer from it while another makes the next.
    """

    def __init__(self, built: Facts, withdrawn: Mapping[str, int] | None = None) -> None:
        super().__init__(**{field.name: getattr(built, field.name) for field in fields(Facts)})
        self.built, self.mark, self.ledger = built, Mark(), Ledger(Finder(built))
        self.withdrawn = withdrawn or {}

    def after(self, entries: Iterable[Entry], mark: Mark) -> "EditedFacts":
        facts = copy(self)
        vars(facts).pop("table_numbers", None)
        facts.mark, facts.ledger = mark, self.ledger.copy()
        facts.version = f"{self.built.version}+{mark.token}"
        sheet = Sheet(self, facts, facts.ledger)
        with without_collections():
            for entry in entries:
                replay(entry, sheet, self.withdrawn)
            changed = sheet.commit()
        rows = {table: np.array(sorted(numbers), np.int64) for table, numbers in changed.items()}
        facts.offsets, facts.index = reindexed(self, facts.tables, rows, len(facts.labels))
        if self.ledger.taught or facts.ledger.taught:
            take_up_aliases(facts, self.built, facts.ledger.taught.values())
        return facts

    def entity_number(self, id: str) -> int | None:
        return self.ledger.new_ids.get(id, self.built.entity_number(id))

    def entities_labelled(self, name: str) -> tuple[int, ...]:
        return self.built.entities_labelled(name) + self.ledger.new_labels.get(fold(name), ())

    def row_with_id(self, id: str) -> Row | None:
        """The id of a triple that was carried over to a wide row finds that row."""
        ledger = self.ledger
        row = ledger.slots[id].row if id in ledger.slots else ledger.placed.get(id)
        if row is None and (row := ledger.finder.row_with_id(id)) in ledger.claimed:
            return None
        return None if row is None or row.number in self.tables[row.table].removed else row

    def entities_meant(self, name: str) -> tuple[int, ...]:
        """By id, or else by label, or else by alias."""
        if called := self.entities_called(name):
            return called
        folded, ledger = fold(name), self.ledger
        taught = (each.name for (_, alias), each in ledger.taught.items() if alias == folded)
        meant = {entity for own in taught for entity in self.entities_called(own)}
        return tuple(sorted(meant.union(ledger.finder.aliases.get(folded, ()))))


def with_siblings_noted(edited: EditedFacts, change: Change) -> Change:
    """Format 1 did not record whether a fact was alone. The facts that it was made on still tell."""
    key = int(change.fact_id[1:], 16)

    def noted(statement: Statement | None) -> Statement | None:
        if statement is None or (table := edited.ledger.table_of(statement, edited.tables)) is None:
            return statement
        states = [state for state in (edited, edited.built) if table < len(state.tables)]
        keys = {
            state.tables[table].keys.item(row)
            for state in states
            for row in siblings(state, table, statement)
        }
        return statement._replace(alone=keys <= {key})

    return Change(change.fact_id, noted(change.before), noted(change.after))
