"""Answers from the embeddings: when they are asked for, or when a fact that is needed has no date."""

from typing import Any

from app.algebra import Run
from app.answering import replies
from app.answering.query import Query
from app.answering.verdict import Verdict
from app.embeddings.estimate import Candidate, Estimate, MaskedQuestion
from app.embeddings.estimation import Estimator
from app.language.linking import Span, overlap
from app.language.mentions import Mention
from app.language.placeholders import DATE, NAME
from app.tables.facts import Facts
from app.tables.time import FOREVER, Interval, Period

UNTRAINED = "This model has no embeddings yet. Run `tsqa train` on its directory to add them."
_MOST_UNDATED = 500
_GUESSED = 0.5  # of a reading's confidence is left once a date in it is a guess


def needs_a_guess(verdict: Verdict, query: Query) -> bool:
    if query.mode == "embedding":
        return True
    reading = verdict.reading if replies.is_sure(verdict, query) and not verdict.ambiguity else None
    return reading is not None and not reading.outcome.total and bool(reading.outcome.undated)


def linked_mentions(verdict: Verdict) -> list[tuple[Mention, tuple[int, ...]]]:
    """The names and dates that the likeliest reading uses, that the asker gave, or that are spelled out."""
    scene, uses = verdict.scene, verdict.reading.sketch.uses if verdict.reading else []
    linked = [(mention, mention.candidates[0].entities) for mention in scene.mentions if mention.is_given]
    linked += [(scene.mentions[use.mention], verdict.entities_of(use)) for use in uses if use.option >= 0]
    for mention in sorted(scene.mentions, key=lambda mention: mention.span[0] - mention.span[1]):
        words = scene.question.words[slice(*mention.span)]
        if mention.date or (mention.is_sure and any(word.is_capital for word in words)):
            linked.append((mention, mention.candidates[0].entities if mention.candidates else ()))
    apart: dict[Span, tuple[Mention, tuple[int, ...]]] = {}
    for mention, entities in linked:
        if not mention.number and not any(overlap(mention.span, span) for span in apart):
            apart[mention.span] = mention, entities
    return [apart[span] for span in sorted(apart)]


def masked_question(verdict: Verdict) -> MaskedQuestion:
    """The question as the paper's model takes it."""
    question, linked = verdict.scene.question, linked_mentions(verdict)
    text, done = "", 0
    for mention, _ in linked:
        start, end = question.place(mention.span)
        text += question.text[done:start] + (DATE if mention.date else NAME)
        done = end
    dates = [m.date.period for m, _ in linked if m.date and m.date.period and not m.date.yearless]
    date = Period(min(dates).first, max(dates).last) if dates else None
    return MaskedQuestion(text + question.text[done:], tuple(own[0] for _, own in linked if own), date)


def guessed_reply(
    verdict: Verdict, query: Query, estimate: Estimate | None, estimator: Estimator | None
) -> replies.Reply | None:
    """None where the embeddings have nothing to add."""
    if query.mode != "embedding":
        return _with_estimated_dates(verdict, estimator, query.limit) if estimator else None
    if estimate is None:
        return replies.without_answers("not_understood", UNTRAINED)
    if not estimate.answers:
        return replies.without_answers("not_understood", "The question names nothing that has an embedding.")
    return _ranked(verdict.scene.facts, estimate.answers, query.limit)


def _with_estimated_dates(verdict: Verdict, estimator: Estimator, limit: int) -> replies.Reply | None:
    assert verdict.reading is not None
    scene, outcome, as_of = verdict.scene, verdict.reading.outcome, verdict.scene.question.as_of
    rows = outcome.undated[:_MOST_UNDATED]
    dates = {
        row: _filled_in(Interval.of(scene.facts.tables[row.table].times[row.number].tolist()), guess, as_of)
        for row, guess in zip(rows, estimator.when(rows), strict=True)
        if guess
    }
    run, program = Run(scene.neighbourhood, as_of, dates), verdict.reading.assembled.program
    if not run.outcome(program).total:
        return None
    reply = replies.from_facts(program, run, scene.facts, _GUESSED * verdict.confidence, limit)
    return reply | {"status": "estimated", "message": f"{outcome.message} The embeddings estimated it."}


def _filled_in(known: Interval, guess: Period, as_of: int) -> Interval:
    """The guess gives way to the dates that are known, and is never in the future."""
    start, end = known
    guess = min(guess, Period.around(as_of, guess.precision))
    if start.first == -FOREVER:
        start = min(guess, end) if end.first > -FOREVER else guess
    return Interval(start, max(guess, start) if end.first == -FOREVER else end)


def _ranked(facts: Facts, candidates: list[Candidate[Any]], limit: int) -> replies.Reply:
    answers: list[dict[str, Any]] = [
        {
            "value": candidate.value.iso()
            if isinstance(candidate.value, Period)
            else facts.labels[candidate.value],
            "id": None if isinstance(candidate.value, Period) else facts.entity_ids[candidate.value],
            "score": round(candidate.probability, 4),
            "evidence": [],
        }
        for candidate in candidates[:limit]
    ]
    return {
        "status": "estimated",
        "answer_type": "time" if isinstance(candidates[0].value, Period) else "entity",
        "total": len(candidates),
        "confidence": answers[0]["score"],
        "reading": None,
        "program": None,
        "answers": answers,
    }
