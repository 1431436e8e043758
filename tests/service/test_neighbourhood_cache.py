import shutil
from contextlib import ExitStack
from functools import partial

import pytest
from redis import Redis

from app.api.examples import NEW_FACTS, QUESTION
from app.tables import cache, redis_store
from app.tables.building import graph_from_rows
from app.tables.storage.cache import NeighbourhoodCache
from app.settings import Settings
from benchmarks.processes import HOST, free_port, wait_until

PAIRS = ["AB", "BC", "CD", "AH", *(f"H{n}" for n in range(9))]


def graph_of(pairs):
    return graph_from_rows([(a, "knows", b, "2000", "2001") for a, b in pairs])


GRAPH = graph_of(PAIRS)


def around(neighbourhoods, names, hops=1, graph=GRAPH):
    """Whose edges came, and whether from the cache. The edges must be the graph's own."""
    found = neighbourhoods.around(graph, map(graph.entity_number, names), hops)
    assert all(edges.tolist() == graph.edges(entity).tolist() for entity, edges in found.edges.items())
    return "".join(sorted(graph.labels[entity] for entity in found.edges)), found.cached


def cache_in(redis, **settings):
    return NeighbourhoodCache(Settings(redis_url=redis.url, **{"redis_timeout_seconds": 2} | settings))


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(redis_store, "RETRY_SECONDS", 0.02)


@pytest.fixture
def redis(new_redis):
    with new_redis() as server:
        yield server


@pytest.fixture(params=["process", "redis"])
def new_cache(request):
    if request.param == "process":
        return lambda **settings: NeighbourhoodCache(Settings(**settings))
    return partial(cache_in, request.getfixturevalue("redis"))


@pytest.mark.parametrize(("hops", "reached"), [(1, "A"), (2, "ABH"), (3, "012345678ABCH")])
def test_a_subgraph_is_cut_once_and_then_cached(new_cache, hops, reached):
    neighbourhoods = new_cache()
    assert around(neighbourhoods, "A", hops) == (reached, False)
    assert around(neighbourhoods, "A", hops) == (reached, True)
    assert not around(neighbourhoods, "AD", hops)[1]
    assert not around(neighbourhoods, "A", hops + 1)[1]


def test_another_version_of_the_graph_shares_nothing(new_cache):
    neighbourhoods = new_cache()
    around(neighbourhoods, "A")
    assert around(neighbourhoods, "A", graph=graph_of([*PAIRS, "AD"])) == ("A", False)


def test_the_size_limit_leaves_out_the_largest_neighbours(new_cache):
    assert around(new_cache(max_subgraph=5), "A", 2) == ("AB", False)


def test_nothing_is_cached_when_caches_are_off(new_cache):
    neighbourhoods = new_cache(cache=False)
    assert [around(neighbourhoods, "A") for _ in range(2)] == [("A", False)] * 2


def test_redis_holds_expiring_keys_and_no_hubs(redis, monkeypatch):
    monkeypatch.setattr(cache, "HUB_DEGREE", 5)
    assert around(cache_in(redis, redis_ttl_seconds=900), "AH") == ("AH", False)
    client = Redis.from_url(redis.url)
    (key,) = client.keys()
    assert key.decode() == f"tsqa:{GRAPH.version}:1:{GRAPH.entity_number('A')}"
    assert 0 < client.ttl(key) <= 900


@pytest.mark.parametrize("garbage", ["noise", "empty", "cut short", "swapped", "wrong type"])
def test_garbage_in_redis_is_ignored_and_replaced(redis, garbage):
    neighbourhoods, client = cache_in(redis), Redis.from_url(redis.url)
    around(neighbourhoods, "AB")
    key, other = client.keys()
    values = {
        "noise": b"\x01" * 44,
        "empty": b"",
        "cut short": client.get(key)[:-4],
        "swapped": client.get(other),
    }
    client.delete(key)
    client.set(key, values[garbage]) if garbage in values else client.lpush(key, "x")
    assert around(neighbourhoods, "AB") == ("AB", False)
    assert around(neighbourhoods, "AB") == ("AB", True)


@pytest.mark.parametrize(("fail", "mend"), [("stop", "start"), ("freeze", "thaw")])
@pytest.mark.parametrize("from_the_start", [False, True])
def test_the_cache_goes_past_a_failed_redis_and_comes_back(redis, fail, mend, from_the_start):
    if from_the_start:
        getattr(redis, fail)()
    neighbourhoods = cache_in(redis, redis_timeout_seconds=0.1)
    around(neighbourhoods, "A")
    if not from_the_start:
        getattr(redis, fail)()
    assert [around(neighbourhoods, "B") for _ in range(3)] == [("B", False)] * 3
    getattr(redis, mend)()
    wait_until(lambda: around(neighbourhoods, "B") == ("B", True))


def test_a_full_redis_still_serves_what_it_has(redis):
    neighbourhoods, client = cache_in(redis), Redis.from_url(redis.url)
    around(neighbourhoods, "A")
    client.config_set("maxmemory", 1)
    assert [around(neighbourhoods, name) for name in "BBA"] == [("B", False), ("B", False), ("A", True)]
    client.config_set("maxmemory", 0)
    assert [around(neighbourhoods, "B") for _ in range(2)] == [("B", False), ("B", True)]


def test_a_cluster_is_found_from_one_node_and_may_lose_another(new_redis):
    with ExitStack() as stack:
        buses = [str(free_port()) for _ in range(2)]
        nodes = [
            stack.enter_context(new_redis("--cluster-enabled", "yes", "--cluster-port", b)) for b in buses
        ]
        clients = [Redis.from_url(node.url) for node in nodes]
        for half, client in enumerate(clients):
            client.execute_command("CLUSTER", "ADDSLOTSRANGE", 8192 * half, 8192 * half + 8191)
        clients[0].execute_command("CLUSTER", "MEET", HOST, nodes[1].port, buses[1])
        first, second = cache_in(nodes[0]), cache_in(nodes[1])
        names = "012345678ABCDH"
        wait_until(lambda: around(first, names)[1])
        wait_until(lambda: around(second, names)[1])
        assert all(client.dbsize() for client in clients)
        nodes[1].stop()
        assert [around(first, names) for _ in range(2)] == [(names, False)] * 2
        nodes[1].start()
        wait_until(lambda: around(first, names)[1])


def test_a_replica_uses_what_the_writer_cached_and_takes_up_a_copy_of_its_edits(
    serve, new_demo, redis, tmp_path
):
    original = new_demo()
    copy = shutil.copytree(original, tmp_path / "copy")
    settings = {"redis_url": redis.url, "api_key": "key"}
    with serve(original, **settings) as writer, serve(copy, read_only=True, **settings) as replica:
        client = Redis.from_url(redis.url)
        client.flushall()
        assert writer.answers(QUESTION) == ["George W. Bush"]
        client.config_resetstat()
        assert replica.answers(QUESTION) == ["George W. Bush"]
        assert client.info()["keyspace_hits"] > 0 == client.info()["keyspace_misses"]
        assert replica.http.get("/explain", params={"question": QUESTION}).json()["subgraph"]["cached"]

        redis.stop()
        assert replica.answers(QUESTION, limit=5) == ["George W. Bush"]

        assert replica.http.post("/facts", json=NEW_FACTS).status_code == 403
        writer.http.post("/facts", json=NEW_FACTS).raise_for_status()
        shutil.copy(original / "edits.sqlite", tmp_path)
        (tmp_path / "edits.sqlite").replace(copy / "edits.sqlite")
        assert replica.answers("Who was Mayor of Eastwick in 2022?") == ["Ada Quill"]
