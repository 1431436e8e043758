"""A table of rows. Each row is one fact, with an interval and typed cells, in arrays that can be mapped."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from app.tables.time import END_FIRST, FOREVER, START_FIRST

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]

BLANK = -1


class Kind(StrEnum):
    STATE = "state"
    EVENT = "event"


class Type(StrEnum):
    NAME = "name"
    NUMBER = "number"
    TIME = "time"
    FLAG = "flag"
    TEXT = "text"


@dataclass(eq=False)
class Column:
    name: str  # unique in its table
    type: Type
    # For each row: an entity's number; in a column of numbers or times, a place in `spellings`; or BLANK.
    cells: Ints = field(repr=False)
    spellings: Sequence[str] = field(default=(), repr=False)
    # NaN where there is none. Flags are 1 and 0, and names have these if most hold one: "3rd", "1:45.3".
    numbers: NDArray[np.float64] | None = field(default=None, repr=False)
    times: Longs | None = field(default=None, repr=False)  # (rows, 4), in a column of times
    unit: str | None = None
    yearless: bool = False  # its dates lie in NO_YEAR, or run on into the year after it
    synonyms: tuple[str, ...] = ()

    @property
    def holds_entities(self) -> bool:
        return self.type not in (Type.NUMBER, Type.TIME)


@dataclass(eq=False)
class Table:
    """A row is known by its place in the arrays, which is its place in the source. A table never changes."""

    name: str  # unique in its model
    kind: Kind
    columns: list[Column]
    times: Longs = field(repr=False)  # (rows, 4): each row's interval, with UNKNOWN ends where it has none
    source_rows: Ints = field(repr=False)  # as a spreadsheet numbers them; 0 for a row that an edit added
    keys: NDArray[np.uint64] = field(repr=False)  # what each row's id is made of
    subject: int = 0  # the column that best names a row
    # The columns that `times` were read from, if they are among `columns`. One date or range is a start.
    start_column: int | None = None
    end_column: int | None = None
    end_included: bool = False  # 1 January to 31 December is then a whole year
    is_change_log: bool = False  # a row ends where the next one for its subject starts
    # One relation of a file of triples has an id, and its first two columns are the subject and the object.
    relation_id: str | None = None
    synonyms: tuple[str, ...] = ()  # of its name
    about: str = ""  # the file's name, the sheet's and any title rows
    removed: frozenset[int] = frozenset()  # by edits

    @cached_property
    def rows(self) -> Ints:
        """The rows that have not been removed."""
        return np.delete(np.arange(len(self.times), dtype=np.int32), list(self.removed))

    @cached_property
    def is_dated(self) -> bool:
        return bool((self.times[:, [START_FIRST, END_FIRST]] > -FOREVER).any())

    @cached_property
    def has_spans(self) -> bool:
        """Whether its rows last, rather than each having one date."""
        return self.is_dated and bool((self.times[:, START_FIRST] != self.times[:, END_FIRST]).any())

    @cached_property
    def column_numbers(self) -> dict[str, int]:
        return {column.name: number for number, column in enumerate(self.columns)}
