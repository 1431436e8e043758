"""A question's amounts are put in the terms of the column, with the shipped parser."""

from datetime import date

import pytest

from app.answering.query import Query
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.building import facts_from_grids

SHIPMENTS = [
    ["Shipment", "Shipped", "Weight (kg)", "Distance (km)", "Cost", "Delay (min)", "Rating", "Service"],
    ["S-1", "2022-11-02", "450", "120", "£300", "0", "5", "Express"],
    ["S-2", "2023-11-15", "1200", "860", "£1250", "95", "3", "Plus 24+"],
    ["S-3", "2024-02-01", "80", "45", "£60", "30", "4", "Express"],
    ["S-4", "2024-06-05", "2300", "1500", "£2900", "130", "2", "Freight"],
    ["S-5", "2024-12-20", "999", "600", "£720", "60", "4", "Freight"],
]


@pytest.fixture(scope="module")
def pipeline():
    return Pipeline(facts_from_grids({"shipments": SHIPMENTS}), Settings())


def ask(pipeline, question):
    return pipeline.answer([Query(question, date(2025, 1, 1))])[0]


@pytest.mark.parametrize(
    ("condition", "numbers"),
    [
        ("had a delay over 1 hour", "24"),
        ("had a delay of 1h 35m", "2"),
        ("weighed over 1 tonne", "24"),
        ("had a distance over 500 miles", "24"),
        ("cost between £1 and £2 thousand", "2"),
        ("cost roughly £700", "5"),
        ("had no delay", "1"),
        ("had weight >= 999", "245"),
        ("had rating 4+", "135"),
        ("shipped > 2024-06-05", "5"),
        ("were shipped pre-2024", "12"),
        ("had service Plus 24+", "2"),
    ],
)
def test_units_and_signs(pipeline, condition, numbers):
    reply = ask(pipeline, f"Which shipments {condition}?")
    assert {answer["value"] for answer in reply["answers"]} == {f"S-{number}" for number in numbers}


def test_another_currency_is_not_compared(pipeline):
    assert ask(pipeline, "Which shipments cost more than $500?")["status"] == "not_understood"
