import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.errors import InputError, ModelError
from app.tables.building import build
from app.tables.storage.directory import ModelDirectory

TABLE = "subject,relation,object,start,end\nAda,chair of,Acme,2001,2009\nBo,chair of,Acme,2009,\n"
FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def rebuild(tmp_path):
    def rebuild(table=TABLE):
        (tmp_path / "table.csv").write_text(table)
        return build(tmp_path / "table.csv", tmp_path / "model")

    return rebuild


@pytest.fixture
def directory(tmp_path, rebuild):
    rebuild()
    return ModelDirectory(tmp_path / "model")


def train(directory, weights="1"):
    with directory.writing("embeddings") as folder:
        (folder / "weights").write_text(weights)


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def test_format_1_opens_with_its_edits_and_is_not_written_to(tmp_path):
    path = shutil.copytree(FORMAT_1, tmp_path / "model")
    before = contents(path)
    graph = ModelDirectory(path).graph()
    assert [tuple(graph.describe_fact(number).values()) for number in graph.fact_numbers()] == [
        ("fe0c0396e857d07f5", 2, "Ada", "chair of", "Acme", "2001", "2009-06"),
        ("f9df3b3126ec08a49", 4, "Ada", "signed", "Lease", "2003-04-05", "2003-04-05"),
        ("f27722b4ef9beb55d", 3, "Bo", "chair of", "Acme", "2009-06-15", "2020"),
        ("fb6c5ad97e51d84fa", None, "Cy", "chair of", "Acme", "2020", None),
    ]
    assert (graph.aliases, graph.relations[0].synonyms) == ([(0, "ACM")], ("runs",))
    assert contents(path) == before


def test_opening_imports_no_table_library():
    code = (
        f"import sys, app.tables.storage.edits as e; e.ModelDirectory({str(FORMAT_1)!r}).graph(); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"polars", "torch"} & set(modules.split())


def test_a_newer_format_is_neither_opened_nor_overwritten(directory, rebuild):
    manifest = directory.path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    for action in (directory.graph, rebuild):
        with pytest.raises(ModelError, match=r"format version 2.*Upgrade"):
            action()


def test_a_missing_directory_says_how_to_make_one(tmp_path):
    with pytest.raises(ModelError, match=r"does not exist.*tsqa build"):
        ModelDirectory(tmp_path / "nothing").graph()


@pytest.mark.parametrize("name", ["manifest.json", "names.json", "table.npy"])
def test_damage_is_named_and_a_new_build_mends_it(directory, rebuild, name):
    file = next(directory.path.rglob(name))
    file.write_bytes(file.read_bytes()[:-3] + b"xyz")
    with pytest.raises(ModelError, match=f"damaged.*{name}"):
        directory.graph()
    rebuild()
    assert directory.graph().labels == ["Acme", "Ada", "Bo"]


def test_a_damaged_journal_is_not_taken_for_no_edits(directory):
    (directory.path / "edits.sqlite").write_text("not a database" * 20)
    with pytest.raises(ModelError, match=r"edits\.sqlite cannot be read"):
        directory.graph()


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
    code += "with d.ModelDirectory(sys.argv[1]).writing('reader'): os._exit(9)"
    subprocess.run([sys.executable, "-c", code, directory.path], check=False)
    assert len(list(directory.path.glob("parts/reader-*"))) == 1
    with directory.writing("embeddings") as folder:
        rebuild()
        (folder / "weights").write_text("1")
    assert not list(directory.path.glob("parts/reader-*"))
    assert (directory.part("embeddings") / "weights").read_text() == "1"


def test_a_build_keeps_trained_parts_only_for_the_same_facts(directory, rebuild):
    train(directory)
    (directory.scratch("training") / "step").write_text("7")
    header, *rows = TABLE.splitlines()
    rebuild("\n".join([header, *reversed(rows)]))
    assert directory.part("embeddings") and (directory.scratch("training") / "step").exists()
    assert "Dropped, as not trained on these facts: embeddings" in rebuild(TABLE + "Cy,r,X,2001,").text()
    assert directory.part("embeddings") is None and not (directory.scratch("training") / "step").exists()


def test_a_part_trained_on_a_replaced_graph_is_refused(directory, rebuild):
    directory.graph()
    with pytest.raises(ModelError, match="built again"), directory.writing("embeddings"):
        rebuild(TABLE + "Cy,r,X,2001,")
    assert ModelDirectory(directory.path).part("embeddings") is None


def test_an_open_graph_outlives_its_files(directory, rebuild):
    graph = directory.graph()
    for year in (2001, 2002):
        rebuild(TABLE + f"Al,r,X,{year},")
    assert graph.describe_fact(0)["subject"] == "Ada"
    assert directory.graph().version != graph.version
    assert len(list(directory.path.glob("parts/graph-*"))) == 2


def test_the_commands_build_and_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("board.csv").write_text("Role,Who,Since\nChair,Ada,03/04/2012\n")
    assert "Role: state, 1 fact" in CliRunner().invoke(cli, ["build", "board.csv", "--month-first"]).output
    CliRunner().invoke(cli, ["export", "model_artifacts/board", "--out", "out.csv"])
    assert (
        Path("out.csv").read_text()
        == "subject,relation,object,start,end,kind\nAda,Role,Chair,2012-03-04,,state\n"
    )
