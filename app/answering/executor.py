"""Runs a reading against the facts: fetch, filter, constrain in time, pick."""

import numpy as np

from app.answering import anchors, constraints, picking
from app.answering.outcome import Outcome
from app.answering.reading import Ask, Compare, Edge, Filter, Pattern, Pick, Reading, Slot, When
from app.answering.selection import Selection
from app.answering.sentence import quoted
from app.answering.spans import Array, among, where
from app.answering.succession import in_succession
from app.answering.tenures import OCCASION, tenures_of
from app.answering.values import Count, Dates, Length, YesOrNo
from app.graph.graph import END_FIRST, START_FIRST, Graph, Ints, Kind, Side
from app.graph.neighbourhood import Neighbourhood
from app.graph.time import FOREVER, Period

_OUTCOMES: dict[Ask, type[Outcome]] = {
    Ask.ENTITY: Outcome,
    Ask.START: Dates,
    Ask.END: Dates,
    Ask.SPAN: Dates,
    Ask.COUNT: Count,
    Ask.TIMES: Count,
    Ask.DURATION: Length,
    Ask.YES_NO: YesOrNo,
}
_ABOUT_TENURES = frozenset({Ask.START, Ask.END, Ask.SPAN, Ask.DURATION, Ask.TIMES})


def execute(reading: Reading, neighbourhood: Neighbourhood, as_of: int) -> Outcome:
    state = _is_state(reading.main, neighbourhood.graph)
    pick = picking.pick_of(reading, state)
    named = reading.main.slot(reading.side)
    if reading.ask is Ask.YES_NO and named and pick is not Pick.ALL:
        return YesOrNo(_select(_opened(reading, named), pick, state, neighbourhood, as_of), named)
    return _OUTCOMES[reading.ask](_select(reading, pick, state, neighbourhood, as_of))


def _opened(reading: Reading, named: Slot) -> Reading:
    """Turns "was A the first?" into "who was?", and "did A stay longer than B?" into a pick of two."""
    rival = reading.anchor.slot(reading.side) if reading.anchor and reading.when is When.EVER else None
    if rival is None:
        return reading._replace(main=reading.main.with_slot(reading.side, None))
    both = Slot(tuple({*named.entities, *rival.entities}), f"{named.label} or {rival.label}")
    return reading._replace(main=reading.main.with_slot(reading.side, both), anchor=None)


def _select(reading: Reading, pick: Pick, state: bool, neighbourhood: Neighbourhood, as_of: int) -> Selection:
    graph = neighbourhood.graph
    merge = state and reading.compare is Compare.TENURES
    nearest = reading.anchor is not None and picking.NEAREST.get(reading.when) is pick
    peers = anchors.are_peers(reading)
    by_seat = nearest and peers and state  # a successor is sought only where the anchor itself sat
    pattern = _at_own_seats(reading, neighbourhood) if by_seat else reading.main
    main = tenures_of(pattern, neighbourhood, merge, _by_holder(reading, pick) and not by_seat)
    selection = Selection(reading, pick, graph, as_of, main, main.rows)

    if reading.anchor and not _find_occasions(selection, reading.anchor, by_seat, neighbourhood):
        selection.rows = main.rows[:0]
        return selection
    if not len(main.rows):
        selection.cause = f"There is no fact {quoted(reading.main, graph)}."
        return selection
    if reading.filter:
        _apply_filter(selection, reading.filter, state, neighbourhood)
    if reading.date or reading.when is When.NOW:
        _apply_date(selection, state, neighbourhood)
    only_so_far = reading.ask in picking.TALLIES or pick in picking.BY_AMOUNT or pick is Pick.LAST
    if only_so_far and not nearest and not (reading.date and reading.date.first > as_of):
        selection.keep(where(selection.rows[:, START_FIRST] <= as_of))

    own = _own_entities(reading) if peers else ()
    if own and reading.compare is not Compare.STEPS_WITH_ANCHOR:
        selection.keep(where(~among(selection.rows[:, reading.side.column], own)))
    if reading.anchor and len(selection.rows):
        _apply_anchor(selection, reading.anchor, state, peers, nearest)

    if pick is not Pick.ALL and not nearest and len(selection.rows):
        (picking.pick_by_amount if pick in picking.BY_AMOUNT else picking.pick_in_time)(selection)
    if len(selection.rows) > 1 and reading.ask not in picking.TALLIES:
        selection.keep(picking.best_first(selection, state))
        if own and reading.compare is Compare.STEPS_WITH_ANCHOR:
            selection.keep(among(selection.rows[:, reading.side.column], own).argsort(kind="stable"))
    return selection


def _is_state(pattern: Pattern, graph: Graph) -> bool:
    return graph.relations[pattern.relation].kind is Kind.STATE


def _is_class(slot: Slot | None) -> bool:
    return slot is not None and len(slot.entities) > 1


def _by_holder(reading: Reading, pick: Pick) -> bool:
    """Whether moving from one object to another, as from one Senate seat to the next, is one tenure."""
    if pick in picking.BY_AMOUNT:
        open_object = reading.main.object is None and pick is not Pick.MOST
        return reading.side is Side.SUBJECT and (open_object or _is_class(reading.main.object))
    return reading.ask in _ABOUT_TENURES and _is_class(reading.main.object)


def _at_own_seats(reading: Reading, neighbourhood: Neighbourhood) -> Pattern:
    """The main pattern, with an unsaid office or a class of them narrowed to those the anchor held."""
    side = reading.side.other
    slot = reading.main.slot(side)
    if reading.anchor is None or not (slot is None or _is_class(slot)):
        return reading.main
    held = set(tenures_of(reading.anchor, neighbourhood, merge=False).rows[:, side.column].tolist())
    seats = held.intersection(slot.entities) if slot else held
    return reading.main.with_slot(side, Slot(tuple(seats), ""))


def _own_entities(reading: Reading) -> tuple[int, ...]:
    """The anchor's entities on the asked side, unless the question is about them."""
    theirs = reading.anchor.slot(reading.side) if reading.anchor else None
    ours = reading.main.slot(reading.side)
    return () if theirs is None or (ours and ours.entities == theirs.entities) else theirs.entities


def _find_occasions(
    selection: Selection, anchor: Pattern, by_seat: bool, neighbourhood: Neighbourhood
) -> bool:
    reading, graph = selection.reading, selection.graph
    merge = _is_state(anchor, graph) and reading.compare is Compare.TENURES
    selection.anchor = tenures_of(anchor, neighbourhood, merge, _is_class(anchor.object) and not by_seat)
    if not len(selection.anchor.rows):
        selection.cause = f"There is no fact {quoted(anchor, graph)} to take the time from."
        return False
    occasions, undated = anchors.occasions_of(selection.anchor.rows, reading, selection.as_of)
    if len(undated):
        selection.set_aside(selection.anchor, undated)
    if len(occasions):
        selection.occasions = occasions
    elif not len(undated):
        selection.cause = f"{quoted(anchor, graph)} is still going on."
    return bool(len(occasions))


def _apply_filter(selection: Selection, condition: Filter, state: bool, neighbourhood: Neighbourhood) -> None:
    selection.concurrent = state and _is_state(condition.pattern, selection.graph)
    selection.filter = tenures_of(condition.pattern, neighbourhood, selection.concurrent)
    qualifying = selection.filter.rows
    kept, others = constraints.filter_pairs(selection.rows, condition, qualifying, selection.concurrent)
    selection.keep(kept)
    if not len(kept):
        main, extra = (quoted(part, selection.graph) for part in (selection.reading.main, condition.pattern))
        selection.cause = f"No fact {main} goes with a fact {extra}."
    elif selection.concurrent:
        selection.rows = constraints.intersected(selection.rows, qualifying[others])


def _apply_date(selection: Selection, state: bool, neighbourhood: Neighbourhood) -> None:
    reading, as_of = selection.reading, selection.as_of
    if reading.date is None:
        window, edge = Period(as_of, as_of), Edge.WHOLE
    else:
        when = When.DURING if reading.anchor else reading.when
        window, edge = constraints.window_of(when, reading.date, as_of), reading.edge
    selection.window = window
    selection.narrow(lambda rows: where(constraints.within(rows, window, edge, as_of)), edge, lambda: window)
    if reading.date is None and state:
        outgoing = constraints.handed_over(selection.rows, reading.main.relation, neighbourhood, as_of)
        if len(outgoing):
            selection.rows = np.delete(selection.rows, outgoing, axis=0)


def _apply_anchor(selection: Selection, anchor: Pattern, state: bool, peers: bool, nearest: bool) -> None:
    reading, occasions, as_of = selection.reading, selection.occasions, selection.as_of
    assert occasions is not None
    matched: list[Array] = []

    def match(rows: Ints) -> Array:
        if reading.when in picking.NEAREST:
            nth = reading.nth if nearest else None
            kept, occasion = in_succession(rows, occasions, reading, state, peers, nth)
        else:
            tenures = state and _is_state(anchor, selection.graph) and reading.compare is Compare.TENURES
            kept, occasion = anchors.overlapping(rows, occasions, reading, tenures, as_of)
        matched.append(occasion)
        return kept

    edge = reading.edge
    if nearest and edge is Edge.WHOLE:
        edge = Edge.START if reading.when is When.AFTER else Edge.END
    selection.narrow(match, edge, lambda: anchors.hull_of(occasions, reading.when, as_of))
    if len(selection.rows):
        selection.rows[:, OCCASION] = matched[0]
    elif reading.when is When.AFTER and occasions[:, END_FIRST].min() == FOREVER:
        selection.cause = f"{quoted(anchor, selection.graph)} is still going on, so nothing comes after it."
