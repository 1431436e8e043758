"""First, last, longest and most, and the order in which answers are given."""

import numpy as np

from app.answering.anchors import windows_of
from app.answering.constraints import SAME
from app.answering.durations import ALL_TIME, Stretch, days_held, likely_span, united
from app.answering.reading import Ask, Compare, Edge, Pick, Reading, When
from app.answering.selection import Selection
from app.answering.spans import FAR, Array, nth_with_ties, packed, times, unknown, where
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, START_LAST, Ints
from app.graph.time import FOREVER

NEAREST = {When.BEFORE: Pick.LAST, When.AFTER: Pick.FIRST}
BY_AMOUNT = frozenset({Pick.LONGEST, Pick.SHORTEST, Pick.MOST})
NO_LENGTH = "These facts have one date each, and so no length."
TALLIES = frozenset({Ask.COUNT, Ask.TIMES, Ask.DURATION})


def pick_of(reading: Reading, state: bool) -> Pick:
    """The reading's pick, with UNSAID settled."""
    if reading.pick is not Pick.UNSAID:
        return reading.pick
    if state and reading.anchor and reading.ask not in TALLIES and reading.ask is not Ask.YES_NO:
        return NEAREST.get(reading.when, Pick.ALL)
    return Pick.ALL


def pick_in_time(selection: Selection) -> None:
    """Keeps the nth rows from the first or the last."""
    reading, pick, candidates = selection.reading, selection.pick, selection.rows
    last_step = reading.compare is not Compare.TENURES and pick is Pick.LAST and reading.edge is Edge.WHOLE
    edge = Edge.END if reading.edge is Edge.END or last_step else Edge.START
    lacking = unknown(candidates, edge) if selection.has_unknown_dates() else None
    rows = candidates if lacking is None else candidates[~lacking]
    low, high = times(rows)[2:] if edge is Edge.END else times(rows)[:2]
    kept = nth_with_ties(*((low, high) if pick is Pick.FIRST else (-high, -low)), reading.nth)
    selection.rows = rows.take(kept, axis=0)
    if lacking is not None:
        if len(kept) and pick is Pick.FIRST:
            lacking &= candidates[:, START_FIRST] <= high[kept].max()
        elif len(kept):
            lacking &= candidates[:, END_LAST] >= low[kept].min()
        selection.set_aside(selection.main, candidates[lacking])


def pick_by_amount(selection: Selection) -> None:
    """Keeps the rows of the entities with the nth most time or tenures; of one named entity, its own."""
    reading, pick = selection.reading, selection.pick
    if pick is not Pick.MOST:
        selection.require(Edge.WHOLE)
    rows, slot = selection.rows, reading.main.slot(reading.side)
    days = None if pick is Pick.MOST else days_held(rows, asked_stretches(selection), selection.as_of)
    if days is not None and slot and len(slot.entities) == 1:
        groups = np.arange(len(rows))
    else:
        groups = np.unique(rows[:, reading.side.column], return_inverse=True)[1]
    amounts = np.bincount(groups, days).astype(np.int64)
    if len(rows) and not amounts.any():
        selection.rows, selection.cause = rows[:0], NO_LENGTH
        return
    scores = amounts if pick is Pick.SHORTEST else -amounts
    chosen = np.zeros(len(amounts), dtype=bool)
    chosen[nth_with_ties(scores, scores, reading.nth)] = True
    selection.keep(where(chosen[groups]))


def asked_stretches(selection: Selection) -> list[Stretch]:
    """The time that counts towards a duration: "in 2016" cuts a tenure, "the first in 2016" does not."""
    reading, pick, occasions = selection.reading, selection.pick, selection.occasions
    window = selection.window if reading.date else None
    if reading.edge is not Edge.WHOLE or pick in NEAREST.values() or (window is None and occasions is None):
        return ALL_TIME
    opening, closing = (window.first, window.last + 1) if window else (-FAR, FAR)
    if occasions is None:
        return [(opening, closing)]
    start, end = likely_span(occasions, selection.as_of)
    if reading.when in SAME:
        start, last = windows_of(occasions, reading.when, selection.as_of)
        end = last + 1
    elif reading.when in (When.BEFORE, When.UNTIL):
        start, end = np.full(len(start), -FAR), start if reading.when is When.BEFORE else end
    elif reading.when in (When.AFTER, When.SINCE):
        start, end = end if reading.when is When.AFTER else start, np.full(len(start), FAR)
    elif (start == end).all():
        return ALL_TIME  # a moment only says which tenure is meant
    return united(zip(np.maximum(start, opening).tolist(), np.minimum(end, closing).tolist(), strict=True))


def best_first(selection: Selection, state: bool) -> Array:
    """The rows' positions: nearest first before something, the incoming first at a moment, else by time."""
    reading, pick, rows = selection.reading, selection.pick, selection.rows
    backwards = reading.when is When.BEFORE
    by_end = reading.edge is Edge.END or (backwards and reading.edge is Edge.WHOLE)
    major, minor = (END_LAST, START_FIRST) if by_end else (START_FIRST, END_LAST)
    order = packed(rows[:, major], rows[:, minor]).argsort(kind="stable")
    if backwards or pick is Pick.LAST or (state and pick is Pick.ALL and _is_moment(selection)):
        order = order[::-1]
    if selection.has_unknown_dates():
        order = order[(rows[order, START_FIRST] == -FOREVER).argsort(kind="stable")]
    return order


def _is_moment(selection: Selection) -> bool:
    if selection.window:
        return selection.window.last - selection.window.first <= 365
    occasions: Ints | None = selection.occasions
    if occasions is None or selection.reading.when is not When.DURING:
        return False
    return bool(occasions[0, START_LAST] >= occasions[0, END_FIRST])
