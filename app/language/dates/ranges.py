"""Lets the two ends of a range share what is said once."""

import re

from app.language.dates.mention import DateMention, in_year, mention_of
from app.language.dates.phrases import PHRASE
from app.language.dates.units import WEEKDAY, Setting, weekday_from
from app.tables.time import DAY, NO_YEAR, calendar_day


def through_midnight(
    text: str, opening: DateMention, closing: DateMention, setting: Setting
) -> tuple[DateMention, DateMention]:
    """ "From 10pm to 2am on 3 March" ends on the next day."""
    if not opening.period or not closing.period or closing.period.last > opening.period.first:
        return opening, closing
    words = re.sub(r"(?<= on )", "the day after ", closing.words, count=1)
    if words == closing.words and PHRASE.fullmatch(f"the day after {words}"):
        words = f"the day after {words}"
    return opening, mention_of(text, (closing.start, closing.end), words, closing.sure, setting)


def sharing_year(
    opening: DateMention, closing: DateMention, is_list: bool, zone: str | None
) -> tuple[DateMention, DateMention]:
    """The end without a year takes the other's, or the year beside it if the range would run backwards."""
    if not opening.period or not closing.period or not (opening.yearless or closing.yearless):
        return opening, closing
    if opening.yearless and closing.yearless:
        if is_list or closing.period.last + DAY > opening.period.first:
            return opening, closing
        period = in_year(closing, NO_YEAR + 1, zone)
        return opening, closing._replace(period=period or closing.period, years_on=1)
    known, lacking = (closing.period, opening) if opening.yearless else (opening.period, closing)
    year = calendar_day(known.first)[0]
    for candidate in (year, year - 1 if opening.yearless else year + 1):
        period = in_year(lacking, candidate, zone)
        if not period:
            continue
        runs_forwards = period.first <= known.last if opening.yearless else period.last >= known.first
        if is_list or runs_forwards:
            placed = lacking._replace(period=period, sure=True, yearless=False)
            return (placed, closing) if opening.yearless else (opening, placed)
    return opening, closing


def sharing_week(opening: DateMention, closing: DateMention) -> tuple[DateMention, DateMention]:
    """A bare weekday is the one nearest to the other end."""
    if not opening.period or not closing.period or opening.yearless or closing.yearless:
        return opening, closing
    if re.fullmatch(WEEKDAY, closing.words) and not re.fullmatch(WEEKDAY, opening.words):
        return opening, closing._replace(period=weekday_from(opening.period.last, closing.words, 1))
    if re.fullmatch(WEEKDAY, opening.words):
        return opening._replace(period=weekday_from(closing.period.first, opening.words, -1)), closing
    return opening, closing
