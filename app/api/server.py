"""Runs the application under uvicorn, in one process or several."""

import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import active_children, parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from socket import socket
from tempfile import TemporaryDirectory
from typing import NoReturn

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from app.api.access import link_with, new_secret
from app.api.logs import configure_logs
from app.api.served import Roll, Served
from app.errors import InputError, ModelError, TsqaError
from app.settings import Settings

# While the pipeline's thread computes, the event loop waits this long for each turn at the GIL.
SWITCH_SECONDS = 0.001


def _leave(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, lambda *_: None)  # a second one must not cut the way out short
    sys.exit(0)


def _follow(parent: BaseProcess) -> None:
    """A worker that outlived a killed parent would hold the port for ever."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


@contextmanager
def _interruptible() -> Iterator[None]:
    """uvicorn only notes a signal, and would act on it once the model had loaded."""
    handlers = {
        signal.SIGTERM: signal.SIG_DFL if parent_process() else _leave,
        signal.SIGINT: signal.default_int_handler,
    }
    noting = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    yield
    for number, handler in noting.items():
        signal.signal(number, handler)


def _start_worker(served: Served, settings: Settings, failure: Path, secret: str | None) -> ASGIApp:
    """A worker accepts no connection before this returns, so none ever meets a half-loaded one."""
    configure_logs(settings.log_level)
    sys.setswitchinterval(SWITCH_SECONDS)
    parent = parent_process()
    try:
        with _interruptible():
            if parent:
                threading.Thread(target=_follow, args=(parent,), name="parent", daemon=True).start()
            from app.api.application import create_app  # the parent of several workers does without it

            app = create_app(served, settings, Roll(failure.parent), secret)
    except Exception as error:  # whatever it is, or the parent would start this worker again and again
        if not isinstance(error, TsqaError):
            logging.getLogger(__name__).exception("The model could not be loaded.")
        draft = failure.with_suffix(f".{os.getpid()}")  # another worker's failure may end this one mid-write
        draft.write_bytes(os.fsencode(str(error)))
        draft.replace(failure)
        if parent and parent.pid and parent.is_alive():
            os.kill(parent.pid, signal.SIGTERM)
        sys.exit(STARTUP_FAILURE)
    if secret:
        # Once, by the first worker that is ready; and on stdout, which the logs do not go to.
        with suppress(OSError), failure.with_name("announced").open("x"):
            link = link_with(secret, settings)
            print(f"\nOpen this link to ask, add your tables and make changes:\n\n    {link}\n", flush=True)
    return app


def _supervise(config: uvicorn.Config, listener: socket) -> None:
    supervisor = Multiprocess(config, [listener])
    # Its own handler waits for a health check, which a worker that is starting or gone leaves unanswered.
    signal.signal(signal.SIGTERM, _leave)
    try:
        supervisor.run()
    finally:
        listener.close()
        workers = active_children()
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()


def run_server(served: Served, settings: Settings) -> None:
    configure_logs(settings.log_level)
    # Having drained, uvicorn raises the signal again. This makes that a clean exit.
    signal.signal(signal.SIGTERM, _leave)
    with TemporaryDirectory(prefix="tsqa-") as shared:
        failure = Path(shared) / "failure"
        config = uvicorn.Config(
            partial(_start_worker, served, settings, failure, new_secret(settings)),
            factory=True,
            host=settings.host,
            port=settings.port,
            workers=settings.workers,
            ws="none",
            log_config=None,
            access_log=False,  # it would print the question in /explain's query string
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than a load balancer's, so that it is the one to close
            timeout_graceful_shutdown=settings.drain_seconds,
            timeout_worker_healthcheck=60,  # a busy machine is no reason to kill a worker
        )
        try:
            listener = config.bind_socket()
        except SystemExit:
            address = f"{settings.host}:{settings.port}"
            raise InputError(f"Cannot listen on {address}. Choose another --port or --host.") from None
        try:
            if settings.workers == 1:
                uvicorn.Server(config).run([listener])
            else:
                os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
                _supervise(config, listener)
        finally:
            if failure.exists():
                raise ModelError(os.fsdecode(failure.read_bytes())) from None
