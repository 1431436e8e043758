"""One thread that works through what has arrived, in batches, and never waits for more."""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    def __init__(self, work: Callable[[list[Item]], list[Result]], size: int) -> None:
        self._work = work
        self._size = size
        self._jobs: SimpleQueue[tuple[list[Item], asyncio.Future[list[Result]]]] = SimpleQueue()
        threading.Thread(target=self._run, name="pipeline", daemon=True).start()

    def submit(self, items: list[Item]) -> asyncio.Future[list[Result]]:
        """Call it from one event loop only."""
        future = asyncio.get_running_loop().create_future()
        self._jobs.put((items, future))
        return future

    def _run(self) -> None:
        while True:
            self._run_batch()  # a call, so that no error's traceback keeps a replaced model while this waits

    def _run_batch(self) -> None:
        jobs = [self._jobs.get()]
        count = len(jobs[0][0])
        while count < self._size and not self._jobs.empty():
            jobs.append(self._jobs.get())
            count += len(jobs[-1][0])
        outcomes = self._attempt([items for items, _ in jobs])
        futures = [future for _, future in jobs]
        # One wake-up for the whole batch: each one is a system call and a fight for the GIL.
        if not (loop := futures[0].get_loop()).is_closed():
            loop.call_soon_threadsafe(self._settle, futures, outcomes)

    def _attempt(self, jobs: list[list[Item]]) -> list[list[Result] | Exception]:
        try:
            results = iter(self._work([item for items in jobs for item in items]))
            return [[next(results) for _ in items] for items in jobs]
        except Exception as error:
            # Tried again one by one, so that a request never fails for its neighbour's fault.
            return [error] if len(jobs) == 1 else [self._attempt([items])[0] for items in jobs]

    @staticmethod
    def _settle(
        futures: list[asyncio.Future[list[Result]]], outcomes: list[list[Result] | Exception]
    ) -> None:
        for future, outcome in zip(futures, outcomes, strict=True):
            if future.cancelled():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)
