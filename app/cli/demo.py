"""Model directories that the user did not have to build: the demo's, and those of tables served at once."""

import fcntl
import hashlib
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from app.api.served import Served
from app.settings import SHIPPED, Settings
from app.tables.storage.directory import ModelDirectory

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
                # On so few facts, more threads only wait for each other if the machine is busy.
                _run("train", path, OMP_NUM_THREADS="1")
    return path


def to_serve(sources: Sequence[Path], settings: Settings, *, trained: bool) -> Served:
    """What was named; or else the uploads, with the demo (perhaps `trained`) until there are any."""
    if not sources and settings.model_dir:
        sources = [settings.model_dir]
    if sources:
        path = directory_to_serve(sources, settings)
        return Served(path, pinned=frozenset(source.name for source in sources if source != path))
    uploads = settings.upload_dir or settings.cache_dir / "uploads"
    is_in_use = ModelDirectory(uploads).stamp() is not None
    return Served(uploads, demo_directory(settings, trained=trained and not is_in_use))


def directory_to_serve(sources: Sequence[Path], settings: Settings) -> Path:
    """The model directory that was named, or that of the tables that were."""
    return table_directory(sources, settings) if len(sources) > 1 or sources[0].is_file() else sources[0]


def table_directory(tables: Sequence[Path], settings: Settings) -> Path:
    """Built afresh each time, in a place of these tables' own, so that their edits and uploads are kept."""
    names = b"\0".join(sorted(os.fsencode(table.resolve()) for table in tables))
    path = settings.cache_dir / f"table-{_digest(names)}"
    _run("build", *(table.absolute() for table in tables), "--out", path)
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
