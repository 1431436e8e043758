"""What a program comes to. Values, evidence and caveats are worked out only when they are asked for."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from app.algebra.arrays import Array
from app.algebra.cells import Cells
from app.algebra.evidence import MOST_ROWS, abridged, best_first, cite
from app.algebra.fields import AnswerType
from app.algebra.habits import has_coarse_dates
from app.algebra.items import spelt
from app.algebra.lengths import Length
from app.algebra.phrasing import spaced
from app.algebra.program import Run
from app.algebra.selection import Evidence, Selection
from app.algebra.spans import YEAR
from app.tables.facts import Row
from app.tables.time import DAY, Interval

Note = Callable[[], str | None]
_UNCERTAIN = "This is uncertain: a fact is dated only to the year or month around the time asked."
_APPROXIMATE = "This is approximate: a fact is dated only to the year or month."


class Answer(NamedTuple):
    value: str
    entity: int | None
    evidence: Evidence


class Outcome:
    type: AnswerType
    items: Collection[Any]  # the different answers, as `Cells` has them
    found: bool  # whether rows support it: not so for a count of 0, or a no for lack of a match
    unit: str | None = None
    is_tally: bool = False  # any further row could change it
    is_tie: bool = False  # between names of one date, in facts that have no order of their own
    caveat: Note | None = None

    def __init__(self, selections: Sequence[Selection], cause: Note) -> None:
        """`cause` says why, should nothing be found."""
        self.selections, self.cause = selections, cause
        self.run: Run = selections[0].run

    def ordered(self) -> Iterable[Any]:
        return self.items

    def evidence(self, items: Collection[Any]) -> list[Evidence]:
        """For each."""
        raise NotImplementedError

    @property
    def total(self) -> int:
        return len(self.items)

    @property
    def key(self) -> Hashable:
        """Equal for equal answers. Only an entity's number could be taken for another sort of item."""
        return self.type == "entity" and bool(self.items), frozenset(self.items)

    def values(self, limit: int) -> list[str]:
        items = self.items if len(self.items) < 2 else self.ordered()
        return [spelt(item, self.run.facts) for item in islice(items, limit)]

    def answers(self, limit: int) -> list[Answer]:
        items = dict.fromkeys(islice(self.ordered(), limit))
        return [
            Answer(spelt(item, self.run.facts), item if self.type == "entity" else None, abridged(evidence))
            for item, evidence in zip(items, self.evidence(items), strict=True)
        ]

    @cached_property
    def undated(self) -> list[Row]:
        """The rows that could have mattered but lack the date needed."""
        return list(dict.fromkeys(Row(table, n) for table, rows in self._aside for n in rows.tolist()))

    @cached_property
    def _aside(self) -> list[tuple[int, Array]]:
        aside = (each for selection in self.selections for each in selection.context.undated)
        return [(of.table, of.terms().of(places).values) for of, places in aside if len(places)]

    @property
    def lacks_dates(self) -> bool:
        return bool(self._aside)

    @property
    def is_provisional(self) -> bool:
        """Whether an undated row could overturn the answer, and not merely add to a list."""
        return (self.is_tally or any(s.context.is_ranked for s in self.selections)) and self.lacks_dates

    @property
    def anchor(self) -> Interval | None:
        """The occasion that the best answer stands against, else the anchor's first."""
        steps = (step for s in self.selections for step in s.steps(best_first(s, 1)[:1]))
        return next((step.anchor(positions) for step, positions in steps if step.anchor), None)

    @property
    def message(self) -> str | None:
        """Why there is no answer, or what to bear in mind about it."""
        notes = [self.caveat() if self.caveat else None, *{s.context.assumption for s in self.selections}]
        if self._aside:
            keys = np.concatenate([rows.astype(np.int64) + (table << 32) for table, rows in self._aside])
            undated = 1 + np.count_nonzero(np.diff(np.sort(keys)))
            facts, lack = ("fact", "lacks") if undated == 1 else ("facts", "lack")
            notes.append(f"{undated} {facts} that could matter {lack} the date needed.")
        if not self.found and not any(notes):
            notes.append(self.cause())
        elif any(map(_is_uncertain, self.selections)):
            notes.append(_UNCERTAIN)
        return " ".join(filter(None, notes)) or None


def _is_uncertain(selection: Selection) -> bool:
    """Whether a row is dated too coarsely to be sure that it falls in the time asked about."""
    if selection.context.window is None:
        return False
    (first, last), field = selection.context.window
    if not has_coarse_dates(selection.dated(selection.edge(field))):
        return False
    times = selection.dates(field)
    late, early = times[1] - last, first - times[2]
    return bool((((late >= DAY) & (late <= YEAR)) | ((early >= DAY) & (early <= YEAR))).any())


class Listing(Outcome):
    """A set of values, drawn from `sources`. If `items` is a list, it is in order."""

    def __init__(self, sources: Sequence[Cells], items: Collection[Any], cause: Note) -> None:
        super().__init__([cells.selection for cells in sources], cause)
        self.sources, self.items, self.found = sources, items, bool(items)
        self.type, self.unit = sources[0].type, sources[0].unit

    @property
    def is_tie(self) -> bool:  # type: ignore[override]
        return (
            self.total > 1 and self.sources[0].is_ranked_triples and not np.ptp(self.selections[0].times[0])
        )

    def ordered(self) -> Iterable[Any]:
        if isinstance(self.items, list) or len(self.items) < 2:
            yield from self.items
            return
        left = set(self.items)
        for item in (item for cells in self.sources for item in cells.in_order() if item in left):
            left.remove(item)
            yield item
            if not left:
                return

    def evidence(self, items: Collection[Any]) -> list[Evidence]:
        sources = [(cells.selection, cells.groups(items)) for cells in self.sources]
        then_only = self.type not in ("time", "duration")
        return [
            [
                row
                for of, groups in sources
                if item in groups
                for row in cite(of, np.array(groups[item]), then_only=then_only)
            ]
            for item in items
        ]


class Single(Outcome):
    """One value or none. A float is a count or a number, and a bool is yes or no."""

    is_tally = True
    shown: Callable[[], Evidence] | None = None  # stands in for the rows of `selections`

    def __init__(
        self,
        value: float | bool | Length | None,
        selections: Sequence[Selection],
        cause: Note,
        unit: str | None = None,
    ) -> None:
        super().__init__(selections, cause)
        self.value, self.found = value, value is not None and any(map(len, selections))
        self.asked_unit = unit
        if isinstance(value, Length):
            self.type, self.items = "duration", (value.iso(unit),)
        elif isinstance(value, bool):
            self.type, self.items = "boolean", ("yes" if value else "no",)
        else:
            self.type, self.items = "number", () if value is None else (float(f"{value:.15g}"),)

    def typed(self, type: AnswerType, unit: str | None = None) -> "Single":
        self.type, self.unit = type, unit
        return self

    @property
    def size(self) -> float | None:
        return self.value.seconds if isinstance(self.value, Length) else next(iter(self.items), None)

    def evidence(self, items: Collection[Any]) -> list[Evidence]:
        return [self.grounds()] * len(items)

    def grounds(self) -> Evidence:
        if self.shown:
            return self.shown()
        then_only = self.type == "boolean"
        best = ((of, best_first(of, MOST_ROWS["answer"])) for of in self.selections)
        return [row for of, positions in best for row in cite(of, positions, then_only=then_only)]

    @property
    def message(self) -> str | None:
        if isinstance(self.value, Length) and self.value.is_approximate:
            return spaced(_APPROXIMATE, super().message or "")
        return super().message
