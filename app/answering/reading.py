"""A reading: what a question asks of the facts, as a small closed value."""

from enum import StrEnum
from typing import NamedTuple

from app.graph.graph import Side
from app.graph.time import Period, Precision


class Ask(StrEnum):
    ENTITY = "entity"
    START = "start"
    END = "end"
    SPAN = "span"
    COUNT = "count"  # different entities
    TIMES = "times"  # tenures, or events
    DURATION = "duration"
    YES_NO = "yes_no"


class When(StrEnum):
    """How the main facts stand to the date or the anchor."""

    EVER = "ever"
    NOW = "now"
    DURING = "during"  # also "at", and "between" two dates, which make one period
    BEFORE = "before"
    AFTER = "after"
    SINCE = "since"
    UNTIL = "until"
    SAME_DAY = "same_day"
    SAME_MONTH = "same_month"
    SAME_YEAR = "same_year"


class Edge(StrEnum):
    """The part of an interval that is compared and ordered: "held", "became" or "left"."""

    WHOLE = "whole"
    START = "start"
    END = "end"


class Pick(StrEnum):
    """Before an anchor, LAST is the nearest; after one, FIRST is."""

    UNSAID = "unsaid"  # the nearest for a state before or after an anchor, otherwise ALL
    ALL = "all"
    FIRST = "first"
    LAST = "last"
    LONGEST = "longest"
    SHORTEST = "shortest"
    MOST = "most"  # most tenures or events


class Compare(StrEnum):
    """How facts are set against an anchor. Only `train --questions` moves it from TENURES."""

    TENURES = "tenures"
    STEPS = "steps"  # each interval is the set of its years, months or days
    STEPS_WITH_ANCHOR = "steps_with_anchor"  # and the anchor's own entity may answer, after the others


class Occasion(StrEnum):
    """Which of the anchor's tenures or events count."""

    EACH = "each"
    FIRST = "first"
    LAST = "last"
    SPAN = "span"  # one interval from the first start to the last end


class Slot(NamedTuple):
    """One entity, a class of them ("a senator") or the ones to choose among."""

    entities: tuple[int, ...]
    label: str


class Pattern(NamedTuple):
    """The facts of one relation; an empty slot matches anything."""

    relation: int
    subject: Slot | None = None
    object: Slot | None = None
    mutual: bool = False  # a fact counts whichever way round it is written, as a marriage does

    def slot(self, side: Side) -> Slot | None:
        return self.object if side else self.subject

    def with_slot(self, side: Side, slot: Slot | None) -> "Pattern":
        if side:
            return Pattern(self.relation, self.subject, slot, self.mutual)
        return Pattern(self.relation, slot, self.object, self.mutual)


class Filter(NamedTuple):
    """Keeps the main facts whose entity on `side` fills the empty slot of `pattern` ("Republican")."""

    side: Side
    pattern: Pattern


class Reading(NamedTuple):
    ask: Ask
    side: Side  # the end of `main` that is asked for, counted or picked among
    main: Pattern
    when: When = When.EVER
    date: Period | None = None  # what `when` refers to; beside an anchor, it only narrows the main facts
    anchor: Pattern | None = None
    filter: Filter | None = None
    edge: Edge = Edge.WHOLE
    anchor_edge: Edge = Edge.WHOLE
    occasion: Occasion = Occasion.EACH
    pick: Pick = Pick.UNSAID
    nth: int = 1  # counted from the FIRST or from the LAST
    unit: Precision | None = None  # of the date or duration asked for
    compare: Compare = Compare.TENURES
