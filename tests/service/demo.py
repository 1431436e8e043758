"""`tsqa serve` with no argument and no key, in a cache folder of a test's own."""

from contextlib import contextmanager

from app.parsing.files import SHIPPED_PARSER
from app.parsing.runtime import exported
from app.settings import Settings
from app.tables.building import facts_from_triples
from app.tables.storage.directory import ModelDirectory


def with_the_parser_exported(cache):
    export = exported(SHIPPED_PARSER, Settings().cache_dir)
    cache.mkdir(exist_ok=True)
    (cache / export.name).symlink_to(export)
    return cache


@contextmanager
def serving_the_demo(serve, cache, **settings):
    """It starts on uploads, which are then dropped: a start on the demo would train it first."""
    uploads = ModelDirectory(with_the_parser_exported(cache) / "uploads")
    uploads.replace_facts(facts_from_triples([("Ada", "chair of", "Acme", "2001", "")]))
    with serve(None, cache_dir=cache, **settings) as server:
        uploads.empty()
        server.folder = uploads.path
        yield server
