"""Two harder settings on a CronQuestions folder, both with the entities given.

python -m benchmarks.robustness wordings FOLDER OUT    a fifth of the wordings are kept out of training
python -m benchmarks.robustness dates FOLDER OUT       a fifth of the facts lose their dates

Each builds and trains the model directory OUT, and resumes if it is run again.
"""

import random
from pathlib import Path

import typer

from app.parsing.files import SHIPPED_PARSER
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.building import read_facts
from app.tables.storage.directory import ModelDirectory
from benchmarks.estimates import blank
from benchmarks.paper import read_split
from training.embeddings import train_embeddings
from training.evaluation import evaluate, table_of
from training.linked import linked_examples
from training.parser.adaptation import adapt_parser

cli = typer.Typer(help=__doc__, add_completion=False)
SHARE, SEED = 0.2, 0


@cli.command()
def wordings(folder: Path, out: Path) -> None:
    train, valid = read_split(folder, "train"), read_split(folder, "valid")
    templates = sorted({question.template for question in train})
    kept_out = set(random.Random(SEED).sample(templates, round(SHARE * len(templates))))
    directory = ModelDirectory(out)
    directory.replace_facts(read_facts(folder)[0])
    if not directory.part("parser"):
        adapt_parser(directory, [q for q in train if q.template not in kept_out], Settings(), SEED)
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
    facts = read_facts(folder)[0]
    blank(facts)
    directory, settings, train = ModelDirectory(out), Settings(), read_split(folder, "train")
    directory.replace_facts(facts)
    if not directory.part("parser"):
        adapt_parser(directory, train, settings, SEED)
    if not directory.part("embeddings"):
        train_embeddings(
            directory, linked_examples(Pipeline.open(out, settings), train), device=settings.device
        )
    both, valid = Pipeline.open(out, settings), read_split(folder, "valid")
    parser = directory.part("parser")
    facts_alone = Pipeline(both.facts, settings, parser or SHIPPED_PARSER, names=parser)
    rows = {
        "facts alone": evaluate(facts_alone, valid, entities_given=True)["all"],
        "embeddings alone": evaluate(both, valid, "embedding", entities_given=True)["all"],
        "together": evaluate(both, valid, entities_given=True)["all"],
    }
    print(table_of(rows, "source", ranking=True))


if __name__ == "__main__":
    cli()
