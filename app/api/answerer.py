"""From queries to encoded replies: the reply cache, the queue and the pipeline's thread."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple

from cachetools import LRUCache
from fastapi import HTTPException

from app.algebra import Program
from app.answering.query import Moment, Query
from app.api import metrics
from app.api.batcher import Batcher
from app.api.cutting import MOST_BYTES, cut
from app.api.json_route import encode
from app.api.live import LiveModel, Version
from app.api.problems import RETRY_SOON
from app.pipeline import Pipeline
from app.settings import Settings

# The encoder gains little from more, and with more the event loop would idle while it runs.
BATCH_SIZE = 16
QUEUE_STRETCH = 8  # while a new model loads, so that the swap delays questions but refuses none
_BYTES_PER_ENTRY = 600  # what Python spends on a cached reply beside its text

Lookup = Callable[[Pipeline], object]


class Encoded(NamedTuple):
    content: bytes
    status: str
    version: Version
    size: int = 0


class Places:
    """A bounded queue's head count."""

    def __init__(self, count: int) -> None:
        self._count, self._taken = count, 0

    @contextmanager
    def taken(self, count: int = 1, stretch: int = 1) -> Iterator[None]:
        if self._taken >= self._count * stretch:
            raise HTTPException(503, "Too many requests are waiting (TSQA_MAX_QUEUE).", RETRY_SOON)
        self._taken += count
        try:
            yield
        finally:
            self._taken -= count


class Answerer:
    def __init__(self, model: LiveModel, settings: Settings) -> None:
        self._model = model
        self._batcher = Batcher(self._work, BATCH_SIZE)
        cache_bytes = settings.cache_mb * 2**20 if settings.cache else 0
        self._cache: LRUCache[Query, Encoded] = LRUCache(cache_bytes, lambda reply: reply.size)
        self._singles = Places(settings.max_queue)
        self._batches = Places(settings.max_queue)
        self._batch_turn = asyncio.Lock()

    async def answer(self, query: Query) -> bytes:
        return cut(self._recall(query) or self._remember(query, await self._queued(query)), MOST_BYTES)

    async def answer_all(self, queries: list[Query]) -> list[bytes]:
        """Only one slice of one batch is queued at a time, so that single questions get in between."""
        contents, room = [], MOST_BYTES
        with self._batches.taken(ceil(len(queries) / BATCH_SIZE)):
            for start in range(0, len(queries), BATCH_SIZE):
                async with self._batch_turn:
                    for content in await self._answer_slice(queries[start : start + BATCH_SIZE]):
                        contents.append(cut(content, room))
                        room -= len(contents[-1])
        return contents

    async def run(self, program: Program, as_of: Moment, limit: int) -> bytes:
        return cut(await self.look_up(lambda pipeline: pipeline.run(program, as_of, limit)), MOST_BYTES)

    async def look_up(self, lookup: Lookup) -> bytes:
        return (await self._queued(lookup)).content

    async def _queued(self, item: Query | Lookup) -> Encoded:
        with self._singles.taken(stretch=QUEUE_STRETCH if self._model.behind else 1):
            (reply,) = await self._batcher.submit([item])
        return reply

    async def _answer_slice(self, queries: list[Query]) -> list[bytes]:
        recalled = [self._recall(query) for query in queries]
        new = [query for query, content in zip(queries, recalled, strict=True) if content is None]
        fresh = map(self._remember, new, await self._batcher.submit([*new]))
        return [content or next(fresh) for content in recalled]

    def _recall(self, query: Query) -> bytes | None:
        reply = self._cache.get(query)
        if reply is None or not self._model.is_current(reply.version):
            return None
        metrics.questions(reply.status, "hit").inc()
        return reply.content

    def _remember(self, query: Query, reply: Encoded) -> bytes:
        metrics.questions(reply.status, "miss").inc()
        size = len(reply.content) + len(repr(query)) + _BYTES_PER_ENTRY
        if size <= self._cache.maxsize and not query.explain:  # its timings must be real
            self._cache[query] = reply._replace(size=size)
        return reply.content

    def _work(self, items: list[Query | Lookup]) -> list[Encoded]:
        """Runs on the pipeline's thread."""
        pipeline, version = self._model.caught_up()
        queries = [item for item in items if isinstance(item, Query)]
        if queries:
            metrics.batch_size.observe(len(queries))
        replies = iter(pipeline.answer(queries) if queries else ())
        encoded = []
        for item in items:
            if isinstance(item, Query):
                reply = next(replies)
                encoded.append(Encoded(encode(reply), reply["status"], version))
            else:
                encoded.append(Encoded(encode(item(pipeline)), "", version))
        return encoded
