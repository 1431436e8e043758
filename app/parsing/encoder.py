"""Reads a question once, and scores the tables that it may be about."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize, pad
from transformers import AutoModel

from app.device import fast_matmul
from app.embeddings.pretrained import pretrained
from app.language.lexicon import WIDTH
from app.parsing import scene
from app.parsing.choices import TABLE_SLOTS
from app.parsing.fields import TABLE_TRAITS
from app.parsing.layers import NEVER, SIZE, among, mean_of, mlp
from app.parsing.pieces import PIECE_TRAITS

_RANK = 16


class Encoder(nn.Module):
    """A hub encoder's first layers. Its word embeddings stay as they are, and are not saved."""

    def __init__(self, name: str, layers: int) -> None:
        super().__init__()
        options = {"hidden_dropout_prob": 0.05, "attention_probs_dropout_prob": 0}
        self.bert = pretrained(AutoModel, name, add_pooling_layer=False, num_hidden_layers=layers, **options)
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        width, slots = self.bert.config.hidden_size, len(TABLE_SLOTS)
        self.traits = nn.Linear(PIECE_TRAITS, width, bias=False)
        nn.init.zeros_(self.traits.weight)
        self.drop = nn.Dropout(0.1)
        self.word, self.whole = nn.Linear(width, SIZE), nn.Linear(2 * width, SIZE)
        self.attention = nn.Linear(width, slots)
        self.sense = nn.Linear(width, WIDTH, bias=False)
        nn.init.normal_(self.sense.weight, std=0.002)
        self.pair_traits, self.pair_word = nn.Linear(scene.WORD_TABLE + 2, _RANK), nn.Linear(SIZE, _RANK)
        self.table = mlp(2 * _RANK + scene.QUESTION_TABLE + TABLE_TRAITS + 3, 64, 32)
        self.table_weights = nn.Linear(SIZE, 32 * slots)
        self.wanted = nn.Linear(SIZE, WIDTH)  # the sort of thing that is asked for, as "who" asks for people
        self.pair_score = nn.Linear(_RANK, slots)

    def forward(
        self,
        ids: Tensor,
        piece_traits: Tensor,
        firsts: Tensor,
        word_table: Tensor,
        table_traits: Tensor,
        name_vectors: Tensor,
        end_vectors: Tensor,
        open_ends: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """States (B, 1 + W, SIZE + WIDTH), the whole question's first; and tables' scores (B, slots, T).

        A word's state ends in its **sense**: its vector of the lexicon, moved to the header that it means.
        """
        is_piece, is_word = (ids > 0).float(), (firsts > 0).float()
        pieces = self.bert.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids))
        mask = ((1 - is_piece) * NEVER)[:, None, None]
        with fast_matmul(ids.device.type, self.training):
            encoded = self.bert.encoder(pieces + self.traits(piece_traits), attention_mask=mask)
        pieces = self.drop(encoded.last_hidden_state.float())
        whole = self.whole(torch.cat([pieces[:, 0], mean_of(pieces, is_piece)], 1))
        wide = pieces.gather(1, firsts[..., None].expand(-1, -1, pieces.shape[2]))
        plain = piece_traits[..., -WIDTH:].gather(1, firsts[..., None].expand(-1, -1, WIDTH))
        words, senses = self.word(wide), normalize(plain + self.sense(wide) / 4, dim=2)

        attention = among(3 * self.attention(wide).transpose(1, 2), is_word[:, None]).exp()
        sensed = name_vectors @ senses.transpose(1, 2)
        meaning = attention @ sensed.transpose(1, 2)
        ends = (end_vectors * open_ends[..., None]).sum(2) / open_ends.sum(2, keepdim=True).clamp(min=1)
        wanted = ends @ self.wanted(whole)[..., None]
        of_ends = ends @ (plain + senses).transpose(1, 2) / 2
        pairs = self.pair_traits(4 * torch.cat([word_table, sensed[..., None], of_ends[..., None]], 3))
        pairs = gelu(pairs + self.pair_word(words)[:, None])
        pairs = pairs * is_word[:, None, :, None]
        attended = (self.pair_score(pairs) * attention.transpose(1, 2)[:, None]).sum(2).transpose(1, 2)
        tables = [pairs.amax(2).relu(), pairs.sum(2) / 4, 3 * table_traits, open_ends, wanted]
        tables = self.table(torch.cat(tables, 2))
        fitting = self.table_weights(whole).reshape(-1, len(TABLE_SLOTS), 32) @ tables.transpose(1, 2)
        is_table = table_traits.abs().amax(2).sign()[:, None]
        recall = 4 * table_traits[:, None, :, 0]
        scores = among(
            10 * meaning + 3 * attended + fitting + recall + pad(wanted.transpose(1, 2), (0, 0, 0, 2)),
            is_table,
        )
        states = torch.cat([whole[:, None], words], 1)
        return torch.cat([states, pad(senses, (0, 0, 1, 0))], 2), scores
