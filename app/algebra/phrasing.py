"""Labels, fields, numbers and dates, as nearly in English as they allow."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from app.algebra.fields import END, LENGTH, ROW, START, TIME
from app.tables.time import NO_YEAR, ONGOING, Interval, Period, calendar_day

COMPARISONS = {
    "=": "",
    "!=": "not ",
    ">": "more than ",
    "<": "less than ",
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
_PREPOSITIONS = frozenset({"as", "at", "by", "for", "from", "in", "of", "on", "to", "with"})
_SEPARATOR = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")
_IRREGULAR_PAST = frozenset(
    {"held", "won", "led", "ran", "wrote", "drove", "built", "bought", "sold", "made", "gave", "took", "met"}
    | {"lost", "beat", "left", "flew", "taught", "sang", "had", "has", "was", "is"}
)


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
    if _is_past(first):
        return f"was {text}" if last == "by" else text
    if len(words) == 2 and _is_past(last):
        return f"{last} the {first}"
    if first.endswith("s") and not first.endswith(("ss", "us")):
        return text if last in _PREPOSITIONS or len(words) == 1 else None
    return f"was {text}" if last in _PREPOSITIONS or "of" in words else None


def _is_past(word: str) -> bool:
    return word.endswith("ed") or word in _IRREGULAR_PAST


def field_text(field: str) -> str:
    return _FIELDS.get(field) or f"the {label_text(field)}"


def noun(field: str) -> str:
    return field_text(field).removeprefix("the ")


def number_text(number: float) -> str:
    """Plain digits, without the noise of binary fractions."""
    if float(number).is_integer():
        return str(int(number))
    return np.format_float_positional(number, precision=12, fractional=False, trim="-")


def period_text(period: Period) -> str:
    text = period.iso().replace("/", " to ").replace("T", " ")
    if calendar_day(period.first)[0] in (NO_YEAR, NO_YEAR + 1) and len(text) > 4:
        return re.sub(r"\b\d{4}-", "--", text)
    return text


def span_text(interval: Interval) -> str:
    start, end = interval
    if end == ONGOING:
        return f"since {period_text(start)}" if start.dated else "start unknown"
    return " to ".join(period_text(p) if p.dated else "an unknown date" for p in dict.fromkeys(interval))


def in_units(unit: str | None) -> str:
    return f", in {unit}s" if unit else ""


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def rank_text(word: str, nth: int, limit: int) -> str:
    """Such as "2nd largest" or "3 longest"."""
    if limit > 1:
        return (f"first {limit}" if word == "first" else f"{limit} {word}") + f" from the {ordinal(nth)}" * (
            nth > 1
        )
    return word if nth == 1 else ordinal(nth) if word == "first" else f"{ordinal(nth)} {word}"


def listed(texts: Sequence[str], joiner: str, most: int = 4) -> str:
    if len(texts) > most:
        texts = [*texts[: most - 1], f"{len(texts) - most + 1} more"]
    return f" {joiner} ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
