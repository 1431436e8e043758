"""Finds the numbers in a question: amounts, ordinals and lengths of time."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from app.tables.units import DURATION, unit_named

CLOCK = ":"  # the unit of "1:45"


class NumberMention(NamedTuple):
    start: int
    end: int
    value: float  # as written: 3 for "3 years", 15 for "15%"; the seconds of a clock amount
    is_ordinal: bool = False
    seconds: float | None = None  # of a length of time
    unit: str | None = None  # as `unit_named` gives it. "m" may be metres, minutes or millions
    scale: float = 1  # that `value` has been multiplied by
    is_rough: bool = False  # "about 300"


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * place for place, word in enumerate(words.split())}


_SMALL = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    0,
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | {f"{word[:-1]}ieth": value for word, value in _TENS.items()}
_WORDS = _SMALL | _TENS | _ORDINALS
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12, "k": 10**3, "grand": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_RANKS = {"penultimate": 2, "hundredth": 100, "thousandth": 1000}
_LENGTHS = [unit for unit in DURATION if unit not in ("ms", "s", "m", "d")]
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "½": 0.5, "¼": 0.25, "¾": 0.75}


def _any(words: dict[str, int] | list[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


_BELOW_100 = rf"(?:{_any(_TENS)}(?:[ -]{_any([*_SMALL][1:10])}\b)?|{_any(_SMALL)})"
_ORDINAL_WORD = rf"(?:(?:{_any(_TENS)}[ -])?{_any(_ORDINALS)})"
# Pieces of lower-case patterns, shared with the search for dates.
COUNT = rf"(?:\d{{1,4}}|{_BELOW_100})"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{_ORDINAL_WORD})"

_SCALE = r"(?:dozen|hundred|thousand|[mb]illion|trillion)\b"
_SPELT = rf"(?:{_BELOW_100}|a(?= {_SCALE}))(?:[ -]{_SCALE}(?:(?: and)? {_BELOW_100}\b)?){{0,6}}"
# Only what cannot be read the English way: "12,50" and "1.200,5", but not "1.200" or the list "1,2,3".
_WITH_COMMA = re.compile(
    r"(?:\d{1,3}(?:[. ']\d{3}){1,6}|(?<!\d,)\d{1,18}),\d\d?(?!,?\d)|\d{1,3}(?:\.\d{3}){2,6}(?!\d)"
)
_GROUPED = r"\d{1,3}(?:(?:,\d\d){0,6}(?:,\d{3}){1,6}(?!\d)|(?:[ ']\d{3}){1,6}(?!\w|,\d))"
_DIGITS = rf"{_WITH_COMMA.pattern}|(?:{_GROUPED}|\d{{1,18}})(?:\.\d{{1,18}})?|\.\d{{1,18}}"
_AND_PART = r"(?: and a (?:half|quarter)\b| ?[½¼¾]| [1-3]/[2-4]\b)"
_POINT = rf"(?: point {_any([*_SMALL][:10])}\b)"
_PART_OF = r"(?:half|(?:a )?quarter of) an?"
_LENGTH = re.compile(
    rf"(?P<count>{_DIGITS}|{_SPELT}|{_PART_OF}(?= )|an?(?= (?!second|sec\b)))(?P<part>{_AND_PART})?"
    r"(?:\+| or (?:more|less|fewer))?[ -]?"
    rf"(?P<unit>{_any(_LENGTHS)})s?(?![a-z])"
    rf"(?:(?P<last_part>{_AND_PART})|(?<=\dh) ?(?P<minutes>[0-5]\d)m?\b(?! ?m))?"
)
_ANY_LENGTH = re.sub(r"\?P<\w+>", "?:", _LENGTH.pattern)
_NUMBER = re.compile(
    r"(?<!\w)(?<!\d[.:])(?=[-+$£€¥₹#.\daefhmnopqstz])(?:"
    r"(?P<clock>\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,9})?)"
    rf"|(?P<length>{_ANY_LENGTH}(?:(?:,? and |,? ?){_ANY_LENGTH}){{0,3}})"
    rf"|(?P<ordinal>\d{{1,9}}(?:st|nd|rd|th)|{_ORDINAL_WORD}|{_any(_RANKS)})"
    r"|(?P<sign>(?<![^\s(<>=])(?:[-+]|minus |negative ))?(?:(?P<currency>[$£€¥₹]) ?|#)?"
    rf"(?P<count>{_DIGITS}|{_PART_OF}(?= {_SCALE})|{_SPELT}{_POINT}?)(?P<part>{_AND_PART})?"
    rf"(?: ?(?P<scale>{_SCALE}|[mb]n\b|grand\b(?! [a-z]{{4}}))"
    r"|(?<=\d)(?P<letter>[kb]|(?(currency)m|(?!)))\b)?"
    r"(?: ?%| ?per ?cent\b| out of (?:5|10|100)\b|(?<=\d)(?P<suffix>[a-z]{1,3})\b(?<!\ds))?"
    rf"|(?P<times>{_any(_TIMES)})"
    r")(?!\w|[.:]\d)"
)
_NEXT_WORD = re.compile(r"[ -]?(?!in\b|st\b)([$£€¥₹]|[a-z]{2,}\b|[mg]\b)")
HEDGE = re.compile(
    r"(?:\b(?:(?<!what )(?<!how )about|around|roughly|approx(?:imately|\.)?) |~ ?)(?=[\d$£€¥₹])"
)
_RANGE = re.compile(r" ?- ?| to | or | and ")
_PLAIN = str.maketrans(
    {chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)}
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("‘’`", "'")
    | dict.fromkeys("\t\n\r\u00a0\u202f", " ")
)


def plain_text(text: str) -> str:
    """In lower case, with plain dashes and spaces. Unlike `lower()`, this keeps every offset."""
    return text.lower() if text.isascii() and text.isprintable() else text.translate(_PLAIN)


def spelt_value(words: str) -> int:
    """Of "12", "3rd", "a", "forty-fourth" or "two hundred and five"."""
    if words[0].isdigit():
        return int(words.rstrip("stndrh"))
    total = group = 0
    for word in words.replace("-", " ").split():
        if word not in _SCALES:
            group += 1 if word in ("a", "an") else _WORDS.get(word, 0)
        elif _SCALES[word] < 1000:
            group *= _SCALES[word]
        else:
            total, group = total + group * _SCALES[word], 0
    return total + group


def find_numbers(text: str) -> list[NumberMention]:
    """Every number in `text`, in order, those inside dates and names included."""
    plain = plain_text(text)
    found = [*map(_read, _NUMBER.finditer(plain))]
    for place, (low, high) in enumerate(pairwise(found)):
        joint = _RANGE.fullmatch(plain, low.end, high.start)
        if joint and (joint[0] != " and " or plain.endswith("between ", 0, low.start)):
            found[place] = _in_terms_of(high, low)
    hedged = {hedge.end() for hedge in HEDGE.finditer(plain)}
    return [number._replace(is_rough=True) if number.start in hedged else number for number in found]


def _in_terms_of(high: NumberMention, low: NumberMention) -> NumberMention:
    """A range says its scale and its unit once: "$1 to $2 million", "2-3 hours"."""
    if low.is_ordinal or low.seconds is not None or low.scale > 1 or not 0 <= low.value < high.value:
        return low
    if low.value * high.scale < high.value:
        low = low._replace(value=round(low.value * high.scale, 6))
    if high.unit == CLOCK or (low.unit and high.unit != "m"):
        return low
    return low._replace(unit=high.unit, seconds=high.seconds and high.seconds / high.value * low.value)


def _read(match: re.Match[str]) -> NumberMention:
    start, end = match.span()
    if match["count"]:
        scale, word = _SCALES.get(match["scale"] or match["letter"], 1), _NEXT_WORD.match(match.string, end)
        value = round(_amount(match["count"], match["part"]) * scale, 18 if scale == 1 else 6)
        value *= -1 if match["sign"] not in (None, "+") else 1
        unit = unit_named(match["currency"] or match["suffix"] or (word[1] if word else ""))
        return NumberMention(start, end, value, unit=unit, scale=scale * _spelt_scale(match["count"]))
    if clock := match["clock"]:
        seconds = sum(float(part) * 60.0**place for place, part in enumerate(reversed(clock.split(":"))))
        return NumberMention(start, end, seconds, seconds=seconds, unit=CLOCK)
    if match["length"]:
        parts = [
            (
                _amount(part["count"], part["part"] or part["last_part"]) + int(part["minutes"] or 0) / 60,
                part["unit"],
            )
            for part in _LENGTH.finditer(match["length"])
        ]
        (count, unit), seconds = parts[0], sum(count * DURATION[unit] for count, unit in parts)
        value = count if len(parts) == 1 else seconds / DURATION[unit]
        return NumberMention(start, end, value, seconds=seconds, unit=unit)
    if ordinal := match["ordinal"]:
        return NumberMention(start, end, float(_RANKS.get(ordinal) or spelt_value(ordinal)), is_ordinal=True)
    return NumberMention(start, end, float(_TIMES[match["times"]]))


def _spelt_scale(count: str) -> int:
    return _SCALES.get(count.split()[-1], 1)


def _amount(count: str, part: str | None) -> float:
    """`part` is the "and a half" or the "1/2" that follows it: in "a million and a half", of a million."""
    if fraction := re.match(r"(?:a )?(half|quarter)", count):
        return _FRACTIONS[fraction[1]]
    if count[0].isalpha():
        whole, _, tenths = count.partition(" point ")
        amount = spelt_value(whole) + _SMALL.get(tenths, 0) / 10
    else:
        marks = "[. ']" if _WITH_COMMA.fullmatch(count) else "[, ']"
        amount = float(re.sub(marks, "", count).replace(",", "."))
    if not part:
        return amount
    last = part.split()[-1]
    return amount + (_FRACTIONS.get(last) or float(Fraction(last))) * _spelt_scale(count)
