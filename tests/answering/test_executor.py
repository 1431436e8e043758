"""The rules about time, one example each."""

import pytest
from time_oracle import Table

from app.answering.reading import Ask, Compare, Edge, Filter, Occasion, Pick, When
from app.answering.sentence import sentence
from app.embeddings.graph import Side
from app.tables.time import Precision

FACTS = """
Ann, held, Chair, 2001-03-01, 2005-03-01
Ann, held, Chair, 2005-04-10, 2009-06-15
Bob, held, Chair, 2009-06-15, 2013-09-30
Cy, held, Chair, 2015-02-02, 2018-04-09
Bob, held, Chair, 2018-04-09, 2021-11-01
Di, held, Chair, 2021-11-01, present
Eve, held, Clerk, 2035-01-01, present
Di, held, Clerk, 2016-10-03, 2021-11-03
Fay, held, Scribe, 2004, 2008
Gus, held, Scribe, 2009, 2015
Hal, held, Scribe, 2015-09-14, present
Ann, held, North seat, 2000-01-03, 2006-01-03
Ann, held, South seat, 2006-01-03, 2012-01-03
Bob, held, North seat, 2003-01-03, 2015-01-03
Cy, held, North seat, 2005-12-29, 2011-01-03
Di, held, North seat, 2011-01-03, present
Ann, held, Warden, 2000-01-01, 2004-01-01
Bob, held, Warden, 2004-01-01, 2004-02-01
Ann, held, Warden, 2004-02-01, 2008-01-01
Ann, held, Usher, 1990-01-01, 1995-01-01
Bob, held, Usher, unknown, unknown
Cy, held, Usher, 2001-01-01, unknown
Bob, member of, Reds, 1990, 2012-01-01
Bob, member of, Blues, 2012-01-01, present
Cy, member of, Blues, unknown, unknown
Cy, signed, Lease, 2016-02-28, 2016-02-28
Cy, signed, Deed, 2016-02-29, 2016-02-29
Cy, signed, Pact, 2016-02-29, 2016-02-29
Cy, signed, Lease, 2017-10-23, 2017-10-23
Cy, signed, Deal, 2018-04-09, 2018-04-09
Strike, happened, Works, 2012-05-01, 2012-07-15
"""
CHAIRS, SEATS = (None, "held", "Chair"), "North seat or South seat"
SIGNED = {"main": ("Cy", "signed", None), "side": Side.OBJECT}


@pytest.fixture(scope="module")
def table():
    return Table([tuple(line.split(", ")) for line in FACTS.strip().split("\n")], {"signed", "happened"})


def chair(name):
    return name, "held", "Chair"


def cited(table, answer):
    facts = [(table.graph.describe_fact(number), role) for number, role in answer.evidence]
    return [(role, fact["subject"], fact["start"]) for fact, role in facts]


def test_a_short_gap_is_one_tenure_unless_a_successor_came_between(table):
    assert table.ask(chair("Ann"), Ask.SPAN) == ["2001-03-01/2009-06-15"]
    assert table.ask(("Ann", "held", "Warden"), Ask.END) == ["2004-01-01", "2008-01-01"]


def test_moving_within_a_class_is_one_tenure(table):
    assert table.ask(("Ann", "held", SEATS), Ask.SPAN) == ["2000-01-03/2012-01-03"]
    assert table.ask(("Ann", "held", SEATS), side=Side.OBJECT) == ["North seat", "South seat"]


def test_a_hand_over_day_gives_both_with_the_incoming_first_and_now_gives_the_incoming(table):
    assert table.ask(CHAIRS, when=When.DURING, date="2009-06-15") == ["Bob", "Ann"]
    assert table.ask(CHAIRS, when=When.NOW, as_of="2009-06-15") == ["Bob"]
    assert table.ask(chair("Ann"), Ask.YES_NO, when=When.NOW, as_of="2009-06-15") == ["no"]
    assert table.ask((None, "held", "Scribe"), when=When.NOW, as_of="2015-10-01") == ["Hal"]


def test_an_office_gives_the_neighbour_and_an_event_gives_all_nearest_first(table):
    assert table.ask(CHAIRS, when=When.BEFORE, anchor=chair("Di")) == ["Bob"]
    assert table.ask(CHAIRS, when=When.BEFORE, anchor=chair("Di"), pick=Pick.ALL) == ["Bob", "Cy", "Ann"]
    assert table.ask(CHAIRS, Ask.COUNT, when=When.BEFORE, anchor=chair("Di")) == ["3"]
    assert table.ask(CHAIRS, when=When.AFTER, anchor=chair("Ann"), pick=Pick.FIRST, nth=2) == ["Cy"]
    assert table.ask(**SIGNED, when=When.AFTER, anchor=("Cy", "signed", "Deed")) == ["Lease", "Deal"]


def test_the_occasion_chooses_among_the_anchors_tenures(table):
    before = {o: table.ask(CHAIRS, when=When.BEFORE, anchor=chair("Bob"), occasion=o) for o in Occasion}
    assert before == {"each": ["Cy", "Ann"], "first": ["Ann"], "last": ["Cy"], "span": ["Ann"]}


def test_of_several_seats_the_successor_starts_nearest_the_end_even_a_few_days_early(table):
    assert table.ask((None, "held", SEATS), when=When.AFTER, anchor=("Ann", "held", SEATS)) == ["Cy"]
    held_before = {"side": Side.OBJECT, "when": When.BEFORE, "anchor": chair("Di"), "anchor_edge": Edge.START}
    assert table.ask(("Di", "held", None), **held_before) == ["Clerk"]


def test_an_unsaid_office_is_the_anchors_own(table):
    assert table.ask((None, "held", None), when=When.AFTER, anchor=("Fay", "held", None)) == ["Gus"]


def test_an_anchor_of_another_kind_acts_like_a_date(table):
    strike = ("Strike", "happened", None)
    assert table.ask(CHAIRS, when=When.DURING, anchor=strike) == ["Bob"]
    assert table.ask(CHAIRS, when=When.AFTER, anchor=strike) == ["Bob"]
    assert table.ask(CHAIRS, when=When.AFTER, anchor=strike, edge=Edge.START) == ["Cy"]
    assert table.ask(**SIGNED, when=When.DURING, anchor=chair("Di")) == []
    assert table.ask(**SIGNED, when=When.DURING, anchor=chair("Bob")) == ["Deal"]


def test_since_and_until_an_anchor_leave_out_those_who_only_touch_it(table):
    assert table.ask(CHAIRS, when=When.SINCE, anchor=chair("Di")) == []
    assert table.ask(CHAIRS, when=When.SINCE, anchor=chair("Cy")) == ["Bob", "Di"]
    assert table.ask(CHAIRS, when=When.UNTIL, anchor=chair("Cy")) == ["Ann", "Bob"]


def test_the_anchors_own_entity_answers_last_when_it_may(table):
    same_year = {
        "when": When.SAME_YEAR,
        "anchor": ("Cy", "signed", "Deed"),
        "compare": Compare.STEPS_WITH_ANCHOR,
    }
    assert table.ask(**SIGNED, **same_year) == ["Lease", "Pact", "Deed"]


def test_a_missing_anchor_gives_no_count_but_a_no(table):
    missing = {"when": When.BEFORE, "anchor": chair("Eve")}
    outcome = table.run(CHAIRS, Ask.COUNT, **missing)
    assert (outcome.total, outcome.has_facts) == (0, False)
    assert outcome.message == "There is no fact “Eve – held – Chair” to take the time from."
    assert table.ask(chair("Ann"), Ask.YES_NO, **missing) == ["no"]


def test_nothing_matching_is_a_zero_or_a_no_that_no_fact_supports(table):
    for ask, value in ((Ask.COUNT, "0"), (Ask.YES_NO, "no")):
        outcome = table.run(chair("Bob"), ask, when=When.DURING, date="2016")
        assert (outcome.answers(1)[0].value, outcome.found, outcome.has_facts) == (value, False, True)


def test_yes_or_no_about_order_and_picks(table):
    assert table.ask(chair("Ann"), Ask.YES_NO, when=When.BEFORE, anchor=chair("Di")) == ["yes"]
    assert table.ask(chair("Ann"), Ask.YES_NO, when=When.BEFORE, anchor=chair("Di"), pick=Pick.LAST) == ["no"]
    assert table.ask(chair("Ann"), Ask.YES_NO, pick=Pick.FIRST) == ["yes"]
    assert table.ask(chair("Bob"), Ask.YES_NO, pick=Pick.LONGEST) == ["no"]
    assert table.ask(chair("Bob"), Ask.YES_NO, pick=Pick.LONGEST, anchor=chair("Cy")) == ["yes"]
    side_by_side = {"ask": Ask.YES_NO, "anchor": ("Di", "held", "North seat")}
    assert table.ask(("Bob", "held", "North seat"), when=When.BEFORE, **side_by_side) == ["yes"]
    assert table.ask(("Bob", "held", "North seat"), when=When.AFTER, **side_by_side) == ["no"]


def test_picks_count_returns_and_sum_tenures(table):
    assert [table.ask(CHAIRS, pick=Pick.FIRST, nth=n) for n in (2, 4, 6)] == [["Bob"], ["Bob"], []]
    assert table.ask(CHAIRS, pick=Pick.MOST) == ["Bob"]
    assert table.ask(chair("Bob or Cy"), pick=Pick.SHORTEST) == ["Cy"]
    assert table.ask(chair("Bob"), Ask.START, pick=Pick.SHORTEST) == ["2018-04-09"]
    assert table.ask(CHAIRS, Ask.DURATION, pick=Pick.LONGEST) == ["P8Y3M14D"]


def test_the_future_is_not_last_and_an_ongoing_fact_does_not_reach_it(table):
    assert table.ask((None, "held", "Clerk"), pick=Pick.LAST) == ["Di"]
    outcome = table.run(CHAIRS, when=When.DURING, date="2030")
    assert outcome.total == 0 and "future" in outcome.message


def test_an_ongoing_fact_has_no_end_and_no_successor(table):
    assert table.ask(chair("Di"), Ask.SPAN) == ["2021-11-01/.."]
    for outcome in (table.run(chair("Di"), Ask.END), table.run(CHAIRS, when=When.AFTER, anchor=chair("Di"))):
        assert outcome.total == 0 and "still going on" in outcome.message


def test_dates_are_cut_to_the_unit_but_never_made_finer(table):
    assert table.ask(**SIGNED, ask=Ask.SPAN, unit=Precision.MONTH) == ["2016-02", "2017-10", "2018-04"]
    assert table.ask(("Fay", "held", None), Ask.START, unit=Precision.DAY) == ["2004"]


def test_only_a_boundary_year_is_called_uncertain(table):
    scribes = (None, "held", "Scribe")
    assert table.run(scribes, when=When.DURING, date="2006-05-01").message is None
    assert "uncertain" in table.run(scribes, when=When.DURING, date="2008-05-01").message


def test_durations_are_summed_clipped_and_marked_when_approximate(table):
    durations = [table.ask(chair("Bob"), Ask.DURATION, unit=unit)[0] for unit in (None, *Precision)]
    assert durations == ["P7Y10M8D", "P7Y", "P94M", "P2870D"]
    assert table.ask(chair("Bob"), Ask.DURATION, when=When.DURING, date="2011") == ["P1Y"]
    while_clerk = {"when": When.DURING, "anchor": ("Di", "held", "Clerk")}
    assert table.ask(chair("Cy"), Ask.DURATION, **while_clerk) == ["P1Y6M6D"]
    assert table.ask(CHAIRS, pick=Pick.LONGEST, when=When.DURING, date="2018") == ["Bob"]
    assert table.ask(chair("Di"), Ask.DURATION) == ["P2Y7M"]
    assert table.ask(("Strike", "happened", None), Ask.DURATION) == ["P2M14D"]
    assert table.ask(("Cy", "signed", "Deed"), Ask.DURATION) == []
    outcome = table.run(("Fay", "held", None), Ask.DURATION)
    assert outcome.answers(1)[0].value == "P4Y" and "approximate" in outcome.message


def test_a_filter_must_hold_at_the_time_asked(table):
    blues = Filter(Side.SUBJECT, table.pattern(None, "member of", "Blues"))
    assert table.ask(CHAIRS, filter=blues) == ["Bob", "Cy"]
    assert table.ask(CHAIRS, filter=blues, when=When.DURING, date="2010") == []
    [answer] = table.run(CHAIRS, filter=blues, when=When.DURING, date="2013").answers(9)
    assert cited(table, answer) == [("answer", "Bob", "2009-06-15"), ("filter", "Bob", "2012-01-01")]
    assert table.ask(CHAIRS, filter=Filter(Side.SUBJECT, table.pattern(None, "signed", "Lease"))) == ["Cy"]


def test_an_undated_fact_answers_only_where_no_time_is_involved(table):
    ushers = (None, "held", "Usher")

    def undated(*reading, **fields):
        return {table.graph.describe_fact(n)["subject"] for n in table.run(*reading, **fields).undated}

    assert (table.ask(ushers), undated(ushers)) == (["Ann", "Cy", "Bob"], set())
    assert table.ask(ushers, when=When.DURING, date="2001") == ["Cy"]
    assert undated(ushers, when=When.DURING, date="1992") == {"Bob"}
    assert undated(ushers, when=When.DURING, date="2005") == {"Bob", "Cy"}
    assert undated(ushers, pick=Pick.FIRST) == {"Bob"}
    assert undated(CHAIRS, when=When.AFTER, anchor=("Cy", "held", "Usher")) == {"Cy"}
    assert table.ask(("Bob", "held", "Usher"), Ask.YES_NO, when=When.DURING, date="1992") == []
    assert table.ask(("Cy", "held", "Usher"), Ask.SPAN) == ["2001-01-01/"]


def test_evidence_names_the_term_asked_about_and_the_occasion_it_follows(table):
    [answer] = table.run(CHAIRS, when=When.DURING, date="2007").answers(9)
    assert cited(table, answer) == [("answer", "Ann", "2005-04-10")]
    outcome = table.run(CHAIRS, when=When.BEFORE, anchor=chair("Bob"))
    assert cited(table, outcome.answers(1)[0]) == [
        ("answer", "Cy", "2015-02-02"),
        ("anchor", "Bob", "2018-04-09"),
    ]
    assert (outcome.total, outcome.anchor.start.iso()) == (2, "2018-04-09")


def test_evidence_is_bounded():
    visits = Table([("Ann", "met", "Bob", str(year), str(year)) for year in range(1900, 2000)], {"met"})
    [answer] = visits.run(("Ann", "met", "Bob"), Ask.TIMES).answers(1)
    assert (answer.value, len(answer.evidence)) == ("100", 20)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"main": CHAIRS, "when": When.BEFORE, "anchor": chair("Di")},
            "Who held Chair just before Di (since 2021-11-01)",
        ),
        (
            {
                "main": CHAIRS,
                "when": When.BEFORE,
                "date": "2010",
                "edge": Edge.END,
                "pick": Pick.LAST,
                "nth": 2,
            },
            "Who held Chair ending before 2010: the 2nd last to end",
        ),
        (
            {"main": ("Cy", "signed", "Deed"), "ask": Ask.SPAN, "unit": Precision.YEAR},
            "In which year Cy signed Deed",
        ),
        ({"main": chair("Di"), "ask": Ask.YES_NO, "when": When.NOW}, "Whether Di held Chair now"),
    ],
)
def test_the_sentence_names_the_relation_the_slots_and_the_anchors_time(table, fields, expected):
    assert sentence(table.reading(**fields), table.run(**fields), table.graph) == expected
