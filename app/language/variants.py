"""Words that stand for one another in names: Danish and Denmark, Bill and William, UK and United Kingdom."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from app.language.words import content_words, stem

LISTS = Path(__file__).parent / "lists"

Words = tuple[str, ...]


class Rewording(NamedTuple):
    said: Words
    meant: Words


class Variants:
    def __init__(self, learned: Iterable[Rewording] = ()) -> None:
        self._rules: dict[str, list[Rewording]] = defaultdict(list)
        for rule in [*_listed(), *learned]:
            self._rules[stem(rule.said[0])].append(rule._replace(said=tuple(map(stem, rule.said))))

    def at(self, stems: Sequence[str]) -> list[Rewording]:
        """The rewordings of the first word of `stems`, or of its first few."""
        return [rule for rule in self._rules.get(stems[0], ()) if tuple(stems[: len(rule.said)]) == rule.said]


@cache
def _listed() -> list[Rewording]:
    lines = [line for path in sorted(LISTS.glob("*.txt")) for line in path.read_text("utf-8").splitlines()]
    groups = ([tuple(content_words(form)) for form in line.split("\t")] for line in lines if line[:1] != "#")
    return [Rewording(*pair) for group in groups for pair in permutations(filter(None, group), 2)]
