"""One date for a row that lacks it: the embeddings' guess, among the times that the dated facts leave."""

from typing import NamedTuple

import numpy as np

from app.embeddings.estimation import Estimator
from app.tables.facts import LINKS_PER_TABLE, Facts, Row, link_of
from app.tables.neighbourhood import Neighbourhood
from app.tables.table import BLANK, Kind, Longs, Type
from app.tables.time import END_FIRST, FOREVER, START_FIRST, START_LAST, Interval, Period

# Alone, the embeddings are further off than a guess from the facts around, so the two are multiplied.
_TRUST, _NEAR, _MOST_AROUND = 0.5, 6, 50  # the embeddings' exponent; time steps; facts
_LEAST_TERMS = 2  # that must take turns, to show a seat


class Guess(NamedTuple):
    date: Period
    chance: float  # that the row held then
    interval: Interval  # the row's own, with `date` at each end that it lacks


def guess_for(row: Row, facts: Facts, estimator: Estimator, as_of: int) -> Guess | None:
    """None if the row has no embedding, or no time is left for it."""
    if (scored := estimator.when(row)) is None:
        return None
    (firsts, lasts), chances = scored
    if len(around := moments_around(row, facts)):
        away = np.arange(len(firsts))[:, None] - lasts.searchsorted(around)
        chances = chances**_TRUST * (1 / (1 + (away / _NEAR) ** 2) ** 2).sum(1)
    start, end = Interval.of(facts.tables[row.table].times[row.number].tolist())
    is_free = (firsts <= min(as_of, end.last)) & (lasts >= start.first)
    for term in _others_in_its_seats(row, facts):
        is_free &= (firsts <= term[START_LAST]) | (lasts >= term[END_FIRST])
    if not (totals := (chances * is_free).cumsum())[-1]:
        return None
    step = int(totals.searchsorted(totals[-1] / 2))  # the median is off by the least
    date = Period(int(firsts[step]), int(lasts[step]))
    if start.first == -FOREVER:
        start = min(date, end) if end.first > -FOREVER else date
    end = max(date, start) if end.first == -FOREVER else end
    return Guess(date, float(chances[step] / totals[-1]), Interval(start, end))


def moments_around(row: Row, facts: Facts) -> Longs:
    """The middles of the dated facts of the row's first name that has any."""
    for column in facts.tables[row.table].columns:
        if column.holds_entities and (name := int(column.cells[row.number])) != BLANK:
            edges = facts.edges(name)
            spread = edges[:, :: edges.shape[1] // _MOST_AROUND + 1].T.tolist()
            times = np.array([facts.tables[link // LINKS_PER_TABLE].times[n] for link, n in spread])
            if len(dated := times[(abs(times) < FOREVER).all(1)]):
                return dated.sum(1) // 4
    return np.zeros(0, np.int64)


def _others_in_its_seats(row: Row, facts: Facts) -> Longs:
    """The times of the dated rows that share a name with it, where such rows never overlap."""
    table, around = facts.tables[row.table], Neighbourhood(facts)
    terms = [table.times[:0]]
    for number, column in enumerate(table.columns if table.kind is Kind.STATE else ()):
        if column.type is Type.NAME and (name := int(column.cells[row.number])) != BLANK:
            times = table.times[around.rows([name], link_of(row.table, number))]
            times = times[(times[:, [START_FIRST, END_FIRST]] > -FOREVER).all(1)]
            times = times[times[:, START_FIRST].argsort()]
            if len(times) >= _LEAST_TERMS and (times[1:, START_LAST] >= times[:-1, END_FIRST]).all():
                terms.append(times)
    return np.concatenate(terms)
