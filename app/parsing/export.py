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

from app.errors import TsqaError
from app.language.lexicon import WIDTH
from app.parsing import scene as s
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
    "word_table": ("T", "W", s.WORD_TABLE),
    "table_traits": ("T", s.QUESTION_TABLE + TABLE_TRAITS),
    "name_vectors": ("T", WIDTH),
    "end_vectors": ("T", 2, WIDTH),
    "open_ends": ("T", 2),
    "states": ("V", SIZE + WIDTH),
    "offsets": ("S", "W"),
    "mention_traits": ("S", s.MENTION_TRAITS),
    "roles_allowed": ("S", len(ROLES)),
    "owners": ("S", "K"),
    "option_traits": ("K", s.OPTION_TRAITS),
    "option_vectors": ("K", WIDTH),
    "word_vectors": ("W", WIDTH),
    "grammar": (GRAMMAR_TRAITS + 3 * WIDTH,),
    "word_traits": ("W", s.WORD_TRAITS),
    "field_word": ("F", "W", s.WORD_FIELD),
    "field_vectors": ("F", 2, WIDTH),
    "field_traits": ("F", FIELD_TRAITS),
    "own_traits": (TABLE_TRAITS,),
    "fields_allowed": (len(FIELD_ROWS), "F"),
    "option_field": ("K", "F", s.OPTION_FIELD),
    "links_allowed": ("K", "F"),
}
_SAMPLE_SIZES: dict[int | str, int] = {"B": 4, "P": 13, "W": 9, "V": 10, "T": 3, "S": 2, "K": 5, "F": 7}
_WHOLE_NUMBERS = ("ids", "firsts", "offsets")


def export(runtime: TorchRuntime, out: Path, quantize: bool = True) -> None:
    """Both networks take one question at a time, so that an answer never depends on its batch."""
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        plain = Path(scratch if quantize else out) / ENCODER
        _export(runtime.network.encoder, plain, 1)
        _export(runtime.network.scorer, out / SCORER, "B")
        if quantize:
            # The heads are small, and rounding them would change the most answers.
            layers = [node.name for node in onnx.load(plain).graph.node if "/layer." in node.name]
            options = {"MatMulConstBOnly": True}
            quantize_dynamic(
                plain, out / ENCODER, ["MatMul"], True, False, QuantType.QInt8, layers, extra_options=options
            )
    runtime.pieces.tokenizer.save(str(out / TOKENIZER))
    np.save(out / TERMS, np.array(runtime.weights), allow_pickle=False)


def _export(module: torch.nn.Module, path: Path, batch: int | str) -> None:
    shapes = {name: (batch, *_SHAPES[name]) for name in inspect.signature(module.forward).parameters}
    samples = tuple(
        torch.ones(*(int(_SAMPLE_SIZES.get(size, size)) for size in shape)).to(
            torch.long if name in _WHOLE_NUMBERS else torch.float
        )
        for name, shape in shapes.items()
    )
    axes = {
        name: {at: size for at, size in enumerate(shape) if isinstance(size, str)}
        for name, shape in shapes.items()
    }
    torch.onnx.export(module.eval(), samples, path, input_names=list(shapes), dynamic_axes=axes, dynamo=False)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    try:
        export(TorchRuntime.load(Path(sys.argv[1]), "cpu"), Path(sys.argv[2]))
    except TsqaError as error:
        sys.exit(" ".join(str(error).split()))
