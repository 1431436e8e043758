"""First, last, largest and chief."""

from dataclasses import dataclass

import numpy as np

from app.algebra.alike import Alike
from app.algebra.arrays import NOTHING, Array, ranked, where
from app.algebra.cells import numbers_of
from app.algebra.clause import Clause, Rank
from app.algebra.currencies import check_one_currency
from app.algebra.evidence import as_given
from app.algebra.fields import END, LENGTH, OWN_TIME, ROW, START, TIME, Convention
from app.algebra.lengths import NO_LENGTH
from app.algebra.phrasing import noun, rank_text
from app.algebra.program import Run, Step
from app.algebra.selection import Selection
from app.algebra.spans import bounded
from app.algebra.succession import by_file
from app.algebra.work import SORTED
from app.errors import InputError
from app.tables.facts import link_of
from app.tables.table import BLANK
from app.tables.time import DAY, FOREVER

_MOST_OFFICES, _MOST_HOLDERS = 12, 60


@dataclass(frozen=True)
class Pick(Step):
    """The `limit` rows from the `nth` in the order of a field, with any that tie. `@time` orders by start."""

    field: str
    descending: bool = False
    nth: int = 1
    limit: int = 1
    convention: Convention = "tenures"
    work = 2

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        if selection.is_time(self.field):
            return self._in_time(selection.so_far() if self.descending else selection)
        selection, numbers = numbers_of(selection.so_far() if self.field == LENGTH else selection, self.field)
        check_one_currency(selection, self.field)
        keys = -numbers if self.descending else numbers
        has_no_length = self.field == LENGTH and not numbers.any()
        kept = NOTHING if has_no_length else ranked(keys, keys, self.nth, self.limit)
        return selection.take(kept, order=as_given, is_ranked=True)

    def _in_time(self, selection: Selection) -> Selection:
        field, context = selection.edge(self.field), selection.context
        last_step = self.convention != "tenures" and self.descending and field == TIME
        times = selection.dates(END if last_step else field)
        first, last = (bounded(times) if selection.may_lack(field) else times)[:2]
        horizon = FOREVER if last_step else FOREVER - 1
        if field == END and self.descending and not context.looks_ahead:
            horizon = selection.run.as_of
        dated = where((first > -FOREVER) & (first <= horizon))
        low, high = (-last[dated], -first[dated]) if self.descending else (first[dated], last[dated])
        kept = ranked(low, high, self.nth, self.limit)
        wide = selection.source.relation_id is None and self.convention == "tenures"
        if wide and len(kept) > 1 and (high[kept] - low[kept] >= DAY).any():
            places = selection.file_order(field)[dated[kept]] * (-1 if self.descending else 1)
            skip = max(0, self.nth - 1 - int((low < low[kept[0]]).sum()))
            kept = kept[by_file(low[kept], high[kept], places, skip, min(self.limit, len(kept)))]
        kept, undated = dated[kept], context.undated
        if len(dated) < len(first) and field in OWN_TIME:
            lacking, own = first == -FOREVER, selection.times
            if len(kept):
                lacking &= own[3] >= first[kept].min() if self.descending else own[0] <= last[kept].max()
            undated = (*undated, (selection, where(lacking)))
        return selection.take(
            kept, order=as_given, is_ranked=True, is_backwards=self.descending, cuts=(), undated=undated
        )

    def clause(self, run: Run) -> Clause:
        field, is_measure = self.field, False
        if field in (LENGTH, ROW) or run.rows(self.rows).is_time(field):
            words = ("shortest", "longest") if field == LENGTH else ("first", "last")
        else:
            words, is_measure = ("lowest", "highest"), True
        ways = {TIME: "", LENGTH: "", START: "to start", END: "to end", ROW: "listed"}
        way, measure = ("", noun(field)) if is_measure else (ways.get(field, f"by {noun(field)}"), "")
        adjective = rank_text(words[self.descending], self.nth, self.limit)
        return self.rows.clause(run).picking(Rank(adjective, way, measure, self.limit > 1))

    def why_none_kept(self, run: Run) -> str | None:
        selection = run.rows(self.rows)
        if self.field == LENGTH and not selection.source.has_spans:
            return NO_LENGTH
        return f"Fewer than {self.nth} facts fit the question." if self.nth > 1 else None


@dataclass(frozen=True)
class Senior(Step):
    """The rows of the chief office in `column`: "who succeeded Nixon" means as president.

    That is the one with the fewest holders at a time; then the one that most often ends a career; then the
    one held longest. Of events, it is the usual one.
    """

    column: str
    work = SORTED

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        if not selection.column(self.column).holds_entities:
            raise InputError(f"“{self.column}” of “{selection.source.name}” holds no names.")
        offices = selection.cells(self.column)
        is_state, alike = selection.is_state(TIME), Alike(offices)
        amounts = alike.sums(_seconds(selection, selection.times).astype(float) if is_state else None)
        held = dict(zip(alike.codes.tolist(), amounts.tolist(), strict=True))
        held.pop(BLANK, None)
        longest = sorted(held, key=lambda office: (-held[office], run.facts.labels[office]))[:_MOST_OFFICES]
        if is_state and len(longest) > 1:
            longest.sort(key=lambda office: self._standing(selection, office))
        return selection.take(where(offices == longest[0]) if longest else NOTHING)

    def _standing(self, selection: Selection, office: int) -> tuple[int, float]:
        run, table, seat = selection.run, selection.source, selection.column_number(self.column)
        named = [selection.column_number(column) for column in self.rows.named() if column != self.column]
        holder = 1 - seat if table.relation_id and seat < 2 else named[0] if named else table.subject
        rows = run.neighbourhood.rows([office], link_of(selection.table, seat))
        run.spend(len(rows) * SORTED)
        times = run.times(selection.table)[rows].T
        dated = times[:, times[0] > -FOREVER]
        life = int(np.minimum(dated[3], run.as_of).max() - dated[0].min()) if dated.size else 1
        crowd = max(round(int(_seconds(selection, times).sum()) / max(life, 1)), 1)
        if not table.columns[holder].holds_entities:
            return crowd, 0
        cells = table.columns[holder].cells
        holders = [each for each in dict.fromkeys(cells[rows].tolist()) if each != BLANK][-_MOST_HOLDERS:]
        careers = run.neighbourhood.rows(holders, link_of(selection.table, holder))
        careers = careers[table.times[careers, 0].argsort(kind="stable")]
        last = dict(zip(cells[careers].tolist(), table.columns[seat].cells[careers].tolist(), strict=True))
        # Smoothed, so that an office with one holder does not outrank all others by ending one career.
        return crowd, -(list(last.values()).count(office) + 0.5) / (len(holders) + 2)

    def clause(self, run: Run) -> Clause:
        clause, chief = self.rows.clause(run), run.rows(self)
        if not len(chief):
            return clause
        return clause.naming(self.column, run.facts.labels[chief.cells(self.column)[0]])


def _seconds(selection: Selection, times: Array) -> Array:
    known = (times[0] > -FOREVER) & (times[2] > -FOREVER)
    return np.maximum((np.minimum(times[2], selection.run.as_of) - times[0]) * known, 1)
