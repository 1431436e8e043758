"""The periods that "the 1970s", "Q3 2016" or "two years ago" stand for.

Each reader takes the match of its form in `app.language.dates` and the day that "now" means.
"""

import re

from app.tables.months import months_later
from app.tables.spelling import MONTHS, read_date
from app.tables.time import Period, Precision, calendar_day

_Match = re.Match[str]


def _numbered(words: str, start: int = 1) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), start)}


_COUNTS = _numbered(
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
) | {word: 10 * n for word, n in _numbered("thirty forty fifty sixty seventy eighty ninety", 3).items()}
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
) | {"twenty first": 21}
DECADES = _numbered("twenties thirties forties fifties sixties seventies eighties nineties", 2)
_DIGITS, _TENS = (
    "|".join(word for word, n in _COUNTS.items() if n in span) for span in (range(10), range(20, 99))
)
COUNT = rf"(?:\d{{1,4}}|(?:{_TENS})[ -](?:{_DIGITS})|{'|'.join(_COUNTS)})"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{'|'.join(_ORDINALS)})"

_SHIFTS = {"last": -1, "this": 0, "next": 1}
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200, "centurie": 1200}
_TENTHS = {None: (0, 10), "early": (0, 4), "mid": (3, 7), "late": (6, 10)}  # they overlap, as in speech


def _count(text: str | None) -> int:
    words = (text or "one").replace("-", " ").split()
    return sum(int(word) if word.isdigit() else _COUNTS.get(word, 1) for word in words)


def _nth(text: str) -> int:
    return _ORDINALS.get(text) or int(text.rstrip("stndrh"))


def _between(first: Period, last: Period) -> Period:
    if last.last < first.first:
        raise ValueError("the range runs backwards")
    return Period(first.first, last.last)


def _run_of_months(year: int, skipped: int, length: int) -> Period:
    first = months_later(Period.of(year).first, skipped)
    return Period(first, months_later(first, length) - 1)


def _run_of_years(year: int, length: int, part: str | None) -> Period:
    opening, closing = (tenths * length // 10 for tenths in _TENTHS[part])
    return _between(Period.of(year + opening), Period.of(year + closing - 1))


def opening_of(text: str, closing: Period) -> Period:
    """A date that lacks its year ("March"), or its month too ("3"), and runs up to `closing`."""
    year, month, _ = calendar_day(closing.first)
    if text.isdigit():
        if closing.precision is not Precision.DAY:
            raise ValueError(f"{text!r} is not a day")
        return Period.of(year, month, int(text))
    opening = read_date(f"{text} {year:04d}")
    return opening if opening.first <= closing.last else read_date(f"{text} {year - 1:04d}")


def days(match: _Match, as_of: int) -> Period:
    closing = read_date(match["until"])
    return _between(opening_of(match["day"].rstrip("stndrh"), closing), closing)


def months(match: _Match, as_of: int) -> Period:
    closing = read_date(match["until"])
    return _between(opening_of(match["month"], closing), closing)


def years(match: _Match, as_of: int) -> Period:
    """2010-2015, 2010-15 or the season 2015/16; but 2007-05 is a month, and 2011/12 a season."""
    year, until = int(match["year"]), int(match["until"])
    if len(match["until"]) < 4:
        season = match["mark"] == "/" and len(match["until"]) == 2 and until == (year + 1) % 100
        if 1 <= until <= 12 and not season:
            return Period.of(year, until)
        until = year + (until - year) % 100
        if until // 100 != year // 100 and until != year + 1:
            raise ValueError("neither a month nor a later year")
    return _between(Period.of(year), Period.of(until))


def decade(match: _Match, as_of: int) -> Period:
    """The 70s are the latest that have begun. The 1800s are a century, and the 2000s a decade."""
    parts = match.groupdict()
    if parts.get("year"):
        year = int(parts["year"])
        return _run_of_years(year, 100 if year % 100 == 0 and year < 2000 else 10, parts["part"])
    short = int(parts["short"]) if parts.get("short") else 10 * DECADES[parts["name"]]
    now = calendar_day(as_of)[0]
    return _run_of_years(now - (now - short) % 100, 10, parts["part"])


def century(match: _Match, as_of: int) -> Period:
    """The 19th century is 1800 to 1899, as most people mean it."""
    nth = _nth(match["nth"])
    before_christ = "b" in (match["era"] or "")
    return _run_of_years(1 - 100 * nth if before_christ else 100 * (nth - 1), 100, match["part"])


def part_of_year(match: _Match, as_of: int) -> Period:
    length = 3 if match["unit"].startswith("q") else 6
    nth = 12 // length if match["nth"] in ("last", "final") else _nth(match["nth"])
    if not 1 <= nth <= 12 // length:
        raise ValueError("the year has no such part")
    return _run_of_months(int(match["year"]), (nth - 1) * length, length)


def edge_of(match: _Match, as_of: int) -> Period:
    period = read_date(match["date"])
    day = period.last if match["edge"] in ("end", "close") else period.first
    return Period(day, day)


def third_of_year(match: _Match, as_of: int) -> Period:
    return _run_of_months(int(match["year"]), 4 * ("early", "mid", "late").index(match["part"]), 4)


def month_of_year(match: _Match, as_of: int) -> Period:
    day = _nth(match["day"]) if match["day"] else None
    return Period.of(calendar_day(as_of)[0] + _SHIFTS[match["shift"]], MONTHS[match["month"]], day)


def _unit_around(unit: str, shift: int, as_of: int) -> Period:
    """The calendar week, month or other unit that lies `shift` units from the one that holds `as_of`."""
    if length := _DAYS_IN.get(unit):
        first = as_of - (as_of - 1) % length + shift * length  # day 1 was a Monday
        return Period(first, first + length - 1)
    year, month, _ = calendar_day(as_of)
    length = _MONTHS_IN[unit]
    return _run_of_months(0, ((12 * year + month - 1) // length + shift) * length, length)


def shifted(match: _Match, as_of: int) -> Period:
    return _unit_around(match["unit"], _SHIFTS[match["shift"]], as_of)


def next_day(match: _Match, as_of: int) -> Period:
    return _unit_around("day", -1 if match["word"] == "yesterday" else 1, as_of)


def ago(match: _Match, as_of: int) -> Period:
    unit, count = match["unit"], _count(match["count"])
    if _MONTHS_IN.get(unit, 0) > 12:
        return _unit_around("year", -count * _MONTHS_IN[unit] // 12, as_of)
    return _unit_around(unit, -count, as_of)


def recent(match: _Match, as_of: int) -> Period:
    unit, count = match["unit"], _count(match.groupdict().get("count"))
    if unit in _DAYS_IN:
        return Period(as_of - count * _DAYS_IN[unit], as_of)
    return Period(months_later(as_of, -count * _MONTHS_IN[unit]), as_of)


def ordinal_value(text: str) -> int | None:
    """The 3 of "third" or "3rd", and the 44 of "forty-fourth"."""
    *tens, last = text.lower().replace("-", " ").replace("penultimate", "second").split() or [""]
    digits = re.fullmatch(r"(\d{1,6})(?:st|nd|rd|th)?", last)
    value = int(digits[1]) if digits else _ORDINALS.get(last) or _COUNTS.get(last.replace("ieth", "y"))
    return value + sum(_COUNTS.get(word, 0) for word in tens) if value else None
