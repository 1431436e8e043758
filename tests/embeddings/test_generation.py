import pytest

from app.embeddings.graph import Graph
from app.language.placeholders import DATE, NAME
from app.tables.building import facts_from_triples
from app.tables.time import Period
from training.embeddings.generation import generate_questions


def generated(facts):
    return [each for seed in range(5) for each in generate_questions(Graph.of(facts), 10_000, seed)]


def answers_to(facts, questions, word, *names):
    entities = set(map(facts.entity_number, names))
    return {
        tuple(a.iso() if isinstance(a, Period) else facts.labels[a] for a in answers)
        for question, answers, *_ in questions
        if word in question.text and set(question.entities) == entities
    }


@pytest.fixture(scope="module")
def questions(town):
    return generated(town)


def test_all_five_types_are_generated_with_an_entity_for_each_placeholder(questions):
    assert {each.type for each in questions} == {
        "simple_entity",
        "simple_time",
        "first_last",
        "before_after",
        "time_join",
    }
    assert "Who was the [name] before [name]?" in {each.question.text for each in questions}
    for question, *_ in questions:
        assert question.text.count(NAME) == len(question.entities)
        assert (DATE in question.text) == (question.date is not None)


@pytest.mark.parametrize(
    ("word", "names", "expected"),
    [
        ("before", ["Mayor", "Cleo"], {("Ben",)}),
        ("after", ["Mayor", "Cleo"], {("Dev",)}),
        ("before", ["Mayor", "Ada"], set()),
        ("first", ["Mayor"], {("Ada",)}),
        ("last", ["Judge"], {("Gus",)}),
        ("become", ["Ben", "Mayor"], {("2003",)}),
        ("stop", ["Gus", "Judge"], set()),
        ("during", ["Mayor", "Flood"], {("Cleo",)}),
        ("member of", ["Choir"], {("Ada",)}),
    ],
)
def test_generated_answers_are_those_of_the_facts(town, questions, word, names, expected):
    assert answers_to(town, questions, word, *names) == expected


def test_someone_who_returned_has_a_predecessor_for_each_tenure():
    holders = ["Ada", "Ben", "Ben", "Cleo", "Ben"]
    facts = facts_from_triples(
        [(name, "is", "Mayor", f"200{n}-05-01", f"200{n + 1}-05-01") for n, name in enumerate(holders)]
    )
    assert answers_to(facts, generated(facts), "before", "Mayor", "Ben") == {("Ada", "Cleo")}


def test_generation_is_seeded_and_limited(town):
    graph = Graph.of(town)
    assert (
        generate_questions(graph, 25, 1)
        == generate_questions(graph, 25, 1)
        != generate_questions(graph, 25, 2)
    )
    assert len(generate_questions(graph, 25, 1)) == 25
