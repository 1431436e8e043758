"""Subgraphs in Redis or Redis Cluster. Any fault is a miss, so Redis can slow an answer but not change it."""

import logging
import threading
import time
import zlib
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from redis import Redis, RedisCluster
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.exceptions import RedisClusterException, RedisError
from redis.retry import Retry

from app.errors import InputError
from app.tables.storage.subgraph import Key, Subgraph
from app.settings import Settings

RETRY_SECONDS = 1.0
_FAULTS = (RedisError, RedisClusterException, OSError)

logger = logging.getLogger(__name__)


def _name(key: Key) -> str:
    return "tsqa:{}:{}:{}".format(*key)


def _checksum(key: Key, payload: bytes) -> bytes:
    """Covers the key too, so that a sound value under the wrong key is garbage as well."""
    return zlib.crc32(payload, zlib.crc32(_name(key).encode())).to_bytes(4)


def _pack(key: Key, subgraph: Subgraph) -> bytes:
    """A checksum, then as int32: the number of entities, they, their degrees and all their edges."""
    head = [len(subgraph), *subgraph, *(edges.shape[1] for edges in subgraph.values())]
    payload = np.array(head, "<i4").tobytes() + np.hstack(list(subgraph.values()), dtype="<i4").tobytes()
    return _checksum(key, payload) + payload


def _unpack(key: Key, value: bytes | None) -> Subgraph | None:
    if not value or value[:4] != _checksum(key, value[4:]):
        return None
    numbers = np.frombuffer(value, "<i4", offset=4)
    end_of_head = 1 + 2 * int(numbers[0])
    entities, degrees = numbers[1:end_of_head].reshape(2, -1).tolist()
    edges = numbers[end_of_head:].reshape(2, -1)
    stretches = pairwise(accumulate(degrees, initial=0))
    return {entity: edges[:, low:high] for entity, (low, high) in zip(entities, stretches, strict=True)}


class RedisStore:
    """After a fault, questions go past Redis until a background thread has reached it again."""

    def __init__(self, settings: Settings) -> None:
        self._url = str(settings.redis_url)
        try:
            parse_url(self._url)
        except ValueError:
            raise InputError("TSQA_REDIS_URL must look like redis://host:6379/0.") from None
        self._ttl = settings.redis_ttl_seconds
        self._timeout = settings.redis_timeout_seconds
        self._client: Redis | RedisCluster | None = None
        self._retry_at = 0.0
        self._failing = False
        self._connect()

    def get(self, keys: list[Key]) -> dict[Key, Subgraph]:
        client = self._client
        if client is None:
            if time.monotonic() >= self._retry_at:
                self._retry_at = float("inf")
                threading.Thread(target=self._connect, name="redis", daemon=True).start()
            return {}
        fetch = client.mget_nonatomic if isinstance(client, RedisCluster) else client.mget
        try:
            values: Any = fetch([_name(key) for key in keys])
        except _FAULTS as fault:
            self._give_up(fault)
            return {}
        return {key: found for key, value in zip(keys, values, strict=True) if (found := _unpack(key, value))}

    def put(self, subgraphs: dict[Key, Subgraph]) -> None:
        if self._client is None:
            return
        try:
            commands = self._client.pipeline(transaction=False)
            for key, subgraph in subgraphs.items():
                commands.set(_name(key), _pack(key, subgraph), ex=self._ttl)
            commands.execute(raise_on_error=False)  # a full Redis refuses writes but still serves reads
        except _FAULTS as fault:
            self._give_up(fault)

    def _connect(self) -> None:
        options: dict[str, Any] = {
            "socket_timeout": self._timeout,
            "socket_connect_timeout": self._timeout,
            "retry": Retry(NoBackoff(), 0),
            "protocol": 2,
        }
        try:
            node = Redis.from_url(self._url, **options)
            about: Any = node.info("cluster")
            if about.get("cluster_enabled"):
                cluster = RedisCluster.from_url(self._url, **options)
                cluster.ping(target_nodes=RedisCluster.PRIMARIES)  # so that no question meets a hung node
                self._client = cluster
            else:
                self._client = node
        except _FAULTS as fault:
            self._give_up(fault)
        else:
            self._failing = False
            logger.info("Neighbourhoods are cached in Redis.")

    def _give_up(self, fault: Exception) -> None:
        if not self._failing:
            logger.warning("Redis failed (%s); reading the local index until it is back.", fault)
        self._client, self._failing = None, True
        self._retry_at = time.monotonic() + RETRY_SECONDS
