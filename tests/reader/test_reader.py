import shutil

import numpy as np
import pytest

from app.pipeline import SHIPPED_READER
from app.errors import ModelError
from app.model.labels import CHOICE_SLICES
from app.model.reader import Reader
from app.model.reader_export import export
from app.model.reader_runtime import CpuRuntime, open_runtime
from app.model.reader_torch import TorchRuntime
from app.settings import Settings
from training.synthesis.examples import Examples
from training.reader.fitting import fit
from training.reader.losses import WordingLoss
from training.synthesis.verbs import inflect


@pytest.fixture(scope="module")
def reader():
    return Reader.load(SHIPPED_READER)


@pytest.fixture(scope="module")
def examples(reader):
    source = Examples(reader.pieces.tokenizer.get_vocab(), seed=7)
    return [source.draw(source.some_relations(22)) for _ in range(150)]


def choices_of(output):
    return [output.choices[values].argmax() for values in CHOICE_SLICES.values()]


def test_the_onnx_network_equals_the_torch_one_in_a_padded_batch(reader, examples, tmp_path):
    export(reader, tmp_path, quantize=False)
    texts = [reader.pieces(example.words) for example in examples[:20]]
    for fast, plain in zip(
        CpuRuntime(tmp_path, 1).run(texts), TorchRuntime(reader, "cpu").run(texts), strict=True
    ):
        for ours, theirs in zip(fast, plain, strict=True):
            np.testing.assert_allclose(ours, theirs, atol=2e-3)


def test_int8_makes_the_same_choices_nearly_always(reader, examples):
    texts = [reader.pieces(example.words) for example in examples]
    fast, plain = (
        open_runtime(SHIPPED_READER, "cpu", Settings()).run(texts),
        TorchRuntime(reader, "cpu").run(texts),
    )
    assert sum(choices_of(a) == choices_of(b) for a, b in zip(fast, plain, strict=True)) >= 0.97 * len(texts)


def test_drawn_questions_have_a_role_for_each_word_and_no_markup_left(examples):
    for example in examples:
        assert len(example.words) == len(example.roles)
        assert not set("{}<>|") & set("".join(example.words))


def test_training_lowers_the_loss_and_a_saved_reader_loads(reader, tmp_path):
    fresh = Reader(reader.encoder_name)
    loss, seen = WordingLoss(fresh, seed=0), []

    def losses():
        while True:
            seen.append(loss.next())
            yield seen[-1]

    fit(fresh, losses(), steps=6, rate=2e-4, head_rate=5e-3)
    assert seen[-1] < 0.8 * seen[0]
    fresh.save(tmp_path, {"who"})
    assert Reader.load(tmp_path).roles.weight.equal(fresh.roles.weight.half().float())


def test_damaged_weights_are_refused(tmp_path):
    shutil.copy(SHIPPED_READER / "reader.json", tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(ModelError, match=r"weights .* are missing or damaged"):
        Reader.load(tmp_path)


@pytest.mark.parametrize(
    ("phrase", "form", "expected"),
    [
        ("run", "past", "ran"),
        ("be at", "present", "is at"),
        ("ban", "ing", "banning"),
        ("marry", "past", "married"),
    ],
)
def test_verbs_inflect(phrase, form, expected):
    assert inflect(phrase, form) == expected
