import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.errors import InputError, ModelError
from app.tables.building import Options, build, facts_from_grids
from app.tables.describing import describe_fact, schema_of
from app.tables.facts import Row
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.listing import list_facts
from tests.storage.stored import contents

TABLE = "subject,relation,object,start,end\nAda,chair of,Acme,2001,2009\nBo,chair of,Acme,2009,\n"


def train(directory, weights="1"):
    with directory.writing("embeddings") as folder:
        (folder / "weights").write_text(weights)


def test_opening_imports_no_table_library(directory):
    code = "import sys, app.tables.storage.edits as e\n"
    code += "e.ModelDirectory(sys.argv[1]).facts(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, directory.path], capture_output=True, text=True, check=True
    )
    assert not {"polars", "torch"} & set(done.stdout.split())


def test_facts_come_back_as_they_were_stored_and_are_mapped(tmp_path):
    rows = [
        ["Who", "Fee", "Paid", "From", "To"],
        ["Zoë", "€1,200", "yes", "2001", ""],
        ["Al and Bo", "", "no", "2002", "2003"],
    ]
    facts = facts_from_grids(
        {"fees": rows, "empty": [["A", "B"], ["x", "y"]]}, [("Zoë", "Z"), ("Fee", "cost")]
    )
    ModelDirectory(tmp_path / "model").replace_facts(facts, "report", {"day_first": True})
    directory = ModelDirectory(tmp_path / "model")
    loaded = directory.facts()
    assert schema_of(loaded) == schema_of(facts) and directory.remembered() == {"day_first": True}
    assert (loaded.version, loaded.aliases, loaded.members) == (facts.version, facts.aliases, facts.members)
    assert list_facts(loaded) == list_facts(facts)
    fee = loaded.tables[0].columns[1]
    assert (fee.numbers[0], list(fee.spellings), fee.spellings[-1], fee.spellings[:5]) == (
        1200,
        ["€1,200"],
        "€1,200",
        ["€1,200"],
    )
    assert not any(array.flags.writeable or array.flags.owndata for array in (fee.numbers, loaded.index))


@pytest.mark.parametrize(("source", "expected"), [(0o600, 0o700), (0o640, 0o750), (0o644, 0o755)])
def test_a_directory_is_no_more_readable_than_its_source(tmp_path, source, expected):
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "table.csv").chmod(source)
    (tmp_path / "existing").mkdir(0o755)
    for name in ("new", "existing"):
        build(tmp_path / "table.csv", tmp_path / name)
        assert (tmp_path / name).stat().st_mode & 0o777 & ~expected == 0
    assert (tmp_path / "existing").stat().st_mode & 0o777 == expected & (tmp_path / "new").stat().st_mode


def test_a_private_file_of_aliases_closes_the_directory_too(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    (tmp_path / "aliases.csv").touch(0o600)
    (tmp_path / "aliases.csv").write_text("name,alias\nAcme,ACM\n")
    build(tmp_path / "table.csv", tmp_path / "model", Options(aliases=tmp_path / "aliases.csv"))
    assert (tmp_path / "model").stat().st_mode & 0o777 == 0o700


def test_a_newer_format_is_neither_opened_nor_overwritten(directory, rebuild):
    manifest = directory.path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 3}))
    for action in (directory.facts, rebuild):
        with pytest.raises(ModelError, match=r"format version 3.*Upgrade"):
            action()


def test_a_missing_directory_says_how_to_make_one(tmp_path):
    with pytest.raises(ModelError, match=r"does not exist.*tsqa build"):
        ModelDirectory(tmp_path / "nothing").facts()


@pytest.mark.parametrize("name", ["manifest.json", "facts.json", "arrays.bin"])
def test_damage_is_named_and_a_new_build_mends_it(directory, rebuild, name):
    file = next(directory.path.rglob(name))
    file.write_bytes(file.read_bytes()[:-3] + b"xyz")
    with pytest.raises(ModelError, match=f"damaged.*{name}"):
        directory.facts()
    rebuild()
    assert directory.facts().labels == ["Acme", "Ada", "Bo"]


def test_a_damaged_journal_is_not_taken_for_no_edits(directory):
    (directory.path / "edits.sqlite").write_text("not a database" * 20)
    with pytest.raises(ModelError, match=r"edits\.sqlite cannot be read"):
        directory.facts()


def test_a_failed_build_changes_nothing(directory, rebuild):
    before = contents(directory.path)
    with pytest.raises(InputError):
        rebuild("nothing useful")
    assert contents(directory.path) == before


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "parts/wheel.txt"])
def test_build_refuses_a_folder_that_holds_other_things(tmp_path, rebuild, name):
    file = tmp_path / "model" / name
    file.parent.mkdir(parents=True)
    file.write_text("{}")
    with pytest.raises(InputError, match="is not a model directory"):
        rebuild()
    assert contents(tmp_path / "model") == {file: b"{}"}


def test_a_part_appears_whole_or_not_at_all(directory):
    assert directory.part("embeddings") is None
    train(directory)
    stamp = directory.stamp()
    with pytest.raises(RuntimeError), directory.writing("embeddings") as folder:
        (folder / "weights").write_text("half")
        raise RuntimeError
    assert ((directory.part("embeddings") / "weights").read_text(), directory.stamp()) == ("1", stamp)
    train(directory, "2")
    assert (directory.part("embeddings") / "weights").read_text() == "2"
    assert directory.stamp() != stamp


def test_what_a_killed_writer_left_is_cleared_but_a_live_draft_is_not(directory, rebuild):
    code = "import os, sys, app.tables.storage.directory as d\n"
    code += "with d.ModelDirectory(sys.argv[1]).writing('parser'): os._exit(9)"
    subprocess.run([sys.executable, "-c", code, directory.path], check=False)
    assert len(list(directory.path.glob("parts/parser-*"))) == 1
    with directory.writing("embeddings") as folder:
        rebuild()
        (folder / "weights").write_text("1")
    assert not list(directory.path.glob("parts/parser-*"))
    assert (directory.part("embeddings") / "weights").read_text() == "1"


def test_a_build_keeps_trained_parts_only_for_the_same_facts(directory, rebuild):
    train(directory)
    (directory.scratch("training") / "step").write_text("7")
    header, *rows = TABLE.splitlines()
    rebuild("\n".join([header, *reversed(rows)]))
    assert directory.part("embeddings") and (directory.scratch("training") / "step").exists()
    assert "Dropped, as not trained on these facts: embeddings" in rebuild(TABLE + "Cy,r,X,2001,")
    assert directory.part("embeddings") is None and not (directory.scratch("training") / "step").exists()


def test_a_part_trained_on_replaced_facts_is_refused(directory, rebuild):
    directory.facts()
    with pytest.raises(ModelError, match="built again"), directory.writing("embeddings"):
        rebuild(TABLE + "Cy,r,X,2001,")
    assert ModelDirectory(directory.path).part("embeddings") is None


def test_open_facts_outlive_their_files(directory, rebuild):
    facts = directory.facts()
    for year in (2001, 2002):
        rebuild(TABLE + f"Al,r,X,{year},")
    assert describe_fact(facts, Row(0, 0))["subject"] == "Ada"
    assert directory.facts().version != facts.version
    assert len(list(directory.path.glob("parts/facts-*"))) == 2


def test_the_commands_build_and_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.csv").write_text("Role,Who,Since\nChair,Ada,03/04/2012\n")
    assert "board: state, 1 fact" in CliRunner().invoke(cli, ["build", "board.csv", "--month-first"]).output
    assert (
        "Wrote 1 facts"
        in CliRunner().invoke(cli, ["export", "model_artifacts/board", "--out", "out.csv"]).output
    )
    header, row = Path("out.csv").read_text().splitlines()
    assert header.startswith("Role,Who,Since") and row.startswith("Chair,Ada,2012-03-04")
