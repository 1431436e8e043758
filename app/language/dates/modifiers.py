"""Words that make one period out of another: "the end of", "two days before", "the first half of"."""

import re
from collections.abc import Callable

from app.language.dates.relative import PARTS_OF_DAY, part_of_day
from app.language.dates.units import (
    DAY_NAME,
    LENGTH,
    UNIT,
    WEEKDAY,
    Match,
    Unreadable,
    between,
    landing,
    moved,
    run_of_months,
    seconds_in,
    steps_of,
    unit_around,
    weekday_from,
)
from app.language.numbers import COUNT, ORDINAL, spelt_value
from app.tables.time import DAY, FOREVER, NO_YEAR, Period, calendar_day

_TENTHS = ((0, 4), (3, 7), (6, 10))  # of a decade or a century; they overlap, as in speech
_SIDE = r"(?P<side>before|prior to|after|following)"


def _sign(match: Match) -> int:
    return -1 if match["side"] in ("before", "prior to") else 1


def _months_in(period: Period) -> int:
    return round((period.last - period.first) / (30.437 * DAY))


def _months_of(period: Period, skipped: int, length: int) -> Period:
    year, month, _ = calendar_day(period.first)
    return run_of_months(year, month - 1 + skipped, length)


def _inside(part: Period, whole: Period) -> Period:
    if part.first < whole.first or part.last > whole.last:
        raise ValueError("it has no such part")
    return part


def _edge(match: Match, period: Period) -> Period:
    """ "Before the end of" and "after the start of" take in the whole period."""
    if match["edge"] in ("end", "close"):
        second = period.last + 1 if match["lead"] in ("before", "prior to") else period.last
    else:
        second = period.first - 1 if match["lead"] == "after" else period.first
    return Period(second, second)


def _third(match: Match, period: Period) -> Period:
    place, months = "eml".index(match["part"][0]), _months_in(period)
    if months >= 120:
        opening, closing = (tenths * months // 10 for tenths in _TENTHS[place])
        return _months_of(period, opening, closing - opening)
    if months >= 3:
        return _months_of(period, place * months // 3, months // 3)
    days = (period.last + 1 - period.first) // DAY
    if days < 7:
        raise Unreadable("is not exact enough; give a time of day")
    third = round(days / 3) * DAY
    first = period.first + place * third
    return Period(first, period.last if place == 2 else first + third - 1)


def _fraction(match: Match, period: Period) -> Period:
    parts, months = 2 if match["unit"] == "half" else 4, _months_in(period)
    place = parts - 1 if match["nth"] in ("last", "final", "latter") else spelt_value(match["nth"]) - 1
    if months and months % parts == 0:
        return _inside(_months_of(period, place * months // parts, months // parts), period)
    if months != 1 or parts != 2 or place not in (0, 1):
        raise Unreadable("is not exact enough; name its first and last day")
    middle = period.first + 15 * DAY
    return Period(middle, period.last) if place else Period(period.first, middle - 1)


def _nth_units(match: Match, period: Period) -> Period:
    steps = steps_of(f"{match['count'] or 1} {match['unit']}")
    if match["nth"] in ("last", "final"):
        return _inside(Period(moved(period.last + 1, steps, -1), period.last), period)
    nth = spelt_value(match["nth"])
    return _inside(Period(moved(period.first, steps, nth - 1), moved(period.first, steps, nth) - 1), period)


def _nth_day(match: Match, period: Period) -> Period:
    if match["nth"] in ("last", "final"):
        return unit_around("day", period.last)
    return _inside(unit_around("day", period.first, spelt_value(match["nth"]) - 1), period)


def _run_up_to(match: Match, period: Period) -> Period:
    return Period(moved(period.last + 1, steps_of(match["length"]), -1), period.last)


def _nth_weekday(match: Match, period: Period) -> Period:
    if match["nth"] in ("last", "final"):
        return _inside(weekday_from(period.last, match["name"], -1), period)
    weeks = spelt_value(match["nth"]) - 1
    return _inside(weekday_from(period.first + weeks * 7 * DAY, match["name"], 1), period)


def _beside(match: Match, period: Period) -> Period:
    sign, unit = _sign(match), match["unit"]
    edge = period.first if sign < 0 else period.last
    if unit in PARTS_OF_DAY:
        is_same_day = unit == "night" and sign > 0
        return part_of_day(unit_around("day", edge, 0 if is_same_day else sign), unit)
    if re.fullmatch(WEEKDAY, unit):
        return weekday_from(edge + sign * DAY, unit, sign)
    return unit_around(unit, edge, sign)


def _run_beside(match: Match, period: Period) -> Period:
    steps = steps_of(match["length"])
    earliest, latest = moved(period.first, steps, -1), moved(period.last + 1, steps, 1) - 1
    if match["side"] == "of":
        return Period(earliest, latest)
    return Period(earliest, period.first - 1) if _sign(match) < 0 else Period(period.last + 1, latest)


def _offset(match: Match, period: Period) -> Period:
    steps, sign = steps_of(match["length"]), _sign(match)
    length = period.last + 1 - period.first
    if length == DAY and seconds_in(steps[-1][1]) >= DAY:
        return unit_around("day", moved(period.first, steps, sign))
    if length > 1.2 * seconds_in(steps[-1][1]):
        return landing(steps, moved(period.first if sign < 0 else period.last, steps, sign))
    return Period(moved(period.first, steps, sign), moved(period.last + 1, steps, sign) - 1)


def _holding(match: Match, period: Period) -> Period:
    if match["unit"] in PARTS_OF_DAY:
        return part_of_day(period, match["unit"])
    if match["way"] != "of":
        steps = steps_of(f"1 {match['unit']}")
        if match["way"].startswith("end"):
            return Period(moved(period.last + 1, steps, -1), period.last)
        return Period(period.first, moved(period.first, steps, 1) - 1)
    return between(unit_around(match["unit"], period.first), unit_around(match["unit"], period.last))


def _on_weekday(match: Match, period: Period) -> Period:
    """ "Friday 12 June", or "Friday last week"."""
    day = weekday_from(period.first, match["name"], 1)
    if period.last - period.first > 7 * DAY:
        raise Unreadable("could be several days; name one")
    if day.last <= period.last:
        return day
    if calendar_day(period.first)[0] in (NO_YEAR, NO_YEAR + 1):
        return period
    raise Unreadable("is not on that day of the week")


def _or_earlier(match: Match, period: Period) -> Period:
    return Period(-FOREVER, period.last)


def _or_later(match: Match, period: Period) -> Period:
    return Period(period.first, FOREVER)


def _vague(match: Match, period: Period) -> Period:
    raise Unreadable("is not exact enough; name its first and last day")


_PART = "|".join(PARTS_OF_DAY)
_NTH = rf"(?:the )?(?P<nth>{ORDINAL}|last|final)"
# "For 3 years after 2000" is a length of time beside a date.
_NOT_A_LENGTH = "".join(rf"(?<!\b{word} )" for word in ("for", "than", "least", "most", "over", "under"))

MODIFIERS: list[tuple[str, Callable[[Match, Period], Period]]] = [
    (r"(?:(?:on|in|at) or before|not? later than|not after|up to and including) ", _or_earlier),
    (r"(?:(?:on|in|at) or after|not? earlier than|not before) ", _or_later),
    (
        r"(?:the (?:very )?|year[ -](?=end))?(?P<edge>start|beginning|end|close)"
        r"(?: of (?:(?:the )?day (?:on )?(?!before|after))?|-|(?<=r.end) )",
        _edge,
    ),
    (r"(?:the )?(?P<part>early|mid|late|middle of)(?: in | on |[ -])", _third),
    (rf"(?:the )?(?P<nth>{ORDINAL}|last|final|latter) (?P<unit>quarter|half),? (?:of |in )?", _fraction),
    (rf"{_NTH} (?:(?P<count>{COUNT}) )?(?P<unit>{UNIT})s? of ", _nth_units),
    (rf"{_NTH} of (?=(?:last|this|next) month)", _nth_day),
    (rf"the (?P<length>{LENGTH}) (?:to|ending|ended)(?: on| in)? ", _run_up_to),
    (rf"{_NTH} (?P<name>{WEEKDAY}) (?:of|in) ", _nth_weekday),
    (rf"the (?P<unit>{UNIT}|{WEEKDAY}|{_PART}) {_SIDE} ", _beside),
    (
        rf"(?:the |(?<=\bwithin ))(?P<length>{LENGTH}) (?P<side>before|prior to|after|following|of) ",
        _run_beside,
    ),
    (rf"{_NOT_A_LENGTH}(?P<length>{LENGTH}) (?P<side>before|prior to|after|from(?= to)) ", _offset),
    (
        rf"(?:the )?(?P<unit>week|month|quarter|year(?! of)|{_PART}) "
        r"(?P<way>of|(?:start|beginn|commenc|end)ing|ended)(?: on)? ",
        _holding,
    ),
    (rf"{DAY_NAME}\.?,? (?:of )?(?=\d|the \d|[a-z]+\.? (?:the )?\d|(?:last|this|next) week)", _on_weekday),
    (
        rf"(?:(?:the|(?:a )?few|several|(?:a )?couple(?: of)?|some) {UNIT}s|(?:the|{COUNT}|an?) "
        rf"(?:weekend|(?:business|working) day)s?|half an? {UNIT}) (?:before|prior to|after|following) "
        rf"|{_NTH} (?:weekend|(?:business|working) day) (?:of|in) |the (?:weekend|eve|turn) of ",
        _vague,
    ),
]
