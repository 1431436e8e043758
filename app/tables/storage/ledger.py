"""What replaying the journal has settled so far, beyond the tables themselves."""

from copy import copy
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from app.tables.facts import Row
from app.tables.identity import fold
from app.tables.storage.finding import Finder
from app.tables.storage.statements import Alias, Change, Statement
from app.tables.table import Table


class Note(Enum):
    """What a build must report about an edit."""

    NOTHING_TO_REMOVE = auto()
    NOTHING_TO_CORRECT = auto()
    IN_THE_SOURCE = auto()
    COLUMN_GONE = auto()
    CARRIED = auto()
    DORMANT = auto()


class Slot(NamedTuple):
    """The cell of a wide row that stands for a triple. Without an `object` the whole row does."""

    row: Row
    subject: str
    object: str | None


@dataclass
class Ledger:
    finder: Finder
    placed: dict[str, Row] = field(default_factory=dict)  # by id, every fact that an edit has touched
    claimed: set[Row] = field(default_factory=set)  # the source's rows among them
    added: set[str] = field(default_factory=set)  # the ids that an addition gave
    slots: dict[str, Slot] = field(default_factory=dict)  # by id, the triples that wide rows now hold
    gathered: dict[tuple[object, ...], Row] = field(default_factory=dict)  # rows made of added triples
    closed: set[Row] = field(default_factory=set)  # the rows of change logs that an edit gave an end
    new_ids: dict[str, int] = field(default_factory=dict)
    new_labels: dict[str, tuple[int, ...]] = field(default_factory=dict)
    homes: dict[tuple[str, str | None], int] = field(default_factory=dict)  # tables, as statements name them
    notes: dict[tuple[Note, str], Statement] = field(default_factory=dict)  # by note and id
    # By number, what an edit really did, where the source has moved on since it was made.
    effects: dict[int, Change] = field(default_factory=dict)
    taught: dict[tuple[str, ...], Alias] = field(default_factory=dict)

    def copy(self) -> "Ledger":
        return Ledger(self.finder, *(copy(getattr(self, own.name)) for own in fields(self)[1:]))

    def table_of(self, statement: Statement, tables: list[Table]) -> int | None:
        known = self.homes.get(statement[:2])
        if known is not None:
            return known
        if statement.relation_id is not None:
            return relation_called(tables, statement.relation_id, statement.table)
        return _wide_table_of(statement, tables)


def relation_called(tables: list[Table], *names: str) -> int | None:
    """By id, or else by name, whatever its letter case and spacing."""
    relations = [(number, table) for number, table in enumerate(tables) if table.relation_id is not None]
    by_id = (number for name in names for number, table in relations if table.relation_id == name)
    folded = {*map(fold, names)}
    by_name = (number for number, table in relations if fold(table.name) in folded)
    return next(chain(by_id, by_name), None)


def _wide_table_of(statement: Statement, tables: list[Table]) -> int | None:
    """A table is named after its file, and the next export may have another name but the same columns."""
    shared = {}
    for number, table in enumerate(tables):
        if table.relation_id is None:
            if table.name == statement.table:
                return number
            if table.columns[table.subject].name in statement.cells:
                shared[number] = len(statement.cells.keys() & table.column_numbers.keys())
    best = [number for number, count in shared.items() if count == max(shared.values())]
    return best[0] if len(best) == 1 and 2 * shared[best[0]] > len(statement.cells) else None
