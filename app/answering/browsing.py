"""What helps someone find their way round a graph: descriptions, name completion and example questions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from heapq import nlargest
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np

from app.answering.phrasing import as_verb
from app.answering.query import Query
from app.embeddings.graph import OBJECT, RELATION, Graph
from app.language.linking import Linker
from app.language.words import content_words, spelling

_MOST_NAMES, _MOST_FACTS = 5000, 20_000
_MOST_EXAMPLES = 6


def described(graph: Graph, entity: int) -> dict[str, str]:
    """The description is one of the entity's facts, to tell it from its namesakes."""
    links, numbers = graph.edges(entity)
    description = "no facts"
    if len(numbers):
        commonest = np.bincount(links).argmax()
        fact = graph.describe_fact(numbers[links == commonest][-1].item())
        years = "–".join(dict.fromkeys(_year(fact[end]) for end in ("start", "end") if fact[end]))
        what = (
            f"{fact['subject']}, {fact['relation']}"
            if commonest % 2
            else f"{fact['relation']}: {fact['object']}"
        )
        description = f"{what} ({years})" if years else what
    return {"id": graph.entity_ids[entity], "label": graph.labels[entity], "description": description}


def completions(linker: Linker, text: str, limit: int) -> list[int]:
    """Entities with a name that has the words of `text`, the last of which may be unfinished."""
    names = linker.names
    *whole, begun = content_words(text)[:12] or [""]
    if not begun:
        return []
    shelves = (
        [names.by_word.get(whole[-1], [])]
        if whole
        else (v for w, v in names.by_word.items() if w.startswith(begun))
    )
    fitting = {
        name.entity
        for name in islice((name for shelf in shelves for name in shelf), _MOST_NAMES)
        if all(word in name.words for word in whole) and any(word.startswith(begun) for word in name.words)
    }
    linked = [] if fitting else [entity for group in linker.link(text) for entity in group.entities]
    exact = names.spelled.get(spelling(text), [])
    return list(dict.fromkeys([*exact, *nlargest(limit, sorted(fitting), key=names.graph.degree), *linked]))[
        :limit
    ]


def example_questions(graph: Graph, answer: Callable[[Sequence[Query]], list[dict[str, Any]]]) -> list[str]:
    """Questions made from the graph's own facts, and kept only if they get an answer."""
    questions = list(_drafts(graph))
    replies = answer([Query(question, date.today().toordinal(), limit=1) for question in questions])
    answered = [
        question for question, reply in zip(questions, replies, strict=True) if 0 < reply["total"] <= 10
    ]
    return answered[:_MOST_EXAMPLES]


def _drafts(graph: Graph) -> Iterator[str]:
    """A few for each of the busiest objects of the largest relations, each of another kind."""
    numbers = graph.fact_numbers()
    numbers = numbers[:: len(numbers) // _MOST_FACTS + 1]
    facts = graph.facts(numbers)
    busiest = Counter(map(tuple, facts[:, [RELATION, OBJECT]].tolist())).most_common(200)
    # Each relation gets its turn before any has a second.
    turn_of: dict[int, Iterator[int]] = defaultdict(count)
    turns = [(next(turn_of[relation]), relation, target) for (relation, target), _ in busiest]
    for position, (_, relation, target) in enumerate(sorted(turns, key=itemgetter(0))[: 3 * _MOST_EXAMPLES]):
        own = numbers[(facts[:, RELATION] == relation) & (facts[:, OBJECT] == target)]
        fact = graph.describe_fact(own[len(own) * 3 // 4].item())
        holder, name, year = fact["subject"], fact["object"], _year(fact["start"] or "")
        verb = as_verb(fact["relation"])
        if verb is None:
            yield f"When was the last “{fact['relation']}” between {holder} and {name}?"
        else:
            endings = [f"before {holder}", f"in {year}", "first", f"after {holder}", "most recently"]
            yield f"Who {verb} {name} {endings[position % len(endings)]}?"


def _year(iso: str) -> str:
    return iso[:1] + iso[1:].partition("-")[0]
