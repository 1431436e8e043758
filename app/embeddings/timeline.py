"""The bounded set of time steps that a graph's timestamps are embedded at."""

from dataclasses import dataclass

import numpy as np

from app.embeddings.graph import END_FIRST, END_LAST, FAR_DAY, START_FIRST, START_LAST, period_of
from app.tables.table import Ints, Longs
from app.tables.time import DAY, Period, Precision

MAX_STEPS = 4096
_LONGEST = {Precision.DAY: 1, Precision.MONTH: 31, Precision.YEAR: 366}  # in days
_FILLED_GAP = 10  # a longer run of units in which nothing starts or ends becomes a single step


@dataclass(frozen=True)
class Timeline:
    """Step i is the days from `bounds[i]` up to `bounds[i + 1]`. Undated facts are at `no_time`."""

    bounds: Longs

    @classmethod
    def of(cls, facts: Ints) -> "Timeline":
        ends = facts[:, START_FIRST : END_LAST + 1].reshape(-1, 2)
        ends = ends[ends[:, 1] < FAR_DAY]
        if not len(ends):
            return cls(np.zeros(1, dtype=np.int64))
        precision = _granularity(ends, min(MAX_STEPS, max(len(facts), 100)))
        units = sorted({days_around(day, precision) for day in np.unique(ends).tolist()})
        bounds = [units[0][0]]
        for first, last in units:
            while 0 < first - bounds[-1] <= _FILLED_GAP * _LONGEST[precision]:
                bounds.append(days_around(bounds[-1], precision)[1] + 1)
            bounds += [first, last + 1]
        distinct = np.unique(bounds)
        kept = np.linspace(0, len(distinct) - 1, min(len(distinct), MAX_STEPS + 1))
        return cls(distinct[kept.round().astype(int)])

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def no_time(self) -> int:
        return len(self)

    def days(self, step: int) -> tuple[int, int]:
        return int(self.bounds[step]), int(self.bounds[step + 1]) - 1

    def period(self, step: int) -> Period:
        return period_of(*self.days(step))

    def steps(self, period: Period) -> Longs:
        """Its first and last step."""
        return self.steps_at(np.array(period) // DAY)

    def steps_at(self, days: Ints | Longs) -> Longs:
        """The step of each day; the nearest one for a day off the timeline."""
        return self.bounds[1:-1].searchsorted(days, side="right")

    def spans(self, facts: Ints) -> Longs:
        """(n, 2): each fact's first and last step."""
        days = sure_days(facts)
        return np.where(days[:, :1] > -FAR_DAY, self.steps_at(days), self.no_time)


def days_around(day: int, precision: Precision) -> tuple[int, int]:
    first, last = Period.around(day * DAY, precision)
    return first // DAY, last // DAY


def sure_days(facts: Ints) -> Ints:
    """(n, 2): each fact's first and last day. With one end unknown, only the other; undated, -FAR_DAY."""
    starts, ends = facts[:, START_LAST] < FAR_DAY, facts[:, END_LAST] < FAR_DAY
    ongoing = facts[:, END_FIRST] == FAR_DAY
    first = np.where(starts, facts[:, START_FIRST], facts[:, END_FIRST])
    last = np.where(ends | ongoing, facts[:, END_LAST], facts[:, START_LAST])
    return np.where((starts | ends)[:, None], np.stack([first, last], axis=1), -FAR_DAY)


def _granularity(ends: Ints, limit: int) -> Precision:
    """The finest unit that most dates are known to and that spans all but outliers in `limit` steps."""
    early, late = np.percentile(ends[:, 0], [1, 99])
    usual = np.median(ends[:, 1] - ends[:, 0] + 1)
    fitting = (unit for unit, days in _LONGEST.items() if usual <= days and late - early <= limit * days)
    return next(fitting, Precision.YEAR)
