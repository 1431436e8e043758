"""Adds the filter to a draft ("the first Republican president"), and runs the finished reading."""

from functools import partial

import numpy as np

from app.answering.executor import execute
from app.answering.grounding.drafts import Draft, Step
from app.answering.grounding.scene import Mention, Obstacle, Scene
from app.answering.reading import Filter, Pattern
from app.graph.graph import Side, link_of

_MOST_GROUPS, _MOST_LINKS, _MOST_DESCRIBED = 3, 8, 60
_NOT_THE_ANSWER = 0.2  # a filter usually describes the answer


def with_filter(scene: Scene, draft: Draft) -> Step:
    phrase, reading = draft.outline.filter, draft.reading
    if phrase is None:
        yield from _executed(scene, draft)
        return
    groups, unconnected = (
        scene.groups(phrase),
        f'The graph does not connect "{scene.text(phrase)}" with the rest.',
    )
    yield 0.0, Obstacle(unconnected) if groups else scene.unknown(phrase)
    for group in groups[:_MOST_GROUPS]:
        mention = Mention(phrase, group, scene.slot(group.entities, phrase))
        for link in np.flatnonzero(scene.any_has_link(group.entities))[:_MOST_LINKS].tolist():
            relation, own = link // 2, Side(link % 2)
            described = scene.any_has_link(
                list(scene.partners(group.entities, relation, own))[:_MOST_DESCRIBED]
            )
            cost = group.cost + scene.costs.recast * (relation == reading.main.relation)
            for side in Side:
                if described[link_of(reading.main.relation, side)]:
                    filtered = reading._replace(
                        filter=Filter(side, Pattern(relation).with_slot(own, mention.slot))
                    )
                    finished = draft._replace(reading=filtered, mentions=(*draft.mentions, mention))
                    yield (
                        cost + _NOT_THE_ANSWER * (side is not reading.side),
                        partial(_executed, scene, finished),
                    )


def _executed(scene: Scene, draft: Draft) -> Step:
    outcome = execute(draft.reading, scene.neighbourhood, scene.as_of)
    cost = 0.0 if outcome.found else scene.costs.not_found + scene.costs.no_facts * (not outcome.has_facts)
    yield cost, draft._replace(outcome=outcome, harmless=draft.harmless + cost)
