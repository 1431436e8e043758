"""Aliases that edits teach, and edits that are undone."""

import pytest

from app.errors import InputError
from app.tables.building import Options, build
from app.tables.describing import schema_of
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts, delete_fact, forget, patch_fact, teach
from app.tables.storage.history import history, undo
from app.tables.storage.refusals import Conflict, Missing
from tests.storage.stored import id_of, listed, rows

TABLE = "Name,Team,Salary,From,To\nAda,Research,90,2001,2009\nBo,Sales,50,2005,\n"
ADA, BO, CY = "Ada,Research,90,2001,2009", "Bo,Sales,50,2005,", "Cy,Sales,70,2020,"
NEW = NewFact(cells={"Name": "Cy", "Team": "Sales", "Salary": "70", "From": "2020"})


def set_cells(directory, name, **cells):
    patch_fact(directory, id_of(directory, subject=name), {"cells": cells})


def synonyms(directory):
    (table,) = schema_of(ModelDirectory(directory.path).facts())["tables"]
    return {part["name"]: part["synonyms"] for part in (table, *table["columns"]) if part["synonyms"]}


def test_each_kind_of_edit_is_undone_and_made_again(directory):
    before = listed(directory)
    add_facts(directory, [NEW])
    set_cells(directory, "Bo", To="2010")
    delete_fact(directory, id_of(directory, subject="Ada"))
    teach(directory, "Salary", "pay")
    after = listed(directory)

    assert [undo(directory, n, "ann")["action"] for n in (1, 2, 3, 4)] == [
        "remove",
        "correct",
        "add",
        "forget",
    ]
    assert (listed(directory), synonyms(directory)) == (before, {})
    for number in (5, 6, 7, 8):
        undo(directory, number)
    assert (listed(directory), synonyms(directory)) == (after, {"Salary": ["pay"]})
    edits = history(directory.facts(), directory.journal)["edits"][::-1]
    assert [(e["author"], e["undoes"], e["undone_by"]) for e in edits[::4]] == [
        (None, None, None),
        ("ann", 1, 9),
        (None, 5, None),
    ]


def test_an_undo_leaves_later_edits_to_other_cells_and_waits_for_those_to_its_own(directory):
    set_cells(directory, "Bo", Salary="60")
    set_cells(directory, "Bo", Team="Web")
    set_cells(directory, "Bo", Salary="70")
    with pytest.raises(Conflict, match="Edit 3 has changed the same thing"):
        undo(directory, 1)
    undo(directory, 3)
    undo(directory, 1)
    assert rows(directory) == [ADA, "Bo,Web,50,2005,"]
    with pytest.raises(Conflict, match="already undone, by edit 5"):
        undo(directory, 1)
    with pytest.raises(Missing, match="no edit 6"):
        undo(directory, 6)


def test_a_removal_is_not_undone_into_a_twin(directory):
    delete_fact(directory, id_of(directory, subject="Bo"))
    add_facts(directory, [NewFact(cells={"Name": "Bo", "Team": "Sales", "Salary": "50", "From": "2005"})])
    with pytest.raises(Conflict, match="would repeat the fact"):
        undo(directory, 1)


@pytest.mark.parametrize("undone_first", [True, False])
def test_after_an_undo_the_source_has_its_say_again(directory, rebuild, undone_first):
    set_cells(directory, "Bo", Salary="60")
    delete_fact(directory, id_of(directory, subject="Ada"))
    add_facts(directory, [NEW])
    newer = TABLE.replace(",50,", ",55,").replace(",90,", ",95,") + CY
    steps = [lambda: [undo(directory, n) for n in (1, 2, 3)], lambda: rebuild(newer)]
    for step in steps if undone_first else steps[::-1]:
        step()
    assert rows(directory) == newer.splitlines()[1:]


def test_an_undone_edit_leaves_nothing_of_a_row_that_the_source_dropped(directory, rebuild):
    set_cells(directory, "Bo", Salary="60")
    delete_fact(directory, id_of(directory, subject="Ada"))
    undo(directory, 1)
    undo(directory, 2)
    report = rebuild(TABLE.splitlines()[0] + f"\n{CY}\n")
    assert rows(directory) == [CY]
    assert "no longer" not in report


def test_a_taught_alias_joins_those_of_the_file_and_lasts_through_a_build(directory, rebuild, tmp_path):
    (tmp_path / "aliases.csv").write_text("name,alias\nSalary,wage\nAda,Countess\n")
    build(tmp_path / "table.csv", directory.path, Options(aliases=tmp_path / "aliases.csv"))
    assert (
        teach(directory, "countess", " The  Boss ")
        == teach(directory, "Ada", "the boss")
        == ("Ada", "The Boss")
    )
    teach(directory, "salary", "pay")
    teach(directory, "table", "staff")
    rebuild(TABLE + CY)
    assert directory.journal.end().number == 3
    assert rows(directory, subject="the boss") == rows(directory, subject="Countess") == [ADA]
    assert synonyms(directory) == {"table": ["staff"], "Salary": ["pay", "wage"]}

    forget(directory, "Salary", "PAY")
    forget(directory, "Ada", "the boss")
    assert synonyms(directory)["Salary"] == ["wage"]
    assert [alias for _, alias in directory.facts().aliases] == ["Countess"]
    with pytest.raises(Missing, match="No edit taught 'wage'"):
        forget(directory, "Salary", "wage")


@pytest.mark.parametrize(
    ("name", "alias", "cause"),
    [
        ("Zed", "Z", "No name, table or column is called 'Zed'"),
        ("Ada", " ", "1 to 1000"),
        ("Ada", "ADA", "already"),
    ],
)
def test_a_useless_alias_is_refused(directory, name, alias, cause):
    with pytest.raises(InputError, match=cause):
        teach(directory, name, alias)
    assert not directory.journal.end().number


def test_the_edits_of_a_removed_file_wait_for_it(directory, tmp_path):
    both = [tmp_path / "table.csv", tmp_path / "sites.csv"]
    both[1].write_text("Site,City\nMill,Leeds\n")
    build(both, directory.path)
    set_cells(directory, "Bo", Salary="60")
    add_facts(directory, [NEW])

    assert "wait for a removed file to come back: 2." in build(both[1], directory.path).text()
    build(both[1], directory.path)
    assert rows(directory) == ["Mill,Leeds"]
    with pytest.raises(Conflict, match="file has been removed"):
        undo(directory, 1)
    build(both, directory.path)
    assert rows(directory, table="table") == [ADA, "Bo,Sales,60,2005,", CY]


def test_the_edits_of_a_removed_file_still_wait_after_the_journal_is_restored(directory, tmp_path):
    sites = tmp_path / "sites.csv"
    sites.write_text("Site,City\nMill,Leeds\n")
    build([tmp_path / "table.csv", sites], directory.path)
    add_facts(directory, [NEW])
    build(sites, directory.path)
    backup = tmp_path / "backup.sqlite"
    backup.write_bytes(directory.journal.path.read_bytes())
    add_facts(directory, [NewFact(cells={"Site": "Dock", "City": "Hull"})])

    backup.replace(directory.journal.path)
    assert [table.name for table in directory.facts().tables] == ["sites"]
