import socket
import subprocess
import sys

import pytest

from app.cli.demo import demo_directory
from app.settings import Settings
from app.tables.storage.directory import ModelDirectory
from benchmarks.processes import HOST, TSQA, environment, free_port


def refusal(*arguments, **settings):
    command = [TSQA, "serve", *map(str, arguments)]
    env = environment({"port": free_port()} | settings)
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr.splitlines()[-1]


def test_help_imports_nothing_heavy():
    script = "import sys, app.cli; print(*{'numpy', 'pydantic', 'rich', 'fastapi'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_missing_model_directory_is_a_message(tmp_path, workers):
    assert refusal(model_dir=tmp_path / "gone", workers=workers) == (
        f"tsqa: {tmp_path}/gone does not exist. Make one with `tsqa build SOURCE --out DIR`."
    )


def test_a_bad_setting_is_named_but_not_quoted():
    message = refusal(redis_url="ftp://:secret@localhost")
    assert message.startswith("tsqa: Bad setting. TSQA_REDIS_URL: ")
    assert "secret" not in message


def test_a_port_in_use_is_a_message(tmp_path):
    with socket.create_server((HOST, 0)) as taken:
        port = taken.getsockname()[1]
        assert refusal(tmp_path, "--port", port) == (
            f"tsqa: Cannot listen on 127.0.0.1:{port}. Choose another --port or --host."
        )


def test_a_table_is_served_from_a_folder_with_an_app_package_of_its_own(
    serve, tmp_path, scratch_cache, monkeypatch
):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__init__.py").write_text("raise SystemExit('the wrong app')")
    table = tmp_path / "people.csv"
    table.write_text("subject,relation,object,start,end\nAda Quill,works for,Tern Labs,2019,2023\n")
    monkeypatch.chdir(tmp_path)
    with serve(table.name, workers=2, cache_dir=scratch_cache) as service:
        assert service.answers("Who worked for Tern Labs in 2020?") == ["Ada Quill"]


def test_the_demo_is_built_once(tmp_path):
    settings = Settings(cache_dir=tmp_path)
    directory = ModelDirectory(demo_directory(settings))
    stamp = directory.stamp()
    assert "Barack Obama" in directory.facts().labels
    assert ModelDirectory(demo_directory(settings)).stamp() == stamp


def test_the_encoders_runtime_is_told_not_to_report_usage():
    script = "import os, sys, app; print('onnxruntime' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    assert subprocess.check_output([sys.executable, "-c", script], env={}, text=True) == "False 1\n"
