"""Time and peak memory of `tsqa build`: on MultiTQ, and on a table ten times its size.

python -m benchmarks.building MULTITQ_FOLDER
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from app.tables.building import read_facts
from app.tables.storage.exporting import export_facts

_COPIES = ("", " Alder", " Birch", " Cedar", " Elm", " Fir", " Hazel", " Larch", " Maple", " Rowan")


def write_copies(source: Path, out: Path, copies: int = 10) -> Path:
    """Writes the facts of `source` as a CSV table `copies` times, each time among entities of their own.

    The first copy keeps the names, so questions about `source` have the same answers.
    """
    export_facts(read_facts(source)[0], out)
    facts = pl.read_csv(out, infer_schema=False).select("subject", "relation", "object", "start", "end")
    with out.open("wb") as file:
        for suffix in _COPIES[:copies]:
            facts.with_columns(pl.col("subject", "object") + suffix).write_csv(
                file, include_header=not suffix
            )
    return out


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one `tsqa` command, its start-up included."""
    began = time.perf_counter()
    command = [sys.executable, "-c", "from app.cli import main; main()", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"tsqa {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def main(
    multitq: Path,
    question: Annotated[str | None, typer.Option(help="Also time `tsqa ask` with this question.")] = None,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        # In a process of its own, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as writer:
            sources = {"MultiTQ folder": multitq}
            for name, copies in (("MultiTQ as CSV", 1), ("ten times that", 10)):
                sources[name] = writer.submit(
                    write_copies, multitq, scratch / f"{copies}.csv", copies
                ).result()
        for name, source in sources.items():
            seconds, megabytes = measure("build", source, "--out", scratch / name)
            line = f"{name}: build {seconds:.1f} s, {megabytes:,.0f} MB"
            if question:
                seconds, megabytes = measure("ask", "--model", scratch / name, question)
                line += f"; first answer {seconds:.1f} s, {megabytes:,.0f} MB"
            print(line, flush=True)


if __name__ == "__main__":
    typer.run(main)
