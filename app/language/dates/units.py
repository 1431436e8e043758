"""Counting in units of the calendar, and what a phrase is read against."""

import re
from typing import NamedTuple

from app.language.numbers import COUNT, spelt_value
from app.tables.months import months_later
from app.tables.time import DAY, HOUR, MINUTE, Period, calendar_day

Match = re.Match[str]

_SECONDS = {"minute": MINUTE, "hour": HOUR, "day": DAY, "week": 7 * DAY, "fortnight": 14 * DAY}
_MONTHS = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200, "centurie": 1200}
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")

UNIT = f"(?:{'|'.join(_SECONDS | _MONTHS)})"
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
DAY_NAME = rf"(?P<name>{WEEKDAY}|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)"
_STEP = re.compile(rf"({COUNT}|an?) ({UNIT})s?")
_ANY_STEP = rf"(?:{COUNT}|an?) {UNIT}s?"
LENGTH = rf"{_ANY_STEP}(?:(?:,? and |,? ){_ANY_STEP}){{0,2}}"  # "1 month and 1 day"


class Unreadable(ValueError):
    """Its message follows the phrase in quotes, and says what to write instead."""


class NoSuchDay(Unreadable):
    """A day that other months have. It is surely meant as a date, though its form may be a name's."""


class NoYear(Exception):
    pass


class Setting(NamedTuple):
    now: int
    zone: str | None = None
    year: int | None = None  # for a date that is written without one
    looks_ahead: bool = False  # a bare "Friday" is then the coming one

    def given_year(self) -> int:
        if self.year is None:
            raise NoYear
        return self.year


def between(first: Period, last: Period) -> Period:
    if last.last < first.first:
        raise ValueError("the range runs backwards")
    return Period(first.first, last.last)


def run_of_months(year: int, skipped: int, length: int) -> Period:
    first = months_later(Period.of(year).first, skipped)
    return Period(first, months_later(first, length) - 1)


def seconds_in(unit: str) -> int:
    """At the least."""
    return _SECONDS.get(unit) or _MONTHS[unit] * 28 * DAY


def unit_around(unit: str, second: int, shift: int = 0) -> Period:
    """The calendar week, month or other unit that lies `shift` units from the one that holds `second`."""
    if length := _SECONDS.get(unit):
        first = second - (second - DAY) % length + shift * length  # day 1 was a Monday
        return Period(first, first + length - 1)
    year, month, _ = calendar_day(second)
    length = _MONTHS[unit]
    return run_of_months(0, ((12 * year + month - 1) // length + shift) * length, length)


def steps_of(length: str) -> list[tuple[int, str]]:
    return [(spelt_value(count), unit) for count, unit in _STEP.findall(length)]


def moved(second: int, steps: list[tuple[int, str]], sign: int) -> int:
    for count, unit in steps:
        if unit in _SECONDS:
            second += sign * count * _SECONDS[unit]
        else:
            second = months_later(second, sign * count * _MONTHS[unit])
    return second


def landing(steps: list[tuple[int, str]], second: int) -> Period:
    """The time that so many steps lead to, as exact as the finest of them."""
    unit = min((unit for _, unit in steps), key=seconds_in)
    if seconds_in(unit) < DAY:
        return Period(second, second)
    return unit_around("year" if _MONTHS.get(unit, 0) > 12 else unit.replace("fortnight", "week"), second)


def weekday_from(second: int, name: str, sign: int) -> Period:
    """The nearest such day, counting on or back from the day that holds `second`."""
    gap = _WEEKDAYS.index(name[:3]) - (second // DAY - 1)
    return unit_around("day", second, sign * (sign * gap % 7))
