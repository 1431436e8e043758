"""The grammar of a whole phrase: a date, the modifiers before it, and a time of day on either side."""

import re
from functools import lru_cache

from app.language.dates.clocks import DIGITAL, SPOKEN, ZONE, at_time, converted
from app.language.dates.forms import BARE_MONTH, FORMS, OF, SHIFT, YEARLESS, Form, following
from app.language.dates.modifiers import MODIFIERS
from app.language.dates.relative import PARTS_OF_DAY, SHIFTS, part_of_day
from app.language.dates.stretches import read_year
from app.language.dates.units import Match, Setting, Unreadable, unit_around
from app.tables.time import FOREVER, Period, calendar_day


def _unnamed(pattern: str) -> str:
    """The forms share the names of their groups, which one pattern may not."""
    return re.sub(r"\?P<\w+>", "?:", pattern)


END = r"(?u:(?!\w))"
_YEARLESS = "(?:" + "|".join(_unnamed(form.pattern) + form.after for form in (*YEARLESS, BARE_MONTH)) + ")"
_IN_YEAR = rf"(?P<date>{_YEARLESS}){OF}(?:(?P<shift>last|this|next) year|(?P<year>\d{{4}}))"
_NEAREST = rf"{SHIFT} (?P<date>{_YEARLESS})"
_PART = rf" (?:in the )?(?P<part>{'|'.join(PARTS_OF_DAY)})"
_OR_BEYOND = (
    r" (?P<way>onwards?|or (?:earlier|later)|(?:or|and) (?:earlier|later|before|after)(?= *(?:$|[?.,!])))"
)
_CLOCK = rf"(?:{SPOKEN}|{DIGITAL})"
_ZONED = rf"(?:,? ?\(?(?P<zone>{ZONE})\)?)?"
_HOUR = r"(?:\d\d?(?:\.\d\d)?|\d{4})"
_THEN_DAY = r"(?:,? on |,? )"
_THEN_CLOCK = r"(?:,? (?:at |@ ?)?(?:around |about )?|t)"

_DATE = "|".join(
    [
        rf"(?<!the )(?<!'s ){_unnamed(_NEAREST)}(?! (?:of |in )?\d{{4}}){END}",
        rf"{_YEARLESS}{OF}(?:last|this|next) year{END}",
        *(
            # Only a form that lacks a year of its own gets this far with one after it.
            rf"(?P<form{number}>{form.before}(?:{_unnamed(form.pattern)}){form.after})"
            + (rf"(?:{OF}\d{{4}})?" if form in YEARLESS else "")
            + rf"(?:{END}|(?=t\d\d:))"
            for number, form in enumerate(FORMS)
        ),
    ]
)
_MODIFIER = "|".join(f"(?:{_unnamed(pattern)})" for pattern, _ in MODIFIERS)
_AT = following("at")
PHRASE = re.compile(
    rf"(?:(?:{_CLOCK}|{_AT}\d{{4}}(?= on )|{_AT}\d\d?(?= (?:this|tonight|last night|tomorrow|yesterday)))"
    rf"(?P<early>){_unnamed(_ZONED)}{_THEN_DAY})?"
    rf"(?P<day>(?P<modifiers>(?:{_MODIFIER}){{0,4}})(?:{_DATE})(?:(?<!\d{{4}}){_unnamed(_PART)}{END})?"
    rf"(?:{_unnamed(_OR_BEYOND)}{END})?)"
    rf"(?(early){_unnamed(_ZONED)}|(?:{_THEN_CLOCK}(?P<late>{_CLOCK}){_unnamed(_ZONED)}"
    rf"| at {_HOUR}(?= *(?:$|[?!]))| (?:utc|gmt))?){END}",
    re.ASCII,
)
CLOCK_ALONE = re.compile(
    rf"(?P<clock>{SPOKEN}|(?:{following('at', 'between', 'from', 'to', 'and', 'until', 'before', 'after')}"
    rf"|(?<=\d-)){DIGITAL}(?![.:]\d)){_ZONED}{END}",
    re.ASCII,
)

_FORMS = [(re.compile(form.pattern, re.ASCII), form) for form in FORMS]
_MODIFIERS = [
    (re.compile(rf"(?:(?P<lead>before|prior to|after|within) )?(?:{pattern})", re.ASCII), modify)
    for pattern, modify in MODIFIERS
]
_CLOCK_FIRST = re.compile(
    rf"(?P<clock>{_CLOCK}|\d{{4}}(?= on )|\d\d?(?= (?:this|to|last n|yes))){_ZONED}{_THEN_DAY}(?P<day>.+?)"
    + _ZONED.replace("<zone>", "<last_zone>"),
    re.ASCII,
)
_CLOCK_LAST = re.compile(
    rf"(?P<day>.+?)(?:{_THEN_CLOCK}(?P<clock>{_CLOCK}|(?<= at ){_HOUR})|(?= utc| gmt)){_ZONED}", re.ASCII
)
_HAS_CLOCK = re.compile(rf"{_CLOCK}| at \d| utc| gmt|^\d{{4}} on |^\d\d? (?:this|to|last n|yes)")
_WITH_YEAR, _WITH_SHIFT = re.compile(_IN_YEAR, re.ASCII), re.compile(_NEAREST, re.ASCII)
_WITH_PART = re.compile(rf"(?P<day>.+?){_PART}", re.ASCII)
_WITH_BEYOND = re.compile(rf"(?P<day>.+?){_OR_BEYOND}", re.ASCII)


def read_phrase(words: str, setting: Setting) -> Period:
    """Raises NoYear if it needs a year that `setting` lacks, and ValueError if it names no time."""
    match = _HAS_CLOCK.search(words) and (_CLOCK_FIRST.fullmatch(words) or _CLOCK_LAST.fullmatch(words))
    if not match:
        return _read_date(words, setting)
    period = _read_date(match["day"], setting)
    if clock := match["clock"]:
        period = at_time(f"{clock[:2]}:{clock[2:]}" if clock.isdigit() and len(clock) == 4 else clock, period)
    zone = match["zone"] or match.groupdict().get("last_zone")
    return converted(period, zone, setting.zone) if zone else period


@lru_cache(maxsize=4096)
def _form_of(words: str) -> tuple[Form, Match] | None:
    return next(((form, match) for pattern, form in _FORMS if (match := pattern.fullmatch(words))), None)


def _read_date(words: str, setting: Setting) -> Period:
    if found := _form_of(words):
        form, parts = found
        return form.read(parts, setting)
    if match := _WITH_BEYOND.fullmatch(words):
        first, last = _read_date(match["day"], setting)
        return (
            Period(-FOREVER, last) if match["way"].endswith(("earlier", "before")) else Period(first, FOREVER)
        )
    this_year = calendar_day(setting.now)[0]
    if match := _WITH_YEAR.fullmatch(words):
        year = read_year(match["year"]) if match["year"] else this_year + SHIFTS[match["shift"]]
        return _read_date(match["date"], setting._replace(year=year))
    if match := _WITH_SHIFT.fullmatch(words):
        sign, today = SHIFTS[match["shift"]], unit_around("day", setting.now)
        period = _read_date(match["date"], setting._replace(year=this_year))
        is_on_that_side = period.last < today.first if sign < 0 else period.first > today.last
        year = this_year if is_on_that_side else this_year + sign
        return _read_date(match["date"], setting._replace(year=year))
    if match := _WITH_PART.fullmatch(words):
        return part_of_day(_read_date(match["day"], setting), match["part"])
    for pattern, modify in _MODIFIERS:
        if match := pattern.match(words):
            return modify(match, _read_date(words[match.end() :], setting))
    raise Unreadable("cannot be read as one date; write it like 2024-03-01 or 2024-03-01 14:30")
