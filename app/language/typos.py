"""Finds the words that a mistyped one may stand for."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

_MOST_MATCHES = 20


class Speller:
    def __init__(self, words: Iterable[str] = ()) -> None:
        self._by_length: dict[int, list[str]] = defaultdict(list)
        for word in words:
            self.add(word)

    def add(self, word: str) -> None:
        self._by_length[len(word)].append(word)

    def near(self, word: str, edits: int = 1) -> list[str]:
        """A swap of two neighbouring letters is one edit."""
        return [
            near
            for length in range(len(word) - edits, len(word) + edits + 1)
            for near, _, _ in process.extract(
                word,
                self._by_length.get(length, ()),
                scorer=OSA.distance,
                score_cutoff=edits,
                limit=_MOST_MATCHES,
            )
        ]
