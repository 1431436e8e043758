"""The rules about time, one example each."""

import pytest
from asking import Model, dated, period

from app.algebra import (
    END,
    LENGTH,
    START,
    TIME,
    Against,
    AllRows,
    Among,
    Count,
    Current,
    Duration,
    Exceeds,
    Exists,
    Gap,
    Hull,
    Neighbour,
    Pick,
    Senior,
    Spread,
    Tenures,
    TimeVacant,
    TopGroup,
    Upcoming,
    Vacancies,
    ValuesOf,
    WithPlans,
)
from app.tables.describing import describe_fact
from app.tables.time import Interval

m = Model.of_triples(
    """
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
    Ivy, held, Van, 2024-01-01, 2024-01-03
    Ivy, held, Van, 2024-01-20, 2024-01-24
    Bob, member of, Reds, 1990, 2012-01-01
    Bob, member of, Blues, 2012-01-01, present
    Cy, member of, Blues, unknown, unknown
    Ann, spouse, Bob, 1995, 2003
    Cy, spouse, Ann, 2006, present
    Ann, spouse, Cy, 2006, present
    Cy, signed, Lease, 2016-02-28, 2016-02-28
    Cy, signed, Deed, 2016-02-29, 2016-02-29
    Cy, signed, Pact, 2016-02-29, 2016-02-29
    Cy, signed, Lease, 2017-10-23, 2017-10-23
    Cy, signed, Deal, 2018-04-09, 2018-04-09
    Strike, happened, Works, 2012-05-01, 2012-07-15
    """,
    events={"signed", "happened"},
)
SEATS = "North seat or South seat"


def held(name, office="Chair"):
    return m.tenures(name, "held", office)


def signed(paper):
    return m.terms("Cy", "signed", paper)


CHAIRS, SCRIBES, USHERS, SIGNED = held(None), held(None, "Scribe"), held(None, "Usher"), signed(None)
STRIKE = m.terms("Strike", "happened", None)


def cited(answer):
    facts = [(describe_fact(m.facts, row), role) for row, role in answer.evidence]
    return [(role, fact["subject"], fact["start"]) for fact, role in facts]


def test_a_recess_is_one_tenure_unless_a_successor_came_between():
    assert m.cells(held("Ann"), TIME) == ["2001-03-01/2009-06-15"]
    assert m.cells(held("Ann", "Warden"), END) == ["2004-01-01", "2008-01-01"]


def test_a_gap_is_never_time_held():
    assert m.who(dated(CHAIRS, "during", "2005-03-20")) == []
    assert m.ask(Count(held("Ivy", "Van"))) == ["2"]
    assert m.ask(Duration(held("Ivy", "Van"))) == ["P6D"]
    assert m.ask(Duration(held("Ann"))) == ["P8Y2M5D"]


def test_moving_within_a_class_is_one_tenure():
    assert m.cells(Tenures(m.terms("Ann", "held", SEATS), ("subject",)), TIME) == ["2000-01-03/2012-01-03"]
    assert m.what(held("Ann", SEATS)) == ["North seat", "South seat"]


def test_a_hand_over_day_gives_both_with_the_incoming_first_and_now_gives_the_incoming():
    assert m.who(dated(CHAIRS, "during", "2009-06-15")) == ["Bob", "Ann"]
    assert m.who(Current(CHAIRS), as_of="2009-06-15") == ["Bob"]
    assert m.ask(Exists(Current(held("Ann"))), as_of="2009-06-15") == ["no"]
    assert m.who(Current(SCRIBES), as_of="2015-10-01") == ["Hal"]


def test_from_one_year_to_another_leaves_out_those_who_only_reach_into_them():
    assert m.who(dated(CHAIRS, "throughout", "2018", "2021")) == ["Bob"]
    assert m.who(dated(CHAIRS, "during", "2002", "2023")) == ["Ann", "Di"]
    assert m.who(dated(CHAIRS, "outside", "2002", "2023")) == ["Bob", "Cy"]


def test_a_neighbour_is_the_nearest_and_against_gives_all_nearest_first():
    assert m.who(Neighbour(CHAIRS, "before", held("Di"))) == ["Bob"]
    assert m.who(Against(CHAIRS, "before", held("Di"))) == ["Bob", "Cy", "Ann"]
    assert m.ask(Count(ValuesOf(Against(CHAIRS, "before", held("Di")), "subject"))) == ["3"]
    assert m.who(Pick(Against(CHAIRS, "after", held("Ann")), TIME, nth=2)) == ["Cy"]
    assert m.what(Against(SIGNED, "after", signed("Deed"))) == ["Lease", "Deal"]


def test_an_event_counts_from_its_first_occasion():
    assert m.what(Against(SIGNED, "after", signed("Lease"))) == ["Deed", "Pact", "Deal"]
    assert m.what(Against(SIGNED, "before", signed("Lease"))) == []


def test_the_anchor_may_be_each_of_its_tenures_one_of_them_or_their_hull():
    bob = held("Bob")
    anchors = [bob, Pick(bob, TIME), Pick(bob, TIME, descending=True), Hull(bob)]
    before = [m.who(Neighbour(CHAIRS, "before", anchor)) for anchor in anchors]
    assert before == [["Cy", "Ann"], ["Ann"], ["Cy"], ["Ann"]]


def test_of_several_seats_the_successor_starts_nearest_the_end_even_a_few_days_early():
    assert m.who(Neighbour(held(None, SEATS), "after", held("Ann", SEATS), within="object")) == ["Cy"]
    assert m.what(Neighbour(held("Di", None), "before", held("Di"), anchor_field=START)) == ["Clerk"]


def test_an_unsaid_office_is_the_anchors_own_or_the_chief_of_them():
    assert m.who(Neighbour(held(None, None), "after", held("Fay", None), within="object")) == ["Gus"]
    assert m.what(Senior(held("Bob", "Chair or North seat"), "object")) == ["Chair"]
    assert m.what(Senior(SIGNED, "object")) == ["Lease"]


def test_an_anchor_of_another_kind_acts_like_a_date():
    assert m.who(Against(CHAIRS, "during", STRIKE)) == ["Bob"]
    assert m.who(Neighbour(CHAIRS, "after", STRIKE)) == ["Bob"]
    assert m.who(Neighbour(CHAIRS, "after", STRIKE, field=START)) == ["Cy"]
    assert m.who(Neighbour(CHAIRS, "after", held("Fay", "Scribe"))) == ["Ann"]
    assert m.who(Neighbour(CHAIRS, "after", held("Fay", None))) == ["Ann"]
    assert m.what(Against(SIGNED, "during", held("Di"))) == []
    assert m.what(Against(SIGNED, "during", held("Bob"))) == ["Deal"]


def test_since_and_until_an_anchor_leave_out_those_who_only_touch_it():
    assert m.who(Against(CHAIRS, "since", held("Di"))) == []
    assert m.who(Against(CHAIRS, "since", held("Cy"))) == ["Bob", "Di"]
    assert m.who(Against(CHAIRS, "until", held("Cy"))) == ["Ann", "Bob"]


def test_the_anchors_own_row_answers_last_when_it_may():
    same_year = Against(SIGNED, "same_year", signed("Deed"), convention="steps_with_anchor")
    assert m.what(same_year) == ["Lease", "Pact", "Deed"]


def test_a_missing_anchor_gives_no_count_but_a_no():
    outcome = m.outcome(Count(Against(CHAIRS, "before", held("Eve"))))
    assert (outcome.total, outcome.message) == (0, "There is no record that Eve held Chair.")
    assert m.ask(Exists(Against(held("Ann"), "before", held("Eve")))) == ["no"]


def test_nothing_matching_is_a_zero_or_a_no_that_no_fact_supports():
    for ask, value in ((Count, "0"), (Exists, "no")):
        outcome = m.outcome(ask(dated(held("Bob"), "during", "2016")))
        assert (outcome.values(1), outcome.found) == ([value], False)
    assert cited(outcome.answers(1)[0]) == [("answer", "Bob", "2009-06-15"), ("answer", "Bob", "2018-04-09")]


def test_yes_or_no_about_order_and_picks():
    def is_among(name, rows):
        return m.ask(Exists(m.where(rows, "subject", name)))

    assert m.ask(Exists(Against(held("Ann"), "before", held("Di")))) == ["yes"]
    assert is_among("Ann", Neighbour(CHAIRS, "before", held("Di"))) == ["no"]
    assert is_among("Ann", Pick(CHAIRS, TIME)) == ["yes"]
    assert is_among("Bob", Pick(CHAIRS, LENGTH, descending=True)) == ["no"]
    assert m.ask(Exceeds(Duration(held("Bob")), Duration(held("Cy")))) == ["yes"]
    bob, di = held("Bob", "North seat"), held("Di", "North seat")
    assert [m.ask(Exists(Against(bob, when, di))) for when in ("before", "after")] == [["yes"], ["no"]]


def test_picks_count_returns_and_groups_sum_tenures():
    assert [m.who(Pick(CHAIRS, TIME, nth=n)) for n in (2, 4, 6)] == [["Bob"], ["Bob"], []]
    assert m.ask(TopGroup(CHAIRS, "subject")) == ["Bob"]
    assert m.ask(TopGroup(held("Bob or Cy"), "subject", LENGTH, descending=False)) == ["Cy"]
    assert m.cells(Pick(held("Bob"), LENGTH), START) == ["2018-04-09"]
    assert m.ask(Duration(Pick(CHAIRS, LENGTH, descending=True))) == ["P8Y2M5D"]


def test_the_future_is_not_last_or_counted_and_an_ongoing_fact_does_not_reach_it():
    clerks = held(None, "Clerk")
    assert m.who(Pick(clerks, TIME, descending=True)) == ["Di"]
    assert [m.ask(Count(rows)) for rows in (clerks, Upcoming(clerks))] == [["1"], ["1"]]
    assert m.who(Upcoming(clerks)) == ["Eve"]
    outcome = m.outcome(ValuesOf(dated(CHAIRS, "during", "2030"), "subject"))
    assert outcome.total == 0 and "future" in outcome.message


def test_a_count_says_how_many_facts_it_left_out_unless_plans_count():
    clerks = held(None, "Clerk")
    for program, as_of, count, message in (
        (Count(clerks), "2024-06-01", "1", "This leaves out 1 fact that has yet to start."),
        (
            Count(ValuesOf(clerks, "object")),
            "2024-06-01",
            "1",
            "This leaves out 1 fact that has yet to start.",
        ),
        (Count(clerks), "2010-01-01", "0", "This leaves out 2 facts that have yet to start."),
        (Count(clerks), "2040-01-01", "2", None),
        (Count(WithPlans(clerks)), "2024-06-01", "2", None),
    ):
        outcome = m.outcome(program, as_of=as_of)
        assert (outcome.values(1), outcome.message) == ([count], message)


def test_an_ongoing_fact_has_no_end_and_no_successor_and_the_first_has_no_predecessor():
    assert m.cells(held("Di"), TIME) == ["2021-11-01/.."]
    for program in (ValuesOf(held("Di"), END), ValuesOf(Neighbour(CHAIRS, "after", held("Di")), "subject")):
        assert m.outcome(program).total == 0 and "still going on" in m.outcome(program).message
    first = m.outcome(ValuesOf(Neighbour(CHAIRS, "before", held("Ann")), "subject"))
    assert first.message == "Ann (2001-03-01 to 2009-06-15) was the first."


def test_dates_are_cut_to_the_unit_but_never_made_finer():
    assert m.ask(ValuesOf(SIGNED, TIME, "month")) == ["2016-02", "2017-10", "2018-04"]
    assert m.ask(ValuesOf(signed("Deal"), TIME, "week")) == ["2018-04-09/2018-04-15"]
    assert m.ask(ValuesOf(held("Fay", None), START, "day")) == ["2004"]


def test_only_a_boundary_year_is_called_uncertain():
    inside, boundary = (
        ValuesOf(dated(SCRIBES, "during", d), "subject") for d in ("2006-05-01", "2008-05-01")
    )
    assert m.outcome(inside).message is None
    assert "uncertain" in m.outcome(boundary).message


def test_durations_are_summed_cut_and_marked_when_approximate():
    durations = [m.ask(Duration(held("Bob"), unit))[0] for unit in (None, "year", "month", "week", "day")]
    assert durations == ["P7Y10M8D", "P7Y", "P94M", "P410W", "P2870D"]
    assert m.ask(Duration(dated(held("Bob"), "during", "2011"))) == ["P1Y"]
    assert m.ask(Duration(dated(held("Cy"), "during", "2016-05-05"))) == ["P3Y2M7D"]
    assert m.ask(Duration(Against(held("Cy"), "during", held("Di", "Clerk")))) == ["P1Y6M6D"]
    assert m.who(Pick(dated(CHAIRS, "during", "2018"), LENGTH, descending=True)) == ["Bob"]
    assert m.ask(Duration(held("Di"))) == ["P2Y7M"]
    assert "counted up to 2024-06-01" in m.outcome(Duration(held("Di"))).message
    assert m.ask(Duration(STRIKE)) == ["P2M14D"]
    assert m.ask(Duration(signed("Deed"))) == []
    outcome = m.outcome(Duration(held("Fay", None)))
    assert outcome.values(1) == ["P4Y"] and "approximate" in outcome.message


def test_a_gap_runs_between_the_nearest_ends_at_the_coarser_precision():
    assert m.ask(Gap(ValuesOf(held("Ann"), TIME), ValuesOf(held("Cy"), TIME))) == ["P5Y7M18D"]
    assert m.ask(Gap(ValuesOf(held("Cy"), START), ValuesOf(held("Ann"), START), "year")) == ["P13Y"]
    assert m.ask(Gap(ValuesOf(held("Di"), START), None, "month")) == ["P31M"]
    assert m.ask(Gap(ValuesOf(held("Fay", None), START), period("2020-01-01"))) == ["P16Y"]
    assert m.ask(Spread(SIGNED, TIME)) == ["P2Y1M12D"]


def test_vacancies_are_chosen_by_a_date_and_shown_by_the_rows_either_side():
    assert m.ask(Vacancies(CHAIRS)) == ["2005-03-01/2005-04-10", "2013-09-30/2015-02-02"]
    [answer] = m.outcome(Vacancies(dated(CHAIRS, "during", "2014"))).answers(9)
    assert cited(answer) == [("answer", "Bob", "2009-06-15"), ("answer", "Cy", "2015-02-02")]
    assert m.outcome(Vacancies(SCRIBES)).message == "There was no vacancy."


def test_the_time_vacant_is_cut_to_the_time_asked_about():
    assert m.ask(TimeVacant(CHAIRS, "day")) == ["P530D"]
    assert m.ask(TimeVacant(dated(CHAIRS, "during", "2014"))) == ["P1Y"]
    assert m.ask(TimeVacant(dated(CHAIRS, "since", "2015"), "day")) == ["P32D"]
    outcome = m.outcome(TimeVacant(dated(CHAIRS, "during", "2010")))
    assert (outcome.total, outcome.message) == (0, "There was no vacancy.")


def test_an_included_end_day_is_not_vacant():
    shop = Model.of_grids(
        leases="""
        Tenant, From, To
        Fern Florist, 2012-01-01, 2016-12-31
        Moss Books, 2017-01-01, 2017-12-31
        Reed Shoes, 2018-03-01, 2021-02-28
        """
    )
    assert shop.facts.tables[0].end_included
    assert shop.ask(TimeVacant(AllRows("leases"))) == ["P2M"]
    assert shop.ask(TimeVacant(dated(AllRows("leases"), "during", "2018-01"), "day")) == ["P31D"]


def test_a_concurrent_filter_must_hold_at_the_time_asked():
    blues = Among(
        CHAIRS, "subject", ValuesOf(m.terms(None, "member of", "Blues"), "subject"), concurrent=True
    )
    assert m.who(blues) == ["Bob", "Cy"]
    assert m.who(dated(blues, "during", "2010")) == []
    [answer] = m.outcome(ValuesOf(dated(blues, "during", "2013"), "subject")).answers(9)
    assert cited(answer) == [("answer", "Bob", "2009-06-15"), ("filter", "Bob", "2012-01-01")]
    assert m.who(Among(CHAIRS, "subject", ValuesOf(signed("Lease"), "subject"))) == ["Cy"]


def test_a_mutual_relation_is_read_both_ways_and_once():
    assert m.what(m.terms("Bob", "spouse", None, mutual=True)) == ["Ann"]
    assert m.ask(Count(m.terms("Ann", "spouse", None, mutual=True))) == ["2"]


def test_an_undated_fact_answers_only_where_no_time_is_involved():
    def undated(rows):
        return {m.facts.cell(row, 0) for row in m.outcome(ValuesOf(rows, "subject")).undated}

    assert (m.who(USHERS), undated(USHERS)) == (["Ann", "Cy", "Bob"], set())
    assert m.who(dated(USHERS, "during", "2001")) == ["Cy"]
    assert undated(dated(USHERS, "during", "1992")) == {"Bob"}
    assert undated(dated(USHERS, "during", "2005")) == {"Bob", "Cy"}
    assert undated(Pick(USHERS, TIME)) == {"Bob"}
    assert undated(Neighbour(CHAIRS, "after", held("Cy", "Usher"))) == {"Cy"}
    assert m.ask(Exists(dated(held("Bob", "Usher"), "during", "1992"))) == []
    assert m.cells(held("Cy", "Usher"), TIME) == ["2001-01-01/"]


def test_an_estimate_stands_in_for_an_unknown_date():
    first = ValuesOf(Pick(USHERS, TIME), "subject")
    assert m.outcome(first).is_provisional
    estimates = dict.fromkeys(m.outcome(first).undated, Interval(period("1980"), period("1985")))
    estimated = m.outcome(first, dates=estimates)
    assert (estimated.values(9), estimated.is_provisional) == (["Bob"], False)


def test_evidence_names_the_term_asked_about_and_the_occasion_it_follows():
    [answer] = m.outcome(ValuesOf(dated(CHAIRS, "during", "2007"), "subject")).answers(9)
    assert cited(answer) == [("answer", "Ann", "2005-04-10")]
    outcome = m.outcome(ValuesOf(Neighbour(CHAIRS, "before", held("Bob")), "subject"))
    assert cited(outcome.answers(1)[0]) == [("answer", "Cy", "2015-02-02"), ("anchor", "Bob", "2018-04-09")]
    assert (outcome.total, outcome.anchor.start.iso()) == (2, "2018-04-09")


def test_evidence_is_bounded():
    visits = Model.of_triples("\n".join(f"Ann, met, Bob, {y}, {y}" for y in range(1900, 2000)), {"met"})
    [answer] = visits.outcome(Count(AllRows("met"))).answers(1)
    assert (answer.value, len(answer.evidence)) == ("100", 20)


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (
            ValuesOf(Neighbour(CHAIRS, "before", held("Di")), "subject"),
            "Who held Chair just before Di (since 2021-11-01)",
        ),
        (
            ValuesOf(Pick(dated(CHAIRS, "before", "2010", field=END), END, True, 2), "subject"),
            "Who held Chair ending before 2010 (the second last to end)",
        ),
        (ValuesOf(signed("Deed"), TIME, "year"), "In which year Cy signed Deed"),
        (
            ValuesOf(
                Neighbour(held(None, None), "after", Senior(held("Fay", None), "object"), within="object"),
                "subject",
            ),
            "Who held Scribe just after Fay (2004 to 2008)",
        ),
        (TimeVacant(dated(CHAIRS, "during", "2014"), "day"), "How long no one held Chair in 2014, in days"),
        (Count(WithPlans(held(None, "Clerk"))), "How many times anyone held Clerk past and to come"),
        (Exists(Current(held("Di"))), "Whether Di holds Chair now"),
        (ValuesOf(m.terms("Ann", "spouse", None), "object"), "The spouse of Ann"),
        (Count(ValuesOf(m.terms(None, "member of", "Blues"), "subject")), "How many were member of Blues"),
    ],
)
def test_the_sentence_names_the_relation_the_names_and_the_anchors_time(program, expected):
    assert m.say(program) == expected


def test_names_that_tie_in_triples_follow_the_alphabet_whatever_the_files_order():
    rows = [f"{name}, visited, Oslo, {day}, {day}" for day in ("2001-01-01", "2002-02-02") for name in "BCA"]
    model = Model.of_triples("\n".join(rows), events=["visited"])
    assert model.who(Pick(AllRows("visited"), TIME)) == ["A", "B", "C"]
    assert model.who(Pick(AllRows("visited"), TIME, descending=True)) == ["C", "B", "A"]
