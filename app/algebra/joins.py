"""Conditions that compare a row's cells with those of other rows."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from app.algebra.anchors import without
from app.algebra.arrays import NOTHING, Array, paired, ranges, where
from app.algebra.cells import Cells, numbers_of
from app.algebra.clause import Clause
from app.algebra.conditions import holding
from app.algebra.evidence import MOST_ROWS, as_given, cite
from app.algebra.fields import COMPARE, Comparison
from app.algebra.phrasing import COMPARISONS, PLURAL_BE
from app.algebra.program import Rows, Run, Step, Values
from app.algebra.selection import Evidence, Parts, Selection
from app.algebra.spans import Times, spanning, unbroken
from app.algebra.work import SORTED
from app.errors import InputError
from app.tables.time import FOREVER


@dataclass(frozen=True)
class Among(Step):
    """The rows whose cell is one of `values`. With `concurrent`, only while the value's row held."""

    column: str
    values: Values
    negated: bool = False
    concurrent: bool = False

    def run(self, run: Run) -> Selection:
        given = run.values(self.values)
        plainly_not = self.negated and not self.concurrent
        if given.type == "entity":
            selection = holding(run, self.rows, self.column, given.items, plainly_not)
        else:
            cells = Cells(run.rows(self.rows), self.column)
            if cells.type != given.type:
                raise InputError(f"“{self.column}” holds values of type {cells.type}, not {given.type}.")
            kept = cells.holding(given.items)
            selection = cells.selection.take(_others(cells.selection, kept) if plainly_not else kept)
        if self.concurrent and len(selection):
            selection = _while_held(Cells(selection, self.column), given.sources[0])
        elif not self.negated:
            matched, known = selection, dict[object, Evidence]()

            def support(positions: Array) -> Evidence:
                cells = Cells(matched.take(positions), self.column)
                items = [item for item in dict.fromkeys(cells.items) if item in given.items]
                if new := dict.fromkeys(item for item in items if item not in known):
                    known.update(zip(new, given.evidence(new), strict=True))
                return [(row, "filter") for item in items for row, _ in known[item]]

            selection.support = support
        if self.concurrent and self.negated:
            selection = without(run.rows(self.rows), selection)
        undated = [each for source in given.selections for each in source.context.undated]
        selection.context = selection.context._replace(undated=(*selection.context.undated, *undated))
        return selection

    def clause(self, run: Run) -> Clause:
        clause, values = self.rows.clause(run), self.values.words(run)
        if self.concurrent:
            values += " at the time"
        values = re.sub(r"^who(?: or what)? (was|is)\b", lambda be: f"who {PLURAL_BE[be[1]]}", values)
        values = re.sub(r"^(who|\w+ whom)\b", r"those \1", values)
        if clause.end_of(self.column) is not None:
            return clause.limited(f"{'leaving out' if self.negated else 'among'} {values}")
        return clause.having(self.column, f"{'not matching' if self.negated else 'matching'} {values}")

    def why_none_kept(self, run: Run) -> str | None:
        given = run.values(self.values)
        return None if given.found or self.negated else given.message


def _others(selection: Selection, positions: Array) -> Array:
    return np.delete(np.arange(len(selection)), positions)


def _stretches(cells: Cells, codes: dict[object, int]) -> tuple[Parts, Array]:
    """The pieces of each item's row, and the item's code for each."""
    cells.selection.run.spend(len(cells.selection) * 2 * SORTED)
    owners, places = cells.owned()
    times, items = cells.selection.pieces().of(owners)
    numbers = np.array([codes.setdefault(item, len(codes)) for item in cells.items], dtype=np.intp)
    return Parts(times, owners[items]), numbers[places[items]]


def _while_held(ours: Cells, theirs: Cells) -> Selection:
    """Our rows, each cut to the time that it shares with their rows of the same value."""
    codes: dict[object, int] = {}
    (times, owners), values = _stretches(ours, codes)
    given, given_values = _stretches(theirs, codes)
    held, order, bounds = unbroken(given.values, given_values)
    held_values = given_values[order[bounds[:-1]]]
    row, other = ranges(
        paired(held_values, held[3]).searchsorted(paired(values, times[0])),
        paired(held_values, held[0]).searchsorted(paired(values, times[3]), side="right"),
        ours.selection.run.spend,
    )
    times, held = times[:, row], held[:, other]
    # A hand-over is no overlap; but a point, or a row with an unknown end, has no sure overlap with anything.
    vague = (times[1] >= times[2]) | (held[1] >= held[2])
    met = where(vague | ((times[1] < held[2]) & (times[2] > held[1])))
    times[:2] = np.where((held[0] > times[1]) & (held[0] <= times[2]), held[:2], times[:2])
    times[2:] = np.where((held[3] < times[2]) & (held[3] >= times[1]), held[2:], times[2:])
    pieces, places, edges = unbroken(times[:, met], owners[row[met]])
    kept, opening, owner = np.unique(
        owners[row[met]][places[edges[:-1]]], return_index=True, return_inverse=True
    )
    selection = ours.selection.take(kept, has_gaps=len(kept) < len(owner))
    selection.own_times = spanning(pieces, opening, np.append(opening[1:], len(owner))[: len(kept)] - 1)
    selection.own_pieces = Parts(pieces, owner)

    by_row = Parts(other[met], owners[row[met]])

    def support(positions: Array) -> Evidence:
        stretches = np.unique(by_row.of(kept[positions]).values)
        shown = selection.times[:, positions]
        first, last = shown[0].min(initial=FOREVER), shown[3].max(initial=-FOREVER)
        found = [
            _first_meeting(given.values, order[bounds[n] : bounds[n + 1]], first, last) for n in stretches[:6]
        ]
        return cite(theirs.selection, given.owners[np.concatenate([NOTHING, *found])], "filter")

    selection.support = support
    return selection


def _first_meeting(times: Times, places: Array, first: int, last: int) -> Array:
    """A few of `places`, which are in order of start, that meet a time. The latest are tried first."""
    end = bisect_right(places, last, key=times[0].__getitem__)
    for near in (places[max(end - 1000, 0) : end], places[:end]):
        if len(found := near[times[3][near] >= first]):
            break
    return found[: MOST_ROWS["filter"]]


@dataclass(frozen=True)
class Like(Step):
    """The other rows with the same value as one of the anchor's, or with more or less than all of them."""

    field: str
    comparison: Comparison
    anchor: Rows

    def run(self, run: Run) -> Selection:
        anchor = run.rows(self.anchor)
        selection = without(run.rows(self.rows), anchor)
        if self.comparison in ("=", "!="):
            cells, wanted = Cells(selection, self.field), set(Cells(anchor, self.field).items)
            selection, has_anchor = cells.selection, bool(wanted)
            kept = cells.holding(wanted if self.comparison == "=" else set(cells.items) - wanted)
        else:
            (selection, ours), (_, theirs) = self._sizes(selection), self._sizes(anchor)
            has_anchor = len(theirs) > 0
            bound = (theirs.max() if ">" in self.comparison else theirs.min()) if has_anchor else 0
            kept = where(COMPARE[self.comparison](ours, bound))
        result = selection.take(kept) if has_anchor else selection.take(kept[:0], lacks_anchor=True)
        result.support = lambda _: cite(anchor, as_given(anchor, MOST_ROWS["anchor"]), "anchor")
        return result

    def _sizes(self, selection: Selection) -> tuple[Selection, np.ndarray]:
        if not selection.is_time(self.field):
            return numbers_of(selection, self.field)
        starts = selection.dates(self.field)[0]
        dated = where(abs(starts) < FOREVER)
        return selection.take(dated), starts[dated]

    def clause(self, run: Run) -> Clause:
        link = {"=": "equal to ", "!=": "other than "}.get(self.comparison, COMPARISONS[self.comparison])
        return self.rows.clause(run).having(self.field, link + self.anchor.clause(run).of("that"))

    def why_none_kept(self, run: Run) -> str | None:
        return None if len(run.rows(self.anchor)) else self.anchor.why_empty(run)


@dataclass(frozen=True)
class Recurring(Step):
    """The rows whose value in a column comes so many times among them."""

    column: str
    comparison: Comparison
    times: int

    def run(self, run: Run) -> Selection:
        cells, compare = Cells(run.rows(self.rows).so_far(), self.column), COMPARE[self.comparison]
        wanted = {item for item, count in cells.totals().items() if compare(count, self.times)}
        return cells.selection.take(cells.holding(wanted), is_ranked=True, only=(self.column, wanted))

    def clause(self, run: Run) -> Clause:
        times = {1: "once", 2: "twice"}.get(self.times, f"{self.times} times")
        often = {">": "more than ", "<": "fewer than "}.get(self.comparison, COMPARISONS[self.comparison])
        clause, times = self.rows.clause(run), often + times
        if clause.end_of(self.column) is not None:
            return clause.limited(times)
        return clause.having(self.column, f"occurring {times}")
