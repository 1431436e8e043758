"""Whole questions through the pipeline, with the shipped parser, on an invented company."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.answering.query import FixedMention, Query
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.building import facts_from_triples, read_facts

AS_OF = date(2024, 6, 1)
STATUSES = {"answered", "estimated", "no_fact", "ambiguous", "not_understood"}


@pytest.fixture(scope="module")
def facts():
    return read_facts(Path(__file__).parent / "company.csv")[0]


@pytest.fixture(scope="module")
def pipeline(facts):
    return Pipeline(facts, Settings())


@pytest.fixture(scope="module")
def ask(pipeline):
    return lambda question, **options: pipeline.answer([Query(question, AS_OF, **options)])[0]


def values(reply):
    return [answer["value"] for answer in reply["answers"]]


ANSWERED = [
    ("Who was Managing Director on 14 June 2009?", ["Orla Finch"]),
    ("Who was Managing Director on 15 June 2009?", ["Tomas Reyl", "Orla Finch"]),
    ("Who is the Managing Director now?", ["Chloé D'Arvelle"]),
    ("Who was Managing Director between 2011 and 2016?", ["Tomas Reyl", "Ines Valk"]),
    ("Who was Managing Director after Orla Finch?", ["Tomas Reyl"]),
    ("who succeeded finch", ["Tomas Reyl"]),
    ("Who was Managing Director before Ines Valk?", ["Tomas Reyl"]),
    ("Who was the first Fire Warden?", ["Bram Okon", "Suni Pella"]),
    ("Who was the third Managing Director?", ["Ines Valk"]),
    ("Who was the first Liberal Managing Director?", ["Tomas Reyl"]),
    ("Who was Head of Research while Ines Valk was Managing Director?", ["Piet Gallow"]),
    ("Who was Head of Research while Tomas Reyl was Managing Director?", ["Mara Kettle", "Idris Wyven"]),
    ("Who was Managing Director when Ines Valk signed the Dock Lease?", ["Ines Valk"]),
    ("When was Tomas Reyl Managing Director?", ["2009-06-15/2013-09-30", "2018-04-09/2021-11-01"]),
    ("When did Orla Finch stop being Managing Director?", ["2009-06-15"]),
    ("When did June March become Treasurer?", ["2004"]),
    ("What year did Corin Maple become Deputy Managing Director?", ["2011"]),
    ("How many different people have been Managing Director?", ["4"]),
    ("How many times was Tomas Reyl Managing Director?", ["2"]),
    ("How long was Orla Finch Managing Director?", ["P8Y3M14D"]),
    ("Who was Managing Director longer, Valk or Finch?", ["Orla Finch"]),
    ("Was Tomas Reyl Managing Director in 2016?", ["no"]),
    ("Is Jory Fenn currently the Fire Warden?", ["no"]),
    ("Was Finch Managing Director before Valk?", ["yes"]),
    ("Who was Harbour Reeve in the year 880?", ["Wulf the Elder"]),
    ("What did Ines Valk sign on 29 February 2016?", ["Salt Agreement"]),
    ("What did Ines Valk sign after the Mill Purchase?", ["Salt Agreement", "Timber Licence"]),
    ("Who won the Golden Anvil before Corin Maple?", ["Mara Kettle"]),
    ("Who led Project 2030 in 2015?", ["June March"]),
    ("Who led Project 2030 Plus in 2015?", ["Bram Okon"]),
    ("Which project did June March lead in October 2013?", ["Project 2030"]),
    ("Which project did Gallow lead in 2016?", ["Project Otter"]),
    ("Which role did Chloe D’Arvelle hold in 2019?", ["Deputy Managing Director"]),
    ("Who was the contractor for the Delivery Contract after Last Mile Ltd?", ["Brush, Pail & Co."]),
    ("Who has Tomas Reyl been married to?", ["Mara Kettle", "Suni Pella"]),
    ("Did Swift Vans acquire Last Mile Ltd?", ["no"]),
    ("Who acquired Last Mile Ltd?", ["Harbour Holdings"]),
    ("What did Last Mile Ltd acquire?", ["Swift Vans"]),
    ("Who was Suni Pella's mentor?", ["Orla Finch"]),
    ("Who was the previous Managing Director?", ["Tomas Reyl"]),
    ("Who was Managing Director at the end of 2009?", ["Tomas Reyl"]),
    ("Who owns Last Mile Ltd?", ["Harbour Holdings"]),
    ("Does Swift Vans own Last Mile Ltd?", ["no"]),
    ("Who is Last Mile Ltd owned by?", ["Harbour Holdings"]),
    ("Who was Tomas Reyl married to in 1999?", ["Mara Kettle"]),
    ("Who is Managing Director?", ["Chloé D'Arvelle"]),
    ("Who was Managing Director in 2003 and 2016?", ["Orla Finch", "Ines Valk"]),
    ("WHO WAS TREASURER IN 2016", ["Eda Gallow"]),
]


@pytest.mark.parametrize(("question", "expected"), ANSWERED)
def test_answers(ask, question, expected):
    reply = ask(question)
    assert (reply["status"], values(reply)) == ("answered", expected)


@pytest.mark.parametrize(
    ("question", "status", "named"),
    [
        ("Who was Managing Director in 2014?", "no_fact", "in 2014"),
        ("When was Corin Maple Treasurer?", "no_fact", "Corin Maple"),
        ("Who was Managing Director after Chloé D'Arvelle?", "no_fact", "still going on"),
        ("Who else was Managing Director at the same time as Orla Finch?", "no_fact", "Managing Director"),
        ("Which role did Gallow hold in 2016?", "ambiguous", "Eda Gallow"),
        ("When was Tomas Brennecke Managing Director?", "not_understood", "Tomas Brennecke"),
        ("Was Fenella Drum Managing Director in 2016?", "not_understood", "Fenella Drum"),
        ("Where was Ines Valk born?", "not_understood", "born"),
        ("Who was Managing Director on 30 February 2017?", "not_understood", "30 February 2017"),
        ("Who was Managing Director on 03/04/2012?", "not_understood", "03/04/2012"),
        ("Who acquired Harbour Holdings?", "no_fact", "Harbour Holdings"),
        ("When was Elizabeth II Harbour Reeve?", "not_understood", "Elizabeth II"),
        ("Who was the deputy contractor for the Delivery Contract?", "not_understood", "deputy"),
        ("Who was Treasurer in the summer of 2010?", "not_understood", "name the months"),
        ("  ?", "not_understood", "empty"),
        ("word " * 100, "not_understood", "more than 64 words"),
    ],
)
def test_a_refusal_names_its_cause(ask, question, status, named):
    reply = ask(question)
    assert (reply["status"], reply["answers"]) == (status, [])
    assert named in reply["message"]


def test_evidence_has_the_answers_fact_and_the_anchors(ask):
    reply = ask("Who was Managing Director before Ines Valk?")
    assert (
        reply["reading"] == "Who held role Managing Director just before Ines Valk (2015-02-02 to 2018-04-09)"
    )
    rows = [(row["role"], row["subject"], row["source_row"]) for row in reply["answers"][0]["evidence"]]
    assert rows == [("answer", "Tomas Reyl", 4), ("anchor", "Ines Valk", 5)]


def test_an_answer_that_an_undated_fact_could_overturn_is_only_an_estimate():
    rows = [("Ann Lee", "mayor of", "Leeds", "2001", "2005"), ("Bo Park", "mayor of", "Leeds", "", "")]
    questions = ["Who was the first mayor of Leeds?", "Who was mayor of Leeds in 2003?"]
    replies = Pipeline(facts_from_triples(rows), Settings()).answer(
        [Query(text, AS_OF) for text in questions]
    )
    assert [(reply["status"], values(reply)) for reply in replies] == [
        ("estimated", ["Ann Lee"]),
        ("answered", ["Ann Lee"]),
    ]


@pytest.mark.parametrize(("terms", "status"), [(2, "ambiguous"), (12, "answered")])
def test_a_surname_goes_to_the_one_with_far_more_such_facts(terms, status):
    rows = [("Ann Lee", "won", "Coast Cup", str(year), str(year)) for year in range(2000, 2000 + terms)]
    pipeline = Pipeline(
        facts_from_triples([*rows, ("Bo Lee", "won", "Coast Cup", "1990", "1990")]), Settings()
    )
    (reply,) = pipeline.answer([Query("When did Lee first win the Coast Cup?", AS_OF)])
    assert reply["status"] == status
    assert "Ann Lee" in reply["message"]


def test_a_typo_is_corrected_and_shown(ask):
    reply = ask("When did Corin Mapel become Deputy Managing Director?")
    assert values(reply) == ["2011-01-10"]
    assert reply["message"] == 'Took "Corin Mapel" to mean Corin Maple.'


def test_an_option_settles_an_ambiguous_name(ask):
    question = "Which role did Gallow hold in 2016?"
    options = {option["id"]: option["text"] for option in ask(question)["options"]}
    assert options == {"Eda Gallow": "Gallow", "Piet Gallow": "Gallow"}
    assert values(ask(question, entities=(FixedMention("Eda Gallow", "Gallow"),))) == ["Treasurer"]
    assert values(ask(question, entities=(FixedMention("Piet Gallow"),))) == ["Head of Research"]
    nickname = "When did Ozzy become Managing Director?"
    given = (FixedMention("Orla Finch"), FixedMention("Managing Director"))
    assert values(ask(nickname, entities=given)) == ["2001-03-01"]
    assert ask(question, entities=(FixedMention("Q1"),))["message"] == 'No entity has the id "Q1".'


def test_limit_cuts_the_answers_but_not_the_total(ask):
    reply = ask("Who has been Managing Director?", limit=1)
    assert (len(reply["answers"]), reply["total"]) == (1, 4)


def test_explain_gives_the_anchors_time_and_says_that_the_rest_needs_training(ask):
    reply = ask("Who was Managing Director before Valk?", explain=True)
    assert reply["masked"] == "Who was [name] before [name]?"
    assert [m["entity"]["label"] for m in reply["mentions"]] == ["Managing Director", "Ines Valk"]
    assert reply["estimated_time"] == {
        "start": "2015-02-02",
        "end": "2018-04-09",
        "source": "facts",
        "timestamps": [],
    }
    assert "tsqa train" in reply["candidates"]["message"]
    assert "tsqa train" in ask("Who was Treasurer in 2016?", mode="embedding")["message"]


def test_caches_and_batches_change_no_reply(facts, pipeline):
    queries = [Query(question, AS_OF) for question, _ in ANSWERED]
    plain = Pipeline(facts, Settings(cache=False))
    assert pipeline.answer(queries * 2) == [plain.answer([query])[0] for query in queries] * 2


def test_completion_and_examples_come_from_the_facts(pipeline, ask):
    assert [found["label"] for found in pipeline.complete("piet gal", 5)] == ["Piet Gallow"]
    assert {ask(question)["status"] for question in pipeline.examples()} == {"answered"}


WORDS = sorted({word for question, _ in ANSWERED for word in question.split()})


@settings(max_examples=400, deadline=None)
@given(st.text(max_size=80) | st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), st.booleans())
def test_any_text_gets_a_status(ask, question, explain):
    reply = ask(question, explain=explain)
    assert reply["status"] in STATUSES
    assert bool(reply["answers"]) == (reply["status"] == "answered")
