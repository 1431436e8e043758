"""Turns masked words into the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from app.errors import ModelError
from app.language.placeholders import DATE, NAME

_MAX_PIECES_PER_WORD = 4  # the rest of a long word adds time and no meaning


class Pieces(NamedTuple):
    ids: tuple[int, ...]
    capitals: tuple[int, ...]  # the encoder is uncased, so capitals reach it as token types
    firsts: tuple[int, ...]  # the position of each word's first piece


class WordPieces:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._open, self._close = self._id("[CLS]"), self._id("[SEP]")
        self._placeholders = {NAME: self._id("[MASK]"), DATE: self._id("[unused1]")}
        self._of_word = lru_cache(50_000)(self._split)

    def __call__(self, words: Sequence[str]) -> Pieces:
        ids, capitals, firsts = [self._open], [0], []
        for word in words:
            pieces = self._of_word(word)
            firsts.append(len(ids))
            ids += pieces
            capitals += [int(word[0].isupper())] * len(pieces)
        return Pieces((*ids, self._close), (*capitals, 0), tuple(firsts))

    def is_word(self, word: str) -> bool:
        """Whether the encoder knows `word` whole, which a typo it does not."""
        return self.tokenizer.token_to_id(word) is not None

    def _id(self, token: str) -> int:
        if (found := self.tokenizer.token_to_id(token)) is None:
            raise ModelError(f"The reader's vocabulary has no {token}. It must be that of a BERT.")
        return found

    def _split(self, word: str) -> list[int]:
        if word in self._placeholders:
            return [self._placeholders[word]]
        ids = self.tokenizer.encode(word.replace("’", "'"), add_special_tokens=False).ids
        return ids[:_MAX_PIECES_PER_WORD] or [self._id("[UNK]")]


def padded(texts: Sequence[Pieces], length: int | None = None) -> NDArray[np.int64]:
    """(2, texts, length): ids and capitals, filled up with zeros."""
    batch = np.zeros((2, len(texts), length or max(len(text.ids) for text in texts)), dtype=np.int64)
    for row, text in enumerate(texts):
        batch[:, row, : len(text.ids)] = text.ids, text.capitals
    return batch
