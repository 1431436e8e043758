"""Builds a reading from an outline, a part at a time: the main pattern, the anchor, the filter."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.answering.grounding.offices import is_annual, principal_office, standing
from app.answering.grounding.outlines import UNREADABLE, Outline
from app.answering.grounding.patterns import Context, Grounded, patterns
from app.answering.grounding.scene import Mention, Obstacle, Scene
from app.answering.outcome import Outcome
from app.answering.picking import NEAREST
from app.answering.reading import Ask, Compare, Edge, Filter, Occasion, Pattern, Pick, Reading, Slot, When
from app.graph.graph import Kind, Side, link_of
from app.graph.time import Precision

_ASKS_FOR_ENTITIES = (Ask.ENTITY, Ask.COUNT)


class Draft(NamedTuple):
    outline: Outline
    reading: Reading
    main: Grounded
    mentions: tuple[Mention, ...]
    anchor: Grounded | None = None
    outcome: Outcome | None = None
    harmless: float = 0.0  # the part of its cost that is due to missing facts


Step = Iterator[tuple[float, Draft | Obstacle]]


def with_main(scene: Scene, outline: Outline) -> Step:
    choices, clause = outline.frame.choices, outline.main
    ask, end, said = Ask(choices["ask"]), int(choices["side"] == "target"), choices["said"] == "yes"
    among = _among(scene, outline)
    if isinstance(among, Obstacle):
        yield 0.0, among
        return
    named = clause.holder or clause.target or among
    if not (named or outline.anchor or (clause.title or said) and ask is not Ask.YES_NO):
        yield 0.0, UNREADABLE
        return
    peer = outline.anchor and not outline.anchor.target and outline.anchor.holder
    peers = tuple(e for group in scene.groups(peer)[:1] for e in group.entities) if peer else ()
    witnesses = tuple(e for mention in among for e in mention.slot.entities) or (() if named else peers)
    extra = (
        scene.costs.wrong_kind
        * ~scene.any_has_link(witnesses)[np.arange(2 * len(scene.graph.relations)) ^ (end if among else 0)]
        if witnesses
        else 0.0
    )
    if witnesses and not among and (said or clause.title):
        extra = extra / 10  # the anchor may be of another relation
    asked_end = end if ask in _ASKS_FOR_ENTITIES else None
    context = Context(
        scene.parse.main, said, extra, asked_end, ask is Ask.COUNT, peers, choices["mutual"] == "yes"
    )
    for cost, main in patterns(scene, clause, context):
        if isinstance(main, Obstacle):
            yield cost, main
            continue
        side, pattern = main.holder.other if end else main.holder, main.pattern
        asked = pattern.slot(side)
        if among:
            if asked:
                continue
            chosen = _narrowed(scene, among, pattern, side)
            slot = Slot(
                tuple(e for m in chosen for e in m.slot.entities), " or ".join(m.slot.label for m in chosen)
            )
            pattern, main = pattern.with_slot(side, slot), main._replace(mentions=main.mentions + chosen)
        elif ask in _ASKS_FOR_ENTITIES and asked and _is_one_entity(main, asked):
            if pattern.slot(side.other):  # "how many Oscars did she win" counts the times
                times = Draft(
                    outline,
                    _reading(scene, outline, side, pattern, end)._replace(ask=Ask.TIMES),
                    main,
                    main.mentions,
                )
                yield cost, times if ask is Ask.COUNT else UNREADABLE
                continue
            side, cost = side.other, cost + scene.costs.recast  # a name is not its own answer
        yield (
            cost,
            Draft(
                outline,
                _reading(scene, outline, side, pattern, end),
                main,
                main.mentions,
                harmless=main.harmless,
            ),
        )


def _is_one_entity(main: Grounded, slot: Slot) -> bool:
    return any(mention.slot is slot and len(mention.group.entities) == 1 for mention in main.mentions)


def _among(scene: Scene, outline: Outline) -> tuple[Mention, ...] | Obstacle:
    if len(outline.among) == 1:
        return UNREADABLE
    mentions = []
    for phrase in outline.among:
        if not (groups := scene.groups(phrase)):
            return Obstacle(f'"{scene.text(phrase)}" is not a name in this graph.', phrase)
        mentions.append(Mention(phrase, groups[0], Slot(groups[0].entities, scene.text(phrase))))
    return tuple(mentions)


def _narrowed(scene: Scene, among: tuple[Mention, ...], pattern: Pattern, side: Side) -> tuple[Mention, ...]:
    """Each name to choose between, cut down to its namesakes that fit the pattern."""
    other, narrowed = pattern.slot(side.other), []
    for mention in among:
        fitting = [
            entity
            for entity in mention.slot.entities
            if (partners := scene.partners((entity,), pattern.relation, side))
            and not (other and partners.isdisjoint(other.entities))
        ] or mention.slot.entities
        slot = (
            scene.slot_of(fitting[0]) if len(fitting) == 1 else mention.slot._replace(entities=tuple(fitting))
        )
        narrowed.append(mention._replace(slot=slot))
    return tuple(narrowed)


def _reading(scene: Scene, outline: Outline, side: Side, main: Pattern, end: int) -> Reading:
    choices, when, pick = outline.frame.choices, outline.when, outline.pick
    if scene.graph.relations[main.relation].kind is Kind.EVENT:
        asks_who = choices["ask"] == Ask.ENTITY and not end and pick is Pick.UNSAID
        if when is When.NOW:  # an event is over, so "who is the champion" means the latest
            when, pick = When.EVER, Pick.LAST if asks_who else pick
        elif asks_who and outline.anchor and when in NEAREST and is_annual(scene, main, side.other):
            pick = NEAREST[when]
    return Reading(
        ask=Ask(choices["ask"]),
        side=side,
        main=main,
        when=when,
        date=outline.date,
        edge=Edge(choices["edge"]),
        anchor_edge=Edge(choices["anchor_edge"]),
        occasion=Occasion(choices["occasion"]),
        pick=pick,
        nth=outline.nth,
        unit=None if choices["unit"] == "none" else Precision(choices["unit"]),
        compare=Compare(choices["compare"]),
    )


def with_anchor(scene: Scene, draft: Draft) -> Step:
    clause = draft.outline.anchor
    if clause is None:
        yield 0.0, draft
        return
    said = draft.outline.frame.choices["anchor_said"] == "yes"
    extra = np.full(2 * len(scene.graph.relations), scene.costs.other_anchor)
    # If only the anchor's relation is said, it is unlikely to be the main one too.
    extra[draft.main.link] = scene.costs.other_anchor * 2 * (said and not draft.main.said)
    is_bare = not (said or clause.title or (clause.holder and clause.target))
    context = Context(scene.parse.anchor, said, extra, directed=not is_bare)
    for cost, anchor in patterns(scene, clause, context):
        if isinstance(anchor, Obstacle):
            yield cost, anchor
            continue
        if anchor.pattern.relation == draft.main.pattern.relation:
            anchor = anchor._replace(pattern=anchor.pattern._replace(mutual=draft.main.pattern.mutual))
        for more, reading in _completed(scene, draft.reading, anchor, is_bare):
            yield (
                cost + more,
                draft._replace(
                    harmless=draft.harmless + anchor.harmless,
                    reading=reading,
                    anchor=anchor,
                    mentions=draft.mentions + anchor.mentions,
                ),
            )


def _completed(
    scene: Scene, reading: Reading, grounded: Grounded, is_bare: bool
) -> Iterator[tuple[float, Reading]]:
    """Infers the slots that go unsaid: those of the anchor from the main fact, and the other way round."""
    main, anchor, given = reading.main, grounded.pattern, reading.side.other
    same_relation = anchor.relation == main.relation
    named = [side for side in Side if anchor.slot(side)]
    if not named:  # "before the merger"
        for side in Side:
            if (slot := main.slot(side)) and (own := _own_side(scene, slot, anchor.relation)) is not None:
                yield 0.0, reading._replace(anchor=anchor.with_slot(own, slot))
        return
    if not (main.subject or main.object) and not is_bare:  # "when it called at Riga, who owned her"
        link = link_of(main.relation, given)
        sides = [given] if same_relation else [grounded.holder, grounded.holder.other]
        if fitting := [
            slot for side in sides if (slot := anchor.slot(side)) and scene.any_has_link(slot.entities)[link]
        ]:
            main = main.with_slot(given, fitting[0])
            reading = reading._replace(main=main)
    if len(named) == 2:
        yield 0.0, reading._replace(anchor=anchor)
        return

    (side,) = named
    slot, shared = anchor.slot(side), main.slot(side.other)
    assert slot is not None
    is_state = scene.graph.relations[anchor.relation].kind is Kind.STATE
    if same_relation and not (main.subject or main.object):  # "who succeeded Lincoln"
        office = principal_office(scene, slot.entities, anchor.relation, side, reading.date)
        if office and side is reading.side:
            shared = scene.slot_of(office.entity)
            anchor, main = anchor.with_slot(given, shared), main.with_slot(given, shared)
            yield scene.costs.standing * office.cost, reading._replace(main=main, anchor=anchor)
        elif office:
            yield scene.costs.recast, reading._replace(anchor=anchor)
        return

    # The anchor shares an end with the main fact: "before Obama [was president]", "after [he] left Leeds".
    sharing = [shared] if same_relation else [main.subject, main.object]
    joined = [anchor.with_slot(side.other, other) for other in sharing if other]
    peers = [pattern for pattern in joined if scene.joins(pattern)]
    for pattern in peers or joined[: same_relation and is_bare]:
        yield 0.0, reading._replace(anchor=pattern)

    in_order = reading.when in (When.BEFORE, When.AFTER)
    # A name that could be the answer is a peer, not a time: "who was mayor before Jones" asks when he was mayor.
    is_of_the_kind = is_bare and scene.any_has_link(slot.entities)[link_of(main.relation, reading.side)]
    if (in_order and is_of_the_kind and main.slot(given)) or (
        peers and not (is_bare and same_relation and is_state)
    ):
        return
    if not (is_state and side is grounded.holder):  # an event, or a target's own time: "during the Gulf War"
        whole = reading.occasion is Occasion.EACH and in_order and side is not grounded.holder and is_state
        cost = scene.costs.recast * (same_relation and bool(shared)) + scene.costs.recast * bool(
            is_of_the_kind
        )
        if is_bare and not is_state and len(scene.facts(slot.entities, anchor.relation, side)) > 1:
            cost += scene.costs.recast  # one who has done many things is not a time
        yield cost, reading._replace(anchor=anchor, occasion=Occasion.SPAN if whole else reading.occasion)
        return
    besides = shared.entities if same_relation and shared else ()
    if office := principal_office(scene, slot.entities, anchor.relation, side, reading.date, besides):
        # One serves under someone who has risen higher: Nixon's vice president, though Nixon was one too.
        if not peers or office.cost < standing(scene, besides[0], anchor.relation, side):
            cost = (
                scene.costs.other_anchor * same_relation * bool(shared) / 2
                + scene.costs.standing * office.cost
            )
            cost += scene.costs.recast * (in_order and is_bare)
            yield cost, reading._replace(anchor=anchor.with_slot(side.other, scene.slot_of(office.entity)))


def _own_side(scene: Scene, slot: Slot, relation: int) -> Side | None:
    has_link = scene.any_has_link(slot.entities)
    return next((side for side in Side if has_link[link_of(relation, side)]), None)


def with_filter(scene: Scene, draft: Draft) -> Step:
    phrase, reading = draft.outline.filter, draft.reading
    if phrase is None:
        yield 0.0, draft
        return
    unknown = Obstacle(f'"{scene.text(phrase)}" is not a name in this graph.', phrase)
    yield (
        0.0,
        Obstacle(f'The graph does not connect "{scene.text(phrase)}" with the rest.')
        if scene.groups(phrase)
        else unknown,
    )
    for group in scene.groups(phrase)[:4]:
        slot = (
            scene.slot_of(group.entities[0])
            if len(group.entities) == 1
            else Slot(group.entities, scene.text(phrase))
        )
        for link in np.flatnonzero(scene.any_has_link(group.entities))[:12].tolist():
            relation, own = link // 2, Side(link % 2)
            described = list(scene.partners(group.entities, relation, own))[:500]
            has_link = scene.any_has_link(described)
            for side in Side:
                if has_link[link_of(reading.main.relation, side)]:
                    condition = Filter(side, Pattern(relation).with_slot(own, slot))
                    mentions = (*draft.mentions, Mention(phrase, group, slot))
                    cost = (
                        group.cost
                        + 0.2 * (side is not reading.side)
                        + scene.costs.recast * (relation == reading.main.relation)
                    )
                    yield cost, draft._replace(reading=reading._replace(filter=condition), mentions=mentions)
