"""The real server around an application with no model, whose start the test holds up or lets go."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from benchmarks.processes import HOST, environment, free_port, wait_until

SERVER = """
import os, sys, time, types
from pathlib import Path
from starlette.applications import Starlette
from app.api.server import run_server
from app.errors import ModelError
from app.settings import Settings

def create_app(folder, *_):
    (folder / f"loading-{os.getpid()}").touch()
    while not (folder / "go").exists():
        time.sleep(0.02)
    if message := (folder / "go").read_text():
        raise ModelError(message)
    return Starlette()

sys.modules["app.api.application"] = types.SimpleNamespace(create_app=create_app)
if __name__ == "__main__":
    run_server(Path(__file__).parent, Settings())
"""


class Started:
    def __init__(self, folder, workers):
        self.folder, self.workers, self.port = folder, workers, free_port()
        (folder / "server.py").write_text(SERVER)
        env = environment({"port": self.port, "workers": workers})
        env |= {"PYTHONPATH": str(Path(__file__).parents[2]), "TMPDIR": str(folder)}
        with (folder / "log").open("w") as log:
            command = [sys.executable, folder / "server.py"]
            self.process = subprocess.Popen(command, env=env, stderr=log, start_new_session=True)

    def loading(self):
        wait_until(lambda: len(list(self.folder.glob("loading-*"))) == self.workers)

    def go(self, failure=""):
        (self.folder / "draft").write_text(failure)
        (self.folder / "draft").replace(self.folder / "go")

    def serving(self):
        self.go()
        wait_until(lambda: self.log().count("Application startup complete") == self.workers)

    def log(self):
        return (self.folder / "log").read_text()

    def port_is_free(self):
        with suppress(OSError), socket.socket() as probe:
            probe.bind((HOST, self.port))
            return True


@pytest.fixture
def start(tmp_path):
    servers = []
    yield lambda workers: servers.append(Started(tmp_path, workers)) or servers[-1]
    for server in servers:
        with suppress(ProcessLookupError):
            os.killpg(server.process.pid, signal.SIGKILL)
        server.process.wait()


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("stage", [Started.loading, Started.serving])
def test_sigterm_is_a_clean_exit_at_any_stage(start, workers, stage):
    server = start(workers)
    stage(server)
    server.process.terminate()
    assert server.process.wait(50) == 0
    assert server.port_is_free()
    assert "Traceback" not in server.log()
    assert not list(server.folder.glob("tsqa-*"))


def test_sigterm_does_not_wait_for_a_worker_that_cannot_answer_its_health_check(start):
    server = start(2)
    server.loading()
    workers = [psutil.Process(int(path.name.split("-")[1])) for path in server.folder.glob("loading-*")]
    for worker in workers:
        worker.suspend()
    with suppress(subprocess.TimeoutExpired):
        server.process.wait(1)  # until the next check has begun
    server.process.terminate()
    for worker in workers:
        worker.kill()
    assert server.process.wait(50) == 0


@pytest.mark.parametrize("stage", [Started.loading, Started.serving])
def test_workers_leave_when_their_parent_is_killed(start, stage):
    server = start(2)
    stage(server)
    assert not server.port_is_free()
    server.process.kill()
    wait_until(server.port_is_free)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failed_start_keeps_its_message(start, workers):
    server = start(workers)
    server.go("The parser is missing.")
    assert server.process.wait(50) == 1
    assert server.log().endswith("ModelError: The parser is missing.\n")
