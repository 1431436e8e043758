"""Which office is meant where a question names only its holder: "who succeeded Nixon", "under Thatcher"."""

from collections import Counter
from math import log
from typing import NamedTuple

import numpy as np

from app.answering.grounding.scene import Scene
from app.answering.reading import Pattern
from app.graph.graph import END_LAST, START_FIRST, Ints, Kind, Side
from app.graph.time import FOREVER, Period

_MOST_OFFICES, _MOST_HOLDERS = 12, 60


class Office(NamedTuple):
    cost: float  # low for one that has one holder at a time, crowns careers, and was held long
    entity: int


def principal_office(
    scene: Scene, pattern: Pattern, side: Side, date: Period | None, besides: tuple[int, ...] = ()
) -> Office | None:
    """Of the targets that the holder, on `side` of `pattern`, has had."""
    relation, holder = pattern.relation, pattern.slot(side)
    assert holder is not None
    facts = scene.facts(holder.entities, relation, side)
    if date and (then := (facts[:, START_FIRST] <= date.last) & (facts[:, END_LAST] >= date.first)).any():
        facts = facts[then]
    targets, days = facts[:, side.other.column], _days(facts, scene.as_of)
    if scene.graph.relations[relation].kind is Kind.EVENT:  # offices have ranks; of events, the usual one
        counts = Counter(targets.tolist())
        return (
            Office(log(len(facts) / counts.most_common(1)[0][1]) + 1, counts.most_common(1)[0][0])
            if counts
            else None
        )
    held = {
        e: int(days[targets == e].sum()) for e in dict.fromkeys(targets[-200:].tolist()) if e not in besides
    }
    longest = sorted(held, key=held.__getitem__, reverse=True)[:_MOST_OFFICES]
    offices = [
        Office(standing(scene, entity, relation, side) + log(held[longest[0]] / held[entity]) / 4, entity)
        for entity in longest
    ]
    return min(offices, default=None)


def standing(scene: Scene, office: int, relation: int, side: Side) -> float:
    """In nats: how many hold `office` at once, and how seldom it is the last that its holders take."""
    facts = scene.facts((office,), relation, side.other)
    if not len(facts):
        return 1.0
    dated = facts[facts[:, START_FIRST] > -FOREVER]
    life = (
        np.minimum(dated[:, END_LAST], scene.as_of).max() - dated[:, START_FIRST].min() if len(dated) else 1
    )
    crowd = max(_days(facts, scene.as_of).sum() / max(life, 1), 1)
    holders = list(dict.fromkeys(facts[:, side.column].tolist()))[-_MOST_HOLDERS:]
    careers = scene.facts(holders, relation, side)
    careers = careers[careers[:, START_FIRST].argsort(kind="stable")]
    last_offices = dict(careers[:, [side.column, side.other.column]].tolist())
    crowned = sum(last == office for last in last_offices.values())
    return log(crowd) - log((crowned + 0.5) / (len(holders) + 2))


def is_annual(scene: Scene, pattern: Pattern, side: Side) -> bool:
    """Whether the events of the entity on `side` come round with the years, as a prize's do."""
    slot = pattern.slot(side)
    if slot is None:
        return True  # "who won after her" can only mean the same prize
    gaps: np.ndarray = (
        np.diff(np.unique(scene.facts(slot.entities, pattern.relation, side)[:, START_FIRST])) / 365.25
    )
    return len(gaps) > 2 and bool(np.mean((gaps > 0.5) & (np.abs(gaps - gaps.round()) < 0.2)) > 0.7)


def _days(facts: Ints, as_of: int) -> np.ndarray:
    days = np.minimum(facts[:, END_LAST], as_of).astype(np.int64) - facts[:, START_FIRST]
    return np.where(facts[:, START_FIRST] > -FOREVER, np.maximum(days, 1), 1)
