"""What comes before or after an anchor.

Everything is written for "after"; "before" is the same with time running backwards.
"""

import numpy as np

from app.answering.reading import Ask, Compare, Edge, Reading, When
from app.answering.spans import Array, Mask, meeting, nth_with_ties, packed, times, where
from app.answering.tenures import SLACK, no_earlier
from app.graph.graph import Ints
from app.graph.time import FOREVER


def in_succession(
    rows: Ints, occasions: Ints, reading: Reading, state: bool, peers: bool, nth: int | None
) -> tuple[Array, Array]:
    """The positions of the rows that are `nth` nearest to an occasion (None: all), and of that occasion."""
    spans, anchors, near, far = times(rows), times(occasions), Edge.START, Edge.END
    if reading.when is When.BEFORE:
        spans, anchors, near, far = -spans[::-1], -anchors[::-1], far, near
    steps = reading.compare is not Compare.TENURES
    if reading.edge is far:
        return _later_points(spans[2], spans[3], anchors[3], nth)
    if steps:
        as_points = reading.edge is near or bool((spans[0] == spans[2]).all())
    else:
        as_points = not state or (reading.anchor_edge is near and (peers or reading.edge is near))
    if as_points:
        return _later_points(spans[0], spans[1], anchors[3], nth)

    seat = reading.side.other.column
    several_seats = (slot := reading.main.slot(reading.side.other)) is None or len(slot.entities) > 1
    matched = np.full(len(rows), -1)
    for occasion, anchor in enumerate(anchors.T.tolist()):
        if steps:
            step = np.maximum(spans[0], anchor[3] + 1)
            later, low, high = spans[3] > anchor[3], step, step
        elif peers or reading.edge is near:
            later, low, high = _successors(spans, anchor, SLACK if peers else 0)
        else:
            later, low, high = _holding_later(spans, anchor)
        if peers and nth is None and reading.ask is Ask.YES_NO and reading.anchor_edge is Edge.WHOLE:
            # Of two who served side by side, the one who began first came first.
            later |= spans[0] > anchor[1] if near is Edge.START else spans[2] > anchor[3]
        if peers and state and nth is not None and several_seats:
            later &= rows[:, seat] == occasions[occasion, seat]
        found = where(later)
        matched[found if nth is None else found[nth_with_ties(low[found], high[found], nth)]] = occasion
    kept = where(matched >= 0)
    return kept, matched[kept]


def _later_points(first: Array, last: Array, ends: Array, nth: int | None) -> tuple[Array, Array]:
    """Dates that are surely later than an occasion's end; the end of an ongoing fact never is."""
    if nth is None:
        earliest = ends.argmin()
        kept = where((first > ends[earliest]) & (first < FOREVER))
        return kept, np.full(len(kept), earliest)
    keys = np.sort(packed(first, last - first))
    firsts = keys >> 32
    places = firsts.searchsorted(ends, side="right") + (min(nth, len(keys) + 1) - 1)
    reached = where(places < firsts.searchsorted(FOREVER))
    low = firsts[places[reached]]
    kept, window = meeting(first, first, low, low + (keys[places[reached]] - (low << 32)))
    return kept, reached[window]


def _successors(spans: Array, anchor: list[int], slack: int) -> tuple[Mask, Array, Array]:
    """The tenures that begin once the anchor is over, and bounds on how near to its end they do."""
    start_first, start_last, end_first, end_last = spans
    _, begun, over_first, over_last = anchor
    slack = max(0, min(slack, (over_first - begun) // 2))
    later = no_earlier(start_first, start_last, over_first, over_last, slack)
    later &= (end_first > begun) & (end_last >= over_first)
    # Starting three days early is as near as starting three days late.
    early = 2 * np.maximum(np.int64(over_first) - start_last, 0)
    return later, start_first + early, start_last + early


def _holding_later(spans: Array, anchor: list[int]) -> tuple[Mask, Array, Array]:
    """An anchor of another kind acts like a date: whoever stays on past it comes first."""
    later, _, _ = _successors(spans, anchor, 0)
    later |= spans[2] > anchor[3] + SLACK
    return later, np.maximum(spans[0], anchor[2]), np.maximum(spans[1], anchor[2])
