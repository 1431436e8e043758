"""The routes that list and edit facts and aliases, and say how they were read and changed.

The gate has checked that whoever changes something may.
"""

from collections.abc import Callable
from typing import Annotated

from fastapi import Body, FastAPI, Query, Response
from fastapi import Path as InPath
from fastapi.concurrency import run_in_threadpool
from pydantic import Field

from app.api import examples
from app.api import fact_models as models
from app.api.answerer import Places
from app.api.fact_models import AddedFacts, Alias, Aliases, Edit, FactPage, History, Schema, StoredFact
from app.api.json_route import encode, json_response
from app.api.problems import problems
from app.api.served import Served
from app.settings import Settings
from app.tables.describing import schema_of
from app.tables.storage import edits, listing
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.history import history, undo

FactId = Annotated[str, InPath(examples=[examples.FACT["id"]])]
Author = Annotated[models.Author, Query()]


def add_fact_routes(app: FastAPI, served: Served, settings: Settings) -> None:
    places = Places(settings.max_queue)

    class NewFacts(models.Closed):
        facts: list[models.FactBody] = Field(max_length=settings.max_batch, fail_fast=True)
        author: models.Author = None

    async def reply(job: Callable[[ModelDirectory], object]) -> Response:
        """On a thread of its own, so that no question waits for the disk."""
        with places.taken():
            return json_response(encode(await run_in_threadpool(job, served.directory())))

    @app.get("/facts", response_model=FactPage, responses=problems(422, 503), tags=["facts"])
    async def list_facts(wanted: Annotated[models.FactFilter, Query()]) -> Response:
        """List the current facts. A name is an id, a label or an alias."""
        filters = wanted.filters()
        return await reply(lambda own: listing.list_facts(own.editable_facts(), **filters)._asdict())

    @app.post("/facts", response_model=AddedFacts, responses=problems(403, 413, 422, 503), tags=["facts"])
    async def add_facts(body: Annotated[NewFacts, Body(examples=[examples.NEW_FACTS])]) -> Response:
        """Add facts, all or none. One that is there already stays as it is, so a batch can be sent twice."""
        facts = [NewFact(**fact.model_dump()) for fact in body.facts]
        return await reply(lambda own: edits.add_facts(own, facts, body.author)._asdict())

    @app.get("/facts/{id}", response_model=StoredFact, responses=problems(404, 422, 503), tags=["facts"])
    async def get_fact(id: FactId) -> Response:
        """One fact, by the id that evidence and listings give."""
        return await reply(lambda own: listing.get_fact(own.editable_facts(), id))

    @app.patch(
        "/facts/{id}", response_model=StoredFact, responses=problems(403, 404, 413, 422, 503), tags=["facts"]
    )
    async def correct_fact(
        id: FactId, body: Annotated[models.Correction, Body(examples=[examples.CORRECTION])]
    ) -> Response:
        """Correct a row, which keeps its id. An `end` closes it, and `null` opens it again."""
        changes = body.model_dump(exclude_unset=True, exclude={"author"})
        return await reply(lambda own: edits.patch_fact(own, id, changes, body.author))

    @app.delete(
        "/facts/{id}", response_model=StoredFact, responses=problems(403, 404, 422, 503), tags=["facts"]
    )
    async def remove_fact(id: FactId, author: Author = None) -> Response:
        """Remove a whole row. The reply is the fact as it was."""
        return await reply(lambda own: edits.delete_fact(own, id, author))

    @app.get("/schema", response_model=Schema, responses=problems(503), tags=["facts"])
    async def schema() -> Response:
        """How each table was read."""
        return await reply(lambda own: schema_of(own.facts()))

    @app.get("/aliases", response_model=Aliases, responses=problems(503), tags=["facts"])
    async def list_aliases() -> Response:
        """The aliases that edits taught, oldest first."""
        return await reply(
            lambda own: {"aliases": [each._asdict() for each in own.editable_facts().ledger.taught.values()]}
        )

    @app.post("/aliases", response_model=Alias, responses=problems(403, 413, 422, 503), tags=["facts"])
    async def teach(body: Annotated[models.Teaching, Body(examples=[examples.ALIAS])]) -> Response:
        """Teach a name, a table or a column another word. The next question may use it."""
        return await reply(lambda own: edits.teach(own, body.name, body.alias, body.author)._asdict())

    @app.delete("/aliases", response_model=Alias, responses=problems(403, 404, 422, 503), tags=["facts"])
    async def forget(taught: Annotated[models.Teaching, Query()]) -> Response:
        """Forget a word that an edit taught."""
        return await reply(lambda own: edits.forget(own, taught.name, taught.alias, taught.author)._asdict())

    @app.get("/history", response_model=History, responses=problems(422, 503), tags=["facts"])
    async def list_edits(wanted: Annotated[models.HistoryFilter, Query()]) -> Response:
        """The edits, newest first."""
        return await reply(lambda own: history(own.facts(), own.journal, **wanted.model_dump()))

    @app.post(
        "/history/{number}/undo",
        response_model=Edit,
        responses=problems(403, 404, 409, 422, 503),
        tags=["facts"],
    )
    async def undo_edit(number: Annotated[int, InPath(ge=1, lt=2**63)], author: Author = None) -> Response:
        """Take an edit back. The reply is the new edit that does so, which can be undone in its turn."""
        return await reply(lambda own: undo(own, number, author))
