"""Finds the graph's names and the dates in a question, and replaces them with placeholders.

A placeholder is only a hint. The reader says which words make up each mention, masked or not, and those
are linked afresh.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from app.errors import NotUnderstood
from app.tables.time import Period
from app.language.dates import find_dates
from app.language.names import NameIndex
from app.language.placeholders import DATE, NAME
from app.language.tokens import Token, Tokenizer
from app.language.typos import Speller
from app.language.words import JOINERS, fold, spelling

MAX_WORDS = 64
_MAX_NAME_TOKENS = 32
_NUMERAL = re.compile(r"[IVX]{2,5}|[VX]|[ivx]{2,5}|\d{4}")
_BEFORE_A_DATE = frozenset({"in", "on", "before", "after", "since", "until", "during", "year", "between"})


class Word(NamedTuple):
    text: str  # as the reader sees it
    start: int
    end: int
    date: Period | None = None
    fixed: int | None = None  # the entity that the asker says it is


class _Span(NamedTuple):
    rank: tuple[bool, int, bool]  # of two that overlap, the higher stays
    word: Word
    problem: str | None = None


def as_read(words: Sequence[str]) -> list[str]:
    """Without the closing mark and the opening capital, which say nothing."""
    end = len(words)
    while end > 1 and words[end - 1] in ("?", ".", "!"):
        end -= 1
    return [words[0].lower(), *words[1:end]]


class Masker:
    def __init__(
        self, names: NameIndex, ordinary_words: Collection[str], is_word: Callable[[str], bool]
    ) -> None:
        self.names, self.ordinary_words, self._is_word = names, ordinary_words, is_word
        self._tokenize, self._speller = Tokenizer(), Speller(sorted(ordinary_words))

    def mask(self, question: str, as_of: int, fixed: Sequence[tuple[str | None, int]] = ()) -> list[Word]:
        """`fixed` gives entities in order of mention, each with its text if that is known."""
        tokens = self._tokenize(question)
        keys = [spelling(token.text) for token in tokens]
        if not any(keys):
            raise NotUnderstood("The question is empty.")
        if not any(token.text.islower() for token in tokens if token.text[0].isalpha()):
            # Typed in capitals or as a headline, so capitals do not mark names.
            tokens = [token._replace(text=token.text.lower()) for token in tokens]
        unusual = [
            self._is_unusual(token, key, at) for at, (token, key) in enumerate(zip(tokens, keys, strict=True))
        ]
        matches = list(self._whole_names(tokens, keys))
        spans = [
            *self._fixed(fixed, tokens, keys, matches),
            *self._names(matches, tokens, keys, unusual),
            *self._dates(question, as_of, tokens, keys),
        ]
        chosen = _apart(spans)
        if any(span.word.text == DATE and span not in chosen for span in spans):
            # A name took part of a date, as in "Museum of the Year 2010", and the rest may be one still.
            rest = question
            for _, start, end, *_ in (span.word for span in chosen if span.word.text == NAME):
                rest = rest[:start] + "x" * (end - start) + rest[end:]
            chosen = _apart([*chosen, *self._dates(rest, as_of, tokens, keys)])
        words = self._with_parts_of_names(
            question, _words(tokens, chosen), dict(zip((t.start for t in tokens), unusual, strict=True))
        )
        if len(words) > MAX_WORDS:
            raise NotUnderstood(f"The question has more than {MAX_WORDS} words. Ask one thing at a time.")
        texts = map(self._respelled, as_read([word.text for word in words]))
        return [w if w.text == text else w._replace(text=text) for w, text in zip(words, texts, strict=False)]

    def _respelled(self, text: str) -> str:
        """The reader is shown "captain" for "captian". Names are linked from the text as it was typed."""
        is_strange = len(text) > 4 and text.isalpha() and text.islower() and text not in self.ordinary_words
        near = self._speller.near(text) if is_strange and not self._is_word(text) else []
        return near[0] if len(near) == 1 and near[0] != text.removesuffix("s") else text

    def _is_unusual(self, token: Token, key: str, position: int) -> bool:
        if len(key) < 2 or key in JOINERS:
            return key.isdigit() or (token.text.isupper() and key != "i" and position > 0)
        return (position > 0 and token.text[0].isupper()) or fold(token.text) not in self.ordinary_words

    def _whole_names(self, tokens: list[Token], keys: list[str]) -> Iterator[tuple[int, int, list[int]]]:
        """The first and last token of each run that spells a name, and its entities."""
        spelled = self.names.spelled
        ends = [bool(key) and fold(token.text) != "'s" for token, key in zip(tokens, keys, strict=True)]
        for first in filter(ends.__getitem__, range(len(tokens))):
            run = ""
            for last in range(first, min(first + _MAX_NAME_TOKENS, len(tokens))):
                run += keys[last]
                if run in spelled and ends[last]:
                    yield first, last, spelled[run]

    def _names(
        self,
        matches: list[tuple[int, int, list[int]]],
        tokens: list[Token],
        keys: list[str],
        unusual: list[bool],
    ) -> Iterator[_Span]:
        for first, last, entities in matches:
            has_facts = any(map(self.names.has_facts, entities))
            content = sum(bool(key) and key not in JOINERS for key in keys[first : last + 1])
            label = fold(self.names.graph.labels[entities[0]])
            if keys[first] in JOINERS and first < last and not label.startswith(keys[first] + " "):
                continue  # "in Dia" is not India
            if any(unusual[first : last + 1]) or (has_facts and content > 1):
                beats_a_date = has_facts and not (first and keys[first - 1] in _BEFORE_A_DATE)
                yield _span(tokens, first, last, NAME, wins_ties=beats_a_date)

    def _fixed(
        self,
        fixed: Sequence[tuple[str | None, int]],
        tokens: list[Token],
        keys: list[str],
        matches: list[tuple[int, int, list[int]]],
    ) -> Iterator[_Span]:
        taken: set[int] = set()
        for text, entity in sorted(fixed, key=lambda f: -len(f[0] or self.names.graph.labels[f[1]])):
            runs = (
                _runs(keys, spelling(text))
                if text
                else [(a, b) for a, b, found in matches if entity in found]
            )
            free = [(first, last) for first, last in runs if taken.isdisjoint(range(first, last + 1))]
            if text and not free:
                raise NotUnderstood(f'"{text}", given in `entities`, is not in the question.')
            for first, last in free[:1]:
                taken.update(range(first, last + 1))
                span = _span(tokens, first, last, NAME, wins_ties=True)
                yield _Span((True, *span.rank[1:]), span.word._replace(fixed=entity))

    def _dates(self, question: str, as_of: int, tokens: list[Token], keys: list[str]) -> Iterator[_Span]:
        for date in find_dates(question, as_of):
            inside = [
                at for at, token in enumerate(tokens) if token.start < date.end and date.start < token.end
            ]
            beside = [key for at in inside[:1] for key in keys[max(at - 1, 0) : at + 2] if not key.isdigit()]
            number = question[date.start : date.end]
            if not date.sure and (
                (date.problem and number.lower() in self.names.by_word)
                or any(self.names.together(number, key) for key in beside)
            ):
                continue  # "the 1992 Olympics"
            if not date.sure and inside and inside[0] and self.names.needs_a_number(keys[inside[0] - 1]):
                continue  # "Office 1999" is an unknown name, not Office 2000 in 1999
            word = Word(DATE, date.start, date.end, date.period)
            yield _Span((False, date.end - date.start, False), word, date.problem)

    def _with_parts_of_names(
        self, question: str, words: list[Word], unusual: Mapping[int, bool]
    ) -> list[Word]:
        """Also masks the unusual words that names have, such as surnames."""
        masked: list[Word] = []
        previous, cased = "", any(question[word.start].isupper() for word in words[1:] if not word.date)
        for word in words:
            key = "" if word.text in (NAME, DATE) else spelling(word.text)
            key = key if key in self.names.by_word else key.removesuffix("s")
            # Someone who uses capitals has given one to each name.
            is_part = (
                key in self.names.by_word and unusual[word.start] and not (cased and word.text.islower())
            )
            # A numeral belongs to the name before it, whether or not the graph has an Elizabeth II.
            is_numeral = bool(masked and masked[-1].text == NAME and _NUMERAL.fullmatch(word.text))
            if is_numeral or (is_part and previous and self.names.together(previous, key)):
                masked[-1] = masked[-1]._replace(end=word.end)
            else:
                masked.append(word._replace(text=NAME) if is_part else word)
            previous = key if is_part else ""
        return masked


def _span(tokens: list[Token], first: int, last: int, text: str, wins_ties: bool) -> _Span:
    opened = sum((token.text == "(") - (token.text == ")") for token in tokens[first : last + 1])
    if opened > 0 and last + 1 < len(tokens) and tokens[last + 1].text == ")":
        last += 1
    start, end = tokens[first].start, tokens[last].end
    return _Span((False, end - start, wins_ties), Word(text, start, end))


def _runs(keys: list[str], wanted: str) -> list[tuple[int, int]]:
    spans = ((a, b) for a in range(len(keys)) for b in range(a, min(a + _MAX_NAME_TOKENS, len(keys))))
    return [(a, b) for a, b in spans if keys[a] and keys[b] and "".join(keys[a : b + 1]) == wanted]


def _apart(spans: list[_Span]) -> list[_Span]:
    chosen: list[_Span] = []
    for span in sorted(spans, key=lambda span: (span.rank, span.word.text == DATE), reverse=True):
        if all(span.word.end <= other.word.start or other.word.end <= span.word.start for other in chosen):
            chosen.append(span)
    return chosen


def _words(tokens: list[Token], spans: list[_Span]) -> list[Word]:
    for problem in filter(None, (span.problem for span in spans)):
        raise NotUnderstood(problem)
    chosen = [span.word for span in spans]
    free = (t for t in tokens if all(t.end <= word.start or word.end <= t.start for word in chosen))
    return sorted([*chosen, *(Word(*token) for token in free)], key=lambda word: word.start)
