"""The second stage: fits the question model on frozen graph embeddings and a frozen encoder."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from app.embeddings.candidates import CandidateFinder, Candidates, Mask
from app.embeddings.embedded_graph import ABSENT, EmbeddedGraph
from app.embeddings.estimate import MaskedQuestion
from app.embeddings.grounding import Grounding, batch_of
from app.embeddings.question_encoder import QuestionEncoder
from app.embeddings.question_model import QuestionModel
from app.embeddings.tcomplex import TComplEx
from app.embeddings.timeline import Timeline
from app.errors import InputError
from app.tables.table import Longs
from app.tables.time import Period
from training.embeddings.antonyms import contrasts
from training.embeddings.config import QuestionConfig
from training.embeddings.generation import Generated
from training.embeddings.loop import Loop
from training.embeddings.losses import answer_loss, contrast_loss, order_loss

Example = tuple[MaskedQuestion, Sequence[int | Period]] | Generated  # answers are entities' numbers or times

WARM_UP = 0.05  # of the steps; the learning rate then falls to zero


class Lesson(NamedTuple):
    """An example in the numbering of the embeddings."""

    text: str
    grounding: Grounding
    entities: Longs
    steps: Longs
    unsaid: Longs  # the steps that t_q should fall on; empty if that is not known


def lessons_from(examples: Sequence[Example], embedded: EmbeddedGraph) -> list[Lesson]:
    """Those that name an embedded entity and have an embedded answer."""
    lessons = []
    for example in examples:
        question, answers = example[:2]
        grounding = Grounding.of(question, embedded)
        rows = embedded.rows[[answer for answer in answers if not isinstance(answer, Period)]]
        steps = _steps([answer for answer in answers if isinstance(answer, Period)], embedded.timeline)
        unsaid = _steps(example.times if isinstance(example, Generated) else (), embedded.timeline)
        lesson = Lesson(question.text, grounding, rows[rows != ABSENT], steps, unsaid)
        if len(grounding.mentioned) and len(lesson.entities) + len(lesson.steps):
            lessons.append(lesson)
    if not lessons:
        raise InputError(
            f"None of the {len(examples)} questions has both a name and an answer in this graph."
        )
    return lessons


def _steps(periods: Sequence[Period], timeline: Timeline) -> Longs:
    spans = map(timeline.steps, periods if len(timeline) else ())
    return np.array([step for first, last in spans for step in range(first, last + 1)], dtype=np.int64)


class QuestionStage:
    def __init__(
        self,
        embedded: EmbeddedGraph,
        graph: TComplEx,
        encoder: QuestionEncoder,
        lessons: list[Lesson],
        config: QuestionConfig,
        loop: Loop,
    ) -> None:
        self.graph, self.lessons, self.config, self.loop = graph, lessons, config, loop
        self.device, self.steps = loop.accelerator.device, config.steps(len(lessons))
        self.finder = CandidateFinder(embedded, config.hops if config.subgraph else None)
        swaps = cache(contrasts)
        self.contrasts = [
            swaps(each.text, len(each.steps) > 0) if config.contrastive else [] for each in lessons
        ]
        texts = {lesson.text for lesson in lessons} | {text for found in self.contrasts for text, _ in found}
        self.text_numbers = {text: number for number, text in enumerate(sorted(texts))}
        self.encoded = encoder.encode(list(self.text_numbers))

        torch.manual_seed(loop.seed)
        self.model = QuestionModel(encoder.size, config.hidden_size, graph.rank, config.time_estimation)
        self.model.to(self.device)
        self.model.standardise(self.encoded)
        self.parameters = list(self.model.parameters())
        self.optimiser = torch.optim.AdamW(self.parameters, fused=True)

    def fit(self) -> QuestionModel:
        # An empty step makes the optimiser's state, so that it can be restored in place.
        self._update([torch.zeros_like(parameter) for parameter in self.parameters], 0)
        state = dict(self.model.state_dict())
        for name, parameter in self.model.named_parameters():
            state |= {f"{name}.{key}": value for key, value in self.optimiser.state[parameter].items()}
        self.loop.run(
            "Question model", self._step, state, len(self.lessons), self.config.batch_size, self.steps
        )
        return self.model.requires_grad_(False)

    def _step(self, number: int, batch: Longs, random: np.random.Generator) -> float:
        draws = random.integers(2**30, size=len(batch))
        share = self.loop.share(np.column_stack([batch, draws]))
        loss = self._loss(share) / len(batch) if len(share) else 0 * self.model.order.sum()
        rate = min((number + 1) / (WARM_UP * self.steps), 1 - number / self.steps)
        self._update(self.loop.gradients(loss, self.parameters), rate * self.config.learning_rate)
        return loss.item() * self.loop.accelerator.num_processes

    def _update(self, gradients: list[Tensor], learning_rate: float) -> None:
        for parameter, gradient in zip(self.parameters, gradients, strict=True):
            parameter.grad = gradient
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.step()

    def _loss(self, share: Longs) -> Tensor:
        """L_answer + order_weight * L_order + contrast_weight * L_contrast, summed over the questions."""
        lessons = [self.lessons[number] for number in share[:, 0]]
        swaps = {
            position: found[draw % len(found)]
            for position, (number, draw) in enumerate(share.tolist())
            if (found := self.contrasts[number])
        }
        count, paired = len(lessons), list(swaps)
        lessons += [lessons[position]._replace(text=text) for position, (text, _) in swaps.items()]
        texts, groundings, entities, steps, unsaid = zip(*lessons, strict=True)

        mentioned = [grounding.mentioned for grounding in groundings]
        candidates = self.finder.find(mentioned, entities, steps)
        gold = candidates.mask(entities, steps)
        candidates.allowed[gold] = True  # the paper widens the subgraph until it holds the answer
        text_numbers = [self.text_numbers[text] for text in texts]
        distinct, picks = map(self._tensor, np.unique(text_numbers, return_inverse=True))
        batch = {name: self._tensor(array) for name, array in batch_of(groundings, candidates).items()}
        with self.loop.fast_matmul():
            scores, likely, t_q = self.model(
                self.graph.entities, self.graph.times, self.encoded[distinct], picks, **batch
            )
        scores, swapped_scores = scores.split([count, len(swaps)])
        loss = answer_loss(scores, self._cells(gold[:count]))
        # Left alone, a small graph's answers are learned by heart and t_q comes to mean nothing.
        unsaid_steps = candidates.mask((), unsaid)[:count, len(candidates.rows) :]
        loss = loss + answer_loss((likely[:count] + 1e-12).log(), self._cells(unsaid_steps))
        if swaps:
            earlier = self._tensor(np.array([earlier for _, earlier in swaps.values()]))
            order = order_loss(t_q[paired], t_q[count:], self.model.order, earlier)
            contested = _contested(candidates, gold, mentioned)[paired]
            contrast = contrast_loss(scores[paired], swapped_scores, self._cells(contested))
            loss = loss + self.config.order_weight * order + self.config.contrast_weight * contrast
        return loss

    def _cells(self, mask: Mask) -> Tensor:
        return self._tensor(np.stack(np.divmod(np.flatnonzero(mask), mask.shape[1])))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def _contested(candidates: Candidates, gold: Mask, mentioned: list[Longs]) -> Mask:
    """The answers that have a rival of their kind. With one team only, the first is also the last."""
    rivals, contested = candidates.allowed & ~(gold | candidates.mask(mentioned)), gold.copy()
    for kind in slice(len(candidates.rows)), slice(len(candidates.rows), None):
        contested[:, kind] &= rivals[:, kind].any(1, keepdims=True)
    return contested
