"""A date in a question, and how one without a year is placed."""

from typing import NamedTuple

from app.language.dates.phrases import read_phrase
from app.language.dates.units import NoSuchDay, NoYear, Setting, Unreadable
from app.tables.spelling import AmbiguousDate
from app.tables.time import NO_YEAR, Period


class DateMention(NamedTuple):
    start: int
    end: int
    period: Period | None
    problem: str | None = None  # why there is no period
    sure: bool = True  # a bare number or month may be part of a name
    yearless: bool = False  # its period then lies in NO_YEAR
    words: str = ""  # the phrase, with what it borrows from the other end of a range
    years_on: int = 0  # 1 for the February of "from November to February"


def mention_of(text: str, span: tuple[int, int], words: str, sure: bool, setting: Setting) -> DateMention:
    try:
        try:
            return DateMention(*span, read_phrase(words, setting), None, sure, False, words)
        except NoYear:
            period = read_phrase(words, setting._replace(year=NO_YEAR))
            return DateMention(*span, period, None, sure, True, words)
    except AmbiguousDate:
        problem = "could have the day or the month first; name the month, or write it as YYYY-MM-DD"
    except NoSuchDay as error:
        problem, sure = str(error), True
    except Unreadable as error:
        problem = str(error)
    except (ValueError, OverflowError):
        problem = "is not a date in the calendar"
    return DateMention(*span, None, f"“{text[slice(*span)]}” {problem}.", sure, False, words)


def in_year(mention: DateMention, year: int, zone: str | None = None) -> Period | None:
    """None if that year has no such day: 29 February, or "Friday 12 June" when it was a Monday."""
    if not mention.yearless:
        return mention.period
    try:
        return read_phrase(mention.words, Setting(0, zone, year + mention.years_on))
    except (ValueError, OverflowError):
        return None
