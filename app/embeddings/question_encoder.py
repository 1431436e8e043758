"""The frozen language model that turns a masked question into one vector."""

import hashlib
from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from app.embeddings.pretrained import pretrained

MAX_TOKENS = 128
BATCH_SIZE = 64


class QuestionEncoder:
    def __init__(self, name: str, device: torch.device | str) -> None:
        self.model = pretrained(AutoModel, name, dtype=torch.float32)
        self.tokenizer = pretrained(AutoTokenizer, name)
        self.name = name
        self.fingerprint = _fingerprint(self.model)
        self.size: int = self.model.config.hidden_size
        self.model.to(device).eval()

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        """(texts, size): the mean over tokens, since a frozen [CLS] says little."""
        vectors = torch.empty(len(texts), self.size, device=self.model.device)
        by_length = sorted(range(len(texts)), key=lambda number: len(texts[number]))
        for start in range(0, len(texts), BATCH_SIZE):
            batch = by_length[start : start + BATCH_SIZE]
            tokens = self.tokenizer(
                [texts[n] for n in batch],
                padding=True,
                truncation=True,
                max_length=MAX_TOKENS,
                return_tensors="pt",
            ).to(self.model.device)
            weights = tokens["attention_mask"][..., None]
            vectors[batch] = (self.model(**tokens).last_hidden_state * weights).sum(1) / weights.sum(1)
        return vectors


def _fingerprint(model: torch.nn.Module) -> str:
    digest = hashlib.sha256()
    for name, weights in model.named_parameters():
        if not name.startswith("pooler."):  # unused, and random where a checkpoint lacks it
            digest.update(weights.detach().contiguous().numpy().data)
    return digest.hexdigest()
