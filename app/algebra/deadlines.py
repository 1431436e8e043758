"""The rows in which one field passes another, or the present: late, over budget, expired."""

from dataclasses import dataclass

from app.algebra.arrays import where
from app.algebra.cells import numbers_of
from app.algebra.clause import Clause
from app.algebra.program import Run, Step
from app.algebra.selection import Selection
from app.tables.time import FOREVER


@dataclass(frozen=True)
class Beyond(Step):
    """The rows whose field is larger, or wholly later, than their `bound`, or with `negated` is not.

    A `field` of None is the present. A row that lacks either value is left out.
    """

    field: str | None
    bound: str
    negated: bool = False
    work = 2

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        if self.field is not None and not selection.is_time(self.field):
            selection, bounds = numbers_of(numbers_of(selection, self.field)[0], self.bound)
            return selection.take(where((numbers_of(selection, self.field)[1] > bounds) != self.negated))
        bounds = selection.dates(self.bound)[3]
        dates = run.now.first if self.field is None else selection.dates(self.field)[0]
        is_known = (abs(dates) < FOREVER) & (bounds < FOREVER)
        return selection.take(where(is_known & ((dates > bounds) != self.negated)))

    def clause(self, run: Run) -> Clause:
        clause = self.rows.clause(run)
        if self.field is None:
            return clause.having(self.bound, "not yet passed" if self.negated else "already passed")
        link = "later than" if run.rows(self.rows).is_time(self.field) else "over"
        beyond = f"{link} {clause.field(self.bound)}"
        return clause.having(self.field, f"not {beyond}" if self.negated else beyond)
