"""From a frame to outlines: its clauses, and what the question says about time."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from app.answering.frames import Frame
from app.answering.grounding.clauses import Clause, clauses
from app.answering.grounding.scene import Obstacle, Phrase, Scene
from app.answering.reading import Ask, Pick, When
from app.graph.time import Period
from app.language.placeholders import NAME
from app.language.stretches import ordinal_value
from app.language.words import JOINERS
from app.model.labels import Role

UNREADABLE = Obstacle(
    "This is not a question that can be read. Ask who or what at a time, when, before or after, "
    "first or last, how many, how long, or whether."
)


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
    for cost, main, anchor, filter_ in clauses(scene, phrases, choices):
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
    dropped = [
        scene.question[word.start : word.end]
        for word, role, likely in zip(scene.words, frame.roles, likeliest.roles, strict=True)
        if not role and not word.date and (likely or word.text == NAME)
    ]
    lost = [text for text in dropped if not scene.parse.matcher.is_relation_wording(text, or_noun=True)]
    drops_name = bool(lost) + any(text not in scene.ordinary_words for text in lost)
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
