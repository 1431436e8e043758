import errno
import zipfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.errors import InputError
from app.tables.building import Options, build, facts_from_grids, facts_from_triples, read_facts
from app.tables.describing import schema_of
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts, delete_fact, patch_fact
from app.tables.storage.exporting import export_aliases, export_facts
from app.tables.storage.listing import list_facts
from tests.storage.stored import id_of

TABLE = "subject_id,subject,relation,object,start,end\n"
TABLE += "p1,Ada,chair of,Acme,2001,2009\np2,Ada,signed,Deal,2003,2003\n"
STAFF = "Name,Team,Bonus,From,To\n"
STAFF += 'Al,Research,"-1,000",25/03/2001,2009\nBo,Sales,50,03/04/2005,\nCy,Sales,70,2006,\n'
PRICES = "Product,Price,Effective date\nTea,3,2020-01-01\nTea,4,2021-01-01\nJam,2,2020-01-01\n"
SUFFIXES = [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"]


def meant(facts, *fields):
    fields = fields or ("subject", "subject_id", "relation", "object", "object_id", "start", "end", "ongoing")
    return sorted([str(fact[field]) for field in fields] for fact in list_facts(facts).facts)


def exported(facts, path):
    report = build([*export_facts(facts, path)], path.with_name("again"))
    return ModelDirectory(path.with_name("again")).facts(), report


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_triples_read_back_the_same(directory, tmp_path, suffix):
    ends = [
        ("-0044", "unknown"),
        ("", "present"),
        ("", ""),
        ("2001", "present"),
        ("", "2002-03"),
        ("2001", "2005"),
    ]
    pairs = zip(["=1+1", "'=1", "@x", 'A "B", C', "{=1+1}", "2020"], ends, strict=True)
    add_facts(
        directory, [NewFact(name, r, "p1", *end) for name, end in pairs for r in ("signed", "chair of")]
    )
    facts = directory.facts()
    again, report = exported(facts, tmp_path / f"out{suffix}")
    assert (meant(again), meant(again, "id")) == (meant(facts), meant(facts, "id"))
    assert [table.kind for table in again.tables] == [table.kind for table in facts.tables]
    assert not report.findings


@pytest.fixture
def several(directory, tmp_path):
    for name, text in (("staff", STAFF), ("prices", PRICES)):
        (tmp_path / f"{name}.csv").write_text(text)
    build([tmp_path / f"{name}.csv" for name in ("staff", "prices", "table")], directory.path)
    delete_fact(directory, id_of(directory, subject="Al"))  # the row that showed the day to be first
    patch_fact(directory, id_of(directory, subject="Cy"), {"end": "2010", "cells": {"Bonus": "-5"}})
    patch_fact(directory, id_of(directory, object="Acme"), {"end": "2010"})
    add_facts(directory, [NewFact(cells={"Product": "Jam", "Price": "3"}, start="2022-01-01")])
    return directory


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_several_tables_read_back_the_same(several, tmp_path, suffix):
    def shapes(facts):
        tables = schema_of(facts)["tables"]
        return {t["name"]: (t["kind"], t["is_change_log"], [c["type"] for c in t["columns"]]) for t in tables}

    facts = several.facts()
    again, _ = exported(facts, tmp_path / f"out{suffix}")
    assert (meant(again), shapes(again)) == (meant(facts), shapes(facts))


def test_tables_whose_names_clash_as_files_each_get_their_own(tmp_path):
    names = ["a b 3", "a/b", "a\\b"]
    facts = facts_from_grids({name: [["Who", f"Team {n}"], ["Al", "Web"]] for n, name in enumerate(names)})
    files = export_facts(facts, tmp_path / "out.csv")
    assert len(files) == len(facts.tables) == 3


def test_corrected_and_added_facts_keep_their_ids_in_a_new_directory(several, tmp_path):
    facts = several.facts()
    again, _ = exported(facts, tmp_path / "out.csv")
    assert meant(again, "id", "subject", "start") == meant(facts, "id", "subject", "start")


def test_a_kept_id_gives_way_to_the_row_that_it_was_made_of(directory, tmp_path):
    id = patch_fact(directory, id_of(directory, object="Acme"), {"end": "2010"})["id"]
    export_facts(directory.facts(), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open("a") as file:
        file.write("Ada,chair of,Acme,2001,2009,state,p1,Acme\n")
    build(tmp_path / "out.csv", tmp_path / "again")
    ids = meant(ModelDirectory(tmp_path / "again").facts(), "end", "id")
    assert ids[1] == ["2009", id] and ids[2][1] != id


def test_an_end_that_no_cell_shows_is_exported(several, tmp_path):
    patch_fact(several, id_of(several, cells={"Price": "4"}), {"end": "2021-06-01"})
    assert meant(exported(several.facts(), tmp_path / "out.xlsx")[0]) == meant(several.facts())


def test_an_export_holds_no_formula_and_can_carry_the_aliases(tmp_path):
    facts = facts_from_triples(
        [("=cmd()", "+r", "@x", "2001", ""), ("{=1+1}", "+r", "@x", "2001", "")], [("@x", "-y")]
    )
    for name in ("out.csv", "out.xlsx"):
        export_facts(facts, tmp_path / name)
    export_aliases(facts, tmp_path / "aliases.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == "'=cmd(),'+r,'@x,2001,,state"
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")
    assert (
        read_facts(tmp_path / "out.csv", Options(aliases=tmp_path / "aliases.csv"))[0].version
        == facts.version
    )


def test_the_aliases_cannot_overwrite_the_facts(directory, tmp_path):
    out = str(tmp_path / "out.csv")
    result = CliRunner().invoke(cli, ["export", str(directory.path), "--out", out, "--aliases", out])
    assert (result.exit_code != 0, Path(out).exists()) == (True, False)
    assert "same file" in result.output + str(result.exception)


def test_an_export_keeps_a_files_mode_and_a_directorys_privacy(directory, tmp_path):
    def mode_after_export(name):
        CliRunner().invoke(cli, ["export", str(directory.path), "--out", str(tmp_path / name)])
        assert "Acme" in (tmp_path / name).read_text()
        return (tmp_path / name).stat().st_mode & 0o777

    (tmp_path / "old.csv").touch(0o600)
    assert mode_after_export("old.csv") == 0o600
    directory.path.chmod(0o700)
    assert mode_after_export("new.csv") == 0o600


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_is_named_and_leaves_the_old_file(directory, tmp_path, monkeypatch, suffix):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    out = tmp_path / "exports" / f"out{suffix}"
    out.parent.mkdir()
    out.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(InputError, match="cannot be written: No space left on device"):
        export_facts(directory.facts(), out)
    assert ([*out.parent.iterdir()], out.read_text()) == ([out], "old")
