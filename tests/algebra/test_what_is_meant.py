"""Where a table is untidy, or a word has two senses."""

from asking import Model, dated

from app.algebra import (
    END,
    LENGTH,
    TIME,
    Against,
    AllRows,
    Duration,
    Mean,
    Neighbour,
    Pick,
    TopGroup,
    Total,
    ValuesOf,
)

POSTS = Model.of_triples(
    """
    Ann, held, Chair, 2001-03-01, 2005-03-01
    Bob, held, Chair, 2005-03-01,
    Cy, held, Chair, 2011-07-01,
    Ann, held, Trustee, 2001-01-01, 2009-01-01
    Di, held, Trustee, 2003-01-01, 2012-01-01
    Bob, held, Trustee, 2009-01-01,
    Cy, held, Trustee, 2012-01-01,
    """
)
m = Model.of_grids(
    stints="""
    Name, Club, From, To
    Ann Lee, Terns, 2010, 2012
    Ann Lee, , 2013, 2014
    Ann Lee, Gulls, 2015, 2018
    Ann Lee, NA, 2019, 2020
    """,
    trips="""
    Trip, Driver, Date
    Coast run, Ann Lee, 2020-01-05
    Hill run, , 2020-02-14
    """,
    leases="""
    Tenant, From, To
    Fern Florist, 2020-01-01, 2029-12-31
    Moss Books, 2014-01-01, 2019-12-31
    """,
    stays="""
    Guest, Start, End
    Ann Lee, 2024-03-01 08:00, 2024-03-01 15:30
    Bob Ray, 2024-03-01 15:00, 2024-03-04 11:00
    """,
)


def beside(operator, when, name, post):
    return ValuesOf(
        operator(POSTS.terms(None, "held", post), when, POSTS.terms(name, "held", post)), "subject"
    )


def test_a_row_that_was_never_closed_ends_where_the_next_starts_and_the_message_says_so():
    for program, names in (
        (beside(Neighbour, "after", "Bob", "Chair"), ["Cy"]),
        (beside(Neighbour, "before", "Cy", "Chair"), ["Bob"]),
        (beside(Against, "before", "Cy", "Chair"), ["Bob", "Ann"]),
    ):
        assert POSTS.ask(program) == names
        assert "taken to end" in POSTS.outcome(program).message
    assert POSTS.outcome(beside(Neighbour, "after", "Ann", "Chair")).message is None
    assert POSTS.cells(beside(Neighbour, "before", "Cy", "Chair").rows, END) == []


def test_a_post_with_two_seats_keeps_its_open_rows_open():
    assert POSTS.ask(beside(Neighbour, "after", "Bob", "Trustee")) == []
    assert POSTS.ask(beside(Neighbour, "before", "Cy", "Trustee")) == ["Di"]


def test_a_pick_in_a_history_passes_over_rows_that_lack_the_value():
    ann = m.where("stints", "Name", "Ann Lee")
    last = m.outcome(ValuesOf(Pick(ann, TIME, descending=True), "Club"))
    assert (last.values(5), last.message) == (["Gulls"], "Rows that have no club are passed over.")
    assert m.cells(Pick(ann, TIME, nth=2), "Club") == ["Gulls"]
    assert m.cells(Pick(AllRows("trips"), TIME, descending=True), "Driver") == []


def test_a_length_is_the_whole_term_and_a_duration_the_time_so_far():
    fern, leases = m.where("leases", "Tenant", "Fern Florist"), AllRows("leases")
    assert m.cells(fern, LENGTH) == m.cells(dated(fern, "during", "2022"), LENGTH) == ["P10Y"]
    assert (
        m.ask(Duration(fern), as_of="2023-01-01") == m.ask(Total(fern, LENGTH), as_of="2023-01-01") == ["P3Y"]
    )
    assert m.cells(Pick(leases, LENGTH, descending=True), "Tenant") == ["Fern Florist"]
    assert m.ask(Mean(leases, LENGTH))[0].startswith("P8Y")


def test_a_unit_never_drops_hours_or_counts_a_length_as_nothing():
    assert m.ask(ValuesOf(AllRows("stays"), LENGTH, "day")) == ["PT7H30M", "P2DT20H"]
    assert m.ask(ValuesOf(AllRows("stays"), LENGTH, "hour")) == ["PT7H30M", "PT68H"]
    assert m.ask(Duration(m.where("stays", "Guest", "Bob Ray"), "month")) == ["P2DT20H"]


def test_a_row_with_a_time_of_day_and_no_end_does_not_reach_into_the_future():
    watches = Model.of_grids(
        watches="Guard, Start, End\nAnn, 2024-03-01 08:00, 2024-03-01 15:30\nBob, 2024-03-01 15:30,"
    )
    assert watches.cells(dated(AllRows("watches"), "during", "2024-05"), "Guard") == ["Bob"]
    assert watches.cells(dated(AllRows("watches"), "during", "2025"), "Guard") == []


def test_a_season_is_not_its_neighbours_that_share_a_year_with_it():
    sport = Model.of_grids(
        matches="""
        Season, Date, Opponent
        2021/22, 2022-03-05, Terns
        2022/23, 2022-09-10, Gulls
        2022/23, 2023-04-01, Skuas
        2023/24, 2023-08-19, Auks
        """,
        titles="""
        Season, Champion
        2021/22, Terns
        2022/23, Gulls
        2023/24, Auks
        """,
    )
    matches = dated(AllRows("matches"), "throughout", "2022", "2023", field="Season")
    assert sport.cells(matches, "Opponent") == ["Gulls", "Skuas"]
    assert sport.cells(dated(AllRows("titles"), "throughout", "2022", "2023"), "Champion") == ["Gulls"]
    assert sport.say(TopGroup(AllRows("matches"), "Season", unit="day")).startswith("The season with")
