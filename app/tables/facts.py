"""All the tables of a model, joined by the entities that they share."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.tables.identity import fold
from app.tables.table import BLANK, Column, Ints, Table

LINKS_PER_TABLE = 512  # more than a table may have columns


class Row(NamedTuple):
    table: int
    number: int


def link_of(table: int, column: int) -> int:
    """One number for a column of any table."""
    return table * LINKS_PER_TABLE + column


@dataclass(eq=False)
class Facts:
    """Entities and tables are known by their place in these lists. An instance never changes."""

    version: str  # differs whenever any answer could
    entity_ids: list[str] = field(repr=False)
    labels: list[str] = field(repr=False)
    aliases: list[tuple[int, str]] = field(repr=False)
    tables: list[Table]
    offsets: Ints = field(repr=False)  # (entities + 1,): each entity's stretch of `index`
    index: Ints = field(repr=False)  # (2, cells): link and row, by entity, link and row
    # A cell that lists several names is an entity of its own, made of these.
    members: dict[int, tuple[int, ...]] = field(default_factory=dict, repr=False)
    zone: str | None = None  # a name or an offset; None where neither a cell nor the user gave one

    def edges(self, entity: int) -> Ints:
        """(2, n): the link and row of every current cell that names `entity`, alone or in a list."""
        return self.index[:, self.offsets[entity] : self.offsets[entity + 1]]

    def degree(self, entity: int) -> int:
        return self.edges(entity).shape[1]

    def cell(self, row: Row, column: int) -> str | None:
        """As it was written."""
        cells = self.tables[row.table].columns[column]
        code = cells.cells.item(row.number)
        return None if code == BLANK else (self.labels if cells.holds_entities else cells.spellings)[code]

    def named_in(self, columns: Iterable[Column]) -> NDArray[np.bool_]:
        """For each entity, whether a cell of these columns is it, or lists it."""
        is_named = np.zeros(len(self.labels) + 1, dtype=bool)  # the last place takes the blank cells
        for column in columns:
            is_named[column.cells] = True
        listed = [member for whole, members in self.members.items() if is_named[whole] for member in members]
        is_named[listed] = True
        return is_named[:-1]

    def entity_number(self, id: str) -> int | None:
        return self._entity_numbers.get(id)

    def entities_labelled(self, name: str) -> tuple[int, ...]:
        """The entities with this label, whatever its letter case and spacing."""
        return tuple(self._namesakes.get(fold(name), ()))

    def entities_called(self, name: str) -> tuple[int, ...]:
        """By id, or else by label."""
        number = self.entity_number(name)
        return self.entities_labelled(name) if number is None else (number,)

    @cached_property
    def table_numbers(self) -> dict[str, int]:
        return {table.name: number for number, table in enumerate(self.tables)}

    @cached_property
    def _entity_numbers(self) -> dict[str, int]:
        return {id: number for number, id in enumerate(self.entity_ids)}

    @cached_property
    def _namesakes(self) -> dict[str, list[int]]:
        namesakes: dict[str, list[int]] = {}
        for number, label in enumerate(self.labels):
            namesakes.setdefault(fold(label), []).append(number)
        return namesakes


def index_cells(
    tables: list[Table], entity_count: int, members: dict[int, tuple[int, ...]]
) -> tuple[Ints, Ints]:
    """The `offsets` and `index` of Facts."""
    parts = [np.empty((3, 0), np.int32)]
    for number, table in enumerate(tables):
        for place, column in enumerate(table.columns):
            if column.holds_entities:
                rows = table.rows[column.cells[table.rows] != BLANK]
                links = np.full(len(rows), link_of(number, place), np.int32)
                parts.append(np.stack([column.cells[rows], links, rows]))
    cells = np.concatenate(parts, axis=1)
    if members:
        lists = cells[:, np.isin(cells[0], list(members))].T.tolist()
        listed = [(member, link, row) for entity, link, row in lists for member in members[entity]]
        cells = np.concatenate([cells, np.array(listed, np.int32).reshape(-1, 3).T], axis=1)
    order = np.lexsort(cells[::-1]) if members else cells[0].argsort(kind="stable")
    offsets = np.concatenate([[0], np.bincount(cells[0], minlength=entity_count).cumsum()])
    return offsets.astype(np.int32), np.ascontiguousarray(cells[1:, order])
