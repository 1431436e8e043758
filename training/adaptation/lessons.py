"""Trains the reader to make some explanation of each question likely: maximum marginal likelihood."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from app.answering.parsing import MaskedText
from app.answering.relations import name_words
from app.graph.graph import Graph
from app.model.labels import ANCHOR, AS_NAME, CHOICE_SLICES, CHOICES, MAIN
from app.model.pieces import padded
from app.model.reader import Reader, relation_logits
from training.adaptation.explanations import Explanation

BATCH_SIZE = 48
_QUESTIONS_PER_TEXT = 8
_NAMES_WITH_GRADIENT, _STEPS_BETWEEN_REFRESHES = 28, 40
_OFFSETS = [values.start for values in CHOICE_SLICES.values()]


class Label(NamedTuple):
    choices: list[int]  # positions among all the choices' logits
    roles: list[int]
    link: int
    anchor_link: int  # -1 without an anchor
    offset: float


Lessons = dict[MaskedText, list[list[Label]]]  # for each masked text, each question's possible labels
Batch = list[tuple[MaskedText, list[list[Label]]]]


def label_of(explanation: Explanation) -> Label:
    draft = explanation.draft
    choices = [
        at + CHOICES[name].index(explanation.choices[name])
        for at, name in zip(_OFFSETS, CHOICES, strict=True)
    ]
    anchor_link = draft.anchor.link if draft.anchor else -1
    return Label(
        choices, list(map(int, draft.outline.frame.roles)), draft.main.link, anchor_link, explanation.offset
    )


def batches(lessons: Lessons, rng: random.Random) -> Iterator[Batch]:
    while True:
        texts = sorted(lessons, key=lambda text: len(text) + 4 * rng.random())
        starts = range(0, len(texts), BATCH_SIZE)
        for start in rng.sample(starts, len(starts)):
            chosen = texts[start : start + BATCH_SIZE]
            yield [(t, rng.sample(lessons[t], min(len(lessons[t]), _QUESTIONS_PER_TEXT))) for t in chosen]


class MarginalLoss:
    def __init__(self, reader: Reader, graph: Graph) -> None:
        self._device = next(reader.parameters()).device
        self._names = [reader.pieces(name_words(relation.label)) for relation in graph.relations]
        self._steps = 0

    def __call__(self, reader: Reader, batch: Batch) -> Tensor:
        texts = [reader.pieces(text) for text, _ in batch]
        choices, roles, _, vectors = reader(*self._tensor(padded(texts)))
        questions = [(row, labels) for row, (_, of_text) in enumerate(batch) for labels in of_text]
        rows, numbers, labels = zip(
            *((row, n, label) for n, (row, ls) in enumerate(questions) for label in ls), strict=True
        )
        row, number = self._tensor(rows), self._tensor(numbers)
        link, anchor_link = self._tensor([(label.link, label.anchor_link) for label in labels]).T
        names = self._name_vectors(
            reader, vectors[:, MAIN].detach(), [ls[0].link // 2 for _, ls in questions]
        )

        with torch.autocast(self._device.type, enabled=False):
            choices = torch.cat([choices[:, values].log_softmax(1) for values in CHOICE_SLICES.values()], 1)
            scores = choices[row[:, None], self._tensor([label.choices for label in labels])].sum(1)
            scores = scores + self._role_scores(
                roles.log_softmax(2), [list(text.firsts) for text in texts], row, labels
            )
            scores = scores + _link_scores(vectors[:, MAIN], names)[row, link]
            scores = (
                scores + _link_scores(vectors[:, ANCHOR], names)[row, anchor_link] * (anchor_link >= 0) / 2
            )
            scores = scores - self._tensor([label.offset for label in labels])
            table = scores.new_full((len(questions), len(labels)), -1e4).index_put(
                (number, torch.arange(len(labels), device=self._device)), scores
            )
            # A text that many questions share counts for more, though not in proportion.
            weights = self._tensor([len(batch[row][1]) ** -0.5 for row, _ in questions])
            return -(table.logsumexp(1) * weights).sum() / weights.sum()

    def _role_scores(
        self, roles: Tensor, firsts: list[list[int]], row: Tensor, labels: tuple[Label, ...]
    ) -> Tensor:
        width = max(map(len, firsts))
        places = self._tensor([first + [0] * (width - len(first)) for first in firsts])[row]
        wanted = self._tensor([label.roles + [0] * (width - len(label.roles)) for label in labels])
        return (roles[row[:, None], places, wanted] * (places > 0)).sum(1)

    def _name_vectors(self, reader: Reader, questions: Tensor, right: list[int]) -> Tensor:
        """Of all relations. Only the right ones and their closest rivals are encoded afresh."""
        if self._steps % _STEPS_BETWEEN_REFRESHES == 0:
            with torch.no_grad():
                self._vectors = self._encode(reader, list(range(len(self._names))))
        self._steps += 1
        need = relation_logits(questions.float(), self._vectors)[0].softmax(1).sum(0)
        need[right] += 1
        fresh = need.topk(min(_NAMES_WITH_GRADIENT, len(need))).indices
        vectors = self._vectors.index_put((fresh,), self._encode(reader, fresh.tolist()))
        self._vectors = vectors.detach()
        return vectors

    def _encode(self, reader: Reader, relations: list[int]) -> Tensor:
        return reader(*self._tensor(padded([self._names[r] for r in relations])))[-1][:, AS_NAME].float()

    def _tensor(self, values: object) -> Tensor:
        return torch.as_tensor(values, device=self._device)


def _link_scores(questions: Tensor, names: Tensor) -> Tensor:
    """(Q, links): log probabilities, against the other relations and against there being none."""
    logits, reversals = relation_logits(questions, names)
    relations = functional.pad(logits, (0, 1)).log_softmax(1)[:, :-1]
    return (relations[:, :, None] + functional.logsigmoid(torch.stack([-reversals, reversals], 2))).flatten(1)
