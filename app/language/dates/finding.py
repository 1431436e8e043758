"""Finds the phrases in a question."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from app.language.dates.clocks import DIGITAL, MERIDIEM, SPOKEN
from app.language.dates.forms import DAY as DAY_OF_MONTH
from app.language.dates.forms import FORMS, NOT_COUNTED, OF, following
from app.language.dates.mention import DateMention, mention_of
from app.language.dates.phrases import CLOCK_ALONE, END, PHRASE
from app.language.dates.ranges import sharing_week, sharing_year, through_midnight
from app.language.dates.stretches import DECADES
from app.language.dates.units import UNIT, WEEKDAY, Setting
from app.language.numbers import plain_text
from app.tables.spelling import MONTH
from app.tables.time import DAY

_LONGEST_LEAD = 90  # characters of a phrase before its first cue
_CUE = re.compile(
    rf"\d|\b(?:{MONTH}|{UNIT}|{WEEKDAY}|to(?:day|morrow|night)|yesterday|night|morning|afternoon|evening|noon"
    r"|mid(?:day|night)|o'?clock|[ap]\.?m\b|[yqm]td|christmas|halloween|easter|thanksgiving|spring|summer"
    rf"|autumn|fall|winter|past|{'|'.join(DECADES)})",
    re.ASCII,
)
# Trying every form is slow, so it is done only at a word that can open one.
_OPENING = re.compile(
    r"(?u:(?<!\w))(?:['\d]|[qh][1-4]|fy|a\.?d|(?:an?|at|on|in|not?|up|the|this|last|next|past|previous|coming|final|latter|"
    r"start|beginning|end|close|early|late|half|few|several|couple|some|more|less|over|under|season|tax|new)\b|"
    r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun|mid|noon|to[dmn]|yest|year|"
    r"week|quarter|centur|morn|aftern|even|night|[yqm]td|christmas|boxing|hallow|easter|thanks|spring|summer|"
    r"autumn|fall|winter|fis|finan|zero|one|tw|th[ir]|fo[ur]|fi[vfr]|six|se[vc]|eigh|nin|ten|elev))",
    re.ASCII,
)
_JOINT = r"(?:,? (?:and|to|until|till|through|thru|or) | ?- ?)"
_JOINED = re.compile(_JOINT)
_OPENS_RANGE = following("between", "from", "on")
_OPENING_DAY = re.compile(
    rf"{_OPENS_RANGE}(?:the )?{DAY_OF_MONTH}(?={_JOINT}(?:the )?{DAY_OF_MONTH}(?: of)? (?P<month>{MONTH}))"
)
_OPENING_HOUR = re.compile(
    rf"(?P<clock>{DIGITAL}|{_OPENS_RANGE}\d\d?|\d\d?(?=-))(?P<zone>)"
    rf"(?={_JOINT}(?:(?:{DIGITAL}|\d\d?)(?P<meridiem>{MERIDIEM})|{DIGITAL}|{SPOKEN}))"
)
_MONTH_FIRST = re.compile(rf"({MONTH})\.? (?:the )?{DAY_OF_MONTH}")
_CLOSING_DAY = re.compile(
    rf"{_JOINT}(?P<day>(?:the )?{DAY_OF_MONTH}(?:{OF}\d{{4}})?){END}{NOT_COUNTED}"
    rf"(?! (?:of )?{MONTH}|{MERIDIEM})"
)
_CLOSING_YEAR = re.compile(rf"{_JOINT}(?P<year>[1-9]\d{{0,2}}){END}{NOT_COUNTED}")
_TWO_YEARS = re.compile(r"(\d{4}) ?[-/] ?(\d\d|\d{4})")
# The meaning of an edge or of a run of days depends on the word before it.
_LEAD = re.compile(r"\b(?:before|prior to|after|within) $")
_AHEAD = re.compile(r"\b(?:will|is|are|am|do|does|who's|what's)\b|'ll\b")
_UNSURE = [f"form{number}" for number, form in enumerate(FORMS) if not form.sure]


class _Phrase(NamedTuple):
    span: tuple[int, int]
    words: str
    sure: bool = True
    day: str = ""  # its words without the time of day; none for a time of day alone
    zone: str = ""


def find_dates(text: str, as_of: int, zone: str | None = None) -> list[DateMention]:
    """Every date in `text`, in order, on the clocks of `zone`. "Last year" counts from the second `as_of`."""
    plain = plain_text(text)
    cue = _CUE.search(plain)
    phrases = list(_phrases(plain, max(0, cue.start() - _LONGEST_LEAD))) if cue else []
    if not phrases:
        return []
    setting = Setting(as_of, zone, None, "day" in plain and _AHEAD.search(plain) is not None)
    mentions = [mention_of(text, phrase.span, phrase.words, phrase.sure, setting) for phrase in phrases]
    for place, phrase in enumerate(phrases):
        if not phrase.day:
            mentions[place] = _on_borrowed_day(text, plain, phrases, place, setting)
    for place, (opening, closing) in enumerate(pairwise(phrases)):
        if joint := _JOINED.fullmatch(plain, opening.span[1], closing.span[0]):
            follows_between = plain.endswith("between ", 0, opening.span[0])
            is_list = "or" in joint[0] or ("and" in joint[0] and not follows_between)
            ends = sharing_year(mentions[place], mentions[place + 1], is_list, zone)
            if not is_list:
                ends = sharing_week(*ends)
            if not is_list and not (opening.day and closing.day):
                ends = through_midnight(text, *ends, setting)
            mentions[place : place + 2] = ends
    return mentions


def _phrases(plain: str, position: int) -> Iterator[_Phrase]:
    while opening := _OPENING.search(plain, position):
        start = opening.start()
        phrases = _phrases_at(plain, start)
        yield from phrases
        position = phrases[-1].span[1] if phrases else opening.end()


def _phrases_at(plain: str, start: int) -> list[_Phrase]:
    if match := _OPENING_DAY.match(plain, start):
        words = f"{match[0]} {match['month']}"
        return [_Phrase(match.span(), words, True, words)]
    if match := _OPENING_HOUR.match(plain, start):
        return [_Phrase(match.span(), match[0] + (match["meridiem"] or ""), False)]
    match, clock = PHRASE.match(plain, start), CLOCK_ALONE.match(plain, start)
    if clock and (not match or clock.end() >= match.end()):
        return [_Phrase(clock.span(), clock[0], False, "", clock["zone"] or "")]
    if not match:
        return []
    is_bare = any(match[form] == match[0] for form in _UNSURE)
    lead = _LEAD.search(plain, max(0, start - 9), start) if match["modifiers"] else None
    words = (lead[0] if lead and match.start("day") == start else "") + match[0]
    timed = CLOCK_ALONE.search(f"at {plain[match.start('late') if match['late'] else start : match.end()]}")
    phrases = [_Phrase(match.span(), words, not is_bare, match["day"], (timed and timed["zone"]) or "")]
    if (month := _MONTH_FIRST.fullmatch(match[0])) and (closing := _CLOSING_DAY.match(plain, match.end())):
        words = f"{month[1]} {closing['day']}"
        phrases.append(_Phrase(closing.span("day"), words, True, words))
    elif match[0].isdigit() and (closing := _CLOSING_YEAR.match(plain, match.end())):
        # "From 880 to 900", or "from 1990 to 95", which stays in its century.
        words = match[0][: -len(closing["year"])] + closing["year"]
        is_later_year = len(closing["year"]) > 1 and int(words) > int(match[0])
        if is_later_year and not PHRASE.match(plain, closing.start("year")):
            phrases.append(_Phrase(closing.span("year"), words, False, words))
    elif (years := _TWO_YEARS.fullmatch(match[0])) and (int(years[2]) - int(years[1])) % 100 == 1:
        # It may be a cell, and "2007-08" is no month in a question about a season.
        words = f"{years[1]}/{years[2]}" + (" season" if "season" in plain else "")
        is_month = "season" not in plain and re.fullmatch(r"\d{4}-\d\d", match[0]) and 0 < int(years[2]) <= 12
        return [phrases[0]._replace(words=match[0] if is_month else words, sure=False)]
    return phrases


def _on_borrowed_day(
    text: str, plain: str, phrases: list[_Phrase], place: int, setting: Setting
) -> DateMention:
    """A time of day alone takes its day, and any zone, from the nearest phrase that has one."""
    phrase = phrases[place]
    nearest = sorted(phrases, key=lambda other: abs(other.span[0] - phrase.span[0]))
    zone = "" if phrase.zone else next((f" {other.zone}" for other in nearest[:3] if other.zone), "")
    for other in nearest:
        day = mention_of(text, other.span, other.day, True, setting).period if other.day else None
        if day and day.last - day.first < DAY:
            return mention_of(text, phrase.span, f"{phrase.words}{zone} on {other.day}", True, setting)
    return DateMention(*phrase.span, None, f"“{text[slice(*phrase.span)]}” has no day; add one.", False)
