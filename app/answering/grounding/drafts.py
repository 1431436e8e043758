"""What passes between the steps of the search."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from app.answering.grounding.outlines import Outline
from app.answering.grounding.scene import Mention, Obstacle
from app.answering.outcome import Outcome
from app.answering.reading import Pattern, Reading
from app.graph.graph import Side, link_of


class Grounded(NamedTuple):
    """A clause as a pattern of the graph."""

    pattern: Pattern
    holder: Side  # where the clause's holder stands in the graph
    mentions: tuple[Mention, ...]
    said: bool  # whether words name its relation
    harmless: float

    @property
    def link(self) -> int:
        return link_of(self.pattern.relation, self.holder)


class Draft(NamedTuple):
    outline: Outline
    reading: Reading
    main: Grounded
    mentions: tuple[Mention, ...]
    harmless: float  # the part of its cost that is due to missing facts
    anchor: Grounded | None = None
    outcome: Outcome | None = None


# A step yields the ways to go on, each with its cost: another step, a dead end, or an executed draft.
Step = Iterator[tuple[float, "Next | Obstacle | Draft"]]
Next = Callable[[], Step]
