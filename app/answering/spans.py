"""Interval arithmetic on arrays whose rows are laid out like facts."""

import numpy as np
from numpy.typing import NDArray

from app.answering.reading import Edge
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, START_LAST, Ints
from app.graph.time import FOREVER, Precision

Array = NDArray[np.integer]
Mask = NDArray[np.bool_]

FAR = FOREVER - 1  # bounds a window that is open on one side, yet never meets an ongoing end
START_COLUMNS = slice(START_FIRST, START_LAST + 1)
END_COLUMNS = slice(END_FIRST, END_LAST + 1)
_EPOCH = 719_163  # the day number of NumPy's day 0


def times(rows: Ints) -> Ints:
    """(4, n): the first and last day that each start may be, then each end."""
    return rows.T[START_FIRST : END_LAST + 1]


def where(mask: Mask) -> Array:
    return mask.nonzero()[0]


def packed(major: Array, minor: Array) -> Array:
    """One key that sorts by `major`, then `minor`."""
    return (major.astype(np.int64) << 32) + minor


def among(values: Array, entities: tuple[int, ...]) -> Mask:
    if len(entities) == 1:
        return values == entities[0]
    ordered = np.array([*sorted(entities), FOREVER], dtype=np.int32)
    return ordered[ordered.searchsorted(values)] == values


def possible_span(rows: Ints, edge: Edge, as_of: int) -> tuple[Array, Array]:
    """The first and last day that `edge` may touch. An ongoing fact reaches `as_of` and has no end."""
    start_first, start_last, end_first, end_last = times(rows)
    if edge is Edge.START:
        return start_first, start_last
    if edge is Edge.END:
        return end_first, end_last
    return start_first, np.where(end_first == FOREVER, np.maximum(start_first, as_of), end_last)


def sure_span(rows: Ints, as_of: int) -> tuple[Array, Array]:
    """The latest that each row started and the earliest that it ended."""
    start_first, start_last, end_first, _ = times(rows)
    started = np.where(start_first <= as_of, np.minimum(start_last, as_of), start_last)
    return started, np.where(end_first == FOREVER, np.maximum(started, as_of) + 1, end_first)


def widened(first: Array, last: Array, unit: Precision | None) -> tuple[Array, Array]:
    """Stretches of days, grown to whole months or years."""
    if unit is None or unit is Precision.DAY:
        return first, last
    step = "M8[Y]" if unit is Precision.YEAR else "M8[M]"
    steps = (np.stack([first, last]) - _EPOCH).astype("M8[D]").astype(step)
    steps[1] += np.timedelta64(1, "Y" if unit is Precision.YEAR else "M")
    opening, after = steps.astype("M8[D]").astype(np.int64) + _EPOCH
    return np.where(abs(first) < FAR, opening, first), np.where(abs(last) < FAR, after - 1, last)


def meeting(first: Array, last: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The spans with `first <= high` and `last >= low` for some window, and such a window for each."""
    if len(low) == 1:
        kept = where((first <= high[0]) & (last >= low[0]))
        return kept, np.zeros(len(kept), dtype=np.intp)
    order = low.argsort()
    earliest = np.maximum.accumulate(high[order]).searchsorted(first)
    kept = where(np.append(low[order], FOREVER + 1)[earliest] <= last)
    return kept, order[earliest[kept]]


def joined(keys: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Every pair of positions `i`, `j` with `low[i] <= keys[j] <= high[i]`."""
    order = keys.argsort()
    ordered = keys[order]
    stops = ordered.searchsorted(high, side="right")
    counts = np.maximum(stops - ordered.searchsorted(low), 0)
    left = np.arange(len(low)).repeat(counts)
    return left, order[np.arange(len(left)) + (stops - counts.cumsum())[left]]


def nth_with_ties(low: Array, high: Array, nth: int) -> Array:
    """Of values known to lie from `low` to `high`, those that may be the `nth` smallest."""
    if not 1 <= nth <= len(low):
        return np.empty(0, dtype=np.intp)
    if nth == 1:
        return where(low <= high.min())
    return where(
        (low <= np.partition(high, nth - 1)[nth - 1]) & (high >= np.partition(low, nth - 1)[nth - 1])
    )


def unknown(rows: Ints, edge: Edge) -> Mask:
    """The rows with no date for `edge`; for WHOLE, for one end or both."""
    if edge is Edge.WHOLE:
        return np.minimum(rows[:, START_FIRST], rows[:, END_FIRST]) == -FOREVER
    return rows[:, START_FIRST if edge is Edge.START else END_FIRST] == -FOREVER


def known_part(rows: Ints, as_of: int) -> Ints:
    """A copy in which a row with one unknown end shrinks to the time when it surely held."""
    rows = rows.copy()
    no_start, no_end = unknown(rows, Edge.START), unknown(rows, Edge.END)
    ends = rows[no_start, END_COLUMNS]
    rows[no_start, START_COLUMNS] = np.where(ends[:, :1] == FOREVER, as_of, ends)
    rows[no_end, END_COLUMNS] = rows[no_end, START_COLUMNS]
    return rows
