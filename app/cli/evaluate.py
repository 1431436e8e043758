"""`tsqa evaluate`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from app.answering.query import MIN_CONFIDENCE


def evaluate(
    model: Annotated[Path, typer.Argument(metavar="DIR", help="A model directory.")],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Questions with their answers.")],
    mode: Annotated[
        Literal["auto", "embedding"], typer.Option(help="`embedding` for the paper's model alone.")
    ] = "auto",
    entities_given: Annotated[
        bool, typer.Option("--entities-given", help="Pass on the entities that FILE lists for each question.")
    ] = False,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Below it there is no answer. 0 gives the likeliest.")
    ] = MIN_CONFIDENCE,
) -> None:
    """Print Hits@1, Hits@10, exact and wrong answers, by question type."""
    from app.answering.guessing import UNTRAINED
    from app.cli.terminal import printable
    from app.errors import InputError, ModelError
    from app.pipeline import Pipeline
    from app.settings import Settings
    from training import evaluation
    from training.questions import read_questions

    questions = read_questions(file)
    if entities_given and not any(question.entity_ids for question in questions):
        raise InputError(f"{file} lists no entities for its questions, so --entities-given has none to give.")
    pipeline = Pipeline.open(model, Settings())
    if mode == "embedding" and pipeline.estimator is None:
        raise ModelError(UNTRAINED)
    scores = evaluation.evaluate(pipeline, questions, mode, entities_given, min_confidence)
    typer.echo(printable(evaluation.table_of(scores, ranking=mode == "embedding")))
