"""Settles on one reading, or on a refusal."""

from typing import NamedTuple

from app.answering.grounding.drafts import Draft
from app.answering.grounding.scene import Mention, Obstacle, Phrase, Scene
from app.answering.grounding.search import Search
from app.model.labels import Role

_MOST_HARMLESS = 9.0  # what short names and missing facts may add to a reading's cost
_TIE = 0.05  # namesakes cost the same, but for rounding


class Chosen(NamedTuple):
    draft: Draft
    doubt: float  # in nats


class Ambiguity(NamedTuple):
    phrase: Phrase
    entities: list[int]


Choice = Chosen | Ambiguity | Obstacle


def choose(scene: Scene) -> Choice:
    costs, frames = scene.costs, scene.parse.frames
    reach = costs.unsupported_reach if frames[0].choices["ask"] == "unsupported" else costs.frame_reach
    search = Search(scene, [frame for frame in frames if frame.cost <= reach])
    if (found := search.next(costs.most_doubt + _MOST_HARMLESS)) is None:
        return search.obstacle
    cost, best = found
    # A surname in place of a full name, or a lack of facts, is no reason to doubt what the question means.
    doubt = cost - best.harmless - sum(mention.group.cost for mention in best.mentions)
    if doubt > costs.most_doubt:
        return search.obstacle
    rivals = []
    while (tied := search.next(cost + _TIE)) is not None:
        if _values(tied[1]) != _values(best):
            rivals.append(tied[1])
    for mention in best.mentions:
        if len(mention.group.entities) > 1 and (meant := _meanings(mention, rivals, search.exhausted)):
            return Ambiguity(mention.phrase, meant)
    return Chosen(best, max(doubt, 0))


def _meanings(mention: Mention, rivals: list[Draft], cut_short: bool) -> list[int]:
    """The entities that `mention` may equally mean, with different answers; empty if it is settled."""
    if mention.phrase.role is Role.AMONG:
        return list(mention.slot.entities) if len(mention.slot.entities) > 1 else []
    if len(mention.slot.entities) > 1:
        return []
    if cut_short:
        return list(mention.group.entities)
    same_words = (other for rival in rivals for other in rival.mentions if other.phrase == mention.phrase)
    meant = dict.fromkeys([*mention.slot.entities, *(e for other in same_words for e in other.slot.entities)])
    return list(meant) if len(meant) > 1 else []


def _values(draft: Draft) -> list[str]:
    assert draft.outcome is not None
    return [answer.value for answer in draft.outcome.answers(20)]
