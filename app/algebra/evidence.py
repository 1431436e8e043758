"""The rows that an answer rests on, and the order in which answers are given."""

from functools import lru_cache
from math import isqrt

import numpy as np

from app.algebra.arrays import Array, paired, where
from app.algebra.fields import TIME
from app.algebra.selection import Evidence, Order, Role, Selection
from app.tables.facts import Row
from app.tables.time import FOREVER

MOST_ROWS: dict[Role, int] = {"answer": 20, "anchor": 6, "filter": 6}


def cite(selection: Selection, positions: Array, role: Role = "answer", then_only: bool = False) -> Evidence:
    """With `then_only`, a tenure is shown by its terms of the time asked about."""
    positions = positions[: MOST_ROWS[role]]
    rows = selection.rows[positions]
    if selection.context.is_merged:
        rows = selection.terms().of(positions).values
        if then_only and selection.context.window:
            times, (first, last) = selection.source.times[rows].T, selection.context.window[0]
            then = rows[(times[0] <= last) & (times[3] >= first)]
            rows = then if len(then) else rows
        if len(rows) > 2 * MOST_ROWS["answer"]:  # the middle would be cut anyway
            rows = np.append(rows[: 2 * MOST_ROWS["answer"]], rows[-1])
    evidence = [(Row(selection.table, number), role) for number in rows.tolist()]
    for step, places in selection.steps(positions):
        if step.support:
            evidence += step.support(places)
    return evidence


def abridged(evidence: Evidence) -> Evidence:
    """Each row once. Too long a list loses its middle, since the two ends date a tenure."""
    kept: dict[Row, Role] = {}
    for role, most in MOST_ROWS.items():
        rows = list(dict.fromkeys(row for row, its_role in evidence if its_role == role and row not in kept))
        kept |= dict.fromkeys(rows if len(rows) <= most else rows[: most - 1] + rows[-1:], role)
    return list(kept.items())


def best_first(selection: Selection, most: int = FOREVER) -> Array:
    """The `most` best positions, or more."""
    if len(selection) < 2:
        return as_given(selection, most)
    return (selection.context.order or _earliest_first)(selection, most)


def as_given(selection: Selection, most: int) -> Array:
    return np.arange(min(len(selection), most))


@lru_cache(256)
def by_time(field: str, backwards: bool = False, by_end: bool = False) -> Order:
    """Rows with no date come last."""

    def order(selection: Selection, most: int) -> Array:
        if len(selection) < max(8 * most, 1000):
            times = selection.dates(field)
            keys = paired(times[3], times[0]) if by_end else paired(times[0], times[3])
            positions = (-keys if backwards else keys).argsort(kind="stable")
            return positions[(times[0][positions] == -FOREVER).argsort(kind="stable")]
        line = selection.bound(field, 3 if by_end else 0)
        line = -line if backwards else line
        if selection.may_lack(field):
            line = np.where(selection.bound(field, 0) == -FOREVER, 2 * FOREVER, line)
        # The best of a sample are no better than the best of all, so they bound them.
        sample = line[:: max(1, isqrt(len(line) // most) // 4)]
        head = where(line <= np.partition(sample, most - 1)[most - 1])
        return head[order(selection.take(head), FOREVER)]

    return order


_earliest_first = by_time(TIME)
