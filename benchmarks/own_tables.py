"""Exact answers on tables that are only built, never trained on.

python -m benchmarks.own_tables FOLDER...     each with facts.csv, questions.jsonl and perhaps aliases.csv
"""

import tempfile
from pathlib import Path

import typer

from app.settings import Settings
from training.evaluation import Scores, evaluate, open_table, table_of


def main(folders: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        rows = {f.name: evaluate(*open_table(f, Path(scratch), Settings()))["all"] for f in folders}
    total = Scores(*map(sum, zip(*(vars(scores).values() for scores in rows.values()), strict=True)))
    print(table_of(rows | {"all": total}, "table"))


if __name__ == "__main__":
    typer.run(main)
