"""The routes that list and edit facts, and say how they were read and changed."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException, Query, Response
from fastapi import Path as InPath
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api import fact_models as models
from app.api.answerer import Places
from app.api.fact_models import AddedFacts, FactPage, History, Schema, StoredFact
from app.api.json_route import encode, json_response
from app.api.live import shared_directory
from app.api.problems import problems
from app.settings import Settings
from app.tables.describing import schema_of
from app.tables.storage import edits, listing
from app.tables.storage.drafts import NewFact

FactId = Annotated[str, InPath(examples=[models.FACT["id"]])]


def add_fact_routes(app: FastAPI, path: Path, settings: Settings) -> None:
    directory = shared_directory(path)
    places = Places(settings.max_queue)

    class NewFacts(models.Closed):
        facts: list[models.FactBody] = Field(max_length=settings.max_batch, fail_fast=True)
        author: models.Author = None

    async def reply(job: Callable[[], object]) -> Response:
        """On a thread of its own, so that no question waits for the disk."""
        try:
            with places.taken():
                return json_response(encode(await run_in_threadpool(job)))
        except listing.NoSuchFact as error:
            raise HTTPException(404, str(error)) from None

    async def edit(job: Callable[[], object]) -> Response:
        if settings.read_only:
            raise HTTPException(403, "This server is read-only (TSQA_READ_ONLY). Send edits to the writer.")
        if not settings.api_key:
            raise HTTPException(403, "Edits need a key. Start the server with TSQA_API_KEY set.")
        return await reply(job)

    @app.get("/facts", response_model=FactPage, responses=problems(422, 503), tags=["facts"])
    async def list_facts(wanted: Annotated[models.FactFilter, Query()]) -> Response:
        """List the current facts. A name is an id, a label or an alias."""
        filters = wanted.filters()
        return await reply(lambda: listing.list_facts(directory.editable_facts(), **filters)._asdict())

    @app.post("/facts", response_model=AddedFacts, responses=problems(403, 413, 422, 503), tags=["facts"])
    async def add_facts(body: Annotated[NewFacts, Body(examples=[models.NEW_FACTS])]) -> Response:
        """Add facts, all or none. One that is there already stays as it is, so a batch can be sent twice."""
        facts = [NewFact(**fact.model_dump()) for fact in body.facts]
        return await edit(lambda: edits.add_facts(directory, facts, body.author)._asdict())

    @app.get("/facts/{id}", response_model=StoredFact, responses=problems(404, 422, 503), tags=["facts"])
    async def get_fact(id: FactId) -> Response:
        """One fact, by the id that evidence and listings give."""
        return await reply(lambda: listing.get_fact(directory.editable_facts(), id))

    @app.patch(
        "/facts/{id}", response_model=StoredFact, responses=problems(403, 404, 413, 422, 503), tags=["facts"]
    )
    async def correct_fact(
        id: FactId, body: Annotated[models.Correction, Body(examples=[models.CORRECTION])]
    ) -> Response:
        """Correct a row, which keeps its id. An `end` closes it, and `null` opens it again."""
        changes = body.model_dump(exclude_unset=True, exclude={"author"})
        return await edit(lambda: edits.patch_fact(directory, id, changes, body.author))

    @app.delete(
        "/facts/{id}", response_model=StoredFact, responses=problems(403, 404, 422, 503), tags=["facts"]
    )
    async def remove_fact(id: FactId, author: Annotated[models.Author, Query()] = None) -> Response:
        """Remove a whole row. The reply is the fact as it was."""
        return await edit(lambda: edits.delete_fact(directory, id, author))

    @app.get("/schema", response_model=Schema, responses=problems(503), tags=["facts"])
    async def schema() -> Response:
        """How each table was read."""
        return await reply(lambda: schema_of(directory.facts()))

    @app.get("/history", response_model=History, responses=problems(422, 503), tags=["facts"])
    async def history(wanted: Annotated[models.HistoryFilter, Query()]) -> Response:
        """The edits, newest first."""
        return await reply(
            lambda: listing.history(directory.facts(), directory.journal, **wanted.model_dump())
        )
