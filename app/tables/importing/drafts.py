"""Columns and tables whose names are not yet entities."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.errors import InputError
from app.tables.identity import fold
from app.tables.importing.grid import Cells
from app.tables.importing.roles import role_of, words_of
from app.tables.table import Longs, Table, Type


@dataclass(eq=False)
class DraftColumn:
    header: str
    place: int  # in the source, from 1; 0 for a column that was made from others
    cells: Cells
    type: Type = Type.NAME
    numbers: NDArray[np.float64] | None = None
    times: Longs | None = None
    unit: str | None = None
    yearless: bool = False
    at_midnight: bool = False  # its times were all written with 00:00, and are read as days
    ids: Cells | None = None  # of its entities, in the rows where a name alone does not say which
    lists: dict[str, list[str]] = field(default_factory=dict)  # the names in a spelling that has several

    @property
    def words(self) -> str:
        return words_of(self.header)

    @property
    def role(self) -> str | None:
        return role_of(self.header)

    @property
    def names_things(self) -> bool:
        """Rather than numbering or describing them."""
        is_name = self.type is Type.NAME and self.role not in ("id", "ordinal", "precision", "remark")
        return is_name and bool(self.cells.spellings)

    @property
    def counts_up(self) -> bool:
        runs = (re.findall(r"\d{1,15}", text) for text in self.cells.spellings[:200])
        numbers = [int(digits[-1]) for digits in runs if digits]
        return len(numbers) > 2 and bool((abs(np.diff(sorted(numbers))) == 1).mean() > 0.8)

    def take(self, rows: Any) -> "DraftColumn":
        return replace(
            self,
            cells=self.cells.take(rows),
            numbers=None if self.numbers is None else self.numbers[rows],
            times=None if self.times is None else self.times[rows],
            ids=self.ids and self.ids.take(rows),
        )

    def __str__(self) -> str:
        return repr(self.header) if self.header else f"column {self.place}"


@dataclass(eq=False)
class DraftTable:
    table: Table  # still without columns and keys
    columns: list[DraftColumn]
    place: str = ""  # as the report names its source
    stated_times: Longs | None = None  # a triple's id is made of these, whatever ends were filled in


def column_named(name: str | None, columns: list[DraftColumn]) -> DraftColumn | None:
    """By header, or else by number from 1."""
    found = [column for column in columns if name and fold(column.header) == fold(name)]
    if len(found) > 1:
        raise asking(f"Several columns are called {name!r}", "a number", columns)
    return next(iter(found or [column for column in columns if str(column.place) == name]), None)


def asking(problem: str, flags: str, columns: list[DraftColumn]) -> InputError:
    listed = ", ".join(f"{column.place} {column.header[:40]!r}" for column in columns[:30])
    return InputError(f"{problem}. Say which with {flags}. The columns are: {listed}.")
