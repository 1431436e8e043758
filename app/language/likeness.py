"""Names that a question gives by their meaning: "the leader of Chile", or "cancelled" for `Void`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from app.language.fit import Fit
from app.language.lexicon import WIDTH, Floats
from app.language.linking import Candidate, Linker, Match, Span
from app.language.tokens import Word
from app.language.words import GRAMMAR, words
from app.tables.table import BLANK, Type

_LEAST_LIKENESS, _LEAST_FOR_A_KIND, _RIVAL_KIND = 0.45, 0.3, 0.8
_FEW_VALUES, _FEW_LETTERS, _MOST_VALUES = 16, 6, 400
_MOST_HEADS, _LONGEST_HEAD = 600, 4
_SAMPLE = 500
_INSIDE = frozenset({"of", "the", "and"})


class Likeness:
    def __init__(self, linker: Linker) -> None:
        self._linker, self._lexicon = linker, linker.lexicon
        facts = linker.index.facts
        kinds: dict[str, set[int]] = defaultdict(set)
        self._by_letter: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        for table in facts.tables:
            for column in table.columns if table.relation_id is None else ():
                if column.type is Type.NAME:
                    cells = column.cells[:: len(column.cells) // _SAMPLE + 1]
                    names = {
                        e: words(facts.labels[e][:80]) or [""]
                        for e in np.unique(cells[cells != BLANK]).tolist()
                    }
                    openings = {name[0] for name in names.values()}
                    for entity, name in names.items():
                        if len(name[0]) == 1 and name[0].isalpha() and len(openings) <= _FEW_LETTERS:
                            self._by_letter[name[0]][name[0]].add(entity)
                        elif len(openings) <= min(_FEW_VALUES, len(cells) * 0.8):
                            kinds[" ".join(filter(str.isalpha, name[:3]))].add(entity)
                            if len(name) == 1 and name[0].isalpha() and facts.labels[entity].isupper():
                                self._by_letter[name[0][0]][name[0]].add(entity)
        self._kinds = [tuple(sorted(entities)) for entities in kinds.values()][:_MOST_VALUES]
        self._vectors = np.array([self._lexicon.mean(text.split()) for text in kinds][:_MOST_VALUES]).reshape(
            -1, WIDTH
        )
        self._heads = lru_cache(500)(self._read_heads)

    def kinds(self, question: Sequence[Word], vectors: Floats) -> Iterator[tuple[Span, Candidate]]:
        """Words that are like a value of a column with few values, or that its code is short for."""
        if not self._kinds and not self._by_letter:
            return
        cosines = vectors @ self._vectors.T
        for place, word in enumerate(question):
            if len(word.key) < 3 or word.text in GRAMMAR or word.is_capital:
                continue
            least = max(_LEAST_FOR_A_KIND, _RIVAL_KIND * cosines[place].max(initial=0))
            for kind in (-cosines[place]).argsort()[:2].tolist():
                if (likeness := min(cosines.item(place, kind), 0.99)) > least:
                    entities = self._kinds[kind]
                    yield (place, place + 1), Candidate(entities, Fit(likeness=likeness), len(entities) > 1)
            for code, coded in self._by_letter.get(word.key[0], {}).items():
                if len(code) == 1 or self._lexicon.is_short_for(code, word.key):
                    fit = Fit(likeness=0.0, is_abbreviated=True)
                    yield (place, place + 1), Candidate(tuple(sorted(coded)), fit, len(coded) > 1)

    def described(
        self, question: Sequence[Word], span: Span, match: Match
    ) -> Iterator[tuple[Span, Candidate]]:
        """Names whose tail is `span`, and whose head is like the words beside it."""
        if not 1 < len(match.names) <= _MOST_HEADS:
            return
        entities, heads = self._heads(frozenset(match.names), match.said.derived)
        least: dict[bool, float] = defaultdict(lambda: _LEAST_LIKENESS)  # by side: a further word must help
        for wider, keys in widenings(question, span) if entities else ():
            cosines = heads @ self._lexicon.mean(keys)
            if (likeness := float(cosines.max())) > least[wider[0] < span[0]]:
                least[wider[0] < span[0]] = likeness
                yield (
                    wider,
                    Candidate((entities[cosines.argmax()],), Fit(share=0.5, likeness=min(likeness, 0.99))),
                )

    def _read_heads(self, numbers: frozenset[int], said: frozenset[str]) -> tuple[list[int], Floats]:
        names = (self._linker.index.names[number] for number in sorted(numbers))
        tailed = [
            name
            for name in names
            if name.words[name.head :] and said.issuperset(name.words[name.head :][-1:])
        ]
        vectors = [self._lexicon.mean(word for word in name.words if word not in said) for name in tailed]
        return [name.entity for name in tailed], np.array(vectors, np.float32).reshape(-1, WIDTH)


def widenings(question: Sequence[Word], span: Span) -> Iterator[tuple[Span, tuple[str, ...]]]:
    """`span` with the nearest few words on one side of it, and those words."""
    for places in (range(span[0] - 1, -1, -1), range(span[1], len(question))):
        taken: list[int] = []
        for place in places:
            word = question[place]
            if (
                len(taken) == _LONGEST_HEAD
                or word.text == ","
                or (word.text in GRAMMAR and word.text not in _INSIDE)
            ):
                break
            if word.key:
                taken.append(place)
                yield (
                    (min(span[0], place), max(span[1], place + 1)),
                    tuple(question[at].key for at in sorted(taken)),
                )
