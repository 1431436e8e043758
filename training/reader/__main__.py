"""Rebuilds the shipped reader from the wordings: `python -m training.reader`."""

from pathlib import Path

import torch
import typer
from torch import Tensor
from torch.nn import functional

from app.model.labels import ANCHOR, AS_NAME, CHOICE_SLICES, MAIN
from app.model.reader import Reader, relation_logits
from app.settings import SHIPPED
from training.reader.batches import IGNORED, Batch, batches
from training.reader.examples import Examples
from training.reader.fitting import fit

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
BATCH_SIZE = 64


def loss_of(reader: Reader, batch: Batch) -> Tensor:
    batch = Batch(*(tensor.to(next(reader.parameters()).device) for tensor in batch))
    choices, roles, vectors = reader(*batch.questions)
    names = reader(*batch.names)[2][:, AS_NAME]
    loss = functional.cross_entropy(roles.transpose(1, 2), batch.roles, reduction="sum") / 2
    for column, values in enumerate(CHOICE_SLICES.values()):
        loss += functional.cross_entropy(choices[:, values], batch.choices[:, column], reduction="sum")
    with torch.autocast(choices.device.type, enabled=False):
        for vector, matches in zip((MAIN, ANCHOR), batch.matches, strict=True):
            loss += _relation_loss(*relation_logits(vectors[:, vector], names), matches, batch.inverse) / 2
    return loss / len(choices)


def _relation_loss(logits: Tensor, reversals: Tensor, matches: Tensor, inverse: Tensor) -> Tensor:
    """A right name must score above zero, and above the wrong ones, which must all score below zero."""
    right = matches == 1
    wrong = logits.masked_fill(right | (matches == IGNORED), -30).logsumexp(1, keepdim=True)
    direction = functional.binary_cross_entropy_with_logits(reversals, inverse.expand_as(logits), reduction="none")
    per_right = functional.softplus(-logits) + functional.softplus(wrong - logits) / 2 + direction
    return per_right[right].sum() + functional.softplus(wrong).sum() / 2


def main(out: Path = SHIPPED / "reader", steps: int = 5000, seed: int = 0, start: Path | None = None) -> None:
    """Train for STEPS batches, from the hub encoder or from the reader in START."""
    torch.manual_seed(seed)
    reader = Reader.load(start) if start else Reader(ENCODER)
    reader.to("cuda" if torch.cuda.is_available() else "cpu")
    examples = Examples(reader.pieces.tokenizer.get_vocab(), seed)
    fit(reader, batches(examples, reader.pieces, BATCH_SIZE), loss_of, steps, rate=2e-4, head_rate=2e-3)
    out.mkdir(parents=True, exist_ok=True)
    reader.save(out, examples.ordinary_words)


if __name__ == "__main__":
    typer.run(main)
