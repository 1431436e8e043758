"""Searches and joins on arrays, none of which tries every pair."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from app.tables.time import FOREVER

Array = NDArray[np.integer]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

NOTHING: Array = np.empty(0, dtype=np.intp)


def where(mask: Mask) -> Array:
    return mask.nonzero()[0]


def paired(major: NDArray, minor: NDArray | int) -> NDArray[np.complex128]:
    """A key that sorts by `major`, then `minor`, as NumPy orders complex numbers. Seconds fit exactly."""
    return major + 1j * minor


def among(values: Array, wanted: Collection[int]) -> Mask:
    if len(wanted) == 1:
        return values == next(iter(wanted))
    ordered = np.array([*sorted(wanted), FOREVER])
    return ordered[ordered.searchsorted(values)] == values


def ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every pair `i`, `j` with `starts[i] <= j < stops[i]`."""
    counts = np.maximum(stops - starts, 0)
    left = np.arange(len(starts)).repeat(counts)
    return left, np.arange(len(left)) + (stops - counts.cumsum())[left]


def joined(keys: NDArray, low: NDArray, high: NDArray) -> tuple[Array, Array]:
    """Every pair of positions `i`, `j` with `low[i] <= keys[j] <= high[i]`."""
    order = keys.argsort(kind="stable")
    ordered = keys[order]
    left, right = ranges(ordered.searchsorted(low), ordered.searchsorted(high, side="right"))
    return left, order[right]


def meeting(first: Array, last: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The spans with `first <= high` and `last >= low` for some window, and such a window for each."""
    if len(low) == 1:
        kept = where((first <= high[0]) & (last >= low[0]))
        return kept, np.zeros(len(kept), dtype=np.intp)
    order = low.argsort()
    earliest = np.maximum.accumulate(high[order]).searchsorted(first)
    kept = where(np.append(low[order], FOREVER + 1)[earliest] <= last)
    return kept, order[earliest[kept]]


def ranked(low: NDArray, high: NDArray, nth: int = 1, limit: int = 1) -> Array:
    """Of values known to lie from `low` to `high`, those that may be the `limit` smallest from the `nth`."""
    if not 1 <= nth <= len(low) or limit < 1:
        return NOTHING
    if nth == limit == 1:
        kept = where(low <= high[high.argmin()])
    else:
        last = min(nth + limit - 1, len(low)) - 1
        kept = where((low <= np.partition(high, last)[last]) & (high >= np.partition(low, nth - 1)[nth - 1]))
    return kept if len(kept) < 2 else kept[low[kept].argsort(kind="stable")]
