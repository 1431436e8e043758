import datetime
import gzip
import json
import random

import polars as pl
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.errors import InputError
from app.tables.building import Options, graph_from_rows, read_graph
from app.embeddings.graph import Kind, interval_of
from app.tables.importing import cells
from app.tables.time import ONGOING, UNKNOWN, Period

HEADER = "subject,relation,object,start,end\n"
PLAIN = HEADER + "Zoë Núñez,chair of,Acme,2001-03-04,2009-06-15\nBo,chair of,Acme,2009-06-15,\n"
FACTS = [
    ("Bo", "chair of", "Acme", "2009-06-15", None),
    ("Zoë Núñez", "chair of", "Acme", "2001-03-04", "2009-06-15"),
]


def facts(graph):
    return [tuple(graph.describe_fact(number).values())[2:] for number in graph.fact_numbers()]


def source_rows(graph):
    return [graph.describe_fact(number)["source_row"] for number in graph.fact_numbers()]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_graph(tmp_path / name, Options(**options))

    return read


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
        *(PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert facts(read(content)[0]) == FACTS


def test_utf_8_is_never_taken_for_another_encoding(read):
    names = ["51 ℃ µm №", "ÉÉÉ", "Деми", "爵剿褐瞪", "€5 Club"]
    for subject in names:
        for object_ in names:
            assert facts(read(f"{HEADER}{subject},r,{object_},2001,\n")[0])[0][:3] == (subject, "r", object_)


def test_another_encoding_can_be_named(read):
    graph, _ = read(PLAIN.replace("Zoë Núñez", "Деми").encode("cp1251"), encoding="cp1251")
    assert "Деми" in graph.labels


def test_json_lines_and_parquet_hold_the_same_facts(read, tmp_path):
    table = pl.read_csv(PLAIN.encode(), try_parse_dates=True)
    table.write_parquet(tmp_path / "table.parquet")
    lines = "\n\n".join(
        json.dumps({k: str(v) for k, v in row.items() if v}) for row in table.to_dicts()[::-1]
    )
    graph, _ = read(lines, "table.jsonl")
    assert (facts(graph), source_rows(graph)) == (FACTS, [1, 3])
    assert facts(read_graph(tmp_path / "table.parquet")[0]) == FACTS


def test_a_workbook_keeps_its_row_numbers_and_dates(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("Cover").write("A1", "Confidential")
        sheet = book.add_worksheet("Board")
        sheet.write("B3", "The board")
        sheet.write_row("B5", ["Name", "Role", "From", "To"])
        sheet.write_row("B6", ["Ada", "Chair", datetime.date(2001, 3, 4), 2009])
        sheet.write_row("B8", ["Bo", "Chair", "June 2009", "present"])
    graph, report = read_graph(tmp_path / "book.xlsx")
    assert facts(graph) == [
        ("Ada", "Role", "Chair", "2001-03-04", "2009"),
        ("Bo", "Role", "Chair", "2009-06", None),
    ]
    assert source_rows(graph) == [6, 8]
    assert "not read: 'Cover'" in report.text()


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    graph, report = read(f'Our board\n\n{HEADER}"Ada\nKing",r,X,2001,\n,,,,\n\n{HEADER}Bo,r,X,2002,\n')
    assert source_rows(graph) == [4, 8]
    assert (report.rows("Above the header"), report.rows("header again")) == ([1], [7])


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Name,Job,Team,Salary,Notes,From,To\nAda,CTO,Tools,52000,hi,2001,2003\nBo,CFO,,61000,,2002,",
            [
                ("Ada", "Job", "CTO", "2001", "2003"),
                ("Ada", "Team", "Tools", "2001", "2003"),
                ("Bo", "Job", "CFO", "2002", None),
            ],
        ),
        ("Year,Category,Winner\n1994,Poetry,Ada", [("Ada", "Category", "Poetry", "1994", "1994")]),
        (
            "Season,Champion\n2010-11,Ajax\n2011-12,PSV",
            [("Ajax", "Champion", "table", "2010", "2011"), ("PSV", "Champion", "table", "2011", "2012")],
        ),
        ("Mayor,Took office,Left office\nAda,1861,1865", [("Ada", "Mayor", "Mayor", "1861", "1865")]),
        (
            "Firm,CEO,Tenure\nAcme,Ada,1999–2004\nAcme,Bo,2004 to present\nAcme,Cy,1998",
            [
                ("Acme", "CEO", "Ada", "1999", "2004"),
                ("Acme", "CEO", "Bo", "2004", None),
                ("Acme", "CEO", "Cy", "1998", "1998"),
            ],
        ),
        (
            "First name,Last name,DOB,Role,Hired\nAda,King,1980,CTO,2010",
            [("Ada King", "Role", "CTO", "2010", None)],
        ),
        ("Player,From,Date\nAda,Ajax,1 Sep 2013", [("Ada", "From", "Ajax", "2013-09-01", "2013-09-01")]),
        (
            "Year,Month,Day,Firm,Product\n2007,6,29,Acme,Anvil",
            [("Acme", "Product", "Anvil", "2007-06-29", "2007-06-29")],
        ),
        (
            "Tenant,Property,From,To\nAda,Mill House,2001,2004",
            [("Ada", "Property", "Mill House", "2001", "2004")],
        ),
        ("Teacher,Subject,From,To\nAda,Maths,2001,2004", [("Ada", "Subject", "Maths", "2001", "2004")]),
        ("id,source,type,target,start,end\n1,Ada,OWNS,Acme,2001,", [("Ada", "OWNS", "Acme", "2001", None)]),
    ],
)
def test_users_own_columns_are_mapped(read, table, expected):
    assert facts(read(table)[0]) == expected


def test_an_unsafe_guess_asks_for_flags_and_the_flags_settle_it(read):
    table = "Role,Holder of it,Start,Contract start,End\nChair,Ada,2001,2000,2003\n"
    with pytest.raises(InputError, match=r"The start could be 'Start' or 'Contract start'.*--start"):
        read(table)
    graph, report = read(table, start="contract START", subject="2")
    assert facts(graph) == [("Ada", "Role", "Chair", "2000", "2003")]
    assert "'Start': not used" in report.text()


def test_day_or_month_first_is_asked_for_when_the_file_does_not_settle_it(read):
    table = HEADER + "Ada,r,X,03/04/2012,\n"
    with pytest.raises(InputError, match=r"'03/04/2012' in row 2.*--day-first or --month-first"):
        read(table)
    with pytest.raises(InputError, match=r"'13/04/2012' in row 3 has the day first and '04/14/2012'"):
        read(table + "Bo,r,X,13/04/2012,04/14/2012\n")
    assert [facts(read(table, day_first=first)[0])[0][3] for first in (True, False)] == [
        "2012-04-03",
        "2012-03-04",
    ]


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("2001", "", (Period.of(2001), ONGOING)),
        ("2001-02", "present", (Period.of(2001, 2), ONGOING)),
        ("2001", "?", (Period.of(2001), UNKNOWN)),
        ("", "2001", (UNKNOWN, Period.of(2001))),
        ("", "", (UNKNOWN, UNKNOWN)),
        ("2001-06-01", "2001", (Period.of(2001, 6, 1), Period.of(2001))),
    ],
)
def test_an_end_is_dated_ongoing_or_unknown(start, end, expected):
    assert interval_of(graph_from_rows([("Ada", "chair of", "Acme", start, end)]).fact(0)) == expected


def test_every_changed_or_dropped_row_is_reported(read):
    rows = [
        "Ada,r,X,2001,2003",
        "ADA ,r,X,2001,2003",
        "Ada,r,Y,2005,2004",
        "Ada,r,Z,2013-02-30,2014",
        "Bo,r,,2001,",
        "King, Ada,r,X,2001,2002",
    ]
    graph, report = read(HEADER + "\n".join(rows))
    assert facts(graph) == [
        ("Ada", "r", "X", "2001", "2003"),
        ("Ada", "r", "Y", None, None),
        ("Ada", "r", "Z", None, "2014"),
    ]
    found = ("usual spelling", "Duplicate", "Reversed", "Unreadable start", "No subject", "More cells")
    assert [report.rows(words) for words in found] == [[3], [3], [4], [5], [6], [7]]


def test_kinds_are_inferred_and_can_be_overridden(read):
    rows = ["A,cut,X,2001,2001", "B,cut,X,2002,", "A,won,X,2003,", "A,leads,X,2004,"]
    graph, _ = read(HEADER + "\n".join(rows))
    assert {r.label: r.kind for r in graph.relations} == {"cut": "event", "won": "event", "leads": "state"}
    assert ("B", "cut", "X", "2002", "2002") in facts(graph)
    graph, _ = read(HEADER + "\n".join(rows), events=("Leads",))
    assert ("A", "leads", "X", "2004", "2004") in facts(graph)
    with pytest.raises(InputError, match="--state names 'led'"):
        read(HEADER + "\n".join(rows), states=("led",))


def test_two_way_is_the_share_of_entities_on_both_sides():
    graph = graph_from_rows([(a, r, b, "2001", "") for a, r, b in ("AmB", "BmA", "AmC", "CmD", "AwX")])
    assert [relation.two_way for relation in graph.relations] == [0.75, 0.0]


def test_the_order_of_rows_changes_only_their_numbers():
    rows = [
        (name, "r", f"O{n % 3}", str(2000 + n), "") for n, name in enumerate(["ada", "Ada", "Bo", "Cy"] * 3)
    ]
    first, second = graph_from_rows(rows), graph_from_rows(random.Random(0).sample(rows, len(rows)))
    assert facts(first) == facts(second)
    assert first.keys.tolist() == second.keys.tolist()
    assert first.labels[0] == "Ada"


def test_aliases_name_entities_and_relations(read, tmp_path):
    (tmp_path / "aliases.csv").write_text("name,alias\nacme,ACM\nchair of,runs\nNobody,N\n")
    graph, report = read(PLAIN, aliases=tmp_path / "aliases.csv")
    assert (graph.aliases, graph.relations[0].synonyms) == ([(graph.entity_number("Acme"), "ACM")], ("runs",))
    assert report.rows("Aliases file") == [4]


def test_cronquestions_keeps_ids_namesakes_and_labels_without_facts(tmp_path):
    (tmp_path / "kg").mkdir()
    (tmp_path / "kg/full.txt").write_text("Q1\tP39\tQ3\t17\t1012\nQ2\tP39\tQ3\t-44\t17\n")
    (tmp_path / "kg/wd_id2entity_text.txt").write_text('Q1\tAda\nQ2\tAda\nQ3\t"Salt" Warden\nQ4\t\n')
    (tmp_path / "kg/wd_id2relation_text.txt").write_text("P39\tposition held\nP1\tunused\n")
    graph, _ = read_graph(tmp_path)
    assert (graph.entity_ids, graph.labels) == (
        ["Q1", "Q2", "Q3", "Q4"],
        ["Ada", "Ada", '"Salt" Warden', "Q4"],
    )
    assert [fact[3:] for fact in facts(graph)] == [("0017", "1012"), ("-0044", "0017")]
    assert [relation.id for relation in graph.relations] == ["P39"]


@pytest.mark.parametrize("written", ['Al_"Jack"_Bo', '"Al_""Jack""_Bo"'])
def test_multitq_names_lose_their_underscores_and_csv_quotes(tmp_path, written):
    (tmp_path / "full.txt.gz").write_bytes(
        gzip.compress(f"{written}\tMake_a_visit\tPeru\t2005-01-02\n".encode())
    )
    graph, _ = read_graph(tmp_path)
    assert facts(graph) == [('Al "Jack" Bo', "Make a visit", "Peru", "2005-01-02", "2005-01-02")]
    assert (graph.entity_ids[0], graph.relations[0].kind) == ('Al "Jack" Bo', Kind.EVENT)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows of facts"),
        (HEADER + '"Ada,r,X,2001,\nBo,r,X,2002,\n', "row 2"),
        ("Name,Role\nAda,Chair\n", "No column holds dates"),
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
    monkeypatch.setattr(cells, "MOST_ROWS", 1)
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
def test_any_file_gives_a_sound_graph_or_a_message(read, content):
    try:
        graph, report = read(content)
    except InputError:
        return
    assert report.text()
    for number in graph.fact_numbers():
        start, end = interval_of(graph.fact(number))
        assert start != ONGOING and start.first <= end.last
        assert graph.fact_number(graph.describe_fact(number)["id"]) == number
