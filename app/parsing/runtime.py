"""Runs a parser: through ONNX Runtime in int8 on the CPU, which needs no torch, or through torch on a GPU."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from app.exports import exported_once
from app.language.lexicon import Floats
from app.parsing.files import Card
from app.parsing.pieces import WordPieces
from app.parsing.scores import Inputs, TableScores, padded, unpadded
from app.settings import Settings

ENCODER, SCORER, TERMS, TOKENIZER = "encoder.onnx", "scorer.onnx", "terms.npy", "tokenizer.json"


class Runtime(Protocol):
    pieces: WordPieces

    @property
    def weights(self) -> list[float]:
        """Of the terms."""

    def encode(self, inputs: Sequence[Inputs]) -> list[tuple[Floats, Floats]]: ...

    def score(self, inputs: Sequence[Sequence[Inputs]]) -> list[TableScores]:
        """From each question's tables, the scores of them all in one list."""


class CpuRuntime:
    def __init__(self, exported: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._encoder, self._scorer = (
            onnxruntime.InferenceSession(
                exported / name,
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # on short texts, the fused kernel is the slower
            )
            for name in (ENCODER, SCORER)
        )
        self.pieces = WordPieces(Tokenizer.from_file(str(exported / TOKENIZER)))
        self.weights: list[float] = np.load(exported / TERMS).tolist()

    def encode(self, inputs: Sequence[Inputs]) -> list[tuple[Floats, Floats]]:
        outputs = (self._encoder.run(None, {name: a[None] for name, a in each.items()}) for each in inputs)
        return [(states[0], tables[0]) for states, tables in outputs]

    def score(self, inputs: Sequence[Sequence[Inputs]]) -> list[TableScores]:
        return [each for own in inputs for each in unpadded(self._scorer.run(None, padded(own)), own)]


# A rebuilt directory mostly has the parser that it had, so the server keeps it.
_last_cpu_runtime = lru_cache(1)(CpuRuntime)


def open_runtime(folder: Path, device: str, settings: Settings) -> Runtime:
    if device == "cpu":
        return _last_cpu_runtime(exported(folder, settings.cache_dir), settings.threads)
    from app.parsing.torch_runtime import TorchRuntime

    return TorchRuntime.load(folder, device)


def exported(folder: Path, cache_dir: Path) -> Path:
    place = cache_dir / f"parser-{Card.read(folder).weights_digest[:16]}"
    return exported_once(place, "app.parsing.export", folder)
