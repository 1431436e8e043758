import math

import numpy as np
import pytest

from app.errors import InputError
from app.tables.building import facts_from_grids
from app.tables.table import Type
from tests.importing.views import cells


def one_column(header, texts):
    return facts_from_grids({"t": [[header, "Row"], *([text, "r"] for text in texts)]})


@pytest.mark.parametrize(
    ("header", "texts", "type_", "numbers", "unit"),
    [
        ("Cost", ["$1,200.50", "($30.00)", "$7"], Type.NUMBER, [1200.5, -30, 7], "$"),
        ("Preis", ["1.200,50 €", "3,5 €"], Type.NUMBER, [1200.5, 3.5], "€"),
        ("Saldo", ["7,20-", "1.300,00"], Type.NUMBER, [-7.2, 1300], None),
        ("Owed", ["8.00 DR", "9.00 CR", "(1,500)"], Type.NUMBER, [-8, 9, -1500], None),
        ("Paid", ["$ (40.00)", "$ -", "- $12"], Type.NUMBER, [-40, 0, -12], "$"),
        ("Net profit", ["(400)", "250"], Type.NUMBER, [-400, 250], None),
        ("Rank then", ["(4)", "2"], Type.NUMBER, [4, 2], None),
        ("Miete", ["1.200 €", "950 €"], Type.NUMBER, [1200, 950], "€"),
        ("Hours", ["7:30", "26:15"], Type.NUMBER, [7.5, 26.25], "h"),
        ("Laps", ["31", "40", "52 approx"], Type.NUMBER, [31, 40, 52], None),
        ("Line", ["1.9", "1.10"], Type.NAME, None, None),
        ("Weight (kg)", ["81.6", "70"], Type.NUMBER, [81.6, 70], "kg"),
        ("Points", ["1987", "2004"], Type.NUMBER, [1987, 2004], None),
        ("Years in post", ["18", "7"], Type.NUMBER, [18, 7], None),
        ("Place", ["3rd", "11th"], Type.NAME, [3, 11], None),
        ("Time", ["1:45.3", "2:01:00"], Type.NAME, [105.3, 7260], None),
        ("Result", ["W 24-14", "L 3-7"], Type.NAME, [24, 3], None),
        ("Viewers", ["2.5 million", "1,200 (est.)"], Type.NAME, [2.5e6, 1200], None),
        ("Fee", ["$5", "€6"], Type.NAME, [5, 6], None),
        ("Raised", ["$1.2M", "$2B", "-$300k"], Type.NAME, [1.2e6, 2e9, -3e5], None),
        ("Bore", ["1 1/2", "2 3/4"], Type.NAME, [1.5, 2.75], None),
        ("Parcel", ["2 kg", "3 kg", "500 g"], Type.NAME, [2, 3, 0.5], "kg"),
        ("Wait", ["1h 30m", "45m"], Type.NAME, [90, 45], "min"),
        ("Version", ["4.10", "18.04"], Type.NAME, None, None),
        ("Order ID", ["2001", "2002"], Type.NAME, None, None),
        ("Invoice", ["5001", "5002", "5003"], Type.NAME, [5001, 5002, 5003], None),
        ("Tag", ["LT-0101", "SP26-3300"], Type.NAME, None, None),
        ("Branch", ["00123", "04410"], Type.NAME, None, None),
        ("Remote", ["Yes", "no"], Type.FLAG, [1, 0], None),
        ("Year", ["1987", "2004"], Type.TIME, None, None),
        ("Notes", ["Left early", "3 warnings"], Type.TEXT, None, None),
    ],
)
def test_a_column_is_typed_by_its_cells_and_header(header, texts, type_, numbers, unit):
    facts = one_column(header, texts)
    column = facts.tables[0].columns[0]
    assert (column.type, column.unit, cells(facts, header)) == (type_, unit, texts)
    assert (None if column.numbers is None else column.numbers.tolist()) == numbers


@pytest.mark.parametrize("missing", ["NA", "NULL", "-", "#REF!", "#SPILL!", "n/a"])
def test_a_stand_in_for_no_value_is_blank(missing):
    assert cells(one_column("Team", ["Otters", missing]), "Team") == ["Otters", None]
    amounts = one_column("Pay", ["10", missing]).tables[0].columns[0]
    assert amounts.type is Type.NUMBER and math.isnan(amounts.numbers[1])


def test_one_column_shows_the_decimal_comma_of_all(read):
    facts, report = read("Ware;Preis;Menge\nTee;3,50;1.200\nMehl;0,90;2.000\n")
    assert facts.tables[0].columns[2].numbers.tolist() == [1200, 2000]
    assert "numbers have a decimal comma" in report.text()


def test_a_word_among_numbers_is_reported_and_counts_for_nothing(read):
    facts, report = read("Job,Cost\n" + "".join(f"J{n},{n}\n" for n in range(1, 12)) + "Roof,tbc\n")
    assert (np.nansum(facts.tables[0].columns[1].numbers), report.rows("Not a number")) == (66, [13])


@pytest.mark.parametrize("other", ["ACME  inc", "Acme Inc.", "Ａｃｍｅ Inc"])
def test_a_name_has_its_commonest_spelling(other):
    assert cells(one_column("Firm", ["Acme Inc", other, "Acme Inc"]), "Firm") == ["Acme Inc"] * 3


def test_namibia_is_a_country():
    assert cells(one_column("Country", ["ZA", "NA"]), "Country") == ["ZA", "NA"]


@pytest.mark.parametrize(
    ("texts", "lists"),
    [
        (["Ada King; Bo Li", "Cy Orr"], {"Ada King; Bo Li": ["Ada King", "Bo Li"]}),
        (["Ada King and Bo Li", "Bo Li"], {"Ada King and Bo Li": ["Ada King", "Bo Li"]}),
        (["Red, Blue", "Red", "Blue"], {"Red, Blue": ["Red", "Blue"]}),
        (["Armstrong, Neil A.", "Collins, Michael", "Van Hoften, James Douglas"], {}),
        (["Trinidad and Tobago", "Peru"], {}),
        (["Marsh & Marsh", "Marsh"], {}),
        (["Bo Li, Jr.", "Bo Li"], {}),
        (["Minister of Trade & Heavy Industry", "Minister of Trade"], {}),
        (
            ["Head of Sales", "Head of Sales, Brand and Press", "Head of Sales and Clerk", "Clerk"],
            {"Head of Sales and Clerk": ["Head of Sales", "Clerk"]},
        ),
    ],
)
def test_a_cell_may_list_names(texts, lists):
    facts = one_column("Holder", texts)
    assert {facts.labels[k]: [facts.labels[m] for m in v] for k, v in facts.members.items()} == lists


def test_ids_of_people_keep_namesakes_apart_and_ids_of_rows_do_not(read):
    rows = "7,Jo Park,Sales\n8,Jo Park,Legal\n9,Al Ray,Legal\n"
    facts, report = read("Staff No,Name,Team\n" + rows)
    assert [facts.entity_ids[e] for e in facts.entities_labelled("Jo Park")] == ["Jo Park (7)", "Jo Park (8)"]
    assert (cells(facts, "Staff No"), facts.tables[0].subject) == (["7", "8", "9"], 1)
    assert report.rows("Namesakes") == [2, 3]
    assert len(read("Order ID,Name,Team\n" + rows)[0].entities_labelled("Jo Park")) == 1


def test_a_label_beats_its_id_as_the_name(read):
    facts, _ = read("item,itemLabel,year\nQ1,Ada,2001\nQ2,Ada,2002\nQ3,Bo,2003\n")
    assert (facts.tables[0].subject, len(facts.entities_labelled("Ada"))) == (1, 2)


def test_a_first_and_a_last_name_also_make_a_whole_one(read):
    facts, _ = read("First name,Last name,Role\nAda,King,CTO\n")
    table = facts.tables[0]
    assert (cells(facts, "Name"), table.columns[table.subject].name, len(table.columns)) == (
        ["Ada King"],
        "Name",
        4,
    )


def test_totals_are_left_out_but_not_a_firm_of_that_name(read):
    gas, oil = "Total,Gas,2001,5\nSubtotal,Gas,,5\n", "Acme,Oil,2002,6\nBolt,Oil,2002,1\n"
    facts, report = read(f"Firm,Deal,Year,Sum\n{gas}{oil}Grand total,,,12\n")
    assert (cells(facts, "Firm"), report.rows("Totals")) == (["Total", "Acme", "Bolt"], [3, 6])


def test_a_wide_row_keeps_its_id_when_it_moves_and_twins_are_both_kept():
    header, one, other = ["Buyer", "Qty"], ["Ada", "2"], ["Bo", "3"]
    first = facts_from_grids({"a": [header, one, other, other]}).tables[0].keys.tolist()
    moved = facts_from_grids({"b": [row[::-1] for row in (header, other, one)]}).tables[0].keys.tolist()
    assert len(set(first)) == 3 and moved == first[1::-1]


def test_aliases_name_columns_and_tables():
    table = facts_from_grids(
        {"pay": [["Name", "Gross"], ["Ada", "2"]]}, [("gross", "wage"), ("Pay", "payroll")]
    ).tables[0]
    assert (table.synonyms, table.columns[1].synonyms) == (("payroll",), ("wage",))


def test_totals_for_each_year_and_an_average_are_left_out(read):
    rows = "Oak,2001,4\nAsh,2001,5\nTotal,2001,9\nOak,2002,1\nAsh,2002,2\nTotal,2002,3\nAverage,,3\n"
    assert cells(read("Tree,Year,Felled\n" + rows)[0], "Tree") == ["Oak", "Ash"] * 2


def test_sums_without_a_label_are_left_out_but_not_a_row_without_a_name(read):
    facts, report = read("Tree,Wood,Felled\nOak,East,4\nAsh,East,5\n,,9\nElm,West,1\n,,7\nYew,West,2\n,,12\n")
    assert (cells(facts, "Felled"), report.rows("Totals")) == (["4", "5", "1", "7", "2"], [4, 8])


def test_a_withheld_figure_leaves_a_column_of_numbers():
    assert one_column("Herds", ["12", "[c]", "*", ":"]).tables[0].columns[0].type is Type.NUMBER


def test_in_a_family_tree_ids_keep_namesakes_apart_and_a_place_is_one_name(read):
    facts, _ = read(
        'ID,Given,Surname,Born,Birthplace\nP1,Jo,Orr,1801,"Tain, Ross, Scotland"\nP2,Jo,Orr,1830,Scotland\n'
    )
    assert (len(facts.entities_labelled("Jo Orr")), facts.members) == (2, {})


@pytest.mark.parametrize(
    ("texts", "said", "numbers"),
    [
        (["101", "102"], Type.NAME, None),
        (["1999", "2004"], Type.NUMBER, [1999, 2004]),
        (["4", "5", "ask Bo"], Type.NUMBER, [4, 5, math.nan]),
        (["1", "0"], Type.FLAG, [1, 0]),
        (["red", "blue"], Type.TEXT, None),
        (["1066", "1215"], Type.TIME, None),
    ],
)
def test_a_columns_type_can_be_said(read, texts, said, numbers):
    content = "Name,Value\n" + "".join(f"n{row},{text}\n" for row, text in enumerate(texts))
    assert read(content)[0].tables[0].columns[1].type is not said
    column = read(content, types={"value": said})[0].tables[0].columns[1]
    assert column.type is said
    assert (
        column.numbers is None if numbers is None else np.array_equal(column.numbers, numbers, equal_nan=True)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": {"Name": Type.NUMBER}}, "'Name' cannot have the type number: .* Its cells: 'Ada', 'Bo'"),
        ({"types": {"Fee": Type.NUMBER}}, "with at most one unit"),
        ({"types": {"Fee": Type.FLAG}}, "each cell must be yes or no"),
        ({"types": {"Seen": Type.NAME}, "date": "Seen"}, "as it dates its rows"),
        ({"types": {"Cost": Type.NUMBER}}, "No column is called 'Cost'"),
    ],
)
def test_a_type_that_cannot_be_is_refused(read, options, message):
    with pytest.raises(InputError, match=message):
        read("Name,Fee,Seen\nAda,$5,2012\nBo,€6,2013\n", **options)
