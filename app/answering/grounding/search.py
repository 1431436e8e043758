"""Ranks links and readings together, by a best-first search from the reader's frames to executed readings.

The steps are, in order: `outlines`, `main_fact`, `anchor_fact`, `filter_fact` and the executor. Each adds a
cost and none is taken before it is the cheapest, so readings come out best first and little else is built.
"""

from collections.abc import Iterable
from functools import partial
from heapq import heappop, heappush
from itertools import count
from operator import itemgetter

from app.answering.frames import Frame
from app.answering.grounding.drafts import Draft, Next, Step
from app.answering.grounding.main_fact import with_main
from app.answering.grounding.outlines import UNREADABLE, outlines
from app.answering.grounding.scene import Obstacle, Scene

MOST_STEPS = 500


def _from_frame(scene: Scene, frame: Frame) -> Step:
    for cost, outline in outlines(scene, frame):
        yield cost, outline if isinstance(outline, Obstacle) else partial(with_main, scene, outline)


class Search:
    def __init__(self, scene: Scene, frames: Iterable[Frame], most_steps: int = MOST_STEPS) -> None:
        self._steps_left, self._order = most_steps, count()
        # Cost, then minus the depth, so that of equal costs the furthest along goes first.
        self._heap: list[tuple[float, int, int, Frame, Next | Draft]] = [
            (frame.cost, 0, next(self._order), frame, partial(_from_frame, scene, frame)) for frame in frames
        ]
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
            if isinstance(item, Draft):
                return cost, item
            self._steps_left -= 1
            for more, result in item():
                if isinstance(result, Obstacle):
                    blamed = len(result.unknown.places) if result.unknown else 0
                    self._obstacles.append(((frame.cost, depth, round(cost + more), blamed), result))
                else:
                    heappush(heap, (cost + more, depth - 1, next(self._order), frame, result))
        return None
