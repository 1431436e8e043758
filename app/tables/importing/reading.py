"""From one sheet of text to its tables."""

from collections.abc import Iterator

from app.errors import InputError
from app.tables.importing.column_types import give_type, has_decimal_comma, settle_type
from app.tables.importing.dates import known, read_times, run_on
from app.tables.importing.day_order import day_order
from app.tables.importing.drafts import DraftColumn, DraftTable, column_named
from app.tables.importing.grid import Grid
from app.tables.importing.intervals import stated_intervals
from app.tables.importing.options import Options
from app.tables.importing.report import Report, counted
from app.tables.importing.settling import apply_precisions, fill_down, settle_centuries, settle_eras
from app.tables.importing.spans import Style, says_no_date
from app.tables.importing.timing import Timing, choose_timing, life_of
from app.tables.importing.triples import ROLES, Triple, find_triple, relation_tables
from app.tables.importing.wide import wide_table
from app.tables.table import Type


def untyped_columns(grid: Grid) -> list[DraftColumn]:
    pairs = enumerate(zip(grid.headers, grid.columns, strict=True), 1)
    return [
        DraftColumn(header, place, cells) for place, (header, cells) in pairs if header or cells.spellings
    ]


def read_grid(grid: Grid, options: Options, report: Report, may_ask: bool) -> list[DraftTable]:
    """With `may_ask`, a guess that a person could not make either stops the build."""
    report.mapping.append(f"{grid.name!r}, {counted(len(grid.rows), 'row')}:")
    columns = untyped_columns(grid)
    said_times = _type_columns(columns, grid, options, report)
    times = [column for column in columns if column.type is Type.TIME]
    day_first, reason = options.day_first, ""
    if day_first is None:
        day_first, reason = day_order(times, grid.rows)
    is_doubtful = day_first is None and bool(reason)
    for column in times:
        read_times(column, Style(False if is_doubtful else day_first, options.time_zone), grid.rows, report)
    settle_centuries(times, grid.rows, report)
    apply_precisions(columns, report)
    timing = choose_timing(columns, options)
    for column in times:
        if column.yearless and column.times is not None:
            run_on(column.times)
    if may_ask:
        for column in said_times:
            _check_readable(column, grid)
        if is_doubtful and day_order([c for c in (timing.start, timing.end) if c], grid.rows)[1]:
            place = report.place and f"{report.place}: "
            raise InputError(f"{place}{reason} Build with --day-first or --month-first.")
    if reason:
        reason = "which is a guess (--day-first changes it)" if is_doubtful else reason
        report.mapping.append(f"  dates have the {'day' if day_first else 'month'} first, {reason}")
    for start, end in dict.fromkeys([(timing.start, timing.end), life_of(times) or (None, None)]):
        settle_eras(start, end, grid.rows, report)
    if timing.start is columns[0] and timing.is_date:
        fill_down(columns[0], grid.rows, report)
    stated = stated_intervals(timing, grid.rows, report)
    triple = find_triple(columns, options)
    report.mapping += _column_lines(columns, timing, triple)
    if triple:
        return relation_tables(grid, columns, triple, timing, stated, options, report)
    return [wide_table(grid, columns, timing, stated, options, report)]


def _type_columns(
    columns: list[DraftColumn], grid: Grid, options: Options, report: Report
) -> list[DraftColumn]:
    """Returns the columns that hold times by the user's word, or by the headers of a file of triples."""
    names = [column_named(name, columns) for name in (options.subject, options.relation, *options.objects)]
    times = [c for name in (options.start, options.end, options.date) if (c := column_named(name, columns))]
    if {column.role for column in columns} >= set(ROLES):
        names += [column for column in columns if column.role in ROLES]
        times = times or [column for column in columns if column.words in ("start", "end", "date")]
    names = [c for c in names if c and (c.role in ROLES or options.relation or c is names[0])]
    needed = dict.fromkeys(names, Type.NAME) | dict.fromkeys(times, Type.TIME)
    said = {column_named(name, columns): type_ for name, type_ in options.types.items()}
    if decimal_comma := has_decimal_comma(columns):
        report.mapping.append("  numbers have a decimal comma")
    for column in columns:
        if column in needed and said.get(column, needed[column]) is not needed[column]:
            part = "dates its rows" if column in times else "says what its rows are about"
            raise InputError(f"{column} cannot have the type {said[column]}, as it {part}.")
        if column in times:
            column.type = Type.TIME
        elif type_ := said.get(column, needed.get(column)):
            give_type(column, type_, grid.rows, report, decimal_comma)
        else:
            settle_type(column, grid.rows, report, decimal_comma)
    return times + [column for column in columns if said.get(column) is Type.TIME]


def _check_readable(column: DraftColumn, grid: Grid) -> None:
    assert column.times is not None
    unread = ~known(column.times) & column.cells.filled
    texts = [text for text in column.cells.take(unread).spellings if not says_no_date(text)]
    if len(texts) > len(column.cells.spellings) / 2 + 2:
        row = grid.rows[column.cells.where(texts[0].__eq__).argmax()]
        raise InputError(
            f"Most dates cannot be read, such as {texts[0][:80]!r} in row {row}. Write them like 2009 or "
            "2009-01-20, or name other columns with --start and --end, or --date."
        )


def _column_lines(columns: list[DraftColumn], timing: Timing, triple: Triple | None) -> Iterator[str]:
    parts = [
        (timing.start, "the row's date" if timing.is_date else "the row's start"),
        (timing.end, "the row's end"),
    ]
    parts += [(column, "part of the row's time") for column in timing.parts]
    parts += [(getattr(triple, role), f"the {role}") for role in ROLES if triple]
    part_of = {column.place: part for column, part in parts if column}
    for column in columns:
        unit = f" in {column.unit}" if column.unit else ""
        yearless = " without a year" if column.yearless else ""
        part = f", {part_of[column.place]}" if column.place in part_of else ""
        sample = ", ".join(repr(text[:30]) for text in column.cells.spellings[:2])
        yield f"  {column}: {column.type}{unit}{yearless}{part} ({sample or 'empty'})"
    if timing.remark:
        yield f"  {timing.remark}"
    if timing.start is None and timing.end is None:
        yield "  no column holds dates (--date, or --start and --end, name them)"
