"""The names in the tables, indexed by their spelling and by their words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.garbage import without_collections
from app.language.typos import Speller
from app.language.words import JOINERS, content_words, spelling, stem, words
from app.tables.facts import Facts

# Where the head of a name ends: "Senator | from Ohio", "Police | (Kenya)", "Minister |, Home Office".
_TAIL = re.compile(r"\s(?:of|for|from|at|in|to|on)\s|[,(:]| [-–] ", re.IGNORECASE)
_CODE = re.compile(r"\b[A-Z]{3}\b|^[A-Za-z]{3}$")
_INDEXED_CHARACTERS = 300  # of a long note


class Name(NamedTuple):
    entity: int
    words: tuple[str, ...]  # without joiners
    head: int  # how many of them come before the tail
    is_alias: bool


class NameIndex:
    """Only entities that are in some row can be found. A name is known by its place in `names`."""

    def __init__(self, facts: Facts, learned_aliases: Iterable[tuple[int, str]] = ()) -> None:
        self.names: list[Name] = []
        self.spelled: dict[str, list[int]] = defaultdict(list)
        self.by_word: dict[str, set[int]] = defaultdict(set)
        self.by_initials: dict[str, set[int]] = defaultdict(set)
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        self.by_opening: dict[str, list[str]] = defaultdict(list)
        self.codes: set[str] = set()  # three letters that may be short for a word: "ITA", "Eng"
        self.speller = Speller()
        self._aliases: dict[int, list[str]] = defaultdict(list)
        for entity, alias in [*facts.aliases, *learned_aliases]:
            self._aliases[entity].append(alias)
        self._indexed = np.zeros(0, dtype=bool)
        self.take_up(facts)

    @without_collections()
    def take_up(self, facts: Facts) -> None:
        """Adds the entities that have their first rows in `facts`."""
        self.facts = facts
        in_rows = facts.named_in(c for table in facts.tables for c in table.columns if c.holds_entities)
        in_rows[list(facts.members)] = False  # a list is found by its members
        is_new = in_rows > np.pad(self._indexed, (0, len(in_rows) - len(self._indexed)))
        self._indexed = in_rows
        for entity in np.flatnonzero(is_new).tolist():
            self._add(entity, facts.labels[entity][:_INDEXED_CHARACTERS], is_alias=False)
            for alias in self._aliases.get(entity, ()):
                self._add(entity, alias, is_alias=True)

    def _add(self, entity: int, text: str, is_alias: bool) -> None:
        all_words, number = words(text), len(self.names)
        content = tuple(word for word in all_words if word not in JOINERS) or tuple(all_words)
        if all_words[-1:] == ["a"] and len(all_words) > 1:  # "Group A"
            content += ("a",)
        tail = _TAIL.search(text)
        head = (len(content_words(text[: tail.start()])) if tail else 0) or len(content)
        self.names.append(Name(entity, content, head, is_alias))
        self.spelled[spelling(text)].append(number)
        self.codes.update(map(str.lower, _CODE.findall(text)))
        for word in content:
            if word not in self.by_word:
                self.by_stem[stem(word)].append(word)
                if word.isalpha():
                    self.by_opening[word[:3]].append(word)
                    self.speller.add(word)
            self.by_word[word].add(number)
        if 1 < len(content) < 8:
            for run in (content, content[:head], [word for word in all_words if word != "the"]):
                if len(run) > 1:
                    self.by_initials[initials_of(run)].add(number)


def initials_of(run: Iterable[str]) -> str:
    return "".join([word[0] for word in run])
