"""Yes or no, and one amount beside another."""

from dataclasses import dataclass

from app.algebra.amounts import is_open
from app.algebra.arrays import NOTHING
from app.algebra.conditions import AllRows, Where
from app.algebra.evidence import MOST_ROWS, best_first, cite
from app.algebra.lengths import Length
from app.algebra.outcome import Single
from app.algebra.program import Amount, Question, Rows, Run, Step
from app.algebra.selection import Evidence
from app.errors import InputError


@dataclass(frozen=True)
class Exists(Question):
    """Whether there is such a row. If there is none, the evidence shows when the fact did hold."""

    rows: Rows
    negated: bool = False

    def run(self, run: Run) -> Single:
        selection = run.rows(self.rows)
        value = None if not len(selection) and is_open(selection) else (len(selection) > 0) != self.negated
        single = Single(value, [selection], lambda: self.rows.why_empty(run)).typed("boolean")
        single.is_tally = False
        if not len(selection):
            single.shown = lambda: self._near_misses(run)
            if isinstance(self.rows, Where) and selection.context.is_ranked:  # someone else was the first
                single.found = value is not None and len(run.rows(self.rows.rows)) > 0
        return single

    def _near_misses(self, run: Run) -> Evidence:
        steps = run.rows(self.rows).steps(NOTHING)
        anchors = [row for step, _ in steps if step.support for row in step.support(NOTHING)]
        rows = self.rows
        while isinstance(rows, Step) and not _only_names(rows):
            rows = rows.rows
            if len(wider := run.rows(rows)):
                return cite(wider, best_first(wider, MOST_ROWS["answer"])) + anchors
        return anchors

    def words(self, run: Run) -> str:
        statement = self.rows.clause(run).statement()
        return f"whether it is untrue that {statement}" if self.negated else f"whether {statement}"


def _only_names(rows: Rows) -> bool:
    return isinstance(rows, AllRows) or (isinstance(rows, Where) and _only_names(rows.rows))


def _compared(run: Run, left: Amount, right: Amount) -> tuple[Single, Single, float | None]:
    """Both outcomes, and by how much the left is the larger."""
    ours, theirs = run.amount(left), run.amount(right)
    if (ours.type == "duration") != (theirs.type == "duration"):
        raise InputError(f"A {ours.type} cannot be compared with a {theirs.type}.")
    if ours.size is None or theirs.size is None:
        return ours, theirs, None
    return ours, theirs, round(ours.size - theirs.size, 10)


def _from_both(value: float | bool | Length | None, ours: Single, theirs: Single) -> Single:
    selections = [*ours.selections, *theirs.selections]
    single = Single(value, selections, (theirs if ours.found else ours).cause, ours.asked_unit)
    single.shown = lambda: [*ours.grounds(), *((row, "anchor") for row, _ in theirs.grounds())]
    return single


@dataclass(frozen=True)
class Difference(Amount):
    """How far apart two amounts are, whichever is the larger."""

    left: Amount
    right: Amount

    def run(self, run: Run) -> Single:
        ours, theirs, excess = _compared(run, self.left, self.right)
        value: float | Length | None = None if excess is None else abs(excess)
        if isinstance(ours.value, Length) and isinstance(theirs.value, Length):
            value = Length(
                abs(ours.value.seconds - theirs.value.seconds),
                max(ours.value.vagueness, theirs.value.vagueness),
            )
        return _from_both(value, ours, theirs).typed(ours.type, ours.unit)

    def words(self, run: Run) -> str:
        return f"the difference between {self.left.words(run)} and {self.right.words(run)}"


@dataclass(frozen=True)
class Exceeds(Question):
    """Whether the left amount is larger than the right."""

    left: Amount
    right: Amount

    def run(self, run: Run) -> Single:
        ours, theirs, excess = _compared(run, self.left, self.right)
        return _from_both(None if excess is None else excess > 0, ours, theirs).typed("boolean")

    def words(self, run: Run) -> str:
        return f"whether {self.left.words(run)} is more than {self.right.words(run)}"
