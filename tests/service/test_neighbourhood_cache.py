import shutil
from contextlib import ExitStack
from functools import partial
from threading import Event

import pytest
from redis import Redis, RedisCluster

from app.api.examples import NEW_FACTS, QUESTION
from app.errors import InputError
from app.settings import Settings
from app.tables.building import facts_from_triples
from app.tables.storage import cache, redis_store
from app.tables.storage.cache import NeighbourhoodCache
from benchmarks.processes import HOST, free_port, wait_until

PAIRS = ["AB", "BC", "CD", "AH", *(f"H{n}" for n in range(9))]
NAMES = "012345678ABCDH"


def facts_of(pairs):
    return facts_from_triples([(a, "knows", b, "2000", "2001") for a, b in pairs])


FACTS = facts_of(PAIRS)


def around(neighbourhoods, names, facts=FACTS):
    """Whose edges came, and whether from the cache. The edges must be the index's own."""
    found = neighbourhoods.around(facts, map(facts.entity_number, names))
    assert all(edges.tolist() == facts.edges(entity).tolist() for entity, edges in found.edges.items())
    return "".join(sorted(facts.labels[entity] for entity in found.edges)), found.cached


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


def test_edges_are_read_once_and_then_cached(new_cache):
    neighbourhoods = new_cache()
    assert [around(neighbourhoods, "A") for _ in range(2)] == [("A", False), ("A", True)]
    assert [around(neighbourhoods, "AD") for _ in range(2)] == [("AD", False), ("AD", True)]


def test_another_version_of_the_facts_shares_nothing(new_cache):
    neighbourhoods = new_cache()
    around(neighbourhoods, "A")
    assert around(neighbourhoods, "A", facts_of([*PAIRS, "AD"])) == ("A", False)


def test_a_batch_is_fetched_in_one_call(redis):
    neighbourhoods, client = cache_in(redis), Redis.from_url(redis.url)
    around(neighbourhoods, "ABC")
    client.config_resetstat()
    groups = [map(FACTS.entity_number, names) for names in ("AB", "BC", "CD", "")]
    assert [found.cached for found in neighbourhoods.around_each(FACTS, groups)] == [True, True, False, False]
    assert client.info("commandstats")["cmdstat_mget"]["calls"] == 1


@pytest.mark.parametrize("query", ["decode_responses=True", "ssl=false", "protocol=3&client_name=tsqa"])
def test_options_that_other_programs_need_in_the_url_do_no_harm(redis, query):
    neighbourhoods = NeighbourhoodCache(Settings(redis_url=f"{redis.url}?{query}", redis_timeout_seconds=2))
    assert [around(neighbourhoods, "A") for _ in range(2)] == [("A", False), ("A", True)]


def test_ssl_in_the_url_never_falls_back_to_plain_text(redis):
    neighbourhoods = NeighbourhoodCache(Settings(redis_url=f"{redis.url}?ssl=true"))
    assert [around(neighbourhoods, "A") for _ in range(2)] == [("A", False)] * 2
    assert not Redis.from_url(redis.url).keys()


def test_an_unknown_option_in_the_url_is_named_without_the_password(redis):
    with pytest.raises(
        InputError, match=r"^TSQA_REDIS_URL must look like redis://host:6379/0. [^@]* colour\.$"
    ):
        NeighbourhoodCache(Settings(redis_url=f"redis://:secret@{HOST}:{redis.port}?colour=red"))


def test_an_acl_needs_to_allow_only_reading_and_writing(redis):
    Redis.from_url(redis.url).execute_command(
        "ACL", "SETUSER", "tsqa", "on", ">pw", "~tsqa:*", "+mget", "+set"
    )
    url = redis.url.replace("//", "//tsqa:pw@")
    neighbourhoods = NeighbourhoodCache(Settings(redis_url=url, redis_timeout_seconds=2))
    assert [around(neighbourhoods, "A") for _ in range(2)] == [("A", False), ("A", True)]


def test_nothing_is_cached_when_caches_are_off(new_cache):
    neighbourhoods = new_cache(cache=False)
    assert [around(neighbourhoods, "A") for _ in range(2)] == [("A", False)] * 2


def test_redis_holds_expiring_keys_and_no_hubs(redis, monkeypatch):
    monkeypatch.setattr(cache, "HUB_DEGREE", 5)
    assert around(cache_in(redis, redis_ttl_seconds=900), "AH") == ("AH", False)
    client = Redis.from_url(redis.url)
    (key,) = client.keys()
    assert key.decode() == f"tsqa:{FACTS.version}:{FACTS.entity_number('A')}"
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


@pytest.fixture
def cluster(new_redis):
    with ExitStack() as stack:
        buses = [str(free_port()) for _ in range(2)]
        nodes = [
            stack.enter_context(new_redis("--cluster-enabled", "yes", "--cluster-port", b)) for b in buses
        ]
        clients = [Redis.from_url(node.url) for node in nodes]
        for half, client in enumerate(clients):
            client.execute_command("CLUSTER", "ADDSLOTSRANGE", 8192 * half, 8192 * half + 8191)
        clients[0].execute_command("CLUSTER", "MEET", HOST, nodes[1].port, buses[1])
        yield nodes


def test_a_cluster_is_found_from_one_node_and_may_lose_another(cluster):
    first, second = map(cache_in, cluster)
    wait_until(lambda: around(first, NAMES)[1])
    wait_until(lambda: around(second, NAMES)[1])
    assert all(Redis.from_url(node.url).dbsize() for node in cluster)
    cluster[1].stop()
    assert [around(first, NAMES) for _ in range(2)] == [(NAMES, False)] * 2
    cluster[1].start()
    wait_until(lambda: around(first, NAMES)[1])


def test_no_question_waits_for_a_cluster_client_that_is_still_trying(cluster, monkeypatch):
    neighbourhoods, released = cache_in(cluster[0], redis_timeout_seconds=0.2), Event()
    wait_until(lambda: around(neighbourhoods, NAMES)[1])
    with monkeypatch.context() as patch:
        patch.setattr(RedisCluster, "mget_nonatomic", lambda *_: released.wait(60) or released.set())
        assert (around(neighbourhoods, NAMES), released.is_set()) == ((NAMES, False), False)
    released.set()
    wait_until(lambda: around(neighbourhoods, NAMES)[1])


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
