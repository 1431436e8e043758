"""Each entity's m-hop subgraph, kept in Redis if there is one and otherwise in the process."""

from collections.abc import Iterable
from typing import Protocol

from cachetools import LRUCache

from app.embeddings.graph import Graph
from app.tables.neighbourhood import Neighbourhood
from app.tables.storage.subgraph import Key, Subgraph, cut_subgraph
from app.settings import Settings

HUB_DEGREE = 10_000  # above this, moving the edges costs far more than reading the mapped index
_BYTES_PER_ARRAY = 400  # what Python spends on an entry beside its numbers


class Store(Protocol):
    def get(self, keys: list[Key]) -> dict[Key, Subgraph]: ...

    def put(self, subgraphs: dict[Key, Subgraph]) -> None: ...


class LocalStore:
    def __init__(self, max_bytes: int) -> None:
        self._subgraphs: LRUCache[Key, Subgraph] = LRUCache(max_bytes, self._size)

    @staticmethod
    def _size(subgraph: Subgraph) -> int:
        return sum(edges.nbytes + _BYTES_PER_ARRAY for edges in subgraph.values())

    def get(self, keys: list[Key]) -> dict[Key, Subgraph]:
        return {key: self._subgraphs[key] for key in keys if key in self._subgraphs}

    def put(self, subgraphs: dict[Key, Subgraph]) -> None:
        for key, subgraph in subgraphs.items():
            if self._size(subgraph) <= self._subgraphs.maxsize:
                self._subgraphs[key] = subgraph


class NeighbourhoodCache:
    """Not thread-safe, like the pipeline that holds it."""

    def __init__(self, settings: Settings) -> None:
        self._max_edges = settings.max_subgraph
        self._store: Store | None = None
        if settings.cache and settings.redis_url:
            from app.tables.storage.redis_store import RedisStore  # spares a start without Redis its import

            self._store = RedisStore(settings)
        elif settings.cache:
            self._store = LocalStore(settings.cache_mb * 2**20)

    def around(self, graph: Graph, entities: Iterable[int], hops: int) -> Neighbourhood:
        """`cached` says that the cache had every entity but the hubs, which it never holds."""
        keys = [(graph.version, hops, entity) for entity in dict.fromkeys(entities)]
        wanted = [key for key in keys if graph.degree(key[2]) <= HUB_DEGREE] if self._store else []
        found = self._store.get(wanted) if self._store and wanted else {}
        fresh = {key: cut_subgraph(graph, key[2], hops, self._max_edges) for key in keys if key not in found}
        if self._store and len(found) < len(wanted):
            self._store.put({key: fresh[key] for key in wanted if key in fresh})
        edges: Subgraph = {}
        for subgraph in (*found.values(), *fresh.values()):
            edges.update(subgraph)
        return Neighbourhood(graph, edges, cached=0 < len(found) == len(wanted))
