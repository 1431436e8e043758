"""What helps someone find their way round the tables: descriptions, name completion and example questions."""

from collections.abc import Callable, Sequence
from datetime import date
from heapq import nlargest
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from app.answering.drafting import COUNTING, drafts
from app.answering.query import Query
from app.language.linking import Linker
from app.language.tokens import split_words
from app.language.words import content_words, spelling
from app.parsing.files import SHIPPED_PARSER
from app.parsing.parser import read_lexicon
from app.tables.describing import describe_fact
from app.tables.facts import LINKS_PER_TABLE, Facts, Row

_MOST_NAMES, _MOST_TABLES, _MOST_EXAMPLES = 5000, 8, 6


def described(facts: Facts, entity: int) -> dict[str, str]:
    """The description is one of the entity's facts, to tell it from its namesakes."""
    links, rows = facts.edges(entity)
    description = "no facts"
    if len(rows):
        commonest = int(np.bincount(links).argmax())
        fact = describe_fact(facts, Row(commonest // LINKS_PER_TABLE, rows[links == commonest][-1].item()))
        years = "–".join(dict.fromkeys(_year(fact[end]) for end in ("start", "end") if fact[end]))
        is_subject = fact["subject"] == facts.labels[entity]
        what = (
            f"{fact['relation']}: {fact['object']}"
            if is_subject
            else f"{fact['subject']}, {fact['relation']}"
        )
        description = f"{what} ({years})" if years else what
    return {"id": facts.entity_ids[entity], "label": facts.labels[entity], "description": description}


def completions(linker: Linker, text: str, limit: int) -> list[int]:
    """Entities with a name that has the words of `text`, the last of which may be unfinished."""
    index = linker.index
    *whole, begun = content_words(text)[:12] or [""]
    if not begun:
        return []
    shelves = (
        [index.by_word.get(whole[-1], ())]
        if whole
        else (v for w, v in index.by_word.items() if w.startswith(begun))
    )
    names = (index.names[number] for number in islice((n for shelf in shelves for n in shelf), _MOST_NAMES))
    fitting = {
        name.entity
        for name in names
        if all(word in name.words for word in whole) and any(word.startswith(begun) for word in name.words)
    }
    if not fitting:  # a typo, or another form of the name
        words = split_words(text)[:12]
        candidates = linker.link(words, linker.matches(words)).get((0, len(words)), ())
        fitting = {entity for candidate in candidates for entity in candidate.entities}
    exact = [index.names[number].entity for number in index.spelled.get(spelling(text), ())]
    return list(dict.fromkeys([*exact, *nlargest(limit, sorted(fitting), key=index.facts.degree)]))[:limit]


def example_questions(facts: Facts, answer: Callable[[Sequence[Query]], list[dict[str, Any]]]) -> list[str]:
    """Questions made from the tables' own rows, and kept only if they get an answer."""
    largest = nlargest(
        _MOST_TABLES, range(len(facts.tables)), key=lambda table: len(facts.tables[table].rows)
    )
    lexicon = read_lexicon(SHIPPED_PARSER)
    turns = zip_longest(
        *(drafts(facts, table, lexicon) for table in largest if len(facts.tables[table].rows))
    )
    unique = dict.fromkeys(question for turn in turns for question in turn if question)
    questions = sorted(unique, key=lambda question: question.startswith(COUNTING))[: 4 * _MOST_EXAMPLES]
    replies = answer([Query(question, date.today(), limit=1) for question in questions])
    answered = [q for q, reply in zip(questions, replies, strict=True) if 0 < reply["total"] <= 10]
    return answered[:_MOST_EXAMPLES]


def _year(iso: str) -> str:
    return iso[:1] + iso[1:].partition("-")[0]
