"""What an xlsx file says of its cells' looks, which fastexcel leaves out: merges and percentages."""

import io
import re
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from app.tables.importing.frames import check_size

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"')
_LITERAL = re.compile(r'"[^"]*"|\\.')  # a "%" in one of these is only shown, and does not multiply
_BUILT_IN_PERCENTAGES = {"9", "10"}

Merge = tuple[int, int, int]  # its first column, first row and last row, from 0


class Formats(NamedTuple):
    merges: list[Merge]
    percentages: dict[int, list[int]]  # the rows of each column that has any


def read_formats(data: bytes, path: Path) -> dict[str, Formats]:
    """By the sheet's name."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(path, size=sum(entry.file_size for entry in archive.infolist()))
        try:
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            files = {link.get("Id"): link.get("Target", "").removeprefix("/xl/") for link in links}
            styles, formats = _percentage_styles(archive), {}
            for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
                link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
                formats[sheet.get("name", "")] = _of_sheet(archive.read(f"xl/{files[link]}"), styles)
        except (KeyError, ElementTree.ParseError):  # not xlsx, or damaged, which reading it will say
            return {}
    return formats


def _percentage_styles(archive: zipfile.ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = {
        form.get("numFmtId")
        for form in styles.iterfind("{*}numFmts/*")
        if "%" in _LITERAL.sub("", form.get("formatCode", ""))
    }
    cells = enumerate(styles.iterfind("{*}cellXfs/*"))
    return {number for number, style in cells if style.get("numFmtId") in custom | _BUILT_IN_PERCENTAGES}


def _of_sheet(sheet: bytes, percentage_styles: set[int]) -> Formats:
    merges = [(_column(left), int(top) - 1, int(bottom) - 1) for left, top, bottom in _MERGED.findall(sheet)]
    percentages = defaultdict(list)
    if percentage_styles:
        styles = "|".join(map(str, percentage_styles)).encode()
        for cell in re.finditer(rb'c r="([A-Z]{1,3})(\d{1,7})"(?: t="n")? s="(?:%b)"' % styles, sheet):
            percentages[_column(cell[1])].append(int(cell[2]) - 1)
    return Formats(merges, percentages)


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1])) - 1
