"""The occasions that an anchor stands for, and the tenures or events that overlap them."""

import numpy as np

from app.answering.constraints import SAME
from app.answering.reading import Edge, Occasion, Reading, When
from app.answering.spans import (
    END_COLUMNS,
    FAR,
    START_COLUMNS,
    Array,
    known_part,
    meeting,
    packed,
    possible_span,
    sure_span,
    times,
    unknown,
    widened,
)
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, START_LAST, Ints
from app.graph.time import FOREVER, Period

_EDGE_COMPARED = {When.BEFORE: Edge.START, When.SINCE: Edge.START, When.AFTER: Edge.END, When.UNTIL: Edge.END}


def are_peers(reading: Reading) -> bool:
    """Whether the anchor is one of the main facts' own kind: another holder of the same office."""
    main, anchor, other = reading.main, reading.anchor, reading.side.other
    if anchor is None or anchor.relation != main.relation or anchor.slot(reading.side) is None:
        return False
    ours, theirs = main.slot(other), anchor.slot(other)
    return ours is None or theirs is None or not set(ours.entities).isdisjoint(theirs.entities)


def occasions_of(rows: Ints, reading: Reading, as_of: int) -> tuple[Ints, Ints]:
    """The anchor's rows that count, in order of time, and those that lack the date to."""
    edge, compared = reading.anchor_edge, _EDGE_COMPARED.get(reading.when, Edge.WHOLE)
    undated = rows[:0]
    if rows.min() == -FOREVER:
        lacking = unknown(rows, compared if edge is Edge.WHOLE else edge)
        rows, undated = known_part(rows[~lacking], as_of), rows[lacking]
    if edge is Edge.END:
        rows = rows[rows[:, END_FIRST] != FOREVER]
    if len(rows) > 1:
        rows = _chosen(rows, reading.occasion)
    if edge is not Edge.WHOLE and edge is not compared:
        kept, dropped = (START_COLUMNS, END_COLUMNS) if edge is Edge.START else (END_COLUMNS, START_COLUMNS)
        rows = rows.copy()
        rows[:, dropped] = rows[:, kept]
    return rows, undated


def _chosen(rows: Ints, occasion: Occasion) -> Ints:
    rows = rows.take(packed(rows[:, START_FIRST], rows[:, END_LAST]).argsort(kind="stable"), axis=0)
    if occasion is Occasion.EACH:
        return rows
    if occasion is Occasion.SPAN:
        rows[0, END_COLUMNS] = rows[packed(rows[:, END_LAST], rows[:, END_FIRST]).argmax(), END_COLUMNS]
    return rows[-1:] if occasion is Occasion.LAST else rows[:1]


def windows_of(occasions: Ints, when: When, as_of: int) -> tuple[Array, Array]:
    """For each occasion, the first and last day that `when` may allow."""
    first, last = possible_span(occasions, Edge.WHOLE, as_of)
    if when is When.BEFORE:
        return np.full(len(first), -FAR), occasions[:, START_LAST]
    if when is When.AFTER:
        return occasions[:, END_FIRST], np.full(len(first), FAR)
    if when is When.SINCE:
        return first, np.maximum(last, as_of)
    if when is When.UNTIL:
        return np.full(len(first), -FAR), last
    return widened(first, last, SAME.get(when))


def hull_of(occasions: Ints, when: When, as_of: int) -> Period:
    first, last = windows_of(occasions, when, as_of)
    return Period(int(first.min()), int(last.max()))


def overlapping(
    rows: Ints, occasions: Ints, reading: Reading, tenures: bool, as_of: int
) -> tuple[Array, Array]:
    """The positions of the rows that meet an occasion, and of that occasion.

    Between two `tenures`, a hand-over day or a shared boundary year is not an overlap.
    """
    when, edge = reading.when, reading.edge
    low, high = windows_of(occasions, when, as_of)
    if not tenures or when in SAME or reading.anchor_edge is not Edge.WHOLE:
        return meeting(*possible_span(rows, edge, as_of), low, high)
    begun, over = sure_span(occasions, as_of)
    if when is not When.UNTIL and edge is not Edge.START:
        low = begun + 1
    if when is not When.SINCE and edge is not Edge.END:
        high = over - 1
    if edge is Edge.END:
        end_first = times(rows)[2]
        return meeting(end_first, end_first, low, high)
    started, ended = sure_span(rows, as_of)
    return meeting(started, started if edge is Edge.START else ended, low, high)
