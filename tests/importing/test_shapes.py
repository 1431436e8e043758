"""What the values show about a table, where its headers do not."""

from datetime import date, timedelta
from itertools import permutations

import pytest

from app.tables.building import facts_from_grids
from app.tables.table import Type
from tests.importing.views import intervals

CREW = ["Ada King", "Bo Li", "Cy Cox", "Di Fox", "Eve Hart"]


def day(number):
    return str(date(2020, 1, 1) + timedelta(number))


def table_of(*rows, name="export"):
    return facts_from_grids({name: rows}).tables[0]


def subject_of(table):
    return table.columns[table.subject].name


def ends_of(table):
    return [None if n is None else table.columns[n].name for n in (table.start_column, table.end_column)]


def test_two_dates_are_a_span_where_the_rows_of_a_thing_take_turns():
    cuts = [0, 31, 47, 120, 133, 210, 260, 371, 400]
    rows = [
        [f"Kiln {kiln}", day(cuts[n] + 3 * kiln), CREW[(n + kiln) % 5], day(cuts[n + 1] + 3 * kiln - n % 3)]
        for kiln in range(4)
        for n in range(8)
    ]
    assert ends_of(table_of(["Kiln", "Fired", "Potter", "Drawn"], *rows)) == ["Fired", "Drawn"]


@pytest.mark.parametrize(("step", "wait"), [(30, 12), (2, 40)], ids=["regular", "overlapping"])
def test_a_date_of_payment_is_no_end(step, wait):
    rows = [
        [name, day(step * n + wait + n % 4), day(step * n + k)]
        for k, name in enumerate(CREW)
        for n in range(9)
    ]
    assert ends_of(table_of(["Payer", "Settled", "Billed"], *rows)) == ["Billed", None]


@pytest.mark.parametrize(
    "headers",
    [
        ("Tool out", "Tool in"),
        ("checkin_at", "checkout_at"),
        ("on_charter", "off_charter"),
        ("Rigged", "Derigged"),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_opposite_headers_are_a_span_whose_dates_say_which_is_first(headers, step):
    rows = [["Who", *headers], ["Ada", day(0), day(9)], ["Bo", day(3), day(5)], ["Cy", day(4), ""]]
    assert ends_of(table_of(*(row[::step] for row in rows))) == [*headers]


def test_a_well_filled_column_is_the_start_rather_than_a_sparse_one_beside_the_end():
    table = table_of(
        ["Ferry", "Launched", "Refitted", "Retired"],
        ["Gull", day(0), day(200), day(700)],
        ["Tern", day(30), "", day(500)],
        ["Skua", day(90), "", ""],
    )
    assert ends_of(table) == ["Launched", "Retired"]


def test_a_time_of_day_before_a_finish_is_the_start():
    table = table_of(["Day", "Muster", "Finish", "Who"], [day(0), "08:00", "12:30", "Ada"])
    assert intervals(table) == [("2020-01-01T08:00:00", "2020-01-01T12:30:00")]


def test_the_subject_is_no_link_key_or_quality_wherever_the_columns_stand():
    columns = [
        ["Record ID", *(f"R-{n}" for n in range(100, 106))],
        ["Source", *(f"https://example.org/{n}" for n in range(6))],
        ["Coast", *["North", "South"] * 3],
        ["Lighthouse", "Gull Point", "Tern Head", "Skua Rock", "Bell Ness", "Long Sand", "Old Scar"],
    ]
    for order in permutations(columns):
        assert subject_of(table_of(*zip(*order, strict=True))) == "Lighthouse"


def test_a_change_log_is_about_the_thing_that_comes_back_and_not_its_own_numbers():
    rows = [[f"CH-{7 * n}", day(9 * n), ["Mill", "Dock"][n % 2], "5"] for n in range(8)]
    table = table_of(["Change", "W.e.f.", "Site", "Tariff"], *rows, name="change log")
    assert (table.is_change_log, subject_of(table)) == (True, "Site")


def test_sales_to_several_buyers_are_no_log_of_prices():
    rows = [[day(n), ["Oak", "Ash"][n % 2], CREW[n % 3], str(n)] for n in range(12)]
    assert not table_of(["Date", "Timber", "Joiner", "Price"], *rows).is_change_log


def test_a_ref_may_be_an_id_and_a_cross_a_flag():
    table = table_of(["Ref", "Refs", "Signed"], ["AB-12", "[1]", "x"], ["AB-19", "[2]", ""])
    assert [column.type for column in table.columns] == [Type.NAME, Type.TEXT, Type.FLAG]


def test_a_name_with_and_in_it_stays_whole_under_a_plural_header():
    names = ["Trinidad and Tobago", "Peru", "Chile, Peru, Trinidad and Tobago", "Chile and Peru", "AC/DC"]
    facts = facts_from_grids({"tours": [["Guests"], *([name] for name in names)]})
    assert sorted([facts.labels[m] for m in members] for members in facts.members.values()) == [
        ["Chile", "Peru"],
        ["Chile", "Peru", "Trinidad and Tobago"],
    ]


@pytest.mark.parametrize(
    ("years", "expected"),
    [
        ([("305", "282"), ("282", "246")], [("-0304", "-0281"), ("-0281", "-0245")]),
        ([("0037", "0004"), ("0004", "0039"), ("0039", "0044")], [("-0036", "0004"), ("0004", "0039")]),
    ],
)
def test_early_years_that_run_backwards_are_bc(read, years, expected):
    facts, report = read(
        "King,From,To\n" + "".join(f"{n},{a},{b}\n" for n, (a, b) in zip(CREW, years, strict=False))
    )
    assert intervals(facts.tables[0])[:2] == expected
    assert "read as BC" in report.text()
