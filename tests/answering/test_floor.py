"""A small accuracy table, on sets that the shipped parser was not trained on."""

from pathlib import Path

import pytest

from benchmarks.accuracy import right_and_wrong, trials_on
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
    right, wrong = right_and_wrong(trials_on(facts, questions))
    assert right >= least_right
    assert wrong <= most_wrong
