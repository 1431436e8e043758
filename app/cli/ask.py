"""`tsqa ask`"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from app.answering.query import MIN_CONFIDENCE, Query, now, read_moment
from app.cli.terminal import printable

_MOST_EVIDENCE = 5


def ask(
    question: Annotated[str, typer.Argument(metavar="QUESTION")],
    model: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A model directory. Else TSQA_MODEL_DIR, uploads or the demo."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the reply of POST /ask.")] = False,
    as_of: Annotated[
        str | None, typer.Option(metavar="DATE", help='The day or the time that "now" means, in ISO 8601.')
    ] = None,
    mode: Annotated[
        Literal["auto", "embedding"], typer.Option(help="`embedding` for the paper's model alone.")
    ] = "auto",
    limit: Annotated[int, typer.Option(min=1, help="The most answers to print.")] = 100,
    min_confidence: Annotated[
        float, typer.Option(min=0, max=1, help="Below it there is no answer. 0 gives the likeliest.")
    ] = MIN_CONFIDENCE,
) -> None:
    """Answer one question, with its evidence."""
    import json

    from app.cli.demo import to_serve
    from app.errors import InputError
    from app.pipeline import Pipeline
    from app.settings import Settings
    from app.tables.storage.directory import ModelDirectory

    settings = Settings()
    if len(question) > settings.max_question_length:
        raise InputError(f"The question is longer than {settings.max_question_length} characters.")
    try:
        moment = read_moment(as_of) if as_of else now()
    except ValueError as error:
        raise InputError(f"--as-of must be like 2010-01-01 or 2010-01-01T09:30: {error}.") from error
    path = model or settings.model_dir or to_serve([], settings, trained=mode == "embedding").directory().path
    if notice := ModelDirectory(path).notice():
        typer.echo(notice, err=True)
    query = Query(question, moment, mode, limit=limit, min_confidence=min_confidence)
    (reply,) = Pipeline.open(path, settings).answer([query])
    typer.echo(json.dumps(reply, indent=2) if as_json else printable("\n".join(_lines(reply))))


def _lines(reply: dict[str, Any]) -> Iterator[str]:
    if reply["status"] != "answered":
        yield reply["status"].replace("_", " ").capitalize() + ":"
    for answer in reply["answers"]:
        value = f"{answer['value']} {reply.get('unit', '')}".strip()
        yield value + (f"  ({answer['score']:.2f})" if reply["status"] == "estimated" else "")
        for fact in answer["evidence"][:_MOST_EVIDENCE]:
            row = f", row {fact['source_row']}" if fact["source_row"] else ""
            yield f"  {fact['role']}: {' | '.join(_cells(fact))}{row}"
        if len(answer["evidence"]) > _MOST_EVIDENCE:
            yield f"  and {len(answer['evidence']) - _MOST_EVIDENCE} more facts"
    if reply["total"] > len(reply["answers"]):
        yield f"and {reply['total'] - len(reply['answers'])} more answers"
    if message := reply.get("message"):
        yield message
    for option in reply.get("options", ()):
        yield f"  {option['label']}: {option['description']}"
    for suggestion in reply.get("suggestions", ()):
        yield f"  It may mean: {suggestion['reading']}"
    if reply["reading"]:
        yield f"Read as: {reply['reading']}"


def _cells(fact: dict[str, Any]) -> list[str]:
    is_triple = "subject" in fact["cells"] and "object" in fact["cells"]
    if not is_triple:
        return [cell for cell in fact["cells"].values() if cell]
    start, end = fact["start"], fact["end"]
    dates = start if start == end else f"{start or '?'} to {end or '..'}"
    return [fact["subject"], fact["relation"], fact["object"], dates or "no date"]
