"""JSON in and out without FastAPI's general machinery, which costs more than a cached answer."""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

import orjson
from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.types import Message


def encode(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def json_response(content: bytes) -> Response:
    return Response(content, media_type="application/json")


def limited(request: Request, limit: int, too_large: str) -> Request:
    """The same request, refused as soon as its body is known to be past `limit` bytes."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise HTTPException(400, "The body was cut short.")
        if (size := size + len(message.get("body", b""))) > limit:
            raise HTTPException(413, too_large)
        return message

    return Request(request.scope, receive)


class JsonRoute(APIRoute):
    """An endpoint with a `body` parameter gets it straight from pydantic, beside its path parameters."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint).get("body")
        if model is None:
            return super().get_route_handler()

        async def handle(request: Request) -> Response:
            limit = request.app.state.max_body_bytes
            too_large = f"The body is over {limit} bytes (TSQA_MAX_BODY_BYTES)."
            content = await limited(request, limit, too_large).body()
            try:
                body = model.model_validate_json(content)
            except ValidationError as error:
                raise RequestValidationError(error.errors(include_input=False)) from None
            return await self.endpoint(body=body, **request.path_params)

        return handle
