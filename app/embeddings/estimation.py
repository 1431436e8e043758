"""Runs the paper's model: scores a masked question's candidates, and dates facts that have no date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from app.embeddings.candidates import CandidateFinder
from app.embeddings.embedded_graph import ABSENT, EmbeddedGraph
from app.embeddings.embedding_checkpoint import Checkpoint
from app.embeddings.estimate import Candidate, Estimate, MaskedQuestion, Value
from app.embeddings.graph import Graph, triples_of
from app.embeddings.question_model import EXCLUDED, Grounding
from app.embeddings.tcomplex import time_query
from app.tables.facts import Facts, Row
from app.tables.table import Longs
from app.tables.time import Period

TOP = 100  # candidates of each kind
BATCH_SIZE = 256
CACHED_TEXTS = 10_000


@dataclass
class _Subgraphs:
    """Made when first needed, since most edits are followed by no question for this model."""

    facts: Facts
    model: Checkpoint
    cache: bool

    @cached_property
    def finder(self) -> CandidateFinder:
        embedded = EmbeddedGraph(Graph.of(self.facts), self.model.vocabulary)
        return CandidateFinder(embedded, self.model.hops, self.cache)


class Estimator:
    def __init__(self, folder: Path, facts: Facts, device: str, cache: bool = True) -> None:
        self._model = Checkpoint.load(folder, device)
        self._device, self._cache = device, cache
        self._encoded: dict[str, Tensor] = {}
        self.hops = self._model.hops
        self._subgraphs = _Subgraphs(facts, self._model, cache)
        _ = self._subgraphs.finder  # now, so that the first question does not wait for it

    def use(self, facts: Facts) -> None:
        """Takes up edited facts. Subgraphs follow the edits; new entities have no embedding."""
        self._subgraphs = _Subgraphs(facts, self._model, self._cache)

    @property
    def _embedded(self) -> EmbeddedGraph:
        return self._subgraphs.finder.embedded

    def score(self, questions: Sequence[MaskedQuestion]) -> list[Estimate]:
        groundings = [
            Grounding.of(question.entities, question.date, self._embedded) for question in questions
        ]
        known = [number for number, grounding in enumerate(groundings) if len(grounding.mentioned)]
        estimates: dict[int, Estimate] = {}
        for start in range(0, len(known), BATCH_SIZE):
            batch = known[start : start + BATCH_SIZE]
            scored = self._score([questions[n].text for n in batch], [groundings[n] for n in batch])
            estimates.update(zip(batch, scored, strict=True))
        return [estimates.get(number, Estimate()) for number in range(len(questions))]

    @torch.inference_mode()
    def when(self, rows: Sequence[Row]) -> list[Period | None]:
        """The time step that best fits each row's triples together; None if none of them is embedded."""
        model, timeline = self._model.graph, self._embedded.timeline
        known = [(number, triples) for number, row in enumerate(rows) if len(triples := self._triples(row))]
        periods: dict[int, Period] = {}
        for start in range(0, len(known) if len(timeline) else 0, BATCH_SIZE):
            numbers, batch = zip(*known[start : start + BATCH_SIZE], strict=True)
            subjects, relations, objects = torch.as_tensor(np.concatenate(batch).T, device=self._device)
            subject, object_ = model.entities[subjects], model.entities[objects]
            forward = time_query(subject, model.links[2 * relations], object_)
            inverse = time_query(object_, model.links[2 * relations + 1], subject)
            queries = [each.sum(0) for each in (forward + inverse).split([len(triples) for triples in batch])]
            steps = (torch.stack(queries) @ model.times[:-1].T).argmax(1)
            periods.update(zip(numbers, map(timeline.period, steps.tolist()), strict=True))
        return [periods.get(number) for number in range(len(rows))]

    def _triples(self, row: Row) -> Longs:
        """(n, 3): those of the row that are embedded."""
        facts, embedded = self._subgraphs.facts, self._embedded
        rows = np.array([row.number], np.int32)
        triples = embedded.renumbered(
            triples_of(facts, facts.tables[row.table], rows, embedded.relation_numbers)
        )
        return triples[(triples[:, :3] != ABSENT).all(1), :3]

    @torch.inference_mode()
    def _score(self, texts: list[str], groundings: list[Grounding]) -> list[Estimate]:
        candidates = self._subgraphs.finder.find([grounding.mentioned for grounding in groundings])
        distinct = {text: number for number, text in enumerate(dict.fromkeys(texts))}
        picks = torch.tensor([distinct[text] for text in texts], device=self._device)
        scores = self._model.questions(
            self._model.graph, self._encode(list(distinct)), picks, groundings, candidates
        )

        split, timeline = len(candidates.rows), self._embedded.timeline
        numbers = self._embedded.numbers[candidates.rows]
        answers, joint = scores.answers, scores.answers.softmax(1)

        def period(column: int) -> Period:
            return timeline.period(candidates.steps[column])

        entities = _best(answers[:, :split], joint[:, :split], lambda column: int(numbers[column]))
        timestamps = _best(answers[:, split:], joint[:, split:], period)
        times = _best(answers[:, split:], scores.times, period)
        return list(map(Estimate, entities, timestamps, times))

    def _encode(self, texts: list[str]) -> Tensor:
        if not self._cache or len(self._encoded) > CACHED_TEXTS:
            self._encoded.clear()
        new = [text for text in texts if text not in self._encoded]
        self._encoded.update(zip(new, self._model.encoder.encode(new), strict=True))
        return torch.stack([self._encoded[text] for text in texts])


def _best(
    scores: Tensor, probabilities: Tensor, value: Callable[[int], Value]
) -> list[tuple[Candidate[Value], ...]]:
    top, columns = scores.topk(min(TOP, scores.shape[1]))
    rows = zip(columns.tolist(), top.tolist(), probabilities.gather(1, columns).tolist(), strict=True)
    return [
        tuple(
            Candidate(value(column), score, p)
            for column, score, p in zip(*row, strict=True)
            if score > EXCLUDED / 2
        )
        for row in rows
    ]
