"""`tsqa ask`"""

from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from app.cli.terminal import printable

_MOST_EVIDENCE = 5


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model directory. Else TSQA_MODEL_DIR, else the demo."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the reply of POST /ask.")] = False,
    as_of: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help='The day that "now" means; today by default.'),
    ] = None,
    mode: Annotated[
        Literal["auto", "embedding"], typer.Option(help="`embedding` for the paper's model alone.")
    ] = "auto",
    limit: Annotated[int, typer.Option(min=1, help="The most answers to print.")] = 100,
) -> None:
    """Answer one question, with its evidence."""
    import json

    from app.pipeline import Pipeline
    from app.answering.query import Query
    from app.cli.demo import demo_directory
    from app.errors import InputError
    from app.settings import Settings

    settings = Settings()
    if len(question) > settings.max_question_length:
        raise InputError(f"The question is longer than {settings.max_question_length} characters.")
    path = model or settings.model_dir or demo_directory(settings, trained=mode == "embedding")
    query = Query(question, (as_of or date.today()).toordinal(), mode, limit=limit)
    (reply,) = Pipeline.open(path, settings).answer([query])
    typer.echo(json.dumps(reply, indent=2) if as_json else printable("\n".join(_lines(reply))))


def _lines(reply: dict[str, Any]) -> Iterator[str]:
    if reply["status"] != "answered":
        yield reply["status"].replace("_", " ").capitalize() + ":"
    for answer in reply["answers"]:
        yield answer["value"] + (f"  ({answer['score']:.2f})" if reply["status"] == "estimated" else "")
        for fact in answer["evidence"][:_MOST_EVIDENCE]:
            dates = (
                fact["start"]
                if fact["start"] == fact["end"]
                else f"{fact['start'] or '?'} to {fact['end'] or '..'}"
            )
            row = f", row {fact['source_row']}" if fact["source_row"] else ""
            cells = [fact["subject"], fact["relation"], fact["object"], dates or "no date"]
            yield f"  {fact['role']}: {' | '.join(cells)}{row}"
        if len(answer["evidence"]) > _MOST_EVIDENCE:
            yield f"  and {len(answer['evidence']) - _MOST_EVIDENCE} more facts"
    if reply["total"] > len(reply["answers"]):
        yield f"and {reply['total'] - len(reply['answers'])} more answers"
    if message := reply.get("message"):
        yield message
    for option in reply.get("options", ()):
        yield f"  {option['label']}: {option['description']}"
    if reply["reading"]:
        yield f"Read as: {reply['reading']}"
