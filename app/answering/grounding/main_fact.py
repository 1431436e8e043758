"""The first step from an outline to a reading: its main pattern, and the end that is asked for."""

from functools import partial

import numpy as np

from app.answering.grounding.anchor_fact import with_anchor
from app.answering.grounding.drafts import Draft, Grounded, Step
from app.answering.grounding.links import Context
from app.answering.grounding.offices import is_annual
from app.answering.grounding.outlines import UNREADABLE, Outline
from app.answering.grounding.patterns import patterns
from app.answering.grounding.scene import Mention, Scene
from app.answering.picking import NEAREST
from app.answering.reading import Ask, Compare, Edge, Occasion, Pattern, Pick, Reading, Slot, When
from app.graph.graph import Kind, Side
from app.graph.time import Period, Precision

_ASKS_FOR_ENTITIES = (Ask.ENTITY, Ask.COUNT)
_ASKS_FOR_DATES = (Ask.START, Ask.END, Ask.SPAN)


def with_main(scene: Scene, outline: Outline) -> Step:
    choices, clause = outline.frame.choices, outline.main
    for phrase in outline.among:
        if not scene.groups(phrase):
            yield 0.0, scene.unknown(phrase)
            return
    # The reader may not know a verb that is the very name of one of this graph's relations.
    said = choices["said"] == "yes" or (not outline.anchor and _spells_a_relation(scene, outline))
    is_named = bool(clause.holder or clause.target or outline.among)
    is_described = (said or clause.title is not None) and choices["ask"] != Ask.YES_NO
    if len(outline.among) == 1 or not (is_named or is_described or outline.anchor):
        yield 0.0, UNREADABLE
        return

    peer = outline.anchor.holder if outline.anchor and not outline.anchor.target else None
    peers = tuple(entity for group in scene.groups(peer)[:1] for entity in group.entities) if peer else ()
    # The names to choose among, or else the anchor's, show which relations are possible.
    extra: np.ndarray | float = 0.0
    if outline.among:
        rivals = [entity for phrase in outline.among for entity in scene.groups(phrase)[0].entities]
        extra = scene.costs.wrong_kind * scene.strangers(rivals, outline.end)
    elif peers and not is_named and not is_described:
        extra = scene.costs.wrong_kind * scene.strangers(peers, 0)
    asked_end = outline.end if choices["ask"] in _ASKS_FOR_ENTITIES else None
    counting, mutual = choices["ask"] == Ask.COUNT, choices["mutual"] == "yes"
    ending = "end" in (choices["ask"], choices["edge"])
    context = Context(scene.parse.main, said, extra, asked_end, counting, peers, mutual, ending=ending)
    yield from patterns(scene, clause, context, partial(_asking, scene, outline))


def _spells_a_relation(scene: Scene, outline: Outline) -> bool:
    plain = (word.text for word, role in zip(scene.words, outline.frame.roles, strict=True) if not role)
    return any(map(scene.parse.matcher.is_whole_name, plain))


def _asking(scene: Scene, outline: Outline, main: Grounded) -> Step:
    side = main.holder.other if outline.end else main.holder
    pattern, mentions, cost = main.pattern, main.mentions, 0.0
    ask, asked = Ask(outline.frame.choices["ask"]), pattern.slot(side)
    if outline.among:
        if asked:
            return
        rivals = _rivals(scene, outline, pattern, side)
        entities = tuple(entity for rival in rivals for entity in rival.slot.entities)
        if len(set(entities)) < len(entities):  # "Owner or Operator" was one name
            return
        pattern = pattern.with_slot(side, Slot(entities, " or ".join(rival.slot.label for rival in rivals)))
        mentions += rivals
    elif ask in _ASKS_FOR_ENTITIES and any(m.slot is asked and len(m.group.entities) == 1 for m in mentions):
        # A name is not its own answer.
        if not pattern.slot(side.other):
            is_reversible = scene.parse.matcher.same_sorts[pattern.relation]
            side, cost = side.other, scene.costs.recast * (3 if is_reversible else 1)
        elif ask is Ask.COUNT:  # "how many Oscars did she win"
            ask = Ask.TIMES
        else:
            yield 0.0, UNREADABLE
            return
    reading = _reading(scene, outline, ask, side, pattern)
    yield cost, partial(with_anchor, scene, Draft(outline, reading, main, mentions, main.harmless))


def _rivals(scene: Scene, outline: Outline, pattern: Pattern, side: Side) -> tuple[Mention, ...]:
    """The names to choose among, each cut down to its namesakes that fit the pattern."""
    other, rivals = pattern.slot(side.other), []
    for phrase in outline.among:
        group = scene.groups(phrase)[0]
        partners = {entity: scene.partners((entity,), pattern.relation, side) for entity in group.entities}
        fitting = [e for e, found in partners.items() if (found & set(other.entities) if other else found)]
        rivals.append(Mention(phrase, group, scene.slot(fitting or group.entities, phrase)))
    return tuple(rivals)


def _reading(scene: Scene, outline: Outline, ask: Ask, side: Side, main: Pattern) -> Reading:
    choices, when, pick = outline.frame.choices, outline.when, outline.pick
    occasion = Occasion(choices["occasion"])
    date, is_event = outline.date, scene.graph.relations[main.relation].kind is Kind.EVENT
    edge, compare = Edge(choices["edge"]), Compare(choices["compare"])
    has_left = edge is Edge.END and compare is Compare.TENURES and ask not in _ASKS_FOR_DATES
    if has_left and not (is_event or date or outline.anchor):  # "who has left" is about facts that have ended
        when, date = When.UNTIL, Period(scene.as_of, scene.as_of)
    if is_event:
        asks_who = ask is Ask.ENTITY and not outline.end and pick is Pick.UNSAID
        if when is When.NOW:  # an event is over, so "who is the champion" means the latest
            when, pick = When.EVER, Pick.LAST if asks_who else pick
        elif outline.anchor and when in NEAREST:
            if is_annual(scene, main, side.other):
                pick = NEAREST[when] if asks_who else pick
            elif occasion is Occasion.EACH:  # "before her" is before she first did it
                occasion = Occasion.FIRST
    return Reading(
        ask=ask,
        side=side,
        main=main,
        when=when,
        date=date,
        edge=edge,
        anchor_edge=Edge(choices["anchor_edge"]),
        occasion=occasion,
        pick=pick,
        nth=outline.nth,
        unit=None if choices["unit"] == "none" else Precision(choices["unit"]),
        compare=compare,
    )
