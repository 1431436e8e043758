"""What helps someone find their way round a graph: descriptions, name completion and example questions."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from heapq import nlargest
from itertools import islice
from typing import Any

import numpy as np

from app.answering.query import Query
from app.graph.graph import OBJECT, Graph, Kind
from app.language.linking import Linker
from app.language.words import JOINERS, content_words, spelling

_MOST_NAMES = 5000
_MOST_EXAMPLES = 6


def described(graph: Graph, entity: int) -> dict[str, str]:
    """The description is one of the entity's facts, to tell it from its namesakes."""
    links, numbers = graph.edges(entity)
    description = "no facts"
    if len(numbers):
        commonest = np.bincount(links).argmax()
        fact = graph.describe_fact(numbers[links == commonest][-1].item())
        years = "–".join(dict.fromkeys(fact[end][:4] for end in ("start", "end") if fact[end]))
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
        question for question, reply in zip(questions, replies, strict=True) if reply["status"] == "answered"
    ]
    return answered[:_MOST_EXAMPLES]


def _drafts(graph: Graph) -> Iterator[str]:
    largest = sorted((graph.fact_numbers(r)[:20_000] for r in range(min(len(graph.relations), 20))), key=len)[
        ::-1
    ]
    for numbers in filter(len, largest[:3]):
        objects = graph.facts(numbers)[:, OBJECT]
        busiest = numbers[objects == np.bincount(objects).argmax()]
        fact, other = (graph.describe_fact(busiest[len(busiest) * share // 8].item()) for share in (7, 4))
        relation = graph.relations[graph.relation_number(fact["relation"]) or 0]
        holder, target, wording = fact["subject"], fact["object"], relation.label.lower()
        first, last = wording.split()[0], wording.split()[-1]
        if relation.kind is Kind.STATE and not (first.endswith("ed") or last in JOINERS):
            verb, when = f"was {target}", f"When was {other['subject']} {target}?"
        else:
            verb = (
                f"was {wording} {target}"
                if last in JOINERS and not first.endswith("ed")
                else f"{wording} {target}"
            )
            when = (
                f"When did {other['subject']} first {verb}?"
                if relation.kind is Kind.EVENT and not first.endswith("ed")
                else ""
            )
        yield f"Who {verb} before {holder}?"
        if other["start"]:
            yield f"Who {verb} in {other['start'][:4]}?"
        yield from filter(None, [when, f"Who {verb} first?"])
        if relation.kind is Kind.STATE:
            yield f"Who {verb} the longest?"
