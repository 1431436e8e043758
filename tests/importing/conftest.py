import pytest

from app.tables.building import Options, read_facts


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_facts(tmp_path / name, Options(**options))

    return read
