"""Edits laid over a built graph, whose mapped arrays stay as they are."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from app.embeddings.graph import (
    OBJECT,
    RELATION,
    SOURCE_ROW,
    START_FIRST,
    SUBJECT,
    Graph,
    Ints,
    Kind,
    Relation,
    Side,
    link_of,
    two_way_share,
)
from app.tables.identity import fact_key, fold, name_key
from app.tables.storage.journal import Edit, Journal, Mark


def with_edits(graph: Graph, journal: Journal) -> Graph:
    """`graph` itself if it has all the journal's edits; otherwise a new graph that has them."""
    mark = graph.mark if isinstance(graph, EditedGraph) else Mark()
    if journal.end() == mark:
        return graph
    edited = graph if isinstance(graph, EditedGraph) else EditedGraph(graph)
    news = journal.since(mark)
    return with_edits(edited.built, journal) if news is None else edited.after(*news)


def key_of(graph: Graph, fact: Sequence[int]) -> int:
    ids = graph.entity_ids[fact[SUBJECT]], graph.relations[fact[RELATION]].id, graph.entity_ids[fact[OBJECT]]
    return fact_key(map(name_key, ids), fact[START_FIRST:SOURCE_ROW])


class EditedGraph(Graph):
    """New entities, relations and facts are numbered after the built ones, in the journal's order.

    A number keeps its meaning even after its fact is removed. An instance never changes, so one thread
    can answer from it while another makes the next.
    """

    def __init__(self, built: Graph) -> None:
        vars(self).update(vars(built))
        self.built = built
        self.mark = Mark()
        self._added: Ints = np.empty((0, 8), np.int32)
        self._added_ids: list[str] = []
        self._removed: set[int] = set()
        self._by_key: dict[int, int] = {}  # these two hold only current, added facts
        self._by_id: dict[str, int] = {}
        self._source_rows: dict[str, int] = {}  # by id, so that a corrected fact keeps its row
        self._new_entities: dict[str, int] = {}
        self._new_labels: dict[str, int] = {}
        self.unmatched: list[Edit] = []  # removals of facts that this build does not have
        self._owns_names = False  # the long lists of names are copied only when an entity is added
        self._edges: dict[int, Ints | None] = {}  # of the entities that edits touch; None until asked for

    def after(self, edits: Iterable[Edit], mark: Mark) -> "EditedGraph":
        graph = copy(self)
        own = "_added_ids _removed _by_key _by_id _source_rows _new_entities _new_labels _edges relations"
        for name in [*own.split(), "unmatched"]:
            setattr(graph, name, copy(getattr(self, name)))
        graph._owns_names = False
        graph.mark, graph.version = mark, f"{self.built.version}+{mark.token}"
        graph._apply(edits)
        return graph

    def edges(self, entity: int) -> Ints:
        if entity not in self._edges:
            return self.built.edges(entity)
        edges = self._edges[entity]
        if edges is None:
            edges = self._edges[entity] = self._merge_edges(entity)
        return edges

    def facts(self, numbers: Ints) -> Ints:
        numbers = np.asarray(numbers)
        facts = self.table.take(numbers, axis=0, mode="clip")
        added = numbers >= len(self.table)
        if added.any():
            facts[added] = self._added[numbers[added] - len(self.table)]
        return facts

    def fact_numbers(self, relation: int | None = None) -> Ints:
        wanted = np.full(len(self._added), True) if relation is None else self._added[:, RELATION] == relation
        added = (np.flatnonzero(wanted) + len(self.table)).astype(np.int32)
        numbers = np.concatenate([self.built.fact_numbers(relation), added])
        return numbers[self._current(numbers)]

    def fact(self, number: int) -> list[int]:
        place = number - len(self.table)
        return self.built.fact(number) if place < 0 else self._added[place].tolist()

    def fact_id(self, number: int) -> str:
        place = number - len(self.table)
        return self.built.fact_id(number) if place < 0 else self._added_ids[place]

    def fact_number(self, id: str) -> int | None:
        number = self._by_id.get(id, self.built.fact_number(id))
        return None if number in self._removed else number

    def fact_with_key(self, key: int) -> int | None:
        number = self._by_key.get(key, self.built.fact_with_key(key))
        return None if number in self._removed else number

    def entity_number(self, id: str) -> int | None:
        return self._new_entities.get(id, self.built.entity_number(id))

    def entities_labelled(self, name: str) -> tuple[int, ...]:
        new = self._new_labels.get(fold(name))
        return self.built.entities_labelled(name) + (() if new is None else (new,))

    def changes(self) -> tuple[list[int], list[int]]:
        """The numbers of the current facts that edits made, and of the built facts that they removed."""
        removed = (n for n in self._removed if n < len(self.table) and self.keys.item(n) not in self._by_key)
        return list(self._by_id.values()), sorted(removed)

    def _apply(self, edits: Iterable[Edit]) -> None:
        new_facts = []
        for edit in edits:
            subject = self._entity(edit.subject_id, edit.subject, edit.holds)
            relation = self._relation(edit)
            object_ = self._entity(edit.object_id, edit.object, edit.holds)
            if subject is None or relation is None or object_ is None:
                self.unmatched.append(edit)
                continue
            fact = [subject, relation, object_, *edit[-4:]]
            key = key_of(self, fact)
            self._edges[subject] = self._edges[object_] = None
            if not edit.holds and self.fact_with_key(key) is None:
                self.unmatched.append(edit)
            self._remove(key, edit.fact_id)
            if edit.holds:
                self._by_key[key] = self._by_id[edit.fact_id] = len(self.table) + len(self._added_ids)
                self._added_ids.append(edit.fact_id)
                new_facts.append([*fact, self._source_rows.get(edit.fact_id, 0)])
        self._added = np.concatenate([self._added, np.array(new_facts, np.int32).reshape(-1, 8)])
        for number in {fact[RELATION] for fact in new_facts if fact[RELATION] >= len(self.built.relations)}:
            share = two_way_share(self._added[self._added[:, RELATION] == number])
            self.relations[number] = replace(self.relations[number], two_way=share)

    def _remove(self, key: int, id: str) -> None:
        if (built := self.built.fact_with_key(key)) is not None:
            self._removed.add(built)
            self._source_rows[id] = self.built.fact(built)[SOURCE_ROW]
        if (added := self._by_key.pop(key, None)) is not None:
            self._removed.add(added)
            self._by_id.pop(self.fact_id(added), None)

    def _entity(self, id: str, label: str, create: bool) -> int | None:
        number = self.entity_number(id)
        if number is None and len(namesakes := self.entities_labelled(label)) == 1:
            other = namesakes[0]  # a later build may spell it in another case, or add or drop its id
            if id == label or self.entity_ids[other] == self.labels[other]:
                return other
        if number is None and create:
            if not self._owns_names:
                self.entity_ids, self.labels, self._owns_names = [*self.entity_ids], [*self.labels], True
            number = self._new_entities[id] = self._new_labels[fold(label)] = len(self.labels)
            self.entity_ids.append(id)
            self.labels.append(label)
        return number

    def _relation(self, edit: Edit) -> int | None:
        number = self.relation_number(edit.relation_id)
        if number is None and edit.holds:
            self.relations.append(Relation(edit.relation_id, edit.relation, Kind(edit.kind)))
            return len(self.relations) - 1
        return number

    def _merge_edges(self, entity: int) -> Ints:
        stretches = [self.built.edges(entity)] if entity < len(self.built.labels) else []
        for side in Side:
            places = np.flatnonzero(self._added[:, side.column] == entity)
            links = link_of(0, side) + 2 * self._added[places, RELATION]
            stretches.append(np.stack([links, places + len(self.table)]).astype(np.int32))
        edges = np.concatenate(stretches, axis=1)
        edges = edges[:, self._current(edges[1])]
        return np.ascontiguousarray(edges[:, np.lexsort((self.facts(edges[1])[:, START_FIRST], edges[0]))])

    def _current(self, numbers: Ints) -> np.ndarray:
        return ~np.isin(numbers, np.fromiter(self._removed, np.int32, len(self._removed)))
