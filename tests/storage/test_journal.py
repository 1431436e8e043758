import sqlite3
import subprocess
import sys

import pytest

from app.errors import ModelError
from app.tables.storage import journal
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts
from tests.storage.stored import contents

TABLE = "subject,relation,object,start,end\nAda,chair of,Acme,2001,2009\n"
DIES_IN_A_COMMIT = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE changes SET after = 'half'")
connection.executemany("INSERT INTO changes VALUES (NULL, '', '', '', '', '', ?, 0)", [("x" * 4000,)] * 200)
os._exit(9)
"""


def read_only_replica(directory):
    """As on a read-only mount, which file modes cannot stand for when the tests run as root."""
    replica = ModelDirectory(directory.path)
    uri = f"{replica.journal.path.as_uri()}?mode=ro"
    replica.journal._connect = lambda: sqlite3.connect(uri, uri=True)
    return replica


def kill_a_writer(directory):
    subprocess.run([sys.executable, "-c", DIES_IN_A_COMMIT, directory.journal.path], check=False)
    assert (directory.path / "edits.sqlite-journal").stat().st_size


def test_read_only_replicas_go_on_and_start_after_a_writer_died_in_a_commit(directory):
    add_facts(directory, [NewFact("Bo", "chair of", "Acme", "2009")])
    running = read_only_replica(directory)
    running.facts()
    kill_a_writer(directory)
    before, replicas = contents(directory.path), (running, read_only_replica(directory))
    assert [replica.facts().labels[2:] for replica in replicas] == [["Bo"]] * 2
    assert contents(directory.path) == before
    add_facts(ModelDirectory(directory.path), [NewFact("Cy", "chair of", "Acme", "2020")])
    assert [replica.facts().labels[2:] for replica in replicas] == [["Bo", "Cy"]] * 2


def test_a_replica_with_nowhere_to_copy_is_not_told_to_drop_the_edits(directory, monkeypatch):
    def refuse(**_):
        raise FileNotFoundError("No usable temporary directory")

    add_facts(directory, [NewFact("Bo", "chair of", "Acme", "2009")])
    kill_a_writer(directory)
    monkeypatch.setattr(journal, "TemporaryDirectory", refuse)
    with pytest.raises(ModelError, match=r"may read and write the directory; no edit is lost\.$"):
        read_only_replica(directory).facts()


def test_a_damaged_edit_is_named(directory):
    add_facts(directory, [NewFact("Bo", "chair of", "Acme", "2009")])
    connection = sqlite3.connect(directory.journal.path, isolation_level=None)
    connection.execute("UPDATE changes SET after = '[1]'")
    connection.close()
    with pytest.raises(ModelError, match="edit 1 is damaged"):
        ModelDirectory(directory.path).facts()
