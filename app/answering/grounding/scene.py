"""One question, and what grounding looks up about its mentions."""

from collections.abc import Container, Iterable, Sequence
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
from app.language.words import JOINERS, content_words, stem
from app.model.labels import Role

WHOLE_NAME = 0.3  # a group this cheap has no word of the name missing
_WORD_BESIDE, _LONGER_NAME = 0.7, 1.5
_HUB = 1000  # edges, past which searching an entity's links is quicker than reading them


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
    ordinary_words: Container[str]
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

    def is_owner(self, phrase: Phrase) -> bool:
        """As Ann is in "Ann's father" and "the father of Ann"."""
        before = [word.text for word in self.words[: phrase.places[0]] if word.text != "the"]
        return before[-1:] == ["of"] or any(
            word.text == "'s" for word in self.words[phrase.places[-1] + 1 :][:1]
        )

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
        edges = {entity: self.neighbourhood.edges_of(entity)[0] for entity in entities}
        hubs = [self.has_link(entity) for entity, links in edges.items() if len(links) > _HUB]
        found = np.any(hubs, axis=0) if hubs else np.zeros(2 * len(self.graph.relations), dtype=bool)
        if small := [links for links in edges.values() if len(links) <= _HUB]:
            found[np.concatenate(small)] = True
        return found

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
        if (
            not groups
            and not fixed
            and len(self.wanted) == 1
            and phrase.role not in (Role.TITLE, Role.ANCHOR_TITLE)
        ):
            return [Group(self.costs.recast, tuple(self.wanted))]  # the one given id that is left over
        if fixed or self.wanted:
            wanted = self.wanted.union(fixed)
            chosen = [
                g._replace(entities=kept) for g in groups if (kept := tuple(wanted.intersection(g.entities)))
            ]
            return chosen if chosen or fixed else groups
        return groups

    def _with_word_beside(self, phrase: Phrase, groups: list[Group]) -> list[Group]:
        """The reader may leave out a word that the graph knows to belong: "the medicine Nobel"."""
        roles, names = self.parse.frames[0].roles, self.linker.names
        first, last = phrase.places[0], phrase.places[-1]
        after = last + 1 + (last + 1 < len(roles) and self.words[last + 1].text == "'s")
        for at in (first - 1, after):
            word = self.words[at].text.lower() if 0 <= at < len(roles) and not roles[at] else ""
            forms = names.by_stem.get(stem(word), ()) if len(word) > 3 and word not in JOINERS else ()
            shares_a_name = any(
                names.together(form, own) for form in forms for own in content_words(self.text(phrase))[-1:]
            )
            if shares_a_name and not self.parse.matcher.is_relation_wording(word):
                longer = self._link(phrase | Phrase(phrase.role, (at,)))
                if longer := [group for group in longer if group.cost <= groups[0].cost + _LONGER_NAME]:
                    shorter = [g._replace(cost=max(g.cost, longer[0].cost) + _WORD_BESIDE) for g in groups]
                    return sorted(longer + shorter)
        return groups

    def _link_without_spare_word(self, phrase: Phrase) -> list[Group]:
        """As in "the Tate museum". The last word of a title is never spare."""
        *rest, last = phrase.places
        if (
            not rest
            or phrase.role in (Role.TITLE, Role.ANCHOR_TITLE)
            or self.words[last].text not in self.ordinary_words
        ):
            return []
        groups = self._link(Phrase(phrase.role, tuple(rest)))
        return [g._replace(cost=g.cost + self.costs.spare_word) for g in groups if g.cost <= WHOLE_NAME]
