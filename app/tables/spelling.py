"""One date, in the spellings that people and spreadsheets use."""

import re

from app.tables.time import Period

_MONTH_NAMES = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
MONTHS = {spelling: n for n, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])}
MONTHS["sept"] = 9

# Pieces of lower-case patterns, shared with the search for dates in questions.
MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])"
ERA = r"(?:b\.?c\.?e|b\.?c|a\.?d|c\.?e)(?![a-z])\.?"
BEFORE_YEAR = r",? (?:(?:of|in) )?(?:(?:the )?year (?:of )?)?"
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? "
TIME_OF_DAY = (
    r"(?:t|,? (?:at )?)(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-6]\d(?:[.,]\d{1,9})?)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt))?(?: ?[+-]\d\d(?::?\d\d)?)?"
)

_LONGEST = 80
_FIRST_SHORT_YEAR = 1930  # spreadsheets read 30 to 99 as 19xx, and 00 to 29 as 20xx
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.(?= [a-z]))?"
_MONTH = rf"(?P<month>{MONTH})\.?"
_GAP = r"(?:,? |[-/.,])"
_YEAR = rf"(?P<year>(?:{ERA} ?)?\d{{1,4}}(?: ?{ERA})?|['’]\d\d)"
_SPELLINGS = [
    re.compile(rf"(?:{WEEKDAY})?(?:{spelling})(?:{TIME_OF_DAY})?\.?", re.ASCII)
    for spelling in (
        r"(?P<year>[+-]?\d{3,4})(?P<mark>[-/.]) ?(?P<month>\d\d?)(?P=mark) ?(?P<day>\d\d?)",
        rf"(?P<year>(?:{ERA} ?)?\d{{1,4}}(?: ?{ERA})?|\+\d{{4}}|-\d{{1,4}})",
        # Not 2007.1, which is what a spreadsheet makes of 2007.10.
        r"(?P<year>[+-]?\d{4})(?:[-/]|\.(?=\d\d))(?P<month>\d\d?)",
        r"(?P<one>\d\d?)(?P<mark>[-/. ]) ?(?P<other>\d\d?)(?P=mark) ?(?P<year>\d{2,4})",
        r"(?P<month>\d\d?)[-/.](?P<year>\d{4})",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?:the )?{_DAY}(?: of |{_GAP})?{_MONTH}(?:{BEFORE_YEAR}|{_GAP})?{_YEAR}",
        rf"{_MONTH}{_GAP}(?:the )?{_DAY}(?:{BEFORE_YEAR}|{_GAP}){_YEAR}",
        # "March 12" is a day without a year, while "Mar-12" is a spreadsheet's month.
        rf"{_MONTH}(?:-|(?:{BEFORE_YEAR}|{_GAP})?(?!\d\d?\.?$)){_YEAR}",
        rf"(?P<year>\d{{4}}){_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
    )
]


class AmbiguousDate(ValueError):
    """A date such as 03/04/2012, where nothing says whether the day or the month comes first."""


def read_date(text: str, day_first: bool | None = None) -> Period:
    """The year, month or day that `text` names. A time of day is left out, and so is its zone."""
    parts = _parts(text)
    year = _year(parts["year"], may_be_short=len(parts) > 1)
    if "one" in parts:
        day, month = int(parts["one"]), int(parts["other"])
        if day_first is None and day != month and 1 <= day <= 12 and 1 <= month <= 12:
            raise AmbiguousDate(f"{text!r} could have the day or the month first")
        if day_first is False or (day_first is None and month > 12):
            day, month = month, day
        numbers = [month, day]
    else:
        numbers = [MONTHS.get(parts[name]) or int(parts[name]) for name in ("month", "day") if name in parts]
    try:
        return Period.of(year, *numbers)
    except ValueError:
        raise ValueError(f"{text!r} is not in the calendar") from None


def _parts(text: str) -> dict[str, str]:
    plain = " ".join(text.lower().split())
    if len(plain) <= _LONGEST:
        for spelling in _SPELLINGS:
            if match := spelling.fullmatch(plain):
                return {name: part for name, part in match.groupdict().items() if part}
    raise ValueError(f"{text[:_LONGEST]!r} is not a date")


def _year(text: str, may_be_short: bool) -> int:
    digits = text.strip("'’abcde. ")
    year, era = int(digits), text.replace(digits, "").strip("'’")
    if era and year == 0:
        raise ValueError(f"{text.upper()!r} is not in the calendar")
    if era:
        return 1 - year if "b" in era else year
    if may_be_short and len(digits) == 1:
        raise ValueError(f"the year {text!r} needs more digits")
    return short_year(year) if may_be_short and len(digits) == 2 else year


def short_year(digits: int) -> int:
    """The year that two digits stand for."""
    return _FIRST_SHORT_YEAR + (digits - _FIRST_SHORT_YEAR) % 100
