"""Runs a reader: through ONNX Runtime in int8 on the CPU, which needs no torch, or through torch on a GPU."""

import ctypes.util
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from app.errors import InputError, ModelError
from app.model.pieces import Pieces, WordPieces
from app.model.reader_files import ReaderCard
from app.model.reader_output import Output, Runtime
from app.settings import Settings

NETWORK, TOKENIZER = "reader.onnx", "tokenizer.json"
_CACHED_TEXTS = 10_000  # about 7 kB each


class CpuRuntime:
    def __init__(self, exported: Path, threads: int, cache: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self._session = onnxruntime.InferenceSession(
            exported / NETWORK,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # on short texts, the fused kernel is the slower
        )
        self.pieces = WordPieces(Tokenizer.from_file(str(exported / TOKENIZER)))
        self._remembered = lru_cache(_CACHED_TEXTS * cache)(self._run)

    def run(self, texts: Sequence[Pieces]) -> list[Output]:
        return [self._remembered(text) for text in texts]

    def _run(self, text: Pieces) -> Output:
        ids, capitals = np.array([[text.ids], [text.capitals]], dtype=np.int64)
        choices, roles, sorts, vectors = self._session.run(None, {"ids": ids, "capitals": capitals})
        return Output(choices[0], roles[0].take(text.firsts, axis=0), sorts[0], vectors[0])


# A rebuilt directory mostly has the reader that it had, so the server keeps it, with all that it has read.
_last_cpu_runtime = lru_cache(1)(CpuRuntime)


def choose_device(wanted: str) -> str:
    # Without NVIDIA's driver there is no GPU, and no need to spend seconds importing torch to ask.
    if wanted == "cpu" or (wanted == "auto" and not ctypes.util.find_library("cuda")):
        return "cpu"
    import torch

    if int(wanted.partition(":")[2] or 0) < torch.cuda.device_count():
        return "cuda:0" if wanted in ("auto", "cuda") else wanted
    if wanted == "auto":
        return "cpu"
    raise InputError(f"TSQA_DEVICE is {wanted}, but torch finds no such GPU.")


def open_runtime(folder: Path, device: str, settings: Settings) -> Runtime:
    if device == "cpu":
        return _last_cpu_runtime(exported(folder, settings.cache_dir), settings.threads, settings.cache)
    from app.model.reader import Reader
    from app.model.reader_torch import TorchRuntime

    return TorchRuntime(Reader.load(folder), device)


def exported(folder: Path, cache_dir: Path) -> Path:
    """The reader's ONNX folder. It is made once, by another process, which takes torch's memory with it."""
    place = cache_dir / f"reader-{ReaderCard.read(folder).weights_digest[:16]}"
    if not place.is_dir():
        cache_dir.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache_dir) as scratch:
            draft = Path(scratch) / place.name
            draft.mkdir()
            command = [sys.executable, "-P", "-m", "app.model.reader_export", str(folder), str(draft)]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                raise ModelError(f"Cannot prepare the reader. {done.stderr.strip().rpartition(chr(10))[2]}")
            with suppress(OSError):  # another worker was quicker
                draft.rename(place)
    return place
