"""What every request passes: its id, the check of its access, metrics and the log. Plain ASGI, for speed."""

import os
import re
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api import metrics
from app.api.access import CHANGEABLE, Access
from app.api.logs import describe_fault, write_log
from app.api.origins import Origins
from app.api.problems import problem
from app.settings import Settings

PROBES = ("/health", "/ready")
STATIC, DOCS_ASSETS = "/static", "/docs/assets"
# A browser cannot send the key for a page. These hold no facts, and ask for the key themselves.
PUBLIC_PATHS = ("/", "/docs", "/openapi.json", *PROBES)
PUBLIC_FOLDERS = (f"{STATIC}/", f"{DOCS_ASSETS}/")
_REQUEST_ID = re.compile(rb"[\w.-]{1,64}")


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, access: Access) -> None:
        self._app, self._access = app, access
        self._origins = Origins(settings)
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

        app = self._refusal(scope, headers) or self._app
        try:
            await app(scope, receive, send_with_id)
        except Exception as error:
            write_log("error", "request failed", request_id=request_id.decode(), **describe_fault(error))
            if not code:
                detail = f"The server failed. Its log has the cause under request id {request_id.decode()}."
                await problem(500, detail)(scope, receive, send_with_id)
        self._record(scope, code, time.perf_counter() - started, request_id.decode())

    def _refusal(self, scope: Scope, headers: dict[bytes, bytes]) -> ASGIApp | None:
        method, path = scope["method"], scope["path"]
        if self._access.has_key:
            is_public = path in PUBLIC_PATHS or path.startswith(PUBLIC_FOLDERS)
            if not is_public and not self._access.is_trusted(headers):
                challenge = {"WWW-Authenticate": "Bearer"}
                return problem(401, "Send the key as `Authorization: Bearer KEY`.", challenge)
        elif path not in PROBES and (refusal := self._origins.refusal(method, headers)):
            return problem(403, refusal)
        is_change = method != "GET" and path.startswith(CHANGEABLE)
        if is_change and (refusal := self._access.refusal_of_change(headers)):
            return problem(403, refusal)
        return None

    def _record(self, scope: Scope, code: int, seconds: float, request_id: str) -> None:
        # The route's pattern, since the path and the query string may hold a question.
        method, route = scope["method"], getattr(scope.get("route"), "path", "other")
        metrics.requests(method, route, code).inc()
        metrics.seconds(route).observe(seconds)
        if self._logs_requests:
            ms = round(seconds * 1000, 2)
            write_log("info", "request", request_id=request_id, method=method, route=route, code=code, ms=ms)
