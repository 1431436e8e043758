"""Finds the dates in a question."""

import re
from collections.abc import Callable
from typing import NamedTuple

from app.tables.spelling import BEFORE_YEAR, ERA, MONTH, TIME_OF_DAY, WEEKDAY, AmbiguousDate, read_date
from app.tables.time import Period
from app.language import stretches
from app.language.stretches import COUNT, ORDINAL


class DateMention(NamedTuple):
    start: int
    end: int
    period: Period | None
    problem: str | None = None  # why there is no period
    sure: bool = True  # a bare number may be part of a name


_Reader = Callable[[re.Match[str], int], Period]

_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = rf"{MONTH}\.?"
_ERA_YEAR = rf"(?:a\.?d\.? ?\d{{1,4}}|\d{{1,4}} ?{ERA})"
_YEAR = rf"(?:{_ERA_YEAR}|\d{{3,4}}|'\d\d)"
_OF = rf"(?:{BEFORE_YEAR}|,)"
_PREPOSITIONS = (
    "in",
    "before",
    "after",
    "since",
    "until",
    "till",
    "during",
    "between",
    "from",
    "by",
    "as of",
)
_AFTER_PREPOSITION = "|".join(rf"(?<=\b{word} )" for word in (*_PREPOSITIONS, "and", "to"))
# "Her last year" is not the one before this.
_NOT_OWNED = "".join(f"(?<!{word} )" for word in ("the", "'s", "his", "her", "its", "their"))
_DASH = r" ?- ?"
_PART = r"(?:(?P<part>early|mid|late)[ -])?"
_UNIT = r"(?P<unit>day|week|month|quarter|year|decade|century|centurie)"
_CALENDAR_DATE = "|".join(
    (
        rf"\d{{3,4}}[-/.]\d\d?[-/.]\d\d?(?:{TIME_OF_DAY})?",
        r"\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)",
        rf"(?:{WEEKDAY})?(?:the )?{_DAY}(?: of | )?{_MONTH}{_OF}?{_YEAR}",
        rf"(?:{WEEKDAY})?{_MONTH} (?:the )?{_DAY}{_OF}{_YEAR}",
        rf"\d\d?[-/]{MONTH}[-/]\d{{2,4}}|{MONTH}[-/](?:\d\d?[-/])?\d{{2,4}}",
        rf"\d{{4}}[-/]{MONTH}(?:[-/]\d\d?)?",
        # Not the end of "what was Theresa May in 2016".
        rf"(?:(?!{MONTH} in )|{_AFTER_PREPOSITION}){_MONTH}{_OF}?{_YEAR}",
        r"\d\d?[-/]\d{4}",
        _ERA_YEAR,
    )
)


def _spelled(match: re.Match[str], as_of: int) -> Period:
    return read_date(match[0])


def _year(match: re.Match[str], as_of: int) -> Period:
    return read_date(match["year"])


def _yearless(match: re.Match[str], as_of: int) -> Period:
    raise _NoYear


def _season(match: re.Match[str], as_of: int) -> Period:
    raise _Season


class _Season(ValueError):
    pass


class _NoYear(ValueError):
    pass


# At each place the first form that fits is taken, so the longer ones come first.
_FORMS: dict[str, tuple[str, _Reader]] = {
    "calendar": (_CALENDAR_DATE, _spelled),
    "edge": (
        r"(?:(?<=at )|(?<=by ))the (?P<edge>start|beginning|end|close) of "
        rf"(?P<date>(?:{_MONTH}{_OF})?\d{{4}})",
        stretches.edge_of,
    ),
    "season": (
        r"(?:(?<=in )|(?<=during ))(?:the )?(?:spring|summer|autumn|fall|winter)(?: of)? \d{4}",
        _season,
    ),
    "days": (rf"(?P<day>{_DAY}){_DASH}(?P<until>{_DAY} {_MONTH}{_OF}{_YEAR})", stretches.days),
    "months": (rf"(?P<month>{MONTH}){_DASH}(?P<until>{_MONTH}{_OF}{_YEAR})", stretches.months),
    "years": (rf"(?P<year>\d{{4}})(?P<mark>{_DASH}|/)(?P<until>\d{{4}}|\d\d?)(?![-/.]\d)", stretches.years),
    "decade": (rf"(?:the )?{_PART}(?:(?P<year>\d{{2,3}}0)|'?(?P<short>\d0))'?s", stretches.decade),
    "named_decade": (rf"the {_PART}(?P<name>{'|'.join(stretches.DECADES)})", stretches.decade),
    "century": (rf"(?:the )?{_PART}(?P<nth>{ORDINAL})[ -]century(?: (?P<era>{ERA}))?", stretches.century),
    "quarter": (rf"(?P<unit>[qh])(?P<nth>[1-4])(?:{_OF}|[-/])(?P<year>\d{{4}})", stretches.part_of_year),
    "year_quarter": (r"(?P<year>\d{4})[ -]?(?P<unit>[qh])(?P<nth>[1-4])", stretches.part_of_year),
    "named_quarter": (
        rf"(?:the )?(?P<nth>{ORDINAL}|last|final) (?P<unit>quarter|half){_OF}(?P<year>\d{{4}})",
        stretches.part_of_year,
    ),
    "third": (r"(?P<part>early|mid|late)[ -](?P<year>\d{4})", stretches.third_of_year),
    "named_year": (rf"(?:the )?year (?:of )?(?P<year>\d{{1,4}})(?! ?(?:{ERA}|[-/]\d))", _year),
    "month_of_year": (
        rf"(?:(?P<day>{_DAY}) (?:of )?)?(?P<month>{MONTH}){_OF}(?P<shift>last|this|next) year",
        stretches.month_of_year,
    ),
    "recent": (rf"(?:the )?(?:past|last|previous) (?P<count>{COUNT}) {_UNIT}s", stretches.recent),
    "recent_one": (
        rf"(?:the past|past|(?<=in )the last|(?<=over )the last) {_UNIT}(?! of)",
        stretches.recent,
    ),
    "ago": (rf"(?P<count>{COUNT}|an?) {_UNIT}s? ago", stretches.ago),
    "shifted": (
        rf"{_NOT_OWNED}(?P<shift>last|this|next) (?!day){_UNIT}(?! (?:of|as|in office)\b)",
        stretches.shifted,
    ),
    "next_day": (r"(?P<word>yesterday|tomorrow)", stretches.next_day),
    "day_and_month": (rf"(?:the )?{_DAY}(?: of)? {MONTH}|{_MONTH} (?:the )?{_DAY}", _yearless),
    "month": (MONTH, _yearless),
    "number": (r"(?<![$£€#])(?<!\d[.,])(?:\d{8}|\d{1,4})(?![%]|[.,]\d)", _spelled),
}
_END = r"(?u:(?!\w))"
_PATTERNS = {name: re.compile(f"(?:{form}){_END}", re.ASCII) for name, (form, _) in _FORMS.items()}
_CUE = re.compile(
    rf"\d|\b(?:{MONTH}|(?:last|this|next|past) {_UNIT}|(?:past|last|previous) {COUNT} |ago\b|yesterday"
    rf"|tomorrow|century|{'|'.join(stretches.DECADES)})",
    re.ASCII,
)
_GROUP_NAME = re.compile(r"\?P<\w+>")  # the forms share names, which one pattern may not
_ANY_FORM = re.compile(
    r"(?u:(?<!\w))(?:"
    + "|".join(f"(?P<{name}>{_GROUP_NAME.sub('?:', form)})" for name, (form, _) in _FORMS.items())
    + f"){_END}",
    re.ASCII,
)
_PLAIN = str.maketrans(
    {chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("‘’`", "'")
    | dict.fromkeys("\t\n\r\u00a0\u202f", " ")
)
_PREPOSITION = re.compile(rf"\b(?:{'|'.join(_PREPOSITIONS)}) $")
_COUNTED = re.compile(r" (?:or |(?:year|month|week|day|time|term|different|separate)s?\b)")
_JOINT = re.compile(r",? (?:and|to|until|till|through|or|-) ")


def find_dates(text: str, as_of: int) -> list[DateMention]:
    """Every date in `text`, in order. `as_of` is the day that "last year" and the like count from."""
    plain = text.translate(_PLAIN)  # unlike lower(), this keeps every offset
    if not _CUE.search(plain):
        return []
    matches = list(_ANY_FORM.finditer(plain))
    mentions: list[DateMention] = []
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        form, (start, end) = match.lastgroup or "", match.span()
        opens_range = following is not None and _JOINT.fullmatch(plain, end, following.start()) is not None
        if following and opens_range and (period := _sharing_year(match[0], form, following[0])):
            mentions.append(DateMention(start, end, period))
        elif _is_date(match, form, mentions):
            mentions.append(
                _mention(text, _PATTERNS[form].fullmatch(plain, start, end) or match, form, as_of)
            )
    return mentions


def _mention(text: str, match: re.Match[str], form: str, as_of: int) -> DateMention:
    start, end = match.span()
    sure = form not in ("number", "month")
    try:
        return DateMention(start, end, _FORMS[form][1](match, as_of), None, sure)
    except AmbiguousDate:
        problem = "could have the day or the month first; name the month, or write it as YYYY-MM-DD"
    except _Season:
        problem = "differs from place to place; name the months"
    except _NoYear:
        problem = "has no year; add one"
    except ValueError:
        problem = "is not a date in the calendar"
    return DateMention(start, end, None, f"“{text[start:end]}” {problem}.", sure)


def _is_date(match: re.Match[str], form: str, earlier: list[DateMention]) -> bool:
    """A small number or a month's name is a date only where the words around it call for one."""
    plain, (start, end) = match.string, match.span()
    if form == "number" and len(match[0]) == 8:
        return match[0][:2] in ("17", "18", "19", "20") and 1 <= int(match[0][4:6]) <= 12
    if form != "month" and (form != "number" or len(match[0]) == 4):
        return True
    if form == "number" and (int(match[0]) == 0 or _COUNTED.match(plain, end)):
        return False
    closes_range = bool(earlier and _JOINT.fullmatch(plain, earlier[-1].end, start))
    return closes_range or _PREPOSITION.search(plain, max(0, start - 10), start) is not None


def _sharing_year(opening: str, form: str, closing: str) -> Period | None:
    """The first date of "between March and June 2016" or "from 3 to 9 May 2016", which borrows the rest."""
    if form not in ("month", "day_and_month", "number") or not re.search(MONTH, closing):
        return None
    try:
        return stretches.opening_of(opening, read_date(closing))
    except ValueError:
        return None
