"""Adds the anchor to a draft, and infers the slots that go unsaid in it or in the main pattern."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from app.answering.grounding.drafts import Draft, Grounded, Step
from app.answering.grounding.filter_fact import with_filter
from app.answering.grounding.links import Context
from app.answering.grounding.offices import principal_office, standing
from app.answering.grounding.patterns import patterns
from app.answering.grounding.scene import Scene
from app.answering.picking import NEAREST
from app.answering.reading import Edge, Occasion, Pattern, Reading, When
from app.graph.graph import Kind, Side, link_of

_EMPHASIS = 3.0

Completions = Iterator[tuple[float, Reading]]


def with_anchor(scene: Scene, draft: Draft) -> Step:
    clause = draft.outline.anchor
    if clause is None:
        yield from with_filter(scene, draft)
        return
    said = draft.outline.frame.choices["anchor_said"] == "yes"
    is_bare = not (said or clause.title or (clause.holder and clause.target))  # one name and no more
    context = Context(scene.parse.anchor, said, _kinship(scene, draft, said, is_bare), directed=not is_bare)
    yield from patterns(scene, clause, context, partial(_anchored, scene, draft, is_bare))


def _kinship(scene: Scene, draft: Draft, said: bool, is_bare: bool) -> np.ndarray:
    """For each link, the cost of the anchor's having it, given the main fact's."""
    when, anchor = draft.reading.when, draft.outline.anchor
    main_is_vague = not (draft.main.said or draft.outline.main.target)
    # "Where did she go after Finance" stays within one relation; "where was she when she won" does not.
    stays = main_is_vague and is_bare and when in NEAREST
    leaves = (said and not draft.main.said) or (
        main_is_vague and when is When.DURING and anchor and anchor.target
    )
    costs = np.full(2 * len(scene.graph.relations), _EMPHASIS if stays else 1.0)
    costs[draft.main.link] = _EMPHASIS if leaves else 0
    return scene.costs.other_anchor * costs


def _anchored(scene: Scene, draft: Draft, is_bare: bool, anchor: Grounded) -> Step:
    reading, pattern = draft.reading, anchor.pattern
    if pattern.relation == reading.main.relation:
        pattern = pattern._replace(mutual=reading.main.mutual)
    if not is_bare:
        reading = _with_pronoun_filled(scene, reading, pattern, anchor.holder)
    draft = draft._replace(
        anchor=anchor, mentions=draft.mentions + anchor.mentions, harmless=draft.harmless + anchor.harmless
    )
    for cost, completed in _completed(scene, reading, pattern, anchor.holder, is_bare):
        yield cost, partial(with_filter, scene, draft._replace(reading=completed))


def _with_pronoun_filled(scene: Scene, reading: Reading, anchor: Pattern, holder: Side) -> Reading:
    """In "when the Aurora called at Riga, who owned her", the main fact is about the anchor's entity."""
    main, given = reading.main, reading.side.other
    if not (main.subject or main.object):
        for side in [given] if anchor.relation == main.relation else [holder, holder.other]:
            slot = anchor.slot(side)
            if slot and scene.any_has_link(slot.entities)[link_of(main.relation, given)]:
                return reading._replace(main=main.with_slot(given, slot))
    return reading


def _completed(scene: Scene, reading: Reading, anchor: Pattern, holder: Side, is_bare: bool) -> Completions:
    main, named = reading.main, [side for side in Side if anchor.slot(side)]
    if len(named) == 2:
        yield 0.0, reading._replace(anchor=anchor)
    elif not named:  # "before the merger": the main fact's entity is the one that merged
        for slot in filter(None, (main.subject, main.object)):
            sides = [
                side for side in Side if scene.any_has_link(slot.entities)[link_of(anchor.relation, side)]
            ]
            yield from ((0.0, reading._replace(anchor=anchor.with_slot(side, slot))) for side in sides[:1])
    elif anchor.relation == main.relation and not (main.subject or main.object):
        yield from _in_own_office(scene, reading, anchor, named[0])
    else:
        yield from _with_other_end(scene, reading, anchor, named[0], named[0] is holder, is_bare)


def _in_own_office(scene: Scene, reading: Reading, anchor: Pattern, side: Side) -> Completions:
    """As in "who succeeded Lincoln"."""
    office = principal_office(scene, anchor, side, reading.date)
    if office and side is reading.side:
        slot = scene.slot([office.entity])
        main, anchor = reading.main.with_slot(side.other, slot), anchor.with_slot(side.other, slot)
        yield scene.costs.standing * office.cost, reading._replace(main=main, anchor=anchor)
    elif office:
        yield scene.costs.recast, reading._replace(anchor=anchor)


def _with_other_end(
    scene: Scene, reading: Reading, anchor: Pattern, side: Side, is_holder: bool, is_bare: bool
) -> Completions:
    """The anchor names only the entity on `side`."""
    main, costs, slot = reading.main, scene.costs, anchor.slot(side)
    assert slot is not None
    same_relation, in_order = anchor.relation == main.relation, reading.when in NEAREST
    is_state = scene.graph.relations[anchor.relation].kind is Kind.STATE
    shared = main.slot(side.other) if same_relation else None

    # It shares its other end with the main fact: "before Obama [was president]", "after [he] left Leeds".
    ends = [shared] if same_relation else [main.subject, main.object]
    sharing = [anchor.with_slot(side.other, end) for end in ends if end]
    joined = [pattern for pattern in sharing if scene.joins(pattern)]
    # A name that could be the answer is a peer, not a time: "mayor before Jones" needs a Mayor Jones.
    is_peer = is_bare and bool(scene.any_has_link(slot.entities)[link_of(main.relation, reading.side)])
    for pattern in joined or (sharing if same_relation and is_bare and (is_peer or in_order) else ()):
        yield 0.0, reading._replace(anchor=pattern)
        # "who joined after Sweden", which is still in
        if in_order and is_bare and reading.edge is Edge.START:
            yield costs.not_found / 2, reading._replace(anchor=pattern, anchor_edge=Edge.START)

    is_office = shared and is_state and scene.parse.matcher.names_titles[link_of(anchor.relation, side.other)]
    if (in_order and is_peer and main.slot(reading.side.other)) or (joined and not (is_bare and is_office)):
        return
    if is_bare and not len(scene.facts(slot.entities, anchor.relation, side)):
        return  # it has no time under this relation
    if is_state and is_holder:  # "under Thatcher"
        besides = shared.entities if shared else ()
        office = principal_office(scene, anchor, side, reading.date, besides)
        # One serves under someone who has risen higher: Nixon's vice president, though Nixon was one too.
        if office and (not joined or office.cost < standing(scene, besides[0], anchor.relation, side)):
            cost = costs.standing * office.cost + costs.other_anchor / 2 * bool(shared)
            pattern = anchor.with_slot(side.other, scene.slot([office.entity]))
            yield cost + costs.recast * (in_order and is_bare), reading._replace(anchor=pattern)
    else:  # an event, or a target's own time: "during the Gulf War"
        # One who has done many things does not stand for a time.
        is_vague = is_bare and not is_state and len(scene.facts(slot.entities, anchor.relation, side)) > 1
        if is_state and in_order and reading.occasion is Occasion.EACH:
            reading = reading._replace(occasion=Occasion.SPAN)
        yield costs.recast * (bool(shared) + is_peer + is_vague), reading._replace(anchor=anchor)
