"""The read-only tools of the Model Context Protocol. They take and give what their HTTP routes do."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, NamedTuple

import orjson
from fastapi import HTTPException
from mcp import MCPError, types
from mcp.server import Server
from pydantic import BaseModel, Field, ValidationError

from app.api import examples
from app.api.answerer import Answerer
from app.api.fact_models import Closed
from app.api.json_route import encode
from app.api.problems import describe_invalid
from app.api.requests import AskBody, ProgramBody
from app.errors import TsqaError
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.describing import schema_of

_MOST_FOUND = 20
_READ_ONLY = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)

INSTRUCTIONS = (
    "Answers questions about the user's tables of dated facts, and cites the rows. Try `ask` first. "
    "If it cannot read the question, call `schema` and write the program for `query` yourself."
)
ASK = """Answer a plain-English question from the tables, with the rows that are its evidence.
Check that `reading` says what you meant. `status` is one of:
- answered; or estimated, where a date that is needed is missing.
- no_fact: the tables hold nothing that fits.
- ambiguous: ask again with one of `options` in `entities`, as {"text", "id"}.
- not_understood: give `query` the program of one of the `suggestions`, or your own."""
QUERY = f"""Run a program: a tree of operators over the rows of the tables. The reply is that of `ask`.
Start from `all_rows`, narrow the rows, and end in values (`values_of`) or one value (`count`, `exists`).
- `table` and `column` are names that `schema` gives. A relation has the columns subject and object.
- A `field` is a column, or the row's own @time, @start, @end, @length (in seconds) or @row.
- `names` are entity ids. Most are the name as it is written, and `schema` finds any by a part of its name.
- A period is 2009, 2009-01, 2009-01-20 or 2009-01-20T12:00:00, or two joined by /.
For example: {encode(examples.QUERY["program"]).decode()}"""
SCHEMA = "List the tables, with each column's type, unit and a few values. With `name`, find entity ids too."


class Tool(NamedTuple):
    description: str
    arguments: type[BaseModel]
    call: Callable[[Any], Awaitable[bytes]]


def tool_server(answerer: Answerer, settings: Settings) -> Server[Any]:
    tools = _tools(answerer, settings)
    listed = {
        name: types.Tool(
            name=name,
            description=tool.description,
            input_schema=tool.arguments.model_json_schema(),
            annotations=_READ_ONLY,
        )
        for name, tool in tools.items()
    }

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(listed.values()))

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        if call.name not in tools:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {', '.join(tools)}.")
        return await _result(tools[call.name], call.arguments or {})

    return Server(
        "tsqa",
        version=version("tsqa"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _tools(answerer: Answerer, settings: Settings) -> dict[str, Tool]:
    class Ask(AskBody):
        question: str = Field(max_length=settings.max_question_length)

    class Describe(Closed):
        name: str = Field("", max_length=settings.max_question_length, description="A name, or its start.")

    def describe(pipeline: Pipeline, name: str) -> dict[str, Any]:
        found = {"entities": pipeline.complete(name, _MOST_FOUND)} if name else {}
        return schema_of(pipeline.facts) | found

    return {
        "ask": Tool(ASK, Ask, lambda body: answerer.answer(body.query())),
        "query": Tool(QUERY, ProgramBody, lambda body: answerer.run(body.program, body.moment(), body.limit)),
        "schema": Tool(SCHEMA, Describe, lambda body: answerer.look_up(lambda p: describe(p, body.name))),
    }


async def _result(tool: Tool, arguments: dict[str, Any]) -> types.CallToolResult:
    """A refusal is a result and not a protocol error, so that the agent reads it and can mend its call."""
    try:
        content = await tool.call(tool.arguments.model_validate(arguments))
    except ValidationError as error:
        return _refusal(describe_invalid(error.errors(include_input=False)))
    except HTTPException as error:
        return _refusal(error.detail)
    except TsqaError as error:
        return _refusal(str(error))
    text = types.TextContent(text=content.decode())
    return types.CallToolResult(content=[text], structured_content=orjson.loads(content))


def _refusal(detail: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=detail)], is_error=True)
