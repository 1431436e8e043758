"""The replies of `POST /ask`, one function for each way that a question can end."""

from math import exp
from typing import Any

from app.answering.browsing import described
from app.answering.grounding.choice import Ambiguity, Choice, Chosen
from app.answering.grounding.scene import Obstacle, Scene
from app.answering.outcome import Outcome
from app.answering.query import Query
from app.answering.sentence import sentence
from app.errors import NotUnderstood
from app.embeddings.graph import Graph

Reply = dict[str, Any]

_MOST_OPTIONS = 20


def reply_to(scene: Scene, choice: Choice, limit: int) -> Reply:
    if isinstance(choice, Chosen):
        return _from_facts(scene, choice, limit)
    return _ambiguous(scene, choice) if isinstance(choice, Ambiguity) else _refused(scene, choice)


def _from_facts(scene: Scene, chosen: Chosen, limit: int) -> Reply:
    draft, graph = chosen.draft, scene.graph
    outcome = draft.outcome
    assert outcome is not None
    notes = [
        f'Took "{scene.text(mention.phrase)}" to mean {_names(graph, mention.slot.entities[:3])}.'
        for mention in draft.mentions
        if mention.group.corrected
    ]
    relation = draft.reading.main.relation
    if draft.main.said and scene.parse.main.logits[relation] < 0 and not scene.parse.main.shared[relation]:
        notes.append(f'Took the question to be about "{graph.relations[relation].label}".')
    message = " ".join(filter(None, [*notes, outcome.message]))
    reply = {
        "status": "no_fact" if not outcome.total else "estimated" if outcome.is_provisional else "answered",
        "answer_type": outcome.answer_type,
        "total": outcome.total,
        "reading": sentence(draft.reading, outcome, graph),
        "answers": answers_of(outcome, graph, round(exp(-chosen.doubt / 2), 3), limit),
    }
    return reply | {"message": message} if message else reply


def answers_of(outcome: Outcome, graph: Graph, score: float, limit: int) -> list[dict[str, Any]]:
    return [
        {
            "value": answer.value,
            "id": None if answer.entity is None else graph.entity_ids[answer.entity],
            "score": score,
            "evidence": [graph.describe_fact(number) | {"role": role} for number, role in answer.evidence],
        }
        for answer in outcome.answers(limit)
    ]


def _ambiguous(scene: Scene, ambiguity: Ambiguity) -> Reply:
    graph, text = scene.graph, scene.text(ambiguity.phrase)
    entities = sorted(ambiguity.entities, key=lambda entity: -graph.degree(entity))[:_MOST_OPTIONS]
    message = f'"{text}" could mean {_names(graph, entities[:5])}{", among others" * (len(entities) > 5)}.'
    return without_answers("ambiguous", message) | {
        "options": [{"text": text} | described(graph, e) for e in entities]
    }


def _refused(scene: Scene, obstacle: Obstacle) -> Reply:
    similar = scene.linker.suggestions(scene.text(obstacle.unknown)) if obstacle.unknown else []
    hint = f" Did you mean {_names(scene.graph, similar)}?" if similar else ""
    return without_answers("not_understood", obstacle.message + hint)


def unreadable(refusal: NotUnderstood, query: Query) -> Reply:
    """For a question that does not even reach the encoder."""
    reply = without_answers("not_understood", str(refusal))
    if query.explain:
        reply |= {"mentions": [], "masked": None, "subgraph": None, "estimated_time": None}
        reply |= {"candidates": {"entities": [], "timestamps": []}, "timings_ms": {}}
    return reply


def without_answers(status: str, message: str) -> Reply:
    return {
        "status": status,
        "answer_type": None,
        "total": 0,
        "reading": None,
        "answers": [],
        "message": message,
    }


def _names(graph: Graph, entities: tuple[int, ...] | list[int]) -> str:
    return " or ".join(graph.labels[entity] for entity in entities)
