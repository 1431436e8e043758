"""TSQA's question model: estimates the question's time, then scores entities and timestamps together.

With e_i the entity of mention i, and each q a projection of the encoded question:

    u   = W (q_t + sum_i conj(e_i q_t,i) + sum_i<j conj(e_i q_t,ij) e_j)
    S_t = Re<u, conj(e_t)>
    t_q = sum_t softmax(S_t) e_t
    S_e = Re<sum_i e_i q_r,i t_q, conj(e)>

A date in the question is mixed into u and t_q. The paper takes u itself as t_q; an average of real
timestamps is what the graph embeddings were trained to be multiplied by.
"""

from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor, nn

from app.embeddings.embedded_graph import ABSENT
from app.embeddings.grounding import EXCLUDED, SLOTS
from app.embeddings.tcomplex import conjugate, entity_query, product, time_query

BIAS_GAIN = 5  # lets the biases keep up with S_e, which sums over many dimensions
_LEFT, _RIGHT = map(list, zip(*combinations(range(SLOTS), 2), strict=True))
_VECTORS = [SLOTS, 1, SLOTS, len(_LEFT)]  # q_r,i; q_t; q_t,i; q_t,ij


class Scores(NamedTuple):
    answers: Tensor  # (questions, columns): S_e, then S_t
    likely: Tensor  # (questions, steps): softmax(S_t)
    t_q: Tensor  # (questions, 2 * rank)


class QuestionModel(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self, encoder_size: int, hidden_size: int, rank: int, time_estimation: bool) -> None:
        super().__init__()
        self.time_estimation = time_estimation
        self.register_buffer("centre", torch.zeros(encoder_size))
        self.register_buffer("spread", torch.ones(()))
        self.hidden = nn.Sequential(
            nn.Linear(encoder_size, 4 * hidden_size),
            nn.GELU(),
            nn.Linear(4 * hidden_size, hidden_size),
            nn.LayerNorm(hidden_size),
        )
        self.vectors = nn.Linear(hidden_size, sum(_VECTORS) * 2 * rank)
        self.biases = nn.Linear(hidden_size, 1 + SLOTS)
        self.estimate = nn.Linear(2 * rank, 2 * rank, bias=False)  # W
        self.date_share = nn.Parameter(torch.tensor(3.0))
        self.any_time = nn.Parameter(torch.tensor([0.0, 1.0]).repeat(rank))  # t_q without time estimation
        self.order = nn.Parameter(torch.zeros(2 * rank))  # W_o
        nn.init.normal_(self.vectors.weight, std=0.003)
        nn.init.eye_(self.estimate.weight)

    def standardise(self, encoded: Tensor) -> None:
        """Questions differ by little. One spread serves all dimensions, as some are constant."""
        self.centre.copy_(encoded.mean(0))
        self.spread.copy_((encoded - self.centre).square().mean().sqrt().clamp(min=0.01))

    def forward(
        self,
        entities: Tensor,
        times: Tensor,
        encoded: Tensor,
        texts: Tensor,
        slots: Tensor,
        slot_columns: Tensor,
        dates: Tensor,
        rows: Tensor,
        steps: Tensor,
        allowed: Tensor,
    ) -> Scores:
        """`entities` and `times` are TComplEx's tables, and all after `texts` is what `batch_of` gives.

        `texts` picks each question's row of `encoded`, so that a shared text is projected once.
        """
        allowed_rows, allowed_steps = allowed[:, : rows.shape[0]], allowed[:, rows.shape[0] :]
        mentions = nn.functional.embedding(slots.clamp(min=0), entities) * (slots != ABSENT)[..., None]
        dated, date = dates[:, 1:] > 0, _mean_time(times, dates)

        hidden = self.hidden((encoded - self.centre) / self.spread)
        vectors = self.vectors(hidden).float().reshape(hidden.shape[0], sum(_VECTORS), -1)
        q_r, q_t, q_t_slots, q_t_pairs = (each.index_select(0, texts) for each in vectors.split(_VECTORS, 1))

        u = q_t[:, 0] + conjugate(product(mentions, q_t_slots).sum(1))
        u = u + time_query(mentions[:, _LEFT], q_t_pairs, mentions[:, _RIGHT]).sum(1)
        if self.time_estimation:
            u = self.estimate(u) + date / (self.estimate.in_features / 2) ** 0.5
        e_t = times.index_select(0, steps)
        time_scores = (u @ e_t.T).float().where(allowed_steps, EXCLUDED).log_softmax(1)
        likely = time_scores.exp()
        estimated = (likely @ e_t).float() if self.time_estimation else self.any_time
        t_q = torch.lerp(estimated, date, self.date_share.sigmoid() * dated)

        e_q = entity_query(mentions, q_r, t_q[:, None]).sum(1)
        entity_scores = (e_q @ entities.index_select(0, rows).T).float()
        time_bias, slot_biases = (BIAS_GAIN * self.biases(hidden).float()[texts]).split([1, SLOTS], dim=1)
        # "Before Obama" rules Obama out, which no product of embeddings says well.
        entity_scores = entity_scores.scatter_add(1, slot_columns, slot_biases * (slots != ABSENT))
        entity_scores = entity_scores.where(allowed_rows, EXCLUDED)
        # S_t is normalised and only says when; its bias says which kind of answer is wanted.
        time_scores = (time_scores + time_bias).where(steps < times.shape[0] - 1, EXCLUDED)
        return Scores(torch.cat([entity_scores, time_scores], dim=1), likely, t_q)


def _mean_time(times: Tensor, ranges: Tensor) -> Tensor:
    """A date may cover many steps, as a year does in a graph of days."""
    steps = torch.arange(times.shape[0], device=times.device)
    covered = ((ranges[:, :1] <= steps) & (steps < ranges[:, 1:])).float()
    return (covered @ times).float() / covered.sum(1, keepdim=True).clamp(min=1)
