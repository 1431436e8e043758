"""Periods and intervals, counted in days so that a year never has to pose as its first day."""

import calendar
from datetime import date
from enum import StrEnum
from typing import NamedTuple

FOREVER = 10**9  # later than any day, and sums of two still fit in int32
_DAYS_IN_400_YEARS = 146_097


class Precision(StrEnum):
    YEAR = "year"
    MONTH = "month"
    DAY = "day"


def day_number(year: int, month: int, day: int) -> int:
    """`date.toordinal`, extended to every year (0 is 1 BC). Raises ValueError if there is no such day."""
    cycles, year_in_cycle = divmod(year - 1, 400)
    return date(year_in_cycle + 1, month, day).toordinal() + cycles * _DAYS_IN_400_YEARS


def calendar_day(number: int) -> tuple[int, int, int]:
    cycles, day_in_cycle = divmod(number - 1, _DAYS_IN_400_YEARS)
    day = date.fromordinal(day_in_cycle + 1)
    return day.year + 400 * cycles, day.month, day.day


class Period(NamedTuple):
    """The days `first` to `last`, both included: one day, a month, a year or any longer stretch."""

    first: int
    last: int

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> "Period":
        if month is None:
            return cls(day_number(year, 1, 1), day_number(year, 12, 31))
        if day is None:
            length = calendar.monthrange(2000 + year % 400, month)[1]
            return cls(day_number(year, month, 1), day_number(year, month, length))
        return cls(day_number(year, month, day), day_number(year, month, day))

    @classmethod
    def around(cls, day: int, precision: Precision) -> "Period":
        """The year, month or day that holds `day`."""
        return cls.of(*calendar_day(day)[: list(Precision).index(precision) + 1])

    @property
    def dated(self) -> bool:
        return self.last < FOREVER

    @property
    def precision(self) -> Precision:
        days = self.last - self.first + 1
        return Precision.DAY if days == 1 else Precision.MONTH if days <= 31 else Precision.YEAR

    def iso(self) -> str:
        """`2009`, `2009-01` or `2009-01-20`; a longer stretch is an ISO interval."""
        if self == Period.around(self.first, self.precision):
            year, *rest = calendar_day(self.first)[: list(Precision).index(self.precision) + 1]
            return "-" * (year < 0) + "-".join([f"{abs(year):04d}", *(f"{part:02d}" for part in rest)])
        ends = ((Period.around(self.first, p), Period.around(self.last, p)) for p in Precision)
        opening, closing = next((a, b) for a, b in ends if (a.first, b.last) == self)
        return f"{opening.iso()}/{closing.iso()}"


ONGOING = Period(FOREVER, FOREVER)
UNKNOWN = Period(-FOREVER, FOREVER)


class Interval(NamedTuple):
    """When a fact held. `start` is dated or UNKNOWN; `end` may also be ONGOING. An event has both equal."""

    start: Period
    end: Period
