"""Kills writers with SIGKILL at random moments, and checks the model directory after each.

python -m benchmarks.crashes
"""

import itertools
import multiprocessing
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import typer

from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts, delete_fact, patch_fact
from app.tables.storage.listing import list_facts

_FORMAT_1 = Path(__file__).resolve().parent.parent / "tests/storage/format-1-wide"
_TABLE_SIZES = (2000, 3000)
# What one subject's facts look like after none, one, two and all three of the edits in `_edit`.
_STAGES: tuple[list[str | None], ...] = ([], [None, None, None], ["2020", None, None], ["2020", None])


def _edit(path: Path, prefix: str, pipe: Connection) -> None:
    directory = ModelDirectory(path)
    pipe.send(None)
    for subject in (f"{prefix} {number}" for number in itertools.count()):
        facts = add_facts(directory, [NewFact(subject, "edited", name, "2010") for name in "ABC"]).facts
        pipe.send((subject, 1))
        patch_fact(directory, facts[0]["id"], {"end": "2020"})
        pipe.send((subject, 2))
        delete_fact(directory, facts[2]["id"])
        pipe.send((subject, 3))


def _build(path: Path, tables: list[Path], pipe: Connection) -> None:
    from app.tables.building import build

    for table in itertools.cycle(tables):
        build(table, path)
        pipe.send(None)


def _migrate(folder: Path, pipe: Connection) -> None:
    """A migration takes milliseconds, so one copy follows another."""
    for number in itertools.count():
        shutil.copytree(_FORMAT_1, folder / "copying").rename(folder / f"copy-{number}")
        pipe.send(None)
        ModelDirectory(folder / f"copy-{number}").migrate()


def _check_migrations(folder: Path) -> None:
    whole = list_facts(ModelDirectory(_FORMAT_1).facts())
    for path in folder.glob("copy-*"):
        as_left = list_facts(ModelDirectory(path).facts())
        ModelDirectory(path).migrate()
        if not as_left == list_facts(ModelDirectory(path).facts()) == whole or not ModelDirectory(path).part(
            "reader"
        ):
            raise SystemExit(f"The migration of {path} lost something")
    shutil.rmtree(folder)


def _kill_during(work: Callable[..., None], *arguments: object, within: float) -> dict[str, int]:
    """Returns the last acknowledged stage of each subject."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(*arguments, theirs))
    process.start()
    theirs.close()
    ours.recv()  # it has started writing
    time.sleep(random.uniform(0, within))
    process.kill()
    process.join()
    if process.exitcode != -9:
        raise SystemExit("The writer failed before it was killed")
    messages = []
    with suppress(EOFError):
        while True:
            messages.append(ours.recv())
    return dict(filter(None, messages))


def _check(path: Path, acknowledged: dict[str, int]) -> None:
    facts = ModelDirectory(path).facts()
    if list_facts(facts, relation="built", limit=0).total not in _TABLE_SIZES:
        raise SystemExit("The facts are neither table")
    ends: dict[str, list[str | None]] = {subject: [] for subject in acknowledged}
    for fact in sorted(
        list_facts(facts, relation="edited", limit=10**9).facts, key=lambda fact: fact["object"]
    ):
        ends.setdefault(fact["subject"], []).append(fact["end"])
    for subject, found in ends.items():
        stage = acknowledged.get(subject, 0)
        if found not in _STAGES[stage : stage + 2]:  # the edit in flight may have landed too
            raise SystemExit(f"{subject} had {stage} edits acknowledged, but its facts end {found}")


def main(edit_rounds: int = 100, build_rounds: int = 50, migration_rounds: int = 50, seed: int = 0) -> None:
    from app.tables.building import build

    random.seed(seed)
    with tempfile.TemporaryDirectory() as folder:
        path, tables = Path(folder, "model"), [Path(folder, f"{size}.csv") for size in _TABLE_SIZES]
        for table, size in zip(tables, _TABLE_SIZES, strict=True):
            rows = (f"Firm {n % 97},built,Ship {n},{1900 + n % 100},2005\n" for n in range(size))
            table.write_text("subject,relation,object,start,end\n" + "".join(rows))
        build(tables[0], path)
        acknowledged: dict[str, int] = {}
        for number in range(edit_rounds):
            acknowledged |= _kill_during(_edit, path, f"Round {number}", within=0.2)
            _check(path, acknowledged)
        for _ in range(build_rounds):
            _kill_during(_build, path, tables, within=0.3)
            _check(path, acknowledged)
        for _ in range(migration_rounds):
            _kill_during(_migrate, Path(folder, "migrations"), within=0.1)
            _check_migrations(Path(folder, "migrations"))
    print(
        f"{edit_rounds} kills during edits, {build_rounds} during builds and {migration_rounds} during "
        f"migrations: the directory always opened whole, and none of {sum(acknowledged.values()):,} "
        "acknowledged edits was lost."
    )


if __name__ == "__main__":
    typer.run(main)
