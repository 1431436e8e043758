"""The times between rows, when none held."""

from dataclasses import dataclass

import numpy as np

from app.algebra.arrays import Array, where
from app.algebra.cells import Cells
from app.algebra.dated import Dated
from app.algebra.fields import TIME, Unit
from app.algebra.lengths import Length, asked, likely, shared, united, with_both_ends
from app.algebra.outcome import Listing, Single
from app.algebra.phrasing import in_units
from app.algebra.program import Amount, Rows, Run, Values
from app.algebra.selection import Parts, Selection
from app.algebra.spans import unbroken
from app.algebra.work import ITEM, SORTED
from app.tables.time import DAY


@dataclass(frozen=True)
class Vacancies(Values):
    """The times between the rows when none held, each from one's end to the next one's start."""

    rows: Rows
    work = 2 * SORTED

    def run(self, run: Run) -> Listing:
        cells = Cells(_vacancies(self.rows, run), TIME)
        listing = Listing([cells], set(cells.items), lambda: _why_none(self.rows, run))
        listing.is_tally = True
        return listing

    def words(self, run: Run) -> str:
        return _words(self.rows, run, "when", "the gaps")


@dataclass(frozen=True)
class TimeVacant(Amount):
    """The length of all those times, within any time asked about."""

    rows: Rows
    unit: Unit | None = None
    work = 2 * SORTED

    def run(self, run: Run) -> Single:
        vacancies, length = _vacancies(self.rows, run), None
        if len(vacancies):
            widths = vacancies.times[1::2] - vacancies.times[::2] + 1
            start, end = likely(vacancies.times)
            if vacancies.source.end_included:  # the row before still held on its last day
                start = start + widths[0] * (widths[0] >= DAY)
            empty = united(start, end)
            if (window := asked(run.rows(self.rows))) is not None:
                empty = shared(empty, window)
            length = Length(sum(end - start for start, end in empty), int(widths.max()), tuple(empty))
        return Single(length, [vacancies], lambda: _why_none(self.rows, run), self.unit).typed("duration")

    def words(self, run: Run) -> str:
        return _words(self.rows, run, "how long", "the length of the gaps") + in_units(self.unit)


def _dating(rows: Rows) -> Dated | None:
    """No row holds in a vacancy, so a date chooses among the vacancies and not among the rows."""
    return rows if isinstance(rows, Dated) and rows.field == TIME and rows.when != "outside" else None


def _vacancies(rows: Rows, run: Run) -> Selection:
    """Each is shown by the rows on either side of it."""
    dated = _dating(rows)
    selection = with_both_ends(run.rows(dated.rows if dated else rows))
    times, owners = selection.pieces()
    held, order, bounds = unbroken(times, np.zeros(len(owners), dtype=np.intp))
    gaps = np.concatenate((held[2:, :-1], held[:2, 1:]))
    kept: Array = np.arange(gaps.shape[1])
    if dated:
        run.rows(dated)
        windows = dated.windows(list(dated.periods), run.as_of)
        kept = where(np.any([(gaps[1] < last) & (gaps[2] > first) for first, last in windows], axis=0))
    run.spend(len(kept) * 3 * ITEM)
    before = [
        order[a + times[3][order[a:b]].argmax()] for a, b in zip(bounds[kept], bounds[kept + 1], strict=True)
    ]
    sides = owners[np.array([before, order[bounds[kept + 1]]], dtype=np.intp).T.ravel()]
    vacancies = selection.take(sides[1::2], is_merged=True, has_gaps=False, order=None, window=None)
    vacancies.own_times = gaps[:, kept]
    terms = selection.terms().of(sides)
    vacancies.own_terms = Parts(terms.values, terms.owners // 2)
    return vacancies


def _why_none(rows: Rows, run: Run) -> str:
    dated = _dating(rows)
    is_held = len(with_both_ends(run.rows(dated.rows if dated else rows)))
    return "There was no vacancy." if is_held else rows.why_empty(run)


def _words(rows: Rows, run: Run, asking: str, noun: str) -> str:
    clause = rows.clause(run)
    if clause.is_triple and not clause.subject:
        return f"{asking} {clause._replace(subject='no one').statement()}"
    return clause.of(f"{noun} between the {'times' if clause.is_triple else 'entries'}")
