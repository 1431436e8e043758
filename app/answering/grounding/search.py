"""Ranks links and readings together: a best-first search from the reader's frames to executed readings.

Every step adds a cost, so readings come out cheapest first, and the search stops at the first that is wanted.
"""

from collections.abc import Callable, Iterable, Iterator
from heapq import heapify, heappop, heappush
from itertools import count

from app.answering.executor import execute
from app.answering.frames import Frame
from app.answering.grounding.drafts import Draft, with_anchor, with_filter, with_main
from app.answering.grounding.outlines import outlines
from app.answering.grounding.scene import Obstacle, Scene

MOST_STEPS = 400


def _executed(scene: Scene, draft: Draft) -> Iterator[tuple[float, Draft]]:
    outcome = execute(draft.reading, scene.neighbourhood, scene.as_of)
    cost = 0.0 if outcome.found else scene.costs.not_found + scene.costs.no_facts * (not outcome.has_facts)
    yield cost, draft._replace(outcome=outcome)


_STEPS: tuple[Callable[..., Iterable[tuple[float, object]]], ...] = (outlines, with_main, with_anchor, with_filter, _executed)


class Search:
    def __init__(self, scene: Scene, frames: Iterable[Frame], most_steps: int = MOST_STEPS) -> None:
        self._scene, self._steps_left, self._order = scene, most_steps, count()
        # Of equal costs, the furthest along goes first.
        self._heap: list[tuple[float, int, int, object]] = [(f.cost, 0, next(self._order), f) for f in frames]
        heapify(self._heap)

    @property
    def exhausted(self) -> bool:
        return self._steps_left <= 0

    def next(self, ceiling: float) -> tuple[float, Draft | Obstacle] | None:
        """The cheapest executed reading or refusal that is left, if it costs no more than `ceiling`."""
        heap, scene = self._heap, self._scene
        while heap and heap[0][0] <= ceiling and not self.exhausted:
            cost, depth, _, item = heappop(heap)
            if isinstance(item, Obstacle) or -depth == len(_STEPS):
                return cost, item  # type: ignore[return-value]
            self._steps_left -= 1
            for more, result in _STEPS[-depth](scene, item):
                more += scene.costs.refusal * isinstance(result, Obstacle)
                heappush(heap, (cost + more, depth - 1, next(self._order), result))
        return None
