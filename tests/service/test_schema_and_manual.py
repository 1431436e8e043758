import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from app.api import examples
from app.settings import Settings

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "README.md").read_text() + (ROOT / "docs" / "api.md").read_text()
VARYING = {"score", "confidence", "timings_ms", "cached", "description"}


def within(shown, real):
    """An example may leave out fields and the end of a list, but what it shows is so."""
    if isinstance(shown, dict):
        return all(key in real and (key in VARYING or within(shown[key], real[key])) for key in shown)
    if isinstance(shown, list):
        return len(shown) <= len(real) and all(map(within, shown, real))
    return shown == real


@pytest.fixture(scope="module")
def service(serve, new_demo):
    with serve(new_demo(), api_key="key") as service:
        yield service


@pytest.fixture(scope="module")
def openapi(service):
    return service.http.get("/openapi.json").json()


def test_every_setting_is_documented_with_its_default():
    documented = dict(re.findall(r"^\| `(TSQA_\w+)` \| `?(.*?)`? ?\|", MANUAL, re.MULTILINE))
    defaults = {f"TSQA_{name.upper()}": field.default for name, field in Settings.model_fields.items()}
    assert documented.keys() == defaults.keys()
    plain = {
        name: str(default) or "none"
        for name, default in defaults.items()
        if type(default) in (int, float, str)
    }
    assert {name: documented[name] for name in plain} == plain


def test_every_route_is_documented(openapi):
    routes = {f"{method.upper()} {path}" for path, methods in openapi["paths"].items() for method in methods}
    documented = set(re.findall(r"^\| `([A-Z]+ /.*?)`", MANUAL, re.MULTILINE))
    assert documented == routes | {"GET /", "GET /docs", "GET /openapi.json", "POST /mcp"}


def test_the_examples_in_the_schema_are_real(service):
    http, fact = service.http, f"/facts/{examples.FACT['id']}"
    assert within(examples.REPLY, http.post("/ask", json=examples.ASK).json())
    assert within(examples.EXPLANATION, http.get("/explain", params=examples.ASK).json())
    assert within({"results": [examples.REPLY]}, http.post("/ask/batch", json=examples.BATCH).json())
    assert http.post("/query", json=examples.QUERY).json()["answers"][0]["value"] == "45"
    shown = http.post("/query", json={"program": examples.REPLY["program"]}).json()
    assert within(examples.REPLY, shown)
    assert within([examples.ENTITY], http.get("/entities?q=obam").json()["entities"])
    assert http.get(fact).json() == examples.STORED_FACT
    assert http.patch(fact, json=examples.CORRECTION).json() == examples.STORED_FACT


def test_the_examples_in_the_manual_give_what_it_shows(service, open_service):
    blocks = re.findall(r"```(sh|python)\n(.*?)```\s+```(?:json|text)\n(.*?)```", MANUAL, re.DOTALL)
    assert len(blocks) == len(re.findall("```(?:sh|python)", MANUAL)) > 5
    untrue = {}
    for language, code, shown in blocks:
        runner = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        script = code.replace(
            "http://127.0.0.1:8000", (service if "TSQA_API_KEY" in code else open_service).url
        )
        env = os.environ | {"TSQA_API_KEY": service.key}
        done = subprocess.run([*runner, script], env=env, capture_output=True, text=True)
        printed = done.stdout
        if done.returncode or not (
            within(json.loads(shown), json.loads(printed)) if language == "sh" else printed == shown
        ):
            untrue[code] = printed + done.stderr
    assert not untrue, "\n".join(f"{code}gave {printed[:500]}" for code, printed in untrue.items())


@pytest.mark.parametrize(
    "scope",
    [
        # Each change to /sources is a whole build.
        [
            "--exclude-name-regex=^(POST /query|(POST|PATCH|DELETE) /sources)",
            "--phases=examples,coverage,fuzzing",
        ],
        # The coverage phase stalls on a recursive schema, so test_programs.py tries the odd values.
        ["--include-path=/query", "--phases=examples,fuzzing"],
    ],
)
def test_no_generated_request_breaks_the_server_or_the_schema(service, tmp_path, scope):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{service.url}/openapi.json"]
    command += [f"--header=Authorization: Bearer {service.key}", f"--checks={checks}", "--max-examples=10"]
    command += [*scope, "--generation-deterministic", "--suppress-health-check=all"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
