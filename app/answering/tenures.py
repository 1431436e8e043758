"""The facts that fit a pattern, with the back-to-back terms of a state merged into tenures."""

from typing import NamedTuple

import numpy as np

from app.answering.reading import Edge, Pattern
from app.answering.spans import Array, Mask, among, joined, packed, times, unknown, where
from app.graph.graph import (
    END_FIRST,
    END_LAST,
    OBJECT,
    RELATION,
    SOURCE_ROW,
    START_FIRST,
    START_LAST,
    SUBJECT,
    Ints,
    Side,
)
from app.graph.neighbourhood import Neighbourhood
from app.graph.time import FOREVER

SHORT_GAP = 92  # days between two terms of one tenure: an election or a recess
SLACK = 14  # days by which real tables let a successor start before the predecessor's end

_WEIGHT = np.int64(366)  # one day of a period's outer bound outweighs any difference in its inner one
_LIFT = 2 * (_WEIGHT + 1) * FOREVER

# A row is laid out like a fact, but these two columns say where it came from and what it was set against.
TENURE, OCCASION = RELATION, SOURCE_ROW


class Tenures(NamedTuple):
    """One row for each tenure or event, and the facts behind it."""

    rows: Ints
    numbers: Ints
    bounds: Array | None = None  # each tenure's stretch of `numbers`; None if each has one fact

    def facts_of(self, tenure: int) -> Ints:
        if self.bounds is None:
            return self.numbers[tenure : tenure + 1]
        return self.numbers[self.bounds[tenure] : self.bounds[tenure + 1]]


def tenures_of(
    pattern: Pattern, neighbourhood: Neighbourhood, merge: bool, by_holder: bool = False
) -> Tenures:
    """With `by_holder`, a subject that moves straight from one object to another stays in one tenure."""
    facts, numbers = (_matching_both_ways if pattern.mutual else _matching)(pattern, neighbourhood)
    tenures = Tenures(facts, numbers)
    if merge and len(facts) > 1:
        tenures = _merged(tenures, pattern.relation, neighbourhood, by_holder)
    tenures.rows[:, TENURE] = np.arange(len(tenures.rows))
    return tenures


def _matching_both_ways(pattern: Pattern, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
    facts, numbers = _matching(pattern, neighbourhood)
    if pattern.subject == pattern.object:
        return facts, numbers
    turned, more = _matching(Pattern(pattern.relation, pattern.object, pattern.subject), neighbourhood)
    turned[:, [SUBJECT, OBJECT]] = turned[:, [OBJECT, SUBJECT]]
    facts, numbers = np.concatenate([facts, turned]), np.concatenate([numbers, more])
    once = np.sort(np.unique(facts[:, :SOURCE_ROW], axis=0, return_index=True)[1])  # some tables have both
    return facts[once], numbers[once]


def _matching(pattern: Pattern, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
    graph = neighbourhood.graph
    named = [(side, slot.entities) for side in Side if (slot := pattern.slot(side))]
    if not named:
        numbers = graph.fact_numbers(pattern.relation)
        return graph.facts(numbers), numbers
    fewest = min(len(entities) for _, entities in named)
    if not fewest:
        return graph.facts(np.empty(0, dtype=np.int32)), np.empty(0, dtype=np.int32)
    stretches = [
        (side, neighbourhood.fact_numbers(entities, pattern.relation, side))
        for side, entities in named
        if len(entities) == fewest
    ]
    read, numbers = min(stretches, key=lambda stretch: len(stretch[1]))
    facts = graph.facts(numbers)
    if other := pattern.slot(read.other):
        kept = where(among(facts[:, read.other.column], other.entities))
        return facts.take(kept, axis=0), numbers[kept]
    return facts, numbers


def _merged(terms: Tenures, relation: int, neighbourhood: Neighbourhood, by_holder: bool) -> Tenures:
    facts, positions = terms.rows, np.arange(len(terms.rows))
    holders = facts[:, SUBJECT] if by_holder else packed(facts[:, SUBJECT], facts[:, OBJECT])
    if facts.min() == -FOREVER:  # a term with an unknown end stands alone
        holders = np.where(unknown(facts, Edge.WHOLE), ~positions, holders)
    order = holders.argsort()
    holders = holders[order]
    same_holder = holders[1:] == holders[:-1]
    if not same_holder.any():
        return terms

    # With each holder's dates lifted above the last one's, one sort and one running maximum serve them all.
    lift = np.zeros(len(facts), dtype=np.int64)
    lift[1:] = (~same_holder).cumsum() * _LIFT
    starts = (facts[:, START_FIRST] * _WEIGHT + facts[:, START_LAST])[order] + lift
    ends = facts[:, END_LAST] * _WEIGHT + facts[:, END_FIRST]
    by_start = starts.argsort(kind="stable")
    if not np.diff(starts[by_start]).all():  # terms that start together must not stay in load order
        by_start = np.lexsort((ends[order], starts))
    order = order[by_start]
    facts = facts.take(order, axis=0)
    start_first, start_last, end_first, end_last = times(facts)
    ends = ends[order] + lift
    furthest = np.maximum.accumulate(np.where(ends == np.maximum.accumulate(ends), positions, 0))
    previous = furthest[:-1]

    continues = same_holder & (start_first[1:] - end_last[previous] <= SHORT_GAP)
    gaps = where(continues & (start_last[1:] - end_first[previous] > 1))
    if len(gaps):
        returns = _successor_between(facts[previous[gaps]], facts[gaps + 1], relation, neighbourhood)
        continues[gaps[returns]] = False
    bounds = where(np.concatenate(([True], ~continues, [True])))
    rows = facts.take(bounds[:-1], axis=0)
    closing = np.maximum(furthest[bounds[1:] - 1], bounds[:-1])
    rows[:, END_FIRST], rows[:, END_LAST] = end_first[closing], end_last[closing]
    return Tenures(rows, terms.numbers[order], bounds)


def _successor_between(earlier: Ints, later: Ints, relation: int, neighbourhood: Neighbourhood) -> Array:
    """The gaps that hold a whole term of another holder, or of the same holder elsewhere."""
    nearby = facts_beside(earlier, relation, neighbourhood)
    nearby = nearby.compress(nearby[:, END_FIRST] - nearby[:, START_LAST] <= SHORT_GAP + 2 * SLACK, axis=0)
    if not len(nearby):
        return np.empty(0, dtype=np.intp)
    gap, rival = rivals(earlier, nearby, earlier[:, END_FIRST] - SLACK, later[:, START_LAST])
    earlier, later = earlier[gap], later[gap]
    start_first, start_last, end_first, end_last = times(rival)
    between: Mask = (
        ~unknown(rival, Edge.WHOLE)
        & (start_first > earlier[:, START_FIRST])
        & (end_last < later[:, END_LAST])
        & (start_first < later[:, START_LAST])
        & (end_last > earlier[:, END_FIRST])
        & no_earlier(start_first, start_last, earlier[:, END_FIRST], earlier[:, END_LAST], SLACK)
        & no_earlier(later[:, START_FIRST], later[:, START_LAST], end_first, end_last, SLACK)
    )
    return gap[between]


def no_earlier(
    start_first: Array, start_last: Array, end_first: Array | int, end_last: Array | int, slack: int
) -> Mask:
    """Whether a start may be at or after an end, or is surely within `slack` days of it."""
    return (start_last >= end_first) | (start_first >= end_last - slack)


def facts_beside(rows: Ints, relation: int, neighbourhood: Neighbourhood) -> Ints:
    """The facts of `relation` that have the subject or the object of one of `rows`."""
    numbers = [
        neighbourhood.fact_numbers(set(rows[:, side.column].tolist()), relation, side) for side in Side
    ]
    return neighbourhood.graph.facts(np.concatenate(numbers))


def rivals(rows: Ints, facts: Ints, first: Array, last: Array) -> tuple[Array, Ints]:
    """Pairs of a row's position and a fact that shares one entity with it and may start in its window."""
    positions, found = [], []
    for side in Side:
        own, other = side.column, side.other.column
        starts = packed(facts[:, own], facts[:, START_FIRST])
        # A start known only to the year is listed under its first day.
        row, fact = joined(starts, packed(rows[:, own], first - 365), packed(rows[:, own], last))
        kept = (facts[fact, other] != rows[row, other]) & (facts[fact, START_LAST] >= first[row])
        positions.append(row[kept])
        found.append(facts[fact[kept]])
    return np.concatenate(positions), np.concatenate(found)
