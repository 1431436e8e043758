"""Real servers on loopback, for the benchmarks and the tests."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Self

import psutil

TSQA = str(Path(sys.executable).with_name("tsqa"))
HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still false after {seconds} s: {condition}")
        time.sleep(0.02)


def environment(settings: Mapping[str, object]) -> dict[str, str]:
    """This process's environment with these settings, and none of its own that would skew a run."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith("TSQA_") or k == "TSQA_CACHE_DIR"}
    return kept | {f"TSQA_{name.upper()}": str(value) for name, value in settings.items()}


class Listener:
    """A process that listens on `port` from `start` until `stop`."""

    def __init__(self, command: Sequence[str], port: int, settings: Mapping[str, object] = {}) -> None:
        self.port = port
        self.url = f"http://{HOST}:{port}"
        self._command = command
        self._environment = environment(settings)
        self._log = NamedTemporaryFile("ab")  # noqa: SIM115  (outlives restarts)
        self._printed = NamedTemporaryFile("ab")  # noqa: SIM115

    def start(self) -> None:
        started = time.perf_counter()
        self.process = subprocess.Popen(
            self._command, env=self._environment, stdout=self._printed, stderr=self._log
        )
        try:
            wait_until(self._listens, 300)  # the first start downloads and exports the encoder
        except BaseException:
            self.stop()
            raise
        self.start_seconds = time.perf_counter() - started

    def stop(self) -> None:
        self.process.send_signal(signal.SIGCONT)
        self.process.terminate()
        self.process.wait()

    def log(self) -> str:
        return Path(self._log.name).read_text()

    def printed(self) -> str:
        return Path(self._printed.name).read_text()

    def _listens(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"{self._command} ended:\n{self.printed()}{self.log()}")
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


class Server(Listener):
    """`tsqa serve`, which listens only once it is ready."""

    def __init__(self, source: Path | None, workers: int = 1, **settings: object) -> None:
        port = free_port()
        command = [
            TSQA,
            "serve",
            *([str(source)] if source else []),
            f"--port={port}",
            f"--workers={workers}",
        ]
        super().__init__(command, port, settings)
        self._workers = workers

    def _listens(self) -> bool:
        return super()._listens() and self.log().count("Application startup complete") >= self._workers

    def secret(self) -> str:
        """Of its last start."""
        return self.printed().rpartition("#secret=")[2].strip()

    def worker_megabytes(self) -> float:
        """The resident size of the largest process, with the pages that it shares."""
        parent = psutil.Process(self.process.pid)
        return max(process.memory_info().rss for process in (parent, *parent.children())) / 1e6


class RedisServer(Listener):
    def __init__(self, *options: str) -> None:
        port = free_port()
        self._folder = TemporaryDirectory()
        place = ["--bind", HOST, "--port", str(port), "--dir", self._folder.name, "--save", ""]
        super().__init__(["redis-server", *place, *options], port)
        self.url = f"redis://{HOST}:{port}"

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)
