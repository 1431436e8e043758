"""Periods and intervals, counted in seconds, with bounds so that a year never poses as its first day.

Seconds are those of the wall clock in the model's zone, from the midnight before day 1.
"""

import calendar
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

MINUTE, HOUR, DAY = 60, 3600, 86_400
FOREVER = 10**9 * DAY  # later than any second
NO_YEAR = 4  # holds dates that are written without a year; a leap year, so that 29 February fits
_DAYS_IN_400_YEARS = 146_097

# The columns of an array of intervals. Each end is a Period.
START_FIRST, START_LAST, END_FIRST, END_LAST = range(4)


class Precision(StrEnum):
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    SECOND = "second"


def day_number(year: int, month: int, day: int) -> int:
    """`date.toordinal`, extended to every year (0 is 1 BC). Raises ValueError if there is no such day."""
    cycles, year_in_cycle = divmod(year - 1, 400)
    return date(year_in_cycle + 1, month, day).toordinal() + cycles * _DAYS_IN_400_YEARS


def calendar_day(second: int) -> tuple[int, int, int]:
    cycles, day_in_cycle = divmod(second // DAY - 1, _DAYS_IN_400_YEARS)
    day = date.fromordinal(day_in_cycle + 1)
    return day.year + 400 * cycles, day.month, day.day


def second_of(moment: datetime) -> int:
    """What the wall clock shows, whatever its zone."""
    return moment.toordinal() * DAY + moment.hour * HOUR + moment.minute * MINUTE + moment.second


class Period(NamedTuple):
    """The seconds `first` to `last`, both included: an instant, a day, a month, a year or any stretch."""

    first: int
    last: int

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> "Period":
        if month is None:
            first, last = day_number(year, 1, 1), day_number(year, 12, 31)
        elif day is None:
            first = day_number(year, month, 1)
            last = first + calendar.monthrange(2000 + year % 400, month)[1] - 1
        else:
            first = last = day_number(year, month, day)
        return cls(first * DAY, (last + 1) * DAY - 1)

    @classmethod
    def around(cls, second: int, precision: Precision) -> "Period":
        """The year, month, day or instant that holds `second`."""
        if precision is Precision.SECOND:
            return cls(second, second)
        return cls.of(*calendar_day(second)[: _PARTS[precision]])

    @property
    def dated(self) -> bool:
        """Whether it has both bounds. "Before 1200" has only one."""
        return self.first > -FOREVER and self.last < FOREVER

    @property
    def precision(self) -> Precision:
        seconds = self.last - self.first + 1
        if seconds < DAY:
            return Precision.SECOND
        return Precision.DAY if seconds == DAY else Precision.MONTH if seconds <= 31 * DAY else Precision.YEAR

    def iso(self) -> str:
        """`2009`, `2009-01`, `2009-01-20` or `2009-01-20T12:00:00`; any other stretch is an ISO interval."""
        if not self.dated:  # "before 1200" is ../1199
            return f"{_edge(self.first, 0)}/{_edge(self.last, 1)}"
        precision = self.precision
        if self == Period.around(self.first, precision):
            year, *rest = calendar_day(self.first)[: _PARTS[precision]]
            sign = "-" if year < 0 else ""
            text = sign + "-".join([f"{abs(year):04d}", *(f"{part:02d}" for part in rest)])
            if precision is not Precision.SECOND:
                return text
            minutes, seconds = divmod(self.first % DAY, MINUTE)
            return f"{text}T{minutes // 60:02d}:{minutes % 60:02d}:{seconds:02d}"
        ends = ((Period.around(self.first, p), Period.around(self.last, p)) for p in Precision)
        opening, closing = next((a, b) for a, b in ends if (a.first, b.last) == self)
        return f"{opening.iso()}/{closing.iso()}"


def _edge(second: int, side: int) -> str:
    """The longest calendar period that starts (side 0) or ends (side 1) at `second`."""
    if abs(second) >= FOREVER:
        return ".."
    return next(p for p in (Period.around(second, p) for p in Precision) if p[side] == second).iso()


_PARTS = {Precision.YEAR: 1, Precision.MONTH: 2, Precision.DAY: 3, Precision.SECOND: 3}
ONGOING = Period(FOREVER, FOREVER)
UNKNOWN = Period(-FOREVER, FOREVER)


class Interval(NamedTuple):
    """When a fact held. Only `end` may be ONGOING. A point in time has both equal."""

    start: Period
    end: Period

    @classmethod
    def of(cls, bounds: list[int]) -> "Interval":
        return cls(Period(*bounds[:2]), Period(*bounds[2:]))
