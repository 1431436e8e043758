"""Settles on one reading, or on a refusal."""

from typing import NamedTuple

from app.answering.grounding.drafts import Draft
from app.answering.grounding.outlines import UNREADABLE
from app.answering.grounding.scene import Mention, Obstacle, Phrase, Scene
from app.answering.grounding.search import Search
from app.model.labels import Role

_TIE = 0.05  # namesakes cost the same, but for rounding


class Chosen(NamedTuple):
    draft: Draft
    cost: float


class Ambiguity(NamedTuple):
    phrase: Phrase
    entities: list[int]


def choose(scene: Scene) -> Chosen | Ambiguity | Obstacle:
    search = Search(scene, scene.parse.frames)
    cost, best = search.next(scene.costs.ceiling) or (0.0, UNREADABLE)
    if isinstance(best, Obstacle):
        return _most_telling(best, search, cost)
    rivals = []
    while (tied := search.next(cost + _TIE)) is not None:
        if isinstance(tied[1], Draft) and _values(tied[1]) != _values(best):
            rivals.append(tied[1])
    for mention in best.mentions:
        if len(mention.group.entities) > 1 and (meant := _meanings(mention, rivals, search.exhausted)):
            return Ambiguity(mention.phrase, meant)
    return Chosen(best, cost)


def _most_telling(obstacle: Obstacle, search: Search, cost: float) -> Obstacle:
    """Of refusals that are about as cheap, the one that blames the fewest words."""
    tied = [obstacle]
    while (other := search.next(cost + _TIE)) is not None:
        if isinstance(other[1], Obstacle):
            tied.append(other[1])
    return min(tied, key=lambda o: len(o.unknown.places) if o.unknown else 100)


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
