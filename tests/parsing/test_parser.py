"""The network, its two runtimes, the search and the loss agree with each other."""

from itertools import islice

import numpy as np
import pytest
import torch

from app.errors import ModelError
from app.parsing.export import export
from app.parsing.files import SHIPPED_PARSER, WEIGHTS, Card
from app.parsing.parser import Vocabulary, read_lexicon, score_parts
from app.parsing.readings import no_reading, rivals_of, scored_readings
from app.parsing.runtime import CpuRuntime
from app.parsing.search import Effort, likeliest_sketches
from app.parsing.torch_runtime import TorchRuntime
from app.tables.building import facts_from_grids
from app.tables.time import Period
from training import synthesis
from training.lessons import Lesson
from training.parser.calibration import calibrated
from training.parser.exploration import explore
from training.parser.loop import Loop, Round, examples_of
from training.parser.loss import batch_loss


@pytest.fixture(scope="module")
def runtime():
    return TorchRuntime.load(SHIPPED_PARSER, "cpu")


@pytest.fixture(scope="module")
def examples():
    return list(islice(examples_of(synthesis.lessons(600, 7), read_lexicon(SHIPPED_PARSER)), 0, None, 20))


def assert_alike(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        assert list(one.of) == list(other.of)
        for table in one.of:
            for a, b in zip(one.of[table], other.of[table], strict=True):
                a, b = (each[: min(len(a), len(b))] for each in (a, b))
                assert np.isfinite(a).all() and np.isfinite(b).all()
                np.testing.assert_allclose(a.clip(-100), b.clip(-100), atol=0.01)


def test_onnx_gives_what_torch_gives_and_padding_changes_nothing(runtime, examples, tmp_path):
    export(runtime, tmp_path, quantize=False)
    scenes = [example.scene for example in examples]
    alone = [score_parts([scene], runtime)[0] for scene in scenes]
    assert_alike(alone, score_parts(scenes, CpuRuntime(tmp_path, 1)))
    assert_alike(alone, score_parts(scenes, runtime))


def test_a_narrow_search_finds_the_best_sketch_of_a_wide_one(runtime, examples):
    for example, scores in zip(examples, score_parts([e.scene for e in examples], runtime), strict=True):
        narrow, wide = (likeliest_sketches(example.scene, scores, Effort(width, 12)) for width in (32, 600))
        assert narrow[0][0] == pytest.approx(wide[0][0])
        assert [score for score, _ in wide] == sorted((score for score, _ in wide), reverse=True)


def test_the_loss_scores_a_sketch_as_the_search_does(runtime, examples, monkeypatch):
    monkeypatch.setattr("training.parser.senses._WEIGHT", 0)
    example = next(example for example in examples if example.right and len(example.scene.facts.tables) == 1)
    (scores,) = score_parts([example.scene], runtime)
    found = {
        sketch.key: score for score, sketch in likeliest_sketches(example.scene, scores, Effort(600, 20))
    }
    with torch.no_grad():
        loss = batch_loss([example], runtime, with_rivals=False).item()
    assert loss == pytest.approx(-found[next(iter(example.right))], abs=1e-3)


def test_answers_and_no_reading_share_all_the_probability(runtime, examples):
    for example, scores in zip(examples, score_parts([e.scene for e in examples], runtime), strict=True):
        readings = scored_readings(example.scene, scores, runtime.weights, example.run())
        assert (
            sum(rival.probability for rival in rivals_of(readings, no_reading(scores, runtime.weights))) < 1
        )
        assert sum(rival.probability for rival in rivals_of(readings, -1e3)) == pytest.approx(
            min(len(readings), 1)
        )


def test_training_from_an_answer_finds_its_program_and_resumes_after_a_whole_round(tmp_path):
    rows = [["Boat", "Crew", "Year"], ["Tern", "4", "2001"], ["Skua", "9", "2002"], ["Auk", "6", "2003"]]
    lesson = Lesson(
        "the zork boat", facts_from_grids({"boats": rows}), Period.of(2020).last, answers=["Skua"]
    )
    lexicon, runtime = read_lexicon(SHIPPED_PARSER), TorchRuntime.load(SHIPPED_PARSER, "cpu")
    (example,) = examples_of([lesson], lexicon)
    explore([example], runtime, 300)
    assert example.right

    def loss(runtime):
        with torch.no_grad():
            return batch_loss([example], runtime, with_rivals=False).item()

    before, rounds = loss(runtime), [Round(4, 0.5)]
    Loop(runtime, lexicon, 0, tmp_path / "state").fit(rounds, [example])
    assert loss(runtime) < before - 1
    resumed = TorchRuntime.load(SHIPPED_PARSER, "cpu")
    Loop(resumed, lexicon, 0, tmp_path / "state").fit(rounds, [example])
    assert loss(resumed) == pytest.approx(loss(runtime))


def test_only_columns_that_share_a_name_can_be_joined():
    crews = [["Boat", "Crew"], ["Tern", "Ada King; Bo Li"], ["Skua", "Cy Young; Di Ross"]]
    facts = facts_from_grids({"crews": crews, "people": [["Name", "Town"], ["Bo Li", "Leeds"]]})
    catalogue = Vocabulary(facts, read_lexicon(SHIPPED_PARSER)).catalogue
    assert [catalogue.share_names((0, 1), (1, field)) for field in (0, 1)] == [True, False]


def test_calibration_brings_an_overconfident_parser_down():
    trials = [(0.99, n % 10 < 7) for n in range(1000)] + [(0.5, n % 10 < 2) for n in range(1000)]
    card = calibrated(Card.read(SHIPPED_PARSER), trials)
    assert [card.confidence(0.99), card.confidence(0.5)] == pytest.approx([0.7, 0.2], abs=0.02)


def test_damaged_weights_are_refused(tmp_path):
    Card.read(SHIPPED_PARSER).write(tmp_path)
    (tmp_path / WEIGHTS).write_bytes(b"not weights")
    with pytest.raises(ModelError, match="are damaged"):
        TorchRuntime.load(tmp_path, "cpu")
