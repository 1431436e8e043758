"""The routes that ask."""

from typing import Annotated

from fastapi import Body, FastAPI, Query, Response
from pydantic import Field

from app.api import examples
from app.api.answerer import Answerer
from app.api.fact_models import Closed
from app.api.json_route import json_response
from app.api.problems import problems
from app.api.replies import Entities, Examples, Explanation, Reply, Results
from app.api.requests import AskBody, AskParameters, ProgramBody
from app.settings import Settings


def add_question_routes(app: FastAPI, answerer: Answerer, settings: Settings) -> None:
    # Declared here so that the schema states this server's own limits.
    class Ask(AskBody):
        question: str = Field(max_length=settings.max_question_length)

    class Explain(AskParameters):
        question: str = Field(max_length=settings.max_question_length, examples=[examples.QUESTION])

    class Batch(Closed):
        questions: list[Ask] = Field(max_length=settings.max_batch, fail_fast=True)

    @app.post("/ask", response_model=Reply, responses=problems(413, 422, 503), tags=["questions"])
    async def ask(body: Annotated[Ask, Body(examples=[examples.ASK])]) -> Response:
        """Answer one question. A refusal is a 200 too; its `status` and `message` say why."""
        return json_response(await answerer.answer(body.query()))

    @app.post("/ask/batch", response_model=Results, responses=problems(413, 422, 503), tags=["questions"])
    async def ask_batch(body: Annotated[Batch, Body(examples=[examples.BATCH])]) -> Response:
        """Answer many questions, in order."""
        replies = await answerer.answer_all([question.query() for question in body.questions])
        return json_response(b'{"results":[%b]}' % b",".join(replies))

    @app.post("/query", response_model=Reply, responses=problems(413, 422, 503), tags=["questions"])
    async def run_program(body: Annotated[ProgramBody, Body(examples=[examples.QUERY])]) -> Response:
        """Run a program, such as a reply's `program` or a suggestion's, and reply as `/ask` does."""
        return json_response(await answerer.run(body.program, body.moment(), body.limit))

    @app.get("/explain", response_model=Explanation, responses=problems(422, 503), tags=["questions"])
    async def explain(parameters: Annotated[Explain, Query()]) -> Response:
        """Answer one question and show each stage: names, neighbourhood, time and candidates."""
        return json_response(await answerer.answer(parameters.query(explain=True)))

    @app.post("/explain", response_model=Explanation, responses=problems(413, 422, 503), tags=["questions"])
    async def explain_body(body: Annotated[Ask, Body(examples=[examples.ASK])]) -> Response:
        """The same from the body of `/ask`, which keeps the question out of the logs of proxies."""
        return json_response(await answerer.answer(body.query(explain=True)))

    @app.get("/entities", response_model=Entities, responses=problems(422, 503), tags=["questions"])
    async def entities(
        q: Annotated[str, Query(max_length=settings.max_question_length, examples=["obam"])],
        limit: Annotated[int, Query(ge=1, le=100)] = 10,
    ) -> Response:
        """Complete a name."""
        return json_response(await answerer.look_up(lambda p: {"entities": p.complete(q, limit)}))

    @app.get("/examples", response_model=Examples, responses=problems(503), tags=["questions"])
    async def example_questions() -> Response:
        """Questions that the loaded tables can answer."""
        return json_response(await answerer.look_up(lambda p: {"examples": p.examples()}))
