"""Exports a parser to ONNX for the CPU: `python -m app.parsing.export PARSER OUT`."""

import inspect
import logging
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from app.exports import failing_in_one_line, write_onnx
from app.language.lexicon import WIDTH
from app.parsing import scene
from app.parsing.choices import FIELD_ROWS, ROLES
from app.parsing.fields import FIELD_TRAITS, GRAMMAR_TRAITS, TABLE_TRAITS
from app.parsing.layers import SIZE
from app.parsing.pieces import PIECE_TRAITS
from app.parsing.runtime import ENCODER, SCORER, TERMS, TOKENIZER
from app.parsing.torch_runtime import TorchRuntime

# Each input's shape for one question. A letter stands for a size that varies, as in `network`.
_SHAPES: dict[str, tuple[int | str, ...]] = {
    "ids": ("P",),
    "piece_traits": ("P", PIECE_TRAITS),
    "firsts": ("W",),
    "word_table": ("T", "W", scene.WORD_TABLE),
    "table_traits": ("T", scene.QUESTION_TABLE + TABLE_TRAITS),
    "name_vectors": ("T", WIDTH),
    "end_vectors": ("T", 2, WIDTH),
    "open_ends": ("T", 2),
    "states": ("V", SIZE + WIDTH),
    "offsets": ("S", "W"),
    "mention_traits": ("S", scene.MENTION_TRAITS),
    "roles_allowed": ("S", len(ROLES)),
    "owners": ("S", "K"),
    "option_traits": ("K", scene.OPTION_TRAITS),
    "option_vectors": ("K", WIDTH),
    "word_vectors": ("W", WIDTH),
    "grammar": (GRAMMAR_TRAITS + 3 * WIDTH,),
    "word_traits": ("W", scene.WORD_TRAITS),
    "field_word": ("F", "W", scene.WORD_FIELD),
    "field_vectors": ("F", 2, WIDTH),
    "field_traits": ("F", FIELD_TRAITS),
    "own_traits": (TABLE_TRAITS,),
    "fields_allowed": (len(FIELD_ROWS), "F"),
    "option_field": ("K", "F", scene.OPTION_FIELD),
    "links_allowed": ("K", "F"),
}
_SAMPLE_SIZES = {"B": 4, "P": 13, "W": 9, "V": 10, "T": 3, "S": 2, "K": 5, "F": 7}
_WHOLE_NUMBERS = ("ids", "firsts", "offsets")


def export(runtime: TorchRuntime, out: Path, quantize: bool = True) -> None:
    """Both networks take one question at a time, so that an answer never depends on its batch."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        plain = Path(scratch if quantize else out) / ENCODER
        _export(runtime.network.encoder, plain, 1)
        _export(runtime.network.scorer, out / SCORER, "B")
        if quantize:
            _quantize(plain, out / ENCODER)
    runtime.pieces.tokenizer.save(str(out / TOKENIZER))
    np.save(out / TERMS, np.array(runtime.weights), allow_pickle=False)


def _export(module: torch.nn.Module, path: Path, batch: int | str) -> None:
    shapes = {name: (batch, *_SHAPES[name]) for name in inspect.signature(module.forward).parameters}
    samples = {name: _sample(name, shape) for name, shape in shapes.items()}
    axes = {
        name: {at: size for at, size in enumerate(shape) if isinstance(size, str)}
        for name, shape in shapes.items()
    }
    write_onnx(module, path, samples, axes)


def _sample(name: str, shape: tuple[int | str, ...]) -> torch.Tensor:
    sizes = [_SAMPLE_SIZES[size] if isinstance(size, str) else size for size in shape]
    return torch.ones(sizes, dtype=torch.long if name in _WHOLE_NUMBERS else torch.float)


def _quantize(plain: Path, path: Path) -> None:
    """Only the layers: the heads are small, and rounding them would change the most answers."""
    quantize_dynamic(
        plain,
        path,
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        weight_type=QuantType.QInt8,
        nodes_to_quantize=[node.name for node in onnx.load(plain).graph.node if "/layer." in node.name],
        extra_options={"MatMulConstBOnly": True},
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with failing_in_one_line():
        export(TorchRuntime.load(Path(sys.argv[1]), "cpu"), Path(sys.argv[2]))
