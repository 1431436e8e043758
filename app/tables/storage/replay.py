"""What one edit does to the facts of any build. It wins over the source, but only in what it changed."""

from collections.abc import Mapping

from app.tables.facts import Row
from app.tables.storage.carrying import carry
from app.tables.storage.ledger import Note
from app.tables.storage.sheet import Sheet, as_stated
from app.tables.storage.statements import (
    Change,
    Entry,
    Statement,
    Teaching,
    completed,
    corrected,
    says_the_same,
)


def replay(entry: Entry, sheet: Sheet, withdrawn: Mapping[str, int]) -> None:
    change, ledger = entry.change, sheet.ledger
    if isinstance(change, Teaching):
        ledger.taught.pop(change.key, None)
        if change.after:
            ledger.taught[change.key] = change.after
        return
    id, before, after = change
    stated = before or after
    assert stated
    if entry.number <= withdrawn.get(stated.table, 0) and sheet.table_of(stated) is None:
        ledger.notes[Note.DORMANT, id] = stated
    elif not carry(change, sheet):
        # An undo gives the source its say back, rather than the values that it once had.
        if effect := ledger.effects.get(entry.undoes or 0):
            before, after = effect.after, effect.before
        done = _apply(Change(id, before, after), sheet)
        if effect or done.before != before:
            ledger.effects[entry.number] = done


def _apply(change: Change, sheet: Sheet) -> Change:
    """Returns the row as it was found, and as it is left."""
    (id, before, after), ledger = change, sheet.ledger
    if not (stated := before or after):  # undoes a removal that had nothing to remove
        ledger.notes.pop((Note.NOTHING_TO_REMOVE, id), None)
        return change
    row, is_first = ledger.placed.get(id), id not in ledger.placed
    if is_first and (row := _source_row_with_id(id, sheet) or _source_row_like(stated, sheet)):
        ledger.claimed.add(row)
    found = sheet.read(row)._replace(alone=stated.alone) if row and not sheet.is_removed(row) else None
    if after is None:
        if row is None:
            ledger.notes[Note.NOTHING_TO_REMOVE, id] = stated
        else:
            sheet.remove(row)
            ledger.placed[id] = row
        for note in (Note.NOTHING_TO_CORRECT, Note.IN_THE_SOURCE, Note.COLUMN_GONE):
            ledger.notes.pop((note, id), None)
    elif before is None:
        ledger.added.add(id)
        if is_first and found:
            after = completed(after, found)
            ledger.notes[Note.IN_THE_SOURCE, id] = after
        ledger.placed[id] = sheet.write(id, after, row)
    else:
        after = corrected(found, before, after) if found else after
        ledger.placed[id] = _correct(id, before, after, row, sheet)
    return Change(id, found, after)


def _correct(id: str, before: Statement, result: Statement, row: Row | None, sheet: Sheet) -> Row:
    """The source may have been corrected too, and the fact must then be there once."""
    ledger = sheet.ledger
    is_from_source = row in ledger.claimed
    if twin := _source_row_like(result._replace(alone=result.alone and not is_from_source), sheet):
        if row:
            sheet.remove(row)
        ledger.claimed.add(twin)
        ledger.notes.pop((Note.NOTHING_TO_CORRECT, id), None)
        ledger.notes[Note.IN_THE_SOURCE, id] = result
        return sheet.write(id, completed(result, sheet.read(twin)), twin)
    if row is None:
        ledger.notes[Note.NOTHING_TO_CORRECT, id] = before
    return sheet.write(id, result, row)


def _source_row_with_id(id: str, sheet: Sheet) -> Row | None:
    row = sheet.ledger.finder.row_with_id(id)
    return None if row in sheet.ledger.claimed else row


def _source_row_like(statement: Statement, sheet: Sheet) -> Row | None:
    """One that says the same; or the only one with its names and start, if it had no siblings either."""
    ledger, table = sheet.ledger, sheet.table_of(statement)
    built = ledger.finder.facts
    if table is None or table >= len(built.tables):
        return None
    rows = [Row(table, number) for number in ledger.finder.siblings(table, statement)]
    rows = [row for row in rows if row not in ledger.claimed and not sheet.is_removed(row)]
    if statement.alone and len(rows) == 1:
        return rows[0]
    return next((row for row in rows if says_the_same(statement, as_stated(built, ledger, row))), None)
