"""What `GET /explain` adds to a reply."""

from typing import Any

import numpy as np

from app.answering.browsing import described
from app.answering.guessing import UNTRAINED, estimated_time, linked_mentions, masked_question, timestamps_of
from app.answering.replies import Reply
from app.answering.verdict import Verdict
from app.embeddings.estimate import Estimate
from app.language.mentions import Mention
from app.tables.describing import describe_fact, iso
from app.tables.facts import LINKS_PER_TABLE, Facts, Row
from app.tables.table import BLANK, Ints
from app.tables.time import START_FIRST

_MOST_ALTERNATIVES, _MOST_CANDIDATES, _MOST_BARS = 8, 10, 200


def explanation(verdict: Verdict, reply: Reply, estimate: Estimate | None) -> dict[str, Any]:
    names = [(mention, entities) for mention, entities in linked_mentions(verdict) if entities]
    return {
        "mentions": [_mention(verdict, *name) for name in names],
        "masked": masked_question(verdict).text,
        "subgraph": _subgraph(verdict, [entity for _, entities in names for entity in entities], reply),
        "estimated_time": reply.get("estimated_time") or _estimated_time(verdict, reply, estimate),
        "candidates": _candidates(verdict.scene.facts, estimate),
    }


def _mention(verdict: Verdict, mention: Mention, entities: tuple[int, ...]) -> dict[str, Any]:
    scene, uses = verdict.scene, verdict.reading.sketch.uses if verdict.reading else []
    candidates = dict.fromkeys(entity for candidate in mention.candidates for entity in candidate.entities)
    others = [entity for entity in candidates if (entity,) != entities][:_MOST_ALTERNATIVES]
    start, end = scene.question.place(mention.span)
    return {
        "text": scene.question.quote(mention.span),
        "start": start,
        "end": end,
        "role": next((use.role for use in uses if scene.mentions[use.mention] is mention), "unused"),
        "entity": described(scene.facts, entities[0]),
        "entities": len(entities),
        "alternatives": [described(scene.facts, entity) for entity in others],
    }


def _subgraph(verdict: Verdict, entities: list[int], reply: Reply) -> dict[str, Any]:
    facts, neighbourhood = verdict.scene.facts, verdict.scene.neighbourhood
    links, rows = np.hstack([np.empty((2, 0), np.int32), *map(neighbourhood.edges_of, entities)])
    tables = links // LINKS_PER_TABLE
    around = {table: np.unique(rows[tables == table]) for table in np.unique(tables).tolist()}
    cells = [
        c.cells[own] for table, own in around.items() for c in facts.tables[table].columns if c.holds_entities
    ]
    evidence = {fact["id"]: fact for answer in reply["answers"] for fact in answer["evidence"]}
    shown = sorted(evidence.values(), key=lambda fact: fact["role"] == "answer")[:_MOST_BARS]
    beside = (
        describe_fact(facts, row) | {"role": None}
        for row in _beside(verdict, around)[: _MOST_BARS - len(shown)]
    )
    return {
        "hops": 1,
        "entities": len(np.setdiff1d(np.concatenate([[BLANK], *cells]), [BLANK])),
        "facts": sum(map(len, around.values())),
        "cached": neighbourhood.cached,
        "timeline": sorted(shown, key=lambda fact: fact["role"] != "answer")
        + [f for f in beside if f["id"] not in evidence],
    }


def _beside(verdict: Verdict, around: dict[int, Ints]) -> list[Row]:
    """The rows that the answer was chosen from, or that stand beside it, nearest first."""
    scene, reading = verdict.scene, verdict.reading
    if reading is None:
        return [Row(table, row) for table, rows in around.items() for row in rows[:_MOST_BARS].tolist()]
    number = reading.sketch.table
    table = scene.facts.tables[number]
    named = [scene.rows_of(use, verdict.entities_of(use)) for use in reading.sketch.uses if use.role == "is"]
    rows = max(named, key=len, default=table.rows)
    if len(chosen := verdict.run.rows(reading.assembled.candidates).rows):
        starts = table.times[:, START_FIRST]
        rows = rows[abs(starts[rows] - starts[chosen[0] % len(starts)]).argsort(kind="stable")]
    return [Row(number, row) for row in rows[:_MOST_BARS].tolist()]


def _estimated_time(verdict: Verdict, reply: Reply, estimate: Estimate | None) -> dict[str, Any] | None:
    times, facts = estimate.times if estimate else (), verdict.scene.facts
    outcome = (
        verdict.reading.outcome if verdict.reading and reply["status"] in ("answered", "no_fact") else None
    )
    evidence = [fact for answer in reply["answers"][:1] for fact in answer["evidence"]]
    if outcome and outcome.anchor:
        start, end = (iso(period, facts) if period.dated else None for period in outcome.anchor)
    elif date := masked_question(verdict).date:
        return estimated_time(date, "question", times)
    elif outcome and evidence:
        start, end = evidence[0]["start"], evidence[0]["end"]
    else:
        return estimated_time(times[0].value, "embedding", times) if times else None
    return {"start": start, "end": end, "source": "facts", "timestamps": timestamps_of(times)}


def _candidates(facts: Facts, estimate: Estimate | None) -> dict[str, Any]:
    if estimate is None:
        return {"entities": [], "timestamps": [], "message": UNTRAINED}
    return {
        "entities": [
            {
                "id": facts.entity_ids[c.value],
                "label": facts.labels[c.value],
                "score": round(c.probability, 4),
            }
            for c in estimate.entities[:_MOST_CANDIDATES]
        ],
        "timestamps": [
            {"value": c.value.iso(), "score": round(c.probability, 4)}
            for c in estimate.timestamps[:_MOST_CANDIDATES]
        ],
    }
