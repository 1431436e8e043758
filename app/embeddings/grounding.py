"""A masked question's names and date in the numbering of the embeddings, as the question model takes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.embeddings.candidates import Candidates
from app.embeddings.embedded_graph import ABSENT, EmbeddedGraph
from app.embeddings.estimate import MaskedQuestion
from app.tables.table import Longs

EXCLUDED = -1e9  # the score of what is not a candidate
SLOTS = 3  # further mentions only widen the subgraph


class Grounding(NamedTuple):
    """What a question's placeholders stand for."""

    mentioned: Longs  # the rows of its embedded entities
    slots: list[int]  # a row or ABSENT for each slot
    date: list[int]  # the date's first step and the one after its last; an empty range without a date

    @classmethod
    def of(cls, question: MaskedQuestion, embedded: EmbeddedGraph) -> "Grounding":
        rows, date = embedded.rows[list(question.entities)], question.date
        steps = (embedded.timeline.steps(date) + np.arange(2)).tolist() if date else [0, 0]
        return cls(rows[rows != ABSENT], (rows.tolist() + [ABSENT] * SLOTS)[:SLOTS], steps)


def batch_of(groundings: Sequence[Grounding], candidates: Candidates) -> dict[str, np.ndarray]:
    slots = np.array([grounding.slots for grounding in groundings])
    return {
        "slots": slots,
        "slot_columns": candidates.rows.searchsorted(slots),
        "dates": np.array([grounding.date for grounding in groundings]),
        **candidates._asdict(),
    }
