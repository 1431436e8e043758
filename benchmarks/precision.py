"""How often the reader in int8 gives the same answers as in fp32.

python -m benchmarks.precision DIR QUESTIONS [--most N]
"""

from pathlib import Path

import typer

from app.answering.parsing import Parser
from app.pipeline import SHIPPED_READER, Pipeline
from app.answering.relations import RelationMatcher
from app.tables.storage.directory import ModelDirectory
from app.model.reader import Reader
from app.model.reader_torch import TorchRuntime
from app.settings import Settings
from training.evaluation import query_of, replies_to
from training.questions import read_questions


def main(model: Path, questions: Path, most: int = 5000) -> None:
    pipeline = Pipeline.open(model, Settings())
    queries = [query_of(question, limit=100) for question in read_questions(questions)[:most]]

    def answers() -> list[list[str]]:
        return [[answer["value"] for answer in reply["answers"]] for reply in replies_to(pipeline, queries)]

    fast = answers()
    runtime = TorchRuntime(Reader.load(ModelDirectory(model).part("reader") or SHIPPED_READER), "cpu")
    pipeline.parser = Parser(runtime, RelationMatcher(pipeline.graph, runtime), cache=True)
    same = sum(ours == plain for ours, plain in zip(fast, answers(), strict=True))
    print(f"The same answers to {same} of {len(queries)} questions ({same / len(queries):.4f})")


if __name__ == "__main__":
    typer.run(main)
