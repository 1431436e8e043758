"""Words that stand for one another in names: Danish and Denmark, Bill and William, UK and United Kingdom."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path

from app.language.words import content_words, stem

LISTS = Path(__file__).parent / "lists"
_MAX_REWORDINGS = 24

Words = tuple[str, ...]


class Variants:
    def __init__(self, learned: Iterable[tuple[Words, Words]] = ()) -> None:
        self._rules: dict[str, list[tuple[Words, Words]]] = defaultdict(list)
        for said, meant in [*_listed(), *learned]:
            self._rules[stem(said[0])].append((tuple(map(stem, said)), meant))

    def __contains__(self, word: str) -> bool:
        return any(len(said) == 1 for said, _ in self._rules.get(stem(word), ()))

    def rewordings(self, phrase: Words) -> dict[Words, int]:
        """The phrase and what it may stand for, each with the number of replacements (at most two)."""
        found = {phrase: 0}
        for replacements in (1, 2):
            for wording in [wording for wording, made in found.items() if made == replacements - 1]:
                stems = tuple(map(stem, wording))
                for at, first in enumerate(stems):
                    for said, meant in self._rules.get(first, ()):
                        # Only the asker's own words are replaced, so that Bill never leads on to Wilbur.
                        own = stems[at : at + len(said)] == said and wording[at] in phrase
                        if own and len(found) < _MAX_REWORDINGS:
                            found.setdefault((*wording[:at], *meant, *wording[at + len(said) :]), replacements)
        return found


def _listed() -> Iterable[tuple[Words, Words]]:
    for path in sorted(LISTS.glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if not line.startswith("#"):
                yield from permutations(filter(None, (tuple(content_words(m)) for m in line.split("\t"))), 2)
