"""A small accuracy table, on sets that the shipped parser was not trained on."""

from pathlib import Path

import pytest

from app.answering.query import MIN_CONFIDENCE
from benchmarks.accuracy import trials_on
from training.parser.corpora import table_sets

SETS = Path(__file__).parents[2] / "benchmarks" / "tables"


@pytest.mark.parametrize(
    ("folder", "least_right", "most_wrong"),
    [
        ("triples/chess", 0.85, 0.05),
        ("calibration/choir", 0.65, 0.12),
        ("calibration/housing-repairs", 0.65, 0.12),
    ],
)
def test_accuracy_holds_its_floor(folder, least_right, most_wrong):
    ((_, facts, questions),) = table_sets(SETS / folder)
    trials = trials_on(facts, questions)
    right = [t.is_right if t.confidence >= MIN_CONFIDENCE else t.wants_none for t in trials]
    given = [t.is_right for t in trials if t.has_answer and t.confidence >= MIN_CONFIDENCE]
    assert sum(right) >= least_right * len(right)
    assert given.count(False) <= most_wrong * len(given)
