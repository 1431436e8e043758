"""Runs the paper's model: scores a masked question's candidates, and dates facts that have no date."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from app.embeddings.estimate import Candidate, Estimate, MaskedQuestion, Value
from app.embeddings.graph import Graph, Ints
from app.tables.time import Period
from app.embeddings.candidates import CandidateFinder
from app.embeddings.embedded_graph import ABSENT, EmbeddedGraph
from app.embeddings.embedding_checkpoint import Checkpoint
from app.embeddings.question_model import EXCLUDED, Grounding
from app.embeddings.tcomplex import time_query

TOP = 100  # candidates of each kind
BATCH_SIZE = 256
CACHED_TEXTS = 10_000


class Estimator:
    def __init__(self, folder: Path, graph: Graph, device: str, cache: bool = True) -> None:
        self._model = Checkpoint.load(folder, device)
        self._device, self._cache = device, cache
        self._encoded: dict[str, Tensor] = {}
        self.hops = self._model.hops
        self.use(graph)

    def use(self, graph: Graph) -> None:
        """Takes up an edited graph. Subgraphs follow the edits; new entities have no embedding."""
        self._embedded = EmbeddedGraph(graph, self._model.vocabulary)
        self._finder = CandidateFinder(self._embedded, self.hops, self._cache)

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
    def when(self, facts: Ints) -> list[Period | None]:
        """The likeliest time step of each fact (a row of `Graph.facts`); None if it is not embedded."""
        model, timeline = self._model.graph, self._embedded.timeline
        triples = self._embedded.renumbered(facts)[:, :3]
        known = np.flatnonzero((triples != ABSENT).all(1))
        periods: dict[int, Period] = {}
        for start in range(0, len(known) if len(timeline) else 0, BATCH_SIZE):
            batch = known[start : start + BATCH_SIZE]
            subjects, relations, objects = torch.as_tensor(triples[batch].T, device=self._device)
            subject, object_ = model.entities[subjects], model.entities[objects]
            forward = time_query(subject, model.links[2 * relations], object_)
            inverse = time_query(object_, model.links[2 * relations + 1], subject)
            steps = ((forward + inverse) @ model.times[:-1].T).argmax(1)
            periods.update(zip(batch.tolist(), map(timeline.period, steps.tolist()), strict=True))
        return [periods.get(number) for number in range(len(facts))]

    @torch.inference_mode()
    def _score(self, texts: list[str], groundings: list[Grounding]) -> list[Estimate]:
        candidates = self._finder.find([grounding.mentioned for grounding in groundings])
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
