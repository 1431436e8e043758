"""`train --questions`: the shipped parser's own loop, run on a user's questions."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from random import Random
from typing import NamedTuple

from app.device import choose_device
from app.errors import InputError
from app.language.learned import LearnedNames
from app.language.lexicon import Lexicon
from app.parsing.files import SHIPPED_PARSER, Card
from app.parsing.parser import Vocabulary
from app.parsing.torch_runtime import TorchRuntime
from app.settings import Settings
from app.tables.storage.directory import ModelDirectory
from training.evaluation import query_of
from training.parser.calibration import calibrated, trials_of
from training.parser.corpora import lessons_of
from training.parser.exploration import explore
from training.parser.loop import BATCH, Loop, Round, examples_of
from training.parser.names import Tally
from training.parser.processes import gathered, run_in_processes
from training.questions import LabelledQuestion

PART = "parser"
_MOST_HELD_OUT, _MANY = 1500, 1000
_ANSWERED_SHARE = 0.85  # the rest is generated, so that the kinds of question that the file lacks are kept
_LEAST_STEPS, _MOST_REPEATS = 8, 2  # of a few questions, in each batch


class Stage(NamedTuple):
    most_questions: int
    width: int
    passes: float


_STAGES = [Stage(2500, 150, 1.5), Stage(8000, 100, 1), Stage(20_000, 100, 1)]


def adapt_parser(
    directory: ModelDirectory, questions: Sequence[LabelledQuestion], settings: Settings, seed: int
) -> None:
    """After a kill, the same call goes on from its last whole stage."""
    for question in questions:
        query_of(question)  # a bad `as_of` is refused before anything is trained
    inputs = directory.facts().version, Card.read(SHIPPED_PARSER), seed, questions
    scratch = directory.scratch(PART)
    work = scratch / hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
    (work / PART).mkdir(parents=True, exist_ok=True)
    device, shuffled = choose_device(settings.device), Random(seed).sample(list(questions), len(questions))
    run_in_processes(
        partial(_adapt, directory.path, shuffled, work, seed, device), device, ceil(len(questions) / _MANY)
    )
    if not any((work / PART).iterdir()):
        raise InputError(
            "No program gives the answers of any of these questions. Are they about these tables?"
        )
    with directory.writing(PART) as folder:
        shutil.copytree(work / PART, folder, dirs_exist_ok=True)
    shutil.rmtree(scratch, ignore_errors=True)


def _adapt(
    path: Path, questions: list[LabelledQuestion], work: Path, seed: int, device: str, part: int, parts: int
) -> None:
    directory = ModelDirectory(path)
    facts, lexicon, runtime = (
        directory.facts(),
        Lexicon.read(SHIPPED_PARSER),
        TorchRuntime.load(SHIPPED_PARSER, device),
    )
    earlier = directory.part(PART) or directory.part("reader")
    learned = LearnedNames.read(earlier) if earlier else LearnedNames()
    lessons = lessons_of(questions, facts)
    held_out = min(len(lessons) // 10, _MOST_HELD_OUT) if len(lessons) > _MANY / 10 else 0
    trials, lessons, solved = lessons[:held_out], lessons[held_out:], 0
    for number, stage in enumerate(_STAGES):
        state, names = work / f"stage-{number}.safetensors", work / f"names-{number}"
        own = lessons[: stage.most_questions]
        # A few questions are fitted gently, or the parser would forget what it knew.
        loop = Loop(runtime, lexicon, seed + number, state, rate=min(0.7, max(0.05, len(own) / _MANY / 2)))
        share = min(_ANSWERED_SHARE, _MOST_REPEATS * len(own) / BATCH / _LEAST_STEPS * 2)
        steps = max(_LEAST_STEPS, ceil(stage.passes * len(own) / (BATCH * parts * _ANSWERED_SHARE)))
        examples = list(examples_of(own[part::parts], lexicon, learned))
        loop.fit([Round(steps, share, stage.width, conventions=True)], examples)
        if number + 1 == len(_STAGES):
            explore(examples[:BATCH], runtime, stage.width)  # for a run that resumed after its last step
            solved = sum(gathered(sum(bool(example.right) for example in examples)))
        elif names.exists():
            learned = LearnedNames.read(names)
        else:
            tally = Tally()
            tally.add(examples, Vocabulary(facts, lexicon, learned).linker, runtime)
            tallies = gathered(tally)
            for other in tallies[1:]:
                tallies[0].seen += other.seen
                tallies[0].meant += other.meant
            learned = replace(learned, rewordings=sorted({*learned.rewordings, *tallies[0].rewordings()}))
            if not part:
                (draft := names.with_suffix(".new")).mkdir(exist_ok=True)
                learned.write(draft)
                draft.rename(names)
    results = gathered(trials_of(list(examples_of(trials[part::parts], lexicon, learned)), runtime))
    if solved and not part:
        shipped = Card.read(SHIPPED_PARSER)
        card = replace(runtime.save(work / PART), slope=shipped.slope, shift=shipped.shift)
        calibrated(card, [trial for own in results for trial in own]).write(work / PART)
        lexicon.write(work / PART)
        learned.write(work / PART)
