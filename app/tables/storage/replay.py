"""What one edit does to the facts of any build. It wins over the source, but only in what it changed."""

from app.tables.facts import Row
from app.tables.storage.carrying import carry
from app.tables.storage.ledger import Note
from app.tables.storage.sheet import Sheet, as_stated
from app.tables.storage.statements import Change, Statement, completed, corrected, says_the_same


def replay(change: Change, sheet: Sheet) -> None:
    id, before, after = change
    ledger, stated = sheet.ledger, before or after
    assert stated
    if carry(change, sheet):
        return
    row, is_first = ledger.placed.get(id), id not in ledger.placed
    if is_first and (row := _source_row_with_id(id, sheet) or _source_row_like(stated, sheet)):
        ledger.claimed.add(row)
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
        if is_first and row:
            after = completed(after, sheet.read(row))
            ledger.notes[Note.IN_THE_SOURCE, id] = after
        ledger.placed[id] = sheet.write(id, after, row)
    else:
        ledger.placed[id] = _correct(id, before, after, row, sheet)


def _correct(id: str, before: Statement, after: Statement, row: Row | None, sheet: Sheet) -> Row:
    """The source may have been corrected too, and the fact must then be there once."""
    ledger = sheet.ledger
    result = corrected(sheet.read(row), before, after) if row else after
    is_from_source = row in ledger.claimed
    if twin := _source_row_like(result._replace(alone=after.alone and not is_from_source), sheet):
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
