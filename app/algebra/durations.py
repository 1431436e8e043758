"""The operators that give a length of time."""

from dataclasses import dataclass

import numpy as np

from app.algebra.amounts import Statistic
from app.algebra.arrays import Floats, where
from app.algebra.fields import LENGTH, TIME, Unit
from app.algebra.gaps import between, with_dates
from app.algebra.lengths import Counted, asked, lengths_of, with_both_ends
from app.algebra.outcome import Single
from app.algebra.phrasing import in_units, noun
from app.algebra.program import Amount, Rows, Run
from app.algebra.selection import Selection
from app.algebra.values import why_blank
from app.algebra.work import SORTED
from app.tables.time import FOREVER, Period, Precision


@dataclass(frozen=True)
class Duration(Amount):
    """The time that the rows cover, within any time asked about. What goes on counts up to now."""

    rows: Rows
    unit: Unit | None = None
    work = SORTED

    def run(self, run: Run) -> Single:
        selection = with_both_ends(run.rows(self.rows))
        if len(begun := selection.so_far()):
            selection = begun
        elif len(selection):  # all are plans, which have their planned length
            selection = selection.take(where(selection.times[2] < FOREVER))
        times, length = selection.times, None
        if len(selection) and (selection.is_state(TIME) or (times[0] != times[2]).any()):
            (length,) = lengths_of(selection, Counted.SO_FAR, together=True)
        single = Single(length, [selection], lambda: why_blank(run, self.rows, LENGTH), self.unit)
        single.caveat = lambda: _counted_up_to(selection) if length else None
        return single.typed("duration")

    def words(self, run: Run) -> str:
        clause = self.rows.clause(run)
        text = f"how long {clause.statement()}" if clause.is_triple else clause.of("the total time")
        return text + in_units(self.unit)


def _counted_up_to(selection: Selection) -> str | None:
    as_of, times, stretches = selection.run.as_of, selection.times, asked(selection)
    going = (times[0] <= as_of) & (times[2] > (FOREVER - 1 if selection.context.looks_ahead else as_of))
    if going.any() and (stretches is None or any(end > as_of for _, end in stretches)):
        return f"It has not ended, so it is counted up to {Period.around(as_of, Precision.DAY).iso()}."
    return None


@dataclass(frozen=True)
class Spread(Statistic):
    """The largest number less the smallest, or the time from the first date to the last."""

    unit: Unit | None = None
    word = "range of the"

    def of(self, numbers: Floats) -> float:
        return float(numbers.max() - numbers.min())

    def run(self, run: Run) -> Single:
        if not run.rows(self.rows).is_time(self.field):
            return self.summary(run, self.unit)
        (selection, times), length = with_dates(run.rows(self.rows), self.field), None
        if len(selection):
            ends = np.array([times[0].argmin(), times[3].argmax()])
            first, last = Period(*times[:2, ends[0]].tolist()), Period(*times[2:, ends[1]].tolist())
            length = between(first, last if last.dated else max(run.now, first))
            selection = selection.take(np.unique(ends))
        single = Single(length, [selection], lambda: why_blank(run, self.rows, self.field), self.unit)
        return single.typed("duration")

    def words(self, run: Run) -> str:
        if not run.rows(self.rows).is_time(self.field):
            return super().words(run) + in_units(self.unit)
        text = self.rows.clause(run).of(f"the time from the first {noun(self.field)} to the last")
        return text + in_units(self.unit)
