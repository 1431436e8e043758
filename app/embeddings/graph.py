"""The triples that the rows give, dated in days: what the paper's model sees of the facts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from app.tables.facts import Facts
from app.tables.table import BLANK, Ints, Longs, Table, Type
from app.tables.time import DAY, FOREVER, UNKNOWN, Period

# The columns of a triple. Each end of its interval has a first and a last day.
SUBJECT, RELATION, OBJECT, START_FIRST, START_LAST, END_FIRST, END_LAST = range(7)
FAR_DAY = FOREVER // DAY


class Side(IntEnum):
    SUBJECT = 0
    OBJECT = 1

    @property
    def other(self) -> "Side":
        return Side.SUBJECT if self else Side.OBJECT

    @property
    def column(self) -> int:
        return OBJECT if self else SUBJECT


class Relation(NamedTuple):
    id: str
    label: str
    synonyms: tuple[str, ...]


def link_of(relation: int, side: Side) -> int:
    """A relation as seen from the entity on `side`."""
    return 2 * relation + side


def period_of(first_day: int, last_day: int) -> Period:
    return Period(first_day * DAY, min((last_day + 1) * DAY - 1, FOREVER))


@dataclass(eq=False)
class Graph:
    """Its entities have the numbers that they have in `facts`."""

    facts: Facts
    relations: list[Relation]
    triples: Ints = field(repr=False)  # (triples, 7), distinct and sorted, so the order of rows is no matter
    offsets: Ints = field(repr=False)  # (entities + 1,): each entity's stretch of `index`
    index: Ints = field(repr=False)  # (2, 2 * triples): link and triple, by entity, link and start

    @classmethod
    def of(cls, facts: Facts) -> "Graph":
        by_id = {relation.id: relation for table in facts.tables for relation, *_ in _pairs(table)}
        relations = sorted(by_id.values())
        numbers = {relation.id: number for number, relation in enumerate(relations)}
        parts = [triples_of(facts, table, table.rows, numbers) for table in facts.tables]
        triples = np.concatenate([np.empty((0, 7), np.int32), *parts])
        triples = triples[np.lexsort(triples.T[::-1])]
        triples = triples[np.diff(triples, axis=0, prepend=BLANK).any(axis=1)]
        return cls(facts, relations, triples, *_index(triples, len(facts.entity_ids)))

    def edges(self, entity: int) -> Ints:
        """(2, n): the link and number of every triple that touches `entity`, sorted by link."""
        return self.index[:, self.offsets[entity] : self.offsets[entity + 1]]

    def degree(self, entity: int) -> int:
        return self.edges(entity).shape[1]


def _pairs(table: Table) -> Iterator[tuple[Relation, int, int]]:
    """Each relation of a table, with the columns of its subject and its object."""
    if table.relation_id is not None:
        relation = Relation(table.relation_id, table.name, table.synonyms)
        yield relation, 0, 1 if table.columns[1].holds_entities else 0
    elif table.columns and table.columns[table.subject].holds_entities:
        names = [place for place, column in enumerate(table.columns) if column.type is Type.NAME]
        others = [place for place in names if place != table.subject]
        # A list of names with nothing beside them still says when each was.
        for place in others or [table.subject]:
            column = table.columns[place]
            yield Relation(column.name, column.name, column.synonyms), table.subject, place


def triples_of(facts: Facts, table: Table, rows: Ints, relation_numbers: dict[str, int]) -> Ints:
    """(n, 7): what those rows give, for the relations that have a number."""
    days, parts = _in_days(table.times[rows]), [np.empty((0, 7), np.int32)]
    for relation, *places in _pairs(table):
        if relation.id in relation_numbers:
            subjects, objects = (table.columns[place].cells[rows] for place in places)
            relations = np.full(len(rows), relation_numbers[relation.id], np.int32)
            triples = np.column_stack([subjects, relations, objects, days])
            parts.append(triples[(subjects != BLANK) & (objects != BLANK)])
    triples = np.concatenate(parts, dtype=np.int32)
    if facts.members:
        for column in SUBJECT, OBJECT:
            triples = _with_each_member(triples, column, facts.members)
    return triples


def _in_days(times: Longs) -> Ints:
    """An end with one bound, as "before 1200" has, lies at no time step, so it counts as unknown."""
    ends = times.reshape(-1, 2)
    unbounded = (ends[:, 0] <= -FOREVER) | ((ends[:, 1] >= FOREVER) & (ends[:, 0] < FOREVER))
    return (np.where(unbounded[:, None], UNKNOWN, ends) // DAY).astype(np.int32).reshape(-1, 4)


def _with_each_member(triples: Ints, column: int, members: dict[int, tuple[int, ...]]) -> Ints:
    """A cell that lists several names gives a triple for each."""
    is_list = np.isin(triples[:, column], list(members))
    listed = [members[entity] for entity in triples[is_list, column].tolist()]
    spread = triples[is_list].repeat([len(each) for each in listed], axis=0)
    spread[:, column] = [member for each in listed for member in each]
    return np.concatenate([triples[~is_list], spread])


def _index(triples: Ints, entity_count: int) -> tuple[Ints, Ints]:
    entities = np.concatenate([triples[:, SUBJECT], triples[:, OBJECT]])
    links = np.concatenate([2 * triples[:, RELATION] + side for side in Side])
    order = np.lexsort((np.tile(triples[:, START_FIRST], 2), links, entities))
    offsets = np.concatenate([[0], np.bincount(entities, minlength=entity_count).cumsum()])
    return offsets.astype(np.int32), np.stack([links[order], order % max(len(triples), 1)]).astype(np.int32)
