"""How often the parser in int8 gives the same answers as in fp32.

python -m benchmarks.precision DIR QUESTIONS [--most N]
"""

from pathlib import Path
from unittest.mock import patch

import typer

from app.parsing.files import SHIPPED_PARSER
from app.parsing.torch_runtime import TorchRuntime
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.storage.directory import ModelDirectory
from training.evaluation import query_of, replies_to
from training.questions import read_questions


def main(model: Path, questions: Path, most: int = 5000) -> None:
    pipeline = Pipeline.open(model, Settings(device="cpu"))
    queries = [query_of(question) for question in read_questions(questions)[:most]]

    def answers() -> list[list[str]]:
        return [[answer["value"] for answer in reply["answers"]] for reply in replies_to(pipeline, queries)]

    fast = answers()
    runtime = TorchRuntime.load(ModelDirectory(model).part("parser") or SHIPPED_PARSER, "cpu")
    with patch.object(pipeline, "_runtime", runtime):
        same = sum(ours == plain for ours, plain in zip(fast, answers(), strict=True))
    print(f"The same answers to {same} of {len(queries)} questions ({same / len(queries):.4f})")


if __name__ == "__main__":
    typer.run(main)
