"""The question reader: one encoder pass gives a question's choices, its words' roles and its relations."""

import hashlib
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from app.errors import ModelError
from app.model.labels import CHOICE_COUNT, DIRECTION, MATCH_SCALE, MATCH_THRESHOLD, SORTS, Role
from app.model.pieces import WordPieces
from app.model.pretrained import pretrained
from app.model.reader_files import WEIGHTS, ReaderCard


class Reader(nn.Module):
    """A hub encoder whose word embeddings stay as they are, so that the saved weights can leave them out."""

    def __init__(self, encoder: str) -> None:
        super().__init__()
        self.encoder_name = encoder
        self.pieces = WordPieces(pretrained(AutoTokenizer, encoder).backend_tokenizer)
        self.encoder = pretrained(
            AutoModel, encoder, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
        )
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.attention = nn.Linear(width, 4, bias=False)  # pools for the three vectors and for the choices
        self.choices = nn.Linear(2 * width, CHOICE_COUNT)
        self.sorts = nn.Linear(2 * width, 3 * len(SORTS))
        self.roles = nn.Linear(width, len(Role))
        self.direction = nn.Linear(width, DIRECTION)
        nn.init.zeros_(self.attention.weight)  # mean pooling, under which the encoder compares meanings

    def forward(self, ids: Tensor, capitals: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Logits of choices (B, C), roles (B, T, R), sorts (B, 3, S); vectors (B, 3, width + DIRECTION)."""
        padding = (ids == 0).to(self.roles.weight.dtype) * -1e4
        states = self.encoder.encoder(
            self.encoder.embeddings(input_ids=ids, token_type_ids=capitals),
            attention_mask=padding[:, None, None, :],
        ).last_hidden_state
        pooled = (self.attention(states) + padding[:, :, None]).softmax(1).transpose(1, 2) @ states
        meanings = pooled[:, :3]
        vectors = torch.cat([nn.functional.normalize(meanings.float(), dim=-1), self.direction(meanings)], -1)
        whole = torch.cat([states[:, 0], pooled[:, 3]], -1)
        sorts = self.sorts(whole).reshape(-1, 3, len(SORTS))
        return self.choices(whole).float(), self.roles(states).float(), sorts.float(), vectors

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.encoder.embeddings.word_embeddings.weight.cpu().numpy().data).hexdigest()

    def save(self, folder: Path, ordinary_words: set[str]) -> None:
        trained = {name: p.detach().half().cpu() for name, p in self.named_parameters() if p.requires_grad}
        save_file(trained, folder / WEIGHTS)
        (folder / WEIGHTS).chmod(0o644)
        ReaderCard.describe(folder, self.encoder_name, self.fingerprint, ordinary_words).write(folder)

    @classmethod
    def load(cls, folder: Path) -> "Reader":
        card = ReaderCard.read(folder)
        card.check_weights(folder)
        reader = cls(card.encoder)
        if reader.fingerprint != card.encoder_fingerprint:
            raise ModelError(f"The reader in {folder} was trained on another release of {card.encoder}.")
        reader.load_state_dict(load_file(folder / WEIGHTS), strict=False)
        return reader.eval()


def relation_logits(questions: Tensor, names: Tensor) -> tuple[Tensor, Tensor]:
    """(Q, N) each: that a name is the relation asked about, and that it runs from target to holder."""
    cosines = questions[:, :-DIRECTION] @ names[:, :-DIRECTION].T
    return MATCH_SCALE * (cosines - MATCH_THRESHOLD), questions[:, -DIRECTION:] @ names[:, -DIRECTION:].T
