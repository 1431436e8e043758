"""The routes that list and edit facts."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Query, Response
from fastapi import Path as InPath
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api import examples
from app.api.answerer import Places
from app.api.json_route import encode, json_response
from app.api.problems import problems
from app.api.replies import AddedFacts, FactPage, StoredFact
from app.api.requests import Closed, Correction, FactBody, FactFilter
from app.tables import edits
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.settings import Settings

FactId = Annotated[str, InPath(examples=[examples.FACT["id"]])]


def add_fact_routes(app: FastAPI, path: Path, settings: Settings) -> None:
    directory = ModelDirectory(path)
    places = Places(settings.max_queue)

    class NewFacts(Closed):
        facts: list[FactBody] = Field(max_length=settings.max_batch, fail_fast=True)

    async def reply(job: Callable[[], object]) -> Response:
        """On a thread of its own, so that no question waits for the disk."""
        try:
            with places.taken():
                return json_response(encode(await run_in_threadpool(job)))
        except edits.NoSuchFact as error:
            raise HTTPException(404, str(error)) from None

    async def edit(job: Callable[[], object]) -> Response:
        if settings.read_only:
            raise HTTPException(403, "This server is read-only (TSQA_READ_ONLY). Send edits to the writer.")
        if not settings.api_key:
            raise HTTPException(403, "Edits need a key. Start the server with TSQA_API_KEY set.")
        return await reply(job)

    @app.get("/facts", response_model=FactPage, responses=problems(422, 503), tags=["facts"])
    async def list_facts(wanted: Annotated[FactFilter, Query()]) -> Response:
        """List the current facts. A name is an id or a label."""
        return await reply(lambda: edits.list_facts(directory.graph(), **wanted.model_dump())._asdict())

    @app.post("/facts", response_model=AddedFacts, responses=problems(403, 413, 422, 503), tags=["facts"])
    async def add_facts(body: Annotated[NewFacts, Body(examples=[examples.NEW_FACTS])]) -> Response:
        """Add facts, all or none. One that is there already stays as it is, so a batch can be sent twice."""
        facts = [NewFact(**fact.model_dump()) for fact in body.facts]
        return await edit(lambda: edits.add_facts(directory, facts)._asdict())

    @app.get("/facts/{id}", response_model=StoredFact, responses=problems(404, 422, 503), tags=["facts"])
    async def get_fact(id: FactId) -> Response:
        """One fact, by the id that evidence and listings give."""
        return await reply(lambda: edits.get_fact(directory.graph(), id))

    @app.patch(
        "/facts/{id}", response_model=StoredFact, responses=problems(403, 404, 413, 422, 503), tags=["facts"]
    )
    async def correct_fact(
        id: FactId, body: Annotated[Correction, Body(examples=[examples.CORRECTION])]
    ) -> Response:
        """Correct a fact, which keeps its id. An `end` closes it, and `null` opens it again."""
        return await edit(lambda: edits.patch_fact(directory, id, body.model_dump(exclude_unset=True)))

    @app.delete(
        "/facts/{id}", response_model=StoredFact, responses=problems(403, 404, 422, 503), tags=["facts"]
    )
    async def remove_fact(id: FactId) -> Response:
        """Remove a fact. The reply is the fact as it was."""
        return await edit(lambda: edits.delete_fact(directory, id))
