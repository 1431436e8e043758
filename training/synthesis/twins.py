"""Spoilt twins of people's own questions, or the parser would refuse only what sounds generated."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from training.lessons import Lesson
from training.synthesis.drafts import Phrase, Unsuited
from training.synthesis.spoiling import Editor

_QUALIFIED, _RENAMED = 0.06, 0.15  # only some have a name to swap


def with_twins(lessons: Sequence[Lesson], seed: int) -> Iterator[Lesson]:
    rng = random.Random(seed)
    for facts, same in groupby(lessons, lambda lesson: lesson.facts):
        editor = Editor(facts, rng)
        for lesson in same:
            yield lesson
            with suppress(Unsuited):
                if rng.random() < _QUALIFIED:
                    editor.qualify(phrases := [Phrase(lesson.question)])
                    yield _twin(lesson, phrases)
                elif rng.random() < _RENAMED:
                    others = [name for name in rng.choice(lessons).facts.labels if _is_proper(name)]
                    yield _twin(lesson, _renamed(lesson, editor.absent(others)))


def _is_proper(name: str) -> bool:
    return name.istitle() and 4 < len(name) < 30 and name.replace(" ", "").isalpha()


def _renamed(lesson: Lesson, absent: str) -> list[Phrase]:
    question = lesson.question
    for name in sorted(filter(_is_proper, lesson.facts.labels), key=len, reverse=True):
        if name.lower() in question.lower() and (found := re.search(rf"\b{name}\b", question, re.I)):
            return [
                Phrase(question[: found.start()]),
                Phrase(absent, blamed=True),
                Phrase(question[found.end() :]),
            ]
    raise Unsuited


def _twin(lesson: Lesson, phrases: list[Phrase]) -> Lesson:
    place = next(place for place, phrase in enumerate(phrases) if phrase.blamed)
    start, question = (sum(len(phrase.text) for phrase in phrases[:place]), "".join(p.text for p in phrases))
    question = question.lower() if lesson.question.islower() else question
    question += "?" * (lesson.question.endswith("?") and not question.endswith("?"))
    return replace(lesson, question=question, answers=None, unread=(start, start + len(phrases[place].text)))
