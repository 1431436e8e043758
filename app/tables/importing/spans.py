"""One cell of a column of times: a date, a range or a season, with or without a year."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from app.tables.date_cells import read_cell
from app.tables.identity import FULL_WIDTH
from app.tables.spelling import MONTH, MONTHS, WEEKDAY, AmbiguousDate
from app.tables.time import DAY, MINUTE, NO_YEAR, ONGOING, UNKNOWN, Period

Span = tuple[Period | None, Period | None]

SERIAL = re.compile(r"[1-7]\d{4}(?:\.\d+)?|2958465")
EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")  # seconds or milliseconds from 1970, for 2001 to 2033
YEAR_MONTH = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])")
TWO_YEARS = re.compile(r"(\d\d)(\d\d) ?[-–—/] ?(\d\d)")
_AS_ASCII = FULL_WIDTH | {ord(hyphen): ord("-") for hyphen in "‐‑"}
_SERIAL_ZERO = datetime(1899, 12, 30)
_TO = re.compile(r" ?[-–—−/] ?| (?:to|until|till|through) ")
_ASIDES = re.compile(r"\[[^\]/]*\]|\([^)]*\)|[*†‡#^§]+$")
_NEXT_DATE = re.compile(r"\n|;|(?<=\d{4})(?:,| and| &) |(?<=[-–]\d\d), ")
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEARLESS = re.compile(
    rf"(?:{WEEKDAY})?(?:(?:{_DAY}[- ](?:of )?)?{MONTH}\.?|{MONTH}\.? {_DAY}|\d\d?[/.]\d\d?\.?)"
)
_DAYS_OF_MONTH = re.compile(rf"({_DAY}) ?[-–—/&] ?({_DAY})( {MONTH}.*)")
_MONTH_AND_DAYS = re.compile(rf"({MONTH}\.? )({_DAY}) ?[-–—/&] ?({_DAY})((?:,? \d{{4}})?)")
_SURE_SIGNS = re.compile(
    r"\b(?:0\d|1\d|20)\d\d(?!\d)|\d{8}t\d|\d\d?([-/])\d\d?\1\d\d|\d\d\.\d\d\.\d\d"
    rf"|{MONTH}|\b(?:bce?|ad|ce|century)\b"
)
_MAY_BE_TIME = re.compile(rf"\d|{MONTH}")


class Style(NamedTuple):
    """How a column writes its dates."""

    day_first: bool | None = None
    zone: str | None = None
    seasons: bool = False  # 2011-12 is two years, not December
    edtf: bool = False  # 2001-21 is a spring
    yearless: bool = False


@lru_cache(maxsize=1 << 14)
def read_span(text: str, style: Style) -> Span:
    """One date, or two: "2009-2017", "2021 to present", "1998/99". Raises as `read_date` does."""
    text = text if text.isascii() else text.translate(_AS_ASCII)
    plain = " ".join(text.lower().split())
    try:
        return _span(plain, style)
    except AmbiguousDate:
        raise
    except ValueError:
        bare = _ASIDES.sub("", text[:200].lower()).strip()
        for part in dict.fromkeys((bare, _NEXT_DATE.split(bare)[0], text[:200].lower().strip("()"))):
            if (part := " ".join(part.split())) and part != plain:
                with suppress(ValueError):
                    return _span(_ASIDES.sub("", part).strip() or part, style)
        raise


def has_further_dates(text: str) -> bool:
    """Whether it is a list, such as "1990, 1994", of which `read_span` gives the first."""
    _, *rest = _NEXT_DATE.split(_ASIDES.sub("", text[:200]), maxsplit=1)
    return (
        bool(rest) and len(re.findall(r"\d{4}", text)) > 1 and not re.search(r"[-–—]\s*\n|\n\s*[-–—]", text)
    )


def is_date(text: str, yearless: bool = False) -> bool:
    if len(text) > 200 or not _MAY_BE_TIME.search(text[:40].lower()):
        return False
    try:
        span = read_span(text, Style(yearless=yearless))
    except ValueError as error:
        return isinstance(error, AmbiguousDate)
    return any(period not in (None, UNKNOWN, ONGOING) for period in span)


def is_surely_date(text: str) -> bool:
    """Whatever its header: 17, 52000 and 12-14 are only numbers."""
    if re.fullmatch(r"[-+]?[\d.]+", text) and text.count(".") < 2:
        return bool(re.fullmatch(r"(0\d|1\d|20)\d\d(\.0)?|(19|20)\d{6}", text)) and is_date(text)
    return bool(_SURE_SIGNS.search(_ASIDES.sub("", text[:60].lower()))) and is_date(text)


def says_no_date(text: str) -> bool:
    """Such as "present", "n/a" or "?"."""
    try:
        return len(text) < 30 and read_span(text, Style()) in ((None, None), (UNKNOWN, None), (ONGOING, None))
    except ValueError:
        return False


def _span(plain: str, style: Style) -> Span:
    if SERIAL.fullmatch(plain):
        days, _, fraction = plain.partition(".")
        step = 1 if len(fraction) > 5 else MINUTE  # fewer digits cannot tell seconds apart
        seconds = round(float(f"0.{fraction}") * DAY / step) * step
        moment = _SERIAL_ZERO + timedelta(int(days), seconds)
        return read_cell(str(moment if seconds else moment.date())), None
    if epoch := EPOCH.fullmatch(plain):
        moment = datetime.fromtimestamp(int(epoch[1]), UTC)
        return read_cell(str(moment if int(epoch[1]) % DAY else moment.date()), zone=style.zone), None
    if month_of := YEAR_MONTH.fullmatch(plain):
        return Period.of(*map(int, month_of.groups())), None
    if years := TWO_YEARS.fullmatch(plain):
        century, first, last = map(int, years.groups())
        if style.edtf and 21 <= last <= 24:
            year, month = 100 * century + first, 3 * (last - 20)
            last_month = Period.of(year + (month == 12), (month + 2) % 12)
            return Period(Period.of(year, month).first, last_month.last), None
        is_month = 1 <= last <= 12 and not style.seasons and "–" not in plain
        if not is_month and (last > first or first - last > 80):
            return Period.of(100 * century + first), Period.of(100 * (century + (last < first)) + last)
    try:
        return _date(re.sub(r"^(\d{3,8})\.0+$", r"\1", plain), style), None
    except AmbiguousDate:
        raise
    except ValueError:
        for opening, closing in _ends(plain[:100], style):
            try:
                start, end = _date(opening, style), _date(closing, style) or ONGOING
            except AmbiguousDate:
                raise
            except ValueError:
                continue
            return UNKNOWN if start in (None, ONGOING) else start, end
        raise


def _date(plain: str, style: Style) -> Period | None:
    if style.yearless and _YEARLESS.fullmatch(plain):
        mark = next((mark for mark in "/." if re.search(rf"\d\{mark}\d", plain)), " ")
        return read_cell(f"{plain.rstrip('.')}{mark}{NO_YEAR:04d}", style.day_first)
    period = read_cell(plain, style.day_first, style.zone)
    if style.yearless and period and period.dated and not re.search(r"\d{4}", plain):
        raise ValueError(f"{plain!r} is not a date")
    return period


def _ends(plain: str, style: Style) -> list[tuple[str, str]]:
    """The ways to cut a range in two, each end completed from the other."""
    if match := _DAYS_OF_MONTH.fullmatch(plain):
        return [(match[1] + match[3], match[2] + match[3])]
    if match := _MONTH_AND_DAYS.fullmatch(plain):
        return [(match[1] + match[2] + match[4], match[1] + match[3] + match[4])]
    if match := re.fullmatch(r"(?:since|from) ([^-–—]+?)(?: to (.+))?|(?:until|till) (.+)", plain):
        return [(match[1] or "", match[2] or match[3] or "")]
    if match := re.fullmatch(r"((?:c|ca|circa)\.? ?)((\d\d)\d\d) ?[-–—] ?(\d\d)", plain):
        return [(match[1] + match[2], match[1] + match[3] + match[4])]
    ends = []
    for mark in _TO.finditer(plain):
        opening, closing = plain[: mark.start()], plain[mark.end() :]
        year = re.search(r" \d{4}$", closing)
        if _YEARLESS.fullmatch(opening) and year and _month_in(opening):
            is_year_before = _month_in(opening) > (_month_in(closing) or 12)
            ends.append((f"{opening} {int(year[0]) - is_year_before:04d}", closing))
        elif opening.isdigit() and (era := re.fullmatch(r"\d+( bce?)", closing)):
            ends.append((opening + era[1], closing))
        elif (
            (style.yearless and _YEARLESS.fullmatch(opening) and _YEARLESS.fullmatch(closing))
            or (
                re.fullmatch(r"\d{3}", opening)
                and re.fullmatch(r"\d{3,4}", closing)
                and int(opening) < int(closing)
            )
            or (opening in ("..", "?") and closing)
            or re.search(r"\d (?:bce?|ad|ce)$", opening)
            # Both ends must be whole, or 2013-02-30 would run from February 2013 to the year 30.
            or (
                re.search(r"\d{4}|\d/\d+/\d", opening)
                and not re.fullmatch(r"(?:\d{1,3}|\d\d?\D\d\d?)(?:[t ]\d\d?:.*)?", closing)
            )
        ):
            ends.append((opening, closing))
    return ends


def _month_in(plain: str) -> int:
    match = re.search(MONTH, plain)
    return MONTHS[match[0]] if match else 0
