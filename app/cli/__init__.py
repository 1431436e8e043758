"""The `tsqa` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import sys

import typer

from app.cli import ask, build, evaluate, export, mcp, serve, train
from app.cli.terminal import printable
from app.errors import TsqaError

cli = typer.Typer(
    help="Answer plain-English questions about dated facts, with evidence.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (build.build, train.train, serve.serve, mcp.mcp, ask.ask, evaluate.evaluate, export.export):
    cli.command()(command)


def main() -> None:
    try:
        cli()
    except (TsqaError, OSError) as error:
        sys.exit(f"tsqa: {printable(str(error))}")
