"""Scores a pipeline on questions with known answers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from app.answering.query import MIN_CONFIDENCE, FixedMention, Query, now, read_moment
from app.errors import InputError
from app.pipeline import Pipeline
from training.questions import LabelledQuestion

Mode = Literal["auto", "embedding"]

_BATCH, _MOST_ANSWERS = 256, 1000
_DATE = re.compile(r"-?\d{1,4}(-\d\d){0,2}")
_YEARS = re.compile(r"P(?:(\d+)Y)?")


class Mark(NamedTuple):
    hits_at_1: bool
    hits_at_10: bool
    exact: bool
    wrong: bool  # it has answers, and they are not exact


def query_of(
    question: LabelledQuestion,
    mode: Mode = "auto",
    entities_given: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
) -> Query:
    try:
        as_of = read_moment(question.as_of) if question.as_of else now()
    except ValueError as error:
        raise InputError(f'The as_of of "{question.text}" is not a date: {error}') from error
    entities = tuple(map(FixedMention, question.entity_ids)) if entities_given else ()
    return Query(question.text, as_of, mode, entities, _MOST_ANSWERS, min_confidence=min_confidence)


def comparable(value: str, id: str | None, answer_type: str | None, gold: Sequence[str]) -> str:
    """An answer as the gold list would have it: by id or label, a date cut short, a duration in years."""
    if id is not None:
        return id if id in gold else value
    if _DATE.fullmatch(start := value.partition("/")[0]) and answer_type not in ("count", "number"):
        cuts = (start[: len(expected.zfill(4))] == expected.zfill(4) for expected in gold)
        return next((expected for expected, same in zip(gold, cuts, strict=True) if same), start)
    years = _YEARS.match(value) if answer_type == "duration" and value not in gold else None
    return years[1] or "0" if years else value


def mark(question: LabelledQuestion, reply: dict[str, Any]) -> Mark:
    golds = [question.answers, *filter(None, [question.or_answers])]
    given = [
        [comparable(a["value"], a["id"], reply["answer_type"], gold) for a in reply["answers"]]
        for gold in golds
    ]
    exact = set(given[0]) == set(golds[0]) and question.status in (None, reply["status"])
    exact = exact or any(set(values) == set(gold) for values, gold in zip(given[1:], golds[1:], strict=True))
    hits = [value in question.answers for value in given[0][:10]] if question.answers else [exact]
    return Mark(any(hits[:1]), any(hits), exact, bool(reply["answers"]) and not exact)


def replies_to(pipeline: Pipeline, queries: Sequence[Query]) -> Iterator[dict[str, Any]]:
    for start in range(0, len(queries), _BATCH):
        yield from pipeline.answer(queries[start : start + _BATCH])


@dataclass
class Scores:
    questions: int = 0
    hits_at_1: int = 0
    hits_at_10: int = 0
    exact: int = 0
    with_answers: int = 0
    wrong: int = 0

    def add(self, result: Mark, has_answers: bool) -> None:
        self.questions += 1
        self.with_answers += has_answers
        for name, earned in result._asdict().items():
            setattr(self, name, getattr(self, name) + earned)

    def shares(self) -> dict[str, float]:
        """`wrong` is a share of the replies that have answers; the others, of all questions."""
        shares = {name: getattr(self, name) / self.questions for name in ("hits_at_1", "hits_at_10", "exact")}
        return shares | {"wrong": self.wrong / max(self.with_answers, 1)}


def evaluate(
    pipeline: Pipeline,
    questions: Sequence[LabelledQuestion],
    mode: Mode = "auto",
    entities_given: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
) -> dict[str, Scores]:
    """By question type, with "all" first."""
    by_type: dict[str, Scores] = defaultdict(Scores)
    overall = Scores()
    queries = [query_of(question, mode, entities_given, min_confidence) for question in questions]
    for question, reply in zip(questions, replies_to(pipeline, queries), strict=True):
        result = mark(question, reply)
        for scores in (overall, by_type[question.type]):
            scores.add(result, bool(reply["answers"]))
    return {"all": overall} | {name: scores for name, scores in sorted(by_type.items()) if name}


def table_of(rows: dict[str, Scores], heading: str = "type", ranking: bool = False) -> str:
    """A `ranking` of candidates is not a set of answers, so it is neither exact nor wrong."""
    titles = ["Hits@1", "Hits@10", "exact", "wrong"][: 2 if ranking else 4]
    lines = [f"| {heading} | questions | {' | '.join(titles)} |", "|---" * (2 + len(titles)) + "|"]
    for name, scores in rows.items():
        shares = [f"{share:.3f}" for share in scores.shares().values()][: len(titles)]
        lines.append(f"| {name} | {scores.questions} | {' | '.join(shares)} |")
    return "\n".join(lines)
