"""The reader's loss on questions drawn from the wordings."""

import torch
from torch import Tensor
from torch.nn import functional

from app.model.labels import ANCHOR, AS_NAME, CHOICE_SLICES, DIRECTION, MAIN
from app.model.reader import Reader, relation_logits
from training.reader.batches import IGNORED, Batch, batches
from training.reader.examples import Examples

BATCH_SIZE = 64
_KEEP_MEANING = 2.0


class WordingLoss:
    def __init__(self, reader: Reader, seed: int) -> None:
        self.examples = Examples(reader.pieces.tokenizer.get_vocab(), seed)
        self._reader, self._hub = reader, Reader(reader.encoder_name).to(next(reader.parameters()).device)
        self._batches = batches(self.examples, reader.pieces, BATCH_SIZE)

    def next(self) -> Tensor:
        return _loss(self._hub, self._reader, next(self._batches))


def _loss(hub: Reader, reader: Reader, batch: Batch) -> Tensor:
    batch = Batch(*(tensor.to(next(reader.parameters()).device) for tensor in batch))
    choices, roles, sorts, vectors = reader(*batch.questions)
    *_, name_sorts, name_vectors = reader(*batch.names)
    relations = len(batch.inverse)
    names = name_vectors[:relations, AS_NAME]
    with torch.no_grad():
        meanings = hub(*batch.names[:, :relations])[-1][:, AS_NAME, :-DIRECTION]
    loss = functional.cross_entropy(roles.transpose(1, 2), batch.roles, reduction="sum") / 2
    loss += (
        functional.cross_entropy(sorts[:, :2].flatten(0, 1), batch.end_sorts.flatten(0, 1), reduction="sum")
        / 4
    )
    loss += functional.cross_entropy(name_sorts[relations:, AS_NAME], batch.entity_sorts, reduction="sum")
    # Names stay near their meaning to the hub encoder, which is all that is known of a relation never seen.
    loss += _KEEP_MEANING * (1 - (names[:, :-DIRECTION] * meanings).sum(1)).sum()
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
    direction = functional.binary_cross_entropy_with_logits(
        reversals, inverse.expand_as(logits), reduction="none"
    )
    per_right = functional.softplus(-logits) + functional.softplus(wrong - logits) / 2 + direction
    return per_right[right].sum() + functional.softplus(wrong).sum() / 2
