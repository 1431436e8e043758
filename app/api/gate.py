"""What every request passes: its id, the key check, metrics and the log. Plain ASGI, for speed."""

import hmac
import os
import re
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api import metrics
from app.api.logs import describe_fault, write_log
from app.api.problems import problem
from app.settings import Settings

PUBLIC_PATHS = ("/", "/health", "/ready")
STATIC = "/static"
_REQUEST_ID = re.compile(rb"[\w.-]{1,64}")


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._key = settings.api_key.get_secret_value().encode() if settings.api_key else None
        self._logs_requests = settings.log_level in ("debug", "info")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = time.perf_counter()
        headers = dict(scope["headers"])
        given = headers.get(b"x-request-id")
        request_id = given if given and _REQUEST_ID.fullmatch(given) else os.urandom(8).hex().encode()
        code = 0

        async def send_with_id(message: Message) -> None:
            nonlocal code
            if message["type"] == "http.response.start":
                code = message["status"]
                added = [(b"x-request-id", request_id), (b"x-content-type-options", b"nosniff")]
                message["headers"] = [*message["headers"], *added]
            await send(message)

        app = self._app
        if not self._admits(scope["path"], headers.get(b"authorization", b"")):
            app = problem(401, "Send the key as `Authorization: Bearer KEY`.", {"WWW-Authenticate": "Bearer"})
        try:
            await app(scope, receive, send_with_id)
        except Exception as error:
            write_log("error", "request failed", request_id=request_id.decode(), **describe_fault(error))
            if not code:
                detail = f"The server failed. Its log has the cause under request id {request_id.decode()}."
                await problem(500, detail)(scope, receive, send_with_id)
        self._record(scope, code, time.perf_counter() - started, request_id.decode())

    def _admits(self, path: str, authorization: bytes) -> bool:
        if self._key is None or path in PUBLIC_PATHS or path.startswith(f"{STATIC}/"):
            return True
        scheme, _, key = authorization.partition(b" ")
        return scheme.lower() == b"bearer" and hmac.compare_digest(key.strip(), self._key)

    def _record(self, scope: Scope, code: int, seconds: float, request_id: str) -> None:
        # The route's pattern, since the path and the query string may hold a question.
        method, route = scope["method"], getattr(scope.get("route"), "path", "other")
        metrics.requests(method, route, code).inc()
        metrics.seconds(route).observe(seconds)
        if self._logs_requests:
            ms = round(seconds * 1000, 2)
            write_log("info", "request", request_id=request_id, method=method, route=route, code=code, ms=ms)
