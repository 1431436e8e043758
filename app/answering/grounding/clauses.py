"""Which of a frame's phrases fill which slot.

The reader cannot know whether a graph has the entity "Mayor of Leeds", the entities "Mayor" and "Leeds", or
the relation "mayor of". So each way to use a phrase is offered at a cost, and the graph decides.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from app.answering.grounding.scene import WHOLE_NAME, Phrase, Scene
from app.answering.reading import Ask
from app.language.fit import QUALIFIERS
from app.language.placeholders import NAME
from app.language.words import JOINERS, stem
from app.model.labels import Role

_MOST_PHRASES = 4
_OTHER_OFFICES = QUALIFIERS - {"former"}  # a lieutenant governor is not a word for "governor of"
_TARGET_OF = {Role.TITLE: Role.TARGET, Role.ANCHOR_TITLE: Role.ANCHOR_TARGET}
# In units of `Costs.recast`.
_AS_FILTER = {Role.FILTER: 0.3, Role.TARGET: 0.8, Role.HOLDER: 0.8, Role.TITLE: 1.5}
_LONE_FILTER_AS_NAME = 0.3


class Clause(NamedTuple):
    """The words for the main fact, or for the anchor."""

    holder: Phrase | None = None
    target: Phrase | None = None
    title: Phrase | None = None  # it has to be a word for the relation, as in "the owner of Acme"


class _Use(IntEnum):
    NAME = 0
    RELATION = 1
    FILTER = 2
    OTHER = 3  # whose the target is ("Reagan's deputy"), or the holder misread


def clauses(
    scene: Scene, phrases: dict[Role, list[Phrase]], choices: dict[str, str]
) -> Iterator[tuple[float, Clause, Clause | None, Phrase | None]]:
    """Each way's cost, main clause, anchor and filter."""
    holder, anchor_holder = (_joined(phrases.get(role, [])) for role in (Role.HOLDER, Role.ANCHOR_HOLDER))
    main_parts, anchor_parts = (
        [part for role in roles for phrase in phrases.get(role, ()) for part in _parts(scene, phrase)]
        for roles in ((Role.TITLE, Role.TARGET, Role.FILTER), (Role.ANCHOR_TITLE, Role.ANCHOR_TARGET))
    )
    asks_for_holder = choices["side"] == "holder" and choices["ask"] in (Ask.ENTITY, Ask.COUNT)
    if not main_parts and (not holder or choices["ask"] == Ask.YES_NO):
        main_parts = _nouns_that_are_names(scene)
    elif holder and main_parts and asks_for_holder:  # "how many deputies did Lincoln have"
        main_parts, holder = [*main_parts, holder], None
    if max(len(main_parts), len(anchor_parts)) > _MOST_PHRASES:
        return
    as_holder = not holder and not asks_for_holder
    has_room = as_holder or not (anchor_holder or anchor_parts)
    for cost, (target, title, filter_, other) in _uses(
        scene, main_parts, True, has_room and len(main_parts) > 1
    ):
        if not target and ((filter_ and filter_.role is not Role.FILTER) or (other and not as_holder)):
            continue
        main = Clause(other if as_holder else holder, target, title)
        if (
            anchor_holder
            and not (holder or target or other or anchor_parts)
            and _owns_the_relation(scene, anchor_holder, title)
        ):
            # If the title is the relation, "Ann's mentor" is not the mentor in Ann's time.
            yield cost, main._replace(target=anchor_holder), None, filter_
            cost += scene.costs.recast
        for more, uses in _uses(scene, anchor_parts, False, False):
            anchor = Clause(anchor_holder or (None if as_holder else other), *uses[:2])
            yield cost + more, main, anchor if any(anchor) else None, filter_


def _owns_the_relation(scene: Scene, phrase: Phrase, title: Phrase | None) -> bool:
    following = [word.text for word in scene.words[phrase.places[-1] + 2 :][:1] if word.text.isalpha()]
    return scene.is_owner(phrase) and bool(title or any(map(scene.parse.matcher.is_whole_name, following)))


def _nouns_that_are_names(scene: Scene) -> list[Phrase]:
    """The reader took them for plain nouns: "which wars", "was he a democrat", "drivers champion"."""
    names, matcher, texts = scene.linker.names, scene.parse.matcher, [word.text for word in scene.words]

    def is_name(before: str, text: str, after: str) -> bool:
        if before in ("which", "what", "many") and text.removesuffix("s") in names.spelled:
            return any(map(names.has_facts, names.spelled[text.removesuffix("s")]))
        if (
            len(text) < 4
            or stem(text) not in names.by_stem
            or matcher.is_relation_wording(text, or_noun=True)
        ):
            return False
        return before in ("a", "an") or (
            text.endswith("s")
            and after.isalpha()
            and after not in JOINERS
            and matcher.is_relation_wording(after)
        )

    neighbours = zip(["", *texts], texts, [*texts[1:], ""], scene.parse.frames[0].roles, strict=False)
    return [
        Phrase(Role.TARGET, (at,))
        for at, (*words, role) in enumerate(neighbours)
        if not role and is_name(*words)
    ]


def _parts(scene: Scene, phrase: Phrase) -> list[Phrase]:
    """A phrase that is no name as a whole may be two: "physics | laureate", "Acme | Treasurer"."""

    def is_whole_name(part: Phrase) -> bool:
        return any(group.cost <= WHOLE_NAME for group in scene.groups(part))

    if len(phrase.places) == 1 or scene.groups(phrase):
        return [phrase]
    for cut in range(min(len(phrase.places) - 1, 2 * _MOST_PHRASES), 0, -1):
        first, rest = Phrase(phrase.role, phrase.places[:cut]), Phrase(phrase.role, phrase.places[cut:])
        if not scene.groups(first) or QUALIFIERS.intersection(scene.text(first).lower().split()):
            continue
        if phrase.role in _TARGET_OF:
            return [rest, first._replace(role=_TARGET_OF[phrase.role])]
        if scene.parse.matcher.is_relation_wording(scene.text(rest)) or (
            is_whole_name(first) and is_whole_name(rest)
        ):
            return [first, rest]
    return [phrase]


def _uses(
    scene: Scene, parts: list[Phrase], may_filter: bool, may_be_other: bool
) -> Iterator[tuple[float, list[Phrase | None]]]:
    """For each way, the words that are put to each use."""
    recast, options = scene.costs.recast, []
    for part in parts:
        is_lone_filter = part.role is Role.FILTER and len(parts) == 1
        costs = {_Use.NAME: recast * (_LONE_FILTER_AS_NAME if is_lone_filter else part.role is Role.HOLDER)}
        if (as_relation := _cost_as_relation(scene, part)) is not None:
            costs[_Use.RELATION] = as_relation
        if may_filter and (len(parts) > 1 or is_lone_filter):
            costs[_Use.FILTER] = recast * _AS_FILTER[part.role]
        if may_be_other and part.role not in _TARGET_OF:
            costs[_Use.OTHER] = recast
        options.append(costs.items())
    for chosen in product(*options):
        uses: list[list[Phrase]] = [[], [], [], []]
        for part, (use, _) in zip(parts, chosen, strict=True):
            uses[use].append(part)
        if len(uses[_Use.OTHER]) < 2:
            yield sum(cost for _, cost in chosen), [_joined(same) for same in uses]


def _cost_as_relation(scene: Scene, part: Phrase) -> float | None:
    """None if the phrase cannot be a mere word for the relation."""
    texts, is_title = [scene.words[at].text for at in part.places], part.role in _TARGET_OF
    if scene.parse.matcher.is_relation_wording(scene.text(part)):
        return 0.0 if is_title else scene.costs.recast / 2
    if NAME in texts or _OTHER_OFFICES.intersection(scene.text(part).lower().split()):
        return None
    is_retagged = scene.parse.frames[0].roles[part.places[0]] not in _TARGET_OF
    if any((is_retagged or text.istitle()) and text.lower() not in scene.ordinary_words for text in texts):
        return None  # a proper name
    if is_title:
        return scene.costs.known_title * bool(scene.groups(part))
    is_generic = len(texts) == 1 and texts[0] in scene.ordinary_words  # "who won the title"
    follows_the = scene.words[part.places[0] - 1].text == "the"
    return scene.costs.recast if is_generic and follows_the and not scene.groups(part) else None


def _joined(phrases: list[Phrase]) -> Phrase | None:
    return reduce(or_, phrases) if phrases else None
