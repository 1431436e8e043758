"""Tables that arrive over HTTP, in each way of serving."""

import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from typer.testing import CliRunner

from app.api import rebuilding
from app.api.rebuilding import Rebuild
from app.api.served import Served
from app.api.source_models import Sources
from app.api.sources import upload_refusal
from app.cli import cli
from app.cli.demo import to_serve
from app.settings import Settings
from app.tables.building import build, facts_from_triples
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.refusals import Conflict, Missing
from benchmarks.processes import HOST, wait_until
from tests.service.demo import serving_the_demo

STAFF = (
    "Name,Team,Salary,From,To\nChloé Müller,Sales,90,01/03/2001,\nBo Li,Web,50,02/01/2005,\nTotal,,140,,\n"
)
SITES = "Site,City\nMill,Leeds\n"
LIMIT = 100_000
NAMES = {"op": "values_of", "field": "Name", "rows": {"op": "all_rows", "table": "staff"}}


def upload(service, files, **options):
    parts = [("files", (name, content)) for name, content in files.items()]
    return service.http.post("/sources", files=parts, data={"options": json.dumps(options)})


def tables(service):
    return [table["name"] for table in service.http.get("/schema").json()["tables"]]


def everywhere(service, path, body):
    """Asked often and at once, so that every worker gets it."""

    def ask(_):
        return tuple(answer["value"] for answer in service.http.post(path, json=body).json()["answers"])

    with ThreadPoolExecutor(8) as pool:
        return set(pool.map(ask, range(16)))


@pytest.fixture(scope="module")
def service(serve, tmp_path_factory):
    settings = {"workers": 2, "max_upload_bytes": LIMIT, "reload_seconds": 0.3}
    with serving_the_demo(serve, tmp_path_factory.mktemp("own"), **settings) as service:
        service.unlock()
        yield service


def test_uploads_take_the_demos_place_and_last_with_their_edits_through_a_kill(service):
    http, files = service.http, {"staff.csv": STAFF.encode("cp1252"), "sites.csv": SITES}
    demo = tables(service)
    http.post("/aliases", json={"name": "Barack Obama", "alias": "Renegade"}).raise_for_status()
    refused = upload(service, files)
    assert (refused.status_code, tables(service)) == (422, demo)
    assert "--day-first" in refused.json()["detail"]

    built = Sources(**upload(service, files, day_first=True, encoding="cp1252").raise_for_status().json())
    assert everywhere(service, "/query", {"program": NAMES}) == {("Chloé Müller", "Bo Li")}
    assert (tables(service), http.get("/history").json()["total"]) == (["staff", "sites"], 0)
    assert [(file.name, file.uploaded) for file in built.files] == [(name, True) for name in files]
    assert ["row 4: Total, 140"] in [finding.details for finding in built.report]
    assert str(service.folder) not in built.model_dump_json()

    question = {"question": "What is the salary of Zorblax?", "min_confidence": 0}
    assert http.get("/entities?q=Zorblax").json()["entities"] == []
    http.post("/aliases", json={"name": "bo li", "alias": "Zorblax", "author": "ann"}).raise_for_status()
    assert everywhere(service, "/ask", question) == {("50",)}
    (row,) = http.get("/facts?subject=Zorblax").json()["facts"]
    for salary in (60, 70):
        http.patch(f"/facts/{row['id']}", json={"cells": {"Salary": salary}}).raise_for_status()
    assert [http.post(f"/history/{n}/undo").status_code for n in (2, 3, 9)] == [409, 200, 404]

    # A build waits here for the lock, while all else goes on. Then it dies with the server.
    parent = psutil.Process(service.process.pid)
    with ModelDirectory(service.folder).building(), ThreadPoolExecutor() as pool:
        doomed = pool.submit(upload, service, {"staff.csv": "Name\nNobody\n"})
        wait_until(lambda: any(rebuilding.__name__ in p.cmdline() for p in parent.children(recursive=True)))
        assert everywhere(service, "/ask", question) == {("60",)}
        assert http.post("/aliases", json={"name": "Salary", "alias": "pay"}).is_success
        family = [parent, *parent.children(recursive=True)]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert doomed.exception()
    psutil.wait_procs(family, 1)
    service.start()
    assert http.patch("/sources", json={}).status_code == 403  # the secret is a new one
    service.unlock()
    assert everywhere(service, "/ask", question) == {("60",)}

    options = http.patch("/sources", json={"day_first": False}).json()["options"]
    assert (options["day_first"], options["encoding"]) == (False, "cp1252")
    assert http.get(f"/facts/{row['id']}").json()["cells"]["Salary"] == "60"
    assert http.get("/facts?subject=Chloé Müller").json()["facts"][0]["start"] == "2001-01-03"
    assert len(http.get("/aliases").json()["aliases"]) == 2
    assert not list(service.folder.glob("parts/upload-*"))

    assert http.delete("/sources/staff.csv").is_success
    assert tables(service) == ["sites"]
    assert http.delete("/sources/sites.csv").json()["files"] == []
    assert (tables(service), http.get("/access").json()["is_demo"]) == (demo, True)
    assert not [path for path in service.folder.rglob("*") if path.is_file()]
    assert http.delete("/aliases?name=Barack Obama&alias=Renegade").is_success


@pytest.mark.parametrize(
    ("files", "options", "code", "cause"),
    [
        ({"../a.csv": SITES}, {}, 422, "cannot name a file"),
        ({".hidden": SITES}, {}, 422, "cannot name a file"),
        ({}, {}, 422, "one or more `files`"),
        ({"a.csv": SITES}, {"aliases": "a.csv"}, 422, "options.aliases: Extra inputs"),
        ({"a.csv": "x" * LIMIT, "b.csv": "x"}, {}, 413, "100,000 bytes in all"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(service, files, options, code, cause):
    response = upload(service, files, **options)
    assert response.status_code == code
    assert cause in response.json()["detail"]


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(service):
    head = ["POST /sources HTTP/1.1", f"Authorization: Bearer {service.secret()}", f"Content-Length: {10**9}"]
    with socket.create_connection((HOST, service.port), timeout=60) as connection:
        connection.sendall("\r\n".join([*head, "", ""]).encode())
        assert connection.recv(12) == b"HTTP/1.1 413"
    chunks = iter(
        [b'--x\r\nContent-Disposition: form-data; name="files"; filename="a"\r\n\r\n', b"x" * 2 * LIMIT]
    )
    kind = {"Content-Type": "multipart/form-data; boundary=x"}
    assert service.http.post("/sources", content=chunks, headers=kind).status_code == 413


@pytest.fixture
def directory(tmp_path):
    """As `tsqa build` makes one."""
    (tmp_path / "sites.csv").write_text(SITES)
    build(tmp_path / "sites.csv", tmp_path / "model")
    return ModelDirectory(tmp_path / "model")


def add(served, name, content):
    with served.directory().staging() as folder:
        (folder / name).write_text(content)
        Rebuild(served=served, added=[folder / name]).build()


def names(directory):
    return sorted(ModelDirectory(directory.path).facts().labels)


def test_an_upload_joins_a_directorys_own_files_and_outlasts_their_next_build(directory, tmp_path):
    add(Served(directory.path), "vans.csv", "Van,Driver\nV1,Ada\n")
    command = ["build", str(tmp_path / "sites.csv"), "--out", str(directory.path)]
    for _ in range(3):  # by then the part that first held it is gone
        assert "Also reading what was uploaded: vans.csv" in CliRunner().invoke(cli, command).output
    assert names(directory) == ["Ada", "Leeds", "Mill", "V1"]
    CliRunner().invoke(cli, [*command, "--forget"])
    assert names(directory) == ["Leeds", "Mill"]


def test_no_table_is_dropped_because_its_file_has_gone(directory, tmp_path):
    served = Served(directory.path)
    (tmp_path / "sites.csv").unlink()
    with pytest.raises(Conflict, match=r"built from sites\.csv, which the server no longer finds"):
        add(served, "vans.csv", "Van,Driver\nV1,Ada\n")
    with pytest.raises(Conflict, match="needs at least one file"):
        Rebuild(served=served, removed="sites.csv").build()
    with pytest.raises(Missing):
        Rebuild(served=served, removed="vans.csv").build()
    add(served, "sites.csv", SITES.replace("Leeds", "York"))
    assert names(directory) == ["Mill", "York"]


def test_a_file_that_each_start_reads_is_not_replaced(tmp_path):
    (tmp_path / "sites.csv").write_text(SITES)
    served = to_serve([tmp_path / "sites.csv"], Settings(cache_dir=tmp_path / "cache"), trained=False)
    with pytest.raises(Conflict, match=r"started with sites\.csv"):
        add(served, "sites.csv", SITES)


def test_a_directory_that_cannot_take_uploads_says_why(directory, monkeypatch):
    assert upload_refusal(Served(directory.path)) is None
    directory.replace_facts(facts_from_triples([("Ada", "chair of", "Acme", "2001", "")]))
    assert "Run `tsqa build` on it" in upload_refusal(Served(directory.path))
    monkeypatch.setattr(os, "access", lambda *_: False)  # file modes do not stop root
    assert "read-only" in upload_refusal(Served(directory.path))
    assert "TSQA_UPLOAD_DIR" in upload_refusal(Served(directory.path / "uploads", demo=directory.path))
