"""`tsqa build`"""

from pathlib import Path
from typing import Annotated, Any

import typer


def _column(meaning: str, *flags: str) -> Any:
    return typer.Option(
        *flags, metavar="COLUMN", help=meaning, rich_help_panel="Columns, by header or number"
    )


def build(
    source: Annotated[
        Path,
        typer.Argument(
            help="A table (CSV, TSV, xlsx, JSON Lines, Parquet), or a CronQuestions or MultiTQ folder."
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The model directory.", show_default="model_artifacts/<name>")
    ] = None,
    aliases: Annotated[Path | None, typer.Option(help="A table of names and other names for them.")] = None,
    subject: Annotated[str | None, _column("Who or what each fact is about.")] = None,
    relation: Annotated[
        str | None, _column("The relation. Without one, each object's header names it.")
    ] = None,
    objects: Annotated[
        list[str] | None, _column("The object. Repeat it for a wide table.", "--object")
    ] = None,
    start: Annotated[str | None, _column("When a fact began.")] = None,
    end: Annotated[str | None, _column("When it ended.")] = None,
    date: Annotated[str | None, _column("The one date of an event.")] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2012.")
    ] = None,
    event: Annotated[list[str] | None, typer.Option(metavar="RELATION", help="Treat it as an event.")] = None,
    state: Annotated[list[str] | None, typer.Option(metavar="RELATION", help="Treat it as a state.")] = None,
    header_row: Annotated[
        int | None, typer.Option(min=0, max=10**7, help="The header's row; 0 if there is none.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The sheet of a workbook.", show_default="the largest")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="For text that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
) -> None:
    """Build a model directory from dated facts, ready to serve."""
    from app.tables import building

    out = out or Path("model_artifacts") / (source.resolve().name.split(".")[0] or "model")
    options = building.Options(
        aliases=aliases,
        subject=subject,
        relation=relation,
        objects=tuple(objects or ()),
        start=start,
        end=end,
        date=date,
        day_first=day_first,
        events=tuple(event or ()),
        states=tuple(state or ()),
        header_row=header_row,
        sheet=sheet,
        encoding=encoding,
    )
    report = building.build(source, out, options)
    typer.echo(f"{report.text(most=10)}Built {out}")
