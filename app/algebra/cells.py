"""Reads a field of the selected rows, as numbers or as values that can be told apart and spelt."""

import calendar
from collections.abc import Hashable
from functools import cached_property
from typing import Any

import numpy as np

from app.algebra.arrays import Array, Floats, where
from app.algebra.evidence import best_first
from app.algebra.fields import END, LENGTH, OWN_TIME, ROW, AnswerType
from app.algebra.lengths import Counted, lengths_of, seconds_held, with_both_ends
from app.algebra.phrasing import number_text
from app.algebra.selection import Selection
from app.algebra.spans import widened
from app.errors import InputError
from app.tables.describing import iso
from app.tables.facts import Facts
from app.tables.table import BLANK, Column, Type
from app.tables.time import DAY, FOREVER, Period, calendar_day

_NO_DATE = (-FOREVER, FOREVER, -FOREVER, FOREVER)


def numbers_of(
    selection: Selection, field: str, counted: Counted = Counted.ASKED
) -> tuple[Selection, Floats]:
    """The rows that have a number in `field`, and those numbers. A length is in seconds."""
    if field == LENGTH:
        selection = with_both_ends(selection)
        return selection, seconds_held(selection, counted)
    if field == ROW:
        return selection, selection.rows.astype(np.float64) + 1
    if field in OWN_TIME or (numbers := selection.column(field).numbers) is None:
        raise InputError(f"“{field}” of “{selection.source.name}” holds no numbers.")
    numbers = numbers.take(selection.rows)
    known = where(numbers == numbers)
    return (selection, numbers) if len(known) == len(numbers) else (selection.take(known), numbers[known])


class Cells:
    """Each of `items` is an entity's number, a float, an interval's four bounds, or its own text.

    A blank cell has no item, and a list has one for each name. `owners` gives each item's position.
    """

    type: AnswerType
    unit: str | None = None

    def __init__(self, selection: Selection, field: str, unit: str | None = None) -> None:
        self.selection = selection
        items: list[Any]
        blank: Hashable = None
        if field == LENGTH:
            self.selection, self.type = with_both_ends(selection), "duration"
            lengths = lengths_of(self.selection, Counted.WHOLE) if selection.source.has_spans else []
            items = [length.iso(unit) for length in lengths]
        elif field == ROW:
            self.type, items = "number", (selection.rows + 1.0).tolist()
        elif selection.is_time(field):
            self.type, items = "time", self._dates(field, unit)
        elif (column := selection.column(field)).type is Type.NUMBER:
            self.type, self.unit, items = "number", column.unit, self._numbers(column)
        elif column.type is Type.FLAG:
            self.type, items = "boolean", [{1: "yes", 0: "no"}.get(n) for n in self._numbers(column)]
        else:
            self.type, items, blank = "entity", selection.cells(field).tolist(), BLANK
        self.items, self.owners = items, list(range(len(items)))
        members = selection.run.facts.members if self.type == "entity" else {}
        if blank in items or (members and not members.keys().isdisjoint(items)):
            pairs = [
                (m, i) for i, item in enumerate(items) if item != blank for m in members.get(item, (item,))
            ]
            if (only := selection.context.only) and only[0] == field:
                pairs = [pair for pair in pairs if pair[0] in only[1]]
            self.items, self.owners = [item for item, _ in pairs], [owner for _, owner in pairs]

    def _numbers(self, column: Column) -> list[Any]:
        assert column.numbers is not None
        numbers = column.numbers.take(self.selection.rows).tolist()
        return [n if n == n else self._written(column, place) for place, n in enumerate(numbers)]

    def _written(self, column: Column, position: int) -> str | None:
        code = column.cells.item(self.selection.rows.item(position))
        return None if code == BLANK or column.holds_entities else column.spellings[code]

    def _dates(self, field: str, unit: str | None) -> list[Any]:
        selection, table = self.selection, self.selection.source
        times, edge = selection.dates(field), selection.edge(field)
        own = table.end_column if edge == END and table.end_column is not None else table.start_column
        number = own if field in OWN_TIME else selection.column_number(field)
        if number is not None and (column := table.columns[number]).yearless:
            if unit == "month":
                return [
                    calendar.month_name[calendar_day(s)[1]] if abs(s) < FOREVER else None
                    for s in times[0].tolist()
                ]
            return [self._written(column, place) for place in range(len(selection))]
        if unit:
            first, last = widened(times[::2], times[1::2], unit)
            if unit in ("hour", "minute"):  # such a time is spelt by its first second
                last = np.where(last - first < DAY - 1, first, last)
            times = np.array([first[0], last[0], first[1], last[1]])
        items: list[Any] = list(zip(*times.tolist(), strict=True))
        if edge in OWN_TIME and selection.may_lack(field):
            lacking = where((times[::2] == -FOREVER).any(axis=0))
            self.selection = selection.take(
                np.arange(len(items)), undated=(*selection.context.undated, (selection, lacking))
            )
        for place in where(abs(times[0]) == FOREVER).tolist():
            if items[place][0] == FOREVER:
                items[place] = None
            elif items[place] == _NO_DATE:
                items[place] = None if edge in OWN_TIME else self._written(column, place)
        return items

    @cached_property
    def groups(self) -> dict[Any, list[int]]:
        """The positions behind each different item, best first."""
        places = best_first(self.selection).argsort()[self.owners].argsort(kind="stable")
        groups: dict[Any, list[int]] = {}
        for place in places.tolist():
            groups.setdefault(self.items[place], []).append(self.owners[place])
        return groups

    def holding(self, wanted: Any) -> Array:
        """The positions that have an item among `wanted`."""
        owners = (owner for item, owner in zip(self.items, self.owners, strict=True) if item in wanted)
        return np.array(list(dict.fromkeys(owners)), dtype=np.intp)


def spelt(item: Any, facts: Facts) -> str:
    """An interval's ongoing end is `..`, and an unknown one is left empty."""
    if isinstance(item, int):
        return facts.labels[item]
    if isinstance(item, float):
        return number_text(item)
    if isinstance(item, tuple):
        return "/".join(_date(p, facts) for p in dict.fromkeys([Period(*item[:2]), Period(*item[2:])]))
    return item


def _date(period: Period, facts: Facts) -> str:
    if period.first == FOREVER:
        return ".."
    return "" if period == (-FOREVER, FOREVER) else iso(period, facts) or period.iso()
