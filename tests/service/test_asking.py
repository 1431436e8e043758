import json

import pytest

from app.api.examples import QUESTION

FRANCE = "Who is the President of France?"


def test_an_answer_comes_with_its_evidence(open_service):
    reply = open_service.http.post("/ask", json={"question": QUESTION}).json()
    assert (reply["status"], reply["total"]) == ("answered", 1)
    evidence = [(row["role"], row["subject"], row["start"]) for row in reply["answers"][0]["evidence"]]
    assert evidence == [("answer", "George W. Bush", "2001-01-20"), ("anchor", "Barack Obama", "2009-01-20")]


def test_a_repeated_question_is_cached_for_its_own_as_of(open_service):
    hits = 'tsqa_questions_total{reply_cache="hit"'
    before = open_service.metric(hits)
    for _ in range(2):
        assert open_service.answers(FRANCE, as_of="1990-06-01") == ["François Mitterrand"]
        assert open_service.answers(FRANCE, as_of="2000-06-01") == ["Jacques Chirac"]
    assert open_service.metric(hits) == before + 2


def test_a_batch_gives_what_single_questions_give_in_order(open_service):
    bodies = [{"question": f"Who was President of France in {year}?"} for year in range(1980, 2015)]
    bodies += [{"question": ""}, {"question": QUESTION, "limit": 1}]
    singles = [open_service.http.post("/ask", json=body).json() for body in bodies[::2]]
    results = open_service.http.post("/ask/batch", json={"questions": bodies}).json()["results"]
    assert results[::2] == singles
    assert results[21]["answers"][0]["value"] == "Jacques Chirac"
    assert results[35]["status"] == "not_understood"


CHOICE = {"text": "Bush", "id": "George W. Bush"}


@pytest.mark.parametrize("entities", [json.dumps(CHOICE), json.dumps([CHOICE])])
def test_explain_takes_entities_in_its_query_string(open_service, entities):
    question = "Who was President of the United States after Bush?"
    reply = open_service.http.get("/explain", params={"question": question, "entities": entities}).json()
    assert reply["answers"][0]["value"] == "Barack Obama"
    assert reply["estimated_time"]["start"] == "2001-01-20"


def test_names_are_completed_and_the_examples_have_answers(open_service):
    assert open_service.http.get("/entities?q=obam").json()["entities"][0]["id"] == "Barack Obama"
    examples = open_service.http.get("/examples").json()["examples"]
    assert examples and all(map(open_service.answers, examples))


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        ("/ask", {}, "question: Field required"),
        ("/ask", [], "body: Input should be an object"),
        ("/ask", {"question": "x" * 201}, "question: String should have at most 200 characters"),
        ("/ask", {"question": "x", "asof": "2020-01-01"}, "asof: Extra inputs are not permitted"),
        (
            "/ask",
            {"question": "x", "as_of": 0},
            "as_of: Value error, write a day like 2024-03-01, or a time like 2024-03-01T14:30",
        ),
        ("/ask", {"question": "x", "limit": 0}, "limit: Input should be greater than or equal to 1"),
        (
            "/ask/batch",
            {"questions": [{"question": "x"}] * 41},
            "questions: List should have at most 40 items after validation, not 41",
        ),
    ],
)
def test_a_bad_request_is_told_what_is_wrong(open_service, path, body, detail):
    response = open_service.http.post(path, json=body)
    assert (response.status_code, response.json()) == (422, {"detail": detail})


@pytest.mark.parametrize("content", [b"", b"{", b'{"question": "\xff"}', b'{"question": "\\ud800"}'])
def test_a_body_that_is_not_json_is_refused(open_service, content):
    response = open_service.http.post("/ask", content=content)
    assert response.status_code == 422
    assert response.json()["detail"].startswith("body: Invalid JSON")


@pytest.mark.parametrize("content", [b" " * 5001, iter([b" " * 3000] * 2)], ids=["declared", "chunked"])
def test_a_body_past_the_limit_is_refused(open_service, content):
    response = open_service.http.post("/ask", content=content, headers={"Connection": "keep-alive"})
    assert response.status_code == 413
    assert response.json() == {"detail": "The body is over 5000 bytes (TSQA_MAX_BODY_BYTES)."}
