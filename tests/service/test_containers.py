import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from app.api.origins import Origins
from app.settings import Settings
from benchmarks.processes import HOST

ROOT = Path(__file__).parents[2]


def services(name):
    return yaml.safe_load((ROOT / name).read_text().replace("!reset", ""))["services"]


def health_checks():
    in_image = json.loads(re.search(r"HEALTHCHECK[^\[]*(\[.*)", (ROOT / "Dockerfile").read_text())[1])
    return {
        "image": in_image[-1],
        "compose": services("docker-compose.yml")["tsqa"]["healthcheck"]["test"][-1],
    }


@pytest.mark.parametrize("place", ["image", "compose"])
@pytest.mark.parametrize("code", [200, 503])
def test_the_health_check_asks_the_server_and_no_proxy(place, code):
    asked = []

    class Ready(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)  # a proxy is sent the whole address
            self.send_response(code)
            self.end_headers()

    with HTTPServer((HOST, 0), Ready) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        script = health_checks()[place].replace("8000", str(server.server_port))
        env = {name: value for name, value in os.environ.items() if not re.search("(?i)proxy|^TSQA_", name)}
        env["HTTP_PROXY"] = f"http://{HOST}:{server.server_port}"
        done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True)
    assert (asked, done.returncode == 0) == (["/ready"], code == 200)


def test_the_balancers_health_check_uses_no_proxy():
    assert " -Y off " in " ".join(services("docker-compose.replicas.yml")["balancer"]["healthcheck"]["test"])


def test_every_compose_file_runs_the_image_that_is_built():
    files = [services(path.name) for path in ROOT.glob("docker-compose*.yml")]
    assert {file.get(name, {}).get("image", "tsqa") for file in files for name in ("tsqa", "replica")} == {
        "tsqa"
    }


def test_services_may_call_one_another_by_name_and_the_balancer_hides_no_host():
    allowed = services("docker-compose.yml")["tsqa"]["environment"]["TSQA_ALLOWED_HOSTS"].partition("$")[0]
    origins = Origins(Settings(allowed_hosts=allowed))
    for name in services("docker-compose.replicas.yml"):
        assert origins.refusal("POST", {b"host": f"{name}:8000".encode()}) is None
    assert "proxy_set_header Host $http_host;" in (ROOT / "nginx.conf").read_text()
