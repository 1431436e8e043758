"""Each row's interval, and what the intervals show about their table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from app.tables.importing.dates import UNDATED, known, shift_years
from app.tables.importing.grid import Mask
from app.tables.importing.report import Report
from app.tables.importing.settling import short_years
from app.tables.importing.timing import Timing
from app.tables.kinds import infer_kind
from app.tables.table import Ints, Kind, Longs
from app.tables.time import DAY, END_FIRST, END_LAST, FOREVER, ONGOING, START_FIRST, START_LAST, Period

_SEASON = 732 * DAY  # "1998/99" dates a title as a single year would
_MEETING = 32 * DAY  # as does "5-7 March" a tournament
_MOST_COMPARED = 20_000
_ZEROS = [Period.of(*day).first for day in ((1,), (1753,), (1899, 12, 30), (1899, 12, 31), (1900,), (1970,))]


@dataclass
class Stated:
    """The intervals as the cells give them."""

    times: Longs
    is_open: Mask  # no end is given, so it depends on the kind
    is_date: bool

    def take(self, rows: Any) -> "Stated":
        return Stated(self.times[rows], self.is_open[rows], self.is_date)

    @property
    def has_spans(self) -> bool:
        return bool((self.times[:, :2] != self.times[:, 2:]).any())

    def kind(self, label: str) -> Kind:
        dated = known(self.times)
        is_point = (self.times[:, :2] == self.times[:, 2:]).all(axis=1)
        if self.is_date:
            length = self.times[:, END_LAST] - self.times[:, START_FIRST]
            in_years = self.times[:, START_LAST] - self.times[:, START_FIRST] > 360 * DAY
            is_point |= length < np.where(in_years, _SEASON, _MEETING)
        ended = dated & ~self.is_open
        spans = ended & ~is_point & (self.times[:, END_FIRST] > -FOREVER)
        points, open_ended = ended & is_point, dated & self.is_open
        return infer_kind(label, int(points.sum()), int(spans.sum()), int(open_ended.sum()))

    def filled(self, kind: Kind) -> Longs:
        """`interval_from`, for every row."""
        times, rows = self.times.copy(), self.is_open & known(self.times)
        times[rows, END_FIRST:] = times[rows, :END_FIRST] if kind is Kind.EVENT else ONGOING
        return times


def stated_intervals(timing: Timing, rows: Ints, report: Report) -> Stated:
    start, end = timing.start, timing.end
    times = np.tile(np.array(UNDATED), (len(rows), 1))
    is_open = np.full(len(rows), not timing.is_date)
    if start and start.times is not None:
        times[known(start.times)] = start.times[known(start.times)]
        times[start.times[:, END_LAST] < FOREVER] = start.times[start.times[:, END_LAST] < FOREVER]
        is_open &= (times[:, :2] == times[:, 2:]).all(axis=1)
    if end and end.times is not None:
        is_given = end.cells.filled
        # An end before its start lacks a century or a year, or is what a system writes for no date.
        if (is_early := end.times[:, END_LAST] < times[:, START_FIRST]).any():
            is_day = end.times[:, END_LAST] - end.times[:, END_FIRST] < DAY
            is_zero = is_early & is_day & np.isin(end.times[:, END_FIRST], _ZEROS)
            report.add("A system's earliest date, read as no end", rows[is_zero], end.cells.texts(is_zero))
            is_given = is_given & ~is_zero
            is_long_before = times[:, START_FIRST] - end.times[:, END_LAST] > 20 * 365 * DAY
            years = 1 if end.yearless else np.where(short_years(end) & is_long_before, 100, 0)
            shift_years(end.times, np.where(is_early, years, 0))
        times[is_given, END_FIRST:] = end.times[is_given, END_FIRST:]
        is_open &= ~is_given
        for column, first, other in ((start, START_FIRST, END_FIRST), (end, END_FIRST, START_FIRST)):
            if column and column.at_midnight:  # beside times of day, midnight is one too
                is_day = times[:, first + 1] - times[:, first] == DAY - 1
                is_timed = is_day & (times[:, other] == times[:, other + 1]) & (times[:, other] < FOREVER)
                times[is_timed, first + 1] = times[is_timed, first]
    if (reversed_ := times[:, START_FIRST] > times[:, END_LAST]).any():
        texts = zip(*(column.cells.texts(reversed_) for column in (start, end) if column), strict=True)
        report.add("Reversed dates; the fact is kept without dates", rows[reversed_], map(" to ".join, texts))
        times[reversed_] = UNDATED
    return Stated(times, is_open, timing.is_date)


def includes_end(times: Longs, things: list[Ints], day_counts: np.ndarray | None = None) -> bool:
    """Whether a count of days says so, successors start on the next day, or ends are anniversaries' eves."""
    times = times[:_MOST_COMPARED]
    starts_on_day = times[:, START_LAST] - times[:, START_FIRST] == DAY - 1
    ended = starts_on_day & (times[:, END_LAST] - times[:, END_FIRST] == DAY - 1)
    ended &= times[:, END_FIRST] > times[:, START_FIRST]
    if not ended.any():
        return False
    starts, ends = times[:, START_FIRST] // DAY, times[:, END_FIRST] // DAY
    if day_counts is not None:
        spare = (day_counts[:_MOST_COMPARED] - (ends - starts))[ended]
        if max((spare == 0).mean(), (spare == 1).mean()) >= 0.5:
            return bool((spare == 1).sum() > (spare == 0).sum())
    # Among many rows, any day is somebody's first, so a successor must share a name.
    groups = [thing[:_MOST_COMPARED].astype(np.int64) << 32 for thing in things]
    if len(times) < 100:
        groups.append(np.zeros(len(times), np.int64))
    votes = []
    for days in (0, 1):
        meets = _day_of_month(ends + days) == _day_of_month(starts)
        for group in groups:
            meets |= np.isin(group + ends + days, (group + starts)[starts_on_day])
        votes.append(meets[ended].mean())
    return bool(votes[1] > max(1.5 * votes[0], 0.25))


def _day_of_month(days: Longs) -> Longs:
    dates = (days - Period.of(1970).first // DAY).astype("datetime64[D]")
    return (dates - dates.astype("datetime64[M]")).astype(np.int64)
