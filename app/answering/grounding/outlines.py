"""From a frame to outlines: which words fill which slot, and what the question says about time."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby, product
from operator import or_
from typing import NamedTuple

from app.answering.frames import Frame
from app.answering.grounding.scene import Obstacle, Phrase, Scene
from app.answering.reading import Ask, Pick, When
from app.graph.time import Period
from app.language.masking import NAME
from app.language.stretches import ordinal_value
from app.language.words import JOINERS
from app.model.labels import Role

UNREADABLE = Obstacle(
    "This is not a question that can be read. Ask who or what at a time, when, before or after, "
    "first or last, how many, how long, or whether."
)
_NAME, _RELATION, _FILTER, _ANCHOR = range(4)  # what a phrase about the target may turn out to be
_MOST_PHRASES = 4


class Clause(NamedTuple):
    """The words for the main fact, or for the anchor."""

    holder: Phrase | None = None
    target: Phrase | None = None
    title: Phrase | None = None  # it has to be a word for the relation, as in "the owner of Acme"


class Outline(NamedTuple):
    frame: Frame
    main: Clause
    anchor: Clause | None
    filter: Phrase | None
    among: list[Phrase]
    when: When
    date: Period | None
    pick: Pick
    nth: int


def phrases_of(scene: Scene, frame: Frame) -> dict[Role, list[Phrase]]:
    phrases: dict[Role, list[Phrase]] = {}
    for role, run in groupby(range(len(frame.roles)), frame.roles.__getitem__):
        if role:
            places = [at for at in run if scene.words[at].date is None]
            while places and scene.words[places[-1]].text in (*JOINERS, ",", "'s"):
                places.pop()
            if places:
                phrases.setdefault(role, []).append(Phrase(role, tuple(places)))
    return phrases


def outlines(scene: Scene, frame: Frame) -> Iterator[tuple[float, Outline | Obstacle]]:
    phrases, choices = phrases_of(scene, frame), frame.choices
    date = _date(scene)
    nths = [ordinal_value(scene.text(phrase)) for phrase in phrases.get(Role.NTH, ())]
    dropped = [word for word, role in zip(scene.words, frame.roles, strict=True) if word.text == NAME and not role]
    if isinstance(date, Obstacle):
        yield 0.0, date
        return
    if choices["ask"] == "unsupported" or len(nths) > 1 or None in nths:
        yield scene.costs.unsupported - scene.costs.refusal, UNREADABLE
        return
    nth = nths[0] or 1 if nths else 1
    left_out = len(dropped) * scene.costs.recast
    among = phrases.get(Role.AMONG, [])
    for cost, main, anchor, filter_ in _clauses(scene, phrases, choices):
        when = _when(frame, date, anchor is not None)
        pick = Pick(choices["pick"])
        if nth > 1 and pick in (Pick.UNSAID, Pick.ALL):
            pick = Pick.LAST if when is When.BEFORE else Pick.FIRST
        if when is None:
            yield cost, Obstacle(f'The question does not say {choices["when"].replace("_", " ")} what or when.')
        else:
            yield cost + left_out, Outline(frame, main, anchor, filter_, among, when, date, pick, nth)


def _date(scene: Scene) -> Period | Obstacle | None:
    places = [at for at, word in enumerate(scene.words) if word.date]
    dates = [word.date for word in scene.words if word.date]
    if len(dates) < 2:
        return dates[0] if dates else None
    texts = [word.text.lower() for word in scene.words]
    link = set(texts[places[0] + 1 : places[1]])
    is_list = link & {"and", "or", ",", "&"} and not {"between", "after", "since"} & set(texts[: places[0]])
    if len(dates) > 2 or is_list:
        return Obstacle("The question names several dates. Ask about one, or about the time between two.")
    first, last = sorted(dates)
    excludes_first, excludes_last = texts[places[0] - 1] == "after", "before" in link
    return Period(first.last + 1 if excludes_first else first.first, last.first - 1 if excludes_last else last.last)


def _when(frame: Frame, date: Period | None, has_anchor: bool) -> When | None:
    when = When(frame.choices["when"])
    compares_two = frame.choices["ask"] == Ask.YES_NO and frame.choices["pick"] not in ("unsaid", "all")
    if has_anchor:
        return When.DURING if when is When.NOW or (when is When.EVER and not compares_two) else when
    if date:
        return when if when in (When.BEFORE, When.AFTER, When.SINCE, When.UNTIL) else When.DURING
    if when in (When.EVER, When.DURING, When.SINCE, When.UNTIL):
        return When.EVER
    return when if when is When.NOW else None


def _clauses(
    scene: Scene, phrases: dict[Role, list[Phrase]], choices: dict[str, str]
) -> Iterator[tuple[float, Clause, Clause | None, Phrase | None]]:
    """The reader cannot know whether a graph has "Mayor of Leeds", or "Mayor" and "Leeds", or "mayor of"."""
    holder, anchor_holder = (_joined(phrases.get(role, [])) for role in (Role.HOLDER, Role.ANCHOR_HOLDER))
    main_parts = [p for role in (Role.TITLE, Role.TARGET, Role.FILTER) for p in phrases.get(role, ())]
    anchor_parts = [p for role in (Role.ANCHOR_TITLE, Role.ANCHOR_TARGET) for p in phrases.get(role, ())]
    if holder and main_parts and choices["side"] == "holder" and choices["ask"] in (Ask.ENTITY, Ask.COUNT):
        main_parts.append(holder)  # it is not its own answer: "how many deputies did Lincoln have"
        holder = None
    if max(len(main_parts), len(anchor_parts)) > _MOST_PHRASES:
        return
    may_anchor = not anchor_holder and not anchor_parts and len(main_parts) > 1
    for cost, main in _uses(scene, main_parts, True, may_anchor):
        for more, uses in _uses(scene, anchor_parts, False, False):
            anchor = Clause(anchor_holder or main[_ANCHOR], uses[_NAME], uses[_RELATION])
            clause = Clause(holder, main[_NAME], main[_RELATION])
            yield cost + more, clause, anchor if any(anchor) else None, main[_FILTER]


def _uses(
    scene: Scene, parts: list[Phrase], may_filter: bool, may_anchor: bool
) -> Iterator[tuple[float, list[Phrase | None]]]:
    recast, options = scene.costs.recast, []
    for part in parts:
        is_title = part.role in (Role.TITLE, Role.ANCHOR_TITLE)
        costs = {_NAME: recast * (part.role is Role.HOLDER or (part.role is Role.FILTER and len(parts) == 1))}
        if scene.parse.matcher.is_relation_wording(scene.text(part)):
            costs[_RELATION] = 0.0 if is_title else recast / 2
        elif is_title and all(scene.words[at].text != NAME for at in part.places):
            costs[_RELATION] = scene.costs.known_title * bool(scene.groups(part))
        if may_filter and (len(parts) > 1 or part.role is Role.FILTER):
            costs[_FILTER] = recast * {Role.FILTER: 0.3, Role.TITLE: 1.5}.get(part.role, 0.8)
        if may_anchor and not is_title:
            costs[_ANCHOR] = recast
        options.append(costs.items())
    for chosen in product(*options):
        uses = [[part for part, (use, _) in zip(parts, chosen, strict=True) if use == wanted] for wanted in range(4)]
        if len(uses[_ANCHOR]) < 2:
            yield sum(cost for _, cost in chosen), [_joined(same) for same in uses]


def _joined(phrases: list[Phrase]) -> Phrase | None:
    return reduce(or_, phrases) if phrases else None
