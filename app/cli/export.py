"""`tsqa export`"""

from pathlib import Path
from typing import Annotated

import typer


def export(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="The model directory.")],
    out: Annotated[Path, typer.Option(help="The table to write: .csv, .tsv, .xlsx, .jsonl or .parquet.")],
    aliases: Annotated[Path | None, typer.Option(help="Also write the aliases, to this table.")] = None,
) -> None:
    """Write the current facts, edits included, as a table that `build` reads back the same."""
    from app.tables.storage.directory import ModelDirectory
    from app.tables.storage.exporting import export_aliases, export_facts

    graph = ModelDirectory(directory).graph()
    typer.echo(f"Wrote {export_facts(graph, out):,} facts to {out}")
    if aliases:
        typer.echo(f"Wrote {export_aliases(graph, aliases):,} aliases to {aliases}")
