"""Edges in Redis or Redis Cluster. Any fault is a miss, so Redis can slow an answer but not change it."""

import logging
import threading
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np
from redis import ConnectionPool, Redis, RedisCluster
from redis.backoff import NoBackoff
from redis.connection import to_bool
from redis.exceptions import RedisClusterException, RedisError, ResponseError
from redis.retry import Retry

from app.errors import InputError
from app.settings import Settings
from app.tables.table import Ints

RETRY_SECONDS = 1.0
_FAULTS = (RedisError, RedisClusterException, OSError)  # a TimeoutError is an OSError

logger = logging.getLogger(__name__)


def _name(version: str, entity: int) -> str:
    return f"tsqa:{version}:{entity}"


def _checksum(name: str, payload: bytes) -> bytes:
    """Covers the key too, so that a sound value under the wrong key is garbage as well."""
    return zlib.crc32(payload, zlib.crc32(name.encode())).to_bytes(4)


def _pack(name: str, edges: Ints) -> bytes:
    payload = edges.astype("<i4", copy=False).tobytes()
    return _checksum(name, payload) + payload


def _is_sound(name: str, value: object) -> bool:
    return isinstance(value, bytes) and value[:4] == _checksum(name, value[4:])


def _usable_url(url: str, options: dict[str, Any]) -> str:
    """A URL is often shared with other programs. Its `ssl` is honoured, and `options` outrank the rest."""
    address, _, query = url.partition("?")
    given = {name: value for name, value in parse_qsl(query) if name not in options}
    if to_bool(given.pop("ssl", None)):
        address = address.replace("redis://", "rediss://", 1)
    url = f"{address}?{urlencode(given)}"
    try:
        # Checks the options, and connects to nothing.
        ConnectionPool.from_url(url, **options).make_connection()
    except (ValueError, TypeError, RedisError):
        among = f" Check its options: {', '.join(given)}." if given else ""
        raise InputError(f"TSQA_REDIS_URL must look like redis://host:6379/0.{among}") from None
    return url


class RedisStore:
    """After a fault, questions go past Redis until a background thread has reached it again."""

    def __init__(self, settings: Settings) -> None:
        self._ttl = settings.redis_ttl_seconds
        self._timeout = settings.redis_timeout_seconds
        self._options: dict[str, Any] = {
            "socket_timeout": self._timeout,
            "socket_connect_timeout": self._timeout,
            "retry": Retry(NoBackoff(), 0),
            "retry_on_timeout": False,
            "protocol": 2,
            "decode_responses": False,
        }
        self._url = _usable_url(str(settings.redis_url), self._options)
        self._cluster_thread = ThreadPoolExecutor(1, "redis-cluster")
        self._client: Redis | RedisCluster | None = None
        self._retry_at = 0.0
        self._failing = False
        self._connect()

    def get(self, version: str, entities: list[int]) -> dict[int, Ints]:
        client = self._client
        if client is None:
            if time.monotonic() >= self._retry_at:
                self._retry_at = float("inf")
                threading.Thread(target=self._connect, name="redis", daemon=True).start()
            return {}
        names = [_name(version, entity) for entity in entities]
        fetch = client.mget_nonatomic if isinstance(client, RedisCluster) else client.mget
        values = self._attempt(lambda: fetch(names)) or []
        return {
            entity: np.frombuffer(value, "<i4", offset=4).reshape(2, -1)
            for entity, name, value in zip(entities, names, values, strict=False)
            if _is_sound(name, value)
        }

    def put(self, version: str, edges: dict[int, Ints]) -> None:
        if (client := self._client) is None:
            return

        def store() -> None:
            commands = client.pipeline(transaction=False)
            for entity, stretch in edges.items():
                name = _name(version, entity)
                commands.set(name, _pack(name, stretch), ex=self._ttl)
            commands.execute(raise_on_error=False)  # a full Redis refuses writes but still serves reads

        self._attempt(store)

    def _attempt(self, call: Callable[[], Any]) -> Any:
        try:
            if isinstance(self._client, RedisCluster):
                # After a timeout its client sleeps and asks every node again, which no question waits for.
                return self._cluster_thread.submit(call).result(self._timeout)
            return call()
        except _FAULTS as fault:
            self._give_up(fault)
            return None

    def _connect(self) -> None:
        try:
            node = Redis.from_url(self._url, **self._options)
            if _is_in_cluster(node):
                cluster = RedisCluster.from_url(self._url, **self._options)
                cluster.ping(target_nodes=RedisCluster.PRIMARIES)  # so that no question meets a hung node
                self._cluster_thread.submit(int).result()  # nor a call that is still hanging
                self._client = cluster
            else:
                node.mget([_name("", 0)])  # the one command that reading needs
                self._client = node
        except _FAULTS as fault:
            self._give_up(fault)
        else:
            self._failing = False
            logger.info("Neighbourhoods are cached in Redis.")

    def _give_up(self, fault: Exception) -> None:
        if not self._failing:
            logger.warning("Redis failed (%r); reading the local index until it is back.", fault)
        self._client, self._failing = None, True
        self._retry_at = time.monotonic() + RETRY_SECONDS


def _is_in_cluster(node: Redis) -> bool:
    """Asks with the command that a cluster's client needs anyway, as an ACL may forbid INFO."""
    try:
        node.execute_command("CLUSTER SLOTS")
    except ResponseError:
        return False
    return True
