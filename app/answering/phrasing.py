"""Puts a relation's label between its subject and its object, as nearly in English as the label allows."""

import re
from functools import lru_cache

from app.language.words import JOINERS

_SEPARATOR = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")
_IRREGULAR_PAST = frozenset(
    {"held", "won", "led", "ran", "wrote", "drove", "built", "bought", "sold", "made", "gave", "took", "met"}
    | {"lost", "beat", "left", "flew", "taught", "sang", "had", "has", "was", "is"}
)


def label_words(label: str) -> list[str]:
    """`headOf` and `head_of` are "head of"."""
    return _SEPARATOR.sub(" ", label).split() or [label]


@lru_cache(4096)
def as_verb(label: str) -> str | None:
    """ "signed", "was CEO of", "held the position"; None for a label such as "spouse" that has no verb."""
    words = label_words(label)
    first, last = words[0].lower(), words[-1].lower()
    text = " ".join(word if word.isupper() else word.lower() for word in words)
    if _is_past(first):
        return f"was {text}" if last == "by" else text
    if len(words) == 2 and _is_past(last):
        return f"{last} the {first}"
    if last in JOINERS and not first.endswith("s"):
        return f"was {text}"
    return text if last in JOINERS else None


def _is_past(word: str) -> bool:
    return word.endswith("ed") or word in _IRREGULAR_PAST
