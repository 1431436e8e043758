"""Steady load while Redis is stopped, frozen and restarted and the model is swapped; then a flood.

python -m benchmarks.soak DIR QUESTIONS... [--seconds 600] [--flood-seconds 20]

It works on a copy of DIR, and exits with 1 if the service did not hold.
"""

import argparse
import asyncio
import re
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from multiprocessing import get_context
from pathlib import Path

import orjson
import psutil
import uvloop

from app.tables.storage.directory import ModelDirectory
from app.tables.storage.overlay import editable
from benchmarks.load import distinct_questions
from benchmarks.processes import HOST, RedisServer, Server

QUESTIONS = 3000
CONNECTIONS = 8000  # a request that finds none free is counted as not sent
PEAK_CLIENTS = 32
ROUNDS = 4  # of faults
MEMORY_GROWTH = 1.1


def body(questions: list[str], number: int) -> bytes:
    """A new `limit` on each round gets past the reply cache, so that every request reaches Redis."""
    round_, place = divmod(number, len(questions))
    return orjson.dumps({"question": questions[place], "limit": 100 + round_ % 100, "as_of": "2025-01-01"})


@dataclass
class Tally:
    milliseconds: dict[str, list[float]] = field(default_factory=dict)  # by HTTP status
    faults: Counter[str] = field(default_factory=Counter)

    def show(self, name: str) -> None:
        for code, times in sorted(self.milliseconds.items()):
            times.sort()
            median, p99 = times[len(times) // 2], times[len(times) * 99 // 100]
            print(f"{name}: {len(times):,} of {code}, median {median:.1f} ms, p99 {p99:.0f} ms")
        print(f"{name}: faults {dict(self.faults) or 'none'}", flush=True)


class Client:
    """Sends at a set rate whether or not replies come. wrk cannot, and httpx is slower than the server."""

    def __init__(self, port: int, questions: list[str]) -> None:
        self._port, self._questions = port, questions
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._numbers = count()
        self._first_answers: dict[int, object] = {}

    async def run(self, per_second: float, seconds: float) -> Tally:
        tally, started = Tally(), time.perf_counter()
        waiting: set[asyncio.Task[None]] = set()
        for sent in range(int(per_second * seconds)):
            await asyncio.sleep(max(started + sent / per_second - time.perf_counter(), 0))
            if len(waiting) >= CONNECTIONS:
                tally.faults["not sent"] += 1
                continue
            waiting.add(task := asyncio.create_task(self._ask(next(self._numbers), tally)))
            task.add_done_callback(waiting.discard)
        print(f"offered {per_second * seconds / (time.perf_counter() - started):,.0f}/s")
        await asyncio.gather(*waiting)
        while self._idle:
            self._idle.pop()[1].close()
        return tally

    async def peak(self, seconds: float) -> float:
        """Measured with this client, since it shares the machine with the server and is heavier than wrk."""
        tally, deadline = Tally(), time.perf_counter() + seconds

        async def keep_asking() -> None:
            while time.perf_counter() < deadline:
                await self._ask(next(self._numbers), tally)

        await asyncio.gather(*(keep_asking() for _ in range(PEAK_CLIENTS)))
        return len(tally.milliseconds.get("200", ())) / seconds

    async def _ask(self, number: int, tally: Tally) -> None:
        started = time.perf_counter()
        try:
            head, content = await asyncio.wait_for(self._post(body(self._questions, number)), 30)
        except (OSError, EOFError):
            tally.faults["no reply"] += 1
            return
        code = head.split()[1]
        tally.milliseconds.setdefault(code, []).append(1000 * (time.perf_counter() - started))
        if code == "200":
            reply = orjson.loads(content)
            answer = reply["status"], reply["total"], [answer["value"] for answer in reply["answers"][:100]]
            if self._first_answers.setdefault(number % len(self._questions), answer) != answer:
                tally.faults["changed answer"] += 1
        elif code != "503" or "retry-after" not in head:
            tally.faults[f"status {code}"] += 1

    async def _post(self, content: bytes) -> tuple[str, bytes]:
        while self._idle and self._idle[-1][0].at_eof():
            self._idle.pop()[1].close()
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection(HOST, self._port)
        writer.write(
            b"POST /ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b" % (len(content), content)
        )
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        reply = await reader.readexactly(int(re.findall(r"content-length: (\d+)", head)[0]))
        self._idle.append((reader, writer))
        return head, reply


def publish_again(path: Path) -> None:
    directory = ModelDirectory(path)
    directory.replace_facts(editable(directory.facts()).built)


async def make_faults(server: Server, redis: RedisServer, directory: Path, seconds: float) -> list[float]:
    """Returns the server's memory at the end of each round."""
    megabytes = []
    with ProcessPoolExecutor(1, get_context("spawn")) as builder:
        steps: list[Callable[[], object]] = [
            lambda: builder.submit(publish_again, directory).result(),
            *(redis.stop, redis.start, redis.freeze, redis.thaw),
        ]
        for _ in range(ROUNDS):
            for step in steps:
                await asyncio.gather(asyncio.to_thread(step), asyncio.sleep(seconds / ROUNDS / len(steps)))
            megabytes.append(server.worker_megabytes())
    return megabytes


async def soak(directory: Path, questions: list[str], workers: int, seconds: int, flood_seconds: int) -> bool:
    with RedisServer() as redis, Server(directory, workers, redis_url=redis.url) as server:
        client = Client(server.port, questions)
        peak = await client.peak(min(seconds, 10))
        print(f"peak {peak:,.0f}/s")
        faults = make_faults(server, redis, directory, seconds)
        steady, megabytes = await asyncio.gather(client.run(0.8 * peak, seconds), faults)
        steady.show("80% of peak")
        swaps = server.log().count("Serving the new model")
        print(f"swaps {swaps}; MB after each round of faults {[round(size) for size in megabytes]}")
        (flood := await client.run(3 * peak, flood_seconds)).show("three times peak")
        (after := await client.run(0.5 * peak, min(flood_seconds, 5))).show("half of peak, afterwards")
    checks = {
        "no 5xx under faults": set(steady.milliseconds) == {"200"},
        "no changed answer or lost reply": not (steady.faults or flood.faults or after.faults),
        "every swap taken up": swaps == ROUNDS * workers,
        "flat memory": megabytes[-1] <= MEMORY_GROWTH * megabytes[1],
        "prompt 503s": statistics.median(flood.milliseconds.get("503", [float("inf")])) < 250,
        "recovery": set(after.milliseconds) == {"200"},
    }
    for name, held in checks.items():
        print(f"{'ok' if held else 'FAILED'}: {name}")
    return all(checks.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("directory", type=Path)
    parser.add_argument("questions", type=Path, nargs="+")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--flood-seconds", type=int, default=20)
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    this = psutil.Process()
    this.rlimit(psutil.RLIMIT_NOFILE, (this.rlimit(psutil.RLIMIT_NOFILE)[1],) * 2)  # a socket per request
    questions = distinct_questions(given.questions)[:QUESTIONS]
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(given.directory, Path(folder, "model")))
        held = uvloop.run(soak(copy, questions, given.workers, given.seconds, given.flood_seconds))
    sys.exit(0 if held else 1)


if __name__ == "__main__":
    main()
