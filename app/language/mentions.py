"""All that a question may mention: names, numbers and dates. They overlap, and the parser chooses."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from app.errors import NotUnderstood
from app.language.dates import DateMention, find_dates
from app.language.fit import WHOLE
from app.language.lexicon import Floats
from app.language.likeness import Likeness
from app.language.linking import Candidate, Linker, Span, overlap
from app.language.numbers import NumberMention, find_numbers
from app.language.shorthand import find_shorthand, written_out
from app.language.tokens import Word, split_words
from app.language.topic import shared_stems
from app.language.words import GRAMMAR, spelling, stem

MAX_WORDS = 64
_MOST_NAMES, _MOST_AMOUNTS = 12, 5

Given = Sequence[tuple[str | None, int]]  # entities that the asker fixes, each with its text if that is known


class Sort(IntEnum):
    NAME = 0
    NUMBER = 1
    DATE = 2


class Mention(NamedTuple):
    span: Span
    sort: Sort
    candidates: Sequence[Candidate] = ()
    number: NumberMention | None = None
    date: DateMention | None = None
    is_given: bool = False

    @property
    def is_sure(self) -> bool:
        """Whether it spells out a name or a date."""
        if self.candidates:
            return self.candidates[0].fit.is_whole and self.candidates[0].fit.is_as_written
        return bool(self.date and self.date.sure)


@dataclass
class Question:
    text: str
    as_of: int
    words: list[Word]
    vectors: Floats  # (words, lexicon width)
    mentions: list[Mention]

    def place(self, span: Span) -> tuple[int, int]:
        """In characters, with the bracket that closes a name."""
        start, end = self.words[span[0]].start, self.words[span[1] - 1].end
        return start, end + (self.text[end : end + 1] == ")" and "(" in self.text[start:end])

    def quote(self, span: Span) -> str:
        return self.text[slice(*self.place(span))]


class MentionFinder:
    def __init__(self, linker: Linker) -> None:
        self.linker, self.likeness = linker, Likeness(linker)
        self.topic = shared_stems(linker.index.facts)

    def read(self, text: str, as_of: int, given: Given = ()) -> Question:
        words, lexicon = self._words(text, as_of), self.linker.lexicon
        if not any(word.key for word in words):
            raise NotUnderstood("The question is empty.")
        if len(words) > MAX_WORDS:
            raise NotUnderstood(f"The question has more than {MAX_WORDS} words. Ask one thing at a time.")
        matches = self.linker.matches(words)
        names = self.linker.link(words, matches)
        linked = {place for span in names for place in range(*span)}
        for place, word in enumerate(words):
            if word.key and place not in linked and not word.is_capital and word.key not in lexicon:
                key = lexicon.respelled(word.key)
                words[place] = word._replace(text=key, key=key) if key != word.key else word
        vectors = np.array([lexicon.vector(word.key) for word in words])
        whole = [span for span, found in names.items() if found[0].fit.is_whole]
        alike = [pair for pair in self.likeness.kinds(words, vectors) if not _within(pair[0], whole)]
        proper = [span for span in names if span in whole or all(w.is_capital for w in words[slice(*span)])]
        for span in proper:
            if span in matches and not _within(span, [other for other in proper if other != span]):
                alike += self.likeness.described(words, span, matches[span])
        for span, candidate in alike:
            if all(candidate.entities != other.entities for other in names.get(span, ())):
                names.setdefault(span, []).append(candidate)
        if self.topic:
            names = {
                span: found
                for span, found in names.items()
                if span in whole or not self._is_topic(words, span)
            }
        kept = sorted(names, key=lambda span: _prominence(span, names[span][0]), reverse=True)
        mentions = [Mention(span, Sort.NAME, names[span]) for span in kept[:_MOST_NAMES]]
        mentions = _with_given(mentions, given, words)
        mentions += _amounts(text, as_of, words, mentions, self.linker.index.facts.zone)
        return Question(text, as_of, words, vectors, sorted(mentions, key=lambda mention: mention[:2]))

    def _is_topic(self, words: list[Word], span: Span) -> bool:
        return all(stem(word.key) in self.topic for word in words[slice(*span)] if word.key)

    def _words(self, text: str, as_of: int) -> list[Word]:
        """With signs written out, unless they are part of a name or a header, as "18+" may be."""
        words, facts = split_words(text), self.linker.index.facts
        if len(words) > MAX_WORDS or not (found := find_shorthand(text)):
            return words
        names = self.linker.link(words, self.linker.matches(words))
        places = [(words[a].start, words[z - 1].end) for (a, z), own in names.items() if own[0].fit.is_whole]
        headers = " ".join(column.name.lower() for table in facts.tables for column in table.columns)
        found = [each for each in found if not _within(each[:2], places) and each.sign not in headers]
        dates = find_dates(text, as_of, facts.zone)
        return written_out(text, found, {date.start for date in dates if date.sure})


def _within(span: Span, others: Sequence[Span]) -> bool:
    return any(start <= span[0] and span[1] <= end for start, end in others)


def _prominence(span: Span, best: Candidate) -> float:
    return best.fit.share + best.fit.likeness + min(span[1] - span[0], 3) / 4


def _amounts(
    text: str, as_of: int, words: list[Word], names: list[Mention], zone: str | None
) -> list[Mention]:
    def span_of(found: DateMention | NumberMention) -> Span:
        inside = [at for at, word in enumerate(words) if word.start < found.end and found.start < word.end]
        return (inside[0], inside[-1] + 1) if inside else (0, 0)

    spelled = [name.span for name in names if name.is_sure]
    dates = []
    for date in find_dates(text, as_of, zone):
        if not date.problem:
            dates.append(Mention(span_of(date), Sort.DATE, date=date))
        elif date.sure and not _within(span_of(date), spelled):
            raise NotUnderstood(date.problem)
    taken = [date.span for date in dates if date.is_sure]
    numbers = [Mention(span_of(number), Sort.NUMBER, number=number) for number in find_numbers(text)]
    numbers = [number for number in numbers if not _within(number.span, taken)]
    return [found for found in dates[:_MOST_AMOUNTS] + numbers[:_MOST_AMOUNTS] if found.span[1]]


def _with_given(mentions: list[Mention], given: Given, words: list[Word]) -> list[Mention]:
    fixed: list[Mention] = []
    for text, entity in given:
        if text:
            spans = _spelling(words, spelling(text))
        else:
            fitting = [(c.fit, m.span) for m in mentions for c in m.candidates if entity in c.entities]
            spans = [
                span
                for _, span in sorted(
                    fitting, key=lambda f: (f[0], f[1][1] - f[1][0], -f[1][0]), reverse=True
                )
            ]
            spans += unknown_names(words, mentions)
        free = [span for span in spans if not any(overlap(span, other.span) for other in fixed)]
        if text and not free:
            raise NotUnderstood(f'"{text}", given in `entities`, is not in the question.')
        fixed += [Mention(span, Sort.NAME, [Candidate((entity,), WHOLE)], is_given=True) for span in free[:1]]
    return fixed + [mention for mention in mentions if not any(overlap(mention.span, f.span) for f in fixed)]


def _spelling(words: list[Word], wanted: str) -> list[Span]:
    letters = [spelling(word.text.replace("&", "and")) for word in words]
    spans = ((a, z) for a in range(len(words)) if letters[a] for z in range(a + 1, len(words) + 1))
    return [(a, z) for a, z in spans if letters[z - 1] and "".join(letters[a:z]) == wanted]


def unknown_names(words: list[Word], mentions: list[Mention]) -> list[Span]:
    """The runs of capitalised words that are not all a known name."""
    spans: list[Span] = []
    for place, word in enumerate(words):
        if word.is_capital and word.text not in GRAMMAR:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == place else place, place + 1))
    return [span for span in spans if not _within(span, [m.span for m in mentions if m.is_sure])]
