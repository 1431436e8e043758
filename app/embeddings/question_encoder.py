"""The frozen language model that turns a masked question into one vector."""

import hashlib
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from app.embeddings.pretrained import pretrained

MAX_TOKENS = 128
BATCH_SIZE = 64


class QuestionEncoder(nn.Module):
    def __init__(self, name: str, device: torch.device | str) -> None:
        super().__init__()
        self.model = pretrained(AutoModel, name, dtype=torch.float32)
        self.tokenizer = pretrained(AutoTokenizer, name).backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.name = name
        self.fingerprint = _fingerprint(self.model)
        self.size: int = self.model.config.hidden_size
        self.to(device).eval()

    def forward(self, ids: Tensor) -> Tensor:
        """(texts, size) from texts of one length: the mean over tokens, since a frozen [CLS] says little."""
        return self.model(ids).last_hidden_state.mean(1)

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> Tensor:
        ids = [self.tokenizer.encode(text).ids for text in texts]
        lengths, device = torch.tensor([len(each) for each in ids]), self.model.device
        vectors = torch.empty(len(texts), self.size, device=device)
        for length in lengths.unique():
            for batch in (lengths == length).nonzero()[:, 0].split(BATCH_SIZE):
                vectors[batch] = self(torch.tensor([ids[number] for number in batch], device=device))
        return vectors


def _fingerprint(model: nn.Module) -> str:
    digest = hashlib.sha256()
    for name, weights in model.named_parameters():
        if not name.startswith("pooler."):  # unused, and random where a checkpoint lacks it
            digest.update(weights.detach().contiguous().numpy().data)
    return digest.hexdigest()
