"""A graph of dated facts, as arrays that can be memory-mapped."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

import numpy as np
from numpy.typing import NDArray

from app.graph.time import Interval, Period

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


@dataclass
class Graph:
    """Entities, relations and facts are known by their position in these lists and arrays."""

    version: str  # differs whenever any answer could
    entity_ids: list[str]
    labels: list[str]
    aliases: list[tuple[int, str]]
    relations: list[Relation]
    table: Ints = field(repr=False)  # (facts, 8)
    offsets: Ints = field(repr=False)  # (entities + 1,): each entity's stretch of `index`
    index: Ints = field(repr=False)  # (2, 2 * facts): link and fact number, by entity, link and start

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


def index_facts(table: Ints, entity_count: int) -> tuple[Ints, Ints]:
    """The `offsets` and `index` of a Graph."""
    entities = np.concatenate([table[:, SUBJECT], table[:, OBJECT]])
    links = np.concatenate([2 * table[:, RELATION] + side for side in Side])
    order = np.lexsort((np.tile(table[:, START_FIRST], 2), links, entities))
    offsets = np.concatenate([[0], np.bincount(entities, minlength=entity_count).cumsum()])
    return offsets.astype(np.int32), np.stack([links[order], order % max(len(table), 1)]).astype(np.int32)
