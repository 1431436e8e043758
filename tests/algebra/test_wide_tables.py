"""Programs on tables of many columns, and their JSON."""

from dataclasses import fields
from pathlib import Path

import pytest
from asking import Model, dated
from fastapi import FastAPI
from pydantic import BaseModel, TypeAdapter, ValidationError

from app.algebra import (
    END,
    LENGTH,
    ROW,
    START,
    TIME,
    Against,
    AllRows,
    Among,
    Combined,
    Count,
    Current,
    Difference,
    Duration,
    Exceeds,
    Filled,
    Flagged,
    Gap,
    Like,
    LongestRun,
    Mean,
    Neighbour,
    Pick,
    Program,
    Recurring,
    Spread,
    Threshold,
    TopGroup,
    Total,
    Upcoming,
    ValuesOf,
    Where,
    to_json,
)
from app.algebra.serialising import operators
from app.errors import InputError
from app.tables.time import NO_YEAR

m = Model.of_grids(
    races="""
    Year, Race, Winner, Crew, Points, Protested
    2012, Harbour Cup, Tern, Ann Lee; Bob Ray, 12, no
    2011, Island Dash, Gull, Cy Cox, 30, yes
    2011, Bay Trophy, Tern, Ann Lee; Di Fox, 7.5, no
    2010, Spring Series, Tern, Bob Ray, , no
    2009, Night Race, Skua, Cy Cox; Ann Lee, 12, yes
    """,
    boats="""
    Boat, Builder
    Tern, Larch Yard
    Gull, Otter Works
    Skua, Larch Yard
    Puffin, Otter Works
    """,
    leases="""
    Unit, Tenant, From, To
    Shop A, Fern Florist, 2012-01-01, 2016-12-31
    Shop A, Moss Books, 2017-01-01, 2017-12-31
    Shop A, Reed Shoes, 2018-01-01, 2027-12-31
    Shop B, Ivy Deli, 2015-04-01, 2025-03-31
    """,
    shifts="""
    Engineer, Start, End
    Eve Hart, 2024-03-01 20:00, 2024-03-02 00:00
    Flo Ito, 2024-03-02 00:00, 2024-03-02 03:35
    Gil Jay, 2024-03-02 03:35, 2024-03-02 12:00
    Eve Hart, 2024-03-02 12:00, 2024-03-03 14:00
    """,
    desks="""
    Employee, Office, Effective date, Born
    Hal Kay, Leeds, 2018-02-01, 1980-03-01
    Hal Kay, Porto, 2021-09-01, 1980-03-01
    Ida Low, Porto, 2019-05-01, 1991-05-01
    Ida Low, Leeds, 2022-11-01, 1991-05-01
    """,
    fixtures="""
    Date, Opponent
    September 3, Hawks
    November 12, Bears
    January 8, Lynx
    """,
)
RACES, BOATS, LEASES, SHIFTS, DESKS = map(AllRows, ("races", "boats", "leases", "shifts", "desks"))
TERN, LARCH = m.where(RACES, "Winner", "Tern"), m.where(BOATS, "Builder", "Larch Yard")
PROGRAMS = TypeAdapter(Program)


def race(name):
    return m.where(RACES, "Race", name)


def test_a_list_cell_matches_and_gives_its_members():
    assert m.cells(m.where(TERN, "Crew", "Di Fox"), "Crew") == ["Ann Lee", "Di Fox"]
    assert m.cells(m.where(RACES, "Crew", "Ann Lee", negated=True), "Race") == [
        "Spring Series",
        "Island Dash",
    ]
    assert m.ask(TopGroup(RACES, "Crew")) == ["Ann Lee"]
    assert m.cells(Recurring(RACES, "Crew", ">", 2), "Crew") == ["Ann Lee"]


def test_rows_of_one_year_go_by_the_file_in_the_direction_it_runs():
    assert m.cells(Neighbour(RACES, "after", race("Spring Series")), "Race") == ["Bay Trophy"]
    assert m.cells(Neighbour(RACES, "after", race("Bay Trophy")), "Race") == ["Island Dash"]
    assert m.cells(Pick(RACES, TIME, descending=True, nth=2), "Race") == ["Island Dash"]
    assert m.cells(Neighbour(RACES, "after", race("Bay Trophy"), ROW), "Race") == ["Spring Series"]
    assert m.cells(Against(RACES, "before", race("Bay Trophy"), ROW), "Race") == [
        "Island Dash",
        "Harbour Cup",
    ]
    assert m.cells(Pick(BOATS, TIME), "Boat") == []


def test_numbers_leave_blanks_out_and_keep_ties():
    assert [m.ask(ask(TERN, "Points")) for ask in (Total, Mean, Spread)] == [["19.5"], ["9.75"], ["4.5"]]
    assert m.cells(Pick(RACES, "Points", descending=True, nth=2), "Race") == ["Harbour Cup", "Night Race"]
    assert m.cells(Threshold(RACES, "Points", "<", 12), "Points") == ["7.5"]
    assert m.cells(Like(RACES, "Points", "=", race("Night Race")), "Race") == ["Harbour Cup"]
    assert m.cells(Filled(RACES, "Points", negated=True), "Race") == ["Spring Series"]
    assert m.ask(Difference(Count(race("Night Race")), Count(TERN))) == ["2"]
    assert m.ask(TopGroup(RACES, TIME)) == ["2011"]
    assert m.ask(LongestRun(TERN)) == ["2"]


def test_flags_are_yes_and_no():
    assert m.cells(Flagged(RACES, "Protested", True), "Winner") == ["Skua", "Gull"]
    assert m.cells(TERN, "Protested") == ["no"]


def test_names_join_tables_and_never_is_a_difference():
    outcome = m.outcome(ValuesOf(Pick(Among(RACES, "Winner", ValuesOf(LARCH, "Boat")), TIME), "Race"))
    [answer] = outcome.answers(9)
    assert answer.value == "Night Race"
    assert [(m.facts.tables[row.table].name, row.number, role) for row, role in answer.evidence] == [
        ("races", 4, "answer"),
        ("boats", 2, "filter"),
    ]
    assert m.ask(Combined("difference", ValuesOf(BOATS, "Boat"), ValuesOf(RACES, "Winner"))) == ["Puffin"]


def test_equal_answers_have_equal_keys():
    three = Count(TERN), Count(ValuesOf(RACES, "Winner")), ValuesOf(race("Bay Trophy"), ROW)
    assert len({m.outcome(program).key for program in three}) == 1
    assert m.outcome(ValuesOf(race("Night Race"), "Winner")).key != m.outcome(ValuesOf(TERN, "Winner")).key


def test_an_included_end_day_makes_whole_years_and_the_future_is_asked_for_by_name():
    assert m.ask(Duration(m.where(LEASES, "Tenant", "Fern Florist"))) == ["P5Y"]
    assert m.ask(Duration(m.where(LEASES, "Tenant", "Ivy Deli")), as_of="2030-01-01") == ["P10Y"]
    assert m.cells(Pick(Upcoming(LEASES, END), END), "Tenant") == ["Ivy Deli"]
    assert m.cells(Pick(LEASES, END, descending=True), "Tenant") == ["Moss Books"]
    assert m.cells(Filled(LEASES, END), LENGTH) == ["P5Y", "P1Y"]


def test_a_length_in_years_goes_by_the_calendar():
    five_years = 5 * 365.25 * 86_400
    assert m.cells(Threshold(LEASES, LENGTH, "=", five_years), "Tenant") == ["Fern Florist"]
    assert m.cells(Threshold(LEASES, LENGTH, ">", five_years), "Tenant") == ["Ivy Deli", "Reed Shoes"]


def test_a_shift_does_not_hold_at_the_instant_it_ends():
    assert m.cells(dated(SHIFTS, "during", "2024-03-02 03:35"), "Engineer") == ["Gil Jay"]
    assert m.ask(Count(dated(SHIFTS, "during", "2024-03-02"))) == ["3"]
    assert m.cells(SHIFTS, LENGTH) == ["PT4H", "PT3H35M", "PT8H25M", "P1DT2H"]
    assert m.ask(Duration(dated(m.where(SHIFTS, "Engineer", "Eve Hart"), "during", "2024-03-02"))) == [
        "PT12H"
    ]
    assert m.cells(Current(SHIFTS), "Engineer", as_of="2024-03-02 01:00") == ["Flo Ito"]
    assert m.ask(Mean(SHIFTS, LENGTH)) == ["PT10H30M"]


def test_in_a_change_log_the_next_row_ends_the_last_and_a_further_date_gives_ages():
    hal = m.where(DESKS, "Employee", "Hal Kay")
    assert m.cells(dated(hal, "during", "2021-09-01"), "Office") == ["Porto"]
    assert m.cells(Current(m.where(DESKS, "Office", "Leeds")), "Employee") == ["Ida Low"]
    assert m.ask(Gap(ValuesOf(hal, "Born"), None, "year")) == ["P44Y"]
    leeds = m.where(DESKS, "Office", "Leeds")
    assert m.ask(Gap(ValuesOf(leeds, "Born"), ValuesOf(leeds, START), "year")) == ["P37Y", "P31Y"]


def test_dates_without_a_year_are_given_as_written_and_run_on_past_december():
    fixtures = AllRows("fixtures")
    assert m.cells(Pick(fixtures, TIME, descending=True), TIME) == ["January 8"]
    assert m.cells(dated(fixtures, "before", f"{NO_YEAR}-01"), "Opponent") == ["Bears", "Hawks"]
    assert m.ask(ValuesOf(Pick(fixtures, TIME), "Date", "month")) == ["September"]


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (Count(AllRows("race")), "count: all_rows: There is no table “race”; the nearest are races"),
        (ValuesOf(BOATS, "Yard"), "values_of: “boats” has no column “Yard”; it has Boat, Builder."),
        (Count(Where(BOATS, "Boat", ("nobody",))), "count: where: No entity has the id “nobody”."),
        (Total(BOATS, "Builder"), "total: “Builder” of “boats” holds no numbers."),
        (
            Count(dated(BOATS, "during", "2010", field="Boat")),
            "count: dated: “Boat” of “boats” holds no dates.",
        ),
        (Exceeds(Count(BOATS), Duration(LEASES)), "exceeds: A count cannot be compared with a duration."),
        (BOATS, "“all_rows” stands where a question should be."),
    ],
)
def test_an_ill_typed_program_names_the_place(program, message):
    with pytest.raises(InputError) as error:
        m.outcome(program)
    assert str(error.value).startswith(message)


def test_json_leaves_defaults_optional_and_spells_periods_in_iso():
    rows = {"op": "dated", "rows": {"op": "all_rows", "table": "races"}, "when": "since", "periods": ["2011"]}
    program = PROGRAMS.validate_python({"op": "count", "of": rows})
    assert program == Count(dated(RACES, "since", "2011")) and m.ask(program) == ["3"]
    assert to_json(program)["of"]["periods"] == ["2011"]


def test_the_schema_reaches_a_servers_manual():
    class Query(BaseModel):
        program: Program

    def query(body: Query) -> None: ...

    server = FastAPI()
    server.post("/query")(query)
    neighbour = server.openapi()["components"]["schemas"]["Neighbour"]
    assert neighbour["required"] == ["op", "rows", "when", "anchor"]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ({"op": "count"}, "does not match any of the expected tags"),
        ({"op": "pick", "rows": to_json(RACES), "field": TIME, "nth": 0}, "greater than or equal to 1"),
        ({"op": "dated", "rows": to_json(RACES), "when": "during", "periods": ["2011-13"]}, "month"),
        ({**to_json(RACES), "tabel": "races"}, "Extra inputs"),
    ],
)
def test_bad_json_is_refused(rows, problem):
    with pytest.raises(ValidationError, match=problem):
        PROGRAMS.validate_python({"op": "exists", "rows": rows})


def test_too_deep_a_program_is_refused():
    rows = to_json(RACES)
    for _ in range(50):
        rows = {"op": "hull", "rows": rows}
    with pytest.raises(ValidationError, match="at most 24 operators deep"):
        PROGRAMS.validate_python({"op": "count", "of": rows})


def test_the_manual_has_every_operator_with_its_fields_and_an_example_that_runs():
    manual = (Path(__file__).parents[2] / "docs" / "algebra.md").read_text()
    for operator in operators():
        [row] = [line for line in manual.splitlines() if line.startswith(f"| `{operator.op}` |")]
        assert all(f"`{field.name}`" in row for field in fields(operator) if field.name != "rows"), row
    chairs = Model.of_triples("Bob, held, Chair, 2001, 2005\nDi, held, Chair, 2005, 2009")
    assert chairs.ask(PROGRAMS.validate_json(manual.split("```json")[1].split("```")[0])) == ["Bob"]


@pytest.mark.parametrize(
    "table",
    [
        "Guest, Inn, Fare \n Ada, Swan, $5 \n Bo, Swan, $7 \n Cy, Bell, €6",
        "Guest, Inn, Fare, Currency \n Ada, Swan, 5, USD \n Bo, Swan, 7, USD \n Cy, Bell, 6, EUR",
    ],
)
def test_amounts_are_added_up_and_ranked_only_within_a_currency(table):
    stays, rows = Model.of_grids(stays=table), AllRows("stays")
    assert stays.ask(Total(stays.where(rows, "Inn", "Swan"), "Fare")) == ["12"]
    for program in (
        Total(rows, "Fare"),
        ValuesOf(Pick(rows, "Fare"), "Guest"),
        TopGroup(rows, "Inn", measure="Fare"),
    ):
        with pytest.raises(InputError, match="several currencies"):
            stays.ask(program)
