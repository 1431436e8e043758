"""Labels, fields, numbers and dates, as nearly in English as they allow."""

import calendar
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from app.algebra.fields import END, LENGTH, ROW, START, TIME
from app.tables.time import NO_YEAR, ONGOING, Interval, Period

COMPARISONS = {
    "=": "",
    "!=": "not ",
    ">": "over ",
    "<": "under ",
    ">=": "at least ",
    "<=": "at most ",
}
_FIELDS = {
    TIME: "the date",
    START: "the start",
    END: "the end",
    LENGTH: "the length",
    ROW: "the place in the list",
}
PREPOSITIONS = frozenset({"as", "at", "by", "for", "from", "in", "of", "on", "to", "with"})
PLURAL_BE = {"was": "were", "is": "are"}
_SEPARATOR = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")
_PASTS = (
    "hold held, win won, lead led, run ran, write wrote, drive drove, build built, buy bought, sell sold, "
    "make made, give gave, take took, meet met, lose lost, beat beat, leave left, fly flew, teach taught, "
    "sing sang, have had"
)
_SURE_PASTS = frozenset({"has", "was", "is", *(pair.split()[1] for pair in _PASTS.split(", "))})
_MORE_PASTS = (
    "be was, break broke, bring brought, cut cut, draw drew, fight fought, go went, lend lent, pay paid, "
    "put put, seek sought, send sent, set set"
)
IRREGULAR_PAST = dict(pair.split() for pair in f"{_PASTS}, {_MORE_PASTS}".split(", "))
_EXPORTED = re.compile(r"(?i)\b(?:export(?:ed)?|\d{8}|\d{4}-\d\d-\d\d)\b|(?<! )-|_")


@lru_cache(4096)
def label_text(label: str) -> str:
    """`headOf` and `head_of` are "head of"."""
    words = _SEPARATOR.sub(" ", label).split() or [label]
    return " ".join(word if word.isupper() else word.lower() for word in words)


@lru_cache(4096)
def as_verb(label: str) -> str | None:
    """Such as "signed", "was CEO of" or "held the position"; None for a label like "spouse", with no verb."""
    text = label_text(label)
    words = text.lower().split() or [text]
    first, last = words[0], words[-1]
    if is_past(first):
        return f"was {text}" if last == "by" else text
    if len(words) == 2 and is_past(last):
        return f"{last} the {first}"
    if first.endswith("s") and not first.endswith(("ss", "us")):
        return text if last in PREPOSITIONS or len(words) == 1 else None
    return f"was {text}" if last in PREPOSITIONS or "of" in words else None


def is_past(word: str) -> bool:
    return word.endswith("ed") or word in _SURE_PASTS


def field_text(field: str) -> str:
    is_odd = is_phrase(field) or label_text(field) in ("who", "what", "when", "where")
    return _FIELDS.get(field) or (f"the “{label_text(field)}”" if is_odd else f"the {label_text(field)}")


def is_phrase(header: str) -> bool:
    """Whether it can stand before its value without "with": "assigned to", "joined"."""
    *rest, last = label_text(header).lower().split() or [""]
    return (
        last in PREPOSITIONS
        or last == "born"
        or (not rest and is_past(last) and not last.endswith(("eed", "bed")))
    )


def plural(text: str) -> str:
    if not text[-1:].isalpha():
        return f"values of {text}"
    if text.endswith("s") and not text.endswith(("ss", "us")):
        return text
    ending = "es" if text.endswith(("s", "x", "ch", "sh")) else "s"
    return re.sub(r"(?<=[^aeiou])y$", "ie", text) + ending


def short_title(name: str) -> str:
    """Without the marks of an export: "stock-list-2024-03-01" is "stock list"."""
    return " ".join(_EXPORTED.sub(" ", name).split()) or name


def noun(field: str) -> str:
    return field_text(field).removeprefix("the ")


def number_text(number: float) -> str:
    """Plain digits, without the noise of binary fractions."""
    if float(number).is_integer():
        return str(int(number))
    return np.format_float_positional(number, precision=12, fractional=False, trim="-")


def period_text(period: Period) -> str:
    """A day is in ISO 8601, unless its year is missing or has fewer than four digits."""
    if not period.dated:
        first, _, last = period.iso().partition("/")
        return f"{_date_text(last)} or earlier" if first == ".." else f"{_date_text(first)} or later"
    return " to ".join(map(_date_text, period.iso().split("/")))


def _date_text(iso: str) -> str:
    if not (match := re.fullmatch(r"(-?\d+)(?:-(\d\d)(?:-(\d\d))?)?(?:T(.{5})(?::00|(.{3})))?", iso)):
        return "an unknown date"
    year, month, day = (int(part or 0) for part in match.groups()[:3])
    clock = f" {match[4]}{match[5] or ''}" if match[4] else ""
    if year >= 1000 and day:
        return iso[:10] + clock
    era = f"{1 - year} BC" if year < 1 else f"AD {year}" if year < 1000 else str(year)
    parts = (day, calendar.month_name[month], "" if month and year in (NO_YEAR, NO_YEAR + 1) else era)
    return " ".join(str(part) for part in parts if part) + clock


def span_text(interval: Interval) -> str:
    start, end = interval
    if end == ONGOING:
        return f"since {period_text(start)}" if start.dated else "start unknown"
    return " to ".join(period_text(p) if p.dated else "an unknown date" for p in dict.fromkeys(interval))


def in_units(unit: str | None) -> str:
    return f", in {unit}s" if unit else ""


def ordinal(number: int) -> str:
    if 2 <= number <= 5:
        return ("second", "third", "fourth", "fifth")[number - 2]
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def rank_text(word: str, nth: int, limit: int) -> str:
    """Such as "second largest" or "3 longest"."""
    if limit > 1:
        several = f"{word} {limit}" if word in ("first", "last") else f"{limit} {word}"
        return f"{several} from the {ordinal(nth)}" if nth > 1 else several
    if nth == 1:
        return word
    return ordinal(nth) if word == "first" else f"{ordinal(nth)} {word}"


def listed(texts: Sequence[str], joiner: str, most: int = 4) -> str:
    if len(texts) > most:
        texts = [*texts[: most - 1], f"{len(texts) - most + 1} more"]
    return f" {joiner} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def spaced(*parts: str) -> str:
    """Those that are not empty."""
    return " ".join(filter(None, parts))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
