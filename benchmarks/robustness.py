"""Two harder settings on a CronQuestions folder, both with the entities given.

python -m benchmarks.robustness wordings FOLDER OUT    a fifth of the wordings are kept out of training
python -m benchmarks.robustness dates FOLDER OUT       a fifth of the facts lose their dates

Each builds and trains the model directory OUT, and resumes if it is run again.
"""

import random
from pathlib import Path

import numpy as np
import typer

from app.pipeline import SHIPPED_READER, Pipeline
from app.tables.building import read_graph
from app.tables.storage.directory import ModelDirectory
from app.embeddings.graph import END_FIRST, END_LAST, START_FIRST, START_LAST, index_facts
from app.tables.time import FOREVER
from app.settings import Settings
from benchmarks.paper import read_split
from training.adaptation import adapt_reader
from training.embeddings import train_embeddings
from training.evaluation import evaluate, table_of
from training.linked import linked_examples

cli = typer.Typer(help=__doc__, add_completion=False)
SHARE, SEED = 0.2, 0


@cli.command()
def wordings(folder: Path, out: Path) -> None:
    train, valid = read_split(folder, "train"), read_split(folder, "valid")
    templates = sorted({question.template for question in train})
    kept_out = set(random.Random(SEED).sample(templates, round(SHARE * len(templates))))
    directory = ModelDirectory(out)
    directory.replace_graph(read_graph(folder)[0])
    if not directory.part("reader"):
        adapt_reader(directory, [q for q in train if q.template not in kept_out], Settings(), SEED)
    pipeline = Pipeline.open(out, Settings())
    sets = {
        "kept out": [question for question in valid if question.template in kept_out],
        "seen": [question for question in valid if question.template not in kept_out],
    }
    print(
        table_of(
            {name: evaluate(pipeline, qs, entities_given=True)["all"] for name, qs in sets.items()},
            "wordings",
        )
    )


@cli.command()
def dates(folder: Path, out: Path) -> None:
    graph = read_graph(folder)[0]
    blanked = np.flatnonzero(np.random.default_rng(SEED).random(len(graph.table)) < SHARE)[:, None]
    graph.table[blanked, [START_FIRST, END_FIRST]], graph.table[blanked, [START_LAST, END_LAST]] = (
        -FOREVER,
        FOREVER,
    )
    graph.offsets, graph.index = index_facts(graph.table, len(graph.labels))
    graph.version += "-blanked"
    directory, settings, train = ModelDirectory(out), Settings(), read_split(folder, "train")
    directory.replace_graph(graph)
    if not directory.part("reader"):
        adapt_reader(directory, train, settings, SEED)
    if not directory.part("embeddings"):
        train_embeddings(
            directory, linked_examples(Pipeline.open(out, settings), train), device=settings.device
        )
    both, valid = Pipeline.open(out, settings), read_split(folder, "valid")
    facts_alone = Pipeline(both.graph, settings, directory.part("reader") or SHIPPED_READER)
    rows = {
        "facts alone": evaluate(facts_alone, valid, entities_given=True)["all"],
        "embeddings alone": evaluate(both, valid, "embedding", entities_given=True)["all"],
        "together": evaluate(both, valid, entities_given=True)["all"],
    }
    print(table_of(rows, "source", ranking=True))


if __name__ == "__main__":
    cli()
