"""The replies of `POST /ask`, one function for each way that a question can end."""

from typing import Any

from app.algebra import Outcome, Program, Run, sentence, to_json
from app.answering.browsing import described
from app.answering.query import Query
from app.answering.refusals import why_unread
from app.answering.verdict import Ambiguity, Verdict
from app.errors import NotUnderstood
from app.tables.describing import describe_fact
from app.tables.facts import Facts, Row

Reply = dict[str, Any]

_MOST_OPTIONS, _MOST_SUGGESTIONS = 20, 3
_LEAST_SUGGESTED = 0.01  # of the likeliest answer's probability
MOST_EVIDENCE = 2000  # facts in one reply
_CUT = f"A reply holds {MOST_EVIDENCE:,} facts of evidence, so the later answers have none."


def is_sure(verdict: Verdict, query: Query) -> bool:
    return verdict.reading is not None and verdict.confidence >= query.min_confidence


def reply_to(verdict: Verdict, query: Query) -> Reply:
    if verdict.reading is None or not is_sure(verdict, query):
        return _refused(verdict)
    if verdict.ambiguity:
        return _ambiguous(verdict, verdict.ambiguity)
    program = verdict.reading.assembled.program
    return from_facts(
        program, verdict.run, verdict.scene.facts, verdict.confidence, query.limit, _corrections(verdict)
    )


def from_facts(
    program: Program, run: Run, facts: Facts, confidence: float, limit: int, notes: str = ""
) -> Reply:
    outcome, confidence = run.outcome(program), round(confidence, 3)
    answers, is_cut = _answers(outcome, facts, confidence, limit)
    reply: Reply = {
        "status": "no_fact" if not outcome.total else "estimated" if outcome.is_provisional else "answered",
        "answer_type": outcome.type,
        "total": outcome.total,
        "confidence": confidence,
        "reading": sentence(program, run),
        "program": to_json(program),
        "answers": answers,
    }
    if outcome.unit:
        reply["unit"] = outcome.unit
    if message := " ".join(filter(None, [notes, outcome.message, _CUT if is_cut else ""])):
        reply["message"] = message
    return reply


def _answers(outcome: Outcome, facts: Facts, score: float, limit: int) -> tuple[list[dict[str, Any]], bool]:
    answers, room, shown = [], MOST_EVIDENCE, dict[Row, dict[str, Any]]()
    for answer in outcome.answers(limit):
        room -= len(answer.evidence)
        evidence = answer.evidence if room >= 0 else []
        shown |= {row: describe_fact(facts, row) for row, _ in evidence if row not in shown}
        answers.append(
            {
                "value": answer.value,
                "id": None if answer.entity is None else facts.entity_ids[answer.entity],
                "score": score,
                "evidence": [shown[row] | {"role": role} for row, role in evidence],
            }
        )
    return answers, room < 0


def _corrections(verdict: Verdict) -> str:
    """Says what a mention was taken for, where its words do not show it."""
    scene, notes = verdict.scene, []
    for use in verdict.reading.sketch.uses if verdict.reading else ():
        if use.option >= 0 and (entities := verdict.entities_of(use)):
            fit = scene.options[use.option].candidate.fit
            if fit.is_corrected or fit.likeness < 1 or use.option in verdict.namesakes:
                text = scene.question.quote(scene.mentions[use.mention].span)
                notes.append(f'Took "{text}" to mean {_names(scene.facts, list(entities[:3]))}.')
    return " ".join(notes)


def _ambiguous(verdict: Verdict, ambiguity: Ambiguity) -> Reply:
    scene, entities = verdict.scene, ambiguity.entities[:_MOST_OPTIONS]
    text = scene.question.quote(scene.mentions[ambiguity.use.mention].span)
    more = ", among others" if len(entities) > 5 else ""
    message = f'"{text}" could mean {_names(scene.facts, entities[:5])}{more}.'
    options = [{"text": text} | described(scene.facts, entity) for entity in entities]
    return without_answers("ambiguous", message) | {"options": options}


def _refused(verdict: Verdict) -> Reply:
    rivals = verdict.rivals[:_MOST_SUGGESTIONS]
    programs = [
        r.reading.assembled.program
        for r in rivals
        if r.probability >= _LEAST_SUGGESTED * rivals[0].probability
    ]
    said = {sentence(program, verdict.run): program for program in reversed(programs)}
    return without_answers("not_understood", why_unread(verdict)) | {
        "confidence": round(verdict.confidence, 3),
        "suggestions": [{"reading": text, "program": to_json(p)} for text, p in reversed(said.items())],
    }


def unreadable(refusal: NotUnderstood, query: Query) -> Reply:
    """For a question that does not even reach the encoder."""
    reply: Reply = without_answers("not_understood", str(refusal)) | {"suggestions": []}
    if query.explain:
        reply |= {"mentions": [], "masked": None, "subgraph": None, "estimated_time": None}
        reply |= {"candidates": {"entities": [], "timestamps": []}, "timings_ms": {}}
    return reply


def without_answers(status: str, message: str) -> Reply:
    return {
        "status": status,
        "answer_type": None,
        "total": 0,
        "confidence": 0.0,
        "reading": None,
        "program": None,
        "answers": [],
        "message": message,
    }


def _names(facts: Facts, entities: list[int]) -> str:
    """Namesakes are told apart by their ids."""
    labels = [facts.labels[entity] for entity in entities]
    return " or ".join(
        f"{label} ({facts.entity_ids[entity]})" if labels.count(label) > 1 else label
        for entity, label in zip(entities, labels, strict=True)
    )
