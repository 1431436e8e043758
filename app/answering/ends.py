"""What stands at each end of each relation, judged from a few of the names there."""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from app.graph.graph import RELATION, Graph, Side, link_of
from app.language.words import content_words, stem, words
from app.model.labels import AS_NAME, SORTS
from app.model.reader_output import Floats, Runtime

_MOST_FACTS, _MOST_RELATIONS = 100_000, 48
_NAMES_READ, _NAMES_COUNTED, _MAX_WORDS = 6, 60, 8


class Ends(NamedTuple):
    sorts: Floats  # (links, sorts): the share of people, bodies, places... at each end
    nouns: list[set[str]]  # for each relation, the stems that most names at one of its ends have: "party"


def survey_ends(graph: Graph, runtime: Runtime) -> Ends:
    @cache
    def sorts_of(entity: int) -> Floats:
        (output,) = runtime.run([runtime.pieces(words(graph.labels[entity])[:_MAX_WORDS] or ["?"])])
        return softmax(output.sorts[AS_NAME])

    numbers = graph.fact_numbers()
    facts = graph.facts(numbers[:: len(numbers) // _MOST_FACTS + 1])
    sorts = np.full((2 * len(graph.relations), len(SORTS)), 1 / len(SORTS), dtype=np.float32)
    nouns: list[set[str]] = [set() for _ in graph.relations]
    for relation, _ in Counter(facts[:, RELATION].tolist()).most_common(_MOST_RELATIONS):
        for side in Side:
            # In order of name, so that the order of a table's rows changes nothing.
            entities = sorted(
                set(facts[facts[:, RELATION] == relation, side.column].tolist()), key=graph.labels.__getitem__
            )
            sorts[link_of(relation, side)] = np.mean(
                [sorts_of(e) for e in _spread(entities, _NAMES_READ)], axis=0
            )
            counted = _spread(entities, _NAMES_COUNTED)
            stems = Counter(s for e in counted for s in set(map(stem, content_words(graph.labels[e]))))
            nouns[relation] |= {each for each, count in stems.items() if count > max(1, len(counted) / 2)}
    return Ends(sorts, nouns)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()


def _spread(entities: list[int], most: int) -> list[int]:
    return entities[:: (len(entities) - 1) // most + 1]
