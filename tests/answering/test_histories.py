"""Questions that take several rows of one holder, with the shipped parser."""

import csv
from datetime import date

import pytest

from app.answering.query import Query
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.building import facts_from_grids

JOBS = """Employee,Title,Department,Manager,Office,Salary,From,To
Ana Ruiz,Analyst,Finance,Bo Lindqvist,Leeds,40000,2018-03-01,2020-02-29
Ana Ruiz,Senior Analyst,Finance,Bo Lindqvist,London,52000,2020-03-01,2022-06-30
Ana Ruiz,Controller,Treasury,Cy Mercer,London,70000,2022-07-01,
Dev Patel,Engineer,Platform,Cy Mercer,Leeds,55000,2017-01-09,2021-04-30
Dev Patel,Team Lead,Platform,Eve Marsh,Bristol,68000,2021-05-01,2024-01-31
Dev Patel,Director,Product,Eve Marsh,London,90000,2024-02-01,
Fay Odum,Analyst,Finance,Bo Lindqvist,Leeds,38000,2019-09-02,2023-08-31
Fay Odum,Accountant,Treasury,Cy Mercer,Leeds,47000,2023-09-01,"""


def grid_of(text):
    return list(csv.reader(text.splitlines()))


def answers(question, min_confidence=0, **grids):
    query = Query(question, date(2025, 1, 1), min_confidence=min_confidence)
    (reply,) = Pipeline(facts_from_grids(grids), Settings()).answer([query])
    return {answer["value"] for answer in reply["answers"]}


def test_a_job_title_is_not_the_subject():
    (table,) = facts_from_grids({"jobs": grid_of(JOBS)}).tables
    assert table.columns[table.subject].name == "Employee"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was Ana Ruiz's title while Bo Lindqvist was her manager?", {"Analyst", "Senior Analyst"}),
        ("What was Dev Patel's salary when he was a Team Lead?", {"68000"}),
        ("Which department was Ana in when Cy Mercer became her manager?", {"Treasury"}),
        ("What was Dev's title after Eve Marsh became his manager?", {"Team Lead"}),
        ("What was Ana's title before she moved to Treasury?", {"Senior Analyst"}),
        ("What was Fay's title while Dev Patel was in Bristol?", {"Analyst", "Accountant"}),
        ("Which employees worked in Leeds but not in London?", {"Fay Odum"}),
        ("Which managers were there in 2022 but not in 2024?", {"Bo Lindqvist"}),
        ("Who in Finance has never worked in London?", {"Fay Odum"}),
        ("How many Finance employees never worked in London?", {"1"}),
        ("Which offices has Fay Odum never worked in?", {"London", "Bristol"}),
        ("Who worked in Finance while Ana Ruiz was there?", {"Fay Odum"}),
    ],
)
def test_a_job_history(question, expected):
    assert answers(question, 0.7, jobs=grid_of(JOBS)) == expected


LEASES = """Unit,Building,Tenant,Start,End,Rent
1A,Elm Court,Ivo Marek,2023-03-01,2025-02-28,1100
1B,Elm Court,Jo Tanner,2020-06-01,2023-05-31,850
1B,Elm Court,Kit Osei,2023-06-01,2024-05-31,950
2A,Oak House,Jo Tanner,2023-06-01,2025-05-31,1300
2B,Oak House,Lou Barnes,2018-09-01,2024-08-31,1200"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which units in Elm Court are vacant?", {"1B"}),
        ("Which units are vacant in Oak House?", {"2B"}),
        ("Units Jo never rented in 2022", {"1A", "2A", "2B"}),
        ("How long has 1B been empty?", {"P7M1D"}),
        ("How long has 1A been empty?", set()),
        ("Which building was Jo in when she paid 850?", {"Elm Court"}),
    ],
)
def test_leases(question, expected):
    assert answers(question, leases=grid_of(LEASES)) == expected


STAFF = [
    ["Joined", "Name", "Team"],
    ["2019-04-01", "Mara Quinn", "Sales"],
    ["2021-09-13", "Olu Bankole", "Design"],
    ["2022-01-10", "Pia Strand", "Design"],
    ["2023-06-02", "Raj Mehta", "Support"],
    ["2024-02-05", "Sol Abara", "Sales"],
]
LOANS = [
    ["Type", "Borrower", "Out", "Returned"],
    ["Laptop", "Mara Quinn", "2024-01-05", "2024-03-01"],
    ["Laptop", "Olu Bankole", "2024-03-10", "2024-07-02"],
    ["Camera", "Pia Strand", "2024-05-11", "2024-05-25"],
    ["Laptop", "Raj Mehta", "2024-08-15", ""],
]


@pytest.mark.parametrize(
    ("question", "strays", "expected"),
    [
        ("Who has never borrowed anything?", [], {"Sol Abara"}),
        ("Which staff have never borrowed a laptop?", [], {"Pia Strand", "Sol Abara"}),
        ("Which borrowers have never had a laptop?", [], {"Pia Strand"}),
        ("Who has never borrowed a laptop?", ["Tom Vey"], {"Pia Strand", "Sol Abara", "Tom Vey"}),
    ],
)
def test_never_is_asked_of_everyone_on_a_list(question, strays, expected):
    loans = LOANS + [["Camera", name, "2024-06-01", "2024-06-02"] for name in strays]
    assert answers(question, staff=STAFF, loans=loans) == expected


def test_the_last_start_is_that_of_the_renewal():
    courses = [
        ["Employee", "Course", "Completed", "Expires"],
        ["Mara Quinn", "First Aid", "2019-03-01", "2022-03-01"],
        ["Mara Quinn", "First Aid", "2022-02-20", "2025-02-20"],
        ["Olu Bankole", "Forklift", "2023-01-15", "2024-01-15"],
    ]
    assert answers("When did Mara last complete First Aid?", training=courses) == {"2022-02-20"}
