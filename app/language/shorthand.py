"""Signs that stand for words: ">= 5", "5+" and "w/o". The parser reads the words."""

import re
from typing import NamedTuple

from app.language.numbers import HEDGE
from app.language.tokens import Word, split_words

# Before an amount, and before a date.
_COMPARISONS = {
    ">": ("more than", "after"),
    "<": ("less than", "before"),
    **dict.fromkeys((">=", "=>", "≥"), ("at least", "since")),
    **dict.fromkeys(("<=", "=<", "≤"), ("at most", "until")),
    **dict.fromkeys(("!=", "<>", "≠"), ("other than", "other than")),
}
_HEDGED = ("", "around")  # "about 300" is one amount, which knows that it is rough
_OTHERS = {"+": "or more", "..": "to", "w/": "with", "w/o": "without", "b/w": "between", "excl": "excluding"}
_OTHERS |= {"pre-": "before", "post-": "after"}
_SHORTHAND = re.compile(
    r"(?<![-=<>])(?:[<>!]=|=[<>]|<>|[<>≥≤≠])(?= ?[-\w$£€¥₹])"
    r"|(?:(?<=\d)|(?<=\d[km%]))\+(?!\+| ?\d)|(?<=\d)\.\.(?=\d)|\b(?:w/o\b|w/(?= )|b/w\b|excl\b)"
    rf"|\b(?:pre|post)-(?=\d)|{HEDGE.pattern}",
    re.IGNORECASE | re.ASCII,
)


class Shorthand(NamedTuple):
    start: int
    end: int
    sign: str


def find_shorthand(text: str) -> list[Shorthand]:
    return [Shorthand(*match.span(), match[0].lower()) for match in _SHORTHAND.finditer(text)]


def written_out(text: str, found: list[Shorthand], date_starts: set[int]) -> list[Word]:
    """The words of `text`. Those that a sign stands for all have its place."""
    words = []
    for start, end, sign in found:
        is_of_date = not date_starts.isdisjoint((end, end + 1))
        meaning = _OTHERS.get(sign) or _COMPARISONS.get(sign, _HEDGED)[is_of_date]
        words += [word._replace(start=start, end=end) for word in split_words(meaning)]
        text = text[:start] + " " * (end - start) + text[end:]
    return sorted(split_words(text) + words, key=lambda word: word.start)
