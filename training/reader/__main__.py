"""Rebuilds the shipped reader from the wordings: `python -m training.reader`."""

from itertools import count
from pathlib import Path

import torch
import typer

from app.answering.pipeline import SHIPPED_READER
from app.model.reader import Reader
from training.reader.fitting import fit
from training.reader.losses import WordingLoss

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def main(out: Path = SHIPPED_READER, steps: int = 6000, seed: int = 0, start: Path | None = None) -> None:
    """Train for STEPS batches, from the hub encoder or from the reader in START."""
    torch.manual_seed(seed)
    reader = (Reader.load(start) if start else Reader(ENCODER)).to(
        "cuda" if torch.cuda.is_available() else "cpu"
    )
    loss = WordingLoss(reader, seed)
    fit(reader, (loss.next() for _ in count()), steps, rate=2e-4, head_rate=2e-3)
    out.mkdir(parents=True, exist_ok=True)
    reader.save(out, loss.examples.ordinary_words)


if __name__ == "__main__":
    typer.run(main)
