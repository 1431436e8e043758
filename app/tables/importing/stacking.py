"""Sheets and files with the same headers as one table."""

import re
from itertools import takewhile

import numpy as np

from app.tables.identity import fold
from app.tables.importing.grid import Cells, Grid, combinations
from app.tables.importing.reading import untyped_columns
from app.tables.importing.report import Report
from app.tables.importing.spans import is_surely_date
from app.tables.spelling import MONTH

_GENERIC = re.compile(r"(?i)\W*(sheet|part|page|table|copy|final|new|old|v|[a-z])?[\d\W]*")
_OF_TIME = re.compile(rf"(?i)\b(?:{MONTH}|[qh][1-4]|fy ?\d+|w(?:ee)?k ?\d+)\b")


def stacked(parts: list[Grid], report: Report) -> Grid:
    if len(parts) == 1:
        return parts[0]
    by_header = [{fold(column.header): column.cells for column in untyped_columns(part)} for part in parts]
    columns = {
        column.header: Cells.stacked([cells[fold(column.header)] for cells in by_header])
        for column in untyped_columns(parts[0])
    }
    report.place = ""
    report.mapping.append(
        f"{', '.join(repr(part.name) for part in parts)} have the same headers, and are one table"
    )
    owners = np.repeat(np.arange(len(parts), dtype=np.int32), [len(part.rows) for part in parts])
    for header, cells in _from_names(parts, owners, columns).items():
        if header.lower() not in map(fold, columns):
            report.mapping.append(f"  their names make the column {header!r}")
            columns[header] = cells
    name = " ".join(_shared_words([part.file or part.name for part in parts])) or parts[0].name
    rows, about = np.concatenate([part.rows for part in parts]), [line for p in parts for line in p.about]
    grid = Grid(name, [*columns.values()], rows, [*columns], about)
    firsts, contents = combinations(grid.columns)
    repeats = owners > owners[firsts[contents]]  # as in exports that overlap, or one downloaded twice
    report.add("The same as a row of an earlier file or sheet, left out", rows[repeats], grid.lines(repeats))
    return grid.take(~repeats)


def _shared_words(names: list[str]) -> list[str]:
    words = zip(*(name.replace("-", " ").split() for name in names), strict=False)
    return [same[0] for same in takewhile(lambda same: len(set(same)) == 1, words)]


def _from_names(parts: list[Grid], owners: np.ndarray, columns: dict[str, Cells]) -> dict[str, Cells]:
    """What only the parts' names say: a month, a year or a branch."""
    names = [part.name for part in parts]
    count = 0 if all(map(is_surely_date, names)) else len(_shared_words(names))
    own = [re.sub(rf"^(?:[^-\s]+[-\s]*){{{count}}}", "", name) for name in names]
    each = Cells.of(own)
    cells = Cells(each.codes[owners], each.spellings)
    if len(each.spellings) < len(parts):
        return {}
    is_dated = any(column.share(is_surely_date) >= 0.5 for column in columns.values())
    if all(map(is_surely_date, own)):
        day = next((column for header, column in columns.items() if fold(header) == "day"), None)
        if is_dated or all(map(str.isdigit, own)):
            return {} if is_dated else {"Year": cells}
        if day and day.share(str.isdigit) == 1:
            return {"Date": Cells.joined([day, cells], lambda *texts: " ".join(filter(None, texts)))}
        return {"Period": cells}
    is_said = any({*map(fold, own)} <= {*map(fold, column.spellings[:100])} for column in columns.values())
    if is_said or any(_GENERIC.fullmatch(name) or (is_dated and _OF_TIME.search(name)) for name in own):
        return {}
    return {"File" if parts[0].name == parts[0].file else "Sheet": cells}
