"""Words that stand for one another in names: Danish and Denmark, Bill and William, UK and United Kingdom."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from app.language.words import content_words, stem

LISTS = Path(__file__).parent / "lists"
_MAX_REWORDINGS = 24

Words = tuple[str, ...]


class Rewording(NamedTuple):
    said: Words
    meant: Words
    cost: float = 0.15


class Variants:
    def __init__(self, learned: Iterable[Rewording] = ()) -> None:
        self._rules: dict[str, list[Rewording]] = defaultdict(list)
        for rule in [*(Rewording(*pair) for pair in _listed()), *learned]:
            self._rules[stem(rule.said[0])].append(rule._replace(said=tuple(map(stem, rule.said))))

    def __contains__(self, word: str) -> bool:
        return any(len(rule.said) == 1 for rule in self._rules.get(stem(word), ()))

    def rewordings(self, phrase: Words) -> dict[Words, float]:
        """The phrase and what it may stand for, each with its cost. A replacement is never replaced again."""
        stems = tuple(map(stem, phrase))
        # For each position, the ways to word the phrase from there on.
        tails: list[dict[Words, float]] = [{} for _ in phrase] + [{(): 0.0}]
        for at in reversed(range(len(phrase))):
            rules = [
                rule
                for rule in self._rules.get(stems[at], ())
                if stems[at : at + len(rule.said)] == rule.said
            ]
            options = sorted(
                (cost + more, meant + tail)
                for said, meant, cost in [Rewording(phrase[at : at + 1], phrase[at : at + 1], 0.0), *rules]
                for tail, more in tails[at + len(said)].items()
            )
            tails[at] = {wording: cost for cost, wording in reversed(options[:_MAX_REWORDINGS])}
        return tails[0]


def _listed() -> Iterable[tuple[Words, Words]]:
    for path in sorted(LISTS.glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if not line.startswith("#"):
                yield from permutations(filter(None, (tuple(content_words(m)) for m in line.split("\t"))), 2)
