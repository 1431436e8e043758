"""The latency of questions about wide tables, through HTTP with wrk, one client and caches off.

python -m benchmarks.wide sets FOLDER...              each set has its tables and a questions.jsonl
pip install duckdb; python -m benchmarks.wide large   a thousand rows and a million, beside DuckDB
"""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import numpy as np
import polars as pl
import typer

from benchmarks.load import Load, ask_bodies, load
from benchmarks.operators import milliseconds
from benchmarks.processes import TSQA, Server
from training.parser.corpora import set_files
from training.questions import read_questions
from training.synthesis.wordings import read_names

cli = typer.Typer(add_completion=False)

_BOOKINGS_EACH, _SITES, _PEOPLE_ASKED, _REPEATS = 10, 20, 60, 15
_FEWEST_QUESTIONS = 8  # for a median; wrk also spends the first and the last
_WITH_A_NAME = ("What is the total fee for {}?", "When was {}'s last booking?", "Which sites has {} booked?")
_OVER_THE_TABLE = {
    "What is the total fee?": "select sum(Fee) from t",
    "How many bookings had a fee over 400?": "select count(*) from t where Fee > 400",
    "How many different customers were there?": "select count(distinct Customer) from t",
    "Which site had the most bookings?": "select Site from t group by 1 order by count(*) desc limit 1",
    "Who has the highest total fee?": "select Customer from t group by 1 order by sum(Fee) desc limit 1",
    "How many bookings started in 2015?": "select count(*) from t where year(Start) = 2015",
}


@contextmanager
def served(files: Sequence[Path]) -> Iterator[Server]:
    with TemporaryDirectory() as folder:
        subprocess.check_output([TSQA, "build", *files, "--out", Path(folder, "model")])
        with Server(Path(folder, "model"), cache="off") as server:
            httpx.get(f"{server.url}/examples", timeout=120)  # warms it up
            yield server


def timed(server: Server, bodies: Sequence[str], seconds: int = 1) -> Load:
    return load(f"{server.url}/ask", bodies, 1, seconds)


@cli.command()
def sets(folders: list[Path], most: int = 12) -> None:
    """Gives the median of the sets' medians, over up to `most` sets of each folder."""
    for folder in folders:
        every = [each for each in set_files(folder) if len(read_questions(each[2])) >= _FEWEST_QUESTIONS]
        medians = []
        for tables, _, questions in every[:: max(len(every) // most, 1)][:most]:
            asked = [{"question": q.text, "as_of": q.as_of} for q in read_questions(questions)]
            with served(tables) as server:
                medians.append(timed(server, [json.dumps(body, default=str) for body in asked]).median_ms)
        low, middle, high = min(medians), statistics.median(medians), max(medians)
        print(f"{folder.name}: {middle:.1f} ms, from {low:.1f} to {high:.1f}", flush=True)


def bookings(count: int) -> pl.DataFrame:
    """Each has its own id, and each customer a name of two real words."""
    random = np.random.default_rng(0)
    plain = (name.title() for name in read_names()["person"] if name.isascii())  # or a build joins spellings
    names = [words for name in plain if len(words := name.split()) == 2]
    firsts, lasts = (sorted({name[end] for name in names if name[end].isalpha()}) for end in (0, 1))
    pairs = random.choice(len(firsts) * len(lasts), count // _BOOKINGS_EACH, replace=False)
    people = [f"{firsts[pair // len(lasts)]} {lasts[pair % len(lasts)]}" for pair in pairs]
    starts = np.datetime64("2010-01-01") + random.integers(0, 3650, count)
    columns = {
        "Booking": [f"BK-{number:07d}" for number in range(count)],
        "Customer": random.choice(people, count),
        "Site": random.choice(read_names()["place"][:_SITES], count),
        "Fee": random.integers(10, 500, count),
        "Paid": random.choice(["yes", "no"], count),
        "Start": starts,
        "End": starts + random.integers(1, 30, count),
    }
    return pl.DataFrame(columns)


@cli.command()
def large() -> None:
    print("| rows | question | ms | DuckDB on one thread, ms |\n|---|---|---|---|")
    for count in (1000, 1_000_000):
        with TemporaryDirectory() as folder:
            (table := bookings(count)).write_csv(file := Path(folder, "bookings.csv"))
            started, people = time.perf_counter(), table["Customer"].unique(maintain_order=True)
            with served([file]) as server:
                seconds, megabytes = time.perf_counter() - started, server.worker_megabytes()
                named = [wording.format(name) for name in people[:_PEOPLE_ASKED] for wording in _WITH_A_NAME]
                print(f"| {count:,} | with a name | {timed(server, ask_bodies(named), 2).median_ms:.1f} | |")
                _over_the_table(server, file, count)
            print(
                f"| {count:,} | built and served in {seconds:.0f} s, with {megabytes:.0f} MB | | |",
                flush=True,
            )


def _over_the_table(server: Server, file: Path, count: int) -> None:
    database = import_module("duckdb").connect(config={"threads": 1})
    database.execute("create table t as select * from read_csv(?)", [str(file)])

    def fetched(sql: str) -> Any:
        return database.execute(sql).fetchone()[0]

    for question, sql in _OVER_THE_TABLE.items():
        reply = httpx.post(f"{server.url}/ask", json={"question": question}, timeout=60).json()
        if str(fetched(sql)) in [answer["value"] for answer in reply["answers"]]:
            ours = f"{timed(server, ask_bodies([question] * _REPEATS)).median_ms:.1f}"
        else:
            ours = "not answered as DuckDB does"
        print(f"| {count:,} | {question} | {ours} | {milliseconds(partial(fetched, sql)):.1f} |")


if __name__ == "__main__":
    cli()
