"""Frames: the reader's likeliest ways to take a masked question, before any name is linked."""

from collections.abc import Container, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from app.model.labels import CHOICE_SLICES, CHOICES, Role
from app.model.reader_output import Floats

_KINDS = [(name, value) for name, values in CHOICES.items() for value in values]
_STARTS = [values.start for values in CHOICE_SLICES.values()]
_SIZES = [len(values) for values in CHOICES.values()]
_ROLES = list(Role)


class Frame(NamedTuple):
    cost: float  # in nats, above the likeliest frame's
    choices: dict[str, str]
    roles: tuple[Role, ...]  # one for each word


def likeliest_frames(
    choices: Floats,
    roles: Floats,
    masked: list[bool],
    reach: float,
    most: int,
    varied: Container[str] = CHOICES,
) -> list[Frame]:
    """At most `most` frames, each within `reach` of the first, which differ in roles and `varied` choices."""
    options: dict[str | range, list[tuple[float, object]]] = {}
    choice_costs = np.maximum.reduceat(choices, _STARTS).repeat(_SIZES) - choices
    for at in np.flatnonzero(choice_costs < reach).tolist():
        name, value = _KINDS[at]
        if name in varied or not choice_costs.item(at):
            options.setdefault(name, []).append((choice_costs.item(at), value))
    role_costs = (roles.max(axis=1, keepdims=True) - roles).tolist()
    for run in _runs(role_costs, masked, reach):
        costs = (
            role_costs[run.start]
            if len(run) == 1
            else np.mean(role_costs[run.start : run.stop], axis=0).tolist()
        )
        options[run] = [(cost, role) for cost, role in zip(costs, _ROLES, strict=True) if cost < reach]

    settled = {key: values[0][1] for key, values in options.items() if len(values) == 1}
    beam: list[tuple[float, dict]] = [(0.0, settled)]
    for key, values in options.items():
        if key not in settled:
            grown = [(cost + more, made | {key: value}) for cost, made in beam for more, value in values]
            beam = sorted((each for each in grown if each[0] < reach), key=itemgetter(0))[:most]
    return [_frame(cost, made, len(roles)) for cost, made in beam]


def _runs(role_costs: list[list[float]], masked: list[bool], reach: float) -> Iterator[range]:
    """The runs of words that take a role together. The other words have none."""
    keys = [
        (costs.index(least, 1), least == 0, is_masked and at + 1)
        if (least := min(costs[1:])) < reach
        else None
        for at, (costs, is_masked) in enumerate(zip(role_costs, masked, strict=True))
    ]
    for key, run in groupby(range(len(keys)), keys.__getitem__):
        if key:
            places = list(run)
            yield range(places[0], places[-1] + 1)


def _frame(cost: float, made: dict, length: int) -> Frame:
    roles = [Role.NONE] * length
    for run in [key for key in made if isinstance(key, range)]:
        roles[run.start : run.stop] = [made.pop(run)] * len(run)
    return Frame(cost, made, tuple(roles))
