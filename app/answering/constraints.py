"""Which tenures or events fit a date, the present or a filter."""

import numpy as np

from app.answering.reading import Edge, Filter, When
from app.answering.spans import (
    END_COLUMNS,
    FAR,
    START_COLUMNS,
    Array,
    Mask,
    joined,
    possible_span,
    times,
    where,
)
from app.answering.tenures import facts_beside, rivals
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, Ints, Side
from app.graph.neighbourhood import Neighbourhood
from app.graph.time import Period, Precision

SAME = {When.SAME_DAY: Precision.DAY, When.SAME_MONTH: Precision.MONTH, When.SAME_YEAR: Precision.YEAR}


def window_of(when: When, date: Period, as_of: int) -> Period:
    """The days that `when` allows. Before and after leave `date` out; the others take it in."""
    if when is When.BEFORE:
        return Period(-FAR, date.first - 1)
    if when is When.AFTER:
        return Period(date.last + 1, FAR)
    if when is When.SINCE:
        return Period(date.first, max(date.last, as_of))
    if when is When.UNTIL:
        return Period(-FAR, date.last)
    if unit := SAME.get(when):
        return Period(Period.around(date.first, unit).first, Period.around(date.last, unit).last)
    return date


def within(rows: Ints, window: Period, edge: Edge, as_of: int) -> Mask:
    first, last = possible_span(rows, edge, as_of)
    return (first <= window.last) & (last >= window.first)


def uncertain(rows: Ints, window: Period, edge: Edge) -> bool:
    """Whether one of the rows `within` the window is dated too coarsely to be sure of it."""
    start_first, start_last, end_first, end_last = times(rows)
    latest_start = end_last if edge is Edge.END else start_last
    earliest_end = start_first if edge is Edge.START else end_first
    late = (latest_start > window.last) & (latest_start <= window.last + 365)
    early = (earliest_end < window.first) & (earliest_end >= window.first - 365)
    return bool((late | early).any())


def handed_over(rows: Ints, relation: int, neighbourhood: Neighbourhood, as_of: int) -> Array:
    """Of rows that hold on `as_of`, those that end then and whose successor has begun."""
    ending = where(abs(rows[:, END_FIRST] - (as_of - 183)) <= 183)
    if not len(ending):
        return ending
    outgoing = rows[ending]
    nearby = facts_beside(outgoing, relation, neighbourhood)
    row, incoming = rivals(outgoing, nearby, outgoing[:, END_FIRST], np.full(len(ending), as_of))
    later = incoming[:, START_FIRST] > outgoing[row, START_FIRST]
    return ending[row[later | (incoming[:, END_FIRST] > outgoing[row, END_LAST])]]


def filter_pairs(rows: Ints, condition: Filter, qualifying: Ints, concurrent: bool) -> tuple[Array, Array]:
    """The positions of rows, each with that of a `qualifying` row that lets it through."""
    pattern = condition.pattern
    filled = condition.side if (pattern.subject is None) == (pattern.object is None) else None
    side = filled if filled is not None else Side.OBJECT if pattern.subject else Side.SUBJECT
    holders, entities = qualifying[:, side.column], rows[:, condition.side.column]
    if not concurrent:
        holders, firsts = np.unique(holders, return_index=True)
        row, holder = joined(holders, entities, entities)
        return row, firsts[holder]
    row, other = joined(holders, entities, entities)
    start_first, start_last, end_first, end_last = times(rows[row])
    from_first, from_last, to_first, to_last = times(qualifying[other])
    touching = (start_first <= to_last) & (end_last >= from_first)
    overlapping = (start_last < to_first) & (end_first > from_last)
    # A row with an unknown end, or inside one year, has no sure overlap with anything.
    vague = (start_last >= end_first) | (from_last >= to_first)
    kept = touching & (overlapping | vague)
    return row[kept], other[kept]


def intersected(rows: Ints, others: Ints) -> Ints:
    """Each row, cut to the time that it shares with its counterpart in `others`."""
    rows = rows.copy()
    _, start_last, end_first, _ = times(rows)
    later, earlier = others[:, START_FIRST] > start_last, others[:, END_LAST] < end_first
    rows[later, START_COLUMNS] = others[later, START_COLUMNS]
    rows[earlier, END_COLUMNS] = others[earlier, END_COLUMNS]
    return rows
