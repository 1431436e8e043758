"""Splits a question into words, in the way that names are split."""

import re
from typing import NamedTuple

from app.language.words import JOINERS, fold, spelling

_RUN = r"(?:[^\W_][\u0300-\u036f]*)+"  # an accent may be a character of its own, after its letter
_TOKEN = re.compile(
    r"(?<![\w'’])[^\W\d_](?:\. ?[^\W\d_](?![\w'’]))+\.?"  # initials
    rf"|\d+(?:\.\d+)+|{_RUN}(?:['’](?![sS]\b){_RUN})*[+#]*|['’][sS]\b|[^\s?.!_\"“”\u0300-\u036f]"
)


class Word(NamedTuple):
    text: str  # in lower case
    start: int
    end: int
    key: str  # as names are indexed; empty for punctuation and the words that only join others
    is_capital: bool


def split_words(question: str) -> list[Word]:
    found = list(_TOKEN.finditer(question))
    # In capitals throughout, or in a headline, capitals do not mark names.
    is_cased = any(match[0].islower() for match in found)
    words = []
    for place, match in enumerate(found):
        text = fold(match[0])
        key = "" if text in JOINERS or text in ("'s", "&") else spelling(text)
        is_capital = is_cased and (match[0][0].isupper() if place else match[0].isupper())
        words.append(Word(text, *match.span(), key or text * (text == "a" and is_capital), is_capital))
    return words
