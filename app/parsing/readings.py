"""Runs the likeliest programs, and weighs their answers against each other and against "no reading"."""

from collections import defaultdict
from collections.abc import Hashable
from math import exp, expm1, log
from typing import NamedTuple

import numpy as np

from app.algebra import Outcome, Run
from app.errors import InputError, Unanswerable
from app.parsing.assembly import Assembled, assemble
from app.parsing.scene import Scene
from app.parsing.scores import FIRST_OUTCOME, Scores
from app.parsing.search import Effort, likeliest_sketches
from app.parsing.sketch import Sketch
from app.parsing.terms import GAIN, NO_READING, terms_of

EFFORT = Effort(width=20, reach=7.0, lead=4.5)  # up to half of the sketches are run


class Reading(NamedTuple):
    sketch: Sketch
    assembled: Assembled
    outcome: Outcome
    terms: list[int]
    outcomes: list[int]


class Rival(NamedTuple):
    """One answer, with the likeliest of the readings that give it."""

    probability: float
    reading: Reading


def reading_of(sketch: Sketch, scene: Scene, run: Run) -> Reading | None:
    if (assembled := assemble(sketch, scene)) is None:
        return None
    if (outcome := outcome_of(assembled, run)) is None:
        return None
    return Reading(sketch, assembled, outcome, *terms_of(sketch, assembled, scene, run))


def outcome_of(assembled: Assembled | None, run: Run) -> Outcome | None:
    """None too where the parts' types do not go together."""
    try:
        return assembled and run.outcome(assembled.program)
    except Unanswerable:
        raise
    except InputError:
        return None


def scored_readings(
    scene: Scene, scores: Scores, weights: list[float], run: Run, effort: Effort = EFFORT
) -> list[tuple[float, Reading]]:
    """Each score is that of the parts, and of the terms that only the whole program has."""
    found, best = list[tuple[float, Reading]](), -np.inf
    for score, sketch in likeliest_sketches(scene, scores, effort):
        if len(found) == effort.width // 2 or score + effort.lead < best:
            break
        try:
            reading = reading_of(sketch, scene, run)
        except Unanswerable:
            if score + effort.lead / 2 > best:
                raise  # or a less likely reading would answer in its place
            continue
        if reading:
            choices = scores.of[sketch.table].choices
            whole = sum([weights[term] for term in reading.terms]) * GAIN
            whole += sum([choices.item(0, FIRST_OUTCOME + place) for place in reading.outcomes])
            found.append((score + whole, reading))
            # Only a reading that has facts ends the search early, as a later one may have them.
            best = max(best, score + min(whole, 0) - effort.lead / 2 * (not reading.outcome.found))
    return found


def no_reading(scores: Scores, weights: list[float]) -> float:
    chance = sum(
        exp(scores.tables.item(0, t)) * -expm1(float(own.clear.sum())) for t, own in scores.of.items()
    )
    return log(chance + 1e-9) + GAIN * weights[NO_READING]


def rivals_of(readings: list[tuple[float, Reading]], unread: float) -> list[Rival]:
    """Likeliest first. Equal answers add up; what is left of 1 is the chance that there is no reading."""
    top = max([unread, *(score for score, _ in readings)])
    odds: dict[Hashable, float] = defaultdict(float)
    first: dict[Hashable, Reading] = {}
    for score, reading in sorted(readings, key=lambda pair: -pair[0]):
        key = answer_key(reading.outcome)
        odds[key] += exp(score - top)
        first.setdefault(key, reading)
    total = sum(odds.values()) + exp(unread - top)
    return sorted(
        (Rival(odds[key] / total, first[key]) for key in first), key=lambda rival: -rival.probability
    )


def answer_key(outcome: Outcome) -> Hashable:
    return outcome.key if outcome.total else None
