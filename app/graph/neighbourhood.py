"""The part of the graph around a question's entities."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from app.graph.graph import Graph, Ints, Side, link_of


@dataclass
class Neighbourhood:
    """The edges fetched for one question. An entity beyond them is read from the graph on demand."""

    graph: Graph
    edges: dict[int, Ints] = field(default_factory=dict)
    cached: bool = False

    def edges_of(self, entity: int) -> Ints:
        if entity not in self.edges:
            self.edges[entity] = self.graph.edges(entity)
        return self.edges[entity]

    def fact_numbers(self, entities: Iterable[int], relation: int, side: Side) -> Ints:
        """The facts of `relation` that have one of `entities` on `side`."""
        link = link_of(relation, side)
        bounds = np.array([link, link + 1], dtype=np.int32)
        stretches = []
        for entity in entities:
            edges = self.edges_of(entity)
            low, high = edges[0].searchsorted(bounds).tolist()
            stretches.append(edges[1, low:high])
        return stretches[0] if len(stretches) == 1 else np.concatenate(stretches)
