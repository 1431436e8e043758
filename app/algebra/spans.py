"""Interval arithmetic on many rows at once."""

import numpy as np

from app.algebra.arrays import Array, Mask, paired, sorted_by, where
from app.tables.time import DAY, FOREVER, HOUR, MINUTE, day_number

Times = Array  # (4, n): the first and last second that each start may be, then each end

FAR = FOREVER - 1  # bounds a window that is open on one side, yet never meets an ongoing end
YEAR = 366 * DAY
SLACK = 14 * DAY  # by which real tables let a successor start before the predecessor's end
STARTS, ENDS = np.array([0, 1, 0, 1]), np.array([2, 3, 2, 3])  # the lines of each end, as a point

_EPOCH = day_number(1970, 1, 1) * DAY
_MONTH = np.timedelta64(1, "M")
_STEPS = {"week": 7 * DAY, "day": DAY, "hour": HOUR, "minute": MINUTE}


def unknown(first: Array, last: Array) -> Mask:
    return last - first == 2 * FOREVER


def lacks_a_bound(times: Times) -> Mask:
    """Whether the start or the end is unknown, or is known on one side only."""
    return (times[1::2] - times[::2]).max(axis=0) > FOREVER // 2


def bounded(times: Times) -> Times:
    """A copy in which a date with one bound ("before 1200") stands at that bound."""
    times = times.copy()
    first, last = times[::2], times[1::2]
    np.copyto(first, last, where=(first == -FOREVER) & (last < FOREVER))
    np.copyto(last, first, where=(last == FOREVER) & (first > -FOREVER))
    return times


def known_part(times: Times, as_of: int) -> Times:
    """A copy in which a row with one unknown end shrinks to the time when it surely held."""
    times = bounded(times)
    no_start, no_end = times[0] == -FOREVER, times[2] == -FOREVER
    np.copyto(times[:2], np.where(times[2] == FOREVER, as_of, times[2:]), where=no_start)
    np.copyto(times[2:], times[:2], where=no_end)
    return times


def sure_span(times: Times, as_of: int) -> tuple[Array, Array]:
    """The latest that each row started and the earliest that it ended."""
    started = np.where(times[0] <= as_of, np.minimum(times[1], as_of), times[1])
    return started, np.where(times[2] == FOREVER, np.maximum(started, as_of) + 1, times[2])


def no_earlier(start: Times, end_first: Array | int, end_last: Array | int, slack: int) -> Mask:
    """Whether a start may be at or after an end, or is surely within `slack` of it."""
    return (start[1] >= end_first) | (start[0] + (DAY - 1) * (slack >= DAY) >= end_last - slack)


def widened(first: Array, last: Array, unit: str) -> tuple[Array, Array]:
    """Stretches grown to whole units. Day 1 was a Monday, so weeks begin on Mondays."""
    if step := _STEPS.get(unit):
        opening, closing = first - (first - DAY) % step, last - (last - DAY) % step + step - 1
    else:
        steps = (np.array([first, last]) - _EPOCH).astype("M8[s]").astype(f"M8[{unit[0].upper()}]")
        steps.view(np.int64)[1] += 1
        opening, after = steps.astype("M8[s]").view(np.int64) + _EPOCH
        closing = after - 1
    return np.where(abs(first) < FAR, opening, first), np.where(abs(last) < FAR, closing, last)


def months_apart(start: Array, end: Array) -> tuple[Array, Array]:
    """The whole calendar months from each start to its end, and the seconds left over."""
    opening, closing = ((each - _EPOCH).astype("M8[s]").astype("M8[M]") for each in (start, end))

    def first_second(months: np.ndarray) -> Array:
        return months.astype("M8[s]").view(np.int64) + _EPOCH

    day, clock = np.divmod(start - first_second(opening), DAY)

    def same_day(months: np.ndarray) -> Array:
        return np.minimum(first_second(months) + day * DAY, first_second(months + _MONTH) - DAY) + clock

    closing = closing - (same_day(closing) > end) * _MONTH
    return (closing - opening).view(np.int64), end - same_day(closing)


def unbroken(times: Times, groups: Array) -> tuple[Times, Array, Array]:
    """Joins the rows of each group that touch or overlap.

    Gives the joined stretches, the rows in order of group and time, and each stretch's bounds in that order.
    """
    order = sorted_by(groups, times[0], times[1], times[3], times[2])
    times, groups = times.take(order, axis=1), groups[order]
    # A group's key is above all before it, so one running maximum serves them all. The fraction breaks ties.
    ends = paired(groups, times[3] - np.minimum(times[3] - times[2], 4 * YEAR) / (8 * YEAR))
    furthest = np.maximum.accumulate(np.arange(len(order)) * (ends == np.maximum.accumulate(ends)))
    breaks = np.ones(len(order) + 1, dtype=bool)
    breaks[1:-1] = (groups[1:] != groups[:-1]) | (times[0, 1:] > times[3][furthest[:-1]] + 1)
    bounds = where(breaks)
    return spanning(times, bounds[:-1], furthest[bounds[1:] - 1]), order, bounds


def spanning(times: Times, opening: Array, closing: Array) -> Times:
    """From the start of each opening row to the end of its closing row."""
    return np.concatenate((times[:2].take(opening, axis=1), times[2:].take(closing, axis=1)))
