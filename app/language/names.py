"""The graph's names, indexed by their spelling and by their words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.embeddings.graph import OBJECT, SUBJECT, Graph
from app.language.typos import Speller
from app.language.words import JOINERS, content_words, spelling, stem, words

# Where the head of a name ends: "Senator | from Ohio", "Police | (Kenya)", "Minister |, Home Office".
_TAIL = re.compile(r"\s(?:of|for|from|at|in|to|on)\s|[,(:]| [-–] ", re.IGNORECASE)


class Name(NamedTuple):
    entity: int
    text: str
    words: tuple[str, ...]  # without joiners
    head: int  # how many of them come before the tail
    aside: int  # and how many before a bracket, as in "Police (Kenya)", which is not Kenya


class NameIndex:
    """Every name can be found by its whole spelling; those of entities with facts also by their words."""

    def __init__(self, graph: Graph, learned_aliases: Iterable[tuple[int, str]] = ()) -> None:
        self.spelled: dict[str, list[int]] = defaultdict(list)
        self.by_word: dict[str, list[Name]] = defaultdict(list)
        self.by_initials: dict[str, list[Name]] = defaultdict(list)
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        self.speller = Speller()
        self.by_opening: dict[str, list[str]] = defaultdict(list)
        self._aliases: dict[int, list[str]] = defaultdict(list)
        self._seen = 0
        self._factless: set[int] = set()
        for entity, alias in [*graph.aliases, *learned_aliases]:
            self._aliases[entity].append(alias)
        self.take_up(graph)

    def take_up(self, graph: Graph) -> None:
        """Adds the entities that are new in `graph`, or that have their first facts there."""
        self.graph = graph
        for entity in range(self._seen, len(graph.labels)):
            self._factless.add(entity)
            for key in {spelling(text) for text in self._texts(entity)} - {""}:
                self.spelled[key].append(entity)
        self._seen = len(graph.labels)
        for entity in self._with_facts(self._factless):
            self._factless.remove(entity)
            for text in self._texts(entity):
                self._add(entity, text)

    def has_facts(self, entity: int) -> bool:
        return entity not in self._factless

    def together(self, first: str, second: str) -> bool:
        """Whether some name has both words."""
        rare, other = sorted((first, second), key=lambda word: len(self.by_word.get(word, ())))
        return any(other in name.words for name in self.by_word.get(rare, ())[:500])

    def needs_a_number(self, word: str) -> bool:
        """Whether `word` is in names only with a number after it."""
        names = self.by_word.get(word, ())[:50]
        return bool(names) and all("".join(n.words[n.words.index(word) + 1 :][:1]).isdigit() for n in names)

    def _texts(self, entity: int) -> list[str]:
        return [self.graph.labels[entity], *self._aliases.get(entity, ())]

    def _with_facts(self, entities: set[int]) -> list[int]:
        if len(entities) * 20 < len(self.graph.labels) or len(entities) * 20 < len(self.graph.fact_numbers()):
            return [entity for entity in sorted(entities) if self.graph.degree(entity)]
        ends = self.graph.facts(self.graph.fact_numbers())[:, [SUBJECT, OBJECT]]
        return [entity for entity in np.flatnonzero(np.bincount(ends.ravel())).tolist() if entity in entities]

    def _add(self, entity: int, text: str) -> None:
        all_words = words(text)
        content = tuple(word for word in all_words if word not in JOINERS)
        tail = _TAIL.search(text)
        head = len(content_words(text[: tail.start()])) if tail else 0
        aside = len(content_words(text.partition("(")[0])) if "(" in text else 0
        name = Name(entity, text, content, head or len(content), aside or len(content))
        for word in set(content):
            if word not in self.by_word:
                self.by_stem[stem(word)].append(word)
                self.by_opening[word[:3]].append(word)
                self.speller.add(word)
            self.by_word[word].append(name)
        if len(content) > 1:
            without_the = [word for word in all_words if word != "the"]
            for initials in {initials_of(run) for run in (content, content[: name.head], without_the)}:
                if len(initials) > 1:
                    self.by_initials[initials].append(name)


def initials_of(run: Iterable[str]) -> str:
    return "".join([word[0] for word in run])
