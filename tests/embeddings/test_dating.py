"""The guess at a missing date."""

from datetime import date

import numpy as np
import pytest

from app.answering.dating import guess_for
from app.answering.query import Query
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.building import facts_from_triples
from app.tables.facts import Row
from app.tables.time import Period

YEARS = range(2000, 2040)
DATED = [("Ann Lee", "mayor of", "Leeds", "2000", "2010"), ("Bo Park", "mayor of", "Leeds", "2014", "2020")]


class Keen:
    """Embeddings that favour one year, and less so those near it."""

    def __init__(self, year):
        self.chances = np.array([0.04 ** abs(year - each) for each in YEARS])

    def when(self, row):
        return np.array([Period.of(year) for year in YEARS]).T, self.chances / self.chances.sum()

    def score(self, questions):
        return [None]


def with_undated(start="", end=""):
    return facts_from_triples([*DATED, ("Cy Young", "mayor of", "Leeds", start, end)])


@pytest.mark.parametrize(
    ("favoured", "own", "expected"),
    [
        (2012, ("", ""), 2012),
        (2030, ("", ""), 2024),  # the future
        (2008, ("", ""), 2010),  # another's term
        (2023, ("", "2013"), 2013),  # after its own end
    ],
)
def test_a_guess_gives_way_to_what_is_known(favoured, own, expected):
    facts = with_undated(*own)
    (number,) = np.flatnonzero(facts.tables[0].source_rows == 4)
    guess = guess_for(Row(0, number), facts, Keen(favoured), Period.of(2024, 6).first)
    assert guess.date == guess.interval.start == Period.of(expected)


def test_the_answer_its_yes_or_no_and_the_timeline_have_one_date():
    pipeline = Pipeline(with_undated(), Settings())
    pipeline.estimator = Keen(2012)
    questions = ["When did Cy Young become mayor of Leeds?"]
    questions += [f"Was Cy Young mayor of Leeds in {year}?" for year in (2012, 2005)]
    queries = [Query(text, date(2024, 6, 1), explain=True, min_confidence=0) for text in questions]
    replies = pipeline.answer(queries)
    assert [reply["answers"][0]["value"] for reply in replies] == ["2012", "yes", "no"]
    assert {(reply["status"], reply["estimated_time"]["start"]) for reply in replies} == {
        ("estimated", "2012")
    }
    assert all(reply["confidence"] < 0.7 for reply in replies)
