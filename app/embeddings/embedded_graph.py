"""A graph in the numbering of its embeddings: entities as rows, and intervals as time steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from app.embeddings.graph import OBJECT, RELATION, SUBJECT, Graph
from app.embeddings.timeline import Timeline
from app.tables.table import Ints, Longs

ABSENT = -1
# The columns of an embedded fact, after SUBJECT, RELATION and OBJECT.
FIRST_STEP, LAST_STEP = 3, 4


@dataclass(frozen=True)
class Vocabulary:
    """What has an embedding, by id, since a graph's own numbers change when it is rebuilt."""

    entity_ids: list[str]
    relation_ids: list[str]
    timeline: Timeline

    @classmethod
    def of(cls, graph: Graph) -> "Vocabulary":
        entities = np.unique(graph.triples[:, [SUBJECT, OBJECT]]).tolist()
        entity_ids = [graph.facts.entity_ids[entity] for entity in entities]
        return cls(entity_ids, [relation.id for relation in graph.relations], Timeline.of(graph.triples))

    @property
    def sizes(self) -> tuple[int, int, int]:
        return len(self.entity_ids), len(self.relation_ids), len(self.timeline)


class EmbeddedGraph:
    def __init__(self, graph: Graph, vocabulary: Vocabulary) -> None:
        self.graph = graph
        self.vocabulary = vocabulary
        self.timeline = vocabulary.timeline
        self.rows = _positions(graph.facts.entity_ids, vocabulary.entity_ids)  # by graph number
        self.numbers = _positions(vocabulary.entity_ids, graph.facts.entity_ids)  # by row
        self.relation_numbers = {relation.id: number for number, relation in enumerate(graph.relations)}
        self._relations = _positions(self.relation_numbers, vocabulary.relation_ids)

    def renumbered(self, facts: Ints) -> Longs:
        """(n, 5): subject, relation and object (ABSENT if not embedded), first and last step."""
        rows = self.rows[facts[:, SUBJECT]], self._relations[facts[:, RELATION]], self.rows[facts[:, OBJECT]]
        return np.column_stack([*rows, self.timeline.spans(facts)])


def _positions(ids: Iterable[str], among: Sequence[str]) -> Longs:
    position = {id_: number for number, id_ in enumerate(among)}
    return np.array([position.get(id_, ABSENT) for id_ in ids], dtype=np.int64)
