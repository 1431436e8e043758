import asyncio
import json
from datetime import date
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter

from app.algebra import Program, Run
from app.answering import replies
from app.answering.query import Query, second_in
from app.api import answerer
from app.api.cutting import LEAST_BYTES, cut
from app.api.json_route import encode
from app.settings import Settings
from app.tables.building import facts_from_triples
from app.tables.neighbourhood import Neighbourhood

TODAY = date(2024, 1, 1)
EVERYONE = {"op": "values_of", "field": "subject", "rows": {"op": "all_rows", "table": "member of"}}


@pytest.fixture(scope="module")
def broad():
    facts = facts_from_triples([(f"P{n}", "member of", "Choir", "2000", "2001") for n in range(2500)])
    run = Run(Neighbourhood(facts), second_in(None, TODAY))
    return replies.from_facts(TypeAdapter(Program).validate_python(EVERYONE), run, facts, 1.0, 10_000)


def counts(reply):
    return len(reply["answers"]), sum(bool(answer["evidence"]) for answer in reply["answers"])


def test_a_broad_question_has_every_answer_but_bounded_evidence(broad):
    assert counts(broad) == (2500, replies.MOST_EVIDENCE)
    assert "2,000 facts of evidence" in broad["message"]


@pytest.mark.parametrize(("room", "has_every_answer"), [(300_000, True), (50_000, False)])
def test_evidence_is_cut_before_answers_and_the_message_says_what_is_left(broad, room, has_every_answer):
    content = cut(encode(broad), room)
    reply = json.loads(content)
    answers, with_evidence = counts(reply)
    assert 0.99 * room < len(content) <= room
    assert (reply["total"], answers == 2500, with_evidence > 0) == (2500, has_every_answer, has_every_answer)
    assert f"to {answers:,} answers, and the evidence of the first {with_evidence:,}." in reply["message"]


def test_a_batch_of_broad_questions_is_bounded_as_a_whole(broad, monkeypatch):
    narrow = broad | {"answers": broad["answers"][:3]}
    pipeline = SimpleNamespace(answer=lambda queries: [broad if q.limit > 3 else narrow for q in queries])
    model = SimpleNamespace(caught_up=lambda: (pipeline, 0), is_current=lambda _: True, behind=False)
    monkeypatch.setattr(answerer, "MOST_BYTES", 2_000_000)
    queries = [Query("Who?", TODAY, limit=10_000)] * 60 + [Query("Who?", TODAY, limit=3)]

    async def batch_and_then_one():
        asked = answerer.Answerer(model, Settings())
        return await asked.answer_all(queries), await asked.answer(queries[0])

    contents, alone = asyncio.run(batch_and_then_one())
    assert sum(map(len, contents)) <= 2_000_000 + len(queries) * LEAST_BYTES
    assert (contents[0], contents[-1], alone) == (encode(broad), encode(narrow), encode(broad))
    assert "cut for size" in json.loads(contents[-2])["message"]
