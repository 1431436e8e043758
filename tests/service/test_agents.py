"""The Model Context Protocol, through the SDK's own client."""

import asyncio
import json
import subprocess
import sys

import httpx2
import jsonschema
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from app.api.examples import ASK, QUERY
from benchmarks.processes import TSQA, environment

LISTING = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


def over_http(service, talk, mode="auto"):
    async def session():
        async with (
            httpx2.AsyncClient(headers=dict(service.http.headers), timeout=120, trust_env=False) as http,
            Client(streamable_http_client(f"{service.url}/mcp", http_client=http), mode=mode) as client,
        ):
            return await talk(client)

    return asyncio.run(session())


def call(service, tool, arguments, mode="auto"):
    return over_http(service, lambda client: client.call_tool(tool, arguments), mode)


def test_the_tools_only_read_and_the_schema_of_query_describes_programs(keyed_service):
    tools = {tool.name: tool for tool in over_http(keyed_service, lambda client: client.list_tools()).tools}
    assert list(tools) == ["ask", "query", "schema"]
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    programs = jsonschema.Draft202012Validator(tools["query"].input_schema)
    assert programs.is_valid(QUERY)
    assert programs.is_valid({"program": keyed_service.http.post("/ask", json=ASK).json()["program"]})
    assert not programs.is_valid({"program": {"op": "count", "of": {"op": "all_rows"}}})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize(("tool", "arguments"), [("ask", ASK), ("query", QUERY), ("schema", None)])
def test_a_tool_replies_as_its_route_does_on_any_worker(keyed_service, tool, arguments, mode):
    result = call(keyed_service, tool, arguments, mode)
    route = keyed_service.http.request("POST" if arguments else "GET", f"/{tool}", json=arguments)
    assert not result.is_error
    assert result.structured_content == json.loads(result.content[0].text) == route.json()


def test_schema_finds_the_id_that_a_program_needs(keyed_service):
    found = call(keyed_service, "schema", {"name": "obam"}).structured_content
    assert found["entities"][0]["id"] == "Barack Obama"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("ask", {"question": "Zyzzyva" * 200}),
        ("ask", ASK | {"asof": "2020-01-01"}),
        ("query", {"program": {"op": "count", "of": {"op": "all_rows"}}}),
        ("query", {"program": {"op": "count", "of": {"op": "all_rows", "table": "Zyzzyva"}}}),
    ],
)
def test_a_bad_call_is_told_what_its_route_would_say_and_is_not_logged(keyed_service, tool, arguments):
    result, route = call(keyed_service, tool, arguments), keyed_service.http.post(f"/{tool}", json=arguments)
    assert (result.is_error, route.status_code) == (True, 422)
    assert result.content[0].text == route.json()["detail"]
    assert "Zyzzyva" not in keyed_service.log()


def test_an_unknown_tool_is_an_error_of_the_protocol(keyed_service):
    async def talk(client):
        with pytest.raises(MCPError, match="The tools are ask, query, schema"):
            await client.call_tool("delete", {})

    over_http(keyed_service, talk)


def test_the_key_the_origin_check_and_the_body_limit_hold(keyed_service, open_service):
    assert keyed_service.http.post("/mcp", json=LISTING, headers={"Authorization": ""}).status_code == 401
    http = open_service.http
    assert http.post("/mcp", json=LISTING, headers={"Origin": "https://other.example"}).status_code == 403
    assert http.post("/mcp", json=LISTING | {"params": {"cursor": " " * 5000}}).status_code == 413
    assert http.get("/mcp").status_code == 405
    assert not call(open_service, "ask", ASK).is_error
    assert open_service.metric('tsqa_requests_total{code="200",method="POST",route="/mcp"}')


def test_a_server_starts_without_the_sdk():
    script = "import sys, app.api.application; print(*{'mcp', 'mcp_types'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def test_tables_are_served_over_stdio_and_a_program_can_be_written_from_the_schema(tmp_path, scratch_cache):
    table = tmp_path / "staff.csv"
    table.write_text("Name,Team,Salary,From,To\nAda,Research,$90,2001,2009\nBo,Sales,$50,2005,\n")
    command = StdioServerParameters(
        command=TSQA, args=["mcp", str(table)], env=environment({"cache_dir": scratch_cache})
    )

    async def session():
        async with Client(command) as client:
            (staff,) = (await client.call_tool("schema", {})).structured_content["tables"]
            (field,) = (column["name"] for column in staff["columns"] if column["type"] == "number")
            program = {"op": "total", "field": field, "rows": {"op": "all_rows", "table": staff["name"]}}
            return (await client.call_tool("query", {"program": program})).structured_content

    reply = asyncio.run(session())
    assert (reply["answers"][0]["value"], reply["unit"]) == ("140", "$")


def test_a_missing_directory_is_a_message_and_stdout_stays_the_protocols(tmp_path):
    done = subprocess.run([TSQA, "mcp", tmp_path / "gone"], capture_output=True, text=True, input="")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"tsqa: {tmp_path}/gone does not exist.")
