"""The edits that were made, and taking one back."""

from collections.abc import Iterable
from typing import Any

from app.tables.describing import iso
from app.tables.facts import Facts
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.edits import check_no_twin, editing
from app.tables.storage.journal import Journal
from app.tables.storage.ledger import Note
from app.tables.storage.overlay import EditedFacts
from app.tables.storage.refusals import Conflict, Missing
from app.tables.storage.sheet import as_stated
from app.tables.storage.statements import Change, Entry, Statement, Teaching, corrected
from app.tables.time import Interval


def history(
    facts: Facts,
    journal: Journal,
    *,
    fact: str | None = None,
    author: str | None = None,
    offset: int = 0,
    limit: int = 100,
) -> dict[str, Any]:
    """Newest first."""
    total, entries = journal.newest(fact, author, offset, limit)
    undone = _undone(journal.undoings())
    return {"total": total, "edits": [_described(e, facts, undone.get(e.number)) for e in entries]}


def undo(directory: ModelDirectory, number: int, author: str | None = None) -> dict[str, Any]:
    """Records the opposite edit, and returns it. Undoing that in turn makes the first again."""
    journal = directory.journal
    with editing(directory) as facts:
        entries, undone = journal.alike_from(number), _undone(journal.undoings())
        if not entries:
            raise Missing(f"There is no edit {number}.")
        if number in undone:
            raise Conflict(f"Edit {number} was already undone, by edit {undone[number]}.")
        change = entries[0].change
        for later in reversed(entries[1:]):
            # An edit and its undoing cancel out.
            stands = later.number not in undone and (later.undoes or 0) < number
            if stands and _overlap(change, later.change):
                raise Conflict(f"Edit {later.number} has changed the same thing since. Undo that first.")
        if isinstance(change, Change):
            _check_row(facts, change)
        journal.append([change._replace(before=change.after, after=change.before)], author, number)  # type: ignore[arg-type]
        return history(facts, journal, limit=1)["edits"][0]


def _undone(undoings: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Each edit that is taken back, and by which. `undoings` are newest first."""
    undone: dict[int, int] = {}
    for number, undoes in undoings:
        if number not in undone:
            undone[undoes] = number
    return undone


def _overlap(one: Change | Teaching, other: Change | Teaching) -> bool:
    if isinstance(one, Teaching) or isinstance(other, Teaching):
        return isinstance(one, Teaching) and isinstance(other, Teaching) and one.key == other.key
    if one.before and one.after and other.before and other.after:
        return bool(_changed(one.before, one.after) & _changed(other.before, other.after))
    return True


def _changed(before: Statement, after: Statement) -> set[tuple[str, str]]:
    names = before.cells | after.cells
    changed = {("cell", name) for name in names if before.cells.get(name) != after.cells.get(name)}
    if before.times != after.times:  # both ends as one, or undoing one could end a row before it starts
        changed.add(("row", "times"))
    if before.table != after.table:
        changed.add(("row", "table"))
    return changed


def _check_row(facts: EditedFacts, change: Change) -> None:
    id, before, after = change
    if (Note.DORMANT, id) in facts.ledger.notes:
        raise Conflict("That row's file has been removed. Add it again first.")
    row = facts.row_with_id(id)
    if before and after and row:
        check_no_twin(facts, corrected(as_stated(facts, facts.ledger, row), after, before), row)
    elif before and (Note.NOTHING_TO_REMOVE, id) not in facts.ledger.notes:
        check_no_twin(facts, before, row)


def _described(entry: Entry, facts: Facts, undone_by: int | None) -> dict[str, Any]:
    def state(statement: Statement | None) -> dict[str, Any] | None:
        if statement is None:
            return None
        start, end = (iso(period, facts) for period in Interval.of(statement.times))
        cells = {name: cell.text for name, cell in statement.cells.items()}
        return {"table": statement.table, "cells": cells, "start": start, "end": end}

    change = entry.change
    edit = {"number": entry.number, "time": entry.made, "author": entry.author}
    edit |= {"undoes": entry.undoes, "undone_by": undone_by}
    if isinstance(change, Teaching):
        what = {"action": "teach" if change.after else "forget", "alias": change.alias._asdict()}
        return edit | what | dict.fromkeys(("fact_id", "before", "after"))
    id, before, after = change
    action = "add" if before is None else "remove" if after is None else "correct"
    return edit | {
        "action": action,
        "alias": None,
        "fact_id": id,
        "before": state(before),
        "after": state(after),
    }
