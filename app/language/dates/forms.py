"""The forms of a date that stands by itself, as lower-case patterns with their readers."""

from collections.abc import Callable
from typing import NamedTuple

from app.language.dates import relative, stretches
from app.language.dates.units import DAY_NAME, LENGTH, UNIT, WEEKDAY, Match, Setting
from app.language.numbers import COUNT, ORDINAL
from app.tables.spelling import ERA, MONTH
from app.tables.time import Period


class Form(NamedTuple):
    pattern: str
    read: Callable[[Match, Setting], Period]
    before: str = ""  # what must hold of the words around it
    after: str = ""
    sure: bool = True  # False if it may as well be a name, a number or a cell


def following(*words: str) -> str:
    by_length = {len(word): [other for other in words if len(other) == len(word)] for word in words}
    return "(?:" + "|".join(rf"(?<=\b(?:{'|'.join(group)}) )" for group in by_length.values()) + ")"


_PREPOSITIONS = (
    "in", "before", "after", "since", "until", "till", "during", "between", "from", "by", "as of",
)  # fmt: skip
_AFTER_PREPOSITION = following(*_PREPOSITIONS, "and", "to", "or", "through")
# "Her last year" is not the one before this.
_NOT_OWNED = r"(?<!'s )(?<!\b(?:the|his|her|its) )(?<!\btheir )"
_NOT_PART = r"(?! (?:of|as|in office|after|before)\b)"
NOT_COUNTED = rf"(?! (?:{UNIT}|time|term|different|separate|or (?:more|less|fewer))s?\b|%|[.,:]\d)"

DAY = r"\d\d?(?:st|nd|rd|th)?"
_ANY_DAY = rf"(?P<day>{DAY}|{ORDINAL})"
_NTH_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)"
_ENDS_THE_DAY = r"(?= *(?:$|[?.,!]|(?:at|in the|and|for|with|please)\b))"  # not "on the 3rd floor"
_MONTH = rf"{MONTH}\.?"
_NAMED_MONTH = rf"(?P<month>{MONTH})"
_ERA_YEAR = rf"(?:a\.?d\.? ?\d{{1,4}}|\d{{1,4}} ?{ERA})"
_YEAR = rf"(?:{_ERA_YEAR}|\d{{3,4}}|'\d\d)"
OF = r"(?:,? (?:(?:of|in) )?(?:(?:the )?year (?:of )?)?|,)"
_ANY_YEAR = rf"(?:{OF}(?P<year>\d{{4}}))?"
_DASH = r" ?- ?"
SHIFT = r"(?P<shift>last|this past|this coming|this|next)"
_LONG_UNIT = r"(?P<unit>weekend|week|month|quarter|year|decade|century)"
_SEASON = r"(?:spring|summer|autumn|fall|winter)"
_TWO_YEARS = r"(?P<year>\d{4}|\d\d)[-/](?P<until>\d{4}|\d\d)"
_BOUND = r"(?P<bound>more than|less than|over|under|at least|at most)"
_FEAST = "|".join(stretches.FEASTS).replace("years", "year'?s")
_CALENDAR_DATE = "|".join(
    (
        r"\d{3,4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)",
        rf"(?:the )?{DAY}(?: of | )?{_MONTH}{OF}?{_YEAR}",
        rf"{_MONTH} (?:the )?{DAY}{OF}{_YEAR}",
        rf"\d\d?[-/]{MONTH}[-/]\d{{2,4}}|{MONTH}[-/](?:\d\d?[-/])?\d{{2,4}}",
        rf"\d{{4}}[-/]{MONTH}(?:[-/]\d\d?)?",
        r"\d\d?[-/]\d{4}",
        _ERA_YEAR,
    )
)

# These take their year from the words beside them ("last March", "Q3 next year"), or else from the table.
YEARLESS = [
    Form(
        rf"(?:the )?{_ANY_DAY}(?: of | |-)?{_NAMED_MONTH}", stretches.in_given_year, r"(?!(?:first|second) m)"
    ),
    Form(rf"{_NAMED_MONTH}\.? (?:the )?(?P<day>{DAY})", stretches.in_given_year, after=NOT_COUNTED),
    Form(
        rf"{_NAMED_MONTH} (?:the )?{_ANY_DAY}", stretches.in_given_year, after=r"(?! (?!at |and |to )[a-z])"
    ),
    Form(rf"(?P<feast>{_FEAST})", stretches.in_given_year, sure=False),
    Form(r"(?P<unit>[qh])(?P<nth>[1-4])", stretches.part_of_year, sure=False),
]
BARE_MONTH = Form(
    _NAMED_MONTH,
    stretches.in_given_year,
    rf"(?:(?=[a-z]{{4}})(?!march)|(?=[a-z]+'s)|{_AFTER_PREPOSITION}|{following('of', 'for', 'early', 'late')}"
    r"|(?<=\bmid[ -]))",
    sure=False,
)

# At each place the first form that fits is taken, so the longer ones come first.
FORMS = [
    Form(rf"(?:the )?{_TWO_YEARS} season", stretches.season, sure=False),
    Form(rf"(?:the )?season {_TWO_YEARS}", stretches.season, sure=False),
    Form(_CALENDAR_DATE, stretches.spelled),
    Form(rf"(?P<day>{DAY}){_DASH}(?P<until>{DAY}) {_NAMED_MONTH}{_ANY_YEAR}", stretches.days),
    Form(rf"{_NAMED_MONTH}\.? (?P<day>{DAY}){_DASH}(?P<until>{DAY})(?! {MONTH}){_ANY_YEAR}", stretches.days),
    Form(rf"{_NAMED_MONTH}{_DASH}(?P<until>{MONTH})(?! {DAY}\b){_ANY_YEAR}", stretches.months),
    # Not the end of "what was Theresa May in 2016".
    Form(rf"{_MONTH}{OF}?{_YEAR}", stretches.spelled, rf"(?:(?!{MONTH} in )|{_AFTER_PREPOSITION})"),
    Form(r"(?P<year>\d{4})-?w(?P<nth>\d\d)", stretches.iso_week),
    Form(rf"week (?P<nth>\d\d?){OF}(?P<year>\d{{4}})", stretches.iso_week, sure=False),
    Form(
        rf"(?P<year>\d{{4}})(?P<mark>{_DASH}|/)(?P<until>\d{{4}}|\d\d?)",
        stretches.years,
        after=r"(?![-/.]\d)",
    ),
    Form(
        rf"(?:the )?(?:(?:(?P<year>\d{{2,3}}0)|'?(?P<short>\d0))'?s|(?P<name>{'|'.join(stretches.DECADES)}))",
        stretches.decade,
        r"(?<!\b(?:his|her) )(?<!\btheir )",
    ),
    Form(rf"(?:the )?(?P<nth>{ORDINAL})[ -]century(?: (?P<era>{ERA}))?", stretches.century),
    Form(
        r"(?:[qh][1-4] (?:of )?)?(?:fy ?'?|(?:the )?(?:fiscal|financial|tax)(?: year)? )"
        r"\d\d(?:\d\d)?(?:[-/]\d{2,4})?"
        rf"|{SHIFT} (?:(?:fiscal|financial|tax|academic|school) (?:year|quarter)|{_SEASON})"
        rf"|(?:(?:last|this|next) )?(?:easter|thanksgiving)(?:{OF}\d{{4}})?",
        stretches.local,
        _NOT_OWNED,
        sure=False,
    ),
    Form(
        rf"(?:the )?{_SEASON}(?: of)? (?:\d{{4}}|(?:last|this|next) year)",
        stretches.local,
        rf"(?:(?=[a-z ]+ of )|{_AFTER_PREPOSITION})",
        r"(?! olympic)",
    ),
    Form(rf"(?P<unit>[qh])(?P<nth>[1-4])(?:{OF}|[-/])?(?P<year>\d{{4}}|'\d\d)", stretches.part_of_year),
    Form(r"(?P<year>\d{4})[ -]?(?P<unit>[qh])(?P<nth>[1-4])", stretches.part_of_year),
    Form(
        r"(?P<year>\d{4})(?:'s)? (?P<nth>first|second|third|fourth) (?P<unit>quarter)", stretches.part_of_year
    ),
    Form(r"this time (?:(?P<shift>last|next) (?P<unit>week|month|year))", relative.this_time),
    Form(
        rf"(?:(?:(?:a )?few|several|(?:a )?couple(?: of)?|some|many) {UNIT}s|half an? {UNIT}"
        rf"|{COUNT} (?:{WEEKDAY}|weekend|night|(?:business|working) day)s?) ago",
        stretches.vague,
        r"(?<!how )",
    ),
    Form(r"(?:the )?year (?:of )?(?P<year>\d{1,4})", stretches.named_year, after=rf"(?! ?(?:{ERA}|[-/]\d))"),
    Form(
        rf"(?:the )?(?P<way>past|last|previous|next|coming) (?P<count>{COUNT}) (?P<unit>{UNIT})s",
        relative.recent,
        r"(?<!'s )(?<!\b(?:his|her|its) )(?<!\btheir )",
        _NOT_PART,
    ),
    Form(rf"the {_LONG_UNIT} (?:before last|after next)", relative.twice_shifted, after=rf"(?! {UNIT})"),
    Form(
        rf"(?:the (?=last|next)|(?:the |this )?(?=past|coming))"
        rf"(?P<way>past|last|next|coming) (?P<unit>{UNIT})",
        relative.recent,
        rf"(?:(?!the [ln])|{following('in', 'over', 'within', 'during', 'for')})",
        _NOT_PART,
        sure=False,
    ),
    Form(rf"(?:{_BOUND} )?(?P<length>{LENGTH}) (?:ago(?: today)?|from now)", relative.ago),
    Form(rf"(?P<length>{LENGTH})'?s? time", relative.ago, following("in")),
    Form(rf"(?:the |this )?{_LONG_UNIT}[ -]to[ -]date|[yqm]td", relative.to_date),
    Form(rf"the (?:rest|remainder) of (?:the|this) {_LONG_UNIT}", relative.rest_of),
    Form(rf"(?P<shift>last|this|next|the current) {_LONG_UNIT}", relative.shifted, _NOT_OWNED, _NOT_PART),
    # "The previous year" is more often counted from something that the question names.
    Form(
        r"(?P<shift>the (?:previous|prior)) (?P<unit>week|month|quarter)", relative.shifted, after=_NOT_PART
    ),
    Form(
        rf"(?P<shift>the) {_LONG_UNIT}",
        relative.shifted,
        following("end of", "start of", "beginning of"),
        r"(?! (?:of|in|that|when|he|she|they|it)\b)",
        sure=False,
    ),
    Form(r"tonight|last night|this (?P<part>morning|afternoon|evening)", relative.near_hours, _NOT_OWNED),
    Form(r"yesterday|today|tomorrow", relative.near_day),
    Form(rf"{SHIFT} {DAY_NAME}", relative.weekday, _NOT_OWNED, _NOT_PART),
    *YEARLESS,
    BARE_MONTH,
    Form(rf"{DAY_NAME},? (?:the )?{_NTH_DAY}", relative.day_of_month, after=_ENDS_THE_DAY),
    Form(rf"(?P<shift>)(?P<name>{WEEKDAY})", relative.weekday, r"(?<!\ba )(?<!\bevery )", sure=False),
    Form(
        rf"the (?P<nth>{ORDINAL}) (?P<unit>quarter)",
        stretches.part_of_year,
        _AFTER_PREPOSITION,
        _NOT_PART,
        sure=False,
    ),
    Form(
        r"(?:1[789]|20)\d\d(?:0[1-9]|1[0-2])\d\d|[1-9]\d{3}",
        stretches.spelled,
        r"(?<![$£€#])(?<!\d[.,:])",
        r"(?!%|[.,]\d)",
        sure=False,
    ),
    Form(r"\d\d?/\d\d?", stretches.day_in_digits, following("on")),
    Form(rf"the {_NTH_DAY}", relative.day_of_month, following("on"), _ENDS_THE_DAY, sure=False),
    Form(r"[1-9]\d{0,2}", stretches.spelled, following(*_PREPOSITIONS), NOT_COUNTED, sure=False),
]
