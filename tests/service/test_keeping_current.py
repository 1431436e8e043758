import gc
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from app.api import live
from app.api.fact_models import History, Schema
from app.api.served import Served
from app.settings import Settings
from app.tables.building import build
from app.tables.storage.directory import ModelDirectory
from benchmarks.processes import wait_until

MAYOR = "Who was Mayor of Eastwick in 2022?"
ADA = {"subject": "Ada Quill", "relation": "position held", "object": "Mayor of Eastwick", "start": 2021}


def everywhere(service, question):
    """Asked often and at once, so that every worker and its cache gets it."""
    with ThreadPoolExecutor(8) as pool:
        return {tuple(answers) for answers in pool.map(service.answers, [question] * 24)}


def test_the_next_question_sees_an_edit_on_every_worker(keyed_service):
    http = keyed_service.http
    assert everywhere(keyed_service, MAYOR) == {()}

    added = http.post("/facts", json={"facts": [ADA]}).json()
    assert everywhere(keyed_service, MAYOR) == {("Ada Quill",)}
    assert http.post("/facts", json={"facts": [ADA]}).json() == added | {"added": 0}

    path = f"/facts/{added['facts'][0]['id']}"
    assert http.patch(path, json={"subject": "Bram Otter"}).json()["start"] == "2021"
    assert everywhere(keyed_service, MAYOR) == {("Bram Otter",)}

    assert http.delete(path).json()["subject"] == "Bram Otter"
    assert everywhere(keyed_service, MAYOR) == {()}
    assert http.delete(path).status_code == 404


def test_a_batch_with_one_bad_fact_adds_nothing(keyed_service):
    facts = [ADA | {"subject": "Cora Finch"}, ADA | {"end": "2001"}]
    response = keyed_service.http.post("/facts", json={"facts": facts})
    assert response.status_code == 422
    assert response.json() == {"detail": "Fact 2 would end (2001) before it starts (2021)."}
    assert keyed_service.http.get("/facts?subject=Cora Finch").json() == {"total": 0, "facts": []}


def build_with_mayor(name, path):
    table = path.with_suffix(".csv")
    table.write_text(f"subject,relation,object,start,end\n{name},position held,Mayor of Eastwick,2021,2024\n")
    build(table, path)


@pytest.fixture(scope="module")
def service(serve, tmp_path_factory):
    path = tmp_path_factory.mktemp("eastwick") / "model"
    build_with_mayor("Ada Quill", path)
    with serve(path, api_key="key", max_queue=2) as service:
        yield service


def rebuild(service, name):
    build_with_mayor(name, service.source)
    wait_until(lambda: service.answers(MAYOR) == [name])


def test_a_rebuilt_directory_is_taken_up_without_failing_a_request(service):
    rebuild(service, "Ada Quill")
    seen, done = [], Event()

    def keep_asking():
        while not done.is_set() or seen[-1:] != [["Bram Otter"]]:
            seen.append(service.answers(MAYOR, limit=1 + len(seen) % 1000))

    with ThreadPoolExecutor() as pool:
        asking = pool.submit(keep_asking)
        wait_until(lambda: seen)
        try:
            rebuild(service, "Bram Otter")
        finally:
            done.set()
        asking.result()
    assert seen == sorted(seen)
    assert everywhere(service, MAYOR) == {("Bram Otter",)}  # more than its queue holds at other times
    assert {tuple(answers) for answers in seen} == {("Ada Quill",), ("Bram Otter",)}


def test_a_damaged_directory_is_logged_and_the_old_model_stays(service):
    rebuild(service, "Cora Finch")
    (service.source / "manifest.json").write_text("{")
    wait_until(lambda: service.metric('tsqa_reloads_total{result="failed"}'))
    assert "Keeping the old model" in service.log()
    assert service.answers(MAYOR, limit=7) == ["Cora Finch"]
    rebuild(service, "Dov Marsh")


def test_a_directory_that_is_removed_and_built_anew_loses_its_edits(service):
    rebuild(service, "Ada Quill")
    service.http.post("/facts", json={"facts": [ADA | {"subject": "Eve Rook"}]}).raise_for_status()
    assert sorted(service.answers(MAYOR)) == ["Ada Quill", "Eve Rook"]
    shutil.rmtree(service.source)
    assert sorted(service.answers(MAYOR)) == ["Ada Quill", "Eve Rook"]
    rebuild(service, "Ada Quill")


def test_rows_are_edited_listed_and_described(serve, tmp_path):
    (tmp_path / "staff.csv").write_text(
        "Name,Team,Salary,From,To\nAda,Research,90,2001,2009\nBo,Sales,50,2005,\n"
    )
    build(tmp_path / "staff.csv", tmp_path / "model")
    with serve(tmp_path / "model", api_key="key") as service:
        http, row = service.http, {"table": "staff", "cells": {"Name": "Cy", "Salary": 70, "From": 2020}}
        path = (
            "/facts/" + http.post("/facts", json={"facts": [row], "author": "ann"}).json()["facts"][0]["id"]
        )
        corrected = http.patch(path, json={"cells": {"Team": "Sales"}, "end": 2022}).json()
        assert corrected["cells"] == {
            "Name": "Cy",
            "Team": "Sales",
            "Salary": "70",
            "From": "2020",
            "To": "2022",
        }
        assert http.get("/facts", params={"cells": '{"Salary": 70}'}).json() == {
            "total": 1,
            "facts": [corrected],
        }
        assert http.get("/facts?cells=Salary").status_code == 422
        assert Schema(**http.get("/schema").json()).tables[0].rows == 3
        assert http.delete(path, params={"author": "bob"}).json() == corrected
        edits = History(**http.get("/history").json()).edits
        assert [(edit.action, edit.author) for edit in edits] == [
            ("remove", "bob"),
            ("correct", None),
            ("add", "ann"),
        ]


class Looped:
    """Stands for a pipeline, which refers to itself through its parts."""

    estimator = None

    def __init__(self, path, _):
        self.facts, self.itself = ModelDirectory(path).facts(), self


def test_a_replaced_model_is_freed_though_a_batch_held_it_through_the_reload(tmp_path, monkeypatch):
    monkeypatch.setattr(live.Pipeline, "open", Looped)
    build_with_mayor("Ada Quill", tmp_path / "model")
    model = live.LiveModel(Served(tmp_path / "model"), Settings(reload_seconds=0.05))
    held = [model.pipeline]
    old = weakref.ref(model.pipeline)
    try:
        build_with_mayor("Bram Otter", tmp_path / "model")
        wait_until(lambda: model.pipeline is not held[0] and model._behind_until < float("inf"))
        held.clear()
        wait_until(lambda: old() is None)
    finally:
        gc.unfreeze()
