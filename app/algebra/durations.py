"""The operators that give a length of time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.algebra.amounts import Statistic
from app.algebra.anchors import without
from app.algebra.arrays import Array, Floats, where
from app.algebra.fields import LENGTH, OWN_TIME, Unit
from app.algebra.lengths import Length, asked, lengths_of, likely, months_between, with_both_ends
from app.algebra.outcome import Single
from app.algebra.phrasing import noun, period_text
from app.algebra.program import Amount, Rows, Run
from app.algebra.selection import Selection
from app.algebra.spans import Times, bounded, known_part
from app.algebra.values import ValuesOf, why_blank
from app.errors import InputError
from app.tables.months import months_later
from app.tables.time import DAY, FOREVER, Period, Precision, calendar_day


def _in(unit: str | None) -> str:
    return f", in {unit}s" if unit else ""


@dataclass(frozen=True)
class Duration(Amount):
    """The time that the rows cover, within any time asked about. What goes on counts up to now."""

    rows: Rows
    unit: Unit | None = None

    def run(self, run: Run) -> Single:
        selection = with_both_ends(run.rows(self.rows))
        if len(begun := selection.so_far()):  # else all are plans, which have their planned length
            selection = begun
        times, length = selection.times, None
        if (
            len(selection)
            and selection.source.has_spans
            and (selection.is_state("@time") or (times[0] != times[2]).any())
        ):
            (length,) = lengths_of(selection, together=True)
        single = Single(length, [selection], lambda: why_blank(run, self.rows, LENGTH), self.unit)
        single.caveat = lambda: _counted_up_to(selection) if length else None
        return single.typed("duration")

    def words(self, run: Run) -> str:
        clause = self.rows.clause(run)
        text = (
            f"for how long {clause.statement()}" if clause.is_triple else f"the time covered {clause.place()}"
        )
        return text + _in(self.unit)


def _counted_up_to(selection: Selection) -> str | None:
    as_of, times, stretches = selection.run.as_of, selection.times, asked(selection)
    going = (times[0] <= as_of) & (times[2] > (FOREVER - 1 if selection.context.looks_ahead else as_of))
    if going.any() and (stretches is None or any(end > as_of for _, end in stretches)):
        return f"It has not ended, so it is counted up to {Period.around(as_of, Precision.DAY).iso()}."
    return None


def between(one: Period, other: Period) -> Length:
    """By the calendar, at the precision of the coarser: from 1950 to any day of 2025 is 75 years."""
    vagueness = max(one.last - one.first, other.last - other.first) + 1
    start, end = sorted((period.first + period.last) // 2 for period in (one, other))
    if vagueness > 31 * DAY:
        end = months_later(start, 12 * (calendar_day(end)[0] - calendar_day(start)[0]))
    elif vagueness > DAY:
        end = months_later(start, months_between(start, end))
    if vagueness >= DAY:
        start, end = start - start % DAY, end - end % DAY
    else:
        start, end = sorted((one.first, other.first))
    return Length(end - start, vagueness, ((start, end),))


def _dated(selection: Selection, field: str) -> tuple[Selection, Times]:
    """The rows with a date in `field`, and those dates."""
    times = selection.dates(field)
    if selection.may_lack(field):
        times = known_part(times, selection.run.as_of)
    kept, undated = where(abs(times[0]) < FOREVER), selection.context.undated
    if selection.edge(field) in OWN_TIME:
        undated = (*undated, (selection, where(times[0] == -FOREVER)))
    return selection.take(kept, undated=undated), times.take(kept, axis=1)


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
        (selection, times), length = _dated(run.rows(self.rows), self.field), None
        if len(selection):
            ends = np.array([times[0].argmin(), times[3].argmax()])
            first, last = Period(*times[:2, ends[0]].tolist()), Period(*times[2:, ends[1]].tolist())
            length = between(first, last if last.dated else max(run.now, first))
            selection = selection.take(np.unique(ends))
        return Single(length, [selection], lambda: why_blank(run, self.rows, self.field), self.unit).typed(
            "duration"
        )

    def words(self, run: Run) -> str:
        if not run.rows(self.rows).is_time(self.field):
            return super().words(run) + _in(self.unit)
        return f"the time from the first {noun(self.field)} to the last {self.rows.clause(run).place()}{_in(self.unit)}"


class _Side(NamedTuple):
    selection: Selection | None
    times: Times


@dataclass(frozen=True)
class Gap(Amount):
    """The time between two dates, either way round; null is now. Of several, the closest two are meant.

    Between intervals it runs from the end of one to the start of the other, or if they overlap, between
    their starts. Two fields of the same rows are compared within each row.
    """

    first: ValuesOf | Period | None
    second: ValuesOf | Period | None
    unit: Unit | None = None

    def run(self, run: Run) -> Single:
        first, second = self.first, self.second
        fields = [side for side in (first, second) if isinstance(side, ValuesOf)]
        if not fields:
            raise InputError("One side must be a field of some rows.")
        ours, theirs = self._side(run, first), self._side(run, second)
        same_rows = len(fields) == 2 and fields[0].rows == fields[1].rows
        if len(fields) == 2 and fields[0].field == fields[1].field and ours.selection and theirs.selection:
            ours = _Side(*_dated(without(ours.selection, theirs.selection), fields[0].field))
        sides = [ours, theirs]
        length, places = None, [np.arange(0), np.arange(0)]
        if same_rows and fields[0].field != fields[1].field:
            assert ours.selection is not None and theirs.selection is not None
            _, *places = np.intersect1d(ours.selection.origin, theirs.selection.origin, return_indices=True)
            periods = [side.times[:2, kept] for side, kept in zip(sides, places, strict=True)]
            lengths = [
                between(Period(*a), Period(*b)) for a, b in zip(*(p.T.tolist() for p in periods), strict=True)
            ]
            length = lengths[0] if lengths else None
        elif ours.times.size and theirs.times.size:
            (i, a), (j, b) = _closest(ours.times, theirs.times)
            lengths = [
                length := between(
                    Period(*ours.times[a : a + 2, i].tolist()), Period(*theirs.times[b : b + 2, j].tolist())
                )
            ]
            places = [np.array([i]), np.array([j])]
        shown = [
            side.selection.take(kept)
            for side, kept in zip(sides, places, strict=True)
            if side.selection is not None
        ]

        def cause() -> str:
            blank = [
                f
                for f, side in zip((first, second), sides, strict=True)
                if isinstance(f, ValuesOf) and not side.times.size
            ]
            return why_blank(run, blank[0].rows, blank[0].field) if blank else "No entry has both dates."

        single = Single(length, shown, cause, self.unit).typed("duration")
        if length is not None:
            single.items = tuple(dict.fromkeys(each.iso(self.unit) for each in lengths))
        return single

    @staticmethod
    def _side(run: Run, side: ValuesOf | Period | None) -> _Side:
        if isinstance(side, ValuesOf):
            return _Side(*_dated(run.rows(side.rows), side.field))
        return _Side(None, bounded(np.array([*(side or run.now)] * 2)[:, None]))

    def words(self, run: Run) -> str:
        first, second = (
            side.words(run) if isinstance(side, ValuesOf) else period_text(side) if side else "now"
            for side in (self.first, self.second)
        )
        return f"the time between {first} and {second}{_in(self.unit)}"


def _closest(ours: Times, theirs: Times) -> tuple[tuple[int, int], tuple[int, int]]:
    """For each side, the row and the line of `Times` at which the shortest gap between them opens or closes."""
    (our_start, our_end), (their_start, their_end) = likely(ours), likely(theirs)
    for a, b, edge in ((our_end, their_end, 2), (our_start, their_start, 0)):
        options = []
        if onwards := _shortest(a, their_start):
            options.append((onwards[0], (onwards[1], edge), (onwards[2], 0)))
        if back := _shortest(b, our_start):
            options.append((back[0], (back[2], 0), (back[1], edge)))
        if options:
            return min(options)[1:]
    raise AssertionError("one of any two starts is no later than the other")


def _shortest(earlier: Array, later: Array) -> tuple[int, int, int] | None:
    order = later.argsort()
    places = later[order].searchsorted(earlier)
    if not len(followed := where(places < len(later))):
        return None
    gaps = later[order[places[followed]]] - earlier[followed]
    best = followed[gaps.argmin()]
    return int(gaps.min()), int(best), int(order[places[best]])
