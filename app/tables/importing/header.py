"""A sheet's header, and the rows under it that are facts."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

import numpy as np

from app.errors import InputError
from app.tables.identity import fold, tidy
from app.tables.importing.amounts import read_amount
from app.tables.importing.grid import Cells, Grid, Mask
from app.tables.importing.report import Report
from app.tables.importing.roles import role_of
from app.tables.importing.spans import is_surely_date

_TOTAL = re.compile(r"(?i)(?:[\w .&'-]{1,30} |sub-?)?totals?\b(?: ?\(.*\)| for .+|:.*)?|sum:?")
_AMOUNT = re.compile(r"[-+$€£(]*\d[\d.,\s]*[%)]?")


def split_header(grid: Grid, header_row: int | None, report: Report) -> Grid:
    """`header_row` is 0 if there is none, and None if it is to be found."""
    grid = grid.take(grid.filled)
    if grid.headers:
        return grid
    if header_row is None:
        header_row = _find_header(dict(zip(grid.rows[:50].tolist(), grid.texts(slice(50)), strict=False)))
    header = next(iter(grid.texts(grid.rows == header_row)), None)
    if header is None and header_row:
        raise InputError(f"Row {header_row} of {grid.name!r} is empty, so it cannot be the header.")
    above = grid.rows < header_row
    if header and (grouped := _grouped(header, grid.texts(grid.rows == header_row - 1))):
        header, above = grouped, grid.rows < header_row - 1
    report.add("Above the header, kept as the table's title", grid.rows[above], grid.lines(above))
    titles = [" ".join(dict.fromkeys(filter(None, texts))) for texts in grid.texts(above)]
    headers = [tidy(cell) for cell in header or [""] * len(grid.columns)]
    return replace(grid.take(grid.rows > header_row), headers=headers, about=[*grid.about, *titles])


def _grouped(header: tuple[str, ...], above: list[tuple[str, ...]]) -> tuple[str, ...]:
    """Headers that repeat, each after the one that spans it in the row above; or none."""
    if not above or sum(map(bool, above[0])) < 2:
        return ()
    groups: Iterable[str] = accumulate(above[0], lambda left, own: own or left)
    grouped = tuple(
        f"{group} {own}" if own and header.count(own) > 1 else own or over
        for own, group, over in zip(header, groups, above[0], strict=True)
    )
    named = [*filter(None, header)]
    return grouped if len(set(named)) < len(named) and len(set(grouped) - {""}) >= len(named) else ()


def without_summaries(grid: Grid, report: Report) -> Grid:
    """Drops totals and repeats of the header."""
    repeats = np.full(len(grid.rows), sum(map(bool, grid.headers)) > 1)
    for header, column in zip(grid.headers, grid.columns, strict=True):
        if repeats.any():
            repeats &= column.spread([fold(text) == fold(header) for text in column.spellings], not header)
    report.add("The header again, left out", grid.rows[repeats], grid.lines(repeats))
    totals = np.zeros(len(grid.rows), bool)
    labelled = np.any([totals, *(column.where(_TOTAL.fullmatch) for column in grid.columns[:3])], axis=0)
    for column in grid.columns[:1]:  # elsewhere it is a grade
        labelled |= column.where(lambda text: text.lower() == "average")
    if labelled.any() and labelled.mean() < 0.7:
        dated = [column.share(is_surely_date) >= 0.5 for column in grid.columns]
        for row, texts in zip(np.flatnonzero(labelled).tolist(), grid.texts(labelled), strict=True):
            totals[row] = _is_total(texts, dated, is_last=row == len(totals) - 1)
        if any(_adds_up(column, labelled & ~totals, ~labelled) for column in grid.columns):
            totals = labelled
    totals |= _unlabelled_totals(grid, ~repeats & ~totals)
    report.add("Totals, left out", grid.rows[totals], grid.lines(totals))
    return grid.take(~repeats & ~totals)


def _unlabelled_totals(grid: Grid, kept: Mask) -> Mask:
    """Rows of amounts alone, one of which sums the rows since the last such row, or all the rows above."""
    bare = kept & ~grid.columns[0].filled
    totals = np.zeros(len(bare), bool)
    if not bare.any():
        return totals
    amounts = [c for c in grid.columns if c.share(read_amount) >= 0.9 and c.share(is_surely_date) < 0.5]
    for column in grid.columns:
        bare &= column in amounts or ~column.filled
    rows = np.flatnonzero(bare)
    for column in amounts if len(rows) else ():
        numbers = _numbers(column)
        running = np.cumsum(numbers * (kept & ~bare))[rows]
        sums = np.isclose(numbers[rows], running) | np.isclose(numbers[rows], np.diff(running, prepend=0))
        totals[rows] |= sums & (numbers[rows] != 0)
    return totals


def _numbers(column: Cells) -> np.ndarray:
    return column.spread([(read_amount(text) or (0,))[0] for text in column.spellings], 0, float)


def _adds_up(column: Cells, totals: Mask, others: Mask) -> bool:
    """Whether some rows sum the others, as those of a total for each period do."""
    if not 2 <= totals.sum() <= others.sum() / 2 or column.share(read_amount) < 0.9:
        return False
    numbers = _numbers(column)
    total = numbers[totals].sum()
    return bool(abs(total - numbers[others].sum()) < 0.001 * abs(total))


def _is_total(texts: tuple[str, ...], dated: list[bool], is_last: bool) -> bool:
    """A company may be called Total, but then its row has a date or other names."""
    if any(is_dated and is_surely_date(text) for text, is_dated in zip(texts, dated, strict=True)):
        return False
    words = {text for text in texts if re.search(r"[^\W\d]{2}", text) and not _TOTAL.fullmatch(text)}
    is_sparse = not all(texts) or sum(bool(_TOTAL.fullmatch(text)) for text in texts) > 1
    if not is_sparse and not is_last and not any(re.match(r"(?i)(grand |sub-?)?total|sum", t) for t in texts):
        return False  # a name that only ends in "total"
    if words and not any(re.search(r"\d", text) for text in texts):
        return False
    return not words or (len(words) == 1 and (is_sparse or is_last))


def _find_header(rows: dict[int, tuple[str, ...]]) -> int:
    """The first of the widest rows before the facts; 0 if the facts start at once."""
    filled = {row: {n: cell for n, cell in enumerate(cells) if cell} for row, cells in rows.items()}
    widest = max((len(cells) for cells in filled.values()), default=0)
    best, best_width, is_named = 0, 0, False
    for row, cells in filled.items():
        # A merged title fills its row with one text.
        width = len(cells) if len(set(cells.values())) > 1 else 1
        has_roles = any(map(role_of, cells.values()))
        dated = {n for n, cell in cells.items() if is_surely_date(cell)}
        below = [other for number, other in filled.items() if number > row][:5]
        if below and not best and (has_roles or len(dated) > 1):
            # Years above amounts are headers.
            dated = {n for n in dated if any(is_surely_date(other.get(n, "")) for other in below)}
        has_values = dated or (best and any(map(_AMOUNT.fullmatch, cells.values())))
        if has_values and width >= max(widest - 1, min(widest, 3)):
            # Else that was a title, or a fact without dates.
            return best if is_named or (best and dated <= filled[best].keys()) else 0
        if not dated and width >= max(min(widest, 2), widest / 2) and width > best_width:
            best, best_width, is_named = row, width, has_roles
        elif best and has_roles and not dated and min(cells) > min(filled[best]):
            is_named = True  # by its subheadings
        if is_named and (best_width >= max(widest - 1, 3) or dated):
            break
    return best
