"""The `tsqa` command. Each command imports what it needs when it runs, so that `--help` is instant."""

import sys
from importlib import import_module
from importlib.util import find_spec

import typer

from app.errors import TsqaError

cli = typer.Typer(
    help="Answer plain-English questions about dated facts, with evidence.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
cli.callback()(lambda: None)
for name in ("build", "train", "serve", "ask", "evaluate", "export"):
    if find_spec(f"app.cli.{name}"):
        cli.command()(getattr(import_module(f"app.cli.{name}"), name))


def main() -> None:
    try:
        cli()
    except (TsqaError, OSError) as error:
        # A message may quote a file's cells, which must not steer the terminal.
        text = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(error))
        sys.exit(f"tsqa: {text}")
