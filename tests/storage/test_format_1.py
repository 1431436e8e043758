"""The directories beside this were written by the release that used format 1."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app.tables.building import build
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts, patch_fact
from app.tables.storage.history import history
from app.tables.storage.listing import get_fact
from app.tables.storage.manifest import Manifest, Part
from tests.storage.stored import contents, id_of, listed, rows, said

HERE = Path(__file__).parent
WIDE_TABLE = (HERE / "format-1-wide.csv").read_text()
WIDE_FACTS = json.loads((HERE / "format-1-wide.json").read_text())  # as that release listed them


def copy_of(name, tmp_path):
    return ModelDirectory(shutil.copytree(HERE / name, tmp_path / "model"))


@pytest.fixture
def triples(tmp_path):
    return copy_of("format-1", tmp_path)


@pytest.fixture
def wide(tmp_path):
    return copy_of("format-1-wide", tmp_path)


def assert_whole(directory):
    found = [{key: fact[key] for key in WIDE_FACTS[0]} for fact in listed(directory)]
    assert sorted(found, key=str) == sorted(WIDE_FACTS, key=str)
    assert "the countess" in (ModelDirectory(directory.path).part("reader") / "names.json").read_text()


def test_it_opens_with_its_edits_and_is_not_written_to(triples):
    before = contents(triples.path)
    assert [tuple(fact.values())[:7] for fact in listed(triples)] == [
        ("fe0c0396e857d07f5", 2, "Ada", "chair of", "Acme", "2001", "2009-06"),
        ("f27722b4ef9beb55d", 3, "Bo", "chair of", "Acme", "2009-06-15", "2020"),
        ("fb6c5ad97e51d84fa", None, "Cy", "chair of", "Acme", "2020", None),
        ("f9df3b3126ec08a49", 4, "Ada", "signed", "Lease", "2003-04-05", "2003-04-05"),
    ]
    facts = triples.facts()
    assert (facts.aliases, facts.tables[0].synonyms) == ([(0, "ACM")], ("runs",))
    assert sorted(edit["action"] for edit in history(facts, triples.journal)["edits"]) == ["add", "correct"]
    assert contents(triples.path) == before


def test_an_adapted_reader_stays_with_a_notice_until_a_parser_is_trained(wide):
    assert_whole(wide)
    assert "Run `tsqa train --questions` again" in wide.notice()
    with wide.writing("parser") as folder:
        (folder / "weights").write_text("1")
    assert wide.notice() is None
    assert_whole(wide)


def test_the_first_edit_migrates_it_under_a_running_reader(triples):
    reader = ModelDirectory(triples.path)
    mark = reader.facts().mark
    add_facts(triples, [NewFact("Di", "runs", "ACM", "2024")])
    assert json.loads((triples.path / "manifest.json").read_text())["format"] == 2
    assert reader.journal.has(mark) and not reader.journal.is_format_1()
    assert len(reader.facts().tables[0].rows) == 4 and "Di chair of Acme 2024 None" in said(triples)


def test_a_build_of_the_same_triples_keeps_ids_edits_and_embeddings(triples, tmp_path):
    folder = triples.path / "parts" / "embeddings-0123456789ab"
    folder.mkdir()
    (folder / "weights").write_text("1")
    manifest = json.loads((triples.path / "manifest.json").read_text())
    manifest["parts"]["embeddings"] = vars(Part.seal(folder))
    (triples.path / "manifest.json").write_text(json.dumps(manifest))
    before = listed(triples)
    (tmp_path / "board.csv").write_text(
        "subject,relation,object,start,end\nAda,chair of,Acme,2001,2009-06\nBo,chair of,Acme,2009-06-15,\n"
        "Ada,signed,Lease,2003-04-05,2003-04-05\n"
    )
    build(tmp_path / "board.csv", triples.path)
    assert (listed(triples), ModelDirectory(triples.path).part("embeddings")) == (before, folder)


KILLED_AT_A_FLUSH = """
import os, sys
from app.tables.storage.directory import ModelDirectory
left = int(sys.argv[2])
def fsync(descriptor):
    global left
    left -= 1
    if not left:
        os._exit(9)
os.fsync = fsync
ModelDirectory(sys.argv[1]).migrate()
"""


def test_a_kill_at_any_step_of_the_migration_loses_nothing(tmp_path):
    for step in range(1, 100):
        directory = copy_of("format-1-wide", tmp_path / str(step))
        code = subprocess.run([sys.executable, "-c", KILLED_AT_A_FLUSH, directory.path, str(step)]).returncode
        assert_whole(directory)
        directory.migrate()
        assert_whole(directory)
        assert Manifest.read(directory.path).built == "facts" and not directory.journal.is_format_1()
        if code != 9:
            break
    assert code == 0 and step > 5


CARRIED = [
    "Ada King,Engineer,Design,2001-03-01,2009-06-30",
    "Bo Li,Analyst,Sales,2005-01-10,2020-05-31",
    "Cy Moss,Clerk,,2010-02-01,",
    "Di Park,Driver,Stores,2012-05-01,2015-05-01",
    "Flo Webb,Analyst,Sales,2020-06-01,",
    "Ada King,Bo Li",
]


def test_edits_to_the_facts_of_a_wide_table_carry_over_to_its_rows(wide, rebuild):
    assert "carried over to their rows: 9" in rebuild(WIDE_TABLE)
    assert rows(wide) == CARRIED
    assert get_fact(wide.facts(), "f1469dbfbfd8d8114")["cells"]["Department"] == "Design"
    for name in ("Bo Li", "Flo Webb"):
        patch_fact(wide, id_of(wide, subject=name), {"cells": {"Job title": "Buyer"}})
    rebuild(WIDE_TABLE.replace("2010-02-01,", "2010-02-01,2011-02-01"))
    assert rows(wide) == [
        row.replace("Analyst", "Buyer").replace("02-01,", "02-01,2011-02-01") for row in CARRIED
    ]


def test_an_edit_whose_row_has_left_the_wide_table_is_reported(wide, rebuild):
    kept = [line for line in WIDE_TABLE.splitlines() if not line.startswith(("Ada", "Cy"))]
    report = rebuild("\n".join(kept))
    assert "source lacks its fact: Cy Moss, Department, Sales" in report
    assert "the fact it corrected: Ada King, Department, Research" in report
    assert rows(wide, subject="Ada King", table="table") == ["Ada King,,Design,2001-03-01,2009-06-30"]
