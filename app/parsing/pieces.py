"""Masks a question's dates and sure names, and turns the rest into the encoder's word pieces."""

from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from app.errors import ModelError
from app.language.lexicon import WIDTH
from app.language.mentions import Mention, Question, Sort
from app.parsing.scene import WORD_TRAITS, Scene

PIECE_TRAITS = WORD_TRAITS + WIDTH
_MAX_PIECES_PER_WORD = 3  # the rest of a long word adds time and no meaning
_SHOW_TENSE = frozenset({"today", "tonight", "tomorrow", "yesterday", "this", "last", "past", "next", "ago"})


class WordPieces:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._open, self._close, self._unknown = map(self._id, ("[CLS]", "[SEP]", "[UNK]"))
        self._placeholders = {Sort.NAME: self._id("[MASK]"), Sort.DATE: self._id("[unused1]")}
        self._of_word = lru_cache(50_000)(self._split)

    def __call__(self, scene: Scene) -> dict[str, np.ndarray]:
        """The pieces, the traits of each one's word, and the place of each word's first piece."""
        question, ids, owners, firsts = scene.question, [self._open], list[int](), list[int]()
        masked = {mention.span[0]: mention for mention in self._masked(question)}
        vectors = question.vectors.copy()
        while (place := len(firsts)) < len(question.words):
            mention = masked.get(place)
            pieces = (
                [self._placeholders[mention.sort]] if mention else self._of_word(question.words[place].text)
            )
            if mention:  # a mask keeps a hint of what kind of name it hides
                vectors[place] = question.vectors[slice(*mention.span)].mean(0) * (mention.sort is Sort.NAME)
            firsts += [len(ids)] * (mention.span[1] - place if mention else 1)
            ids += pieces
            owners += [place] * len(pieces)
        traits = np.zeros((len(ids) + 1, PIECE_TRAITS), np.float32)
        traits[1:-1] = np.concatenate([scene.word_traits, 2 * vectors], axis=1)[owners]
        return {"ids": np.array([*ids, self._close]), "piece_traits": traits, "firsts": np.array(firsts)}

    def _masked(self, question: Question) -> list[Mention]:
        """Shortest first. Ordinary words stay in sight even if they spell a name, as "first place" may."""

        def is_masked(mention: Mention) -> bool:
            words = question.words[slice(*mention.span)]
            if mention.date:
                if any(word.key[:1].isdigit() for word in words):
                    return mention.is_sure or len(words[0].key) == 4
                return mention.is_sure and _SHOW_TENSE.isdisjoint(word.key for word in words)
            return mention.is_sure and any(
                word.is_capital or len(self._of_word(word.text)) > 1 for word in words if word.key
            )

        return sorted(filter(is_masked, question.mentions), key=lambda mention: mention.span[1])

    def _id(self, token: str) -> int:
        if (found := self.tokenizer.token_to_id(token)) is None:
            raise ModelError(f"The parser's vocabulary has no {token}. It must be that of a BERT.")
        return found

    def _split(self, word: str) -> list[int]:
        return self.tokenizer.encode(word, add_special_tokens=False).ids[:_MAX_PIECES_PER_WORD] or [
            self._unknown
        ]
