"""A table's columns of times, read once for each distinct spelling."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import compress, islice

import numpy as np

from app.tables.clock import split_clock, zone_name, zone_named
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.grid import Cells, Grid, Mask
from app.tables.importing.report import Report
from app.tables.importing.spans import EPOCH, SERIAL, TWO_YEARS, Style, has_further_dates, is_date, read_span
from app.tables.importing.stamps import FEWEST, Stamps
from app.tables.months import months_later
from app.tables.table import Ints, Longs
from app.tables.time import DAY, FOREVER, NO_YEAR, ONGOING, UNKNOWN, Period

UNDATED = (*UNKNOWN, *UNKNOWN)
_EDTF = re.compile(r"\.\./|/\.\.|\d[~%]|\d\?/|\dX")
_MIDNIGHT = re.compile(
    r"(?i)[t ](?:00?:00(?::00(?:\.0+)?)?|12:00(?::00)? ?am|23:59:59(?:\.9+)?)(?![:\d]| ?pm)"
    r".*?(?=$| \d{4}$| (?:to|until|till|through|[-–—]) |/\d)"  # its zone, but not a year or a range's end
)
_ZONED = re.compile(r"(?i)\d:\d\d(?::\d\d)?(?:\.\d+)? ?(?:[ap]m ?)?(?:[-+]\d|[a-z]{3}|z)")


def shared_zone(grids: Iterable[Grid]) -> str | None:
    """The one zone that the cells' times have, or UTC if they have several."""
    zones = set()
    for column in (column for grid in grids for column in grid.columns):
        if any(":" in text and _ZONED.search(text[:60]) for text in column.sample):
            texts = column.spellings
            if len(texts) >= FEWEST:
                stamps = Stamps.of(texts)
                offsets = stamps.offsets.filter(stamps.seconds % DAY > 0).unique()
                zones |= {zone_name(zone_named(offset)) for offset in offsets if offset}
                texts = [*compress(texts, ~stamps.found)]
            for text in texts:
                with suppress(ValueError):
                    clocked = split_clock(text[:100].lower())
                    if clocked and clocked.zone and clocked.seconds and is_date(clocked.day):
                        zones.add(zone_name(clocked.zone))
    return "UTC" if len(zones) > 1 else next(iter(zones), None)


def read_times(column: DraftColumn, style: Style, rows: Ints, report: Report) -> None:
    """Fills in `times`, and blanks the cells that say nothing."""
    cells = column.cells
    style = style._replace(
        seasons=_are_seasons(column), edtf=any(map(_EDTF.search, cells.sample)), yearless=column.yearless
    )
    clocked = (text for text in cells.spellings if re.search(r"\d:\d\d", text) and "9999" not in text)
    midnights = [bool(_MIDNIGHT.search(text)) for text in islice(clocked, 10 * FEWEST)]
    column.at_midnight = bool(midnights) and sum(midnights) >= 0.9 * len(midnights)
    if len(cells.spellings) < FEWEST or column.at_midnight:
        _read_each(column, style, rows, report)
        return
    stamps = Stamps.of(cells.spellings)
    seconds = np.zeros(len(cells.spellings) + 1, np.int64)
    seconds[:-1][stamps.found] = stamps.seconds_in(style.zone)
    column.times = np.repeat(seconds[cells.codes, None], 4, axis=1)
    others = ~np.append(stamps.found, False)[cells.codes]
    rest = column.take(others)
    _read_each(rest, style, rows[others], report)
    assert rest.times is not None
    column.times[others] = rest.times
    if empty := {*cells.take(others).spellings} - {*rest.cells.spellings}:
        column.cells = cells.respelled(lambda text: None if text in empty else text)


def _read_each(column: DraftColumn, style: Style, rows: Ints, report: Report) -> None:
    cells = column.cells
    bounds, empty, unreadable = [], set(), set()
    for text in cells.spellings:
        try:
            start, end = read_span(_MIDNIGHT.sub("", text) if column.at_midnight else text, style)
        except ValueError:
            start = end = UNKNOWN
            unreadable.add(text)
        if start is None:
            empty.add(text)
        start = start or UNKNOWN
        bounds.append((*(UNKNOWN if start == ONGOING else start), *(end or start)))
    column.times = cells.spread(bounds, UNDATED, np.int64)
    if column.yearless:  # "28 December to 3 January"
        shift_years(column.times[:, 2:], (column.times[:, 3] < column.times[:, 0]).astype(np.int64))
    if empty:
        column.cells = cells.respelled(lambda text: None if text in empty else text)
    findings: dict[str, Callable[[str], object]] = {
        f"Unreadable date in {column}, kept as unknown": unreadable.__contains__,
        "Numbers read as spreadsheet dates, counted from 1900": SERIAL.fullmatch,
        "Numbers read as Unix times, counted from 1970": EPOCH.fullmatch,
        "Years of one or two digits, read as the first century": re.compile(r"\d\d?").fullmatch,
        "Several dates in a cell, of which the first is read": lambda t: len(t) > 9 and has_further_dates(t),
    }
    for finding, test in findings.items():
        if (found := cells.where(test)).any():
            report.add(finding, rows[found], cells.texts(found))
    stand_ins = (column.times[:, 2] == FOREVER) & (column.times[:, 0] == -FOREVER)
    if stand_ins.any() and (found := stand_ins & cells.where(lambda text: re.search(r"\d{4}", text))).any():
        report.add("Far-future dates, read as no end", rows[found], cells.texts(found))


def times_of(cells: Cells, style: Style) -> Longs:
    """Of cells that were put together from several columns."""
    column = DraftColumn("", 0, cells)
    read_times(column, style, np.zeros(len(cells.codes), np.int32), Report())
    assert column.times is not None
    return column.times


def known(times: Longs) -> Mask:
    """The rows whose start has at least one bound."""
    return (times[:, 0] > -FOREVER) | (times[:, 1] < FOREVER)


def years_of(seconds: Longs) -> Longs:
    days = (seconds // DAY - Period.of(1970).first // DAY).astype("datetime64[D]")
    return days.astype("datetime64[Y]").astype(np.int64) + 1970


def shift_years(times: Longs, years: Longs) -> None:
    """Moves each row's bounds, in place."""
    moved = np.flatnonzero(years)
    if len(moved):
        cases, places = np.unique(np.c_[times[moved], years[moved]], axis=0, return_inverse=True)
        shifted = [[_shifted(bound, case[-1]) for bound in case[:-1]] for case in cases.tolist()]
        times[moved] = np.array(shifted)[places]


def _shifted(second: int, years: int) -> int:
    return second if abs(second) == FOREVER else months_later(second, 12 * years)


def _are_seasons(column: DraftColumn) -> bool:
    """Whether 2011-12 is two years and not December."""
    matches = filter(None, map(TWO_YEARS.match, column.cells.spellings[:1000]))
    pairs = [(int(m[2]), int(m[3])) for m in matches if not re.match(r"[-/.\d]", m.string[m.end() :])]
    follow = all((first + 1) % 100 == last for first, last in pairs)
    is_promised = "season" in column.words or "years" in column.words
    return any(last > 12 for _, last in pairs) or (follow and len(pairs) > 1) or is_promised


def run_on(times: Longs) -> None:
    """In a list in the order of time, the January after a December is in the next year."""
    rows = np.flatnonzero(known(times) & (years_of(times[:, 0]) == NO_YEAR))
    steps = np.diff(times[rows, 0])
    turns = steps < -150 * DAY
    if turns.sum() == 1 and (steps < 0).sum() <= 1 + len(steps) // 10:
        later = np.zeros(len(times), np.int64)
        later[rows[1:]] = turns.cumsum()
        shift_years(times, later)
