import datetime
import gzip
import json

import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.errors import InputError
from app.tables.building import read_facts
from app.tables.importing import frames
from app.tables.time import ONGOING, Interval
from tests.importing.views import FACTS, HEADER, PLAIN, cells, intervals, triples


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " | "),
        PLAIN.replace("\n", "\r"),
        "sep=;\r\n" + PLAIN.replace(",", ";"),
        PLAIN.removeprefix(HEADER),
        PLAIN.replace(HEADER, "Who,Does,What,Valid From,validTo\n"),
        PLAIN.replace("2001-03-04", "04/03/2001").replace("2009-06-15", "15/06/2009"),
        PLAIN.replace("2001-03-04", "3/4/2001").replace("2009-06-15", "6/15/2009"),
        PLAIN.replace("2001-03-04", "36954").replace(",\n", ",Present\n"),
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16")),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert triples(read(content)[0]) == FACTS


def test_utf_8_is_never_taken_for_another_encoding(read):
    names = ["51 ℃ µm №", "ÉÉÉ", "Деми", "爵剿褐瞪", "€5 Club"]
    for subject in names:
        for object_ in names:
            assert triples(read(f"{HEADER}{subject},r,{object_},2001,\n")[0])[0][:3] == (
                subject,
                "r",
                object_,
            )


def test_an_encoding_can_be_named_where_too_few_letters_show_it(read):
    assert triples(read(PLAIN.encode("cp1252"), encoding="cp1252")[0]) == FACTS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["François Côté", "Renée Müller"]),
        ("cp1250", ["Łukasz Wałęsa", "Małgorzata Dąbrowska", "Paweł Żak"]),
        ("cp1254", ["Ayşe Yılmaz", "İbrahim Doğan", "Gül Çelik"]),
        ("cp1251", ["Ольга Кузнецова", "Сергей Морозов"]),
        ("cp1253", ["Νίκος Δήμου", "Ελένη Βλάχου"]),
        ("shift_jis", ["山田太郎", "佐藤さくら"]),
        ("mac_roman", ["François Côté", "Renée Müller"]),
    ],
)
def test_an_encoding_is_detected_and_shown_with_a_sample(read, encoding, names):
    facts, report = read(("Name,Year\n" + "".join(f"{name},2001\n" for name in names)).encode(encoding))
    assert cells(facts, "Name") == names
    assert f"giving {names[0].split()[0]}" in report.text()


def test_json_lines_and_parquet_hold_the_same_facts(read, tmp_path):
    table = pl.read_csv(PLAIN.encode(), try_parse_dates=True)
    table.with_columns(photo=pl.lit(b"\xff\xfe")).write_parquet(tmp_path / "table.parquet")
    lines = "\n\n".join(json.dumps({k: str(v) for k, v in row.items() if v}) for row in table.to_dicts())
    facts, _ = read(lines, "table.jsonl")
    assert (triples(facts), facts.tables[0].source_rows.tolist()) == (FACTS, [1, 3])
    facts, report = read_facts(tmp_path / "table.parquet")
    assert triples(facts) == FACTS
    assert "'photo' is left out" in report.text()


@pytest.mark.parametrize(
    "content",
    [
        {"Ada": {"joined": "2001", "desk": {"floor": "Attic"}}, "Bo": {"joined": "2003"}},
        {
            "count": 2,
            "data": [{"name": "Ada", "joined": 2001, "desk floor": "Attic"}, {"name": "Bo", "joined": 2003}],
        },
    ],
)
def test_a_json_object_is_a_table(read, content):
    facts, _ = read(json.dumps(content, indent=1), "staff.json")
    assert (cells(facts, "name"), cells(facts, "desk floor")) == (["Ada", "Bo"], ["Attic", None])
    assert intervals(facts.tables[0]) == [("2001", "on"), ("2003", "on")]


@pytest.mark.parametrize(
    "content",
    [
        [["name", "start"], ["Ada", 2001], ["Bo", 2003]],
        {"meta": {"page": 1}, "reply": {"staff": {"Ada": {"start": 2001}, "Bo": {"start": 2003}}}},
        [{"name": "Ada", "posts": [{"start": 2001}]}, {"name": "Bo", "posts": [{"start": 2003}]}],
        {
            "head": {"vars": ["name", "start"]},
            "results": {
                "bindings": [
                    {"name": {"type": "literal", "value": name}, "start": {"type": "literal", "value": year}}
                    for name, year in (("Ada", "2001"), ("Bo", "2003"))
                ]
            },
        },
    ],
    ids=["rows", "wrapped", "terms", "sparql"],
)
def test_json_is_a_table_however_it_is_nested(read, content):
    facts, _ = read(json.dumps(content), "staff.json")
    assert cells(facts, "name") == ["Ada", "Bo"]
    assert intervals(facts.tables[0]) == [("2001", "on"), ("2003", "on")]


def test_a_list_of_json_objects_is_a_list_of_names(read):
    facts, _ = read(json.dumps([{"film": "Tide", "cast": [{"name": "Ada"}, {"name": "Bo"}]}]), "films.json")
    assert cells(facts, "cast name") == ["Ada; Bo"]


def test_a_plain_file_is_given_no_encoding(read):
    assert "--encoding" not in read("Name,Year\nAda,2001\n")[1].text()


def test_subheadings_join_the_header_and_a_footer_is_left_out_whole(read):
    facts, report = read(
        "Boat,Charter,\n,From,To\nGull,2001,2002\nTern,2003,2005\n\nFleet list\nPrinted today\n"
    )
    assert intervals(facts.tables[0]) == [("2001", "2002"), ("2003", "2005")]
    assert report.rows("Under the table") == [6, 7]


def test_a_workbook_keeps_its_row_numbers_dates_and_title(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Cover").write("A1", "Confidential")
        sheet = book.add_worksheet("Board")
        sheet.write("B3", "The trustees")
        sheet.write_row("B5", ["Name", "Role", "From", "To"])
        sheet.write_row("B6", ["Ada", "Chair", datetime.date(2001, 3, 4), 2009])
        sheet.write_row("B8", ["Bo", "Chair", "June 2009", "present"])
    facts, report = read_facts(tmp_path / "book.xlsx")
    (table,) = facts.tables
    assert intervals(table) == [("2001-03-04", "2009"), ("2009-06", "on")]
    assert cells(facts, "From") == ["2001-03-04", "June 2009"]
    assert (table.name, table.about, table.source_rows.tolist()) == (
        "Board",
        "book. Board. The trustees",
        [6, 8],
    )
    assert "not read: 'Cover'" in report.text()


def test_merged_cells_fill_their_rows_and_like_sheets_are_one_table(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "lets.xlsx") as book:
        north, south, owners = (book.add_worksheet(name) for name in ("North", "South", "Owners"))
        north.write_row("C2", ["House", "Tenant", "Year"])
        north.merge_range("C3:C4", "Mill")
        north.write_row("D3", ["Ada", 2001])
        north.write_row("D4", ["Bo", 2002])
        south.write_row("A1", ["Year", "tenant", "House"])
        south.write_row("A2", [2003, "Cy", "Dock"])
        owners.write_row("A1", ["House", "Owner"])
        owners.write_row("A2", ["mill", "Di"])
    facts, _ = read_facts(tmp_path / "lets.xlsx")
    assert [table.name for table in facts.tables] == ["lets", "Owners"]
    assert (cells(facts, "House"), cells(facts, "Tenant")) == (["Mill", "Mill", "Dock"], ["Ada", "Bo", "Cy"])
    assert facts.degree(facts.entity_number("Mill")) == 3


def test_a_workbook_gives_percentages_and_long_hours_as_it_shows_them(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "crews.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Crew", "Done", "Hours"])
        sheet.write_column("A2", ["Red", "Blue"])
        sheet.write_column("B2", [0.07, 1], book.add_format({"num_format": "0%"}))
        sheet.write_column("C2", [7.5 / 24, 37.5 / 24], book.add_format({"num_format": "[h]:mm"}))
    facts, _ = read_facts(tmp_path / "crews.xlsx")
    assert (cells(facts, "Done"), facts.tables[0].columns[2].numbers.tolist()) == (
        ["7%", "100%"],
        [7.5, 37.5],
    )


def test_headers_that_repeat_take_the_one_above_them(read):
    facts, _ = read("Club,Home,,Away,\n,Won,Lost,Won,Lost\nOtters,5,1,2,4\nHares,3,3,1,5\n")
    assert [*facts.tables[0].column_numbers] == ["Club", "Home Won", "Home Lost", "Away Won", "Away Lost"]


def test_headings_between_rows_make_a_column(read):
    rows = "Ada,Cook,2001,5\nBo,Porter,2002,6\n"
    facts, report = read(f"Name,Job,Year,Pay\nKitchen,,,\n{rows}Laundry,,,\n{rows}")
    assert (cells(facts, "Section"), report.rows("Headings")) == (["Kitchen"] * 2 + ["Laundry"] * 2, [2, 5])


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    facts, report = read(f'Our board\n\n{HEADER}"Ada\nKing",r,X,2001,\n,,,,\n\n{HEADER}Bo,r,X,2002,\n')
    assert facts.tables[0].source_rows.tolist() == [4, 8]
    assert (report.rows("Above the header"), report.rows("header again")) == ([1], [7])


@pytest.mark.parametrize(
    "header", ["Country,2019,2020", "Code,Year,Code", "Pays,Valeur,Rang", "Country,Change since 2019,Rank"]
)
def test_the_first_row_is_the_header_though_it_holds_years_or_repeats(read, header):
    facts, _ = read(f"{header}\nPeru,5,7\nChad,6,8\n")
    assert facts.tables[0].source_rows.tolist() == [2, 3]


def test_rules_units_and_footnotes_are_not_facts(read):
    facts, report = read(
        "```\nName,Mass,Year\n,kg,\n---,---,---\nAda,６１,2001\nBo,80,2002\nSource: us\n```\n"
    )
    mass = facts.tables[0].columns[1]
    assert (cells(facts, "Name"), mass.unit, mass.numbers.tolist()) == (["Ada", "Bo"], "kg", [61, 80])
    assert [report.rows(words) for words in ("Units", "Ruled", "Under the table")] == [[3], [4, 8], [7]]


def test_a_huge_note_is_cut_and_refuses_nothing(read):
    facts, report = read(f"Name,Year,Notes\nAda,2001,{'so ' * 70_000}\nBo,2002,fine\n")
    assert (cells(facts, "Name"), report.rows("cut to")) == (["Ada", "Bo"], [2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows of facts"),
        (HEADER + '"Ada,r,X,2001,\nBo,r,X,2002,\n', "row 2"),
        (HEADER + "".join(f"A,r,X,week {n},\n" for n in range(9)), "Most dates cannot be read.*row 2"),
        (b"PK\x03\x04 cut short", "cannot be read as a table"),
        (b"\x1f\x8b cut short", "cannot be read"),
        ('{"subject": "A"}\n[1]\n', "line 2"),
    ],
)
def test_an_unusable_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(frames, "MOST_ROWS", 1)
    with pytest.raises(InputError, match="more than 1 rows"):
        read(PLAIN)


def test_the_report_cannot_steer_a_terminal(read):
    assert "\x1b" not in read(PLAIN + "A,r,X,\x1b]0;title\x07,\n")[1].text()


WORDS = (
    "subject,relation,object,start,end,date,Name,Year,Month,kind,subject_id,From,state,Ada,ada,Acme,2001,1999-02,"
    "03/04/2012,13/04/2012,2010-11,1999–2004,present,?,-,40000,0,'=1,\u200b,,,"
)
CELL = st.sampled_from(WORDS.split(",")) | st.text(max_size=4)
ROWS = st.lists(st.lists(CELL, max_size=6).map(",".join), max_size=5).map("\n".join)
HEADERS = st.sampled_from(["", HEADER, "Name,Role,From,To\n", "Year,Winner\n", "subject_id,kind," + HEADER])


@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.tuples(HEADERS, ROWS).map("".join) | st.binary(max_size=40))
def test_any_file_gives_sound_facts_or_a_message(read, content):
    try:
        facts, report = read(content)
    except InputError:
        return
    assert report.text()
    keys = [key for table in facts.tables for key in table.keys.tolist()]
    assert len(set(keys)) == len(keys)
    for table in facts.tables:
        assert all(len(column.cells) == len(table.times) for column in table.columns)
        for start, end in map(Interval.of, table.times.tolist()):
            assert start != ONGOING and start.first <= end.last


def test_a_stray_quote_spoils_no_other_cell_and_an_open_one_is_named(read):
    facts, _ = read('Name,Club,Year\n"Big" Jim,Otters,2001\n"Lee,\nAnn",Otters,2002\n"Doc" Day,Herons,2003\n')
    assert {"Big Jim", "Doc Day", "Herons"} <= set(facts.labels)
    with pytest.raises(InputError, match=r"row 2: .* must end with one"):
        read('Name,Club,Year\n"Big Jim,Otters,2001\nAnn Lee,Otters,2002\n')
