"""`tsqa export`"""

from pathlib import Path
from typing import Annotated

import typer

from app.errors import InputError


def export(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The model directory.")],
    out: Annotated[
        Path,
        typer.Option(
            help="The file to write: .csv, .tsv, .xlsx, .jsonl or .parquet. Several tables are the sheets of "
            "an .xlsx, or else files in a folder of that name."
        ),
    ],
    aliases: Annotated[Path | None, typer.Option(help="Also write the aliases, to this table.")] = None,
) -> None:
    """Write the current facts, edits included, as tables that `build` reads back the same."""
    from app.tables.storage.directory import ModelDirectory
    from app.tables.storage.exporting import export_aliases, export_facts
    from app.tables.storage.kept_ids import file_beside
    from app.tables.storage.privacy import closed_to

    if aliases and aliases.resolve() == out.resolve():
        raise InputError("--aliases and --out name the same file. Give the aliases one of their own.")
    facts = ModelDirectory(directory).facts()
    closed = closed_to([directory])
    for path, count in export_facts(facts, out, closed).items():
        typer.echo(f"Wrote {count:,} facts to {path}")
        if file_beside(path).exists():
            typer.echo(f"Keep {file_beside(path)} beside it, so that edited facts keep their ids")
    if aliases:
        typer.echo(f"Wrote {export_aliases(facts, aliases, closed):,} aliases to {aliases}")
    if facts.zone:
        typer.echo(f"Build from it with --time-zone {facts.zone}")
