"""Runs the paper's model: scores a masked question's candidates, and dates facts that have no date."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from app.embeddings.candidates import CandidateFinder
from app.embeddings.embedded_graph import ABSENT, EmbeddedGraph
from app.embeddings.estimate import Candidate, Estimate, MaskedQuestion, Value
from app.embeddings.files import Card
from app.embeddings.graph import Graph, triples_of
from app.embeddings.grounding import EXCLUDED, Grounding, batch_of
from app.embeddings.runtime import Runtime
from app.settings import Settings
from app.tables.facts import Facts, Row
from app.tables.table import Longs
from app.tables.time import DAY, Period

TOP = 100  # candidates of each kind
BATCH_SIZE = 256
CACHED_TEXTS = 10_000


@dataclass
class _Subgraphs:
    """Made when first needed, since most edits are followed by no question for this model."""

    facts: Facts
    card: Card
    cache: bool

    @cached_property
    def finder(self) -> CandidateFinder:
        embedded = EmbeddedGraph(Graph.of(self.facts), self.card.vocabulary)
        return CandidateFinder(embedded, self.card.hops, self.cache)


class Estimator:
    def __init__(self, folder: Path, facts: Facts, settings: Settings) -> None:
        card = Card.read(folder)
        self._runtime = Runtime(folder, card, settings)
        self._encode = lru_cache(CACHED_TEXTS if settings.cache else 0)(self._runtime.encode)
        self._subgraphs = _Subgraphs(facts, card, settings.cache)
        # Now, so that the first question does not wait for them.
        _ = self._subgraphs.finder, self._runtime.encode("")

    def use(self, facts: Facts) -> None:
        """Takes up edited facts. Subgraphs follow the edits; new entities have no embedding."""
        self._subgraphs = replace(self._subgraphs, facts=facts)

    @property
    def _embedded(self) -> EmbeddedGraph:
        return self._subgraphs.finder.embedded

    def score(self, questions: Sequence[MaskedQuestion]) -> list[Estimate]:
        groundings = [Grounding.of(question, self._embedded) for question in questions]
        known = [number for number, grounding in enumerate(groundings) if len(grounding.mentioned)]
        estimates: dict[int, Estimate] = {}
        for start in range(0, len(known), BATCH_SIZE):
            batch = known[start : start + BATCH_SIZE]
            scored = self._score([questions[n].text for n in batch], [groundings[n] for n in batch])
            estimates.update(zip(batch, scored, strict=True))
        return [estimates.get(number, Estimate()) for number in range(len(questions))]

    def when(self, row: Row) -> tuple[Longs, np.ndarray] | None:
        """The time steps' first and last seconds (2, n), and their chances. None if it is not embedded."""
        bounds, triples = self._embedded.timeline.bounds * DAY, self._triples(row)
        if len(bounds) < 2 or not len(triples):
            return None
        return np.stack([bounds[:-1], bounds[1:] - 1]), self._runtime.chances_of_steps(triples)

    def _triples(self, row: Row) -> Longs:
        """(n, 3): those of the row that are embedded."""
        facts, embedded = self._subgraphs.facts, self._embedded
        rows = np.array([row.number], np.int32)
        own = triples_of(facts, facts.tables[row.table], rows, embedded.relation_numbers)
        triples = embedded.renumbered(own)
        return triples[(triples[:, :3] != ABSENT).all(1), :3]

    def _score(self, texts: list[str], groundings: list[Grounding]) -> list[Estimate]:
        candidates = self._subgraphs.finder.find([grounding.mentioned for grounding in groundings])
        encoded = np.stack([self._encode(text) for text in texts])
        answers, likely = self._runtime.score(encoded, batch_of(groundings, candidates))
        joint = np.exp(answers - answers.max(1, keepdims=True))
        joint /= joint.sum(1, keepdims=True)

        split, timeline = len(candidates.rows), self._embedded.timeline
        numbers = self._embedded.numbers[candidates.rows]

        def period(column: int) -> Period:
            return timeline.period(candidates.steps[column])

        entities = _best(answers[:, :split], joint[:, :split], lambda column: int(numbers[column]))
        timestamps = _best(answers[:, split:], joint[:, split:], period)
        times = _best(answers[:, split:], likely, period)
        return list(map(Estimate, entities, timestamps, times))


def _best(
    scores: np.ndarray, probabilities: np.ndarray, value: Callable[[int], Value]
) -> Iterator[tuple[Candidate[Value], ...]]:
    for own, chances in zip(scores, probabilities, strict=True):
        columns = np.flatnonzero(own > EXCLUDED / 2)
        best = columns[(-own[columns]).argsort(kind="stable")[:TOP]].tolist()
        yield tuple(Candidate(value(column), own.item(column), chances.item(column)) for column in best)
