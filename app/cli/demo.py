"""Model directories that the user did not have to build: the demo's, and that of a table served as it is.

They are made in a child process, so that the server is not left holding Polars and torch.
"""

import hashlib
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import typer

from app.graph.directory import ModelDirectory
from app.settings import SHIPPED, Settings

FACTS = SHIPPED / "demo" / "facts.csv"
ALIASES = SHIPPED / "demo" / "aliases.csv"

Result = TypeVar("Result")


def demo_directory(settings: Settings, *, trained: bool = False) -> Path:
    """Built into the user's cache folder on first use. With `trained`, it has embeddings too."""
    path = settings.cache_dir / f"demo-{_digest(FACTS.read_bytes() + ALIASES.read_bytes())}"
    directory = ModelDirectory(path)
    if directory.stamp() is None:
        _in_child(_build, FACTS, path, ALIASES)
    if trained and directory.part("embeddings") is None:
        typer.echo("Training the demo's embeddings. This happens once.", err=True)
        _in_child(_train, path, settings.device)
    return path


def table_directory(table: Path, settings: Settings) -> Path:
    """Built afresh each time, in a place of this table's own, so that its edits are kept."""
    path = settings.cache_dir / f"table-{_digest(os.fsencode(table.resolve()))}"
    typer.echo(f"{_in_child(_build, table, path)}Built {path}", err=True)
    return path


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _in_child(job: Callable[..., Result], *arguments: Any) -> Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as child:
        return child.submit(job, *arguments).result()


def _build(table: Path, path: Path, aliases: Path | None = None) -> str:
    from app.graph.building import Options, build

    return build(table, path, Options(aliases=aliases)).text(most=10)


def _train(path: Path, device: str) -> None:
    from training.embeddings import train_embeddings

    train_embeddings(ModelDirectory(path), device=device)
