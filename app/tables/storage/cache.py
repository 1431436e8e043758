"""Each entity's edges, kept in Redis if there is one and otherwise in the process."""

from collections.abc import Iterable
from typing import Protocol

from cachetools import LRUCache

from app.settings import Settings
from app.tables.facts import Facts
from app.tables.neighbourhood import Neighbourhood
from app.tables.table import Ints

HUB_DEGREE = 10_000  # above this, moving the edges costs far more than reading the mapped index
_BYTES_PER_ENTRY = 400  # what Python spends on an entry beside its numbers


class Store(Protocol):
    def get(self, version: str, entities: list[int]) -> dict[int, Ints]: ...

    def put(self, version: str, edges: dict[int, Ints]) -> None: ...


class LocalStore:
    def __init__(self, max_bytes: int) -> None:
        self._edges: LRUCache[tuple[str, int], Ints] = LRUCache(max_bytes, _size)

    def get(self, version: str, entities: list[int]) -> dict[int, Ints]:
        return {
            entity: self._edges[version, entity] for entity in entities if (version, entity) in self._edges
        }

    def put(self, version: str, edges: dict[int, Ints]) -> None:
        for entity, stretch in edges.items():
            if _size(stretch) <= self._edges.maxsize:
                self._edges[version, entity] = stretch.copy()  # a view would keep a replaced index alive


def _size(edges: Ints) -> int:
    return edges.nbytes + _BYTES_PER_ENTRY


class NeighbourhoodCache:
    """Not thread-safe, like the pipeline that holds it."""

    def __init__(self, settings: Settings) -> None:
        self._store: Store | None = None
        if settings.cache and settings.redis_url:
            from app.tables.storage.redis_store import RedisStore  # spares a start without Redis its import

            self._store = RedisStore(settings)
        elif settings.cache:
            self._store = LocalStore(settings.cache_mb * 2**20)

    def around(self, facts: Facts, entities: Iterable[int]) -> Neighbourhood:
        return self.around_each(facts, [entities])[0]

    def around_each(self, facts: Facts, groups: Iterable[Iterable[int]]) -> list[Neighbourhood]:
        """A neighbourhood for each question of a batch, from one call to the store.

        `cached` says that the store had every entity but the hubs, which it never holds.
        """
        own = [{entity: facts.edges(entity) for entity in group} for group in groups]
        if self._store is None:
            return [Neighbourhood(facts, edges) for edges in own]
        stretches = (item for edges in own for item in edges.items())
        wanted = {entity: stretch for entity, stretch in stretches if stretch.shape[1] <= HUB_DEGREE}
        found = self._store.get(facts.version, [*wanted]) if wanted else {}
        if missed := {entity: stretch for entity, stretch in wanted.items() if entity not in found}:
            self._store.put(facts.version, missed)
        neighbourhoods = []
        for edges in own:
            hits = {entity: found[entity] for entity in edges if entity in found}
            cached = 0 < len(hits) == len(edges.keys() & wanted.keys())
            neighbourhoods.append(Neighbourhood(facts, edges | hits, cached))
        return neighbourhoods
