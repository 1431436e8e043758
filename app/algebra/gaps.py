"""The time between two dates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from app.algebra.alike import Alike
from app.algebra.anchors import without
from app.algebra.arrays import NOTHING, Array, where
from app.algebra.fields import END, OWN_TIME, START, Unit
from app.algebra.lengths import Length, likely, months_between
from app.algebra.outcome import Single
from app.algebra.phrasing import field_text, in_units, period_text
from app.algebra.program import Amount, Run
from app.algebra.selection import Selection
from app.algebra.spans import Times, known_part, months_apart
from app.algebra.values import ValuesOf, why_blank
from app.algebra.work import LENGTH_ITEM, SORTED
from app.errors import InputError
from app.tables.months import months_later
from app.tables.time import DAY, END_FIRST, FOREVER, START_FIRST, Period, calendar_day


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


def with_dates(selection: Selection, field: str) -> tuple[Selection, Times]:
    """The rows with a date in `field`, and those dates."""
    times = selection.dates(field)
    if selection.may_lack(field):
        times = known_part(times, selection.run.as_of)
    kept, undated = where(abs(times[0]) < FOREVER), selection.context.undated
    if selection.edge(field) in OWN_TIME:
        undated = (*undated, (selection, where(times[0] == -FOREVER)))
    return selection.take(kept, undated=undated), times.take(kept, axis=1)


class _Side(NamedTuple):
    selection: Selection | None
    times: Times

    def period(self, position: int, line: int = 0) -> Period:
        return Period(*self.times[line : line + 2, position].tolist())


@dataclass(frozen=True)
class Gap(Amount):
    """The time between two dates, either way round; null is now. Of several, the closest two are meant.

    Between intervals it runs from the end of one to the start of the other, or if they overlap, between
    their starts. Two fields of the same rows are compared within each row.
    """

    first: ValuesOf | Period | None
    second: ValuesOf | Period | None
    unit: Unit | None = None
    work = SORTED

    def run(self, run: Run) -> Single:
        first, second = self.first, self.second
        if not isinstance(first, ValuesOf) and not isinstance(second, ValuesOf):
            raise InputError("One side must be a field of some rows.")
        ours, theirs, measure = _side(run, first), _side(run, second), _closest_pair
        if isinstance(first, ValuesOf) and isinstance(second, ValuesOf):
            if first.field == second.field:  # a row is not its own distance away
                ours = _Side(*with_dates(without(run.rows(first.rows), run.rows(second.rows)), first.field))
            elif first.rows == second.rows:
                measure = _within_rows
        lengths, *places = (
            measure(ours, theirs) if ours.times.size and theirs.times.size else ([], NOTHING, NOTHING)
        )
        sides = zip((ours.selection, theirs.selection), places, strict=True)
        shown = [selection.take(kept) for selection, kept in sides if selection is not None]
        single = Single(lengths[0] if lengths else None, shown, lambda: self._cause(run), self.unit)
        if len(lengths) > 1:
            single.items = tuple(dict.fromkeys(length.iso(self.unit) for length in lengths))
        return single.typed("duration")

    def _cause(self, run: Run) -> str:
        for side in (self.first, self.second):
            if isinstance(side, ValuesOf) and not _side(run, side).times.size:
                return why_blank(run, side.rows, side.field)
        return "There are not two dates to compare."

    def words(self, run: Run) -> str:
        first, second = (_side_text(run, side) for side in (self.first, self.second))
        return f"the time between {first} and {second}{in_units(self.unit)}"


def _side_text(run: Run, side: ValuesOf | Period | None) -> str:
    if not isinstance(side, ValuesOf):
        return period_text(side) if side else "now"
    if side.field in (START, END) and (clause := side.rows.clause(run)).is_triple:
        return f"{field_text(side.field)} of {clause.occasion()}"
    return side.words(run)


def _side(run: Run, side: ValuesOf | Period | None) -> _Side:
    if isinstance(side, ValuesOf):
        return _Side(*with_dates(run.rows(side.rows), side.field))
    return _Side(None, np.array([*(side or run.now)] * 2)[:, None])


def _within_rows(ours: _Side, theirs: _Side) -> tuple[list[Length], Array, Array]:
    assert ours.selection is not None and theirs.selection is not None
    _, left, right = np.intersect1d(ours.selection.origin, theirs.selection.origin, True, return_indices=True)
    one, other = ours.times[:2, left], theirs.times[:2, right]
    # Days and instants that lie as far apart by the calendar have one length.
    start, end = np.sort([one[0], other[0]], axis=0)
    widths = [one[1] - one[0], other[1] - other[0]]
    is_coarse, is_mixed = np.maximum(*widths) >= DAY, widths[0] != widths[1]
    alike = Alike.by([end - start, *months_apart(start, end), *widths, one[0] * (is_coarse | is_mixed)])
    ours.selection.run.spend(len(alike.codes) * LENGTH_ITEM)
    pairs = np.c_[one.T, other.T][np.sort(alike.samples)].tolist()
    return [between(Period(*pair[:2]), Period(*pair[2:])) for pair in pairs], left, right


def _closest_pair(ours: _Side, theirs: _Side) -> tuple[list[Length], Array, Array]:
    (our_start, our_end), (their_start, their_end) = likely(ours.times), likely(theirs.times)
    onwards, back, line = _shortest(our_end, their_start), _shortest(their_end, our_start), END_FIRST
    if min(onwards, back)[0] == FOREVER:
        onwards, back = _shortest(our_start, their_start), _shortest(their_start, our_start)
        line = START_FIRST
    if onwards[0] <= back[0]:
        _, i, j = onwards
        length = between(ours.period(i, line), theirs.period(j))
    else:
        _, j, i = back
        length = between(theirs.period(j, line), ours.period(i))
    return [length], np.array([i]), np.array([j])


def _shortest(earlier: Array, later: Array) -> tuple[int, int, int]:
    """The least wait from one of `earlier` to one of `later`, or FOREVER, and their positions."""
    order = later.argsort()
    places = later[order].searchsorted(earlier)
    if not len(followed := where(places < len(later))):
        return FOREVER, 0, 0
    gaps = later[order[places[followed]]] - earlier[followed]
    best = followed[gaps.argmin()]
    return int(gaps.min()), int(best), int(order[places[best]])
