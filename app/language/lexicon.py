"""What single words mean, as fixed vectors, so that a table's headers need no pass through the encoder."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from app.language.typos import Speller
from app.language.words import stem

Floats = NDArray[np.float32]

WIDTH = 192
FILE = "lexicon.safetensors"
_PREFIX = re.compile(r"^(?:re|un|pre|non)(?=[a-z]{4})")
_DOUBLED = re.compile(r"(.)(?=\1)")
_SHORTEST_PART, _LONGEST_SHORT, _COMMON = 3, 6, 3000


class Lexicon:
    def __init__(self, words: list[str], codes: NDArray[np.int8]) -> None:
        """`words` come commonest first."""
        self._words, self._codes = words, codes
        self.ranks = {word: rank for rank, word in enumerate(words)}
        self._speller = Speller(words)
        self.vector = lru_cache(20_000)(self._vector)
        self.respelled = lru_cache(20_000)(self._respelled)

    @classmethod
    def read(cls, folder: Path) -> "Lexicon":
        with safe_open(folder / FILE, "numpy") as saved:
            return cls(saved.metadata()["words"].split(), saved.get_tensor("codes"))

    def write(self, folder: Path) -> None:
        save_file({"codes": self._codes}, folder / FILE, {"words": " ".join(self._words)})
        (folder / FILE).chmod(0o644)

    def __contains__(self, word: str) -> bool:
        """Whether it is a real word, which a typo is not."""
        return word in self.ranks or word.removesuffix("s") in self.ranks

    def is_common(self, word: str) -> bool:
        return self.ranks.get(word, _COMMON) < _COMMON

    def is_short_for(self, short: str, word: str) -> bool:
        """Whether it may be, as "mgr" is for manager."""
        if not 1 < len(short) < min(len(word) - 1, _LONGEST_SHORT) or short[0] != word[0]:
            return False
        letters = iter(word)
        return not self.is_common(short) and all(letter in letters for letter in short)

    def mean(self, words: Iterable[str]) -> Floats:
        return unit(sum(map(self.vector, words), np.zeros(WIDTH, np.float32)))

    def _vector(self, word: str) -> Floats:
        """Of length 1, or all zeros for a word that has no known part."""
        for form in (word, word.removesuffix("s"), stem(word), stem(word) + "e"):
            if form in self.ranks:
                return unit(self._codes[self.ranks[form]].astype(np.float32))
        if (root := _PREFIX.sub("", word)) != word:
            return self.vector(root)
        for cut in range(min(len(word), 16) - 1, _SHORTEST_PART, -1):
            if word[:cut] in self.ranks:  # "head" and "count"
                has_rest = _SHORTEST_PART < len(word) - cut < 16
                return self.mean([word[:cut], word[cut:]] if has_rest else [word[:cut]])
        return np.zeros(WIDTH, np.float32)

    def _respelled(self, word: str) -> str:
        """The commonest real word that is one slip away, if `word` is none itself."""
        if len(word) < 5 or not word.isalpha() or word in self or stem(word) in self.ranks:
            return word
        if (root := _PREFIX.sub("", word)) in self or stem(root) in self.ranks:
            return word  # "rehired" is not "retired"
        # A letter that is wrongly doubled, or not doubled, is the commonest slip.
        near, single = self._speller.near(word), _DOUBLED.sub("", word)
        return min(near, key=lambda real: (_DOUBLED.sub("", real) != single, self.ranks[real]), default=word)


def unit(vector: Floats) -> Floats:
    return vector / max(float(vector @ vector) ** 0.5, 1e-6)
