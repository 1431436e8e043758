import json
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from app.api.examples import ASK, QUESTION
from benchmarks.processes import wait_until


@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "Bearer", "Basic {key}", "Bearer {key}x"])
def test_the_key_guards_all_but_the_health_checks_and_the_pages(keyed_service, authorization):
    headers = {"Authorization": authorization.format(key=keyed_service.key)}
    paths = keyed_service.http.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path]]
    pages = ["/", "/static/page.js", "/docs", "/docs/assets/swagger-ui.css", "/openapi.json"]
    routes += [("post", "/mcp"), *(("get", path) for path in pages)]
    codes = {route: keyed_service.http.request(*route, headers=headers).status_code for route in routes}
    admitted = {path: code for (_, path), code in codes.items() if code != 401}
    assert admitted == dict.fromkeys([*pages, "/health", "/ready"], 200)


def test_without_the_secret_facts_are_listed_but_nothing_is_changed(open_service):
    http = open_service.http
    assert http.get("/facts?limit=1").json()["total"]
    paths = http.get("/openapi.json").json()["paths"]
    changes = [
        (method, path)
        for path, operations in paths.items()
        for method, operation in operations.items()
        if method != "get" and operation["tags"] != ["questions"]
    ]
    refusals = {(r.status_code, r.json()["detail"]) for r in (http.request(*change) for change in changes)}
    assert len(changes) == 9
    assert refusals == {(403, http.get("/access").json()["edit_refusal"])}
    assert http.get("/access").json()["needs_secret"]


def test_the_secret_is_printed_once_and_never_logged_or_served(open_service):
    http, secret = open_service.http, open_service.secret()
    assert open_service.printed().count("#secret=") == 1
    allowed = http.get("/access", headers={"Authorization": f"Bearer {secret}"})
    assert allowed.json()["edit_refusal"] is None
    served = [allowed.text, *(http.get(path).text for path in ("/", "/access", "/metrics", "/openapi.json"))]
    assert secret not in open_service.log() + "".join(served)


def test_ready_names_the_device(open_service):
    assert re.fullmatch(r"cpu|cuda:\d+", open_service.http.get("/ready").json()["device"])


def test_metrics_count_the_requests_of_all_workers(keyed_service):
    series = 'tsqa_requests_total{code="200",method="GET",route="/entities"}'

    def workers_seen():
        lines = [json.loads(line) for line in keyed_service.log().splitlines()]
        return [line["pid"] for line in lines if (line.get("route"), line.get("code")) == ("/entities", 200)]

    def ask_several():
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(keyed_service.http.get, ["/entities?q=a"] * 8))
        return len(set(workers_seen())) == 2

    wait_until(ask_several)
    wait_until(lambda: keyed_service.metric(series) == len(workers_seen()), 20)


def test_logs_and_metrics_hold_the_request_id_and_never_the_question(open_service):
    open_service.http.post("/ask", json={"question": "Who is Zyzzyva?"})
    open_service.http.post("/ask", json={"question": "Zyzzyva" * 50})
    open_service.http.get("/Zyzzyva")
    open_service.http.get("/facts/Zyzzyva")
    response = open_service.http.get("/explain?question=Zyzzyva", headers={"X-Request-ID": "trace-7"})
    assert response.headers["X-Request-ID"] == "trace-7"
    wait_until(lambda: "trace-7" in open_service.log())
    lines = [json.loads(line) for line in open_service.log().splitlines()]
    (line,) = (line for line in lines if line.get("request_id") == "trace-7")
    assert (line["method"], line["route"], line["code"]) == ("GET", "/explain", 200)
    assert "Zyzzyva" not in open_service.log() + open_service.http.get("/metrics").text


def test_an_odd_request_id_is_replaced(open_service):
    response = open_service.http.get("/health", headers={"X-Request-ID": 'a"b c'})
    assert re.fullmatch("[0-9a-f]{16}", response.headers["X-Request-ID"])


def test_the_page_and_the_docs_need_no_other_host(open_service):
    assert open_service.http.get("/").headers["Content-Security-Policy"].startswith("default-src 'none';")
    assets = re.findall(r'(?:src|href)="([^"]+)"', open_service.http.get("/docs").text)
    assert len(assets) == 3
    assert all(asset.startswith("/docs/") and open_service.http.get(asset).is_success for asset in assets)


def test_a_long_batch_lets_single_questions_in_turns_more_away_and_survives_sigterm(serve, new_demo):
    batch = {"questions": [ASK] * 2000}
    with (
        serve(new_demo(), cache="off", max_queue=2, max_batch=2000, drain_seconds=120) as service,
        ThreadPoolExecutor() as pool,
    ):
        running = pool.submit(service.http.post, "/ask/batch", json=batch)
        wait_until(lambda: service.metric("tsqa_questions_total"))
        assert service.answers(QUESTION) == ["George W. Bush"]
        refused = service.http.post("/ask/batch", json={"questions": [ASK]})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert service.metric('tsqa_questions_total{reply_cache="hit"') == 0
        assert not running.done()

        service.stop()
        assert [reply["total"] for reply in running.result().json()["results"]] == [1] * 2000
        assert service.process.returncode == 0
        with pytest.raises(httpx.ConnectError):
            service.http.get("/health")
