import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from app.api.access import Access, link_with, new_secret
from app.api.gate import Gate
from app.settings import Settings

SECRET = "a-secret"


def reply(headers, method="POST", path="/ask/batch", **settings):
    settings = Settings(**settings)
    gate = Gate(PlainTextResponse("served"), settings, Access(settings, new_secret(settings) and SECRET))
    return TestClient(gate, "http://127.0.0.1:8000").request(method, path, headers=headers)


@pytest.mark.parametrize(
    "host", ["localhost", "LocalHost.:8000", "tsqa.localhost", "127.0.0.1:9", "192.0.2.7", "[::1]:8000"]
)
def test_addresses_and_localhost_are_served(host):
    assert reply({"Host": host}).text == "served"


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.other.example:8000", "a@localhost", "["]
)
@pytest.mark.parametrize("path", ["/", "/facts"])
def test_any_other_host_is_refused_with_the_remedy(host, path):
    refused = reply({"Host": host}, "GET", path)
    assert refused.status_code == 403
    assert "TSQA_ALLOWED_HOSTS" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"allowed_hosts": "tsqa, Facts.Corp.example,"}, 200),
        ({"allowed_hosts": "*.corp.example"}, 200),
        ({"allowed_hosts": "*"}, 200),
        ({"host": "facts.corp.example"}, 200),
        ({"allowed_hosts": "corp.example"}, 403),
    ],
)
def test_a_named_host_is_served(settings, code):
    assert reply({"Host": "facts.corp.example:8000"}, **settings).status_code == code


@pytest.mark.parametrize("path", ["/health", "/ready"])
def test_probes_answer_to_any_name(path):
    assert reply({"Host": "pod-7.example"}, "GET", path).status_code == 200


@pytest.mark.parametrize(
    ("method", "headers", "code"),
    [
        ("POST", {}, 200),
        ("POST", {"Origin": "http://127.0.0.1:8000"}, 200),
        ("POST", {"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("POST", {"Origin": "https://other.example"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:3000"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("POST", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ("GET", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_a_page_of_another_origin_may_only_link_here(method, headers, code):
    assert reply(headers, method).status_code == code


def test_a_named_origin_may_ask():
    headers = {"Origin": "https://wiki.example", "Sec-Fetch-Site": "cross-site"}
    assert reply(headers, allowed_origins="https://wiki.example/").status_code == 200
    assert reply(headers, allowed_hosts="*").status_code == 403


def test_with_a_key_only_the_key_counts():
    headers = {"Host": "facts.example", "Origin": "https://wiki.example"}
    assert reply(headers, api_key="secret").status_code == 401
    assert reply(headers | {"Authorization": "Bearer secret"}, api_key="secret").status_code == 200


@pytest.mark.parametrize(
    ("token", "settings", "cause"),
    [
        (SECRET, {}, None),
        (SECRET, {"host": "::1"}, None),
        (SECRET, {"host": "localhost"}, None),
        ("", {}, "the link that `tsqa serve` printed"),
        (SECRET + "x", {}, "the link that `tsqa serve` printed"),
        (SECRET, {"host": "0.0.0.0"}, "Start the server with TSQA_API_KEY"),
        ("", {"host": "facts.example"}, "Start the server with TSQA_API_KEY"),
        (SECRET, {"api_key": "key"}, "Send the key"),
        ("key", {"api_key": "key", "read_only": True}, "read-only"),
        (SECRET, {"read_only": True}, "read-only"),
    ],
)
def test_a_change_needs_the_key_or_on_loopback_the_secret(token, settings, cause):
    response = reply({"Authorization": f"Bearer {token}"}, path="/sources", **settings)
    assert cause in response.json()["detail"] if cause else response.text == "served"


def test_the_secret_does_not_let_another_origin_in():
    headers = {"Authorization": f"Bearer {SECRET}", "Origin": "https://other.example"}
    assert reply(headers, path="/facts").status_code == 403


def test_the_link_keeps_its_secret_from_the_server():
    assert link_with("abc", Settings(host="::1", port=81)) == "http://[::1]:81/#secret=abc"
