"""How fast the machine is now, since a shared one drifts by more than a soak's headroom."""

import asyncio
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from functools import cache
from multiprocessing import get_context
from pathlib import Path

from app.answering.query import Query
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.storage.directory import ModelDirectory

_QUESTIONS, _RECENT = 4, 9
_PAUSE = 0.5


@cache
def _pipeline(directory: Path) -> Pipeline:
    return Pipeline(ModelDirectory(directory).facts(), Settings())


def _seconds_for(directory: Path, questions: list[str]) -> float:
    pipeline, started = _pipeline(directory), time.thread_time()
    for question in questions:
        pipeline.read([Query(question, date(2025, 1, 1))])
    return time.thread_time() - started


class Pace:
    """Times fixed work in a process of its own, so a server that slows down does not ease its own load."""

    def __init__(self) -> None:
        self._seconds: list[float] = []
        self._usual = 0.0
        self.history: list[float] = []

    @property
    def now(self) -> float:
        """1 until `settle`, and for the speed that the machine had until then."""
        return self.history[-1] if self.history else 1

    async def watch(self, directory: Path, questions: list[str]) -> None:
        loop = asyncio.get_running_loop()
        with ProcessPoolExecutor(1, get_context("spawn")) as timer:
            while True:
                seconds = await loop.run_in_executor(timer, _seconds_for, directory, questions[:_QUESTIONS])
                self._seconds.append(seconds)
                if self._usual:
                    self.history.append(self._usual / statistics.median(self._seconds[-_RECENT:]))
                await asyncio.sleep(_PAUSE)

    async def warm_up(self) -> None:
        while len(self._seconds) < 2:
            await asyncio.sleep(_PAUSE)
        self._seconds.clear()

    def settle(self) -> None:
        self._usual = statistics.median(self._seconds)
