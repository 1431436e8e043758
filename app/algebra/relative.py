"""Rows set against other rows, in time or in the order of the file."""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from app.algebra.anchors import Occasions, is_of
from app.algebra.arrays import Array
from app.algebra.cells import Cells
from app.algebra.clause import Clause
from app.algebra.fields import ROW, TIME, Convention
from app.algebra.items import spelt
from app.algebra.lengths import likely_span, united
from app.algebra.phrasing import listed, noun
from app.algebra.program import Run
from app.algebra.relating import Relative
from app.algebra.selection import Selection, Stretch
from app.algebra.spans import FAR
from app.errors import InputError


@dataclass(frozen=True)
class Against(Relative):
    """All the rows that stand so in time to one of the anchor's. `@row` compares places in the file."""

    when: Literal["during", "before", "after", "since", "until", "same_day", "same_month", "same_year"]
    convention: Convention = "tenures"

    def run(self, run: Run) -> Selection:
        if self.field == ROW and self.when.startswith("same_"):
            raise InputError(f"A place in the list has no {self.when.removeprefix('same_')}.")
        result, occasions = self._related(run, self.convention, None, nearest=False)
        if self.field == TIME and len(result):
            result.context = result.context._replace(
                cuts=(*result.context.cuts, lambda: self._cut(occasions))
            )
        if self.convention == "steps_with_anchor" and (order := result.context.order):

            def own_last(selection: Selection, _: int) -> Array:
                positions = order(selection, len(selection))
                return positions[is_of(selection, occasions.anchor)[positions].argsort(kind="stable")]

            result.context = result.context._replace(order=own_last)
        return result

    def _cut(self, occasions: Occasions) -> list[Stretch] | None:
        start, end = likely_span(occasions.anchor, occasions.times, occasions.positions)
        if self.when.startswith("same_"):
            start, last = self._windows(occasions)
            end = last + 1
        elif self.when in ("before", "until"):
            start, end = np.full(len(start), -FAR), start if self.when == "before" else end
        elif self.when in ("after", "since"):
            start, end = end if self.when == "after" else start, np.full(len(start), FAR)
        elif (occasions.times[0] == occasions.times[2]).all():
            return None  # a moment only says which tenure is meant
        return united(start, end)

    def clause(self, run: Run) -> Clause:
        link: str = "at" if self.when == "during" and self.anchor_field != TIME else self.when
        if link.startswith("same_"):
            link = f"{'on' if link == 'same_day' else 'in'} the {link.replace('_', ' ')} as"
        return self._clause(run, self.rows.clause(run), link)


@dataclass(frozen=True)
class Neighbour(Relative):
    """The nearest rows before or after each of the anchor's, among those that share its cell `within`."""

    when: Literal["before", "after"]
    within: str | None = None
    convention: Convention = "tenures"

    def run(self, run: Run) -> Selection:
        result, _ = self._related(run, self.convention, self.within, nearest=True)
        result.context = result.context._replace(
            is_ranked=True, is_backwards=self.when == "before", looks_ahead=True, cuts=()
        )
        return result

    def clause(self, run: Run) -> Clause:
        ours, within, link = self.rows.clause(run), self.within, f"just {self.when}"
        if within is None:
            return self._clause(run, ours, link)
        if ours.end_of(within) is None:
            return self._clause(run, ours, link).limited(f"with the same {noun(within)}")
        if within not in self.rows.named():
            seats = islice(Cells(run.rows(self.anchor), within).in_order(), 100)
            ours = ours.naming(within, listed([spelt(seat, run.facts) for seat in seats], "or"))
        return self._clause(run, ours, link)
