"""The rows that fit a date, the present or the future."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from app.algebra.arrays import Array, meeting, where
from app.algebra.clause import Clause
from app.algebra.evidence import by_time
from app.algebra.fields import END, START, TIME
from app.algebra.lengths import united
from app.algebra.matching import matching, rivals
from app.algebra.phrasing import listed, period_text
from app.algebra.program import Run, Step
from app.algebra.selection import Selection, Stretch
from app.algebra.spans import FAR, YEAR, Times
from app.errors import InputError
from app.tables.months import months_later
from app.tables.table import Column
from app.tables.time import DAY, FOREVER, MINUTE, NO_YEAR, Period

_YEARLESS = Period.of(NO_YEAR)
_INCOMING_FIRST = by_time(TIME, backwards=True)


def timed(clause: Clause, field: str, limit: str) -> Clause:
    """Adds words such as "in 2010", said of `field`."""
    if field in (TIME, START, END):
        return clause.limited({TIME: "", START: "starting ", END: "ending "}[field] + limit)
    return clause.having(field, limit)


def _preposition(period: Period, text: str) -> str:
    if " to " in text:
        return "from"
    if not period.dated:  # "4 May or later"
        return "at" if ":" in text else "on" if "-" in text else "in"
    seconds = period.last - period.first + 1
    return "at" if seconds < DAY else "on" if seconds == DAY else "in"


@dataclass(frozen=True)
class Dated(Step):
    """The rows that may have held, or whose field may fall, at some time that `when` allows.

    Before and after leave the periods out. `throughout` is from the first to the last, without the
    neighbours that only reach into those two.
    """

    when: Literal["during", "outside", "before", "after", "since", "until", "throughout"]
    periods: tuple[Period, ...]
    field: str = TIME
    work = 2

    def run(self, run: Run) -> Selection:
        selection, field, when = run.rows(self.rows), self.field, self.when
        periods = self._periods(selection)
        windows = self.windows(periods, run.as_of)
        low, high = np.array(windows).T
        hull = Period(min(windows).first, max(window.last for window in windows))
        is_state = field == TIME and selection.is_state(TIME)

        def match(times: Times, owners: Array) -> tuple[Array, Array]:
            first, last = selection.span(times, field)
            kept, met = meeting(first, last, low, high)
            if when == "outside":
                kept = where(~np.isin(owners, owners[kept]) & (first < FOREVER))
                return kept, kept
            if when == "throughout":
                leaving = (first < hull.first) & (last <= periods[0].last)
                arriving = (times[3] > hull.last) & (first >= periods[-1].first)
                lasting = is_state | (last - first > YEAR)  # as the cell "2022/23" does
                if len(inner := kept[~((leaving | arriving) & lasting)[kept]]):
                    return inner, inner
            return kept, met

        if when == "outside":
            return matching(selection, field, match, lambda: Period(-FAR, FAR))[0]
        order = by_time(field, when == "before", when == "before")
        if is_state and hull.last - hull.first < YEAR:
            order = _INCOMING_FIRST
        context = selection.context
        return matching(
            selection,
            field,
            match,
            lambda: hull,
            order=context.order if context.is_ranked else order,
            window=(hull, field),
            cuts=(*context.cuts, lambda: self._cut(selection, windows)),
            looks_ahead=context.looks_ahead or max(hull.first, max(periods).first) > run.as_of,
        )[0]

    def windows(self, periods: list[Period], as_of: int) -> list[Period]:
        if self.when in ("during", "outside"):
            return periods
        first, last = min(periods).first, max(period.last for period in periods)
        bounds = {
            "before": (-FAR, first - 1),
            "after": (last + 1, FAR),
            "since": (first, max(last, as_of)),
            "until": (-FAR, last),
        }
        return [Period(*bounds.get(self.when, (first, last)))]

    def _periods(self, selection: Selection) -> list[Period]:
        """In a column without years that runs past December, a date may belong to its second year."""
        if not self.periods:
            raise InputError("At least one period is needed.")
        periods, column = sorted(self.periods), selection.dated(self.field)
        if periods[0].first > _YEARLESS.last or periods[0].first < _YEARLESS.first:
            return periods
        if not isinstance(column, Column) and column.start_column is not None:
            column = column.columns[column.start_column]
        if not isinstance(column, Column) or not column.yearless or column.times is None:
            return periods
        starts = column.times[column.times[:, 0] > -FOREVER, 0]
        if starts.max(initial=0) <= _YEARLESS.last:
            return periods
        later = [Period(months_later(p.first, 12), months_later(p.last, 12)) for p in periods]
        # A date in the months off goes with the nearer end of the season.
        middle = (int(starts.min()) + int(starts.max())) // 2
        return sorted(
            min(pair, key=lambda p: abs(p.first - middle)) for pair in zip(periods, later, strict=True)
        )

    def _cut(self, selection: Selection, windows: list[Period]) -> list[Stretch] | None:
        """A moment only says which row is meant. For rows dated to the day, so does a day."""
        moment = MINUTE if (selection.times[0] == selection.times[1]).any() else DAY
        if self.field != TIME or (len(windows) == 1 and windows[0].last - windows[0].first < moment):
            return None
        return united(*(np.array(windows) + np.array([0, 1])).T)

    def clause(self, run: Run) -> Clause:
        texts = [period_text(period) for period in self.periods]
        if self.when == "throughout":
            return timed(self.rows.clause(run), self.field, f"from {texts[0]} to {texts[-1]}")
        link = _preposition(self.periods[0], texts[0]) if self.when == "during" else self.when
        return timed(self.rows.clause(run), self.field, f"{link} {listed(texts, 'or')}")

    def why_none_kept(self, run: Run) -> str | None:
        if self.when == "during" and min(self.periods).first > run.as_of:
            return "Nothing is known to hold at that time, which lies in the future."
        return None


@dataclass(frozen=True)
class Current(Step):
    """The rows that hold now. On the day of a hand-over, that is the incoming one."""

    def run(self, run: Run) -> Selection:
        selection, now = run.rows(self.rows), run.now
        if not selection.source.is_dated and selection.source.relation_id is None:
            return selection  # a plain list says how things stand

        def match(times: Times, _: Array) -> tuple[Array, Array]:
            first, last = selection.span(times, TIME)
            kept = where((first <= now.last) & (last >= now.first))
            return kept, kept

        current, _ = matching(selection, TIME, match, lambda: now, window=(now, TIME), order=_INCOMING_FIRST)
        ending = where(current.times[2] <= now.last)
        if not len(ending) or not current.is_state(TIME):
            return current
        times, table = current.times[:, ending], run.times(current.table)
        place, rival = rivals(
            current, ending, np.maximum(times[2], now.first - YEAR), np.full(len(ending), now.last)
        )
        later = (table[rival, 0] > times[0][place]) | (table[rival, 2] > times[3][place])
        return current.take(np.delete(np.arange(len(current)), ending[place[later]]))

    def clause(self, run: Run) -> Clause:
        clause = self.rows.clause(run)
        return clause._replace(verb=clause.verb and clause.verb.now()).limited("now")


@dataclass(frozen=True)
class Upcoming(Step):
    """The rows whose field is still to come."""

    field: str = TIME

    def run(self, run: Run) -> Selection:
        def match(times: Times, _: Array) -> tuple[Array, Array]:
            kept = where((times[0] > run.as_of) & (times[0] < FOREVER))
            return kept, kept

        selection, future = run.rows(self.rows), Period(run.as_of + 1, FAR)
        return matching(
            selection, self.field, match, lambda: future, START, looks_ahead=True, order=by_time(self.field)
        )[0]

    def clause(self, run: Run) -> Clause:
        return timed(self.rows.clause(run), self.field, "in the future")


@dataclass(frozen=True)
class WithPlans(Step):
    """The same rows, of which those that have yet to start count too, as in "how many bookings are there"."""

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        return selection.take(np.arange(len(selection)), looks_ahead=True)

    def clause(self, run: Run) -> Clause:
        return self.rows.clause(run).limited("past and to come")
