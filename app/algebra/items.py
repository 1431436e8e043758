"""A field of some rows as values that can be told apart and spelt.

An item is an entity's number, a float, an interval's four bounds, or its own text. None is a blank.
"""

import calendar
from typing import Any

import numpy as np

from app.algebra.arrays import where
from app.algebra.fields import END, OWN_TIME
from app.algebra.phrasing import number_text
from app.algebra.selection import Selection
from app.algebra.spans import widened
from app.tables.describing import iso
from app.tables.facts import Facts
from app.tables.table import BLANK, Column, Type
from app.tables.time import DAY, FOREVER, Period, calendar_day

_NO_DATE = (-FOREVER, FOREVER, -FOREVER, FOREVER)


def number_items(selection: Selection, column: Column) -> list[Any]:
    assert column.numbers is not None
    numbers = column.numbers.take(selection.rows).tolist()
    if column.type is Type.FLAG:
        return [{1: "yes", 0: "no"}.get(number) for number in numbers]
    return [n if n == n else _written(selection, column, place) for place, n in enumerate(numbers)]


def date_column(selection: Selection, field: str) -> Column | None:
    table = selection.source
    is_end = selection.edge(field) == END and table.end_column is not None
    own = table.end_column if is_end else table.start_column
    number = own if field in OWN_TIME else selection.column_number(field)
    return None if number is None else table.columns[number]


def date_items(selection: Selection, field: str, unit: str | None) -> list[Any]:
    times, column = selection.dates(field), date_column(selection, field)
    if column and column.yearless:
        if unit == "month":
            return [
                calendar.month_name[calendar_day(s)[1]] if abs(s) < FOREVER else None
                for s in times[0].tolist()
            ]
        return [_written(selection, column, place) for place in range(len(selection))]
    if unit:
        first, last = widened(times[::2], times[1::2], unit)
        if unit in ("hour", "minute"):  # such a time is spelt by its first second
            last = np.where(last - first < DAY - 1, first, last)
        times = np.array([first[0], last[0], first[1], last[1]])
    items: list[Any] = list(zip(*times.tolist(), strict=True))
    is_own = selection.edge(field) in OWN_TIME
    for place in where(abs(times[0]) == FOREVER).tolist():
        if items[place][0] == FOREVER:
            items[place] = None
        elif items[place] == _NO_DATE:
            items[place] = None if is_own or column is None else _written(selection, column, place)
    return items


def _written(selection: Selection, column: Column, position: int) -> str | None:
    code = column.cells.item(selection.rows.item(position))
    return None if code == BLANK or column.holds_entities else column.spellings[code]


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
