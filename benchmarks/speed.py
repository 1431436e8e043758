"""Speed on the CPU: the baseline, the ceiling and tsqa, side by side, through HTTP with wrk.

python -m benchmarks.speed --data DIR QUESTIONS... [--data DIR QUESTIONS...] [--source FOLDER]

The first model directory gets every case, and the others the cases without caches.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

import httpx
import numpy as np

from app.settings import Settings
from app.tables.storage.cache import NeighbourhoodCache
from app.tables.storage.directory import ModelDirectory
from benchmarks.building import write_copies
from benchmarks.load import Load, ask_bodies, distinct_questions, load
from benchmarks.processes import TSQA, Listener, RedisServer, Server, environment, free_port

CLIENTS = 32
BATCH = 64
WARM_UP = 50


@dataclass
class Data:
    directory: Path
    questions: list[str]


@dataclass
class Run:
    sets: list[Data]
    source: Path | None
    seconds: int
    workers: int
    references: dict[str, float] = field(default_factory=dict)

    def show(self, name: str, value: float, unit: str, against: str = "") -> None:
        """One row of the table. A figure is set against an earlier one if that case was run."""
        self.references[name] = value
        note = ""
        if reference := self.references.get(against):
            lower = unit == "ms" and value < reference
            note = f"{against} / {reference / value:.2f}" if lower else f"{against} × {value / reference:.2f}"
        print(
            f"| {name} | {value:,.{0 if value >= 100 else 2 if value >= 1 else 3}f} {unit} | {note} |",
            flush=True,
        )


def warm_up(server: Server, questions: list[str]) -> None:
    batch = {"questions": [{"question": text} for text in questions]}
    httpx.post(f"{server.url}/ask/batch", json=batch, timeout=120).raise_for_status()


class Asker:
    """Asks one server, and never the same question twice."""

    def __init__(self, server: Server, questions: list[str], seconds: int) -> None:
        self.server, self._left, self._seconds = server, questions, seconds
        warm_up(server, self.take(WARM_UP))

    def take(self, count: int) -> list[str]:
        taken, self._left = self._left[:count], self._left[count:]
        return taken

    def ask(self, clients: int) -> Load:
        return self.send("/ask", ask_bodies(self._left), clients)

    def explain(self) -> Load:
        return self.send("/explain", [urlencode({"question": text}) for text in self._left], 1, "GET")

    def ask_batches(self) -> Load:
        batches = (
            self._left[start : start + BATCH] for start in range(0, len(self._left) - BATCH + 1, BATCH)
        )
        bodies = [json.dumps({"questions": [{"question": text} for text in batch]}) for batch in batches]
        return self.send("/ask/batch", bodies, 1, each=BATCH)

    def send(self, path: str, lines: list[str], clients: int, method: str = "POST", each: int = 1) -> Load:
        run = load(self.server.url + path, lines, clients, self._seconds, method)
        self.take(run.sent * each)
        return run


def baseline(run: Run) -> None:
    command = [sys.executable, "-m", "benchmarks.baseline", f"--seconds={run.seconds}"]
    figures = json.loads(subprocess.check_output(command))
    run.show("baseline, single", figures["single_ms"], "ms")
    run.show("baseline, batched", figures["batched_per_second"], "/s")


def ceiling(run: Run) -> None:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.ceiling:app", f"--port={port}", "--no-access-log"]
    with Listener(command, port) as server:
        run.show("ceiling", load(f"{server.url}/", ["a"], CLIENTS, run.seconds, "GET", True).per_second, "/s")


def latency(run: Run) -> None:
    for data in run.sets:
        _one_client(run, data.directory.name, data, "baseline, single")


def _one_client(run: Run, name: str, data: Data, against: str) -> None:
    with Server(data.directory, cache="off") as server:
        run.show(f"{name}, start to ready", server.start_seconds, "s")
        single = Asker(server, data.questions, run.seconds).ask(1)
        run.show(f"{name}, median", single.median_ms, "ms", against)
        run.show(f"{name}, p99", single.p99_ms, "ms", f"{name}, median")
        run.show(f"{name}, memory", server.worker_megabytes(), "MB")


def tenfold(run: Run) -> None:
    if run.source is None:
        return
    with tempfile.TemporaryDirectory() as folder:
        # Both are built here with no training, so that they differ in size alone.
        for name, copies, against in (("onefold", 1, ""), ("tenfold", 10, "onefold, median")):
            table, directory = write_copies(run.source, Path(folder, "facts.csv"), copies), Path(folder, name)
            subprocess.check_output([TSQA, "build", table, "--out", directory])
            _one_client(run, name, Data(directory, run.sets[0].questions), against)


def throughput(run: Run) -> None:
    for data, cache in [*((data, "off") for data in run.sets), (run.sets[0], "on")]:
        for workers in sorted({1, run.workers}):
            name = f"{data.directory.name}, {CLIENTS} clients, caches {cache}, workers {workers}"
            with Server(data.directory, workers, cache=cache) as server:
                seconds = run.seconds * (5 if cache == "on" else 1)  # caches need time to fill
                rate = Asker(server, data.questions, seconds).ask(CLIENTS).per_second
                run.show(name, rate, "/s", "baseline, batched")
                run.show(f"{name}, memory", server.worker_megabytes(), "MB")


def repeated(run: Run) -> None:
    questions = run.sets[0].questions[:200]
    with Server(run.sets[0].directory) as server:
        warm_up(server, questions)
        rate = load(f"{server.url}/ask", ask_bodies(questions), CLIENTS, run.seconds, repeat=True).per_second
    run.show("repeated questions", rate, "/s", "ceiling")


def stages(run: Run) -> None:
    for data in run.sets:
        name = data.directory.name
        with Server(data.directory, cache="off") as server, httpx.Client(timeout=120) as client:
            asker = Asker(server, data.questions, run.seconds)
            replies = (client.get(f"{server.url}/explain", params={"question": q}) for q in asker.take(200))
            timings = [reply.json()["timings_ms"] for reply in replies]
            for stage in max(timings, key=len):
                median = statistics.median(timing[stage] for timing in timings if stage in timing)
                run.show(f"{name}, stage {stage}", median, "ms")
            run.show(f"{name}, /explain median", asker.explain().median_ms, "ms")
            run.show(f"{name}, memory after /explain", server.worker_megabytes(), "MB")
            run.show(f"{name}, /ask/batch of {BATCH}", BATCH * asker.ask_batches().per_second, "/s")


def commands(run: Run) -> None:
    data = run.sets[0]
    for arguments in (["--help"], ["ask", "--model", str(data.directory), data.questions[0]]):
        times = []
        for _ in range(3):
            started = time.perf_counter()
            subprocess.check_output([TSQA, *arguments], env=environment({}))
            times.append(time.perf_counter() - started)
        run.show(f"tsqa {arguments[0]}", statistics.median(times), "s")


def neighbourhoods(run: Run) -> None:
    facts = ModelDirectory(run.sets[0].directory).facts()
    cells = np.linspace(0, facts.offsets[-1], 200, endpoint=False)
    entities = (facts.offsets.searchsorted(cells, "right") - 1).tolist()  # as often as they occur
    with RedisServer() as redis:
        places = {
            "the index": Settings(cache=False),
            "the process": Settings(cache=True, redis_url=None, cache_mb=1024),
            "Redis": Settings(cache=True, redis_url=redis.url, redis_timeout_seconds=5),
        }
        for place, settings in places.items():
            cache, times = NeighbourhoodCache(settings), []
            for entity in entities * 2:
                started = time.perf_counter()
                cache.around(facts, [entity])
                times.append(1000 * (time.perf_counter() - started))
            run.show(f"neighbourhood from {place}", statistics.median(times[len(entities) :]), "ms")


CASES: dict[str, Callable[[Run], None]] = {
    case.__name__: case
    for case in (baseline, ceiling, latency, throughput, repeated, stages, tenfold, commands, neighbourhoods)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", nargs="+", action="append", type=Path, required=True, metavar="PATH")
    parser.add_argument("--source", type=Path, help="what the first DIR was built from; `tenfold` needs it")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--seconds", type=int, default=4, help="of each run of wrk")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="measured beside one worker")
    given = parser.parse_args()
    sets = [Data(directory, distinct_questions(files)) for directory, *files in given.data]
    run = Run(sets, given.source, given.seconds, given.workers)
    print("| case | measured | that is |\n|---|---|---|")
    for name in given.cases:
        CASES[name](run)


if __name__ == "__main__":
    main()
