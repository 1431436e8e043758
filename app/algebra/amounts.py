"""Counts, and the statistics of a field."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from app.algebra.arrays import Floats, where
from app.algebra.cells import numbers_of
from app.algebra.currencies import check_one_currency
from app.algebra.fields import LENGTH, ROW
from app.algebra.habits import places_in_time
from app.algebra.lengths import Counted, Length, lengths_of
from app.algebra.outcome import Single
from app.algebra.phrasing import noun, plural
from app.algebra.program import Amount, Rows, Run, Values
from app.algebra.selection import Selection
from app.algebra.values import ValuesOf, why_blank
from app.algebra.work import SORTED
from app.tables.time import DAY


def is_open(selection: Selection) -> bool:
    """Whether an undated row could have been in it."""
    return any(len(positions) for _, positions in selection.context.undated)


@dataclass(frozen=True)
class Count(Amount):
    """The number of rows, or of different values. Rows that have yet to start are not counted."""

    of: Rows | Values

    def run(self, run: Run) -> Single:
        of = self.of
        if isinstance(of, Rows):
            begun = run.rows(of).so_far()
            single = Single(len(begun), [begun], lambda: of.why_empty(run))
            single.caveat = lambda: _left_out(of, run)
            return self._counted(len(begun), single)
        listing = of.listing(run.rows(of.rows).so_far()) if isinstance(of, ValuesOf) else run.values(of)
        single = Single(listing.total, listing.selections, listing.cause)
        single.caveat = lambda: _left_out(of.rows, run) if isinstance(of, ValuesOf) else None
        single.shown = lambda: [row for answer in listing.answers(20) for row in answer.evidence]
        return self._counted(listing.total, single)

    @staticmethod
    def _counted(count: int, single: Single) -> Single:
        """A 0 is no answer if an undated row could overturn it, or there was nothing to count from."""
        single.found = count > 0
        if not count and any(is_open(each) or each.context.lacks_anchor for each in single.selections):
            single.value, single.items = None, ()
        return single.typed("count")

    def words(self, run: Run) -> str:
        of = self.of
        if isinstance(of, Rows):
            clause = of.clause(run)
            if clause.is_triple:
                return f"how many times {clause.statement()}"
            return clause.of("the number of entries")
        if not isinstance(of, ValuesOf):
            return f"how many there are of these: {of.words(run)}"
        if (clause := of.rows.clause(run)).end_of(of.field) is not None:
            return clause.asking(of.field, is_count=True)
        thing = of.unit if of.unit and run.rows(of.rows).is_time(of.field) else noun(of.field)
        return clause.of(f"the number of different {plural(thing)}")


@dataclass(frozen=True)
class Statistic(Amount):
    """One number made from those of a field. Blank cells are left out."""

    rows: Rows
    field: str
    word: ClassVar[str]
    counted: ClassVar[Counted] = Counted.WHOLE

    @abstractmethod
    def of(self, numbers: Floats) -> float: ...

    def run(self, run: Run) -> Single:
        return self.summary(run, None)

    def summary(self, run: Run, unit: str | None) -> Single:
        selection, field = run.rows(self.rows), self.field
        if field == LENGTH:
            selection = selection.so_far()
        selection, numbers = numbers_of(selection, field, self.counted)
        if field != LENGTH:
            check_one_currency(selection, field)
            value = self.of(numbers) if len(numbers) else None
            single = Single(value, [selection], lambda: why_blank(run, self.rows, field))
            return single.typed("number", None if field == ROW else selection.column(field).unit)
        run.spend(len(selection) * SORTED)
        length = _as_length(selection, numbers, self.of(numbers), self.counted) if numbers.any() else None
        return Single(length, [selection], lambda: why_blank(run, self.rows, field), unit).typed("duration")

    def words(self, run: Run) -> str:
        return self.rows.clause(run).of(f"the {self.word} {noun(self.field)}")


def _as_length(selection: Selection, lengths: Floats, seconds: float, counted: Counted) -> Length:
    """By the calendar where it is the time that the rows cover, and no finer than the dates behind it."""
    (whole,) = lengths_of(selection, counted, together=True)
    if whole.seconds == seconds:
        return whole
    step = 1 if (lengths % DAY).any() else DAY
    return Length(round(seconds / step) * step, whole.vagueness)


@dataclass(frozen=True)
class Total(Statistic):
    """The sum of a field."""

    word = "total"
    counted = Counted.SO_FAR

    def of(self, numbers: Floats) -> float:
        return float(numbers.sum())


@dataclass(frozen=True)
class Mean(Statistic):
    """The average of a field."""

    word = "average"

    def of(self, numbers: Floats) -> float:
        return float(numbers.sum()) / len(numbers)


@dataclass(frozen=True)
class Median(Statistic):
    """The middle value of a field, or halfway between the middle two."""

    word = "median"

    def of(self, numbers: Floats) -> float:
        return float(np.median(numbers))


@dataclass(frozen=True)
class LongestRun(Amount):
    """The most of these rows that come one after another in their table: by time, or else as listed."""

    rows: Rows
    work = SORTED

    def run(self, run: Run) -> Single:
        selection = run.rows(self.rows).so_far()
        rows, owners = selection.terms()
        places, firsts = np.unique(places_in_time(selection.source)[rows], return_index=True)
        runs = places - np.arange(len(places))  # the same all along a run
        longest = where(runs == np.bincount(runs).argmax()) if len(runs) else firsts
        shown = selection.take(np.unique(owners[firsts[longest]]))
        return Single(len(longest), [shown], lambda: self.rows.why_empty(run)).typed("count")

    def words(self, run: Run) -> str:
        clause = self.rows.clause(run)
        return clause.of(f"the most {'times' if clause.is_triple else 'entries'} in a row")


def _left_out(rows: Rows, run: Run) -> str | None:
    selection = run.rows(rows)
    later = len(selection) - len(selection.so_far())
    facts = "1 fact that has" if later == 1 else f"{later} facts that have"
    return f"This leaves out {facts} yet to start." if later else None
