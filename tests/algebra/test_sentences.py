"""Each program reads as a sentence that a person would write."""

import pytest
from asking import Model, dated

from app.algebra import (
    END,
    LENGTH,
    TIME,
    Against,
    AllRows,
    Among,
    Count,
    Exists,
    Filled,
    Neighbour,
    Pick,
    Threshold,
    TimeVacant,
    TopGroup,
    ValuesOf,
    WithPlans,
)

HIRES = """
    Name, Boat, Signed out by, Fee, From, To
    Ann Lee, Tern, Cy Cox, 12, 2020-01-01, 2020-01-09
    Bob Ray, Tern, Cy Cox, , 2020-02-03, 2020-02-04
"""
one = Model.of_grids(hires=HIRES)
two = Model.of_grids(**{"boat-hires-export-2020-03-01": HIRES, "boats": "Boat, Builder\nTern, Larch Yard"})
ALL, TERN = AllRows("hires"), one.where("hires", "Boat", "Tern")
club = Model.of_triples(
    """
    Ann, served as, Chair, 2001, 2005
    Ann, member of team, Reds, 2001, 2003
    Ann, race winner, Bay Trophy, 2002, 2002
    """,
    events=["race winner"],
)
news = Model.of_triples(
    "Peru, Make an offer, Chile, 2002, 2002\n"
    "Peru, Snub or defy, Chile, 2003, 2003\nPeru, Warn, Chile, 2004, 2004",
    events=["Make an offer", "Snub or defy", "Warn"],
)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (
            Count(dated(TERN, "during", "2020-01", field=END)),
            "The number of entries with boat Tern ending in January 2020",
        ),
        (
            ValuesOf(Pick(one.where(ALL, "Name", "Ann Lee"), TIME, True), "Boat"),
            "The boat of the last entry for Ann Lee",
        ),
        (ValuesOf(Pick(ALL, "Fee", True), "Name"), "The name of the entry with the highest fee"),
        (
            Exists(Filled(one.where(ALL, "Signed out by", "Cy Cox"), "Fee", True)),
            "Whether there is an entry signed out by Cy Cox with no fee",
        ),
        (Count(Threshold(ALL, LENGTH, ">", 3 * 86_400)), "The number of entries lasting over 3 days"),
        (Count(WithPlans(TERN)), "The number of entries with boat Tern past and to come"),
        (TimeVacant(TERN), "The length of the gaps between the entries with boat Tern"),
        (TopGroup(ALL, "Boat", "Fee"), "The boat with the highest total fee"),
        (Count(ValuesOf(dated(ALL, "during", "100"), "Boat")), "The number of different boats in AD 100"),
        (ValuesOf(dated(ALL, "before", "0"), "Name"), "The name before 1 BC"),
    ],
)
def test_the_only_table_goes_unnamed(program, expected):
    assert one.say(program) == expected


def test_one_of_several_tables_is_named_once_and_briefly():
    hires = AllRows("boat-hires-export-2020-03-01")
    program = ValuesOf(Against(hires, "during", two.where(hires, "Name", "Ann Lee")), "Boat")
    assert (
        two.say(program) == "The boat in “boat hires” during the entry for Ann Lee (2020-01-01 to 2020-01-09)"
    )
    program = ValuesOf(Neighbour(hires, "after", two.where(hires, "Name", "Ann Lee")), "Name")
    assert two.say(program) == "The name in “boat hires” just after Ann Lee (2020-01-01 to 2020-01-09)"


def test_a_relation_is_said_as_its_label_allows():
    reds, chair = club.terms(None, "member of team", "Reds"), club.terms(None, "served as", "Chair")
    for program, expected in (
        (ValuesOf(Pick(AllRows("served as"), TIME, nth=2), "subject"), "Who served second"),
        (
            Count(ValuesOf(club.terms("Ann", "member of team", None), "object")),
            "How many teams Ann was member of",
        ),
        (
            ValuesOf(Among(chair, "subject", ValuesOf(reds, "subject")), "subject"),
            "Who served as Chair among those who were member of team Reds",
        ),
        (
            ValuesOf(Against(AllRows("race winner"), "during", chair), "subject"),
            "Who was race winner while anyone served as Chair (2001 to 2005)",
        ),
        (
            ValuesOf(Pick(club.terms("Ann", "served as", "Chair"), TIME, True), TIME),
            "When Ann served as Chair for the last time",
        ),
    ):
        assert club.say(program) == expected


def test_labels_in_the_imperative_are_put_in_the_past():
    assert [news.say(Exists(news.terms("Peru", table.name, "Chile"))) for table in news.facts.tables] == [
        "Whether Peru made an offer to Chile",
        "Whether Peru snubbed or defied Chile",
        "Whether Peru warned Chile",
    ]


def both_questions(label, events=()):
    model = Model.of_triples("\n".join(f"Ann, {each}, Bay, 2001, 2005" for each in {label, *events}), events)
    subjects, objects = model.terms(None, label, "Bay"), model.terms("Ann", label, None)
    return model.say(ValuesOf(subjects, "subject")), model.say(ValuesOf(objects, "object"))


@pytest.mark.parametrize(
    ("label", "for_subject", "for_object"),
    [
        ("send requests to", "Who sent requests to Bay", "What Ann sent requests to"),
        ("lead author of", "Who was lead author of Bay", "What Ann was lead author of"),
        ("database for", "Who or what was the database for Bay", "What Ann was the database for"),
        ("responsible for", "Who was responsible for Bay", "What Ann was responsible for"),
        ("imprisoned by", "Who was imprisoned by Bay", "Who imprisoned Ann"),
        ("flown by", "Who was flown by Bay", "By whom Ann was flown"),
        ("included in index", "Who was included in index Bay", "Which index Ann was included in"),
        ("housed at", "Who was housed at Bay", "What Ann was housed at"),
        ("worked at", "Who worked at Bay", "What Ann worked at"),
        ("member of rowing club", "Who was member of rowing club Bay", "Which rowing club Ann was member of"),
    ],
)
def test_a_label_may_be_a_base_form_a_participle_or_a_noun(label, for_subject, for_object):
    assert both_questions(label) == (for_subject, for_object)


@pytest.mark.parametrize(
    ("label", "for_subject", "for_object"),
    [
        ("Make a visit", "Who made a visit to Bay", "To whom Ann made a visit"),
        ("Sign a treaty", "Who signed a treaty with Bay", "With whom Ann signed a treaty"),
        ("Be warned by", "Who was warned by Bay", "Who warned Ann"),
        ("Submit a bid to", "Who submitted a bid to Bay", "What Ann submitted a bid to"),
        (
            "WITHDRAW_TROOPS",
            "Who withdrew troops involving Bay",
            "Who was the other party when Ann withdrew troops",
        ),
    ],
)
def test_an_imperative_takes_its_object_by_its_verbs_preposition(label, for_subject, for_object):
    assert both_questions(label, {label, "Snub or defy"}) == (for_subject, for_object)
