"""Rows and edits in words that hold for any build: names and values, never positions."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

import orjson

from app.tables.facts import Facts, Row
from app.tables.identity import fold
from app.tables.table import BLANK, Column, Type
from app.tables.time import Period


class Cell(NamedTuple):
    text: str
    type: str  # its column's
    id: str | None = None  # of its entity
    number: float | None = None
    times: list[int] | None = None


class Statement(NamedTuple):
    """What one row says."""

    table: str
    relation_id: str | None
    kind: str
    cells: dict[str, Cell]  # by column, without the blank ones; a relation's are SIDES
    times: list[int]
    # No other row had the same names and start. A row of a later build that has them is then this fact.
    alone: bool = False


class Change(NamedTuple):
    """An addition has no `before`, and a removal no `after`."""

    fact_id: str
    before: Statement | None
    after: Statement | None


class Alias(NamedTuple):
    name: str  # of an entity, a table or a column
    alias: str


class Teaching(NamedTuple):
    """An alias that is taught has no `before`, and one that is forgotten no `after`."""

    before: Alias | None
    after: Alias | None

    @property
    def alias(self) -> Alias:
        alias = self.before or self.after
        assert alias
        return alias

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(map(fold, self.alias))


class Entry(NamedTuple):
    number: int
    token: str  # shared by the edits of one request
    made: str
    author: str | None
    change: Change | Teaching
    undoes: int | None = None  # the number of the edit that it takes back


SIDES = ("subject", "object")
START, END = slice(0, 2), slice(2, 4)  # of a statement's times


def statement_of(facts: Facts, row: Row) -> Statement:
    table = facts.tables[row.table]
    filled = {column.name: cell for column in table.columns if (cell := cell_of(facts, column, row.number))}
    return Statement(table.name, table.relation_id, table.kind, filled, table.times[row.number].tolist())


def cell_of(facts: Facts, column: Column, row: int) -> Cell | None:
    code = column.cells.item(row)
    if code == BLANK:
        return None
    number = None if column.numbers is None or isnan(column.numbers.item(row)) else column.numbers.item(row)
    if column.holds_entities:
        return Cell(facts.labels[code], column.type, facts.entity_ids[code], number)
    times = None if column.times is None else column.times[row].tolist()
    return Cell(column.spellings[code], column.type, None, number, times)


def name_cell(id: str, label: str) -> Cell:
    return Cell(label, Type.NAME, id)


def meaning(cell: Cell | None) -> object:
    """Equal for "1,000" and "1000"."""
    if cell is None:
        return None
    return next(value for value in (cell.id, cell.times, cell.number, cell.text) if value is not None)


def says_the_same(one: Statement, other: Statement, ignoring: Sequence[str] = ()) -> bool:
    names = (one.cells.keys() | other.cells.keys()).difference(ignoring)
    return one.times == other.times and all(
        meaning(one.cells.get(name)) == meaning(other.cells.get(name)) for name in names
    )


def restored(json: str) -> Statement:
    table, relation_id, kind, cells, times, alone = orjson.loads(json)
    return Statement(table, relation_id, kind, {n: Cell(*cell) for n, cell in cells.items()}, times, alone)


def corrected(current: Statement, before: Statement, after: Statement) -> Statement:
    """`current` with what an edit changed, and nothing else: the source may have moved on since."""
    if current.cells == before.cells and current.times == before.times:
        return after
    blanked = before.cells.keys() - after.cells.keys()
    cells = {name: cell for name, cell in current.cells.items() if name not in blanked}
    cells |= {name: cell for name, cell in after.cells.items() if cell != before.cells.get(name)}
    ends = [(after if after.times[end] != before.times[end] else current).times[end] for end in (START, END)]
    return after._replace(cells=cells, times=[*ends[0], *ends[1]])


def completed(added: Statement, source: Statement) -> Statement:
    """`added`, with what it left blank or open filled in by the source's row for the same fact."""
    is_closed = Period(*added.times[END]).dated
    return added._replace(cells=source.cells | added.cells, times=(added if is_closed else source).times)
