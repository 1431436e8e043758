"""Mixes the sources of lessons."""

import logging
import random
from collections.abc import Iterator
from functools import cache
from itertools import islice

from app.errors import InputError
from training.lessons import Lesson
from training.synthesis.domain_questions import draw_domain
from training.synthesis.domains import FILES, Domain, read_domain
from training.synthesis.drafts import Drawn, Unsuited
from training.synthesis.frame_questions import draw_world
from training.synthesis.spoiling import Editor
from training.synthesis.typist import Typist

QUESTIONS_PER_MODEL = 26
_FROM_DOMAINS, _GRAPH_WEIGHT = 0.75, 2.5
_OPPOSED = 0.7  # of the few that have such a word
_SPOILT = 0.11  # besides `none` lines, dropped columns and absent relations

log = logging.getLogger(__name__)


def draw(count: int, seed: int) -> Iterator[Lesson]:
    return islice(_endless(random.Random(seed)), count)


@cache
def read_domains() -> list[Domain]:
    domains = []
    for path in FILES:
        domain, faults = read_domain(path)
        for fault in faults:
            log.warning("Skipped %s", fault)
        if domain.lines:
            domains.append(domain)
    return domains


def _endless(rng: random.Random) -> Iterator[Lesson]:
    domains = read_domains()
    weights = [len(domain.lines) * (_GRAPH_WEIGHT if domain.is_graph else 1) for domain in domains]
    while True:
        try:
            if rng.random() < _FROM_DOMAINS:
                drawn = draw_domain(rng.choices(domains, weights)[0], QUESTIONS_PER_MODEL, rng)
            else:
                drawn = draw_world(QUESTIONS_PER_MODEL, rng)
        except InputError as error:
            log.warning("Skipped tables that the importer refused: %s", error)
        else:
            yield from typed(drawn, rng)


def typed(drawn: Drawn, rng: random.Random) -> Iterator[Lesson]:
    editor, typist = Editor(drawn.facts, rng), Typist(drawn.facts, drawn.as_of, rng)
    for draft in drawn.drafts:
        try:
            yield typist.lesson(editor.padded(draft))
            if draft.table and rng.random() < _SPOILT:
                yield typist.lesson(editor.padded(editor.spoilt(draft)))
            if draft.table and rng.random() < _OPPOSED:
                yield typist.lesson(editor.padded(editor.opposed(draft)))
        except Unsuited:
            continue
