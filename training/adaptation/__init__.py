"""Adapts the reader to one graph from questions and answers alone.

Each round searches for the readings that give the known answers, learns names from them, and trains the
reader on them, which sharpens the next round's search.
"""

import hashlib
import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from tqdm import tqdm

from app.answering.grounding.costs import Costs
from app.answering.parsing import MaskedText
from app.answering.pipeline import SHIPPED_READER, Pipeline
from app.errors import InputError, NotUnderstood
from app.graph.directory import ModelDirectory
from app.language.learned import LearnedNames
from app.model.reader import Reader
from app.settings import Settings
from training.adaptation import lessons
from training.adaptation.explanations import explanations
from training.adaptation.names import NameTally
from training.calibration import RANKING, calibrate
from training.evaluation import query_of
from training.questions import LabelledQuestion
from training.reader.fitting import fit
from training.reader.losses import WordingLoss

_ROUNDS = (6_000, 10_000, 30_000)  # the most questions that each round explains
_PER_TEXT = 16  # questions with one masked text say little that is new
_HELD_OUT = 1500  # at most, for calibration
_PASSES, _LEAST_STEPS, _MOST_STEPS = 2, 12, 900
_REPLAY = 8  # every eighth batch is of the general wordings, so that other kinds of question stay readable


def adapt_reader(
    directory: ModelDirectory, questions: Sequence[LabelledQuestion], settings: Settings, seed: int
) -> None:
    """Finished rounds are kept in the directory's scratch folder, so a killed run resumes after them."""
    graph, rng = directory.graph(), random.Random(seed)
    run = hashlib.sha256(
        repr((graph.version, seed, [(q.text, q.answers) for q in questions])).encode()
    ).hexdigest()
    scratch = directory.scratch("reader") / run[:16]
    working = settings.model_copy(update={"cache_dir": scratch / "exports", "redis_url": None, "cache": True})
    shuffled = rng.sample(list(questions), len(questions))
    held_out, shuffled = (
        shuffled[: min(_HELD_OUT, len(shuffled) // 10)],
        shuffled[min(_HELD_OUT, len(shuffled) // 10) :],
    )

    folder = SHIPPED_READER
    for number, size in enumerate(_ROUNDS, 1):
        previous, folder = folder, scratch / f"round-{number}"
        if not folder.is_dir():
            pipeline = Pipeline(graph, settings if number == 1 else working, previous)
            draft = scratch / "draft"
            draft.mkdir(parents=True, exist_ok=True)
            is_last = number == len(_ROUNDS)
            _round(pipeline, shuffled, size, is_last, previous, draft, random.Random(f"{seed} {number}"))
            draft.rename(folder)

    pipeline = Pipeline(graph, settings.model_copy(update={"redis_url": None, "cache": True}), folder)
    costs = (
        calibrate([(pipeline, held_out)], RANKING, "hits_at_1") if len(held_out) >= 100 else pipeline.costs
    )
    with directory.writing("reader") as part:
        shutil.copytree(folder, part, dirs_exist_ok=True)
        costs.write(part)
    shutil.rmtree(scratch.parent)


def _round(
    pipeline: Pipeline,
    questions: list[LabelledQuestion],
    size: int,
    is_last: bool,
    start: Path,
    out: Path,
    rng: random.Random,
) -> None:
    learned, tally = _explain(pipeline, rng.sample(questions, len(questions)), size)
    if not learned:
        raise InputError("No reading of any question gives its answers. Are the questions about this graph?")
    # An alias would mask its text, and the reader must keep meeting such texts unmasked, so they come last.
    names = (
        tally.learned(pipeline.linker)
        if is_last
        else LearnedNames(rewordings=tally.rewordings(pipeline.linker))
    )

    torch.manual_seed(rng.getrandbits(32))
    reader = Reader.load(start).to(pipeline.device)
    marginal, wordings = (
        lessons.MarginalLoss(reader, pipeline.graph),
        WordingLoss(reader, rng.getrandbits(32)),
    )
    passes = _PASSES if is_last else 1
    steps = max(
        passes * len(learned) // lessons.BATCH_SIZE,
        min(200, _LEAST_STEPS * (len(learned) // lessons.BATCH_SIZE + 1)),
    )

    def losses() -> Iterator[torch.Tensor]:
        for step, batch in enumerate(lessons.batches(learned, rng), 1):
            yield marginal(reader, batch)
            if step % (_REPLAY - 1) == 0:
                yield wordings.next() / 4

    fit(reader, losses(), min(steps, _MOST_STEPS) * _REPLAY // (_REPLAY - 1), rate=1.2e-4, head_rate=2e-3)
    reader.save(out, pipeline.ordinary_words)
    names.write(out)
    Costs.read(start).write(out)


def _explain(
    pipeline: Pipeline, questions: list[LabelledQuestion], most: int
) -> tuple[lessons.Lessons, NameTally]:
    by_text: dict[MaskedText, list] = defaultdict(list)
    taken = 0
    for question in questions:
        with suppress(NotUnderstood):
            words = pipeline.mask(query := query_of(question))
            same = by_text[tuple(word.text for word in words)]
            if question.answers and len(same) < _PER_TEXT:
                same.append((query, words, question.answers))
                if (taken := taken + 1) == most:
                    break
    learned: lessons.Lessons = defaultdict(list)
    tally, explained = NameTally(), 0
    with tqdm(total=taken, desc="explaining", mininterval=5) as progress:
        for text, same in by_text.items():
            (parse,) = pipeline.parser.parse([text])
            for query, words, answers in same:
                scene = pipeline.scene(query, words, parse)
                if found := explanations(scene, answers):
                    learned[text].append([lessons.label_of(explanation) for explanation in found])
                    tally.add(scene, found)
                    explained += 1
                progress.set_postfix(explained=f"{explained / (progress.n + 1):.3f}", refresh=False)
                progress.update()
    return learned, tally
