"""Every sheet of a workbook, with merged cells filled in."""

import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import fastexcel

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.frames import check_size, grid_of_frame
from app.tables.importing.grid import Cells, Grid
from app.tables.importing.report import Report

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuil|hoja|data)? ?\d?")
_TIME_ALONE = re.compile(r"^1899-12-3[01] (?=\d\d:)")
_TIME_OF_DAY = re.compile(r" (?!00:00:00$)\d\d:\d\d:")

Merge = tuple[int, int, int]  # its first column, first row and last row, from 0


def read_workbook(data: bytes, path: Path, wanted: str | None, report: Report) -> list[Grid]:
    merges = _merges(data, path) if data.startswith(b"PK") else {}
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
            _fill(grid, merges.get(name, []), [c.absolute_index for c in sheet.available_columns()], report)
            columns = list(map(_as_shown, grid.columns))
            grids.append(replace(grid, name="" if _UNNAMED.fullmatch(name) else tidy(name), columns=columns))
    return grids


def _as_shown(cells: Cells) -> Cells:
    """A workbook keeps every date with a time of day, and every time of day with a date."""
    cells = cells.respelled(lambda text: _TIME_ALONE.sub("", text))
    if any(map(_TIME_OF_DAY.search, cells.spellings)):
        return cells
    return cells.respelled(lambda text: text.removesuffix(" 00:00:00"))


def _fill(grid: Grid, merges: list[Merge], places: list[int], report: Report) -> None:
    """Downwards only: text merged across columns is a title or a remark, not a value of each."""
    for left, top, bottom in merges:
        if left in places and top < min(bottom, len(grid.rows)):
            column = grid.columns[places.index(left)]
            column.codes[top : bottom + 1] = column.codes[top]
            rows = slice(top + 1, bottom + 1)
            report.add("Merged cells, filled in from above", grid.rows[rows], column.texts(rows))


def _merges(data: bytes, path: Path) -> dict[str, list[Merge]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(path, size=sum(entry.file_size for entry in archive.infolist()))
        try:
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            files = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
            merges = {}
            for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
                link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
                merges[sheet.get("name", "")] = [
                    (_column(left), int(top) - 1, int(bottom) - 1)
                    for left, top, bottom in _MERGED.findall(archive.read(f"xl/{files[link]}"))
                ]
        except (KeyError, ElementTree.ParseError):  # not xlsx, or damaged, which reading it will say
            return {}
    return merges


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1])) - 1
