"""What a reading comes to. Values, evidence and caveats are worked out only when they are asked for."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from app.answering.constraints import uncertain
from app.answering.evidence import Evidence, evidence_for
from app.answering.picking import TALLIES
from app.answering.reading import Edge, Pick
from app.answering.selection import Selection
from app.answering.sentence import quoted
from app.answering.tenures import OCCASION
from app.graph.graph import Ints, interval_of
from app.graph.time import Interval

AnswerType = Literal["entity", "time", "count", "duration", "boolean"]


class Answer(NamedTuple):
    value: str
    entity: int | None
    evidence: Evidence


class Outcome:
    """An entity question's outcome; `app.answering.values` has the other types of answer."""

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
    def is_provisional(self) -> bool:
        """Whether an undated fact could overturn the answer, and not merely add to a list."""
        selection = self._selection
        return bool(selection.undated) and (
            selection.pick is not Pick.ALL or selection.reading.ask in TALLIES
        )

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
