"""`/mcp`: the Model Context Protocol over streamable HTTP. The gate has checked the key and the origin."""

import asyncio
from typing import TYPE_CHECKING, Any

from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from app.api.answerer import Answerer
from app.settings import Settings

if TYPE_CHECKING:
    from mcp.server import Server


class AgentEndpoint:
    """The SDK is slow to import and large, so a worker loads it for its first agent, off the event loop."""

    def __init__(self, answerer: Answerer, settings: Settings) -> None:
        self._answerer, self._settings = answerer, settings
        self._server: Server[Any] | None = None
        self._loading = asyncio.Lock()
        self.route = Route("/mcp", self, methods=["POST"], include_in_schema=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self.route  # for the log and the metrics; FastAPI notes only its own routes
        async with self._loading:
            self._server = self._server or await asyncio.to_thread(self._load)
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        # Nothing outlives the request, so any worker or replica can take the agent's next one.
        transport = StreamableHTTPSessionManager(
            self._server,
            stateless=True,
            json_response=True,
            max_request_body_size=self._settings.max_body_bytes,
        )
        async with transport.run():
            await transport.handle_request(scope, receive, send)

    def _load(self) -> "Server[Any]":
        from app.api.tools import tool_server

        return tool_server(self._answerer, self._settings)
