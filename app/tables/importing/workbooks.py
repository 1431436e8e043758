"""Every sheet of a workbook, as it is shown: merged cells are filled in, and percentages have their sign."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import fastexcel

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.formats import Formats, Merge, read_formats
from app.tables.importing.frames import check_size, grid_of_frame
from app.tables.importing.grid import Cells, Grid
from app.tables.importing.report import Report

_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|data)? ?\d?")
_TIME_ALONE = re.compile(r"1899-12-3[01] (?=\d\d:)")
_HOURS = re.compile(r"(?:1899-12-3[01]|1900-01-(\d\d)) (\d\d)(:.*)")  # past 24, they run into 1900
_TIME_OF_DAY = re.compile(r" (?!00:00:00$)\d\d:\d\d:")


def read_workbook(data: bytes, path: Path, wanted: str | None, report: Report) -> list[Grid]:
    formats = read_formats(data, path) if data.startswith(b"PK") else {}
    book = fastexcel.read_excel(data)
    if wanted is not None and wanted not in book.sheet_names:
        raise InputError(f"{path} has no sheet {wanted!r}. Its sheets are: {', '.join(book.sheet_names)}.")
    grids = []
    for name in book.sheet_names if wanted is None else [wanted]:
        try:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            check_size(path, rows=sheet.height, columns=sheet.width)
            grid = grid_of_frame(sheet.to_polars())
        except (fastexcel.FastExcelError, InputError) as error:
            if wanted or len(book.sheet_names) == 1:
                raise
            report.mapping.append(f"{path.name}: not read: {name!r}, as {str(error).splitlines()[0]}")
            continue
        if sheet.visible != "visible" and wanted is None:
            report.mapping.append(f"{path.name}: not read: {name!r}, which is hidden (--sheet reads it)")
        elif sheet.height:
            own = formats.get(name, Formats([], {}))
            places = [column.absolute_index for column in sheet.available_columns()]
            for number, place in enumerate(places):
                if place in own.percentages:
                    grid.columns[number] = _with_percentages(grid.columns[number], own.percentages[place])
            _fill(grid, own.merges, places, report)
            columns = list(map(_as_shown, grid.columns))
            grids.append(replace(grid, name="" if _UNNAMED.fullmatch(name) else tidy(name), columns=columns))
    return grids


def _as_shown(cells: Cells) -> Cells:
    """A workbook keeps every date with a time of day, and every time of day with a date."""
    if any(map(_TIME_ALONE.match, cells.spellings)):
        cells = cells.respelled(_as_hours)
    if any(map(_TIME_OF_DAY.search, cells.spellings)):
        return cells
    return cells.respelled(lambda text: text.removesuffix(" 00:00:00"))


def _as_hours(text: str) -> str:
    match = _HOURS.fullmatch(text)
    return f"{24 * int(match[1] or 0) + int(match[2]):02d}{match[3]}" if match else text


def _with_percentages(cells: Cells, rows: list[int]) -> Cells:
    texts = cells.texts()
    for row in rows:
        with suppress(ValueError, IndexError):
            texts[row] = f"{100 * float(texts[row]):.12g}%"
    return Cells.of(texts)


def _fill(grid: Grid, merges: list[Merge], places: list[int], report: Report) -> None:
    """Downwards only: text merged across columns is a title or a remark, not a value of each."""
    for left, top, bottom in merges:
        if left in places and top < min(bottom, len(grid.rows)):
            column = grid.columns[places.index(left)]
            column.codes[top : bottom + 1] = column.codes[top]
            rows = slice(top + 1, bottom + 1)
            report.add("Merged cells, filled in from above", grid.rows[rows], column.texts(rows))
