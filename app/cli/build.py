"""`tsqa build`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.terminal import printable
from app.errors import InputError

if TYPE_CHECKING:
    from app.tables.table import Type


def _column(meaning: str, *flags: str) -> Any:
    return typer.Option(
        *flags, metavar="COLUMN", help=meaning, rich_help_panel="Columns, by header or number"
    )


def _types(flags: list[str]) -> "dict[str, Type]":
    from app.tables.table import Type

    types = {}
    for flag in flags:
        column, _, name = flag.rpartition("=")
        if not column or name not in list(Type):
            raise InputError(f"--type takes COLUMN=TYPE, not {flag!r}. The types are {', '.join(Type)}.")
        types[column] = Type(name)
    return types


def build(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE...",
            help="Tables (CSV, TSV, xlsx, JSON, Parquet), or a CronQuestions or MultiTQ folder.",
        ),
    ],
    out: Annotated[
        Path | None, typer.Option(help="The model directory.", show_default="model_artifacts/<name>")
    ] = None,
    aliases: Annotated[Path | None, typer.Option(help="A table of names and other names for them.")] = None,
    subject: Annotated[str | None, _column("Who or what each fact is about.")] = None,
    relation: Annotated[str | None, _column("The relation, in a file of triples.")] = None,
    objects: Annotated[list[str] | None, _column("The object, in a file of triples.", "--object")] = None,
    start: Annotated[str | None, _column("When a fact began.")] = None,
    end: Annotated[str | None, _column("When it ended.")] = None,
    date: Annotated[str | None, _column("The one date of an event.")] = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="COLUMN=TYPE", help="One of name, number, time, flag and text."),
    ] = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2012.")
    ] = None,
    time_zone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Of times with no zone: Europe/Paris, +02:00.")
    ] = None,
    event: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A table or relation whose rows are events.")
    ] = None,
    state: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A table or relation whose rows are states.")
    ] = None,
    header_row: Annotated[
        int | None, typer.Option(min=0, max=10**7, help="The header's row; 0 if there is none.")
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The one sheet to read.", show_default="every visible sheet")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of text files.", show_default="detected")] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop the last build's flags and aliases, and any uploads.")
    ] = False,
) -> None:
    """Build a model directory from tables, ready to serve."""
    from app.tables import building
    from app.tables.storage.directory import ModelDirectory

    out = out or Path("model_artifacts") / (sources[0].resolve().name.split(".")[0] or "model")
    options = building.Options(
        aliases=aliases,
        subject=subject,
        relation=relation,
        objects=tuple(objects or ()),
        start=start,
        end=end,
        date=date,
        types=_types(types or []),
        day_first=day_first,
        events=tuple(event or ()),
        states=tuple(state or ()),
        header_row=header_row,
        sheet=sheet,
        encoding=encoding,
        time_zone=time_zone,
        forget=forget,
    )
    directory, named = ModelDirectory(out), {source.name for source in sources}
    with directory.building():
        earlier = [] if forget else directory.origin().sources
        uploads = [path for path, is_uploaded in earlier if is_uploaded and path.name not in named]
        if uploads:
            names = printable(", ".join(path.name for path in uploads))
            typer.echo(f"Also reading what was uploaded: {names} (--forget drops these)")
        report = building.build([*sources, *uploads], out, options)
    typer.echo(f"{report.text(most=10)}Built {out}")
