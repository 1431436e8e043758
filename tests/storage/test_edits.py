"""Edits to triples."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.errors import InputError
from app.tables.building import Options, build
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts, delete_fact, patch_fact
from app.tables.storage.exporting import export_facts
from app.tables.storage.history import history
from app.tables.storage.listing import get_fact, list_facts
from app.tables.storage.overlay import with_edits
from app.tables.storage.refusals import Missing
from tests.storage.stored import id_of, listed, said

HEADER = "subject,relation,object,start,end\n"
ADA, BO, DEAL = "Ada,chair of,Acme,2001,2009\n", "Bo,chair of,Acme,2009,\n", "Ada,signed,Deal,2003,2003\n"
TABLE = HEADER + ADA + BO + DEAL


def test_facts_are_listed_by_filter_and_page(directory):
    def subjects(**filters):
        page = list_facts(directory.facts(), **filters)
        return page.total, [fact["subject"] for fact in page.facts]

    assert subjects(offset=1, limit=1) == (3, ["Bo"])
    assert subjects(entity="acme", at="2015") == (1, ["Bo"])
    assert subjects(subject="Ada", relation="Signed") == (1, ["Ada"])
    assert subjects(subject="Acme") == subjects(relation="owns") == subjects(object="Nobody") == (0, [])


def test_another_worker_takes_up_new_names_without_renumbering(directory):
    worker = ModelDirectory(directory.path)
    old = worker.facts()
    assert with_edits(old, worker.journal) is old
    add_facts(directory, [NewFact("Al", "owns", "ACME", "2020"), NewFact("al", "sued", "Bo", "2021", "2021")])
    new = with_edits(old, worker.journal)
    assert new.labels == [*old.labels, "Al"] and new.version != old.version
    assert [(r.name, r.kind) for r in new.tables[2:]] == [("owns", "state"), ("sued", "event")]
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
        (NewFact(" ", "r", "X"), "subject needs 1 to"),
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
    assert again["id"] != id and get_fact(directory.facts(), id)["subject"] == "Bob"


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
    assert directory.facts().degree(directory.facts().entity_number("Bo")) == 0
    with pytest.raises(Missing):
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
    assert get_fact(directory.facts(), closed["id"])["source_row"] == 5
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
    export_facts(directory.facts(), tmp_path / "out.csv")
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
    assert [fact["subject"] for fact in list_facts(directory.facts(), object="X").facts] == ["Al"]


def test_a_fact_added_by_hand_closes_when_the_source_closes_it(directory, rebuild):
    (added,) = add_facts(directory, [NewFact("Cy", "chair of", "Zenith", "2020")]).facts
    assert "source now has too" in rebuild(TABLE + "Cy,chair of,Zenith,2020,2023\n")
    assert [(f["id"], f["end"], f["source_row"]) for f in listed(directory, subject="Cy")] == [
        (added["id"], "2023", 5)
    ]


def test_a_removed_fact_stays_away_when_its_row_gains_an_end(directory, rebuild):
    delete_fact(directory, id_of(directory, subject="Bo"))
    assert "Source rows overridden: 1" in rebuild(HEADER + ADA + "Bo,chair of,Acme,2009,2021\n")
    assert not listed(directory, subject="Bo")


def test_a_correction_changes_only_its_own_field_of_a_row_that_has_moved_on(directory, rebuild):
    patch_fact(directory, id_of(directory, subject="Bo"), {"subject": "Bob"})
    rebuild(HEADER + "Bo,chair of,Acme,2009,2021\n")
    assert said(directory) == ["Bob chair of Acme 2009 2021"]


def test_an_edit_never_takes_a_sibling_for_its_fact(directory, rebuild):
    closed = "Bo,chair of,Acme,2009,2012\n"
    rebuild(TABLE + closed)
    add_facts(directory, [NewFact("Ada", "chair of", "Acme", "2001")])
    delete_fact(directory, id_of(directory, subject="Bo", at="2020"))
    rebuild(HEADER + ADA + closed)
    assert said(directory) == [
        "Ada chair of Acme 2001 2009",
        "Ada chair of Acme 2001 None",
        "Bo chair of Acme 2009 2012",
    ]


@pytest.mark.parametrize(
    ("name", "change"), [("Cy", {"end": "2024"}), ("Cy", {"subject": "Di"}), ("Bo", {"end": "2024"})]
)
def test_sending_a_fact_again_after_its_correction_adds_no_twin(directory, name, change):
    batch = [NewFact(name, "chair of", "Acme", "2009")]
    corrected = patch_fact(directory, add_facts(directory, batch).facts[0]["id"], change)
    assert add_facts(directory, batch) == (0, [corrected])


def test_a_removed_fact_can_be_added_again(directory):
    removed = delete_fact(directory, id_of(directory, subject="Bo"))
    assert add_facts(directory, [NewFact("Bo", "chair of", "Acme", "2009")]) == (1, [removed])


def test_an_alias_or_a_synonym_makes_nothing_new(directory, tmp_path):
    (tmp_path / "aliases.csv").write_text("name,alias\nAcme,ACM\nchair of,runs\n")
    build(tmp_path / "table.csv", directory.path, Options(aliases=tmp_path / "aliases.csv"))
    (fact,) = add_facts(directory, [NewFact("Cy", "runs", "acm", "2020")]).facts
    assert (fact["relation"], fact["object_id"]) == ("chair of", "Acme")


def test_a_fact_can_move_to_another_relation(directory):
    id = id_of(directory, subject="Bo")
    for relation in ("owns", "chair of"):
        fact = patch_fact(directory, id, {"relation": relation})
        assert (fact["id"], fact["table"], fact["source_row"]) == (id, relation, 3)
        assert listed(directory, subject="Bo") == [fact]


def test_the_history_has_each_edit_newest_first(directory):
    id = add_facts(directory, [NewFact("Cy", "chair of", "Acme", "2020")], "ann").facts[0]["id"]
    patch_fact(directory, id, {"end": "2021"})
    patch_fact(directory, id, {"end": "2021"})
    delete_fact(directory, id_of(directory, subject="Bo"), "ann")

    def edits(**filters):
        return history(directory.facts(), directory.journal, **filters)

    assert [(e["action"], e["author"]) for e in edits()["edits"]] == [
        ("remove", "ann"),
        ("correct", None),
        ("add", "ann"),
    ]
    (correction,) = edits(fact=id, limit=1)["edits"]
    assert (correction["before"]["end"], correction["after"]["end"]) == (None, "2021")
    assert (edits(author="ann", offset=5), edits(fact=id)["total"]) == ({"total": 2, "edits": []}, 2)
