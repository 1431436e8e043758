"""Right and wrong answers on tables that are only built, and how well `confidence` tells them apart.

python -m benchmarks.accuracy sets FOLDER...      each set has tables, questions.jsonl and perhaps aliases.csv
python -m benchmarks.accuracy wikitables FOLDER   WikiTableQuestions' dev split, in its own layout
python -m benchmarks.accuracy timeqa FOLDER       the subjects that training keeps out
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import typer

from app.answering.query import MIN_CONFIDENCE
from app.answering.verdict import Verdict
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.facts import Facts
from training.evaluation import query_of
from training.parser.answers import Grade, Known
from training.parser.corpora import is_kept_out, table_sets, wikitable_lessons
from training.questions import LabelledQuestion

cli = typer.Typer(add_completion=False)
_BANDS = (0, 0.3, 0.5, 0.7, 0.85, 0.95, 1.01)


class Trial(NamedTuple):
    confidence: float
    has_answer: bool  # the likeliest reading gives one
    is_right: bool
    wants_none: bool


def trials_on(facts: Facts, questions: Sequence[LabelledQuestion]) -> list[Trial]:
    trials = []
    for question, verdict in zip(
        questions, Pipeline(facts, Settings()).read(list(map(query_of, questions))), strict=True
    ):
        wants_none = not question.answers
        if not isinstance(verdict, Verdict) or not verdict.reading or verdict.ambiguity:
            trials.append(Trial(0, False, wants_none, wants_none))
            continue
        outcome = verdict.reading.outcome
        grade = max(
            Known(known, facts).grade(outcome)
            for known in (question.answers, question.or_answers or question.answers)
        )
        is_right = grade is Grade.EXACT or (grade is Grade.NEAR and outcome.type == "time")
        is_right &= not (outcome.is_tie and len(question.answers) == 1)  # training alone lets that pass
        trials.append(Trial(verdict.confidence, bool(outcome.total), is_right, wants_none))
    return trials


def right_and_wrong(trials: Sequence[Trial]) -> tuple[float, float]:
    """At the default confidence: a share of the questions, and a share of the answers given."""
    right = _share(t.is_right if t.confidence >= MIN_CONFIDENCE else t.wants_none for t in trials)
    return right, _share(not t.is_right for t in trials if t.has_answer and t.confidence >= MIN_CONFIDENCE)


def report(groups: dict[str, list[Trial]]) -> None:
    everything = [trial for trials in groups.values() for trial in trials]
    print("| | questions | likeliest is right | right | wrong, of answers |\n|---|---|---|---|---|")
    for name, trials in (groups | {"all": everything}).items():
        best, (right, wrong) = _share(t.is_right for t in trials), right_and_wrong(trials)
        print(f"| {name} | {len(trials)} | {best:.3f} | {right:.3f} | {wrong:.3f} |")
    print("\n| confidence | answers | right |\n|---|---|---|")
    for low, high in pairwise(_BANDS):
        band = [t.is_right for t in everything if t.has_answer and low <= t.confidence < high]
        print(f"| {low} to {min(high, 1)} | {len(band)} | {_share(band):.3f} |")


def _share(marks: Iterable[bool]) -> float:
    marks = list(marks)
    return sum(marks) / max(len(marks), 1)


@cli.command()
def sets(folders: list[Path]) -> None:
    groups: dict[str, list[Trial]] = defaultdict(list)
    for folder in folders:
        for _, facts, questions in table_sets(folder):
            for question, trial in zip(questions, trials_on(facts, questions), strict=True):
                is_typed = question.type in ("time", "other")
                groups[f"{folder.name} {question.type}" if is_typed else folder.name].append(trial)
    report(groups)


@cli.command()
def wikitables(folder: Path) -> None:
    trials = []
    for facts, lessons in groupby(wikitable_lessons(folder, "dev"), lambda lesson: lesson.facts):
        trials += trials_on(
            facts,
            [LabelledQuestion(text=each.question, answers=list(each.answers or ())) for each in lessons],
        )
    report({"dev": trials})


@cli.command()
def timeqa(folder: Path) -> None:
    ((_, facts, questions),) = table_sets(folder)
    report(
        {"kept out": trials_on(facts, [question for question in questions if is_kept_out(question, facts)])}
    )


if __name__ == "__main__":
    cli()
