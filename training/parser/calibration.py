"""Fits the card's slope and shift, so that a confidence is the chance of being right."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.errors import Unanswerable
from app.parsing.files import Card, log_odds
from app.parsing.parser import score_parts
from app.parsing.readings import no_reading, rivals_of, scored_readings
from app.parsing.runtime import Runtime
from training.parser.answers import Grade
from training.parser.examples import Example

Trial = tuple[float, bool]  # the likeliest answer's probability among its rivals, and whether it was right

_BATCH = 32
# A few trials move the card only a little. The slope is held harder, since log-odds near 5 multiply it.
_PRIOR = np.array([25.0, 5.0])


def trials_of(examples: Sequence[Example], runtime: Runtime) -> list[Trial]:
    trials, weights = [], runtime.weights
    for start in range(0, len(examples), _BATCH):
        batch = examples[start : start + _BATCH]
        for example, scores in zip(batch, score_parts([e.scene for e in batch], runtime), strict=True):
            try:
                readings = scored_readings(example.scene, scores, weights, example.run())
            except Unanswerable:
                continue
            for probability, reading in rivals_of(readings, no_reading(scores, weights))[:1]:
                if example.known and reading.outcome.total:
                    trials.append((probability, example.known.grade(reading.outcome) > Grade.WRONG))
    return trials


def calibrated(card: Card, trials: Sequence[Trial]) -> Card:
    """Logistic regression by Newton's method, drawn towards the card's own figures."""
    inputs = np.array([(log_odds(probability), 1) for probability, _ in trials]).reshape(-1, 2)
    right = np.array([is_right for _, is_right in trials])
    prior = np.array([card.slope, card.shift])
    fitted = prior * (not trials)
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ fitted))
        gradient = inputs.T @ (chances - right) + _PRIOR * (fitted - prior)
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + np.diag(_PRIOR)
        fitted = fitted - np.linalg.solve(curvature, gradient)
    return replace(card, slope=round(float(fitted[0]), 3), shift=round(float(fitted[1]), 3))
