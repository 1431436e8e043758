"""The paper's model on disk: a JSON card and one file of weights."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from app.embeddings.embedded_graph import Vocabulary
from app.embeddings.timeline import Timeline
from app.errors import ModelError

FORMAT = 1
CARD, WEIGHTS = "embeddings.json", "embeddings.safetensors"
RETRAIN = "Run `tsqa train` again."


@dataclass(frozen=True)
class Card:
    encoder: str
    encoder_fingerprint: str
    rank: int
    hidden_size: int
    time_estimation: bool
    hops: int | None  # None: no subgraph
    entity_ids: list[str]
    relation_ids: list[str]
    time_bounds: list[int]
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Card":
        with _explaining_damage(folder):
            fields = json.loads((folder / CARD).read_bytes())
            if fields["format"] != FORMAT:
                raise ModelError(
                    f"The embeddings in {folder} have format {fields['format']}, not {FORMAT}. {RETRAIN}"
                )
            return cls(**fields)

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self)), encoding="utf-8")

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.entity_ids, self.relation_ids, Timeline(np.array(self.time_bounds, np.int64)))


def mapped_weights(folder: Path, module: str) -> dict[str, np.ndarray]:
    """Those of "graph" or "questions". safetensors would give each worker a copy of its own."""
    with _explaining_damage(folder), safe_open(folder / WEIGHTS, "numpy"):  # checks the header and the length
        file = np.asarray(np.memmap(folder / WEIGHTS, mode="r"))
        start = 8 + int.from_bytes(file[:8].tobytes(), "little")
        return {
            name.partition(".")[2]: np.ndarray(at["shape"], "<f4", file, start + at["data_offsets"][0])
            for name, at in json.loads(file[8:start].tobytes()).items()
            if name.startswith(f"{module}.")
        }


@contextmanager
def _explaining_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise ModelError(f"The embeddings in {folder} are damaged ({error!r}). {RETRAIN}") from error
