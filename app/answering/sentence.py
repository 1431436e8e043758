"""A reading as one sentence, so that the user can see what was understood."""

from typing import Protocol

from app.answering.phrasing import as_verb
from app.answering.picking import NEAREST, pick_of
from app.answering.reading import Ask, Edge, Occasion, Pattern, Pick, Reading, When
from app.graph.graph import Graph, Ints, Kind, Side, interval_of
from app.graph.time import ONGOING, Interval

_MOST_OCCASIONS = 3
_OPENINGS = {
    Ask.START: "From when",
    Ask.END: "Until when",
    Ask.SPAN: "When",
    Ask.TIMES: "How many times",
    Ask.DURATION: "For how long",
    Ask.YES_NO: "Whether",
}
_LINKS = {
    When.BEFORE: "before",
    When.AFTER: "after",
    When.SINCE: "since",
    When.UNTIL: "until",
    When.SAME_DAY: "on the same day as",
    When.SAME_MONTH: "in the same month as",
    When.SAME_YEAR: "in the same year as",
}
_PICKS = {
    Pick.FIRST: "first",
    Pick.LAST: "last",
    Pick.LONGEST: "longest",
    Pick.SHORTEST: "shortest",
    Pick.MOST: "most frequent",
}
_EDGES = {Edge.WHOLE: "", Edge.START: "starting ", Edge.END: "ending "}
_ANCHOR_EDGES = {Edge.WHOLE: "", Edge.START: "the start of ", Edge.END: "the end of "}
_OCCASIONS = {Occasion.FIRST: "the first time ", Occasion.LAST: "the last time "}


class Anchored(Protocol):
    @property
    def occasions(self) -> Ints | None: ...


def sentence(reading: Reading, outcome: Anchored, graph: Graph) -> str:
    state = graph.relations[reading.main.relation].kind is Kind.STATE
    pick = pick_of(reading, state)
    nearest = reading.anchor is not None and NEAREST.get(reading.when) is pick and reading.nth == 1
    parts = [_asked(reading, state, graph)]
    if condition := reading.filter:
        parts.append(f"(if {clause(condition.pattern, graph, 'they', 'them')})")
    if reading.anchor:
        link = _LINKS.get(reading.when, "during" if reading.anchor_edge is Edge.WHOLE else "at")
        if reading.when is When.EVER and reading.ask is Ask.YES_NO and pick is not Pick.ALL:
            link = "compared with"
        parts.append(f"{_EDGES[reading.edge]}{'just ' * nearest}{link}")
        parts.append(_anchor(reading, reading.anchor, outcome.occasions, graph))
    if reading.date:
        link = (None if reading.anchor else _LINKS.get(reading.when)) or (
            "on" if reading.date.first == reading.date.last else "in"
        )
        parts.append(f"{_EDGES[reading.edge]}{link} {reading.date.iso()}")
    elif reading.when is When.NOW:
        parts.append("now")
    text = " ".join(parts)
    if pick is not Pick.ALL and not nearest:
        rank = "" if reading.nth == 1 else f"{_ordinal(reading.nth)} "
        word = "" if rank and pick is Pick.FIRST else _PICKS[pick]
        by_end = " to end" if reading.edge is Edge.END and pick in NEAREST.values() else ""
        text += f": the {(rank + word).strip()}{by_end}"
    return f"{text}, in {reading.unit}s" if reading.unit and reading.ask is Ask.DURATION else text


def clause(pattern: Pattern, graph: Graph, subject: str = "anyone", object_: str = "anything") -> str:
    """The pattern in words, with `subject` and `object_` in its empty slots."""
    label = graph.relations[pattern.relation].label
    verb = as_verb(label) or f"had the relation “{label}” to"
    subject, object_ = (
        slot.label if slot else gap for slot, gap in zip(pattern[1:3], (subject, object_), strict=True)
    )
    return f"{subject} {verb.replace('was ', 'were ') if subject == 'they' else verb} {object_}"


def quoted(pattern: Pattern, graph: Graph) -> str:
    """A pattern in the order of a fact: subject, relation, object."""
    subject, object_ = (slot.label if (slot := pattern.slot(side)) else "any" for side in Side)
    return f"“{subject} – {graph.relations[pattern.relation].label} – {object_}”"


def span_text(interval: Interval) -> str:
    start, end = interval
    if end == ONGOING:
        return f"since {start.iso()}" if start.dated else "start unknown"
    return start.iso() if start == end else f"{start.iso()} to {end.iso()}"


def _asked(reading: Reading, state: bool, graph: Graph) -> str:
    main, side = reading.main, reading.side
    if reading.ask in (Ask.ENTITY, Ask.COUNT):
        words: tuple[str, ...] = ("Who", "what") if reading.ask is Ask.ENTITY else ("How many", "how many")
        if choices := main.slot(side):
            words = tuple(
                f"{word} of {choices.label}"
                for word in (("Which", "which") if reading.ask is Ask.ENTITY else words)
            )
        gaps = ("Anyone", words[1]) if side else (words[0], "anything")
        return clause(main.with_slot(side, None), graph, *gaps)
    opening = _OPENINGS[reading.ask if state or reading.ask is not Ask.START else Ask.SPAN]
    if reading.unit and reading.ask in (Ask.START, Ask.END, Ask.SPAN):
        opening = opening.replace("When", "In when").replace("when", f"which {reading.unit}")
    return f"{opening} {clause(main, graph)}"


def _anchor(reading: Reading, anchor: Pattern, occasions: Ints | None, graph: Graph) -> str:
    name, given = anchor.slot(reading.side), reading.side.other
    is_peer = anchor.relation == reading.main.relation and anchor.slot(given) == reading.main.slot(given)
    if name and is_peer and reading.when in NEAREST and reading.anchor_edge is Edge.WHOLE:
        text = name.label
    else:
        time = _OCCASIONS.get(reading.occasion, "the time ")
        text = f"{_ANCHOR_EDGES[reading.anchor_edge]}{time}{clause(anchor, graph)}"
    if occasions is None:
        return text
    spans = [span_text(interval_of(row)) for row in occasions[:_MOST_OCCASIONS].tolist()]
    if len(occasions) > _MOST_OCCASIONS:
        spans.append(f"{len(occasions) - _MOST_OCCASIONS} more")
    return f"{text} ({'; '.join(spans)})"


def _ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"
