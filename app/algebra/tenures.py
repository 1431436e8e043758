"""Rows that stand for several terms."""

from dataclasses import dataclass

import numpy as np

from app.algebra.arrays import Array, paired, sorted_by, where
from app.algebra.clause import Clause
from app.algebra.fields import TIME
from app.algebra.lengths import with_both_ends
from app.algebra.matching import rivals
from app.algebra.program import Run, Step
from app.algebra.selection import Parts, Selection
from app.algebra.spans import SLACK, Times, lacks_a_bound, no_earlier, spanning, unbroken
from app.algebra.work import SORTED
from app.tables.table import Type
from app.tables.time import DAY, FOREVER

LONGEST_RECESS = 92 * DAY
TERM_TO_RECESS = 5  # a recess is at most a fifth of the term on either side


@dataclass(frozen=True)
class Tenures(Step):
    """Joins the terms of a state that agree in `columns` and are back to back, or parted only by a recess.

    A recess is never time held. A tenure's other cells are those of its first term.
    """

    columns: tuple[str, ...]
    work = 3 * SORTED

    def run(self, run: Run) -> Selection:
        terms = run.rows(self.rows)
        cells = [terms.cells(column) for column in self.columns]
        if len(terms) < 2 or not terms.is_state(TIME):
            return terms
        holders = cells[0].astype(np.int64) if cells else np.zeros(len(terms), dtype=np.int64)
        for number, more in enumerate(cells[1:]):
            holders = ((_ranks(holders) if number else holders) << 32) + more
        if np.diff(np.sort(holders)).all():  # each row has its own id, say
            return terms
        order: Array = sorted_by(holders, terms.times[0])
        ordered, gaps = holders[order], terms.times[0][order[1:]] - terms.times[3][order[:-1]] - 1
        if not ((ordered[1:] == ordered[:-1]) & (gaps <= LONGEST_RECESS)).any():
            return terms
        holders = ordered.searchsorted(holders)
        times, owners = terms.pieces()
        holders = holders[owners]
        if terms.may_lack(TIME):  # a term with an unknown end stands alone
            holders = np.where(lacks_a_bound(times), ~owners, holders)
        pieces, order, bounds = unbroken(times, holders)
        owners, holders = owners[order], holders[order[bounds[:-1]]]
        opens = np.ones(len(holders) + 1, dtype=bool)
        opens[_recesses(terms, pieces, holders, owners[bounds[1:] - 1]) + 1] = False
        edges, tenure = where(opens), opens[:-1].cumsum() - 1
        tenures = terms.take(owners[bounds[edges[:-1]]], is_merged=True, has_gaps=len(edges) < len(opens))
        tenures.own_times = spanning(pieces, edges[:-1], edges[1:] - 1)
        tenures.own_pieces = Parts(pieces, tenure)
        rows, places = (
            terms.terms().of(owners) if terms.context.is_merged else (terms.rows[owners], slice(None))
        )
        tenures.own_terms = Parts(rows, tenure.repeat(bounds[1:] - bounds[:-1])[places])
        return tenures

    def clause(self, run: Run) -> Clause:
        return self.rows.clause(run)


def _ranks(keys: Array) -> Array:
    return np.sort(keys).searchsorted(keys)


def _recesses(terms: Selection, pieces: Times, holders: Array, closing: Array) -> Array:
    """The pieces that go on in the next, after a gap that is short and holds no one else's whole term."""
    gap, length = pieces[0, 1:] - pieces[3, :-1] - 1, pieces[3] - pieces[0] + 1
    short = (gap <= LONGEST_RECESS) & (gap * TERM_TO_RECESS <= np.minimum(length[1:], length[:-1]))
    gaps = where(short & (holders[1:] == holders[:-1]))
    if not len(gaps):
        return gaps
    table, times = terms.source, terms.run.times(terms.table)
    first, last = pieces[2][gaps] - SLACK, pieces[1][gaps + 1]
    place, rival = rivals(terms, closing[gaps], first, last)
    brief = (times[rival, 2] - times[rival, 1] <= LONGEST_RECESS + 2 * SLACK) & (times[rival, 2] > -FOREVER)
    place, rival = place[brief], rival[brief]
    earlier, later, theirs = pieces[:, gaps[place]], pieces[:, gaps[place] + 1], times[rival].T
    rows = terms.rows[closing[gaps[place]]]
    between = (
        np.any([c.cells[rival] != c.cells[rows] for c in table.columns if c.type is Type.NAME], axis=0)
        & (theirs[0] < later[0])
        & (theirs[3] > earlier[3])
        & no_earlier(theirs, earlier[2], earlier[3], SLACK)
        & no_earlier(later, theirs[2], theirs[3], SLACK)
    )
    return np.delete(gaps, place[between])


@dataclass(frozen=True)
class Hull(Step):
    """One row that lasts from the first start to the last end."""

    work = SORTED

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        if len(selection) < 2 or len(selection := with_both_ends(selection)) < 2:
            return selection
        times = selection.times
        order = sorted_by(times[0], times[1])
        hull = selection.take(order[:1], is_merged=True, has_gaps=False)
        hull.own_times = spanning(times, order[:1], paired(times[3], times[2]).argmax(0, keepdims=True))
        rows = selection.terms().of(order).values
        hull.own_terms = Parts(rows, np.zeros(len(rows), dtype=np.intp))
        return hull

    def clause(self, run: Run) -> Clause:
        return self.rows.clause(run).limited("from first to last")
