"""Finds the numbers in a question: amounts, ordinals and lengths of time."""

import re
from typing import NamedTuple

from app.tables.time import DAY, HOUR, MINUTE


class NumberMention(NamedTuple):
    start: int
    end: int
    value: float  # as written: 3 for "3 years", 15 for "15%"; the seconds of a clock amount
    is_ordinal: bool = False
    seconds: float | None = None  # of a length of time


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
_SCALES |= {"trillion": 10**12, "k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
_RANKS = {"penultimate": 2, "hundredth": 100, "thousandth": 1000}
_YEAR = 365.2425 * DAY
_SECONDS = {"second": 1, "sec": 1, "minute": MINUTE, "min": MINUTE, "hour": HOUR, "hr": HOUR, "h": HOUR}
_SECONDS |= {"day": DAY, "week": 7 * DAY, "wk": 7 * DAY, "fortnight": 14 * DAY}
_LENGTHS = _SECONDS | {"month": _YEAR / 12, "year": _YEAR, "yr": _YEAR, "decade": 10 * _YEAR}
_LENGTHS |= {"century": 100 * _YEAR, "centurie": 100 * _YEAR}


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
_UNIT = _any([*_LENGTHS])
_LENGTH = re.compile(
    rf"(?P<count>{_DIGITS}|{_SPELT}|half an?(?= )|an?(?= (?!second|sec\b)))(?P<half> and a half)?[ -]?"
    rf"(?P<unit>{_UNIT})s?(?![a-z])(?P<and_half> and a half)?"
)
_ANY_LENGTH = re.sub(r"\?P<\w+>", "?:", _LENGTH.pattern)
_NUMBER = re.compile(
    r"(?<!\w)(?<!\d[.:])(?=[-+$£€¥₹#.\daefhnopstz])(?:"
    r"(?P<clock>\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{1,9})?)"
    rf"|(?P<length>{_ANY_LENGTH}(?:(?:,? and |,? ?){_ANY_LENGTH}){{0,3}})"
    rf"|(?P<ordinal>\d{{1,9}}(?:st|nd|rd|th)|{_ORDINAL_WORD}|{_any(_RANKS)})"
    rf"|(?P<sign>(?<![^\s(])(?:[-+]|minus ))?(?:(?P<currency>[$£€¥₹]) ?|#)?(?P<digits>{_DIGITS})"
    rf"(?: ?(?P<scale>{_SCALE}|[mb]n\b)|(?P<letter>[kmb])\b)?(?: ?%| ?per ?cent\b|[a-z]{{1,3}}\b(?<!\ds))?"
    rf"|(?P<spelt>{_SPELT})(?: per ?cent)?|(?P<times>{_any(_TIMES)})"
    r")(?!\w|[.:]\d)"
)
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
    matches = _NUMBER.finditer(plain_text(text))
    return [NumberMention(match.start(), match.end(), *_read(match)) for match in matches]


def _read(match: re.Match[str]) -> tuple[float, bool, float | None]:
    if match["digits"]:
        # "1500m" is more often metres than millions.
        is_metres = match["letter"] == "m" and not match["currency"] and _amount(match["digits"]) >= 50
        scale = 1 if is_metres else _SCALES.get(match["scale"] or match["letter"], 1)
        value = round(_amount(match["digits"]) * scale, 18 if scale == 1 else 6)
        return -value if match["sign"] in ("-", "minus ") else value, False, None
    if clock := match["clock"]:
        seconds = sum(float(part) * 60.0**place for place, part in enumerate(reversed(clock.split(":"))))
        return seconds, False, seconds
    if match["length"]:
        parts = [
            (_amount(part["count"]) + 0.5 * bool(part["half"] or part["and_half"]), _LENGTHS[part["unit"]])
            for part in _LENGTH.finditer(match["length"])
        ]
        seconds = sum(count * unit for count, unit in parts)
        return parts[0][0] if len(parts) == 1 else seconds / parts[0][1], False, seconds
    if ordinal := match["ordinal"]:
        return float(_RANKS.get(ordinal) or spelt_value(ordinal)), True, None
    return float(_TIMES[match["times"]] if match["times"] else spelt_value(match["spelt"])), False, None


def _amount(text: str) -> float:
    if text.startswith("half"):
        return 0.5
    if text[0].isalpha():
        return float(spelt_value(text))
    marks = "[. ']" if _WITH_COMMA.fullmatch(text) else "[, ']"
    return float(re.sub(marks, "", text).replace(",", "."))
