import shutil

import httpx
import pytest

from app.cli.demo import ALIASES, FACTS
from app.tables.building import Options, build
from benchmarks.processes import RedisServer, Server
from tests.service.demo import with_the_parser_exported

KEY = "a-key-for-tests"


class Service(Server):
    """A real `tsqa serve` with a client. Every request takes a new connection, and so any worker."""

    def __init__(self, source, workers=1, **settings):
        super().__init__(source, workers, **{"reload_seconds": 0.05, "redis_timeout_seconds": 2} | settings)
        self.source, self.key = source, settings.get("api_key")
        headers = {"Connection": "close"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        self.http = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def answers(self, question, **fields):
        reply = self.http.post("/ask", json={"question": question, **fields}).raise_for_status().json()
        return [answer["value"] for answer in reply["answers"]]

    def unlock(self):
        self.http.headers["Authorization"] = f"Bearer {self.secret()}"

    def metric(self, prefix):
        lines = self.http.get("/metrics").text.splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(prefix))


@pytest.fixture(scope="session")
def serve():
    return Service


@pytest.fixture(scope="session")
def new_demo(tmp_path_factory):
    def built():
        path = tmp_path_factory.mktemp("demo") / "model"
        build(FACTS, path, Options(aliases=ALIASES))
        return path

    return built


@pytest.fixture(scope="session")
def open_service(new_demo):
    """One worker, no key, tight limits."""
    with Service(new_demo(), max_question_length=200, max_body_bytes=5000, max_batch=40) as service:
        yield service


@pytest.fixture(scope="session")
def keyed_service(new_demo):
    with Service(new_demo(), workers=2, api_key=KEY) as service:
        yield service


@pytest.fixture
def scratch_cache(tmp_path):
    """A cache folder of the test's own, in which the parser need not be exported again."""
    return with_the_parser_exported(tmp_path / "cache")


@pytest.fixture
def new_redis():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed (apt-get install redis-server)")
    return RedisServer
