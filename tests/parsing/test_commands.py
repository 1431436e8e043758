"""`tsqa ask`, `train` and `evaluate`, as a user runs them."""

import csv
import json
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.answering.query import Query
from app.cli import cli
from app.errors import InputError
from app.parsing.files import SHIPPED_PARSER, Card
from app.pipeline import Pipeline
from app.settings import Settings
from tests.answering.test_questions import ANSWERED, AS_OF
from training.parser.calibration import calibrated

LANDS = ["Kenya", "Peru", "Chile", "Nepal", "Ghana", "Norway", "Cuba", "Laos", "Mali", "Oman", "Fiji", "Togo"]
TINY = "[graph]\nmin_steps = 60\nepochs = 1\n[questions]\nmin_steps = 60\nepochs = 1\n"


def tsqa(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).stdout


def write_questions(path, rows):
    path.write_text(
        "".join(json.dumps({"question": q, "answers": a, "type": "visit"}) + "\n" for q, a in rows)
    )
    return path


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("visits")
    rows = [
        (f"Head of Government ({land})", "visited", "Japan", 2000 + n, 2000 + n)
        for n, land in enumerate(LANDS)
    ]
    rows += [(f"Police ({land})", "visited", "Japan", 1950 + n, 1950 + n) for n, land in enumerate(LANDS)]
    rows += [("Ada Quill", "visited", "Japan", "", "")]
    with (folder / "facts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("subject", "relation", "object", "start", "end"), *rows])
    tsqa("build", folder / "facts.csv", "--out", folder / "model")
    return folder / "model"


def test_ask_prints_the_answer_its_evidence_and_the_reading(model):
    assert tsqa("ask", "--model", model, "Who visited Japan in 2001?").splitlines()[:2] == [
        "Head of Government (Peru)",
        "  answer: Head of Government (Peru) | visited | Japan | 2001, row 3",
    ]
    assert (
        json.loads(tsqa("ask", "--model", model, "--json", "Who visited Atlantis?"))["status"]
        == "not_understood"
    )


def test_evaluate_counts_hits_exact_and_wrong_answers(model, tmp_path):
    questions = [
        ("Who visited Japan in 2001?", ["Head of Government (Peru)"]),
        ("Who visited Japan in 2002?", ["Police (Chile)"]),
        ("When did the police of Kenya visit Japan?", ["1950"]),
        ("Who visited Atlantis?", []),
    ]
    table = tsqa("evaluate", model, write_questions(tmp_path / "q.jsonl", questions))
    assert "| all | 4 | 0.750 | 0.750 | 0.750 | 0.333 |" in table.splitlines()


def test_an_unknown_title_is_refused(model):
    question = "When did the kwezu of Togo visit Japan?"
    assert json.loads(tsqa("ask", "--model", model, "--json", question))["status"] == "not_understood"


def test_questions_about_other_tables_are_refused(model, tmp_path):
    with pytest.raises(InputError, match="No program gives the answers"):
        tsqa("train", model, "--questions", write_questions(tmp_path / "q.jsonl", [("Who is Zed?", ["Zed"])]))


def test_training_learns_names_from_answers_and_estimates_a_missing_date(model, tmp_path):
    def ask(question):
        return Pipeline.open(model, Settings()).answer([Query(question, date(2024, 1, 1))])[0]

    unseen, undated = "When did the kwezu of Togo visit Japan?", "When did Ada Quill visit Japan?"
    assert [answer["value"] for answer in ask(unseen)["answers"]] != ["2011"]
    assert ask(undated)["status"] == "no_fact"
    questions = [
        (f"When did the kwezu of {land} visit Japan?", [str(2000 + n)]) for n, land in enumerate(LANDS[:-1])
    ]
    (tmp_path / "tiny.toml").write_text(TINY)
    tsqa(
        "train",
        model,
        "--questions",
        write_questions(tmp_path / "q.jsonl", questions),
        "--config",
        tmp_path / "tiny.toml",
    )

    assert [answer["value"] for answer in ask(unseen)["answers"]] == ["2011"]
    reply = ask(undated)
    assert reply["status"] == "estimated"
    assert 1950 <= int(reply["answers"][0]["value"]) <= 2011
    assert reply["answers"][0]["evidence"][0]["start"] is None


def test_ten_examples_break_nothing_that_was_right(tmp_path):
    def right():
        replies = Pipeline.open(tmp_path / "model", Settings()).answer([Query(q, AS_OF) for q, _ in others])
        given = ([answer["value"] for answer in reply["answers"]] for reply in replies)
        return {question for (question, known), values in zip(others, given, strict=True) if values == known}

    examples, others = ANSWERED[:10], ANSWERED[10:]
    tsqa("build", Path(__file__).parents[1] / "answering" / "company.csv", "--out", tmp_path / "model")
    before = right()
    questions = write_questions(tmp_path / "q.jsonl", examples)
    tsqa("train", tmp_path / "model", "--questions", questions, "--only", "parser")
    assert len(before) > 30
    assert before <= right()


def test_many_trials_move_the_calibration_and_a_few_hardly_do():
    card, too_sure = Card.read(SHIPPED_PARSER), [(0.99, True), (0.99, False)]
    assert calibrated(card, too_sure * 500).confidence(0.99) == pytest.approx(0.5, abs=0.03)
    assert calibrated(card, too_sure).confidence(0.99) > 0.8
