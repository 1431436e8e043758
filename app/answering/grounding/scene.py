"""One question, and what grounding looks up about its mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from app.answering.grounding.costs import Costs
from app.answering.parsing import Parse
from app.answering.reading import Pattern, Slot
from app.graph.graph import Graph, Ints, Side
from app.graph.neighbourhood import Neighbourhood
from app.language.linking import Group, Linker
from app.language.masking import Word
from app.language.placeholders import NAME
from app.language.words import JOINERS, stem
from app.model.labels import Role

WHOLE_NAME = 0.3  # a group this cheap has no word of the name missing
_WORD_BESIDE = 0.7


class Phrase(NamedTuple):
    """Words that the reader takes for one mention."""

    role: Role
    places: tuple[int, ...]  # of its words

    def __or__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.role, tuple(sorted(self.places + other.places)))


class Mention(NamedTuple):
    phrase: Phrase
    group: Group
    slot: Slot  # the members of the group that the reading uses


class Obstacle(NamedTuple):
    """Why a frame leads to no reading."""

    message: str
    unknown: Phrase | None = None


@dataclass
class Scene:
    question: str
    words: list[Word]
    parse: Parse
    neighbourhood: Neighbourhood
    linker: Linker
    costs: Costs
    as_of: int
    wanted: frozenset[int] = frozenset()  # entities that the asker gave, but that no words spell
    breadth: int = 8  # how many groups of a mention, and links of a clause, are tried
    _groups: dict[tuple[int, ...], list[Group]] = field(default_factory=dict)
    _links: dict[int, np.ndarray] = field(default_factory=dict)

    @property
    def graph(self) -> Graph:
        return self.neighbourhood.graph

    def text(self, phrase: Phrase) -> str:
        words, first, last = self.words, phrase.places[0], phrase.places[-1]
        if all(at in phrase.places or words[at].text in JOINERS for at in range(first, last)):
            return self.question[words[first].start : words[last].end]
        return " ".join(self.question[words[at].start : words[at].end] for at in phrase.places)

    def groups(self, phrase: Phrase) -> list[Group]:
        if phrase.places not in self._groups:
            groups = self._link(phrase) or self._link_without_spare_word(phrase)
            self._groups[phrase.places] = self._with_word_beside(phrase, groups) if groups else groups
        return self._groups[phrase.places]

    def has_link(self, entity: int) -> np.ndarray:
        """For each link, whether `entity` has a fact there."""
        if entity not in self._links:
            links = self.neighbourhood.edges_of(entity)[0]
            bounds = links.searchsorted(np.arange(2 * len(self.graph.relations) + 1, dtype=np.int32))
            self._links[entity] = bounds[1:] > bounds[:-1]
        return self._links[entity]

    def any_has_link(self, entities: Sequence[int]) -> np.ndarray:
        if len(entities) == 1:
            return self.has_link(entities[0])
        links = np.concatenate([self.neighbourhood.edges_of(entity)[0] for entity in entities])
        return np.bincount(links, minlength=2 * len(self.graph.relations)) > 0

    def strangers(self, entities: Sequence[int], end: int) -> np.ndarray:
        """For each link of a holder, whether none of them ever stands there (`end` 0) or opposite (1)."""
        has_link = self.any_has_link(entities)
        return ~(has_link.reshape(-1, 2)[:, ::-1].ravel() if end else has_link)

    def facts(self, entities: Iterable[int], relation: int, side: Side) -> Ints:
        return self.graph.facts(self.neighbourhood.fact_numbers(entities, relation, side))

    def partners(self, entities: Iterable[int], relation: int, side: Side) -> set[int]:
        """The entities at the other end of their facts."""
        return set(self.facts(entities, relation, side)[:, side.other.column].tolist())

    def joins(self, pattern: Pattern) -> bool:
        """Whether some fact joins the two slots."""
        assert pattern.subject and pattern.object
        ends = {Side.SUBJECT: pattern.subject.entities, Side.OBJECT: pattern.object.entities}
        near = min(Side, key=lambda side: self.graph.degree(ends[side][0]))
        sides = Side if pattern.mutual else [near]
        return any(
            not self.partners(ends[near], pattern.relation, s).isdisjoint(ends[near.other]) for s in sides
        )

    def slot(self, entities: Sequence[int], phrase: Phrase | None = None) -> Slot:
        """One entity goes by its label, and a class by the words for it."""
        is_class = phrase is not None and len(entities) > 1
        return Slot(
            tuple(entities), self.text(phrase) if phrase and is_class else self.graph.labels[entities[0]]
        )

    def unknown(self, phrase: Phrase) -> Obstacle:
        return Obstacle(f'"{self.text(phrase)}" is not a name in this graph.', phrase)

    def _link(self, phrase: Phrase) -> list[Group]:
        fixed = [entity for at in phrase.places if (entity := self.words[at].fixed) is not None]
        if fixed:
            others = [at for at in phrase.places if self.words[at].text not in JOINERS]
            if len(others) == 1:
                return [Group(0.0, tuple(fixed))]
        groups = self.linker.link(self.text(phrase))
        if fixed or self.wanted:
            wanted = self.wanted.union(fixed)
            chosen = [
                g._replace(entities=kept) for g in groups if (kept := tuple(wanted.intersection(g.entities)))
            ]
            return chosen if chosen or fixed else groups
        return groups

    def _with_word_beside(self, phrase: Phrase, groups: list[Group]) -> list[Group]:
        """The reader may leave out a word that the graph knows to belong: "the medicine Nobel"."""
        roles, names, places = self.parse.frames[0].roles, self.linker.names, phrase.places
        after = places[-1] + 1 + (places[-1] + 1 < len(roles) and self.words[places[-1] + 1].text == "'s")
        for at in (places[0] - 1, after):
            word = self.words[at].text.lower() if 0 <= at < len(roles) and not roles[at] else ""
            if (
                len(word) > 3
                and word not in JOINERS
                and stem(word) in names.by_stem
                and not self.parse.matcher.is_relation_wording(word)
            ):
                longer = [
                    g
                    for g in self._link(phrase | Phrase(phrase.role, (at,)))
                    if g.cost <= groups[0].cost + 1.5
                ]
                if longer:
                    shorter = [g._replace(cost=max(g.cost, longer[0].cost) + _WORD_BESIDE) for g in groups]
                    return sorted(longer + shorter)
        return groups

    def _link_without_spare_word(self, phrase: Phrase) -> list[Group]:
        last = self.words[phrase.places[-1]].text
        is_title = phrase.role in (Role.TITLE, Role.ANCHOR_TITLE)
        if (
            len(phrase.places) < 2
            or is_title
            or last == NAME
            or not (last.islower() and self.linker.is_word(last))
        ):
            return []
        groups = self._link(Phrase(phrase.role, phrase.places[:-1]))
        return [g._replace(cost=g.cost + self.costs.spare_word) for g in groups if g.cost <= WHOLE_NAME]
