"""JSON in and out without FastAPI's general machinery, which costs more than a cached answer."""

from collections.abc import Callable, Coroutine
from typing import Any, get_type_hints

import orjson
from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import ValidationError
from starlette.requests import ClientDisconnect


def encode(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def json_response(content: bytes) -> Response:
    return Response(content, media_type="application/json")


async def _read_body(request: Request, limit: int) -> bytes:
    body = bytearray()
    size = int(request.headers.get("content-length", 0))
    try:
        if size <= limit:
            async for chunk in request.stream():
                body += chunk
                if (size := len(body)) > limit:
                    break
    except ClientDisconnect:
        raise HTTPException(400, "The body was cut short.") from None
    if size > limit:
        raise HTTPException(413, f"The body is over {limit} bytes (TSQA_MAX_BODY_BYTES).")
    return bytes(body)


class JsonRoute(APIRoute):
    """An endpoint with a `body` parameter gets it straight from pydantic, beside its path parameters."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model = get_type_hints(self.endpoint).get("body")
        if model is None:
            return super().get_route_handler()

        async def handle(request: Request) -> Response:
            content = await _read_body(request, request.app.state.max_body_bytes)
            try:
                body = model.model_validate_json(content)
            except ValidationError as error:
                raise RequestValidationError(error.errors(include_input=False)) from None
            return await self.endpoint(body=body, **request.path_params)

        return handle
