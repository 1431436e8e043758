"""What it costs to take a clause for each link: a relation, with the holder as its subject or object."""

from typing import NamedTuple

import numpy as np

from app.answering.grounding.clauses import Clause
from app.answering.grounding.scene import Scene
from app.answering.relations import Match
from app.language.linking import Group

NEVER = 100.0
_FAR_BEHIND = 10.0  # in logits; relations further behind the best than this are all equally unlikely
_SPELLED, _SURE = (
    0.99,
    2.0,
)  # the share of a name's words, and the logit, at which a relation is named outright
_SAME_WORD = 4.5  # a logit that takes another form of the name's own verb
_NO_END = 4.0  # in logits: "sold" is a poor match for the event "acquired", which has no end
_FACTS_DECIDE = 2.0  # the most that a direction costs where the ends are of different sorts
_FIRM = 3.0  # the weight of a direction that only the wording can give

Groups = tuple[Group | None, ...]  # for the holder and the target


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
    ending: bool = False  # it speaks of the fact's end


def link_costs(
    scene: Scene, clause: Clause, groups: Groups, context: Context
) -> tuple[np.ndarray, np.ndarray]:
    """The costs, and the part of them that is for entities with no fact of the kind."""
    direction, is_firm = _direction(scene, clause, context)
    strangers = np.zeros_like(direction)
    for end, group in enumerate(groups):
        if group:
            missing = scene.strangers(group.entities, end).reshape(-1, 2)
            # Were the facts to turn a firm direction round, "did Google sue Oracle" would be "yes".
            strangers += np.where(is_firm[:, None], missing.all(axis=1, keepdims=True), missing)
    strangers = scene.costs.wrong_kind * strangers.ravel()
    meaning = _meaning(scene, groups, context, titled=clause.title is not None)
    return (meaning + direction).ravel() + strangers + context.extra, strangers


def _meaning(scene: Scene, groups: Groups, context: Context, titled: bool) -> np.ndarray:
    """(relations, 2): how far each is from what the words say, and from the sort of answer expected."""
    weights, match, matcher = scene.costs, context.match, scene.parse.matcher
    logits = match.logits + weights.shared_words * match.shared
    misfit = np.zeros((len(logits), 2), dtype=np.float32)
    if (end := context.asked_end) is not None and groups[end] is None:
        by_link = matcher.misfit(scene.parse.output.sorts[end]).reshape(-1, 2)
        misfit = weights.misfit * (by_link[:, ::-1] if end else by_link)
    best = logits.argmax()
    behind = np.minimum(logits[best] - logits, _FAR_BEHIND)
    if not (context.said or titled):
        return misfit + weights.hint * behind[:, None]

    if head := next((group.unsaid_head for group in groups if group and group.unsaid_head), None):
        logits = np.maximum(logits, matcher.title_logit(match, head))
        behind = np.minimum(logits.max() - logits, _FAR_BEHIND)
    if context.ending:
        logits = logits - _NO_END * matcher.is_event
    bias = weights.title_bias if titled else weights.match_bias
    meaning = np.logaddexp(0, -bias - logits)[:, None] + misfit
    meaning[meaning > weights.mismatch_limit] = NEVER
    is_named = match.shared[best] >= _SPELLED and match.logits[best] > _SURE and not head
    return (
        meaning
        + (weights.rank * behind + weights.other_than_named * is_named * (match.shared < _SPELLED))[:, None]
    )


def _direction(scene: Scene, clause: Clause, context: Context) -> tuple[np.ndarray, np.ndarray]:
    """(relations, 2) costs, and for each relation whether the wording alone decides."""
    match, matcher = context.match, scene.parse.matcher
    has_verb = matcher.has_grammar & (context.said or clause.title is not None)
    weight = np.where(has_verb, scene.costs.direction, scene.costs.direction / 10)
    weight = np.minimum(weight + 10 * matcher.two_way, 1)
    is_own_verb = (match.shared > 0) | (match.logits > _SAME_WORD)  # of a synonym's direction it is less sure
    reversals, is_firm = match.reversals, has_verb & matcher.same_sorts & is_own_verb
    # With the name's own verb, its grammar says which way it runs better than the reader does.
    reversals = np.where(is_firm & (match.shared > 0), np.where(matcher.is_passive, _FIRM, -_FIRM), reversals)
    owners = [end for end, phrase in enumerate(clause[:2]) if phrase and scene.is_owner(phrase)]
    if len(owners) == 1:  # "Ann's father" and "the father of Ann" are the objects of her fact "father"
        is_noun = (match.shared >= _SPELLED) & ~matcher.has_grammar & matcher.same_sorts
        reversals, is_firm = np.where(is_noun, _FIRM if owners[0] else -_FIRM, reversals), is_firm | is_noun
    is_firm &= context.directed and not context.mutual
    weight = np.where(is_firm, _FIRM, weight) * context.directed
    costs = weight[:, None] * np.logaddexp(0, np.multiply.outer(reversals, (1, -1)))
    return np.where(matcher.same_sorts[:, None], costs, np.minimum(costs, _FACTS_DECIDE)), is_firm
