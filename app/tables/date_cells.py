"""What the date cells of a fact mean, in a table and in an edit alike."""

import re
from datetime import UTC, date
from functools import lru_cache

from app.tables.clock import converted, split_clock, zone_named
from app.tables.months import months_later
from app.tables.spelling import read_date
from app.tables.table import Kind
from app.tables.time import DAY, FOREVER, ONGOING, UNKNOWN, Interval, Period, Precision

_ONGOING = re.compile(
    r"(?:(?:to|till|until) )?(?:the )?(?:present(?: day)?|pres\.?|current(?:ly)?|now|today|date|on-?going)"
    r"|incumbent|active|open(?:-ended)?|indefinite|still .+|in office|serving|\.\.+|…|\+?infinity|∞|no end"
)
# In place of a date, "true" says that it has happened and "false" that it has not.
_UNKNOWN = re.compile(
    r"unknown|not known|unk\.?|undated|n\.d\.|\?+|tb[acd]|-infinity|#[a-z/0]+[!?]|#{3,}|true|yes"
)
_EMPTY = re.compile(
    r"[-–—−]*|n/?a|n\.a\.|#n/a|null|none|nil|nan|nat|\\n|false|no"
    r"|(?:0000-00-00|00[-/.]00[-/.]0000|(?:0?1/0?0|0?0/0?1)/1900)(?: 00:00:00)?"
)
# Spellings of systems and catalogues, each rewritten as a usual one.
_RESPELLINGS = [
    (re.compile(spelling), usual)
    for spelling, usual in (
        (r"^(?:@#d(?:gregorian|julian)@|int) ", ""),
        (r"^(?:early|mid|late)[- ](?=\d{4}|\d\d?[a-z]{2}[- ]c)", ""),
        (r"^(\d{4}) or (\d{4})$", r"between \1 and \2"),
        (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", r"\1-\2-\3"),
        (r"^(\d{4})(?: ?[年년] ?(\d\d?) ?[月월]|m(\d\d?))$", r"\1-\2\3"),
        (r"^(\d{4})[年년]$", r"\1"),
        (r"^(\d{8})t(\d\d)(\d\d)(\d\d)", r"\1t\2:\3:\4"),
        (r"(?<=\d{4}):(?=\d\d:\d\d)", " "),
        (r" (\d\d)\.(\d\d)\.(\d\d)(?=(?:\.\d+)? [ap]m)", r" \1:\2:\3"),
    )
]
_BOUND = re.compile(
    r"(?:(?P<about>c|ca|circa|about|abt|around|approx|approximately|est|cal|~)|(?P<before>before|bef|pre|<)"
    r"|(?P<after>after|aft|post|>)|(?P<by>by))(?![a-z])[-. ]*(?P<date>.+)"
)
_BETWEEN = re.compile(r"(?:between|bet\.?) (.+) (?:and|-) (.+)")
_MANY_YEARS = re.compile(r"(\d{3})(?:0'?s|[x?])|(\d\d)(?:xx|\?\?)")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th)[- ]c(?:entury|\.)?( bce?)?")
_QUARTER = re.compile(r"q(?P<a>[1-4])[- /]?(?P<b>\d{4})|(?P<c>\d{4})[- /]?q(?P<d>[1-4])")
_WEEK = re.compile(r"(\d{4})[- ]?w(\d\d)")
_DUAL_YEAR = re.compile(r"((?:\d\d? )?(?:jan|feb|mar)[a-z]* (?:\d\d?, )?)(1[0-7]\d\d)/(\d{1,4})")
_UNSAID_PARTS = re.compile(r"(?<=\d{4})(?:-(?:00|xx)){1,2}$|(?<=\d{4}-\d\d)-(?:00|xx)$")
# What databases write for "no end".
_FAR_FUTURE = Period.of(2999).first
_STAND_INS = (
    Period.of(2079, 6, 6),
    Period.of(2099, 12, 31),
    Period.of(2100, 1, 1),
    Period.of(2199, 12, 31),
    Period.of(2999),
    Period.of(9999),
    Period.of(9999, 12),
)
_MONTHS_ABOUT = {Precision.YEAR: 60, Precision.MONTH: 1}


def read_cell(text: str, day_first: bool | None = None, zone: str | None = None) -> Period | None:
    """A date, an instant in `zone`, bounds, ONGOING or UNKNOWN; None if the cell says nothing.

    Raises as `read_date` does.
    """
    plain = " ".join(text.lower().split())
    if _EMPTY.fullmatch(plain):
        return None
    if _ONGOING.fullmatch(plain):
        return ONGOING
    if _UNKNOWN.fullmatch(plain):
        return UNKNOWN
    for spelling, usual in _RESPELLINGS:
        if spelling.search(plain):
            plain = spelling.sub(usual, plain)
    clocked = split_clock(plain) if len(plain) < 100 else None
    period = _period(clocked.day if clocked else plain, day_first)
    if period in _STAND_INS or (period.first >= _FAR_FUTURE and period.precision is Precision.DAY):
        return ONGOING
    if clocked is None or period.precision is not Precision.DAY:
        return period
    second = period.first + clocked.seconds
    if clocked.zone:
        second = converted(second, clocked.zone, zone_named(zone) if zone else UTC)
    return Period(second, second)


@lru_cache(maxsize=1 << 14)
def _period(plain: str, day_first: bool | None) -> Period:
    if len(plain) > 100:
        return read_date(plain)
    if match := _BOUND.fullmatch(plain):
        period = _period(match["date"], day_first)
        if not period.dated:
            raise ValueError(f"{plain!r} is not a date")
        if match["about"]:
            return _about(period)
        if match["after"]:
            return Period(period.last + 1, FOREVER)
        return Period(-FOREVER, period.last if match["by"] else period.first - 1)
    if match := _BETWEEN.fullmatch(plain):
        first, last = (read_cell(part, day_first) or UNKNOWN for part in match.groups())
        if first.first <= last.last < FOREVER:
            return Period(first.first, last.last)
    if match := _MANY_YEARS.fullmatch(plain):
        count = 10 if match[1] else 100
        return _years(int(match[1] or match[2]) * count, count)
    if match := _CENTURY.fullmatch(plain):
        return _years(1 - 100 * int(match[1]) if match[2] else 100 * int(match[1]) - 99, 100)
    if match := _QUARTER.fullmatch(plain):
        year, month = int(match["b"] or match["c"]), 3 * int(match["a"] or match["d"])
        return Period(Period.of(year, month - 2).first, Period.of(year, month).last)
    if match := _WEEK.fullmatch(plain):
        monday = date.fromisocalendar(int(match[1]), int(match[2]), 1).toordinal()
        return Period(monday * DAY, (monday + 7) * DAY - 1)
    if (match := _DUAL_YEAR.fullmatch(plain)) and str(int(match[2]) + 1).endswith(match[3]):
        return read_date(f"{match[1]}{int(match[2]) + 1}")  # the year as it is counted today
    if plain.endswith(("~", "%")) and re.match(r"-?\d{4}", plain):
        return _about(read_date(plain[:-1], day_first))
    return read_date(_UNSAID_PARTS.sub("", plain.removesuffix("?")), day_first)


def _years(first: int, count: int) -> Period:
    return Period(Period.of(first).first, Period.of(first + count - 1).last)


def _about(period: Period) -> Period:
    if months := _MONTHS_ABOUT.get(period.precision):
        return Period(months_later(period.first, -months), months_later(period.last + 1, months) - 1)
    return Period(period.first - 3 * DAY, period.last + 3 * DAY)


def interval_from(start: Period | None, end: Period | None, kind: Kind) -> Interval:
    """An empty end after a start means that a state goes on, and that an event was a point."""
    if start is None or start in (UNKNOWN, ONGOING):
        return Interval(UNKNOWN, end or UNKNOWN)
    return Interval(start, end or (start if kind is Kind.EVENT else ONGOING))


def cells_of(interval: Interval, kind: Kind) -> tuple[str, str]:
    """The plainest cells that mean `interval`."""
    start, end = interval
    opening = "" if start == UNKNOWN else _written(start)
    if end not in (UNKNOWN, ONGOING):
        return opening, _written(end)
    if interval == interval_from(start, None, kind):
        return opening, ""
    return opening, "present" if end == ONGOING else "unknown"


def _written(period: Period) -> str:
    """In words where it is a stretch, since a cell with a slash would be a start and an end."""
    first, _, last = period.iso().partition("/")
    if first == "..":
        return f"by {last}"
    if last == "..":
        return f"after {Period(-FOREVER, period.first - 1).iso()[3:]}"
    return f"between {first} and {last}" if last else first
