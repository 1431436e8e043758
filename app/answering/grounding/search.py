"""Ranks links and readings together: a best-first search from the reader's frames to executed readings.

Every step adds a cost, so readings come out cheapest first, and the search stops at the first that is wanted.
"""

from collections.abc import Callable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import count
from operator import itemgetter
from typing import Any

from app.answering.executor import execute
from app.answering.frames import Frame
from app.answering.grounding.drafts import Draft, with_anchor, with_filter, with_main
from app.answering.grounding.outlines import UNREADABLE, outlines
from app.answering.grounding.scene import Obstacle, Scene

MOST_STEPS = 400


def _executed(scene: Scene, draft: Draft) -> Iterator[tuple[float, Draft]]:
    outcome = execute(draft.reading, scene.neighbourhood, scene.as_of)
    cost = 0.0 if outcome.found else scene.costs.not_found + scene.costs.no_facts * (not outcome.has_facts)
    yield cost, draft._replace(outcome=outcome, harmless=draft.harmless + cost)


_STEPS: tuple[Callable[..., Iterable[tuple[float, object]]], ...] = (
    outlines,
    with_main,
    with_anchor,
    with_filter,
    _executed,
)


class Search:
    def __init__(self, scene: Scene, frames: Iterable[Frame], most_steps: int = MOST_STEPS) -> None:
        self._scene, self._steps_left, self._order = scene, most_steps, count()
        # Of equal costs, the furthest along goes first.
        self._heap: list[tuple[float, int, int, Frame, Any]] = [
            (f.cost, 0, next(self._order), f, f) for f in frames
        ]
        heapify(self._heap)
        self._obstacles: list[tuple[tuple[float, ...], Obstacle]] = []

    @property
    def exhausted(self) -> bool:
        return self._steps_left <= 0

    @property
    def obstacle(self) -> Obstacle:
        """What stopped the likeliest frame, where it got furthest."""
        return min(self._obstacles, key=itemgetter(0))[1] if self._obstacles else UNREADABLE

    def next(self, ceiling: float) -> tuple[float, Draft] | None:
        """The cheapest executed reading that is left, if it costs no more than `ceiling`."""
        heap = self._heap
        while heap and heap[0][0] <= ceiling and not self.exhausted:
            cost, depth, _, frame, item = heappop(heap)
            if -depth == len(_STEPS):
                return cost, item
            self._steps_left -= 1
            for more, result in _STEPS[-depth](self._scene, item):
                if isinstance(result, Obstacle):
                    blamed = len(result.unknown.places) if result.unknown else 0
                    self._obstacles.append(((frame.cost, depth, round(cost + more), blamed), result))
                else:
                    heappush(heap, (cost + more, depth - 1, next(self._order), frame, result))
        return None
