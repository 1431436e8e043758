"""The rows that a program selects, each of which remembers where it came from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.algebra.arrays import Array, Mask, ranges, where
from app.algebra.fields import END, OWN_TIME, START, TIME
from app.algebra.habits import file_direction, has_instants, has_open_dates, latest_start, lines_of
from app.algebra.spans import ENDS, STARTS, Times
from app.errors import InputError
from app.tables.facts import Row
from app.tables.table import Column, Kind, Table
from app.tables.time import FOREVER, Interval, Period

if TYPE_CHECKING:
    from app.algebra.program import Run

Role = Literal["answer", "anchor", "filter"]
Evidence = list[tuple[Row, Role]]
Order = Callable[["Selection", int], Array]  # the positions, best first: so many, or more
Stretch = tuple[int, int]  # from one second up to, but not including, another


class Parts(NamedTuple):
    """Things of which a selected row may have several, along the last axis, and whose each is."""

    values: Array
    owners: Array

    def of(self, positions: Array) -> Parts:
        """The owners are in order, so none need sorting."""
        owners, kept = ranges(
            self.owners.searchsorted(positions), self.owners.searchsorted(positions, "right")
        )
        return Parts(self.values.take(kept, axis=-1), owners)


class Context(NamedTuple):
    """What one step leaves for all the later ones."""

    order: Order | None = None  # by time if None
    cuts: tuple[Callable[[], list[Stretch] | None], ...] = ()  # the time that counts in a duration
    window: tuple[Period, str] | None = None  # the time asked about, and of which field
    undated: tuple[tuple[Selection, Array], ...] = ()  # rows that could have mattered, had they a date
    only: tuple[str, set] | None = None  # a column, and the names in its lists that a condition let through
    assumption: str | None = None  # what had to be taken for granted
    looks_ahead: bool = False  # the question is about the future
    is_ranked: bool = False  # one more row could change the answer, and not merely add to it
    is_backwards: bool = False  # the rows were ranked from the latest
    lacks_anchor: bool = False
    is_merged: bool = False  # a row may stand for several terms
    has_gaps: bool = False  # and may not have held all the way from its start to its end


_PLAIN = Context()
_MANY = 20_000  # rows


class Selection:
    """A position is a place in `rows`. The step that makes a selection may set the attributes below."""

    parent: Selection | None = None
    origin: Array  # each row's position in the parent
    context = _PLAIN
    turned: Mask | None = None  # rows of a triple table that are read from object to subject
    own_times: Times | None = None  # where they are not those of the table
    _times: Times | None = None
    own_terms: Parts | None = None
    own_pieces: Parts | None = None
    support: Callable[[Array], Evidence] | None = None  # the other rows that let these positions through
    anchor: Callable[[Array], Interval] | None = None  # the occasion that the first of them stands against

    def __init__(self, run: Run, table: int, rows: Array) -> None:
        self.run, self.table, self.rows = run, table, rows
        self.source: Table = run.facts.tables[table]
        self._is_whole = rows is self.source.rows and not self.source.removed

    def gather(self, array: NDArray) -> NDArray:
        """From one with a value for each row of the table. It must not be written to."""
        return array if self._is_whole else array.take(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Array, **changes: object) -> Selection:
        taken = Selection(self.run, self.table, positions if self._is_whole else self.rows[positions])
        taken.parent, taken.origin = self, positions
        taken.context = self.context._replace(**changes) if changes else self.context  # type: ignore[arg-type]
        if self.turned is not None:
            taken.turned = self.turned[positions]
        if self.own_times is not None:
            taken.own_times = self.own_times.take(positions, axis=1)
        return taken

    def so_far(self) -> Selection:
        """Without the rows that have yet to start, unless they are what is asked about."""
        if self.context.looks_ahead or not self.source.is_dated:
            return self
        if self._has_table_times and latest_start(self.source) <= self.run.as_of:
            return self
        begun = where(self.bound(TIME, 0) <= self.run.as_of)
        return self if len(begun) == len(self.rows) else self.take(begun)

    def column_number(self, name: str) -> int:
        if (number := self.source.column_numbers.get(name)) is None:
            columns = ", ".join(self.source.column_numbers)
            raise InputError(f"“{self.source.name}” has no column “{name}”; it has {columns}.")
        return number

    def column(self, name: str) -> Column:
        return self.source.columns[self.column_number(name)]

    def cells(self, name: str) -> Array:
        number, columns = self.column_number(name), self.source.columns
        cells = self.gather(columns[number].cells)
        if self.turned is None or number > 1:
            return cells
        return np.where(self.turned, columns[1 - number].cells.take(self.rows), cells)

    @property
    def times(self) -> Times:
        if self.own_times is not None:
            return self.own_times
        if self._times is None:
            if len(self.rows) > _MANY and self._has_table_times:
                lines = lines_of(self.source)
                self._times = lines if self._is_whole else lines.take(self.rows, axis=1)
            else:
                self._times = self.run.times(self.table).take(self.rows, axis=0).T
        return self._times

    @property
    def _has_table_times(self) -> bool:
        return self.own_times is None and self.run.times(self.table) is self.source.times

    def bound(self, field: str, line: int) -> Array:
        """One line of `dates`, without reading the others."""
        if field == TIME and self._times is None and len(self.rows) > _MANY and self._has_table_times:
            return self.gather(lines_of(self.source)[line])
        return self.dates(field)[line]

    def is_time(self, field: str) -> bool:
        return field in OWN_TIME or (
            field in self.source.column_numbers and self.column(field).times is not None
        )

    def dated(self, field: str) -> Table | Column:
        """What holds the dates of `field`."""
        if field in OWN_TIME:
            return self.source
        if (column := self.column(field)).times is None:
            raise InputError(f"“{field}” of “{self.source.name}” holds no dates.")
        return column

    def edge(self, field: str) -> str:
        """The start or end of the rows' own time, if that was read from `field`; else `field`."""
        if (number := self.source.column_numbers.get(field)) is None or self.source.end_column is None:
            return field
        if number == self.source.end_column:
            return END
        return START if number == self.source.start_column else field

    def dates(self, field: str) -> Times:
        field = self.edge(field)
        if field == TIME:
            return self.times
        if field in OWN_TIME:
            return self.times.take(STARTS if field == START else ENDS, axis=0)
        return self.dated(field).times.take(self.rows, axis=0).T  # type: ignore[union-attr]

    def may_lack(self, field: str) -> bool:
        return has_open_dates(self.dated(self.edge(field)))

    def is_state(self, field: str) -> bool:
        """Whether `field` is the time for which something held, or an end of that time."""
        return self.source.kind is Kind.STATE and self.source.has_spans and self.edge(field) in OWN_TIME

    def file_order(self, field: str) -> Array:
        """Rises with time as the file does."""
        return self.rows * file_direction(self.dated(field))

    def span(self, times: Times, field: str) -> tuple[Array, Array]:
        """The first and last second that each row may touch. An ongoing one reaches `as_of`."""
        last = times[3]
        if field == TIME and self.source.is_change_log:
            last = np.where(times[2] == -FOREVER, last, np.maximum(times[2] - 1, times[1]))
        elif field == TIME and has_instants(self.source):  # a shift that ends at noon does not hold at noon
            last = last - ((times[2] == last) & (last > times[1]))
        if times[2].max(initial=0) < FOREVER:
            return times[0], last
        return times[0], np.where(times[2] == FOREVER, np.maximum(times[0], self.run.as_of), last)

    def terms(self) -> Parts:
        """The table's rows behind each selected one."""
        if not self.context.is_merged or self.parent is None:
            return Parts(self.rows, np.arange(len(self.rows)))
        if self.own_terms is None:
            self.own_terms = self.parent.terms().of(self.origin)
        return self.own_terms

    def pieces(self) -> Parts:
        """The times of the unbroken stretches for which each row held."""
        if not self.context.has_gaps or self.parent is None:
            return Parts(self.times, np.arange(len(self.rows)))
        if self.own_pieces is None:
            self.own_pieces = self.parent.pieces().of(self.origin)
        return self.own_pieces

    def steps(self, positions: Array) -> Iterator[tuple[Selection, Array]]:
        """This selection and each before it, with the same rows' positions there."""
        yield self, positions
        if self.parent is not None:
            yield from self.parent.steps(self.origin[positions])
