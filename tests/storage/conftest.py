import pytest

from app.tables.building import build
from app.tables.storage.directory import ModelDirectory


@pytest.fixture
def rebuild(request, tmp_path):
    """Builds a table, by default the module's TABLE, into one directory. Returns the report."""

    def rebuild(table=None, name="table"):
        (tmp_path / f"{name}.csv").write_text(table or request.module.TABLE)
        return build(tmp_path / f"{name}.csv", tmp_path / "model").text()

    return rebuild


@pytest.fixture
def directory(tmp_path, rebuild):
    rebuild()
    return ModelDirectory(tmp_path / "model")
