"""G_q: the candidate entities and time steps within m hops of a question's entities."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.embeddings.embedded_graph import ABSENT, FIRST_STEP, LAST_STEP, EmbeddedGraph
from app.embeddings.graph import OBJECT, SUBJECT
from app.tables.table import Longs

Mask = NDArray[np.bool_]

CACHED_ENTITIES = 2**15


class Candidates(NamedTuple):
    """A batch's candidates as shared columns: the entities in `rows`, then the time steps in `steps`."""

    rows: Longs
    steps: Longs  # may end with "no time", which can be a question's time but not its answer
    allowed: Mask  # (questions, columns)

    def mask(self, rows: Sequence[Longs], steps: Sequence[Longs] = ()) -> Mask:
        """True in the columns of each question's `rows` and `steps`."""
        mask = np.zeros_like(self.allowed)
        for wanted, columns, offset in (rows, self.rows, 0), (steps, self.steps, len(self.rows)):
            if wanted:
                mask[_owners(wanted), offset + columns.searchsorted(np.concatenate(wanted))] = True
        return mask


class CandidateFinder:
    """With `hops` None there is no subgraph: everything is a candidate."""

    def __init__(self, embedded: EmbeddedGraph, hops: int | None, cache: bool = True) -> None:
        self.embedded, self.hops = embedded, hops
        self._step_count = len(embedded.timeline) + 1
        self._adjacent = lru_cache(CACHED_ENTITIES if cache else 0)(self._read_adjacent)

    def find(
        self, mentioned: Sequence[Longs], extra_rows: Sequence[Longs] = (), extra_steps: Sequence[Longs] = ()
    ) -> Candidates:
        """`mentioned` has each question's entity rows. The extras get columns even if none allows them."""
        if self.hops is None:
            rows, steps = np.flatnonzero(self.embedded.numbers != ABSENT), np.arange(self._step_count)
            return Candidates(rows, steps, np.ones((len(mentioned), len(rows) + len(steps)), dtype=bool))
        entities, bits = zip(*(self._around(each.tolist(), self.hops) for each in mentioned), strict=True)
        times = np.unpackbits(np.stack(bits), axis=1, count=self._step_count)
        rows, columns = np.unique(np.concatenate([*entities, *extra_rows]), return_inverse=True)
        steps = np.unique(np.concatenate([np.flatnonzero(times.any(0)), *extra_steps]))
        allowed = np.zeros((len(mentioned), len(rows) + len(steps)), dtype=bool)
        questions = _owners(entities)
        allowed[questions, columns[: len(questions)]] = True
        allowed[:, len(rows) :] = times[:, steps]
        return Candidates(rows, steps, allowed)

    def _around(self, rows: list[int], hops: int) -> tuple[Longs, NDArray[np.uint8]]:
        entities, times = zip(*map(self._adjacent, rows), strict=True)
        if hops > 1:
            return self._around(np.unique(np.concatenate(entities)).tolist(), hops - 1)
        return np.concatenate(entities), np.bitwise_or.reduce(times)

    def _read_adjacent(self, row: int) -> tuple[Longs, NDArray[np.uint8]]:
        """The entity with its neighbours, and a bit for each step at which one of its facts held."""
        graph = self.embedded.graph
        facts = self.embedded.renumbered(graph.triples[graph.edges(int(self.embedded.numbers[row]))[1]])
        entities = np.union1d(facts[:, [SUBJECT, OBJECT]], [row])
        opened = np.bincount(facts[:, FIRST_STEP], minlength=self._step_count + 1)
        closed = np.bincount(facts[:, LAST_STEP] + 1, minlength=self._step_count + 1)
        return entities[entities != ABSENT], np.packbits((opened - closed).cumsum()[:-1] > 0)


def _owners(arrays: Sequence[Longs]) -> Longs:
    """For each element of the joined arrays, the number of the array that it came from."""
    return np.arange(len(arrays)).repeat([len(array) for array in arrays])
