"""What `GET /explain` adds to a reply."""

from typing import Any

import numpy as np

from app.answering.browsing import described
from app.embeddings.estimate import Estimate
from app.answering.grounding.choice import Choice, Chosen
from app.answering.grounding.outlines import phrases_of
from app.answering.grounding.scene import Phrase, Scene
from app.answering.guessing import UNTRAINED, masked_question
from app.answering.reading import Pattern
from app.answering.replies import Reply
from app.embeddings.graph import OBJECT, START_FIRST, SUBJECT, Graph, Ints, Side
from app.tables.time import Period
from app.model.labels import Role

_MOST_ALTERNATIVES, _MOST_CANDIDATES, _MOST_BARS = 8, 10, 200


def explanation(scene: Scene, choice: Choice, reply: Reply, estimate: Estimate | None) -> dict[str, Any]:
    if isinstance(choice, Chosen):
        linked = {mention.phrase: mention.slot.entities for mention in choice.draft.mentions}
    else:
        phrases = phrases_of(scene, scene.parse.frames[0])
        linked = {phrase: () for role, same in phrases.items() for phrase in same if role is not Role.NTH}
    entities = [entity for same in linked.values() for entity in same]
    if not isinstance(choice, Chosen):
        entities = [e for phrase in linked for group in scene.groups(phrase)[:1] for e in group.entities[:5]]
    return {
        "mentions": [
            _mention(scene, phrase, linked[phrase]) for phrase in sorted(linked, key=lambda p: p.places)
        ],
        "masked": masked_question(scene, choice).text,
        "subgraph": _subgraph(scene, entities, choice, reply),
        "estimated_time": _estimated_time(scene, choice, reply, estimate),
        "candidates": _candidates(scene.graph, estimate),
    }


def _mention(scene: Scene, phrase: Phrase, entities: tuple[int, ...]) -> dict[str, Any]:
    candidates = [entity for group in scene.linker.link(scene.text(phrase)) for entity in group.entities]
    others = [entity for entity in candidates if (entity,) != entities][:_MOST_ALTERNATIVES]
    return {
        "text": scene.text(phrase),
        "start": scene.words[phrase.places[0]].start,
        "end": scene.words[phrase.places[-1]].end,
        "role": phrase.role.name.lower(),
        "entity": described(scene.graph, entities[0]) if entities else None,
        "entities": len(entities),
        "alternatives": [described(scene.graph, entity) for entity in others],
    }


def _subgraph(scene: Scene, entities: list[int], choice: Choice, reply: Reply) -> dict[str, Any]:
    graph = scene.graph
    edges = [scene.neighbourhood.edges_of(entity)[1] for entity in entities]
    numbers = np.unique(np.concatenate(edges)) if edges else np.empty(0, dtype=np.int32)
    evidence = {row["id"]: row for answer in reversed(reply["answers"]) for row in answer["evidence"]}
    shown = list(evidence.values())[-_MOST_BARS:]
    around = (
        _context(scene, choice.draft.reading.main, choice.draft.reading.side)
        if isinstance(choice, Chosen)
        else numbers
    )
    if isinstance(choice, Chosen) and (centre := _centre(graph, choice, reply)) is not None:
        around = around[np.abs(graph.facts(around)[:, START_FIRST] - np.int64(centre)).argsort(kind="stable")]
    rows = (
        graph.describe_fact(number) | {"role": None} for number in around[: _MOST_BARS - len(shown)].tolist()
    )
    return {
        "hops": 1,
        "entities": int(np.count_nonzero(np.bincount(graph.facts(numbers)[:, [SUBJECT, OBJECT]].ravel()))),
        "facts": len(numbers),
        "cached": scene.neighbourhood.cached,
        "timeline": shown + [row for row in rows if row["id"] not in evidence],
    }


def _context(scene: Scene, main: Pattern, asked: Side) -> Ints:
    """The facts that the answer was chosen from, or that stand beside it."""
    for side in (asked.other, asked):
        if slot := main.slot(side):
            return scene.neighbourhood.fact_numbers(slot.entities, main.relation, side)
    return scene.graph.fact_numbers(main.relation)


def _centre(graph: Graph, chosen: Chosen, reply: Reply) -> int | None:
    for answer in reply["answers"][:1]:
        for row in answer["evidence"][:1]:
            if (number := graph.fact_number(row["id"])) is not None:
                return graph.fact(number)[START_FIRST]
    date = chosen.draft.reading.date
    return date.first if date else None


def _estimated_time(
    scene: Scene, choice: Choice, reply: Reply, estimate: Estimate | None
) -> dict[str, Any] | None:
    times = estimate.times if estimate else ()
    outcome = choice.draft.outcome if isinstance(choice, Chosen) and reply["status"] != "estimated" else None
    dates = [word.date for word in scene.words if word.date]
    evidence = [row for answer in reply["answers"][:1] for row in answer["evidence"]]
    if outcome and outcome.anchor:
        source, start, end = "facts", *map(_iso, outcome.anchor)
    elif dates:
        source, start, end = "question", _ends(min(dates))[0], _ends(max(dates))[-1]
    elif outcome and evidence:
        source, start, end = "facts", evidence[0]["start"], evidence[0]["end"]
    elif times:
        source, start, end = "embedding", _ends(times[0].value)[0], _ends(times[0].value)[-1]
    else:
        return None
    timestamps = [{"value": time.value.iso(), "probability": round(time.probability, 4)} for time in times]
    return {"start": start, "end": end, "source": source, "timestamps": timestamps}


def _iso(period: Period) -> str | None:
    return period.iso() if period.dated else None


def _ends(period: Period) -> list[str]:
    return period.iso().split("/")


def _candidates(graph: Graph, estimate: Estimate | None) -> dict[str, Any]:
    if estimate is None:
        return {"entities": [], "timestamps": [], "message": UNTRAINED}
    return {
        "entities": [
            {
                "id": graph.entity_ids[c.value],
                "label": graph.labels[c.value],
                "score": round(c.probability, 4),
            }
            for c in estimate.entities[:_MOST_CANDIDATES]
        ],
        "timestamps": [
            {"value": c.value.iso(), "score": round(c.probability, 4)}
            for c in estimate.timestamps[:_MOST_CANDIDATES]
        ],
    }
