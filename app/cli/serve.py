"""`tsqa serve`"""

from pathlib import Path
from typing import Annotated

import typer

Sources = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[DIR|TABLE...]",
        help="A model directory, or tables to build first. Else TSQA_MODEL_DIR, uploads or the demo.",
    ),
]


def serve(
    sources: Sources = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on; 127.0.0.1 by default.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="8000 by default.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Server processes; 1 by default.")] = None,
) -> None:
    """Serve the API and the page."""
    from app.api.server import run_server
    from app.cli.demo import to_serve
    from app.settings import Settings

    flags = {"host": host, "port": port, "workers": workers}
    settings = Settings(**{name: value for name, value in flags.items() if value})
    run_server(to_serve(sources or [], settings, trained=True), settings)
