"""From a frame to outlines: which words fill which slot, and what the question says about time."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby, product
from operator import or_
from typing import NamedTuple

from app.answering.frames import Frame
from app.answering.grounding.scene import WHOLE_NAME, Obstacle, Phrase, Scene
from app.answering.reading import Ask, Pick, When
from app.graph.time import Period
from app.language.linking import QUALIFIERS
from app.language.placeholders import NAME
from app.language.stretches import ordinal_value
from app.language.words import JOINERS
from app.model.labels import Role

UNREADABLE = Obstacle(
    "This is not a question that can be read. Ask who or what at a time, when, before or after, "
    "first or last, how many, how long, or whether."
)
_NAME, _RELATION, _FILTER, _OTHER = range(4)  # what a phrase about the target may turn out to be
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

    @property
    def end(self) -> int:
        """The end that is asked for: 0 for the holder, 1 for the target."""
        return int(self.frame.choices["side"] == "target")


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
    if isinstance(date, Obstacle):
        yield 0.0, date
        return
    if choices["ask"] == "unsupported" or len(nths) > 1 or None in nths:
        yield 0.0, UNREADABLE
        return
    nth = nths[0] or 1 if nths else 1
    left_out = _cost_of_leaving_out(scene, frame)
    among = phrases.get(Role.AMONG, [])
    for cost, main, anchor, filter_ in _clauses(scene, phrases, choices):
        when = _when(frame, date, anchor is not None)
        pick = Pick(choices["pick"])
        if nth > 1 and pick in (Pick.UNSAID, Pick.ALL):
            pick = Pick.LAST if when is When.BEFORE else Pick.FIRST
        if when is None:
            yield (
                cost,
                Obstacle(f"The question does not say {choices['when'].replace('_', ' ')} what or when."),
            )
        else:
            yield cost + left_out, Outline(frame, main, anchor, filter_, among, when, date, pick, nth)


def _cost_of_leaving_out(scene: Scene, frame: Frame) -> float:
    """A frame must not get round an unknown name or relation by ignoring it."""
    likeliest = scene.parse.frames[0]
    dropped = (
        scene.question[word.start : word.end]
        for word, role, likely in zip(scene.words, frame.roles, likeliest.roles, strict=True)
        if not role and not word.date and (likely or word.text == NAME)
    )
    drops_name = not all(scene.parse.matcher.is_relation_wording(text, or_noun=True) for text in dropped)
    drops_relation = (likeliest.choices["said"], frame.choices["said"]) == ("yes", "no")
    return scene.costs.dropped_name * drops_name + scene.costs.unsaid * drops_relation


def _date(scene: Scene) -> Period | Obstacle | None:
    places = [at for at, word in enumerate(scene.words) if word.date]
    dates = [word.date for word in scene.words if word.date]
    if len(dates) < 2:
        return dates[0] if dates else None
    texts = [word.text.lower() for word in scene.words]
    link = set(texts[places[0] + 1 : places[1]])
    is_list = link & {"and", "or", ",", "&"} and not {"between", "after", "since"} & set(texts[: places[0]])
    first, last = min(dates), max(dates)
    if len(dates) > 2 or (is_list and first.last + 1 != last.first):
        return Obstacle("The question names several dates. Ask about one, or about the time between two.")
    excludes_first, excludes_last = texts[places[0] - 1] == "after", "before" in link
    return Period(
        first.last + 1 if excludes_first else first.first, last.first - 1 if excludes_last else last.last
    )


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
    main_parts, anchor_parts = (
        [part for role in roles for phrase in phrases.get(role, ()) for part in _parts(scene, phrase)]
        for roles in ((Role.TITLE, Role.TARGET, Role.FILTER), (Role.ANCHOR_TITLE, Role.ANCHOR_TARGET))
    )
    if not holder and not main_parts:
        main_parts = _nouns_that_are_names(scene)
    if holder and main_parts and choices["side"] == "holder" and choices["ask"] in (Ask.ENTITY, Ask.COUNT):
        main_parts.append(holder)  # it is not its own answer: "how many deputies did Lincoln have"
        holder = None
    if max(len(main_parts), len(anchor_parts)) > _MOST_PHRASES:
        return
    # A second name beside the target may be whose it is ("Reagan's deputy"), or the holder misread.
    as_holder = not holder and (choices["side"] == "target" or choices["ask"] not in (Ask.ENTITY, Ask.COUNT))
    has_room = as_holder or not (anchor_holder or anchor_parts)
    for cost, main in _uses(scene, main_parts, True, has_room and len(main_parts) > 1):
        if main[_FILTER] and not main[_NAME] and main[_FILTER].role is not Role.FILTER:
            continue
        own, other = (main[_OTHER], None) if as_holder else (holder, main[_OTHER])
        for more, uses in _uses(scene, anchor_parts, False, False):
            anchor = Clause(anchor_holder or other, uses[_NAME], uses[_RELATION])
            clause = Clause(own, main[_NAME], main[_RELATION])
            yield cost + more, clause, anchor if any(anchor) else None, main[_FILTER]


def _nouns_that_are_names(scene: Scene) -> list[Phrase]:
    """The graph may have an entity for a plain noun, as for "wars" in "which wars were there in 1950"."""
    names, roles = scene.linker.names, scene.parse.frames[0].roles
    return [
        Phrase(Role.TARGET, (at,))
        for at, word in enumerate(scene.words[1:], 1)
        if not roles[at]
        and scene.words[at - 1].text in ("which", "what", "many")
        and any(map(names.has_facts, names.spelled.get(word.text.removesuffix("s"), ())))
    ]


def _parts(scene: Scene, phrase: Phrase) -> list[Phrase]:
    """A phrase that is no name as a whole may be two: "physics | laureate", "Ohio | senate"."""
    if len(phrase.places) > 1 and not scene.groups(phrase):
        for cut in range(len(phrase.places) - 1, 0, -1):
            first, rest = Phrase(phrase.role, phrase.places[:cut]), Phrase(phrase.role, phrase.places[cut:])
            is_title = phrase.role in (Role.TITLE, Role.ANCHOR_TITLE)
            if (
                is_title
                and not QUALIFIERS.intersection(scene.text(first).lower().split())
                and scene.groups(first)
            ):
                return [rest, first._replace(role=Role(phrase.role - 1))]  # its target
            if (
                not is_title
                and scene.groups(first)
                and (scene.groups(rest) or scene.parse.matcher.is_relation_wording(scene.text(rest)))
            ):
                return (
                    [first, rest]
                    if all(
                        scene.groups(p)[:1] and scene.groups(p)[0].cost <= WHOLE_NAME for p in (first, rest)
                    )
                    or not scene.groups(rest)
                    else [phrase]
                )
    return [phrase]


def _uses(
    scene: Scene, parts: list[Phrase], may_filter: bool, may_be_other: bool
) -> Iterator[tuple[float, list[Phrase | None]]]:
    recast, options = scene.costs.recast, []
    for part in parts:
        is_title = part.role in (Role.TITLE, Role.ANCHOR_TITLE)
        costs = {_NAME: recast * {Role.HOLDER: 1, Role.FILTER: 0.3 * (len(parts) == 1)}.get(part.role, 0)}
        if (as_relation := _cost_as_relation(scene, part, is_title)) is not None:
            costs[_RELATION] = as_relation
        if may_filter and (len(parts) > 1 or part.role is Role.FILTER):
            costs[_FILTER] = recast * {Role.FILTER: 0.3, Role.TITLE: 1.5}.get(part.role, 0.8)
        if may_be_other and not is_title:
            costs[_OTHER] = recast
        options.append(costs.items())
    for chosen in product(*options):
        uses = [
            [part for part, (use, _) in zip(parts, chosen, strict=True) if use == wanted]
            for wanted in range(4)
        ]
        if len(uses[_OTHER]) < 2:
            yield sum(cost for _, cost in chosen), [_joined(same) for same in uses]


def _cost_as_relation(scene: Scene, part: Phrase, is_title: bool) -> float | None:
    """None if the phrase cannot be a mere word for the relation."""
    texts, matcher = [scene.words[at].text for at in part.places], scene.parse.matcher
    if matcher.is_relation_wording(scene.text(part)):
        return 0.0 if is_title else scene.costs.recast / 2
    if NAME in texts:
        return None
    if is_title:
        return scene.costs.known_title * bool(scene.groups(part))
    is_generic = len(texts) == 1 and texts[0].islower() and scene.words[part.places[0] - 1].text == "the"
    return (
        scene.costs.recast
        if is_generic and scene.linker.is_word(texts[0]) and not scene.groups(part)
        else None
    )


def _joined(phrases: list[Phrase]) -> Phrase | None:
    return reduce(or_, phrases) if phrases else None
