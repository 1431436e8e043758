"""The times of made-up rows."""

import random
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

OPEN = datetime.max
STEP = {
    "year": timedelta(366),
    "month": timedelta(31),
    "day": timedelta(1),
    "minute": timedelta(minutes=5),
}
_DAYS_COVERED = {"year": (9000, 45000), "month": (1200, 9000), "day": (150, 9000), "minute": (3, 200)}


class Span(NamedTuple):
    start: datetime
    end: datetime  # equal to the start for an event

    def edge(self, field: str) -> "Span":
        point = {"@start": self.start, "@end": self.end}.get(field)
        return Span(point, point) if point else self

    def holds(self, moment: datetime) -> bool:
        return self.start <= moment <= self.end

    def stands(self, relation: str, anchor: "Span") -> bool:
        """Roughly whether it is so related to the anchor: this only chooses what to ask about."""
        if relation in ("next", "after", "since"):
            return self.start >= anchor.end and self != anchor
        if relation in ("previous", "before", "until"):
            return self.end <= anchor.start and self != anchor
        if relation.startswith("same_"):
            precision = relation.removeprefix("same_")
            return floor(self.start, precision) == floor(anchor.start, precision)
        if relation == "during" and self.start != self.end and anchor.start != anchor.end:
            return self.start < anchor.end and anchor.start < self.end
        return relation != "during" or self.holds(anchor.start) or anchor.holds(self.start)


def floor(moment: datetime, precision: str) -> datetime:
    if precision == "minute":
        return moment.replace(minute=moment.minute // 5 * 5, second=0, microsecond=0)
    month, day = moment.month if precision != "year" else 1, moment.day if precision == "day" else 1
    return datetime(moment.year, month, day)


def some_day(rng: random.Random) -> datetime:
    return floor(datetime(2016, 1, 1) + timedelta(rng.uniform(0, 6000)), "minute")


class Era:
    """The stretch of time that a table covers."""

    def __init__(self, rng: random.Random, now: datetime, precision: str, future: bool = False) -> None:
        self.rng, self.now, self.precision, self.future = rng, now, precision, future
        least, most = _DAYS_COVERED[precision]
        length = timedelta(least * (most / least) ** rng.random())
        self.is_over = not future and rng.random() < 0.08
        self.last = now + length * (0.3 if future else -rng.random() * self.is_over)
        self.first = self.last - length

    def moment(self) -> datetime:
        return floor(self.first + (self.last - self.first) * self.rng.random(), self.precision)

    def moments(self, count: int) -> list[datetime]:
        return sorted({self.moment() for _ in range(count)})

    def events(self, count: int) -> list[Span]:
        return [Span(moment, moment) for moment in self.moments(count)]

    def succession(self, count: int, goes_on: float = 0.8) -> list[Span]:
        cuts = self._cuts(count + 1)
        if not self.is_over and self.rng.random() < goes_on:
            cuts[-1] = OPEN
        return [Span(*pair) for pair in pairwise(cuts)]

    def spells(self, count: int) -> list[Span]:
        cuts = self._cuts(2 * count)
        spells = [Span(*pair) for pair in zip(cuts[::2], cuts[1::2], strict=False)]
        if not self.is_over and not self.future and self.rng.random() < 0.4:
            spells[-1] = Span(spells[-1].start, OPEN)
        return spells

    def placed(self, span: Span, relation: str, lasts: bool) -> Span:
        """A time for an anchor, such that `span` stands in `relation` to it."""
        length = (self.last - self.first) * self.rng.uniform(0.02, 0.2) + STEP[self.precision]
        start, end = min(span.start, self.last), min(span.end, self.last)
        if relation in ("next", "after", "since"):
            start -= length * lasts + STEP[self.precision]
        elif relation in ("previous", "before", "until"):
            start = end + STEP[self.precision]
        elif relation == "during":
            start += (end - start) * self.rng.random() - length * lasts / 2
        return Span(floor(start, self.precision), floor(start + length * lasts, self.precision))

    def _cuts(self, count: int) -> list[datetime]:
        while len(cuts := self.moments(count)) < 2:
            pass
        return cuts
