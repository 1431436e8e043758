"""Every refusal has one shape: `{"detail": "what is wrong"}`."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from app.errors import InputError, ModelError
from app.tables.storage.refusals import Conflict, Missing

RETRY_SOON = {"Retry-After": "1"}
_MEANINGS = {
    400: "The body is cut short, or is not a form.",
    401: "The key is missing or wrong.",
    403: "A change lacks the key or the secret, the server is read-only, or it refuses the host or origin.",
    404: "There is no such fact, edit, alias or file.",
    409: "The change does not fit what the directory now holds.",
    413: "The body is too large.",
    422: "A field is missing, malformed or past its limit.",
    503: "The server is busy, or cannot read its model directory. Try again after `Retry-After` seconds.",
}


class Problem(BaseModel):
    detail: str


def problem(code: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail}, code, headers)


def problems(*codes: int) -> dict[int | str, dict[str, Any]]:
    """A route's refusals, for the schema."""
    return {code: {"model": Problem, "description": _MEANINGS[code]} for code in (401, *codes)}


def describe_invalid(causes: Sequence[Mapping[str, Any]]) -> str:
    """Each fault's whole path. A step of it, or the message, may quote the client at any length."""
    places = (".".join(str(step)[:100] for step in cause["loc"]) or "body" for cause in causes[:3])
    return "; ".join(f"{place}: {cause['msg'][:600]}" for place, cause in zip(places, causes, strict=False))


def handle_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem(422, describe_invalid(error.errors()))

    @app.exception_handler(InputError)
    async def unusable(_: Request, error: InputError) -> Response:
        return problem({Missing: 404, Conflict: 409}.get(type(error), 422), str(error))

    @app.exception_handler(ModelError)
    async def unreadable(_: Request, error: ModelError) -> Response:
        return problem(503, str(error), RETRY_SOON)
