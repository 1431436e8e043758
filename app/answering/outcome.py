"""What a reading comes to. Values, evidence and caveats are worked out only when they are asked for."""

from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from app.answering.constraints import uncertain
from app.answering.durations import Duration, duration_of
from app.answering.evidence import Evidence, evidence_for
from app.answering.picking import asked_stretches
from app.answering.reading import Ask, Edge, Pick, Slot
from app.answering.selection import Selection
from app.answering.sentence import quoted, span_text
from app.answering.spans import among, times, unknown, where, widened
from app.answering.tenures import OCCASION
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, Ints, interval_of
from app.graph.time import FOREVER, Interval, Period

AnswerType = Literal["entity", "time", "count", "duration", "boolean"]


class Answer(NamedTuple):
    value: str
    entity: int | None
    evidence: Evidence


class Outcome:
    """An entity question's outcome; the subclasses give the other types of answer."""

    answer_type: AnswerType = "entity"

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._caveats: list[str] = []

    @property
    def found(self) -> bool:
        """Whether some fact supports the answer: not so for a count of 0, or a no for lack of a match."""
        return len(self._selection.rows) > 0

    @property
    def has_facts(self) -> bool:
        """Whether the main pattern, and the anchor if there is one, fit any fact at any time."""
        anchor = self._selection.anchor
        return len(self._selection.main.rows) > 0 and (anchor is None or len(anchor.rows) > 0)

    @property
    def total(self) -> int:
        return len(self.entities)

    @cached_property
    def entities(self) -> Ints:
        """The different entities on the asked side, best first."""
        entities = self._selection.rows[:, self._selection.reading.side.column]
        if len(entities) < 2:
            return entities
        # The last write to a place stands, so writing backwards leaves each entity's first position.
        positions = np.arange(len(entities), dtype=np.int32)
        first = np.empty(entities.max() + 1, dtype=np.int32)
        first[entities[::-1].copy()] = positions[::-1].copy()
        return entities[first[entities] == positions]

    @property
    def undated(self) -> list[int]:
        """The main and anchor facts that could have mattered but lack the date needed."""
        return list(dict.fromkeys(self._selection.undated))

    @property
    def anchor(self) -> Interval | None:
        """The occasion that the best answer stands against, else the anchor's first."""
        occasions, rows = self._selection.occasions, self._selection.rows
        if occasions is None:
            return None
        return interval_of(occasions[rows[0, OCCASION] if len(rows) else 0].tolist())

    @property
    def occasions(self) -> Ints | None:
        return self._selection.occasions

    @property
    def message(self) -> str | None:
        """Why there is no answer, or what to bear in mind about it."""
        selection, notes = self._selection, list(self._caveats)
        reading, window = selection.reading, selection.window
        if undated := len(self.undated):
            lack = (
                "1 fact that could matter lacks"
                if undated == 1
                else f"{undated} facts that could matter lack"
            )
            notes.append(f"{lack} the date needed.")
        if not len(selection.rows) and (selection.cause or not notes):
            notes.insert(0, selection.cause or self._mismatch())
        elif window and uncertain(selection.rows, window, reading.edge if reading.date else Edge.WHOLE):
            notes.append(
                "This is uncertain: a fact is dated only to the year or month around the time asked."
            )
        return " ".join(notes) or None

    def answers(self, limit: int) -> list[Answer]:
        selection, entities = self._selection, self.entities[:limit]
        column = selection.rows[:, selection.reading.side.column]
        order = column.argsort(kind="stable")
        ordered = column[order]
        bounds = zip(
            ordered.searchsorted(entities), ordered.searchsorted(entities, side="right"), strict=True
        )
        rows = selection.rows.take(order, axis=0)
        return [
            Answer(selection.graph.labels[entity], entity, evidence_for(selection, rows[low:high]))
            for entity, (low, high) in zip(entities.tolist(), bounds, strict=True)
        ]

    def _mismatch(self) -> str:
        selection = self._selection
        facts = quoted(selection.reading.main, selection.graph)
        if selection.window and selection.window.first > selection.as_of:
            return f"No fact {facts} is known to hold at that time, which lies in the future."
        if selection.reading.nth > 1:
            return f"Fewer than {selection.reading.nth} facts {facts} fit the question."
        return f"No fact {facts} fits that time."


class _Dates(Outcome):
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


class _Value(Outcome):
    """A count, a duration or a yes or no."""

    def __init__(self, selection: Selection, answer_type: AnswerType) -> None:
        super().__init__(selection)
        self.answer_type = answer_type
        self.value: str | None = None

    @property
    def total(self) -> int:
        return int(self.value is not None)

    def answers(self, limit: int) -> list[Answer]:
        selection = self._selection
        if self.value is None or limit < 1:
            return []
        if self.found:
            return [Answer(self.value, None, evidence_for(selection, selection.rows))]
        shown = selection.main.rows if self.answer_type == "boolean" else selection.rows
        return [Answer(self.value, None, evidence_for(selection, shown, matched=False))]


def outcome_of(selection: Selection, pick: Pick) -> Outcome:
    ask, matched = selection.reading.ask, len(selection.rows) > 0
    if ask is Ask.ENTITY:
        return Outcome(selection)
    if ask in (Ask.START, Ask.END, Ask.SPAN):
        return _Dates(selection)
    if ask is Ask.DURATION:
        return _duration(selection, pick)
    outcome = _Value(selection, "boolean" if ask is Ask.YES_NO else "count")
    if not matched and selection.undated:
        return outcome  # an undated fact could overturn a no or a 0
    if ask is Ask.YES_NO:
        outcome.value = "yes" if matched else "no"
    elif selection.reading.anchor is None or selection.occasions is not None:
        outcome.value = str(len(outcome.entities if ask is Ask.COUNT else selection.rows))
    return outcome


def verdict_of(selection: Selection, named: Slot) -> Outcome:
    """Whether `named` is among the picked rows, which are the evidence either way."""
    reading, outcome = selection.reading, _Value(selection, "boolean")
    hits = where(among(selection.rows[:, reading.side.column], named.entities))
    # Of two that are compared, a tie makes neither the longer or the earlier.
    tied = reading.main.slot(reading.side) is not None and len(hits) < len(selection.rows)
    if len(hits) and not tied:
        selection.keep(hits)
        outcome.value = "yes"
    elif not selection.undated:
        outcome.value = "no"
    return outcome


def _duration(selection: Selection, pick: Pick) -> Outcome:
    outcome, as_of = _Value(selection, "duration"), selection.as_of
    selection.require(Edge.WHOLE)
    rows, relation = selection.rows, selection.graph.relations[selection.reading.main.relation]
    if not len(rows):
        return outcome
    if relation.kind == "event" and (rows[:, START_FIRST] == rows[:, END_FIRST]).all():
        selection.rows, selection.cause = rows[:0], "These facts have one date each, and so no length."
        return outcome
    if pick in (Pick.LONGEST, Pick.SHORTEST):
        rows = rows[rows[:, selection.reading.side.column] == outcome.entities[0]]  # those tied are as long
    duration: Duration = duration_of(rows, asked_stretches(selection, pick), selection.reading.unit, as_of)
    outcome.value = duration.iso
    if duration.approximate:
        outcome._caveats.append("This is approximate: a fact is dated only to the year or month.")
    if rows[:, END_LAST].max() > as_of:
        outcome._caveats.append(f"It has not ended, so it is counted up to {Period(as_of, as_of).iso()}.")
    return outcome
