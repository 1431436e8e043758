"""The parser's network: one pass of the encoder scores the tables, and a small head then every other part."""

import torch
from torch import nn

from app.parsing.encoder import Encoder
from app.parsing.scorer import Scorer
from app.parsing.terms import TERM_COUNT


class Network(nn.Module):
    def __init__(self, encoder: str, layers: int) -> None:
        super().__init__()
        self.encoder, self.scorer = Encoder(encoder, layers), Scorer()
        self.terms = nn.Parameter(torch.zeros(TERM_COUNT))
