"""Logs as one JSON object a line, on stderr."""

import logging
import os
import sys
import traceback
from datetime import UTC, datetime

import orjson


def write_log(level: str, message: str, **fields: object) -> None:
    """The request log calls this directly: a `logging` record costs as much as a cached answer."""
    line = {"time": datetime.now(UTC), "level": level, "message": message, "pid": os.getpid(), **fields}
    sys.stderr.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE).decode())


def describe_fault(error: BaseException) -> dict[str, object]:
    """Its type and frames, but not its text, which may quote a question."""
    frames = traceback.extract_tb(error.__traceback__)
    return {"error": type(error).__name__, "trace": [f"{f.filename}:{f.lineno} {f.name}" for f in frames]}


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fault = describe_fault(record.exc_info[1]) if record.exc_info and record.exc_info[1] else {}
        message = record.getMessage().encode(errors="replace").decode()  # a path need not be UTF-8
        write_log(record.levelname.lower(), message, logger=record.name, **fault)


def configure_logs(level: str) -> None:
    logging.basicConfig(handlers=[_JsonHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    for name in ("app", "uvicorn"):
        logging.getLogger(name).setLevel(level.upper())
