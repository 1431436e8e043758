"""Sets the costs of grounding from questions with known answers, one cost at a time.

`python -m training.calibration TABLE_FOLDER...` calibrates the shipped reader.
"""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import typer
from tqdm import tqdm

from app.answering.grounding.costs import Costs
from app.answering.pipeline import SHIPPED_READER, Pipeline
from app.settings import Settings
from training.evaluation import mark, open_table, query_of, replies_to
from training.questions import LabelledQuestion

Trial = tuple[Pipeline, Sequence[LabelledQuestion]]
Grid = Mapping[str, Sequence[float]]

# The costs that rank readings. The facts' part is bounded, whatever a set with no unanswerable questions
# would like.
RANKING: Grid = {
    "shared_words": (0, 1, 2, 3, 5, 7),
    "rank": (0.2, 0.35, 0.5, 0.75, 1),
    "other_than_named": (0, 1.5, 3, 5),
    "hint": (0.05, 0.1, 0.2, 0.5, 1),
    "misfit": (0, 0.3, 0.5, 0.7, 1, 1.4),
    "direction": (0.1, 0.25, 0.5, 1),
    "no_facts": (0.5, 1, 1.5, 2, 3),
    "not_found": (0.5, 1, 1.5, 2),
    "wrong_kind": (1.5, 2, 3, 4),
    "recast": (1, 1.5, 2, 3),
    "other_anchor": (0.5, 1, 2, 3),
    "standing": (0.25, 0.5, 1),
}
# The costs that decide when to refuse, which only a set with unanswerable questions can settle.
REFUSING: Grid = {
    "match_bias": (-2, -1, 0, 1, 2, 3, 4, 5),
    "title_bias": (-3, -2, -1, 0, 1, 2, 3, 4),
    "mismatch_limit": (1, 1.5, 2, 2.5, 3, 4),
    "frame_reach": (1, 2, 3, 4),
    "most_doubt": (3, 4, 5, 6, 7, 9),
    "unsupported_reach": (0, 0.5, 1, 2, 3),
    "unsaid": (0, 1, 2, 4, 8),
    "known_title": (2, 4, 6),
    "dropped_name": (1.5, 3, 5),
    "spare_word": (1, 1.5, 3),
}
_PRICE_OF_A_WRONG_ANSWER = 2.5  # in right answers, on top of the one that it is not


def calibrate(trials: Sequence[Trial], grid: Grid, goal: str = "exact", passes: int = 1) -> Costs:
    """A cost moves only for a gain of more than one question."""
    costs = trials[0][0].costs
    best = _merit(trials, costs, goal)
    for name in tqdm(list(grid) * passes, "calibrating", mininterval=5):
        for value in sorted(grid[name], key=lambda value: abs(value - getattr(costs, name)))[:5]:
            tried = replace(costs, **{name: value})
            if tried != costs and (merit := _merit(trials, tried, goal)) > best + 1:
                costs, best = tried, merit
    return costs


def _merit(trials: Sequence[Trial], costs: Costs, goal: str) -> float:
    merit = 0.0
    for pipeline, questions in trials:
        pipeline.costs = costs
        queries = [query_of(question, limit=100 if goal == "exact" else 1) for question in questions]
        for result in map(mark, questions, replies_to(pipeline, queries)):
            merit += (
                result.exact - _PRICE_OF_A_WRONG_ANSWER * result.wrong
                if goal == "exact"
                else result.hits_at_1
            )
    return merit


def main(folders: list[Path]) -> None:
    """Each folder has facts.csv and questions.jsonl, and may have aliases.csv."""
    with tempfile.TemporaryDirectory() as scratch:
        trials = [open_table(folder, Path(scratch), Settings()) for folder in folders]
        costs = calibrate(trials, {**REFUSING, **RANKING}, passes=2)
    costs.write(SHIPPED_READER)
    typer.echo(costs)


if __name__ == "__main__":
    typer.run(main)
