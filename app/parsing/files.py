"""A parser's folder: its weights, its lexicon, and a card that pins them and the hub encoder under them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from math import exp, log
from pathlib import Path

from app.errors import ModelError
from app.settings import SHIPPED

SHIPPED_PARSER = SHIPPED / "parser"
CARD, WEIGHTS = "parser.json", "weights.safetensors"
FORMAT = 1


@dataclass(frozen=True)
class Card:
    encoder: str
    layers: int
    encoder_fingerprint: str
    weights_digest: str
    # An answer's log-odds among its rivals, times the slope and plus the shift, are those that it is right.
    slope: float = 1.0
    shift: float = 0.0
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Card":
        try:
            fields = json.loads((folder / CARD).read_bytes())
            if fields["format"] != FORMAT:
                raise ModelError(f"The parser in {folder} has format {fields['format']}, not {FORMAT}.")
            return cls(**fields)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"The parser in {folder} is missing or damaged: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self), indent=1) + "\n")

    def confidence(self, probability: float) -> float:
        return 1 / (1 + exp(-self.slope * log_odds(probability) - self.shift))


def log_odds(probability: float) -> float:
    return log((probability + 1e-4) / (max(1 - probability, 0) + 1e-4))


def digest_of(folder: Path) -> str:
    try:
        with (folder / WEIGHTS).open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()
    except OSError as error:
        raise ModelError(f"The parser's weights in {folder} cannot be read: {error.strerror}.") from error
