"""Splits a question into tokens, with spaCy."""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

_MAX_STRINGS = 200_000


class Token(NamedTuple):
    text: str
    start: int
    end: int


@cache
def _spacy() -> ModuleType:
    # spaCy imports torch if it can, which costs a server on the CPU 2 s and 300 MB and serves nothing.
    hidden = sys.modules.setdefault("torch", None) is None  # type: ignore[arg-type]
    try:
        return import_module("spacy")
    finally:
        if hidden:
            del sys.modules["torch"]


class Tokenizer:
    def __init__(self) -> None:
        self._english = _spacy().blank("en")

    def __call__(self, text: str) -> list[Token]:
        if len(self._english.vocab.strings) > _MAX_STRINGS:  # spaCy keeps every word it has met
            self._english = _spacy().blank("en")
        pieces = ((token.text, token.idx) for token in self._english.tokenizer(text))
        return [Token(piece, start, start + len(piece)) for piece, start in pieces if not piece.isspace()]
