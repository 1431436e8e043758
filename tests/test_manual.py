"""The manual's example questions give what it says, and its links lead somewhere."""

import re
from datetime import date
from pathlib import Path

import pytest

from app.answering.query import Query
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
    hires, _ = read_facts(ROOT / "tests" / "answering" / "hires.csv")
    return {"demo": Pipeline(demo, Settings()), "hires": Pipeline(hires, Settings())}


@pytest.mark.parametrize(("source", "question", "shown"), list(examples()))
def test_an_example_question_gives_what_the_manual_shows(pipelines, source, question, shown):
    (reply,) = pipelines[source].answer([Query(question, date(2025, 1, 1))])
    assert ("; ".join(answer["value"] for answer in reply["answers"]) or reply["status"]) == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_source_files_exist(page):
    text = page.read_text()
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    sources = [ROOT / path for path in re.findall(r"`((?:app|training|benchmarks)/[\w/.]+)`", text)]
    assert [path for path in links + sources if not path.exists()] == []
