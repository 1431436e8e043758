"""Several files and sheets as the tables of one model."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.errors import InputError
from app.tables.clock import zone_name, zone_named
from app.tables.identity import fold
from app.tables.importing.dates import shared_zone
from app.tables.importing.drafts import DraftTable, asking, column_named
from app.tables.importing.files import read_sheets
from app.tables.importing.grid import Grid
from app.tables.importing.header import split_header, without_summaries
from app.tables.importing.margins import without_margins
from app.tables.importing.options import Options
from app.tables.importing.reading import read_grid, untyped_columns
from app.tables.importing.report import Report
from app.tables.importing.stacking import stacked


def read_files(paths: Sequence[Path], options: Options, report: Report) -> list[Grid]:
    """Their sheets that hold rows, each under its header."""
    grids = []
    for path in paths:
        sheets = read_sheets(path, options, report)
        found = []
        for sheet in sheets:
            report.place = sheet.name if len(paths) + len(sheets) > 2 else ""
            is_short = len(sheets) > 1 and (options.header_row or 0) >= len(sheet.rows)
            grid = split_header(sheet, None if is_short else options.header_row, report)
            if len(grid.rows) and (len(sheets) == 1 or len(untyped_columns(grid)) > 1):
                found.append(without_margins(grid, report))
            else:
                report.mapping.append(f"{path.name}: not read: {sheet.name!r}, which holds no table")
        if not found:
            raise InputError(f"{path} has no rows of facts.")
        grids += found
    return grids


def read_grids(
    grids: list[Grid], options: Options, report: Report, may_ask: bool
) -> tuple[list[DraftTable], str | None]:
    """The tables, and the zone of their times."""
    alike: dict[object, list[Grid]] = {}
    for grid in grids:
        report.place = grid.name if len(grids) > 1 else ""
        headers = [fold(column.header) for column in untyped_columns(grid)]
        is_plain = all(headers) and len(set(headers)) == len(headers)
        if len((grid := without_summaries(grid, report)).rows):
            alike.setdefault(frozenset(headers) if is_plain else grid, []).append(grid)
    merged = [stacked(parts, report) for parts in alike.values()]
    _check_columns(merged, options)
    options = replace(options, time_zone=_zone(merged, options, report))
    drafts = []
    for grid in merged:
        report.place = grid.name if len(merged) > 1 else ""
        drafts += read_grid(grid, options, report, may_ask)
    return drafts, options.time_zone


def _check_columns(grids: list[Grid], options: Options) -> None:
    """A flag applies to each table that has its column, and one must."""
    if options.date and (options.start or options.end):
        raise InputError("Give either --date, or --start and --end.")
    names = options.subject, options.relation, options.start, options.end, options.date, *options.objects
    for name in filter(None, (*names, *options.types)):
        if not any(column_named(name, untyped_columns(grid)) for grid in grids):
            columns = [column for grid in grids for column in untyped_columns(grid)]
            raise asking(f"No column is called {name!r}", "a number", columns)


def _zone(grids: list[Grid], options: Options, report: Report) -> str | None:
    try:
        zone = zone_name(zone_named(options.time_zone)) if options.time_zone else shared_zone(grids)
    except ValueError as error:
        raise InputError(
            f"--time-zone: {options.time_zone!r} is not a zone such as Europe/Paris or +02:00."
        ) from error
    if zone:
        report.mapping.append(f"Times are in the zone {zone} (--time-zone names another)")
    return zone
