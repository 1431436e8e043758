"""The rows around a file's facts: rules, a second row of headers, footnotes, shifted rows, headings."""

import re
from dataclasses import replace

import numpy as np

from app.tables.importing.amounts import read_amount
from app.tables.importing.grid import Cells, Grid
from app.tables.importing.report import Report
from app.tables.importing.roles import role_of
from app.tables.importing.spans import is_surely_date

_RULE = re.compile(r":?[-=_]{3,}:?|```\w*")
_FOOTNOTE = re.compile(r"(?i)[*†©]|(sources?|notes?|generated|exported|printed|end of report)\b|\(?\d+ rows")


def without_margins(grid: Grid, report: Report) -> Grid:
    for step in (
        _without_rules,
        _with_units_in_headers,
        _without_footnotes,
        _without_overflow,
        _with_sections,
    ):
        grid = step(grid, report) if len(grid.rows) else grid
    return grid


def _without_rules(grid: Grid, report: Report) -> Grid:
    rules = np.ones(len(grid.rows), bool)
    for column in grid.columns:
        if rules.any():
            rules &= column.spread([bool(_RULE.fullmatch(text)) for text in column.spellings], True)
    report.add("Ruled lines, left out", grid.rows[rules], grid.lines(rules))
    return grid.take(~rules)


def _with_units_in_headers(grid: Grid, report: Report) -> Grid:
    """A first row that has only short words, each above amounts or dates."""
    (units,) = grid.texts(slice(1))
    if len(grid.rows) < 3 or units[0] or any(len(unit) > 12 or re.search(r"\d{2}", unit) for unit in units):
        return grid
    body = grid.take(grid.rows > grid.rows[0])
    below = [column for unit, column in zip(units, body.columns, strict=True) if unit]
    if any(column.share(lambda text: read_amount(text) or is_surely_date(text)) < 0.9 for column in below):
        return grid
    report.add("Units or subheadings, added to the headers", grid.rows[:1], grid.lines(slice(1)))
    headers, above = [], ""
    for header, unit in zip(grid.headers, units, strict=True):
        above = header or above  # a header that spans columns stands over the first
        added = unit if role_of(unit) in ("start", "end") else f"({unit.strip('()[]')})"
        headers.append(f"{above} {added}" if unit else header)
    return replace(body, headers=headers)


def _without_footnotes(grid: Grid, report: Report) -> Grid:
    """Last rows of one cell, under an empty row or worded as a note."""
    counts = np.sum([column.filled for column in grid.columns], axis=0)
    if counts.max() < 2:
        return grid
    first = int(np.flatnonzero(counts > 1)[-1]) + 1
    opening = None  # of the block that an empty row sets apart
    for row, line in enumerate(grid.lines(slice(first, None)), first):
        if grid.rows[row] > grid.rows[row - 1] + 1:
            opening = row
        if _FOOTNOTE.match(line) or (opening and len(line.split()) > 3):
            under = grid.rows >= grid.rows[opening or row]
            report.add("Under the table, left out", grid.rows[under], grid.lines(under))
            return grid.take(~under)
    return grid


def _without_overflow(grid: Grid, report: Report) -> Grid:
    """Drops rows with cells beyond the header: a separator inside a name has shifted every later cell."""
    usual = [n for n, c in enumerate(grid.columns) if grid.headers[n] or c.filled.mean() > 0.5]
    width = max(usual, default=0) + 1
    if not any(grid.headers) or width == len(grid.columns):
        return grid
    overflows = np.any([column.filled for column in grid.columns[width:]], axis=0)
    dated = [column for column in grid.columns[:width] if column.share(is_surely_date) >= 0.5]
    if dated:  # where the dates are still in their places, the further cell is only a remark
        overflows &= np.any([c.filled & ~c.where(is_surely_date) for c in dated], axis=0)
    report.add("More cells than the header has, left out", grid.rows[overflows], grid.lines(overflows))
    return grid.take(~overflows)


def _with_sections(grid: Grid, report: Report) -> Grid:
    """Rows of one cell that each head a block of rows, from the first row on, make a column."""
    first, *rest = grid.columns
    headings = first.filled & ~np.any([np.zeros_like(first.filled), *(c.filled for c in rest)], axis=0)
    has_blocks = headings[0] and not headings[-1] and not (headings[1:] & headings[:-1]).any()
    if len(rest) < 3 or not has_blocks or not 2 <= headings.sum() <= len(headings) / 3:
        return grid
    report.add("Headings, made the column 'Section'", grid.rows[headings], grid.lines(headings))
    sections = Cells(first.codes[headings][headings.cumsum() - 1], first.spellings)
    grid = replace(grid, columns=[*grid.columns, sections], headers=[*grid.headers, "Section"])
    return grid.take(~headings)
