"""Trains the shipped parser from the hub's encoder: `python -m training.parser WIKITABLES TIMEQA SETS`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from app.device import choose_device
from app.language.lexicon import Lexicon
from app.parsing.files import SHIPPED_PARSER, Card
from app.parsing.torch_runtime import TorchRuntime
from app.settings import Settings
from training.parser.calibration import calibrated, trials_of
from training.parser.corpora import is_held_out, lessons_of, table_sets, timeqa_lessons, wikitable_lessons
from training.parser.lexicon import distil_lexicon
from training.parser.loop import Loop, Round, examples_of
from training.parser.processes import run_in_processes
from training.synthesis.twins import with_twins

ENCODER, LAYERS = "sentence-transformers/all-MiniLM-L6-v2", 3
_UNFINISHED = "unfinished.safetensors"
_PROCESSES = 2  # that the rounds' steps are meant for
# The search for the programs of answered questions needs a parser, so generated questions come first.
# Their steps are thousandths of the whole.
_ROUNDS = [
    Round(60, 0.0, with_rivals=False),
    Round(190, 0.14, width=200),
    Round(250, 0.13, width=400),
    Round(250, 0.11, width=200),
    Round(250, 0.1, width=200),
]


def train(
    wikitables: Annotated[Path, typer.Argument(help="WikiTableQuestions, in its own layout.")],
    timeqa: Annotated[Path, typer.Argument(help="TimeQA, as facts.csv and questions.jsonl.")],
    calibration: Annotated[
        Path, typer.Argument(help="Sets of tables and questions that are not trained on.")
    ],
    out: Path = SHIPPED_PARSER,
    steps: int = 10_500,
    seed: int = 0,
) -> None:
    """After a kill, run it again to go on from the last whole round."""
    out.mkdir(parents=True, exist_ok=True)
    if not (out / _UNFINISHED).exists():
        distil_lexicon(ENCODER).write(out)
    device = choose_device(Settings().device)
    run_in_processes(partial(_fit, wikitables, timeqa, out, steps, seed, device), device, _PROCESSES)
    calibrate(out, wikitables, calibration, device)
    (out / _UNFINISHED).unlink()


def calibrate(parser: Path, wikitables: Path, sets: Path, device: str) -> None:
    lessons = list(filter(is_held_out, wikitable_lessons(wikitables, "train")))
    lessons += [lesson for _, facts, questions in table_sets(sets) for lesson in lessons_of(questions, facts)]
    trials = trials_of(list(examples_of(lessons, Lexicon.read(parser))), TorchRuntime.load(parser, device))
    calibrated(Card.read(parser), trials).write(parser)


def _fit(
    wikitables: Path, timeqa: Path, out: Path, steps: int, seed: int, device: str, part: int, parts: int
) -> None:
    lexicon, runtime = Lexicon.read(out), TorchRuntime(ENCODER, LAYERS, device, seed)
    lessons = [
        lesson for lesson in wikitable_lessons(wikitables, "train", part, parts) if not is_held_out(lesson)
    ]
    lessons = list(with_twins([*lessons, *list(timeqa_lessons(timeqa))[part::parts]], seed))
    rounds = [each._replace(steps=round(each.steps * steps / 1000 * _PROCESSES / parts)) for each in _ROUNDS]
    loop = Loop(runtime, lexicon, seed, out / _UNFINISHED)
    loop.fit(rounds, list(examples_of(lessons, lexicon)), lambda: part or runtime.save(out))


if __name__ == "__main__":
    from training.parser.__main__ import train as importable  # the other processes find `_fit` by name

    typer.run(importable)
