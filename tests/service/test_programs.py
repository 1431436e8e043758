import asyncio
import gc
import json
from datetime import date
from threading import Event

import pytest
from pydantic import TypeAdapter

from app.algebra import Program
from app.answering.query import Query
from app.api.answerer import Answerer
from app.api.examples import QUERY, QUESTION
from app.api.live import LiveModel
from app.api.served import Served
from app.errors import InputError
from app.settings import Settings
from app.tables.building import build

OFFICES = {"op": "all_rows", "table": "position held"}
FRANCE = {"op": "where", "rows": OFFICES, "column": "object", "names": ["President of France"]}


def holders(rows):
    return {"op": "values_of", "rows": rows, "field": "subject"}


def nested(depth):
    return OFFICES if depth == 0 else {"op": "current", "rows": nested(depth - 1)}


def unions(depth):
    if depth == 0:
        return holders(OFFICES)
    return {"op": "combined", "how": "union", "left": unions(depth - 1), "right": unions(depth - 1)}


def cited(reply):
    return [(answer["value"], answer["id"], answer["evidence"]) for answer in reply["answers"]]


@pytest.mark.parametrize(
    "question",
    [
        QUESTION,
        "Who is the President of France?",
        "When did Barack Obama become President of the United States?",
        "How long was Jacques Chirac President of France?",
        "How many times did Brazil win the FIFA World Cup?",
        "Was Jacques Chirac President of France in 1970?",
        "Who was President of France in 1066?",
    ],
)
def test_a_replys_program_gives_the_same_answers(open_service, question):
    http, options = open_service.http, {"as_of": "2010-01-01"}
    asked = http.post("/ask", json={"question": question, "min_confidence": 0} | options).json()
    ran = http.post("/query", json={"program": asked["program"]} | options).raise_for_status().json()
    assert cited(ran) == cited(asked)
    fields = ("status", "answer_type", "total", "reading", "program")
    assert [ran[field] for field in fields] == [asked[field] for field in fields]
    assert ran["confidence"] == 1


def test_a_written_program_takes_as_of_and_limit(open_service):
    http = open_service.http
    body = {"program": holders({"op": "current", "rows": FRANCE}), "as_of": "1990-06-01"}
    assert http.post("/query", json=body).json()["answers"][0]["value"] == "François Mitterrand"
    reply = http.post("/query", json={"program": holders(FRANCE), "limit": 2}).json()
    assert (reply["total"], len(reply["answers"])) == (8, 2)


@pytest.mark.parametrize(
    ("program", "place", "cause"),
    [
        ("count", "program: ", "Input should be an object"),
        (OFFICES, "program: ", "'all_rows'"),
        (holders({"op": "wear"}), "program.values_of.rows: ", "'wear'"),
        (holders(FRANCE | {"colour": 1}), "program.values_of.rows.where.colour: ", "Extra inputs"),
        (
            holders({"op": "dated", "rows": OFFICES, "when": "during", "periods": ["May"]}),
            "program.values_of.rows.dated.periods.0: ",
            "must be like 2009",
        ),
        (holders(FRANCE | {"rows": OFFICES | {"table": "posts"}}), "values_of: where: ", "posts"),
        (holders(FRANCE | {"column": "Office"}), "values_of: where: ", "Office"),
        (holders(FRANCE | {"names": ["Nobody"]}), "values_of: where: ", "Nobody"),
        ({"op": "total", "rows": FRANCE, "field": "subject"}, "total: ", "subject"),
        (holders(nested(30)), "program: ", "at most 24 operators deep"),
    ],
)
def test_a_bad_program_is_told_where_its_fault_is(open_service, program, place, cause):
    response = open_service.http.post("/query", json={"program": program})
    assert response.status_code == 422
    assert response.json()["detail"].startswith(place)
    assert cause in response.json()["detail"]


def spoilt(part):
    """Copies with one value, at any depth, left out or swapped for an odd one."""
    yield from (None, True, -1, 10**30, 1e308, "", "\0", "@row", "9" * 2000, [], [""], {}, OFFICES)
    for key, value in part.items() if isinstance(part, dict) else ():
        yield {other: kept for other, kept in part.items() if other != key}
        yield from (part | {key: odd} for odd in spoilt(value))
    if isinstance(part, list):
        yield from ([odd] for odd in spoilt(part[0]))


@pytest.mark.parametrize(
    "program",
    [
        holders({"op": "neighbour", "when": "before", "rows": OFFICES, "anchor": FRANCE}),
        holders({"op": "dated", "rows": OFFICES, "when": "during", "periods": ["2001"], "field": "@start"}),
        holders({"op": "threshold", "rows": OFFICES, "field": "@length", "comparison": "=", "amount": 1}),
        {"op": "top_group", "rows": OFFICES, "field": "object", "measure": "@length", "limit": 2},
    ],
    ids=["neighbour", "dated", "threshold", "top_group"],
)
def test_no_odd_value_in_a_program_breaks_the_server(open_service, program):
    def code(program):
        return open_service.http.post("/query", json={"program": program, "limit": 1}).status_code

    assert code(program) == 200
    assert [odd for odd in spoilt(program) if code(odd) not in (200, 422)] == []


def test_a_fault_deep_in_a_program_has_its_whole_path(open_service):
    rows = {"op": "all_rows"}
    for _ in range(12):
        rows = {"op": "current", "rows": rows}
    detail = open_service.http.post("/query", json={"program": holders(rows)}).json()["detail"]
    assert detail == f"program.values_of.rows.{'current.rows.' * 12}all_rows.table: Field required"


def test_a_program_of_too_many_operators_is_refused(keyed_service):
    response = keyed_service.http.post("/query", json={"program": unions(6)})
    assert response.status_code == 422
    assert response.json() == {"detail": "program: Value error, a program may have at most 100 operators"}


def test_a_bad_program_fails_alone_in_a_batch_of_other_work(new_demo):
    answerer = Answerer(LiveModel(Served(new_demo()), Settings()), Settings())
    gc.unfreeze()
    good, bad = map(
        TypeAdapter(Program).validate_python, [QUERY["program"], holders(FRANCE | {"column": "x"})]
    )
    day, held = date(2025, 1, 1), Event()

    async def together():
        blocking = asyncio.create_task(answerer.look_up(lambda _: held.wait(60)))
        await asyncio.sleep(0)
        jobs = [answerer.answer(Query(QUESTION, day)), *(answerer.run(p, day, 10) for p in (bad, good))]
        results = asyncio.gather(*jobs, return_exceptions=True)
        await asyncio.sleep(0)  # all are queued behind the first
        held.set()
        await blocking
        return await results

    answered, refused, counted = asyncio.run(together())
    assert json.loads(answered)["answers"][0]["value"] == "George W. Bush"
    assert isinstance(refused, InputError) and str(refused).startswith("values_of: where: ")
    assert json.loads(counted)["answers"][0]["value"] == "45"


def test_min_confidence_decides_between_an_answer_and_suggestions(open_service):
    def ask(least):
        return open_service.http.post("/ask", json={"question": QUESTION, "min_confidence": least}).json()

    sure, unsure = ask(0), ask(1)
    assert (unsure["status"], unsure["answers"], unsure["program"]) == ("not_understood", [], None)
    assert unsure["confidence"] == sure["confidence"] == sure["answers"][0]["score"]
    assert 1 <= len(unsure["suggestions"]) <= 3
    assert unsure["suggestions"][0] == {"reading": sure["reading"], "program": sure["program"]}
    assert ask(sure["confidence"] - 0.001)["status"] == "answered"
    assert ask(min(sure["confidence"] + 0.001, 1))["status"] == "not_understood"


def test_as_of_may_have_a_time_of_day_in_any_zone(serve, tmp_path):
    (tmp_path / "rota.csv").write_text(
        "subject,relation,object,start,end\n"
        "Ada Quill,position held,Duty Officer,2024-03-01T06:00:00+01:00,2024-03-01T14:00:00+01:00\n"
        "Bram Otter,position held,Duty Officer,2024-03-01T14:00:00+01:00,2024-03-01T22:00:00+01:00\n"
    )
    build(tmp_path / "rota.csv", tmp_path / "model")
    on_duty = {
        "2024-03-01T13:59": "Ada Quill",
        "2024-03-01T14:00:00": "Bram Otter",
        "2024-03-01T13:30:00Z": "Bram Otter",
        "2024-03-01T21:30:00+09:00": "Ada Quill",
    }
    program = holders({"op": "current", "rows": OFFICES})
    with serve(tmp_path / "model") as service:
        for as_of, name in on_duty.items():
            assert service.answers("Who is the current Duty Officer?", as_of=as_of) == [name]
            (answer,) = service.http.post("/query", json={"program": program, "as_of": as_of}).json()[
                "answers"
            ]
            assert answer["value"] == name
    assert answer["evidence"][0]["start"] == "2024-03-01T06:00:00+01:00"
