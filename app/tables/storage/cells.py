"""The cells and dates of an edit, read as those of a table are."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from math import isnan
from typing import Any

from app.errors import InputError
from app.tables.date_cells import cells_of, read_cell
from app.tables.identity import LONGEST_NAME, cell_key, name_key, row_key, tidy
from app.tables.importing.amounts import HOURS, Notation, hours_in, notation_of, read_amount
from app.tables.importing.column_types import FLAGS
from app.tables.importing.measures import number_inside
from app.tables.importing.spans import Style, read_span
from app.tables.spelling import AmbiguousDate
from app.tables.storage.statements import END, SIDES, START, Cell, Statement, meaning
from app.tables.table import BLANK, Column, Kind, Table, Type
from app.tables.time import ONGOING, START_FIRST, UNKNOWN, Interval, Period, calendar_day

Ends = dict[str, Period | None]  # "start" and "end", if they were given; None where they say nothing

_SAMPLE = 200
# The importer needs a hint to take these three for flags. Here the column's type is known.
_FLAG_WORDS = FLAGS | {"1": 1.0, "0": 0.0, "x": 1.0}
_LIKE_THIS = "Write a date like 2009, 2009-01 or 2009-01-20."


def checked_text(name: str | None, role: str) -> str:
    if name is None or len(name) > LONGEST_NAME or not tidy(name):
        raise InputError(f"A fact's {role} needs 1 to {LONGEST_NAME:,} characters.")
    if any("\ud800" <= character <= "\udfff" for character in name):
        raise InputError(f"The {role} {name!r} is not valid Unicode.")
    return name


def value_cell(text: str, column: Column, zone: str | None) -> Cell | None:
    """Of a column of numbers or times."""
    text = tidy(checked_text(text, column.name))
    if column.type is Type.TIME:
        start, end = _read_span(text, column, zone)
        times = start and [*(UNKNOWN if start == ONGOING else start), *(end or start)]
        return Cell(text, column.type, times=times) if times else None
    own = _notation(column)
    amount = read_amount(text, own) or read_amount(text, own._replace(decimal_comma=not own.decimal_comma))
    amount = amount or (hours_in(text) if column.unit == HOURS else None)
    if amount is None:
        raise InputError(f"{column.name}: {text!r} is not a number.")
    number, unit = amount
    if unit and column.unit and unit.lower().rstrip("s.") != column.unit.lower().rstrip("s."):
        raise InputError(f"{column.name}: {text!r} is not in the column's unit, {column.unit}.")
    return Cell(text, column.type, number=number)


def number_in(name: str, column: Column) -> float | None:
    if column.type is Type.FLAG:
        if name.lower() not in _FLAG_WORDS:
            raise InputError(f"{column.name}: {name!r} is neither yes nor no.")
        return _FLAG_WORDS[name.lower()]
    number = number_inside(name, notation_of(column.name, [name]), column.unit)
    return None if column.numbers is None or isnan(number) else number


def _notation(column: Column) -> Notation:
    """As the column's own cells were read."""
    assert column.numbers is not None
    stored = zip(column.cells[:_SAMPLE].tolist(), column.numbers[:_SAMPLE].tolist(), strict=True)
    read = ((read_amount(column.spellings[code]), number) for code, number in stored if code != BLANK)
    has_comma = any(amount and abs(amount[0]) != abs(number) for amount, number in read)
    return notation_of(column.name, column.spellings[:_SAMPLE], has_comma)


def read_field(text: str | None, field: str, zone: str | None) -> Period | None:
    try:
        return read_cell(text or "", zone=zone)
    except ValueError as error:
        raise InputError(f"{field}: {error}. {_LIKE_THIS}") from error


def read_ends(
    table: Table | None,
    given: Mapping[str, Any],
    texts: Mapping[str, str | None],
    which: str,
    zone: str | None,
) -> Ends:
    """From the fields `start` and `end`, and from the cells of the columns that hold them."""
    ends: Ends = {}
    for side, column in _date_columns(table).items():
        if column.name in texts:
            ends[side], closing = _read_span(texts[column.name] or "", column, zone)
            if closing:
                ends["end"] = closing
            elif side == "start" and _holds_ranges(column):
                ends["end"] = ends[side]
    for side in {"start", "end"} & given.keys():
        period = read_field(given[side], f"{which}, {side}", zone)
        if ends.setdefault(side, period) != period:
            raise InputError(f"{which} has one {side} in `{side}` and another among its cells.")
    if ends.get("start") == ONGOING:
        raise InputError(f"{which}, start: {given.get('start', 'present')!r} is not a date.")
    check_order(ends, which)
    return ends


def ends_in_cells(table: Table, statement: Statement) -> Ends:
    """As a row's own date cells give them."""
    columns = _date_columns(table)
    ends: Ends = {"end": None} if "start" in columns else {}
    for side, column in columns.items():
        if (cell := statement.cells.get(column.name)) and cell.times:
            ends[side] = Period(*cell.times[START if side == "start" else END])
    return ends


def check_order(ends: Ends, which: str) -> None:
    start, end = ends.get("start"), ends.get("end")
    if start and end and start.first > end.last:
        raise InputError(f"{which} would end ({end.iso()}) before it starts ({start.iso()}).")


def date_columns(table: Table) -> list[str]:
    return [column.name for column in _date_columns(table).values()]


def with_times(
    statement: Statement, table: Table | None, times: list[int], spare: Collection[str] = ()
) -> Statement:
    """Also writes them into the columns that a row's dates come from, but for those to `spare`."""
    cells: dict[str, Cell | None] = {**statement.cells}
    start, end = interval = Interval.of(times)
    opening, closing = cells_of(interval, Kind(statement.kind))
    for side, column in _date_columns(table).items():
        if side == "end":
            part, text, bounds = END, closing, [*(UNKNOWN if end == ONGOING else end), *end]
        elif table and table.end_column is None and _holds_ranges(column) and start != end:
            part, text, bounds = slice(None), f"{opening or '?'} to {closing or 'present'}", times
        else:
            part, text, bounds = slice(None) if _holds_ranges(column) else START, opening, [*start, *start]
        if column.name not in spare and statement.times[part] != times[part]:
            cells[column.name] = Cell(text, Type.TIME, times=bounds) if text else None
    return statement._replace(cells={name: cell for name, cell in cells.items() if cell}, times=times)


def content_key(statement: Statement) -> int:
    """What a new fact's id is made of. For a bare triple it is the id that a build would give."""
    names, further = [statement.table], {**statement.cells}
    if statement.relation_id is not None:
        subject, object_ = (further.pop(side).id or "" for side in SIDES)
        names = [subject, statement.relation_id, object_]
    content = sum(cell_key(name, str(meaning(cell))) for name, cell in further.items())
    return row_key(map(name_key, names), statement.times) ^ content % 2**64


def _date_columns(table: Table | None) -> dict[str, Column]:
    if table is None:
        return {}
    places = {"start": table.start_column, "end": table.end_column}
    columns = {side: table.columns[place] for side, place in places.items() if place is not None}
    return {side: column for side, column in columns.items() if column.times is not None}


def _holds_ranges(column: Column) -> bool:
    assert column.times is not None
    return bool((column.times[:_SAMPLE, START] != column.times[:_SAMPLE, END]).any())


def _read_span(text: str, column: Column, zone: str | None) -> tuple[Period | None, Period | None]:
    style = Style(zone=zone, yearless=column.yearless)
    try:
        try:
            return read_span(text, style)
        except AmbiguousDate:
            return read_span(text, style._replace(day_first=_has_day_first(column, style)))
    except ValueError as error:
        raise InputError(f"{column.name}: {error}. {_LIKE_THIS}") from error


def _has_day_first(column: Column, style: Style) -> bool | None:
    """As the column's own cells were read; None if they do not show it."""
    assert column.times is not None
    codes, firsts = column.cells[:_SAMPLE].tolist(), column.times[:_SAMPLE, START_FIRST].tolist()
    for code, first in zip(codes, firsts, strict=True):
        if code == BLANK:
            continue
        fitting = []
        for day_first in (True, False):
            with suppress(ValueError):
                start, _ = read_span(column.spellings[code], style._replace(day_first=day_first))
                if start and start.dated and calendar_day(start.first)[1:] == calendar_day(first)[1:]:
                    fitting.append(day_first)
        if len(fitting) == 1:
            return fitting[0]
    return None
