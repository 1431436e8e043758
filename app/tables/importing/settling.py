"""What the rest of a row or a column says about a date: its century, and its precision."""

import re
from datetime import date

import numpy as np

from app.tables.importing.dates import known, shift_years, years_of
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.grid import Mask
from app.tables.importing.report import Report
from app.tables.table import Ints, Longs
from app.tables.time import DAY, Period, Precision, calendar_day

_SHORT_YEAR = re.compile(
    r"(?:[A-Za-z]{3,},? )?(?:\d\d?[-/. ]\d\d?[-/. ]|\d\d?[- ]?[A-Za-z]{3,}[- ]?"
    r"|[A-Za-z]{3,}(?:-| \d\d?,? ))\d\d(?: \d|$)"
)
# Wikidata's numbers for a precision, and the words.
_YEARS = {"6": 1000, "7": 100, "8": 10, "9": 1, "century": 100, "decade": 10, "year": 1}
_MONTH = ("10", "month")


def short_years(column: DraftColumn) -> Mask:
    assert column.times is not None
    return column.cells.where(_SHORT_YEAR.match) & known(column.times) & (not column.yearless)


def settle_centuries(columns: list[DraftColumn], rows: Ints, report: Report) -> None:
    """A two-digit year agrees with a whole year in its row, or else lies near its column's others."""
    for column in columns:
        if column.times is None or not (short := short_years(column)).any():
            continue
        years = years_of(column.times[:, 0])
        settled = _closest_together(years, short)
        if column.role in ("birth", "death"):
            settled = np.where(settled > date.today().year, settled - 100, settled)
        for other in columns:
            if other is not column and other.times is not None:
                whole = years_of(other.times[:, 0])
                agrees = known(other.times) & ~short_years(other) & ((whole - years) % 100 == 0)
                if agrees[short].mean() > 0.5:
                    settled = np.where(agrees, whole, settled)
                elif column.role == "birth" and not other.yearless:
                    is_later = known(other.times) & ~short_years(other) & (settled > whole)
                    settled = np.where(is_later, settled - 100, settled)
        shift_years(column.times, (settled - years) * short)
        report.add(
            "Two-digit years, given the century that fits the row and column",
            rows[short],
            column.cells.texts(short),
        )


def _closest_together(years: Longs, short: Mask) -> Longs:
    """The century turns in the longest run of years that no cell has, if that is long enough to tell."""
    distinct = np.unique(years[short])
    gaps = np.diff(np.r_[distinct, distinct[0] + 100])
    if gaps.max() < 60:
        return years
    is_early = years <= distinct[gaps.argmax()]
    if is_early[short].all():
        return years
    return years + 100 * is_early if is_early[short].mean() <= 0.5 else years - 100 * ~is_early


def settle_eras(start: DraftColumn | None, end: DraftColumn | None, rows: Ints, report: Report) -> None:
    """Early years that run backwards are BC: both, if most rows' do; else a start in the first century."""
    if not start or not end or start.times is None or end.times is None or start.yearless or end.yearless:
        return
    first, last = years_of(start.times[:, 0]), years_of(end.times[:, 0])
    early = known(start.times) & known(end.times) & (np.minimum(first, last) > 0) & (first < 1000)
    backwards = early & (first > last)
    is_ancient = backwards.sum() > max(1, known(end.times).sum() / 2)
    moved = early & (first >= last) if is_ancient else backwards & (first < 100)
    shift_years(start.times, (1 - 2 * first) * moved)
    finding = f"Years that run backwards, read as BC in {start}"
    if is_ancient:
        shift_years(end.times, (1 - 2 * last) * moved)
        finding += f" and {end}"
    report.add(finding, rows[moved], start.cells.texts(moved))


def fill_down(column: DraftColumn, rows: Ints, report: Report) -> None:
    """A diary gives each day once, in order, on the first of its rows."""
    filled, times = column.cells.filled, column.times
    if times is None or not filled[0] or filled.mean() > 0.6 or filled.sum() < 3:
        return
    steps = np.diff(times[filled, 0])
    if (times[filled, 3] - times[filled, 0] < DAY).all() and ((steps > 0).all() or (steps < 0).all()):
        above = np.flatnonzero(filled)[filled.cumsum() - 1]
        column.cells, column.times = column.cells.take(above), times[above]
        report.add("Empty dates, filled in from above", rows[~filled], column.cells.texts(~filled))


def apply_precisions(columns: list[DraftColumn], report: Report) -> None:
    """A column such as startPrecision says how much of the date beside it is meant."""
    for place, said in enumerate(columns):
        if said.role != "precision":
            continue
        stem = said.words.removesuffix("precision").strip()
        earlier = [column for column in columns[:place] if column.times is not None]
        dated = next((c for c in columns if c.times is not None and c.words == stem), earlier and earlier[-1])
        if not dated or dated.times is None:
            continue
        precisions = said.cells.texts()
        for row in np.flatnonzero(known(dated.times)).tolist():
            first, precision = dated.times.item(row, 0), precisions[row].lower()
            if count := _YEARS.get(precision):
                year = calendar_day(first)[0]
                year = year // 10 * 10 if count == 10 else (year - 1) // count * count + 1
                dated.times[row] = (Period.of(year).first, Period.of(year + count - 1).last) * 2
            elif precision in _MONTH:
                dated.times[row] = tuple(Period.around(first, Precision.MONTH)) * 2
        report.mapping.append(f"  {said} gives the precision of {dated}")
