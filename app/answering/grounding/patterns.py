"""From a clause to the fact patterns that it may mean: its entities, a relation and a direction."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np

from app.answering.grounding.clauses import Clause
from app.answering.grounding.drafts import Grounded, Step
from app.answering.grounding.links import NEVER, Context, Groups, link_costs
from app.answering.grounding.scene import Mention, Obstacle, Phrase, Scene
from app.answering.reading import Pattern
from app.graph.graph import END_FIRST, START_LAST, Side
from app.language.linking import Group
from app.language.words import words

_MOST_MEMBERS = 60
_LINK_REACH = 5.0


def patterns(scene: Scene, clause: Clause, context: Context, then: Callable[[Grounded], Step]) -> Step:
    phrases = (clause.holder, clause.target)
    said = context.said or clause.title is not None

    def with_links(groups: Groups) -> Step:
        costs, strangers = link_costs(scene, clause, groups, context)
        best = np.flatnonzero(costs < min(NEVER / 2, costs.min() + _LINK_REACH))
        if not len(best):
            yield 0.0, _no_relation(scene, clause)
        for link in sorted(best.tolist(), key=costs.item)[: scene.breadth]:
            yield costs.item(link), partial(with_members, groups, link, strangers.item(link) * said)

    def with_members(groups: Groups, link: int, harmless: float) -> Step:
        relation, holder = link // 2, Side(link % 2)
        mutual = context.mutual and scene.graph.relations[relation].two_way > 0
        for mentions in _mentions(scene, phrases, groups, link, context):
            subject, object_ = [mention.slot if mention else None for mention in mentions][
                :: -1 if holder else 1
            ]
            pattern = Pattern(relation, subject, object_, mutual)
            yield 0.0, partial(then, Grounded(pattern, holder, tuple(filter(None, mentions)), said, harmless))

    choices: list[Sequence[Group | None]] = [
        scene.groups(p)[: scene.breadth] if p else [None] for p in phrases
    ]
    for phrase, options in zip(phrases, choices, strict=True):
        if phrase and not options:
            yield 0.0, scene.unknown(phrase)
    for groups in product(*choices):
        yield sum(group.cost for group in groups if group), partial(with_links, groups)


def _no_relation(scene: Scene, clause: Clause) -> Obstacle:
    relations = [f'"{relation.label}"' for relation in scene.graph.relations]
    known = f" It has {', '.join(relations)}." if len(relations) <= 12 else ""
    if clause.title:
        return Obstacle(
            f'"{scene.text(clause.title)}" is not a name or a relation in this graph.{known}', clause.title
        )
    return Obstacle(f"The graph has no relation like the one asked about.{known}")


def _mentions(
    scene: Scene, phrases: tuple[Phrase | None, ...], groups: Groups, link: int, context: Context
) -> Iterator[tuple[Mention | None, ...]]:
    """Each group is narrowed by the relation and by the other one, then taken as a class or one by one."""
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
            ways = [members[end]] if as_class else [(entity,) for entity in members[end][:_MOST_MEMBERS]]
            options[end] = [Mention(phrase, group, scene.slot(entities, phrase)) for entities in ways]
    return product(*options)


def _of_kind(scene: Scene, group: Group | None, link: int) -> tuple[int, ...]:
    if group is None or len(group.entities) == 1:
        return group.entities if group else ()
    numbers = partial(scene.neighbourhood.fact_numbers, relation=link // 2, side=Side(link % 2))
    return tuple(entity for entity in group.entities if len(numbers((entity,)))) or group.entities[:1]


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
    return all(end <= start for (_, end), (start, _) in pairwise(lives))
