"""What must and must not change the answer about a wide table, with the shipped parser."""

import csv
import random
import re
import unicodedata
from datetime import date
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from app.algebra import Program
from app.answering.query import Query
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.building import facts_from_grids

AS_OF = date(2025, 1, 1)
HEADER, *ROWS = csv.reader((Path(__file__).parents[2] / "docs" / "hires.csv").read_text().splitlines())
PEOPLE = ["Orla Finch", "Bram Okon", "Ines Valk", "Piet Gallow"]
ANSWERS = {
    "What was the fee for hire H-104?": {"60"},
    "Who hired a tandem at the Harbour shop in 2023?": {"Bram Okon"},
    "Which customer paid the highest fee?": {"Ines Valk"},
    "What was the type of Bram Okon's first hire?": {"Tandem"},
    "Who had bike B-3 after Piet Gallow?": {"Ines Valk"},
    "How many hires were at the Station shop?": {"4"},
}


def pipeline_on(grid):
    return Pipeline(facts_from_grids({"hires": grid}), Settings())


@pytest.fixture(scope="module")
def pipeline():
    return pipeline_on([HEADER, *ROWS])


def ask(pipeline, question, **options):
    return pipeline.answer([Query(question, AS_OF, **options)])[0]


def answers(pipeline, question, **options):
    return {answer["value"] for answer in ask(pipeline, question, **options)["answers"]}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the total fee for tandems?", {"300"}),
        ("Which hire had the highest fee?", {"H-108"}),
        ("Which hires are not paid?", {"H-107", "H-109"}),
        ("Which hire starts next?", {"H-110"}),
        *ANSWERS.items(),
    ],
)
def test_answers(pipeline, question, expected):
    assert answers(pipeline, question) == expected


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_rows_and_columns_changes_no_answer(seed):
    rng = random.Random(seed)
    places = rng.sample(range(len(HEADER)), len(HEADER))
    pipeline = pipeline_on(
        [[row[place] for place in places] for row in [HEADER, *rng.sample(ROWS, len(ROWS))]]
    )
    assert {question: answers(pipeline, question) for question in ANSWERS} == ANSWERS


@pytest.mark.parametrize(
    ("question", "expected"),
    [(re.sub(r"\b(the|a) |'", "", question).lower(), expected) for question, expected in ANSWERS.items()],
)
def test_dropped_articles_and_apostrophes_change_no_answer(pipeline, question, expected):
    assert answers(pipeline, question) == expected


@pytest.mark.parametrize(
    ("question", "spoilt"),
    [
        ("Who had bike B-3 in 2023?", "Who had bike B-3 in 2023 wearing a helmet?"),
        ("How many hires were at the Station shop?", "How many hires were not at the Station shop?"),
        ("Which bike did Bram Okon hire in 2023?", "Which bike did Marek Dunmore hire in 2023?"),
        ("What was the fee for hire H-104?", "What was the colour of hire H-104?"),
    ],
)
def test_a_spoilt_question_gets_another_program_or_none(pipeline, question, spoilt):
    assert ask(pipeline, question)["program"] not in (None, ask(pipeline, spoilt)["program"])


@pytest.mark.parametrize(
    ("question", "spoilt"),
    [
        ("Who won the Coast Cup in 2002?", "Who lost the Coast Cup in 2002?"),
        ("Who was CEO of Acme in 2005?", "Who was chairman of Acme in 2005?"),
        ("Who ran Acme in 2005?", "Who founded Acme?"),
    ],
)
def test_an_opposite_or_merely_near_word_is_refused(question, spoilt):
    winners = [
        ["Year", "Cup", "Winner"],
        *([str(2001 + n), "Coast Cup", name] for n, name in enumerate(PEOPLE)),
    ]
    chiefs = [["CEO", "Company", "From", "To"]]
    chiefs += [[name, "Acme", str(2000 + 4 * n), str(2004 + 4 * n)] for n, name in enumerate(PEOPLE)]
    pipeline = Pipeline(facts_from_grids({"winners": winners, "chiefs": chiefs}), Settings())
    assert answers(pipeline, question) == {"Bram Okon"}
    assert ask(pipeline, spoilt)["status"] == "not_understood"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who is Ines Valk's manager's manager?", {"Orla Finch"}),
        ("Which floor is Ines Valk's team on?", {"3"}),
        ("How old is Bram Okon?", {"P44Y"}),
        ("When did the price of Rye last change?", {"2024-09-01"}),
        ("How many shifts does Bram Okon have?", {"3"}),
        ("How many shifts has Bram Okon done so far?", {"1"}),
    ],
)
def test_two_steps_two_tables_ages_changes_and_plans(question, expected):
    tables = {
        "staff": """Name,Manager,Team,Born
            Orla Finch,,Board,1970-01-01
            Bram Okon,Orla Finch,Bakery,1981-01-01
            Ines Valk,Bram Okon,Dairy,1992-03-04""",
        "teams": "Team,Floor\nBoard,7\nBakery,1\nDairy,3",
        "prices": """Loaf,Price,Effective from
            Rye,2.10,2023-01-01
            Spelt,2.60,2023-01-01
            Rye,2.30,2024-02-01
            Rye,2.45,2024-09-01""",
        "shifts": """Date,Worker,Oven
            2024-12-30,Bram Okon,North
            2024-12-31,Ines Valk,North
            2025-01-03,Bram Okon,South
            2025-01-04,Bram Okon,North""",
    }
    grids = {name: [line.strip().split(",") for line in text.splitlines()] for name, text in tables.items()}
    assert answers(Pipeline(facts_from_grids(grids), Settings()), question) == expected


def test_a_refusal_names_the_words_and_suggests_programs_that_run(pipeline):
    question = "When did Marek Dunmore hire bike B-2?"
    reply = ask(pipeline, question)
    assert (reply["status"], reply["answers"]) == ("not_understood", [])
    assert "Marek Dunmore" in reply["message"]
    program = TypeAdapter(Program).validate_python(reply["suggestions"][0]["program"])
    assert pipeline.run(program, AS_OF, 10)["reading"] == ask(pipeline, question, min_confidence=0)["reading"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which loans came back late?", {"L-2"}),
        ("Which loans are overdue?", {"L-3"}),
        ("Which loans are overdue now?", {"L-3"}),
        ("Which month had the most loans?", {"2024-03"}),
    ],
)
def test_deadlines_and_the_busiest_month(question, expected):
    rows = [
        ["Loan", "Tool", "Member", "Borrowed", "Due", "Returned"],
        ["L-1", "Drill", "Orla Finch", "2024-03-01", "2024-03-15", "2024-03-10"],
        ["L-2", "Ladder", "Bram Okon", "2024-03-04", "2024-03-18", "2024-04-02"],
        ["L-3", "Drill", "Ines Valk", "2024-11-20", "2024-12-04", ""],
        ["L-4", "Ladder", "Orla Finch", "2024-12-28", "2025-01-11", ""],
    ]
    assert answers(Pipeline(facts_from_grids({"loans": rows}), Settings()), question) == expected


def test_a_question_over_the_budget_is_refused_and_gets_no_cheaper_reading(pipeline, monkeypatch):
    monkeypatch.setattr("app.algebra.program.MOST_WORK", 3)
    reply = ask(pipeline, "Which customer paid the highest fee?", min_confidence=0)
    assert (reply["status"], reply["answers"]) == ("not_understood", [])
    assert "Narrow it" in reply["message"]


def test_evidence_is_the_whole_row(pipeline):
    (fact,) = ask(pipeline, "What was the fee for hire H-104?")["answers"][0]["evidence"]
    assert (fact["table"], fact["source_row"], fact["cells"]) == (
        "hires",
        5,
        dict(zip(HEADER, ROWS[3], strict=True)),
    )


def test_accents_typed_apart_from_their_letters_change_nothing():
    pipeline = pipeline_on([HEADER, *([cell.replace("Bram Okon", "René Núñez") for cell in r] for r in ROWS)])
    question = unicodedata.normalize("NFD", "What was the type of René Núñez's first hire?")
    assert answers(pipeline, question) == {"Tandem"}
    assert answers(pipeline, "What was the fee \u0301 for hire H-104?") == {"60"}


def test_a_bound_may_include_its_day(pipeline):
    day = ROWS[4][HEADER.index("From")]
    later = answers(pipeline, f"Which hires started after {day}?", min_confidence=0)
    assert answers(pipeline, f"Which hires started on or after {day}?") == later | {ROWS[4][0]} != later


def test_a_code_is_found_without_its_leading_zeros():
    lockers = pipeline_on([["Locker", "Holder"], ["007", "Orla Finch"], ["012", "Bram Okon"]])
    assert answers(lockers, "Who is the holder of locker 7?") == {"Orla Finch"}


def test_a_season_is_not_taken_for_a_month():
    coaches = pipeline_on(
        [["Season", "Coach"], *zip(["2010-11", "2011-12", "2012-13"], PEOPLE, strict=False)]
    )
    assert answers(coaches, "Who was the coach in 2011-12?") == {"Bram Okon"}


def test_no_other_reading_answers_for_a_sum_of_several_currencies():
    trips = pipeline_on([["Traveller", "Fare"], *zip(PEOPLE, ["$5", "€6", "$7", "£8"], strict=True)])
    reply = ask(trips, "What is the total fare?", min_confidence=0)
    assert (reply["status"], "several currencies" in reply["message"]) == ("not_understood", True)


def test_words_that_all_of_a_columns_names_have_are_no_condition():
    regattas = [
        [f"{2020 + at} Harbour Sailing Trophy", str(2020 + at), name] for at, name in enumerate(PEOPLE)
    ]
    pipeline = pipeline_on([["Edition", "Year", "Winner"], *regattas])
    reply = ask(pipeline, "Who won the Sailing Trophy in 2021?")
    assert [answer["value"] for answer in reply["answers"]] == ["Bram Okon"]
    assert not pipeline.read([Query("Who won the Sailing Trophy last?", AS_OF)])[0].scene.mentions
