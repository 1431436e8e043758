"""`tsqa train`"""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Part(StrEnum):
    PARSER = "parser"
    READER = "reader"  # the parser, as the first release called it
    EMBEDDINGS = "embeddings"


def train(
    model: Annotated[Path, typer.Argument(metavar="DIR", help="A model directory.")],
    questions: Annotated[
        Path | None, typer.Option(help="Questions with their answers. Else they are made from the facts.")
    ] = None,
    only: Annotated[Part | None, typer.Option(help="Train just this part.")] = None,
    config: Annotated[Path | None, typer.Option(help="A TOML file of settings for the embeddings.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="0 by default.")] = None,
) -> None:
    """Add the embeddings; with --questions, also adapt the parser. After a kill, run it again to resume."""
    from app.errors import InputError
    from app.settings import Settings
    from app.tables.storage.directory import ModelDirectory

    directory, settings = ModelDirectory(model), Settings()
    directory.facts()  # a bad directory is refused before torch is imported
    if only in (Part.PARSER, Part.READER) and questions is None:
        raise InputError("The parser learns from questions with answers. Give them with --questions.")

    from app.pipeline import Pipeline
    from training.embeddings import Config, train_embeddings
    from training.embeddings.run import accelerator_for
    from training.linked import linked_examples
    from training.parser.adaptation import adapt_parser
    from training.questions import read_questions

    options = Config.read(config) if config else Config()
    options = options if seed is None else replace(options, seed=seed)
    labelled = read_questions(questions) if questions else None
    processes = accelerator_for(settings.device)
    if labelled and only is not Part.EMBEDDINGS:
        if processes.num_processes > 1:
            raise InputError(
                "The parser starts its own processes. Run --only parser first, then launch --only embeddings."
            )
        adapt_parser(directory, labelled, settings, options.seed)
    if only in (None, Part.EMBEDDINGS):
        examples = linked_examples(Pipeline.open(model, settings), labelled) if labelled else None
        train_embeddings(directory, examples, options, settings.device)
    if processes.is_main_process:
        typer.echo(f"Trained {model}")
