import gzip
import random

import pytest

from app.errors import InputError
from app.tables.building import facts_from_triples, read_facts
from app.tables.identity import fact_id
from app.tables.table import Kind
from tests.importing.views import HEADER, PLAIN, cells, intervals, triples


def test_ids_are_those_of_the_first_release():
    rows = [("Ada", "chair of", "Acme", "2001-03-04", "2009-06"), ("Bo", "chair of", "Acme", "2009", "")]
    assert [*map(fact_id, facts_from_triples(rows).tables[0].keys.tolist())] == [
        "fe0c774f49df150c4",
        "fc261fd5bd31ee018",
    ]


def test_shifts_of_one_day_are_different_facts():
    rows = [
        ("Ada", "on call for", "Web", f"2024-03-01 {hour}:00", f"2024-03-01 {hour}:45") for hour in (8, 9)
    ]
    assert len(set(facts_from_triples(rows).tables[0].keys.tolist())) == 2


def test_further_columns_follow_the_subject_and_the_object(read):
    facts, _ = read("id,source,type,target,start,end,stake\n1,Ada,OWNS,Acme,2001,,40%\n")
    assert triples(facts) == [("Ada", "OWNS", "Acme", "2001", "on")]
    assert [column.name for column in facts.tables[0].columns] == ["subject", "object", "id", "stake"]


def test_a_ledger_with_an_action_column_stays_one_table(read):
    facts, _ = read("Date,Crop,Action,Barn,Sacks\n2020-01-02,Oats,STORE,East,12\n2020-01-09,Rye,SELL,West,5")
    assert [len(table.columns) for table in facts.tables] == [5]


def test_flags_name_the_columns(read):
    facts, _ = read(
        "A,B,C,D,E\nAcme,Chair,Ada,2000,2001\n", subject="c", relation="2", objects=("A",), start="E"
    )
    assert triples(facts) == [("Ada", "Chair", "Acme", "2001", "on")]
    with pytest.raises(InputError, match="No column is called 'When'"):
        read(PLAIN, date="When")


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("2001", "", ("2001", "on")),
        ("2001-02", "present", ("2001-02", "on")),
        ("2001", "?", ("2001", "?")),
        ("", "2001", ("?", "2001")),
        ("", "", ("?", "?")),
        ("2001-06-01", "2001", ("2001-06-01", "2001")),
    ],
)
def test_an_end_is_dated_ongoing_or_unknown(start, end, expected):
    assert intervals(facts_from_triples([("Ada", "chair of", "Acme", start, end)]).tables[0]) == [expected]


def test_every_changed_or_dropped_row_is_reported(read):
    rows = [
        "Ada,r,X,2001,2003",
        "ADA ,r,X,2001,2003",
        "Ada,r,Y,2005,2004",
        "Ada,r,Z,2013-02-30,2014",
        "Bo,r,,2001,",
        "King, Ada,r,X,2001,2002",
    ]
    facts, report = read(HEADER + "\n".join(rows))
    assert triples(facts) == [
        ("Ada", "r", "X", "2001", "2003"),
        ("Ada", "r", "Y", "?", "?"),
        ("Ada", "r", "Z", "?", "2014"),
    ]
    found = (
        "usual spelling",
        "Duplicate",
        "Reversed",
        "Unreadable date in 'start'",
        "No subject",
        "More cells",
    )
    assert [report.rows(words) for words in found] == [[3], [3], [4], [5], [6], [7]]


def test_kinds_are_inferred_and_can_be_overridden(read):
    rows = ["A,cut,X,2001,2001", "B,cut,X,2002,", "A,won,X,2003,", "A,leads,X,2004,"]
    facts, _ = read(HEADER + "\n".join(rows))
    assert {t.name: t.kind for t in facts.tables} == {"cut": "event", "won": "event", "leads": "state"}
    assert ("B", "cut", "X", "2002", "2002") in triples(facts)
    facts, _ = read(HEADER + "\n".join(rows), events=("Leads",))
    assert ("A", "leads", "X", "2004", "2004") in triples(facts)
    with pytest.raises(InputError, match="--state names 'led'"):
        read(HEADER + "\n".join(rows), states=("led",))


def test_the_order_of_rows_changes_only_their_numbers():
    rows = [
        (name, "r", f"O{n % 3}", str(2000 + n), "") for n, name in enumerate(["ada", "Ada", "Bo", "Cy"] * 3)
    ]
    first, second = facts_from_triples(rows), facts_from_triples(random.Random(0).sample(rows, len(rows)))
    assert sorted(triples(first)) == sorted(triples(second))
    assert sorted(first.tables[0].keys) == sorted(second.tables[0].keys)
    assert first.labels[0] == "Ada"


def test_aliases_name_entities_and_relations(read, tmp_path):
    (tmp_path / "aliases.csv").write_text("name,alias\nacme,ACM\nchair of,runs\nNobody,N\n")
    facts, report = read(PLAIN, aliases=tmp_path / "aliases.csv")
    assert (facts.aliases, facts.tables[0].synonyms) == ([(facts.entity_number("Acme"), "ACM")], ("runs",))
    assert report.rows("Aliases file") == [4]


def test_cronquestions_keeps_ids_namesakes_and_labels_without_facts(tmp_path):
    (tmp_path / "kg").mkdir()
    (tmp_path / "kg/full.txt").write_text("Q1\tP39\tQ3\t17\t1012\nQ2\tP39\tQ3\t-44\t17\n")
    (tmp_path / "kg/wd_id2entity_text.txt").write_text('Q1\tAda\nQ2\tAda\nQ3\t"Salt" Warden\nQ4\t\n')
    (tmp_path / "kg/wd_id2relation_text.txt").write_text("P39\tposition held\nP1\tunused\n")
    facts, _ = read_facts(tmp_path)
    assert (facts.entity_ids, facts.labels) == (
        ["Q1", "Q2", "Q3", "Q4"],
        ["Ada", "Ada", '"Salt" Warden', "Q4"],
    )
    assert [fact[3:] for fact in triples(facts)] == [("0017", "1012"), ("-0044", "0017")]
    assert [table.relation_id for table in facts.tables] == ["P39"]


@pytest.mark.parametrize("written", ['Al_"Jack"_Bo', '"Al_""Jack""_Bo"'])
def test_multitq_names_lose_their_underscores_and_csv_quotes(tmp_path, written):
    (tmp_path / "full.txt.gz").write_bytes(
        gzip.compress(f"{written}\tMake_a_visit\tPeru\t2005-01-02\n".encode())
    )
    facts, _ = read_facts(tmp_path)
    assert triples(facts) == [('Al "Jack" Bo', "Make a visit", "Peru", "2005-01-02", "2005-01-02")]
    assert (facts.entity_ids[0], facts.tables[0].kind) == ('Al "Jack" Bo', Kind.EVENT)


def test_an_id_column_keeps_namesakes_apart(read):
    facts, _ = read("subject_id," + HEADER + "p1,Ada,r,X,2001,\np2,Ada,r,X,2001,\n")
    assert (cells(facts, "subject"), len(facts.entities_labelled("ada"))) == (["Ada", "Ada"], 2)
