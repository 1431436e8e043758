"""Ways to look into a model directory, for the tests beside this."""

from app.tables.storage.directory import ModelDirectory
from app.tables.storage.listing import list_facts


def listed(directory, **filters):
    """As a process that has just started sees them."""
    return list_facts(ModelDirectory(directory.path).facts(), **filters).facts


def id_of(directory, **filters):
    (fact,) = listed(directory, **filters)
    return fact["id"]


def said(directory):
    fields = ("subject", "relation", "object", "start", "end")
    return sorted(" ".join(str(fact[field]) for field in fields) for fact in listed(directory))


def rows(directory, **filters):
    return [",".join(cell or "" for cell in fact["cells"].values()) for fact in listed(directory, **filters)]


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}
