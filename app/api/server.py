"""Runs the application under uvicorn, in one process or several."""

import logging
import os
import signal
import sys
from functools import partial
from multiprocessing import parent_process
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from app.api.logs import configure_logs
from app.errors import InputError, ModelError, TsqaError
from app.settings import Settings

# While the pipeline's thread computes, the event loop waits this long for each turn at the GIL.
SWITCH_SECONDS = 0.001


def _start_worker(directory: Path, settings: Settings, failure: Path) -> ASGIApp:
    """A worker accepts no connection before this returns, so none ever meets a half-loaded one."""
    from app.api.application import create_app  # the parent of several workers does without it

    configure_logs(settings.log_level)
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        return create_app(directory, settings)
    except Exception as error:  # whatever it is, or the parent would start this worker again and again
        if not isinstance(error, TsqaError):
            logging.getLogger(__name__).exception("The model could not be loaded.")
        failure.write_bytes(os.fsencode(str(error)))
        if (parent := parent_process()) and parent.pid and parent.is_alive():
            # It waits to be ended: if it left during a health check, the parent would wait that out.
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.kill(parent.pid, signal.SIGTERM)
            signal.pause()
        sys.exit(STARTUP_FAILURE)


def run_server(directory: Path, settings: Settings) -> None:
    configure_logs(settings.log_level)
    # Having drained, uvicorn raises the signal again. This makes that a clean exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with TemporaryDirectory(prefix="tsqa-") as shared:
        failure = Path(shared) / "failure"
        config = uvicorn.Config(
            partial(_start_worker, directory, settings, failure),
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
                Multiprocess(config, [listener]).run()
        finally:
            if failure.exists():
                raise ModelError(os.fsdecode(failure.read_bytes())) from None
