"""A graph of dated facts, as arrays that can be memory-mapped."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.tables.identity import fact_id, fold, key_of_id
from app.tables.time import Interval, Period

Ints = NDArray[np.int32]

# The columns of a fact. Each end of its interval is a Period.
SUBJECT, RELATION, OBJECT, START_FIRST, START_LAST, END_FIRST, END_LAST, SOURCE_ROW = range(8)


class Side(IntEnum):
    SUBJECT = 0
    OBJECT = 1

    @property
    def other(self) -> "Side":
        return Side.SUBJECT if self else Side.OBJECT

    @property
    def column(self) -> int:
        return OBJECT if self else SUBJECT


class Kind(StrEnum):
    STATE = "state"
    EVENT = "event"


@dataclass(frozen=True)
class Relation:
    id: str
    label: str
    kind: Kind
    synonyms: tuple[str, ...] = ()
    # The share of its entities that stand on both sides. Near 0, an entity's facts show which way
    # round a question is meant; otherwise only the wording can.
    two_way: float = 0.0


def link_of(relation: int, side: Side) -> int:
    """A relation as seen from the entity on `side`."""
    return 2 * relation + side


def interval_of(fact: Sequence[int]) -> Interval:
    return Interval(Period(fact[START_FIRST], fact[START_LAST]), Period(fact[END_FIRST], fact[END_LAST]))


def two_way_share(facts: Ints) -> float:
    """`Relation.two_way`, from that relation's facts."""
    subjects, objects = np.unique(facts[:, SUBJECT]), np.unique(facts[:, OBJECT])
    both = len(np.intersect1d(subjects, objects, assume_unique=True))
    return round(both / max(len(subjects) + len(objects) - both, 1), 4)


@lru_cache(maxsize=1 << 16)
def _iso(first: int, last: int) -> str | None:
    period = Period(first, last)
    return period.iso() if period.dated else None


@dataclass(eq=False)
class Graph:
    """Entities, relations and facts are known by their position in these lists and arrays."""

    version: str  # differs whenever any answer could
    entity_ids: list[str] = field(repr=False)
    labels: list[str] = field(repr=False)
    aliases: list[tuple[int, str]] = field(repr=False)
    relations: list[Relation]
    table: Ints = field(repr=False)  # (facts, 8)
    offsets: Ints = field(repr=False)  # (entities + 1,): each entity's stretch of `index`
    index: Ints = field(repr=False)  # (2, 2 * facts): link and fact number, by entity, link and start
    keys: NDArray[np.uint64] = field(repr=False)  # (facts,): what each fact's id is made of
    key_order: Ints = field(repr=False)  # (facts,): fact numbers, by key

    def edges(self, entity: int) -> Ints:
        """(2, n): the link and number of every fact that touches `entity`, sorted by link."""
        return self.index[:, self.offsets[entity] : self.offsets[entity + 1]]

    def degree(self, entity: int) -> int:
        return self.edges(entity).shape[1]

    def facts(self, numbers: Ints) -> Ints:
        """(n, 8): the facts with these numbers."""
        return self.table.take(numbers, axis=0)

    def fact_numbers(self, relation: int | None = None) -> Ints:
        """The numbers of all current facts, or of one relation's."""
        if relation is None:
            return np.arange(len(self.table), dtype=np.int32)
        return np.flatnonzero(self.table[:, RELATION] == relation).astype(np.int32)

    def fact(self, number: int) -> list[int]:
        return self.table[number].tolist()

    def fact_id(self, number: int) -> str:
        return fact_id(self.keys.item(number))

    def fact_number(self, id: str) -> int | None:
        key = key_of_id(id)
        return None if key is None else self.fact_with_key(key)

    def fact_with_key(self, key: int) -> int | None:
        """The current fact that says what `identity.fact_key` made `key` of."""
        place = bisect_left(self.key_order, key, key=self.keys.item)
        found = place < len(self.keys) and self.keys.item(self.key_order[place]) == key
        return self.key_order.item(place) if found else None

    def describe_fact(self, number: int) -> dict[str, Any]:
        """A fact as users see it. One that was added by an edit has no source row."""
        subject, relation, object_, start_first, start_last, end_first, end_last, row = self.fact(number)
        return {
            "id": self.fact_id(number),
            "source_row": row or None,
            "subject": self.labels[subject],
            "relation": self.relations[relation].label,
            "object": self.labels[object_],
            "start": _iso(start_first, start_last),
            "end": _iso(end_first, end_last),
        }

    def entity_number(self, id: str) -> int | None:
        return self._entity_numbers.get(id)

    def entities_labelled(self, name: str) -> tuple[int, ...]:
        """The entities with this label, whatever its letter case and spacing."""
        return tuple(self._namesakes.get(fold(name), ()))

    def entities_called(self, name: str) -> tuple[int, ...]:
        """By id, or else by label."""
        number = self.entity_number(name)
        return self.entities_labelled(name) if number is None else (number,)

    def relation_number(self, name: str) -> int | None:
        """By id, or else by label, whatever its letter case and spacing."""
        for number, relation in enumerate(self.relations):
            if relation.id == name:
                return number
        folded = fold(name)
        return next((n for n, relation in enumerate(self.relations) if fold(relation.label) == folded), None)

    @cached_property
    def _entity_numbers(self) -> dict[str, int]:
        return {id: number for number, id in enumerate(self.entity_ids)}

    @cached_property
    def _namesakes(self) -> dict[str, list[int]]:
        namesakes: dict[str, list[int]] = {}
        for number, label in enumerate(self.labels):
            namesakes.setdefault(fold(label), []).append(number)
        return namesakes


def index_facts(table: Ints, entity_count: int) -> tuple[Ints, Ints]:
    """The `offsets` and `index` of a Graph."""
    entities = np.concatenate([table[:, SUBJECT], table[:, OBJECT]])
    links = np.concatenate([2 * table[:, RELATION] + side for side in Side])
    order = np.lexsort((np.tile(table[:, START_FIRST], 2), links, entities))
    offsets = np.concatenate([[0], np.bincount(entities, minlength=entity_count).cumsum()])
    return offsets.astype(np.int32), np.stack([links[order], order % max(len(table), 1)]).astype(np.int32)
