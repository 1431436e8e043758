"""The routes that upload tables, say how they were read, and correct that."""

import asyncio
import os
import shutil
from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Body, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import FormData, UploadFile

from app.api.access import Access
from app.api.answerer import Places
from app.api.json_route import encode, json_response, limited
from app.api.live import LiveModel
from app.api.problems import problems
from app.api.rebuilding import Rebuild
from app.api.served import Served
from app.api.source_listing import sources_of
from app.api.source_models import UPLOAD_BODY, BuildOptions, Permissions, Sources
from app.errors import InputError
from app.settings import Settings
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.refusals import Conflict

MOST_FILES = 100  # in one upload
_LONGEST_FILE_NAME = 255
_FORM_BYTES = 1 << 16  # for the boundaries, the names and the options


def add_source_routes(
    app: FastAPI, served: Served, model: LiveModel, access: Access, settings: Settings
) -> None:
    places, turn = Places(settings.max_queue), asyncio.Lock()
    too_large = f"An upload may have {settings.max_upload_bytes:,} bytes in all (TSQA_MAX_UPLOAD_BYTES)."
    refusals = problems(403, 409, 413, 422, 503)

    async def described() -> Response:
        with places.taken():
            return json_response(encode(await run_in_threadpool(sources_of, served)))

    async def rebuilt(build: Callable[[], None]) -> Response:
        with places.taken():
            async with turn:  # waiting for the directory's own lock would take a thread and a process
                await run_in_threadpool(build)
            await model.taken_up()
        return await described()

    def check_buildable() -> None:
        if refusal := upload_refusal(served):
            raise Conflict(refusal)

    @app.get("/access", responses=problems(), tags=["sources"])
    def permissions(request: Request) -> Permissions:
        """What the caller may change."""
        refusal = access.refusal_of_change(dict(request.scope["headers"]))
        return Permissions(
            is_demo=served.is_demo,
            edit_refusal=refusal,
            upload_refusal=refusal or upload_refusal(served),
            needs_secret=bool(refusal) and access.takes_secret,
            max_upload_bytes=settings.max_upload_bytes,
        )

    @app.get("/sources", response_model=Sources, responses=problems(503), tags=["sources"])
    async def list_sources() -> Response:
        """The files that the tables were built from, the build's options, and its report."""
        return await described()

    @app.post(
        "/sources",
        response_model=Sources,
        responses=refusals | problems(400),
        tags=["sources"],
        openapi_extra={"requestBody": UPLOAD_BODY},
    )
    async def upload(request: Request) -> Response:
        """Add files, all or none, and build. One with the name of an earlier file takes its place."""
        check_buildable()
        bounded = limited(request, settings.max_upload_bytes + _FORM_BYTES, too_large)
        async with bounded.form(max_files=MOST_FILES, max_fields=1) as form:
            files, options = _read_form(form)
            if sum(file.size or 0 for file in files.values()) > settings.max_upload_bytes:
                raise HTTPException(413, too_large)
            return await rebuilt(lambda: _build_with(files, options, served))

    @app.patch("/sources", response_model=Sources, responses=refusals, tags=["sources"])
    async def correct_options(
        body: Annotated[BuildOptions, Body(examples=[{"day_first": True}])],
    ) -> Response:
        """Build again with other options, which the directory then remembers."""
        check_buildable()
        if served.is_demo:
            raise Conflict("The demo is always read the same way. Upload a file first.")
        return await rebuilt(Rebuild(served=served, options=body.model_dump(exclude_unset=True)).run)

    @app.delete(
        "/sources/{name}", response_model=Sources, responses=refusals | problems(404), tags=["sources"]
    )
    async def remove_source(name: str) -> Response:
        """Build again without a file. Its edits wait for it to come back."""
        check_buildable()
        return await rebuilt(Rebuild(served=served, removed=name).run)


def upload_refusal(served: Served) -> str | None:
    upwards = served.path, *served.path.absolute().parents
    folder = next(filter(os.path.exists, upwards))  # `Path.exists` raises in a folder that is closed
    if not os.access(folder, os.W_OK):
        fix = "Set TSQA_UPLOAD_DIR to a folder that it may." if served.demo else "Is its mount read-only?"
        return f"The server may not write to the directory that would keep the upload. {fix}"
    if not served.is_demo and not served.directory().origin().sources:
        return "This directory does not say which files it was built from. Run `tsqa build` on it once more."
    return None


def _read_form(form: FormData) -> tuple[dict[str, UploadFile], dict[str, Any]]:
    sent, options = form.getlist("files"), form.get("options") or "{}"
    files = {file.filename or "": file for file in sent if isinstance(file, UploadFile)}
    if not files or form.keys() - {"files", "options"} or not isinstance(options, str):
        raise InputError("Send multipart/form-data with one or more `files`, and perhaps `options` as JSON.")
    if len(files) < len(sent):
        raise InputError("Each of the `files` needs a file name of its own.")
    for name in files:
        if "/" in name or "\0" in name or name[:1] in ("", ".") or len(name.encode()) > _LONGEST_FILE_NAME:
            raise InputError(
                f"{name[:300]!r} cannot name a file here. A name has 1 to {_LONGEST_FILE_NAME} bytes, "
                "no slash, and no dot in front."
            )
    try:
        return files, BuildOptions.model_validate_json(options).model_dump(exclude_unset=True)
    except ValidationError as error:
        raise RequestValidationError([e | {"loc": ("options", *e["loc"])} for e in error.errors()]) from None


def _build_with(files: dict[str, UploadFile], options: dict[str, Any], served: Served) -> None:
    with ModelDirectory(served.path.absolute()).staging() as folder:
        for name, file in files.items():
            with (folder / name).open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
        Rebuild(served=served, added=[folder / name for name in files], options=options).run()
