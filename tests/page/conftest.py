"""Real Chromium, against real servers."""

import csv
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from app.cli.demo import ALIASES
from app.cli.demo import FACTS as DEMO
from app.tables.building import Options, build
from benchmarks.processes import Server
from tests.page.tables import FACTS, KEY, TABLES

TRIPLES = {"facts": [("subject", "relation", "object", "start", "end"), *FACTS]}

expect.set_options(timeout=30_000)


def built(folder, tables):
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    build([folder / f"{name}.csv" for name in tables], folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def browser():
    """Not for the whole run: while Playwright is open, no other test can start an event loop."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed (apt-get install chromium)")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(built(tmp_path_factory.mktemp("triples"), TRIPLES)) as server:
        yield server


@pytest.fixture(scope="session")
def locked(tmp_path_factory):
    with Server(built(tmp_path_factory.mktemp("locked"), TRIPLES), api_key=KEY) as server:
        yield server


@pytest.fixture(scope="session")
def wide(tmp_path_factory):
    with Server(built(tmp_path_factory.mktemp("wide"), TABLES)) as server:
        yield server


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    build(DEMO, folder := tmp_path_factory.mktemp("demo") / "model", Options(aliases=ALIASES))
    with Server(folder) as server:
        yield server


@pytest.fixture
def page(browser, server):
    """Any script error, breach of the CSP or request to another host fails the test."""
    faults = []
    with browser.new_context(base_url=server.url) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on(
            "request",
            lambda r: r.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(r.url),
        )
        yield page
    assert faults == []
