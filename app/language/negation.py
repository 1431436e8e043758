"""How far a question's denial reaches."""

from collections.abc import Sequence

from app.language.linking import Span
from app.language.tokens import Word
from app.language.words import AUXILIARIES, GRAMMAR


def is_beyond_denial(span: Span, words: Sequence[Word]) -> bool:
    """As Elm Court is in "which units in Elm Court are not let" and "which are vacant in Elm Court".

    The subject of a later clause is not: "products Cedar has never ordered".
    """
    start, end = span
    before = words[start - 1] if start else None
    if not any(map(_denies, words)) and before and before.text in ("in", "at"):
        return True
    verbs = (at for at, word in enumerate(words) if word.text in (*AUXILIARIES, "that") or _denies(word))
    verb = next(verbs, len(words) + 1)
    return end < verb or (end == verb and not (before and before.key and before.text not in GRAMMAR))


def _denies(word: Word) -> bool:
    return word.text in ("not", "never", "no", "without") or word.text.endswith("n't")
