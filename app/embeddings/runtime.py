"""Runs the paper's networks through ONNX Runtime. They are small enough for the CPU, even beside a GPU."""

import hashlib
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from app.embeddings.files import Card, mapped_weights
from app.exports import exported_once
from app.settings import Settings
from app.tables.table import Longs

ENCODER, TOKENIZER, QUESTIONS, DATING = "encoder.onnx", "tokenizer.json", "questions.onnx", "dating.onnx"
_EXPORT = "app.embeddings.export"
_RELEASE = 2  # of the networks' code: raising it makes every cache export them again


class Runtime:
    def __init__(self, folder: Path, card: Card, settings: Settings) -> None:
        # Inputs rather than constants of the networks, so that they stay memory-mapped.
        graph = mapped_weights(folder, "graph")
        self._tables, self._links = {name: graph[name] for name in ("entities", "times")}, graph["links"]

        def exported(part: str, *content: bytes) -> Path:
            digest = hashlib.sha256(b"".join([bytes([_RELEASE]), *content])).hexdigest()
            return exported_once(settings.cache_dir / f"{part}-{digest[:16]}", _EXPORT, part, folder)

        # The encoder is apart, since it is large and every training has the same.
        encoder = exported("encoder", card.encoder_fingerprint.encode())
        self._tokenizer, self._encoder = _open_encoder(encoder, settings.threads)
        weights = mapped_weights(folder, "questions").values()
        scorers = exported("scorers", bytes([card.time_estimation]), *(each.tobytes() for each in weights))
        self._questions = _session(scorers / QUESTIONS, settings.threads)
        self._dating = _session(scorers / DATING, settings.threads)

    def encode(self, text: str) -> np.ndarray:
        return self._encoder.run(None, {"ids": np.array([self._tokenizer.encode(text).ids])})[0][0]

    def score(self, encoded: np.ndarray, batch: dict[str, np.ndarray]) -> list[np.ndarray]:
        """`answers` and `likely`, as in the question model's `Scores`."""
        inputs = self._tables | batch | {"encoded": encoded, "texts": np.arange(len(encoded))}
        return self._questions.run(["answers", "likely"], inputs)

    def chances_of_steps(self, triples: Longs) -> np.ndarray:
        return self._dating.run(None, self._tables | {"links": self._links, "triples": triples})[0]


@lru_cache(1)  # a reloaded model shares it with the one that it replaces
def _open_encoder(folder: Path, threads: int) -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    return Tokenizer.from_file(str(folder / TOKENIZER)), _session(folder / ENCODER, threads)


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_cpu_mem_arena = False  # it would keep what the largest subgraph needed
    options.add_session_config_entry("session.disable_prepacking", "1")  # it would copy the mapped weights
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
