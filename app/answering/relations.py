"""Matches what a question says against the graph's relations, by the meaning of their names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.answering.ends import survey_ends
from app.answering.phrasing import as_verb, label_words
from app.graph.graph import Graph, Kind
from app.language.words import JOINERS, content_words, stem, words
from app.model.labels import AS_NAME, DIRECTION, MATCH_SCALE, MATCH_THRESHOLD, SORTS
from app.model.reader_output import Floats, Runtime

_MAX_NAME_WORDS = 24
_SAME_SORT = 0.6
_NOUN_SHARE = 0.5  # "which party" is this much of a name for a relation whose objects are all parties
_AGENT = re.compile(r"(?<=....)[eo]r$")


class Match(NamedTuple):
    """Each array has one value for each relation."""

    vector: Floats
    logits: Floats  # that the question names the relation
    reversals: Floats  # logits: that its subject is the question's target, as in "owned by"
    shared: Floats  # the share of its name's words that the question has


def name_words(name: str) -> list[str]:
    """A relation's name as the reader takes it."""
    return words(" ".join(label_words(name)))[:_MAX_NAME_WORDS] or [name]


class RelationMatcher:
    def __init__(self, graph: Graph, runtime: Runtime) -> None:
        self.relations = relations = graph.relations
        self._runtime = runtime
        names = [(n, name_words(name)) for n, r in enumerate(relations) for name in (r.label, *r.synonyms)]
        self._labels = np.flatnonzero(np.diff([-1] + [number for number, _ in names]))
        vectors = np.stack(
            [out.vectors[AS_NAME] for out in runtime.run([runtime.pieces(w) for _, w in names])]
        )
        self._meanings = np.ascontiguousarray(vectors[:, :-DIRECTION])
        self._directions = np.ascontiguousarray(vectors[self._labels, -DIRECTION:])
        self._stems: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for position, (_, name) in enumerate(names):
            stems = {_root(word) for word in name if word not in JOINERS}
            for each in stems:
                self._stems[each].append((position, 1 / len(stems)))
        self._name_stems = set(self._stems)
        self._sorts, nouns = survey_ends(graph, runtime)
        # Where both ends are of one sort, as with "sued", the facts cannot show which way round is meant.
        ends = self._sorts.reshape(len(relations), 2, -1)
        common = np.minimum(ends[:, 0], ends[:, 1])
        common[:, SORTS.index("thing")] = 0  # too broad a sort: a product and its versions are both things
        self.two_way = np.array([relation.two_way for relation in relations], dtype=np.float32)
        self.same_sorts = (common.sum(axis=1) > _SAME_SORT) | (self.two_way > 0)
        self.names_titles = self._sorts.argmax(axis=1) == SORTS.index("title")  # for each link
        self.is_event = np.array([relation.kind is Kind.EVENT for relation in relations])
        for label, stems in zip(self._labels.tolist(), nouns, strict=True):
            for each in map(_root, stems):
                self._stems[each].append((label, _NOUN_SHARE))
        self.vocabulary = {word for _, name in names for word in name}
        # "Manager" could head a column of managers or say who manages; "managed" and "manager of" cannot.
        self.has_grammar = np.array([as_verb(relation.label) is not None for relation in relations])
        self.is_passive = np.array([names[label][1][-1] == "by" for label in self._labels])
        self._meaning_of = lru_cache(10_000)(self._encode)

    def match(self, vector: Floats, said: Iterable[str]) -> Match:
        logits = MATCH_SCALE * (self._meanings @ vector[:-DIRECTION] - MATCH_THRESHOLD)
        shared = np.zeros_like(logits)
        for each in {_root(word.lower()) for word in said}:
            for position, share in self._stems.get(each, ()):
                shared[position] += share
        if len(logits) > len(self.relations):  # the best of each relation's names
            logits, shared = (np.maximum.reduceat(values, self._labels) for values in (logits, shared))
        return Match(vector, logits, self._directions @ vector[-DIRECTION:], np.minimum(shared, 1))

    def title_logit(self, match: Match, title: str) -> float:
        """How well the question names holding `title`, as "who ran" names "director"."""
        return MATCH_SCALE * (float(self._meaning_of(title) @ match.vector[:-DIRECTION]) - MATCH_THRESHOLD)

    def misfit(self, sorts: Floats) -> Floats:
        """For each link, in nats: how ill the entities there suit a question that expects these sorts."""
        return -np.log(self._sorts @ np.exp(sorts - sorts.max()))

    def is_whole_name(self, word: str) -> bool:
        return any(share == 1 for _, share in self._stems.get(_root(word.lower()), ()))

    def is_relation_wording(self, text: str, or_noun: bool = False) -> bool:
        return all(
            _root(word) in (self._stems if or_noun else self._name_stems) for word in content_words(text)
        )

    def _encode(self, title: str) -> Floats:
        (output,) = self._runtime.run([self._runtime.pieces([*name_words(title), "of"])])
        return output.vectors[AS_NAME, :-DIRECTION]


def _root(word: str) -> str:
    """The same for conductor and conducted."""
    return _AGENT.sub("", stem(word))
