"""Answers from the embeddings: when they are asked for, or when a fact that is needed has no date."""

from collections.abc import Sequence
from typing import Any

from app.algebra import Run
from app.answering import replies
from app.answering.dating import guess_for
from app.answering.query import Query
from app.answering.verdict import Verdict
from app.embeddings.estimate import Candidate, Estimate, MaskedQuestion
from app.embeddings.estimation import Estimator
from app.language.linking import Span, overlap
from app.language.mentions import Mention
from app.language.placeholders import DATE, NAME
from app.tables.facts import Facts
from app.tables.time import Period

UNTRAINED = "This model has no embeddings yet. Run `tsqa train` on its directory to add them."
_MOST_UNDATED = 500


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
        return _with_estimated_dates(verdict, estimator, query) if estimator else None
    if estimate is None:
        return replies.without_answers("not_understood", UNTRAINED)
    if not estimate.answers:
        return replies.without_answers("not_understood", "The question names nothing that has an embedding.")
    return _ranked(verdict.scene.facts, estimate.answers, query.limit)


def _with_estimated_dates(verdict: Verdict, estimator: Estimator, query: Query) -> replies.Reply | None:
    assert verdict.reading is not None
    scene, outcome, as_of = verdict.scene, verdict.reading.outcome, verdict.scene.question.as_of
    rows, program = outcome.undated[:_MOST_UNDATED], verdict.reading.assembled.program
    guesses = {row: guess for row in rows if (guess := guess_for(row, scene.facts, estimator, as_of))}
    with Run(scene.neighbourhood, as_of, {row: guess.interval for row, guess in guesses.items()}) as run:
        if not guesses or not (answers := run.outcome(program).answers(1)):
            return None
        guess = guesses[next((row for row, _ in answers[0].evidence if row in guesses), next(iter(guesses)))]
        reply = replies.from_facts(program, run, scene.facts, guess.chance * verdict.confidence, query.limit)
    reply |= {"status": "estimated", "message": f"{outcome.message} The embeddings guess {guess.date.iso()}."}
    return reply | ({"estimated_time": estimated_time(guess.date, "embedding")} if query.explain else {})


def estimated_time(period: Period, source: str, times: Sequence[Candidate[Period]] = ()) -> dict[str, Any]:
    ends = period.iso().split("/")
    return {"start": ends[0], "end": ends[-1], "source": source, "timestamps": timestamps_of(times)}


def timestamps_of(times: Sequence[Candidate[Period]]) -> list[dict[str, Any]]:
    return [{"value": time.value.iso(), "probability": round(time.probability, 4)} for time in times]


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
