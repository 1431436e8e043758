"""Model directories that the user did not have to build: the demo's, and that of a table served as it is."""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

import typer

from app.tables.storage.directory import ModelDirectory
from app.settings import SHIPPED, Settings

FACTS = SHIPPED / "demo" / "facts.csv"
ALIASES = SHIPPED / "demo" / "aliases.csv"


def demo_directory(settings: Settings, *, trained: bool = False) -> Path:
    """Built into the user's cache folder on first use. With `trained`, it has embeddings too."""
    path = settings.cache_dir / f"demo-{_digest(FACTS.read_bytes() + ALIASES.read_bytes())}"
    directory = ModelDirectory(path)
    if directory.stamp() is None:
        _run("build", FACTS, "--aliases", ALIASES, "--out", path, quiet=True)
    if trained and directory.part("embeddings") is None:
        with path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # of two servers that start together, one trains
            if directory.part("embeddings") is None:
                typer.echo("Training the demo's embeddings. This happens once.", err=True)
                # On a graph this small, more threads only wait for each other if the machine is busy.
                _run("train", path, OMP_NUM_THREADS="1")
    return path


def table_directory(table: Path, settings: Settings) -> Path:
    """Built afresh each time, in a place of this table's own, so that its edits are kept."""
    path = settings.cache_dir / f"table-{_digest(os.fsencode(table.resolve()))}"
    _run("build", table.absolute(), "--out", path)
    return path


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _run(*arguments: str | Path, quiet: bool = False, **environment: str) -> None:
    """A tsqa command in a child process, so that the server is not left holding Polars and torch."""
    # -P keeps an `app` package in the user's folder from being taken for this one.
    command = [sys.executable, "-P", "-c", "from app.cli import main; main()", *map(str, arguments)]
    output = subprocess.DEVNULL if quiet else sys.__stderr__
    if subprocess.run(command, stdout=output, env=os.environ | environment).returncode:
        raise typer.Exit(1)  # the child has said why
