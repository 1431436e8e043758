"""Exports a reader to ONNX for the CPU: `python -m app.model.reader_export READER OUT`."""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from app.errors import TsqaError
from app.model.reader import Reader
from app.model.reader_runtime import NETWORK, TOKENIZER


def export(reader: Reader, out: Path, quantize: bool = True) -> None:
    """The network takes one text at a time, so that an answer never depends on its neighbours in a batch."""
    ids = torch.full((1, 8), 1000)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        plain = Path(scratch if quantize else out) / NETWORK
        torch.onnx.export(
            reader.eval(),
            (ids, torch.zeros_like(ids)),
            plain,
            input_names=["ids", "capitals"],
            dynamic_axes={"ids": {1: "length"}, "capitals": {1: "length"}},
            dynamo=False,
        )
        if quantize:
            # The heads are small, and rounding them would change the most answers.
            layers = [node.name for node in onnx.load(plain).graph.node if "/layer." in node.name]
            options = {"MatMulConstBOnly": True}
            quantize_dynamic(
                plain, out / NETWORK, ["MatMul"], True, False, QuantType.QInt8, layers, extra_options=options
            )
    reader.pieces.tokenizer.save(str(out / TOKENIZER))


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    try:
        export(Reader.load(Path(sys.argv[1])), Path(sys.argv[2]))
    except TsqaError as error:
        sys.exit(str(error))
