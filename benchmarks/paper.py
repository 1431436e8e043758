"""Trains the committed configurations on a CronQuestions folder, and prints the paper's three tables.

    python -m benchmarks.paper FOLDER [--split valid] [--only main|ablation]

As in the paper, the entities are given: each question is masked from its annotation, not by the linker.
"""

import argparse
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from app.embeddings.estimate import MaskedQuestion
from app.embeddings.estimation import Estimator
from app.errors import InputError
from app.language.placeholders import DATE, NAME
from app.settings import Settings
from app.tables.building import read_facts
from app.tables.facts import Facts
from app.tables.time import Period
from training.embeddings import Config, Example, fit_embeddings
from training.questions import LabelledQuestion, read_questions

CONFIGS = Path(__file__).parent.parent / "training" / "configs"
ABLATION = {
    "TSQA": "ablation-0-full",
    "- TC": "ablation-1-no-contrast",
    "- TC - TKE": "ablation-2-no-time-order",
    "- TC - TKE - NG": "ablation-3-no-subgraph",
    "- TC - TKE - NG - TE": "ablation-4-no-time-estimation",
}
GROUPS = ["overall", "complex", "simple", "entity", "time"]
TYPES = ["before_after", "first_last", "time_join", "simple_entity", "simple_time"]

Ranks = dict[str, list[float]]  # by group and by type: each question's best rank of a right answer


def read_split(folder: Path, split: str) -> list[LabelledQuestion]:
    for path in sorted(folder.glob(f"questions/{split}.*")):
        return read_questions(path)
    raise InputError(f"{folder / 'questions'} has no {split} file.")


def example_of(question: LabelledQuestion, facts: Facts) -> Example:
    def numbers(ids: Iterable[str]) -> list[int]:
        return [number for id_ in ids if (number := facts.entity_number(id_)) is not None]

    text = re.sub(r"\{\w+\}", NAME, question.template.replace("{time}", DATE))
    date = None if question.year is None else Period.of(question.year)
    masked = MaskedQuestion(text, tuple(numbers(question.entity_ids)), date)
    if question.answer_type == "time":
        return masked, [Period.of(int(year)) for year in question.answers]
    return masked, numbers(question.answers)


def ranks_of(estimator: Estimator, questions: Sequence[LabelledQuestion], facts: Facts) -> Ranks:
    masked, golds = zip(*(example_of(question, facts) for question in questions), strict=True)
    ranks: Ranks = defaultdict(list)
    for question, gold, estimate in zip(questions, golds, estimator.score(masked), strict=True):
        right = (rank for rank, answer in enumerate(estimate.answers, 1) if answer.value in gold)
        rank = next(right, float("inf"))
        difficulty = "simple" if question.type.startswith("simple") else "complex"
        for group in "overall", difficulty, question.answer_type, question.type:
            ranks[group].append(rank)
    return ranks


def print_table(title: str, columns: list[str], rows: Iterable[tuple[str, Ranks, int]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, ranks, k in rows:
        hits = (f"{fmean(rank <= k for rank in ranks[column]):.3f}" for column in columns)
        print(f"| {name} | {' | '.join(hits)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds kg/ and questions/")
    parser.add_argument("--split", default="valid")
    parser.add_argument("--only", choices=["main", "ablation"])
    parser.add_argument("--config", type=Path, default=CONFIGS / "default.toml", help="for the main tables")
    parser.add_argument("--scratch", type=Path, help="keeps the stages here, so that a killed run resumes")
    arguments = parser.parse_args()

    facts, _ = read_facts([arguments.folder])
    examples = [example_of(question, facts) for question in read_split(arguments.folder, "train")]
    questions = read_split(arguments.folder, arguments.split)

    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        scratch = arguments.scratch or folder
        scratch.mkdir(parents=True, exist_ok=True)

        def run(config: Path) -> Ranks:
            started, used = time.perf_counter(), time.process_time()
            checkpoint = fit_embeddings(facts, examples, Config.read(config), scratch)
            wall, cpu = time.perf_counter() - started, time.process_time() - used
            print(f"{config.name}: trained in {wall:.0f} s ({cpu:.0f} s of CPU)", flush=True)
            checkpoint.save(folder)
            return ranks_of(Estimator(folder, facts, Settings()), questions, facts)

        if arguments.only != "ablation":
            ranks = run(arguments.config)
            print_table("TSQA", GROUPS, [("Hits@1", ranks, 1), ("Hits@10", ranks, 10)])
            print_table("TSQA", TYPES, [("Hits@1", ranks, 1)])
        if arguments.only != "main":
            rows = [(name, run(CONFIGS / f"{stem}.toml"), 1) for name, stem in ABLATION.items()]
            print_table("Hits@1", GROUPS, rows)


if __name__ == "__main__":
    main()
