"""The rows around a question's entities."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from app.tables.facts import Facts
from app.tables.table import Ints


@dataclass
class Neighbourhood:
    """The edges fetched for one question. An entity beyond them is read from the index on demand."""

    facts: Facts
    edges: dict[int, Ints] = field(default_factory=dict)
    cached: bool = False

    def edges_of(self, entity: int) -> Ints:
        if entity not in self.edges:
            self.edges[entity] = self.facts.edges(entity)
        return self.edges[entity]

    def rows(self, entities: Iterable[int], link: int) -> Ints:
        """The rows that have one of `entities` in that column, in order."""
        bounds = np.array([link, link + 1], dtype=np.int32)
        stretches = []
        for entity in entities:
            edges = self.edges_of(entity)
            low, high = edges[0].searchsorted(bounds).tolist()
            stretches.append(edges[1, low:high])
        if len(stretches) == 1:
            return stretches[0]
        rows = np.sort(np.concatenate([bounds[:0], *stretches]))  # a list may have two of the names
        return np.concatenate([rows[:1], rows[1:][rows[1:] != rows[:-1]]])
