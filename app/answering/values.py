"""The outcomes whose answers are not entities: dates, counts, durations and yes or no."""

from functools import cached_property
from itertools import islice

from app.answering.durations import duration_of
from app.answering.evidence import evidence_for
from app.answering.outcome import Answer, Outcome
from app.answering.picking import NO_LENGTH, asked_stretches
from app.answering.reading import Ask, Edge, Pick, Slot
from app.answering.selection import Selection
from app.answering.sentence import quoted, span_text
from app.answering.spans import among, times, unknown, where, widened
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, Kind, interval_of
from app.graph.time import FOREVER, Period


class Dates(Outcome):
    answer_type = "time"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        ask, rows = selection.reading.ask, selection.rows
        if ask is not Ask.SPAN:
            selection.require(Edge.START if ask is Ask.START else Edge.END)
        elif selection.has_unknown_dates():
            selection.set_aside(selection.main, rows[unknown(rows, Edge.WHOLE)])
            selection.rows = rows[~(unknown(rows, Edge.START) & unknown(rows, Edge.END))]
        if ask is Ask.END and (ongoing := selection.rows[:, END_FIRST] == FOREVER).any():
            going = span_text(interval_of(selection.rows[ongoing][0].tolist()))
            fact = quoted(selection.reading.main, selection.graph)
            self._caveats.append(f"{fact} is still going on ({going}), so that has no end yet.")
            selection.rows = selection.rows[~ongoing]

    @cached_property
    def _groups(self) -> dict[tuple[int, ...], list[int]]:
        """The positions of the rows behind each different value."""
        reading, spans = self._selection.reading, times(self._selection.rows)
        ends = {Ask.START: (0,), Ask.END: (2,)}.get(reading.ask, (0, 2))
        days = [part.tolist() for end in ends for part in widened(spans[end], spans[end + 1], reading.unit)]
        groups: dict[tuple[int, ...], list[int]] = {}
        for position, value in enumerate(zip(*days, strict=True)):
            groups.setdefault(value, []).append(position)
        return groups

    @property
    def total(self) -> int:
        return len(self._groups)

    def answers(self, limit: int) -> list[Answer]:
        selection = self._selection
        return [
            Answer(_iso(days), None, evidence_for(selection, selection.rows.take(positions, axis=0)))
            for days, positions in islice(self._groups.items(), limit)
        ]


def _iso(days: tuple[int, ...]) -> str:
    """One date, or an ISO interval: an ongoing end is `..` and an unknown one is left empty."""
    periods = dict.fromkeys([Period(*days[:2]), Period(*days[-2:])])
    return "/".join(p.iso() if p.dated else ".." if p.first == FOREVER else "" for p in periods)


class _OneValue(Outcome):
    value: str | None = None

    @property
    def total(self) -> int:
        return int(self.value is not None)

    def answers(self, limit: int) -> list[Answer]:
        selection = self._selection
        if self.value is None or limit < 1:
            return []
        # A no shows when the fact did hold.
        rows = selection.main.rows if self.value == "no" and not self.found else selection.rows
        return [Answer(self.value, None, evidence_for(selection, rows, matched=self.found))]


class Count(_OneValue):
    answer_type = "count"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        timed = selection.reading.anchor is None or selection.occasions is not None
        if timed and (self.found or not selection.undated):  # an undated fact could overturn a 0
            self.value = str(len(self.entities if selection.reading.ask is Ask.COUNT else selection.rows))


class YesOrNo(_OneValue):
    answer_type = "boolean"

    def __init__(self, selection: Selection, named: Slot | None = None) -> None:
        """Whether anything was selected, or `named` was. Those picked instead are the evidence for a no."""
        super().__init__(selection)
        reading, yes = selection.reading, self.found
        if named:
            hits = where(among(selection.rows[:, reading.side.column], named.entities))
            # Of two that are compared, a tie makes neither the longer or the earlier.
            tied = reading.main.slot(reading.side) is not None and len(hits) < len(selection.rows)
            if yes := len(hits) > 0 and not tied:
                selection.keep(hits)
        self.value = "yes" if yes else None if selection.undated else "no"


class Length(_OneValue):
    answer_type = "duration"

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        selection.require(Edge.WHOLE)
        reading, rows, as_of = selection.reading, selection.rows, selection.as_of
        if not len(rows):
            return
        events = selection.graph.relations[reading.main.relation].kind is Kind.EVENT
        if events and (rows[:, START_FIRST] == rows[:, END_FIRST]).all():
            selection.rows, selection.cause = rows[:0], NO_LENGTH
            return
        if selection.pick in (Pick.LONGEST, Pick.SHORTEST):
            rows = rows[rows[:, reading.side.column] == self.entities[0]]  # any others are as long
        asked = asked_stretches(selection)
        self.value, approximate = duration_of(rows, asked, reading.unit, as_of)
        if approximate:
            self._caveats.append("This is approximate: a fact is dated only to the year or month.")
        if rows[:, END_LAST].max() > as_of and any(end > as_of for _, end in asked):
            self._caveats.append(f"It has not ended, so it is counted up to {Period(as_of, as_of).iso()}.")
