"""The manual's example questions give what it says, and its links lead somewhere."""

import re
import shlex
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.answering.query import Query
from app.cli import cli
from app.pipeline import Pipeline
from app.settings import SHIPPED, Settings
from app.tables.building import Options, read_facts

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
QUESTIONS = (ROOT / "docs" / "questions.md").read_text().partition("## Names")[0]


def examples():
    source = None
    for question, shown in re.findall(r"^\|.*?\| (.+) \| (.+) \|$", QUESTIONS, re.MULTILINE):
        if question.startswith("question"):
            source = "hires" if "hires" in question else "demo"
        else:
            yield source, question, shown


@pytest.fixture(scope="module")
def pipelines():
    demo, _ = read_facts(SHIPPED / "demo" / "facts.csv", Options(aliases=SHIPPED / "demo" / "aliases.csv"))
    hires, _ = read_facts(ROOT / "docs" / "hires.csv")
    return {"demo": Pipeline(demo, Settings()), "hires": Pipeline(hires, Settings())}


@pytest.mark.parametrize(("source", "question", "shown"), list(examples()))
def test_an_example_question_gives_what_the_manual_shows(pipelines, source, question, shown):
    (reply,) = pipelines[source].answer([Query(question, date(2025, 1, 1))])
    assert ("; ".join(answer["value"] for answer in reply["answers"]) or reply["status"]) == shown


@pytest.mark.parametrize("question", ["When was Ada Quill president?", "Who was president before Ada Quill?"])
def test_an_unknown_name_is_not_taken_for_the_start_of_a_known_one(pipelines, question):
    assert pipelines["demo"].answer([Query(question, date(2025, 1, 1))])[0]["status"] == "not_understood"


def test_the_readmes_first_example_prints_what_it_shows(tmp_path, monkeypatch):
    (shown,) = re.findall(r"```console\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    for command, expected in re.findall(r"^\$ tsqa (.*)\n([^$]*)", shown, re.MULTILINE):
        printed = CliRunner().invoke(cli, shlex.split(command), catch_exceptions=False).stdout
        assert expected in printed
    assert "Read as" in expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_source_files_exist(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    sources = [ROOT / path for path in re.findall(r"`((?:app|training|benchmarks)/[\w/.]+)`", text)]
    assert [path for path in links + sources if not path.exists()] == []
