"""The operators that give a set of values."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from app.algebra.arrays import ranked, where
from app.algebra.cells import Cells, numbers_of
from app.algebra.conditions import AllRows, Filled
from app.algebra.currencies import check_one_currency
from app.algebra.fields import END, LENGTH, OWN_TIME, START, TIME, Unit
from app.algebra.lengths import NO_LENGTH, Counted
from app.algebra.outcome import Listing
from app.algebra.phrasing import capitalised, field_text, in_units, noun, plural, rank_text, span_text
from app.algebra.picking import Pick
from app.algebra.program import Rows, Run, Values
from app.algebra.selection import Selection
from app.algebra.work import ITEM
from app.errors import InputError
from app.tables.table import BLANK, Type
from app.tables.time import FOREVER, Interval


def why_blank(run: Run, rows: Rows, field: str) -> str:
    selection = run.rows(rows)
    if not len(selection):
        return rows.why_empty(run)
    if field == LENGTH and not selection.source.has_spans:
        return NO_LENGTH
    return f"{capitalised(rows.clause(run).of(field_text(field)))} is not given."


@dataclass(frozen=True)
class ValuesOf(Values):
    """The different values of a field, best first. `unit` coarsens a date, or counts a length."""

    rows: Rows
    field: str
    unit: Unit | None = None

    def run(self, run: Run) -> Listing:
        picked = run.rows(self.rows)
        if not self._passes_over_blanks(run):
            return self.listing(picked)
        assert isinstance(self.rows, Pick)
        filled = run.rows(replace(self.rows, rows=Filled(self.rows.rows, self.field)))
        listing = self.listing(filled)
        if len(filled) and filled.rows.tolist() != picked.rows.tolist():
            listing.caveat = lambda: f"Rows that have no {noun(self.field)} are passed over."
        return listing

    def _passes_over_blanks(self, run: Run) -> bool:
        """Ann's last team is the last that she had, but the last trip's driver is that trip's or unknown."""
        if not isinstance(self.rows, Pick):
            return False
        among = run.rows(self.rows.rows)
        table, number = among.source, among.source.column_numbers.get(self.field)
        if number is None or table.relation_id or table.columns[number].type is not Type.NAME:
            return False
        is_history = among.is_state(TIME) and bool(self.rows.named())
        is_meant = (is_history or number == table.subject) and among.is_time(self.rows.field)
        return is_meant and bool((among.cells(self.field) == BLANK).any())

    def listing(self, selection: Selection) -> Listing:
        cells = Cells(selection, self.field, self.unit)
        listing = Listing([cells], set(cells.items), lambda: why_blank(selection.run, self.rows, self.field))
        if selection.edge(self.field) == END:
            listing.caveat = lambda: self._going_on(selection)
        return listing

    def _going_on(self, selection: Selection) -> str | None:
        if not len(going := where(selection.times[2] == FOREVER)):
            return None
        span = span_text(Interval.of(selection.times[:, going[0]].tolist()))
        occasion = capitalised(self.rows.clause(selection.run).occasion())
        return f"{occasion} is still going on ({span}), so that has no end yet."

    def words(self, run: Run) -> str:
        clause, unit = self.rows.clause(run), self.unit
        if not clause.is_triple or self.field not in (TIME, START, END, LENGTH):
            if self.field == LENGTH:
                return clause.asking(LENGTH) + in_units(unit)
            is_coarse = unit and run.rows(self.rows).is_time(self.field)
            return clause.asking(self.field) + (f", to the {unit}" if is_coarse else "")
        if self.field == LENGTH:
            return f"how {f'many {unit}s' if unit else 'long'} {clause.statement()}"
        link = {TIME: "in " if unit else "", START: "from ", END: "until "}[self.field]
        return f"{link}{f'which {unit}' if unit else 'when'} {clause.statement()}"


@dataclass(frozen=True)
class Combined(Values):
    """The values in either set, in both, or in the left alone."""

    how: Literal["union", "intersection", "difference"]
    left: Values
    right: Values

    def run(self, run: Run) -> Listing:
        left, right = run.values(self.left), run.values(self.right)
        if left.type != right.type:
            raise InputError(
                f"Values of type {left.type} cannot be combined with those of type {right.type}."
            )
        run.spend((left.total + right.total) * ITEM // 4)
        items = getattr(set(left.items), self.how)(right.items)

        def cause() -> str | None:
            return left.cause() if not left.found else f"There is nothing that fits: {self.words(run)}."

        listing = Listing([*left.sources, *right.sources], items, cause)
        listing.is_tally = self.how == "difference"
        return listing

    def words(self, run: Run) -> str:
        left, right = self.left, self.right
        if self.how == "difference" and isinstance(left, ValuesOf) and isinstance(right, ValuesOf):
            clause = right.rows.clause(run)
            if left.field == right.field and left.rows == AllRows(clause.table.name) and not clause.is_triple:
                return clause.of(f"all {plural(noun(left.field))} except those")
        link = {"union": "together with", "intersection": "if also", "difference": "except"}[self.how]
        return f"{self.left.words(run)}, {link} {self.right.words(run)}"


@dataclass(frozen=True)
class TopGroup(Values):
    """The values of a field with the most rows, or the largest total `measure`. Dates group by `unit`."""

    rows: Rows
    field: str
    measure: str | None = None
    descending: bool = True
    nth: int = 1
    limit: int = 1
    unit: Unit = "year"

    def run(self, run: Run) -> Listing:
        selection, weights = run.rows(self.rows), None
        if self.measure in (None, LENGTH):
            selection = selection.so_far()
        if self.measure is not None:
            selection, weights = numbers_of(selection, self.measure, Counted.SO_FAR)
            check_one_currency(selection, self.measure)
        field = START if self.field == TIME else self.field
        cells = Cells(selection, field, self.unit if selection.is_time(field) else None)
        if weights is not None and field == LENGTH and len(cells.selection) < len(selection):
            weights = weights[cells.selection.origin]
        totals = cells.totals(weights)
        keys = np.fromiter(totals.values(), float).round(9) * (-1 if self.descending else 1)
        items = list(totals) if self.measure != LENGTH or keys.any() else []
        places = ranked(keys, keys, self.nth, self.limit).tolist() if items else []
        listing = Listing([cells], [items[place] for place in places], lambda: self._cause(run, bool(items)))
        listing.is_tally = True
        return listing

    def _cause(self, run: Run, has_groups: bool) -> str:
        if has_groups:
            return f"Fewer than {self.nth} fit the question."
        return why_blank(run, self.rows, self.measure or self.field)

    def words(self, run: Run) -> str:
        clause, measure = self.rows.clause(run), self.measure
        if clause.end_of(self.field) is not None and measure in (None, LENGTH):
            words = ("least often", "most often") if measure is None else ("shortest", "longest")
            rank = rank_text(words[self.descending], self.nth, 1)
            text = clause.asking(self.field, adverb=f" the {rank} in all" if measure else f" the {rank}")
            return f"{text} (the top {self.limit})" if self.limit > 1 else text
        words = ("fewest", "most") if measure is None else ("lowest", "highest")
        what = "entries" if measure is None else f"total {noun(measure)}"
        is_whole_cell = self.unit == "day" and self.field not in OWN_TIME
        is_unit = run.rows(self.rows).is_time(self.field) and not is_whole_cell
        thing = self.unit if is_unit else noun(self.field)
        things = f"{self.limit} {plural(thing)}" if self.limit > 1 else thing
        return clause.of(f"the {things} with the {rank_text(words[self.descending], self.nth, 1)} {what}")
