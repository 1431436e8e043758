import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.errors import InputError
from app.tables.building import Options, build, graph_from_rows, read_graph
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.edits import NewFact, NoSuchFact, add_facts, delete_fact, get_fact, list_facts, patch_fact
from app.tables.storage.exporting import export_aliases, export_facts
from app.embeddings.graph import START_FIRST, interval_of
from app.tables.storage.overlay import with_edits

HEADER = "subject,relation,object,start,end\n"
ADA, BO, DEAL = "Ada,chair of,Acme,2001,2009\n", "Bo,chair of,Acme,2009,\n", "Ada,signed,Deal,2003,2003\n"


@pytest.fixture
def rebuild(tmp_path):
    def rebuild(table=HEADER + ADA + BO + DEAL):
        (tmp_path / "table.csv").write_text(table)
        return build(tmp_path / "table.csv", tmp_path / "model").text()

    return rebuild


@pytest.fixture
def directory(tmp_path, rebuild):
    rebuild()
    return ModelDirectory(tmp_path / "model")


def id_of(directory, **filters):
    (fact,) = list_facts(directory.graph(), **filters).facts
    return fact["id"]


def said(directory):
    graph = ModelDirectory(directory.path).graph()
    return sorted(" ".join(map(str, list(graph.describe_fact(n).values())[2:])) for n in graph.fact_numbers())


def content(graph, number):
    subject, relation, object_, *_ = fact = graph.fact(number)
    names = [(graph.entity_ids[entity], graph.labels[entity]) for entity in (subject, object_)]
    relation = graph.relations[relation]
    return *names, relation.id, relation.label, relation.kind, interval_of(fact)


def test_facts_are_listed_by_filter_and_page(directory):
    def subjects(**filters):
        page = list_facts(directory.graph(), **filters)
        return page.total, [fact["subject"] for fact in page.facts]

    assert subjects(offset=1, limit=1) == (3, ["Ada"])
    assert subjects(entity="acme", at="2015") == (1, ["Bo"])
    assert subjects(subject="Ada", relation="Signed") == (1, ["Ada"])
    assert subjects(subject="Acme") == subjects(relation="owns") == subjects(object="Nobody") == (0, [])


def test_another_worker_takes_up_new_names_without_renumbering(directory):
    worker = ModelDirectory(directory.path)
    old = worker.graph()
    assert with_edits(old, worker.journal) is old
    add_facts(directory, [NewFact("Al", "owns", "ACME", "2020"), NewFact("al", "sued", "Bo", "2021", "2021")])
    new = with_edits(old, worker.journal)
    assert new.labels == [*old.labels, "Al"] and new.version != old.version
    assert [(r.label, r.kind) for r in new.relations[2:]] == [("owns", "state"), ("sued", "event")]
    assert (old.degree(0), new.degree(0), new.degree(new.entity_number("Al"))) == (2, 3, 2)
    assert with_edits(new, worker.journal) is new


def test_a_batch_sent_twice_adds_nothing_more(directory):
    batch = [NewFact("Cy", "signed", "Deal", "2020"), NewFact("Bo", "chair of", "Acme", "2009")]
    first, second = add_facts(directory, batch), add_facts(directory, batch)
    assert (first.added, second.added, first.facts) == (1, 0, second.facts)
    assert [(fact["end"], fact["source_row"]) for fact in first.facts] == [("2020", None), (None, 3)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (NewFact("Cy", "r", "X", "2005", "2004"), r"Fact 2 would end \(2004\) before it starts \(2005\)"),
        (NewFact("Cy", "r", "X", "03/04/2012"), "Fact 2, start.*day or the month first"),
        (NewFact("Cy", "r", "X", "present"), "not a date"),
        (NewFact(" ", "r", "X"), "subject needs a name"),
        (NewFact("Cy", "r", "\ud800"), "not valid Unicode"),
        (NewFact("Cy", "signed", "X", kind="state"), "of the kind event"),
    ],
)
def test_one_bad_fact_stops_the_whole_batch(directory, bad, cause):
    before = said(directory)
    with pytest.raises(InputError, match=cause):
        add_facts(directory, [NewFact("Al", "r", "X", "2001"), bad])
    assert said(directory) == before


def test_a_correction_keeps_the_id_and_the_source_row(directory):
    id = id_of(directory, subject="Bo")
    patch_fact(directory, id, {"end": "2020-05"})
    fact = patch_fact(directory, id, {"subject": "Bob"})
    assert [fact[key] for key in ("id", "source_row", "subject", "end")] == [id, 3, "Bob", "2020-05"]
    assert patch_fact(directory, id, {"end": None})["ongoing"]
    again = add_facts(directory, [NewFact("Bo", "chair of", "Acme", "2009")]).facts[0]
    assert again["id"] != id and get_fact(directory.graph(), id)["subject"] == "Bob"


def test_moving_an_event_moves_both_its_ends(directory):
    assert patch_fact(directory, id_of(directory, object="Deal"), {"start": "2010"})["end"] == "2010"


def test_a_correction_may_not_reverse_dates_or_repeat_a_fact(directory):
    id = id_of(directory, subject="Bo")
    with pytest.raises(InputError, match="before it starts"):
        patch_fact(directory, id, {"end": "2008"})
    with pytest.raises(InputError, match="would repeat"):
        patch_fact(directory, id, {"subject": "Ada", "start": "2001", "end": "2009"})


def test_a_removed_fact_is_gone(directory):
    id = id_of(directory, subject="Bo")
    delete_fact(directory, id)
    assert directory.graph().degree(directory.graph().entity_number("Bo")) == 0
    with pytest.raises(NoSuchFact):
        delete_fact(directory, id)


def test_a_shared_name_must_be_given_by_id(directory, rebuild):
    rebuild("subject_id," + HEADER + "p1," + ADA + "p2," + DEAL)
    with pytest.raises(InputError, match="ids: p1, p2"):
        add_facts(directory, [NewFact("Ada", "r", "X")])
    assert add_facts(directory, [NewFact("p2", "r", "X")]).facts[0]["subject"] == "Ada"


def test_edits_hold_for_a_new_build_whose_rows_have_moved(directory, rebuild):
    closed = patch_fact(directory, id_of(directory, subject="Bo"), {"end": "2020"})
    delete_fact(directory, id_of(directory, object="Deal"))
    add_facts(directory, [NewFact("Cy", "chair of", "Acme", "2020")])
    report = rebuild(HEADER + "Al,r,X,1990,1991\n" + DEAL + ADA + BO.replace("Bo", "BO"))
    assert said(directory) == [
        "Ada chair of Acme 2001 2009",
        "Al r X 1990 1991",
        "BO chair of Acme 2009 2020",
        "Cy chair of Acme 2020 None",
    ]
    assert get_fact(directory.graph(), closed["id"])["source_row"] == 5
    assert "(row 3): Ada, signed, Deal" in report


def test_a_build_reports_edits_whose_facts_have_left_the_source(directory, rebuild):
    patch_fact(directory, id_of(directory, subject="Bo"), {"end": "2020"})
    delete_fact(directory, id_of(directory, object="Deal"))
    report = rebuild(HEADER + ADA)
    assert "removal no longer applies, as the source lacks its fact: Ada, signed, Deal" in report
    assert "A correction stands" in report and "Bo chair of Acme 2009 2020" in said(directory)


def test_building_from_an_export_repeats_no_fact(directory, tmp_path):
    id = patch_fact(directory, id_of(directory, subject="Bo"), {"end": "2020"})["id"]
    add_facts(directory, [NewFact("Cy", "chair of", "Acme", "2020")])
    before = said(directory)
    export_facts(directory.graph(), tmp_path / "out.csv")
    build(tmp_path / "out.csv", directory.path)
    assert said(directory) == before
    delete_fact(directory, id)
    assert len(said(directory)) == len(before) - 1


def test_writers_and_a_build_at_once_lose_nothing(directory, rebuild):
    def write(worker):
        own = ModelDirectory(directory.path)
        return sum(add_facts(own, [NewFact(f"P{worker % 2}-{n}", "r", "X", "2001")]).added for n in range(8))

    with ThreadPoolExecutor(4) as pool:
        added = pool.map(write, range(4))
        rebuild(HEADER + ADA)
    assert (sum(added), len(said(directory))) == (16, 17)


def test_a_journal_restored_from_a_copy_is_noticed(directory, tmp_path):
    add_facts(directory, [NewFact("Al", "r", "X")])
    shutil.copy(directory.journal.path, tmp_path / "copy")
    add_facts(directory, [NewFact("Cy", "r", "X")])
    (tmp_path / "copy").replace(directory.journal.path)
    assert [fact["subject"] for fact in list_facts(directory.graph(), object="X").facts] == ["Al"]


NAME = st.sampled_from(["Ada", "Bo", "Acme", "Cy"])
STEP = st.tuples(st.sampled_from("+~-"), NAME, NAME, st.sampled_from(["2001", "2009"]), st.integers(0, 9))


@settings(max_examples=20, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(STEP, max_size=8))
def test_an_edited_graph_has_the_edges_of_one_built_from_its_facts(directory, steps):
    directory.journal.path.unlink(missing_ok=True)
    directory = ModelDirectory(directory.path)
    rows = {
        id_of(directory, subject=row[0], object=row[2]): row
        for row in (tuple(line.strip().split(",")) for line in (ADA, BO, DEAL))
    }
    for action, subject, object_, start, pick in steps:
        row = (subject, "chair of", object_, start, "")
        id = list(rows)[pick % len(rows)] if rows else None
        if action == "+":
            rows[add_facts(directory, [NewFact(*row)]).facts[0]["id"]] = row
        elif id and action == "-":
            del rows[delete_fact(directory, id)["id"]]
        elif id and row not in rows.values():
            patch_fact(directory, id, dict(zip(NewFact._fields, row, strict=False)))
            rows[id] = row
    plain = graph_from_rows(rows.values())
    for graph in (directory.graph(), ModelDirectory(directory.path).graph()):
        assert {graph.fact_id(number) for number in graph.fact_numbers()} == set(rows)
        for entity, id in enumerate(graph.entity_ids):
            links, numbers = graph.edges(entity)
            twin = plain.entity_number(id)
            expected = [] if twin is None else [content(plain, n) for n in plain.edges(twin)[1]]
            assert sorted(content(graph, n) for n in numbers) == sorted(expected)
            order = list(zip(links, graph.facts(numbers)[:, START_FIRST], strict=True))
            assert order == sorted(order)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
def test_an_export_reads_back_the_same(directory, rebuild, tmp_path, suffix):
    rebuild("subject_id," + HEADER + "p1," + ADA + "p2," + DEAL)
    ends = [
        ("-0044", "unknown"),
        ("", "present"),
        ("", ""),
        ("2001", "present"),
        ("", "2002-03"),
        ("2001", "2005"),
    ]
    names = ["=1+1", "'=1", "@x", 'A "B", C', "N/A", "2020"]
    pairs = zip(names, ends, strict=True)
    add_facts(
        directory, [NewFact(name, r, "p1", *end) for name, end in pairs for r in ("signed", "chair of")]
    )
    graph = directory.graph()
    export_facts(graph, tmp_path / f"out{suffix}")
    again, report = read_graph(tmp_path / f"out{suffix}")
    assert {content(again, n) for n in again.fact_numbers()} == {
        content(graph, n) for n in graph.fact_numbers()
    }
    assert not report.findings


def test_an_export_holds_no_formula_and_can_carry_the_aliases(tmp_path):
    graph = graph_from_rows([("=cmd()", "+r", "@x", "2001", "")], [("@x", "-y")])
    export_facts(graph, tmp_path / "out.csv")
    export_aliases(graph, tmp_path / "aliases.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "'=cmd(),'+r,'@x,2001,,state"
    assert (
        read_graph(tmp_path / "out.csv", Options(aliases=tmp_path / "aliases.csv"))[0].version
        == graph.version
    )
