"""A reader's folder: its weights, and a card that pins them and the hub encoder under them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from app.errors import ModelError

CARD = "reader.json"
WEIGHTS = "weights.safetensors"
FORMAT = 1


@dataclass(frozen=True)
class ReaderCard:
    format: int
    encoder: str
    encoder_fingerprint: str
    weights_digest: str
    # Words that training showed outside names. In lower case they are left for the reader to judge.
    ordinary_words: str

    @classmethod
    def describe(cls, folder: Path, encoder: str, fingerprint: str, ordinary_words: set[str]) -> "ReaderCard":
        return cls(FORMAT, encoder, fingerprint, _digest(folder), " ".join(sorted(ordinary_words)))

    @classmethod
    def read(cls, folder: Path) -> "ReaderCard":
        try:
            fields = json.loads((folder / CARD).read_bytes())
            if fields["format"] != FORMAT:
                raise ModelError(f"The reader in {folder} has format {fields['format']}, not {FORMAT}.")
            return cls(**fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"The reader in {folder} is missing or damaged: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self), indent=1) + "\n")

    def check_weights(self, folder: Path) -> None:
        if not (folder / WEIGHTS).is_file() or _digest(folder) != self.weights_digest:
            raise ModelError(f"The reader's weights in {folder} are missing or damaged.")


def _digest(folder: Path) -> str:
    with (folder / WEIGHTS).open("rb") as weights:
        return hashlib.file_digest(weights, "sha256").hexdigest()
