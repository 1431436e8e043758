"""What the paper's model is asked and what it gives back."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from app.tables.time import Period

Value = TypeVar("Value", int, Period)


class MaskedQuestion(NamedTuple):
    text: str  # each mention replaced by NAME and each date by DATE
    entities: tuple[int, ...]  # numbers in Facts, in order of mention
    date: Period | None = None


@dataclass(frozen=True)
class Candidate(Generic[Value]):
    value: Value  # an entity's number, or a time step
    score: float
    probability: float


@dataclass(frozen=True)
class Estimate:
    """Each field is best first. All are empty if the question names no embedded entity."""

    # The probabilities of these two come from one softmax over both.
    entities: tuple[Candidate[int], ...] = ()
    timestamps: tuple[Candidate[Period], ...] = ()
    # Where t_q lies: the probabilities come from a softmax over time steps alone.
    times: tuple[Candidate[Period], ...] = ()

    @property
    def answers(self) -> list[Candidate[int] | Candidate[Period]]:
        """Entities and timestamps in one ranking."""
        both: list[Candidate[int] | Candidate[Period]] = [*self.entities, *self.timestamps]
        return sorted(both, key=lambda candidate: -candidate.score)
