"""Makes questions of the five CronQuestions types, with their answers, from a graph's own facts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from app.embeddings.candidates import Mask
from app.embeddings.estimate import MaskedQuestion
from app.embeddings.graph import FAR_DAY, OBJECT, RELATION, SUBJECT, Graph, Side, link_of, period_of
from app.embeddings.timeline import Timeline, days_around, sure_days
from app.language.placeholders import DATE, NAME
from app.tables.table import Ints
from app.tables.time import Period, Precision
from training.embeddings import wordings

ROUNDS = 4  # over each fact, from each side, with fresh wordings
MOST_ANSWERS = 50
_ANCHOR_TRIES = 50
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Generated(NamedTuple):
    question: MaskedQuestion
    answers: Sequence[int | Period]
    type: str
    times: Sequence[Period]  # when the answers held, if the question leaves that unsaid


class _Draft(NamedTuple):
    type: str
    wordings: wordings.Wordings
    answers: Sequence[int | Period]
    anchor: Sequence[int] = ()
    date: Period | None = None
    times: Sequence[Period] = ()


@dataclass(frozen=True)
class _History:
    """One entity's dated facts of one relation, by start."""

    others: Ints
    starts: Ints
    ends: Ints

    def who(self, chosen: Mask) -> list[int]:
        return np.unique(self.others[chosen]).tolist()

    def spans(self, chosen: Mask) -> list[Period]:
        return list(map(period_of, self.starts[chosen].tolist(), self.ends[chosen].tolist()))

    def asking_who(
        self, type_: str, texts: wordings.Wordings, chosen: Mask, anchor: Sequence[int] = ()
    ) -> _Draft:
        return _Draft(type_, texts, self.who(chosen), anchor, times=self.spans(chosen)[:MOST_ANSWERS])

    def during(self, first: int, last: int) -> Mask:
        """Sharing only a hand-over day does not count, unless one of the two lasts just that day."""
        shared = np.minimum(self.ends, last) - np.maximum(self.starts, first)
        return (shared > 0) | ((shared == 0) & ((first == last) | (self.starts == self.ends)))


def generate_questions(graph: Graph, limit: int, seed: int) -> list[Generated]:
    """Callers may leave some out, by type and entities, before training on the rest."""
    generator, found = _Generator(graph, Random(seed)), list[Generated]()
    for turn in np.random.default_rng(seed).permutation(2 * ROUNDS * len(generator.facts)):
        found += generator.about(int(turn) // (2 * ROUNDS), Side(turn % 2))
        if len(found) >= limit:
            break
    return found[:limit]


class _Generator:
    def __init__(self, graph: Graph, random: Random) -> None:
        self.graph, self.random = graph, random
        self.facts = graph.triples
        self.timeline = Timeline.of(self.facts)
        self.days = sure_days(self.facts)
        self.history = lru_cache(2**12)(self._read_history)
        self.commonest = lru_cache(2**12)(lambda entity: np.bincount(graph.edges(entity)[0]).argmax())

    def about(self, number: int, side: Side) -> Iterator[Generated]:
        fact = self.facts[number].tolist()
        given, other = fact[side.column], fact[side.other.column]
        relation = self.graph.relations[fact[RELATION]]
        link = link_of(fact[RELATION], side)
        history = self.history(given, link)
        drafts = [_Draft("simple_entity", wordings.EVER, [other])]
        if self.days[number, 0] > -FAR_DAY:
            drafts += self._drafts(history, other, *self.days[number].tolist())
        for draft in drafts:
            fitting = [
                text for text in draft.wordings[side] if "{r}" in text or link == self.commonest(given)
            ]
            if fitting and 0 < len(draft.answers) <= MOST_ANSWERS:
                label = self.random.choice([relation.label, *relation.synonyms])
                wording = self.random.choice(fitting)
                question = _filled(wording, label, [given, other, *draft.anchor], draft.date)
                yield Generated(question, draft.answers, draft.type, draft.times)

    def _drafts(self, history: _History, other: int, first: int, last: int) -> Iterator[_Draft]:
        own, starts, ends = history.others == other, history.starts, history.ends
        day = self.random.randint(first, min(last, self.timeline.bounds[-1].item() - 1))
        days = self.random.choice([self._step(day), days_around(day, Precision.YEAR)])
        holders = history.who(history.during(*days))
        yield _Draft("simple_entity", wordings.AT_DATE, holders, date=period_of(*days))

        spans = history.spans(own)
        yield _Draft("simple_time", wordings.WHEN, spans)
        if own.all():
            yield _Draft("simple_time", wordings.WHEN_ALONE, spans)

        yield _Draft("first_last", wordings.START, [period_of(*self._step(starts[own][0]))])
        if (end := ends[own].max()) < FAR_DAY:
            yield _Draft("first_last", wordings.END, [period_of(*self._step(end))])
        # Asked once for each history, or they would outnumber all the rest.
        if first == starts[0]:
            yield history.asking_who("first_last", wordings.FIRST, starts == first)
        if first == starts[-1]:
            yield history.asking_who("first_last", wordings.LAST, starts == first)

        rivals = starts[~own]
        before, after = rivals.searchsorted(starts[own]) - 1, rivals.searchsorted(starts[own], side="right")
        for texts, places in (
            (wordings.BEFORE, before[before >= 0]),
            (wordings.AFTER, after[after < len(rivals)]),
        ):
            yield history.asking_who("before_after", texts, ~own & np.isin(starts, rivals[places]))

        yield history.asking_who("time_join", wordings.ALONGSIDE, ~own & history.during(first, last))
        for number in self._meanwhile(first, last):
            anchor = self.facts[number, [SUBJECT, OBJECT]].tolist()
            texts = wordings.DURING_EVENT if self.graph.degree(anchor[0]) == 1 else wordings.DURING_FACT
            if other not in anchor:
                yield history.asking_who("time_join", texts, history.during(*self.days[number]), anchor)

    def _meanwhile(self, first: int, last: int) -> list[int]:
        """A fact that held at some time from `first` to `last`, if a few tries find one."""
        numbers = np.array(self.random.choices(range(len(self.facts)), k=_ANCHOR_TRIES))
        starts, ends = self.days[numbers].T
        return numbers[(starts > -FAR_DAY) & (starts <= last) & (ends >= first)][:1].tolist()

    def _step(self, day: int) -> tuple[int, int]:
        return self.timeline.days(self.timeline.steps_at(np.array([day]))[0])

    def _read_history(self, entity: int, link: int) -> _History:
        links, numbers = self.graph.edges(entity)
        facts = self.facts[numbers[links == link]]
        days = sure_days(facts)
        order = days[:, 0].argsort(kind="stable")
        order = order[days[order, 0] > -FAR_DAY]
        return _History(facts[order, Side(link % 2).other.column], *days[order].T)


def _filled(wording: str, label: str, entities: list[int], date: Period | None) -> MaskedQuestion:
    names = dict(zip(["given", "other", "a", "b"], entities, strict=False))
    text = _PLACEHOLDER.sub(lambda slot: {"r": label, "date": DATE}.get(slot[1], NAME), wording)
    mentioned = tuple(names[slot] for slot in _PLACEHOLDER.findall(wording) if slot in names)
    return MaskedQuestion(f"{text}?", mentioned, date)
