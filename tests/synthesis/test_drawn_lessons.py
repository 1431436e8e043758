import random

import pytest

from app.language.dates.finding import find_dates
from app.parsing.choices import CHOICES, DATE_ROLES, FIELD_SLOTS, NAME_ROLES, ROLES
from app.tables.building import facts_from_triples
from training.lessons import Lesson
from training.synthesis import lessons
from training.synthesis.drafts import Draft, Phrase, chosen
from training.synthesis.spoiling import Editor
from training.synthesis.verbs import inflect
from training.synthesis.wordings import read_frames, read_relations


@pytest.fixture(scope="module")
def drawn() -> list[Lesson]:
    return list(lessons(1500, seed=1))


def test_a_seed_gives_the_same_lessons_again(drawn: list[Lesson]) -> None:
    again, other = list(lessons(80, seed=1)), list(lessons(80, seed=2))
    assert [(x.question, x.label, x.as_of) for x in again] == [
        (x.question, x.label, x.as_of) for x in drawn[:80]
    ]
    assert [x.question for x in again] != [x.question for x in other]


def test_each_source_give_lessons_with_and_without_a_reading(drawn: list[Lesson]) -> None:
    kinds = {(lesson.source.split("/")[0], lesson.label is None) for lesson in drawn}
    sources = "domains", "graphs", "frames", "columns.txt"
    assert kinds == {(source, unread) for source in sources for unread in (False, True)}
    assert 0.15 < sum(lesson.label is None for lesson in drawn) / len(drawn) < 0.35


def test_labels_use_only_the_parsers_choices(drawn: list[Lesson]) -> None:
    for label in filter(None, (lesson.label for lesson in drawn)):
        roles = {said.role for said in label.mentions}
        assert all(value in CHOICES[name] for name, value in label.choices.items())
        assert set(label.fields) <= set(FIELD_SLOTS)
        assert roles <= set(ROLES)
        assert ("relation" in label.choices) == any(role.startswith("anchor") for role in roles)
        assert ("via" in label.fields) == any(role.startswith("filter") for role in roles)


def test_a_name_links_to_entities_of_its_column(drawn: list[Lesson]) -> None:
    in_column = []
    for lesson in drawn:
        for said in lesson.label.mentions if lesson.label else ():
            text = lesson.question[said.start : said.end]
            assert text and text == text.strip(), lesson.question
            if said.role in NAME_ROLES:
                table = lesson.facts.tables[lesson.facts.table_numbers[said.table]]
                cells = table.columns[table.column_numbers[said.field or ""]].cells
                assert any(map(lesson.facts.degree, said.entities)), lesson.question
                if table.relation_id is None:  # decoys may have turned a relation's facts round
                    in_column.append(bool(said.entities & set(cells.tolist())))
    assert sum(in_column) > 0.97 * len(in_column)  # a few are taken from another column, to have no rows


def test_the_date_reader_finds_the_dates_where_they_are_said_to_be(drawn: list[Lesson]) -> None:
    found = [
        any(date.start <= said.start < date.end for date in find_dates(lesson.question, lesson.as_of))
        for lesson in drawn
        for said in (lesson.label.mentions if lesson.label else ())
        if said.role in DATE_ROLES
    ]
    assert len(found) > 100
    assert sum(found) > 0.97 * len(found)


def test_a_word_that_the_table_goes_by_is_turned_to_its_opposite() -> None:
    facts = facts_from_triples([("Ada", "won", "Golden Anvil", "2001", "2001")])
    draft = Editor(facts, random.Random(0)).opposed(Draft("", [Phrase("who won it in 2001")], "won"))
    assert (draft.table, [phrase.text for phrase in draft.phrases if phrase.blamed]) == (None, ["lost"])


def test_frames_have_paired_brackets_and_name_relations_that_exist() -> None:
    rng = random.Random(0)
    for frame in read_frames():
        assert not set(chosen(frame.text, rng)) & set("()|"), frame.source
        assert frame.only <= {"state", "event", *read_relations()}, frame.source


@pytest.mark.parametrize(
    ("verb", "form", "expected"),
    [("run", "past", "ran"), ("stop at", "ing", "stopping at"), ("marry", "present", "marries")],
)
def test_verbs_inflect(verb: str, form: str, expected: str) -> None:
    assert inflect(verb, form) == expected
