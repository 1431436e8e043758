"""From a clause to the fact patterns that it may mean: an entity for each mention, a relation, a direction."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from app.answering.grounding.outlines import Clause
from app.answering.grounding.scene import Mention, Obstacle, Phrase, Scene
from app.answering.reading import Pattern, Slot
from app.answering.relations import Match
from app.graph.graph import END_FIRST, START_LAST, Side, link_of
from app.language.linking import Group
from app.language.words import words

_MOST_MEMBERS = 60
_LINK_REACH = 5.0
_NEVER = 100.0


class Grounded(NamedTuple):
    pattern: Pattern
    holder: Side  # where the clause's holder stands in the graph
    mentions: tuple[Mention, ...]
    said: bool = True
    harmless: float = 0.0  # the cost of entities that have no fact of this kind

    @property
    def link(self) -> int:
        return link_of(self.pattern.relation, self.holder)


class Context(NamedTuple):
    """What the rest of the question says about a clause."""

    match: Match
    said: bool
    extra: np.ndarray | float = 0.0  # more cost for each link
    asked_end: int | None = None  # 0 for the holder, 1 for the target; a mention there only narrows
    counting: bool = False
    peer: tuple[int, ...] = ()  # who else held the target, which tells "president" of what
    mutual: bool = False
    directed: bool = True  # a bare anchor has no verb to give a direction


def patterns(scene: Scene, clause: Clause, context: Context) -> Iterator[tuple[float, Grounded | Obstacle]]:
    phrases = (clause.holder, clause.target)
    for phrase in filter(None, phrases):
        if not scene.groups(phrase):
            yield 0.0, Obstacle(f'"{scene.text(phrase)}" is not a name in this graph.', phrase)
            return
    choices = [scene.groups(phrase)[: scene.breadth] if phrase else [None] for phrase in phrases]
    for groups in product(*choices):
        fit = sum(group.cost for group in groups if group)
        strangers = scene.costs.wrong_kind * _strangers(scene, groups)
        costs = _link_costs(scene, groups, context, titled=clause.title is not None) + strangers
        best = costs.argsort(kind="stable")[: scene.breadth].tolist()
        if costs[best[0]] >= _NEVER / 2:
            yield fit, _no_relation(scene, clause)
        for link in best:
            if (cost := costs.item(link)) < min(_NEVER / 2, costs[best[0]] + _LINK_REACH):
                for grounded in _filled(scene, phrases, groups, link, context):
                    said = context.said or clause.title is not None
                    yield fit + cost, grounded._replace(said=said, harmless=strangers.item(link) * said)


def _no_relation(scene: Scene, clause: Clause) -> Obstacle:
    relations = [f'"{relation.label}"' for relation in scene.graph.relations]
    known = f" It has {', '.join(relations)}." if len(relations) <= 12 else ""
    if clause.title:
        return Obstacle(
            f'"{scene.text(clause.title)}" is not a name or a relation in this graph.{known}', clause.title
        )
    return Obstacle(f"The graph has no relation like the one asked about.{known}")


def _link_costs(scene: Scene, groups: tuple[Group | None, ...], context: Context, titled: bool) -> np.ndarray:
    """The cost of each relation, with the holder as its subject and as its object."""
    weights, match, matcher = scene.costs, context.match, scene.parse.matcher
    logits = match.logits + weights.shared_words * match.shared
    head = next((group.unsaid_head for group in groups if group and group.unsaid_head), None)
    misfit = np.zeros((len(logits), 2), dtype=np.float32)
    if (end := context.asked_end) is not None and groups[end] is None:
        misfit = (
            weights.misfit
            * matcher.misfit(scene.parse.output.sorts[end]).reshape(-1, 2)[:, :: -1 if end else 1]
        )
    if context.said or titled:
        if head:
            logits = np.maximum(logits, matcher.title_logit(match, head))
        mismatch = np.logaddexp(0, -(weights.title_bias if titled else weights.match_bias) - logits)
        meaning = mismatch[:, None] + misfit
        meaning[meaning > weights.mismatch_limit] = _NEVER
        meaning += weights.rank * np.minimum(logits.max() - logits, 10)[:, None]
    else:
        meaning = misfit + weights.hint * np.minimum(logits.max() - logits, 15)[:, None]

    wrong_way = np.logaddexp(0, np.multiply.outer(match.reversals, (1, -1)))
    one_way = np.where(matcher.has_grammar & context.said, weights.direction, weights.direction / 10)
    weight = np.minimum(one_way + 10 * matcher.two_way, 1) * context.directed
    return (meaning + weight[:, None] * wrong_way).ravel() + context.extra


def _strangers(scene: Scene, groups: tuple[Group | None, ...]) -> np.ndarray:
    """For each link, how many of the mentions never stand where it would put them."""
    holder, target = groups
    counts = np.zeros(2 * len(scene.graph.relations), dtype=np.float32)
    if holder:
        counts += ~scene.any_has_link(holder.entities)
    if target:
        counts += ~scene.any_has_link(target.entities).reshape(-1, 2)[:, ::-1].ravel()
    return counts


def _filled(
    scene: Scene,
    phrases: tuple[Phrase | None, ...],
    groups: tuple[Group | None, ...],
    link: int,
    context: Context,
) -> Iterator[Grounded]:
    relation, sides = link // 2, (Side(link % 2), Side(link % 2).other)
    members = [_of_kind(scene, group, link ^ end) for end, group in enumerate(groups)]
    for end in (0, 1):
        others = members[1 - end] or (
            context.peer if end and not _is_plural(scene, phrases[1], members[1]) else ()
        )
        if len(members[end]) > 1 and others:
            partners = scene.partners(others, relation, sides[1 - end])
            members[end] = tuple(entity for entity in members[end] if entity in partners) or members[end]
    options: list[list[Mention | None]] = [[None], [None]]
    for end, (phrase, group) in enumerate(zip(phrases, groups, strict=True)):
        if phrase and group:
            as_class = len(members[end]) > 1 and (
                context.asked_end == end
                or _is_plural(scene, phrase, members[end])
                or (group.is_class and (bool(members[1 - end]) or context.counting))
                or (group.is_class and _follow_one_another(scene, members[end], relation, sides[end]))
            )
            slots = (
                [Slot(members[end], scene.text(phrase))]
                if as_class
                else map(scene.slot_of, members[end][:_MOST_MEMBERS])
            )
            options[end] = [Mention(phrase, group, slot) for slot in slots]
    mutual = context.mutual and scene.graph.relations[relation].two_way > 0
    for mentions in product(*options):
        slots_by_side = [mention and mention.slot for mention in mentions][:: -1 if sides[0] else 1]
        yield Grounded(Pattern(relation, *slots_by_side, mutual), sides[0], tuple(filter(None, mentions)))


def _of_kind(scene: Scene, group: Group | None, link: int) -> tuple[int, ...]:
    if group is None or len(group.entities) == 1:
        return group.entities if group else ()
    return (
        tuple(
            e
            for e in group.entities
            if len(scene.neighbourhood.fact_numbers((e,), link // 2, Side(link % 2)))
        )
        or group.entities[:1]
    )


def _is_plural(scene: Scene, phrase: Phrase | None, members: tuple[int, ...]) -> bool:
    """As in "senators" or "a senator", which mean any of them."""
    if not phrase or not members:
        return False
    name = words(scene.graph.labels[members[0]])
    indefinite = phrase.places[0] > 0 and scene.words[phrase.places[0] - 1].text in ("a", "an", "any")
    return indefinite or any(
        w.endswith("s") and w not in name and len(w) > 3 for w in words(scene.text(phrase))
    )


def _follow_one_another(scene: Scene, members: tuple[int, ...], relation: int, side: Side) -> bool:
    """Whether they look like one office under changing names: each lapses before the next appears."""
    if len(members) > 6:
        return False
    histories = (scene.facts((entity,), relation, side) for entity in members)
    lives = sorted(
        (facts[:, START_LAST].min(), facts[:, END_FIRST].max()) for facts in histories if len(facts)
    )
    return all(end <= start for (_, end), (start, _) in zip(lives, lives[1:], strict=False))
