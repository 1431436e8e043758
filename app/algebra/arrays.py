"""Searches and joins on arrays, none of which tries every pair."""

from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from app.algebra.work import PAIR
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
    wanted = wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.int64, len(wanted))
    if len(values) > 1000:
        return np.isin(values, wanted)
    ordered = np.sort(np.append(wanted, FOREVER))
    return ordered[ordered.searchsorted(values)] == values


def sorted_by(*keys: Array) -> Array:
    """The stable order of the first key, then the next. Narrow keys are packed, to be sorted as one."""
    if len(keys[0]) < 500:
        return np.lexsort(keys[::-1])
    packed, room = [np.zeros(len(keys[0]), np.int64)], 62
    for key in keys:
        key = key - np.int64(key.min())
        key >>= max(int(bits & -bits).bit_length() - 1, 0) if (bits := np.bitwise_or.reduce(key)) else 0
        if (width := int(key.max()).bit_length()) > room:
            packed, room = [*packed, key], 62 - width
        else:
            packed[-1], room = packed[-1] << width | key, room - width
    if len(packed) == 1 and (width := len(packed[0]).bit_length()) <= room:
        # Values sort several times faster than places do, so each value carries its place.
        return np.sort(packed[0] << width | np.arange(len(packed[0]))) & (1 << width) - 1
    return np.lexsort(packed[::-1])


def ranges(starts: Array, stops: Array, spend: Callable[[int], None] | None = None) -> tuple[Array, Array]:
    """Every pair `i`, `j` with `starts[i] <= j < stops[i]`. `spend` is for pairs that may outnumber rows."""
    counts = np.maximum(stops - starts, 0)
    if spend:
        spend(int(counts.sum()) * PAIR)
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
    order = low.argsort(kind="stable")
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
