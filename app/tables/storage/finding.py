"""Finds the rows that an id or a statement means."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate

import numpy as np

from app.tables.facts import Facts, Row, link_of
from app.tables.identity import fold, key_of_id
from app.tables.storage.statements import START, Cell, Statement
from app.tables.table import BLANK, Ints, Longs, Type
from app.tables.time import START_FIRST

_SPREAD = 0x9E3779B97F4A7C15
_NO_ROWS = np.empty(0, np.int32)


def entity_of(facts: Facts, cell: Cell) -> int | None:
    """A later build may spell a name in another case, or add or drop its id."""
    id = cell.id or cell.text
    number = facts.entity_number(id)
    if number is None and len(namesakes := facts.entities_labelled(cell.text)) == 1:
        other = namesakes[0]
        if id == cell.text or facts.entity_ids[other] == facts.labels[other]:
            return other
    return number


def siblings(facts: Facts, table: int, statement: Statement) -> list[int]:
    """The current rows of `table` that have the statement's names and start."""

    def candidates(names: dict[int, int]) -> Ints:
        if not names:
            return facts.tables[table].rows
        column, entity = min(names.items(), key=lambda name: facts.degree(name[1]))
        links, rows = facts.edges(entity)
        return rows[links == link_of(table, column)]

    return _siblings(facts, table, statement, candidates)


def _siblings(
    facts: Facts, number: int, statement: Statement, candidates: Callable[[dict[int, int]], Ints]
) -> list[int]:
    table, names = facts.tables[number], {}
    for place, column in enumerate(table.columns):
        if column.type is Type.NAME and (cell := statement.cells.get(column.name)):
            if (entity := entity_of(facts, cell)) is None:
                return []
            names[place] = entity
    rows = candidates(names)
    if len(rows):
        rows = rows[(table.times[rows, START] == statement.times[START]).all(axis=1)]
        for place, entity in names.items():
            rows = rows[table.columns[place].cells[rows] == entity]
    return rows.tolist()


class Finder:
    """For the facts of one build. Its indexes are made when an edit first needs them."""

    def __init__(self, built: Facts) -> None:
        self.facts = built
        self._by_stem: dict[int, tuple[np.ndarray, Longs]] = {}

    def row_with_id(self, id: str) -> Row | None:
        if (key := key_of_id(id)) is None:
            return None
        keys, order, starts = self._by_key
        place = keys.searchsorted(np.uint64(key))
        if place == len(keys) or keys.item(place) != key:
            return None
        table = bisect_right(starts, order.item(place)) - 1
        return Row(table, order.item(place) - starts[table])

    def siblings(self, table: int, statement: Statement) -> list[int]:
        """As `siblings`, but in logarithmic time around hubs too: a start replays every edit."""

        def candidates(names: dict[int, int]) -> Ints:
            if table not in self._by_stem:
                self._by_stem[table] = self._index(table)
            stems, order = self._by_stem[table]
            own = self.facts.tables[table]
            if own.columns[own.subject].type is not Type.NAME:
                return own.rows
            stem = statement.times[START_FIRST]
            for place in self._stem_columns(table):
                stem = stem * _SPREAD + names.get(place, BLANK)
            wanted = np.uint64(stem % 2**64)
            low = stems.searchsorted(wanted)
            if low == len(stems) or stems[low] != wanted:
                return _NO_ROWS
            return order[low : stems.searchsorted(wanted, side="right")].astype(np.int32)

        return _siblings(self.facts, table, statement, candidates)

    @cached_property
    def headers(self) -> dict[str, dict[int, str]]:
        """By a header's folded form: the wide tables that have it, and how each spells it."""
        headers: dict[str, dict[int, str]] = {}
        for number, table in enumerate(self.facts.tables):
            for column in table.columns if table.relation_id is None else ():
                headers.setdefault(fold(column.name), {})[number] = column.name
        return headers

    @cached_property
    def aliases(self) -> dict[str, set[int]]:
        aliases: dict[str, set[int]] = {}
        for entity, alias in self.facts.aliases:
            aliases.setdefault(fold(alias), set()).add(entity)
        return aliases

    def _stem_columns(self, table: int) -> tuple[int, ...]:
        own = self.facts.tables[table]
        return (own.subject,) if own.relation_id is None else (0, 1)

    def _index(self, table: int) -> tuple[np.ndarray, Longs]:
        own = self.facts.tables[table]
        stems = own.times[:, START_FIRST].astype(np.uint64)
        for place in self._stem_columns(table):
            stems = stems * np.uint64(_SPREAD) + own.columns[place].cells.astype(np.uint64)
        order = stems.argsort(kind="stable")
        return stems[order], order

    @cached_property
    def _by_key(self) -> tuple[np.ndarray, Longs, list[int]]:
        keys = np.concatenate([np.empty(0, np.uint64), *(table.keys for table in self.facts.tables)])
        order = keys.argsort()
        return keys[order], order, [0, *accumulate(len(table.keys) for table in self.facts.tables)]
