"""Edits to triples, carried over to the wide rows that they were cut from: a header was their relation."""

from app.tables.facts import LINKS_PER_TABLE, Facts, Row
from app.tables.identity import fact_id, fold
from app.tables.storage.cells import with_times
from app.tables.storage.finding import entity_of
from app.tables.storage.ledger import Note, Slot
from app.tables.storage.sheet import Sheet, as_stated
from app.tables.storage.statements import END, START, Change, Statement, corrected
from app.tables.table import Table, Type


def carry(change: Change, sheet: Sheet) -> bool:
    """False if the edit is not of this sort."""
    id, before, after = change
    ledger, triple = sheet.ledger, before or after
    assert triple
    row = ledger.placed.get(id)
    if triple.relation_id is None or (row and sheet.facts.tables[row.table].relation_id is not None):
        return False
    slot = ledger.slots.pop(id, None)
    if slot is None:
        if not _homes(triple, sheet):
            return False
        slot = _source_slot(triple, sheet) or (_source_slot(after, sheet) if before and after else None)
        if slot is None and before:
            ledger.notes[Note.NOTHING_TO_CORRECT if after else Note.NOTHING_TO_REMOVE, id] = before
    if slot and before and (after is None or after.relation_id != before.relation_id):
        _blank(slot, sheet)
        slot = None
    if after and slot:
        _rewrite(slot, before or after, after, sheet)
    elif after and (slot := _new_slot(id, after, sheet)) is None:
        ledger.placed[id] = sheet.write(id, after, None)
        return True
    if slot:
        ledger.slots[id] = slot
    if (Note.NOTHING_TO_REMOVE, id) not in ledger.notes:
        ledger.notes[Note.CARRIED, id] = triple
    return True


def _homes(triple: Statement, sheet: Sheet) -> dict[int, str]:
    """The wide tables that have its relation as a header, unless it is still a relation."""
    built = sheet.ledger.finder.facts
    table = sheet.table_of(triple)
    if table is not None and table < len(built.tables):
        return {}
    return sheet.ledger.finder.headers.get(fold(triple.table), {})


def _source_slot(triple: Statement, sheet: Sheet) -> Slot | None:
    built, homes = sheet.ledger.finder.facts, _homes(triple, sheet)
    subject = entity_of(built, triple.cells["subject"])
    slots, same_end = [], []
    for link, number in [] if subject is None else built.edges(subject).T.tolist():
        table, place = divmod(link, LINKS_PER_TABLE)
        if table in homes and built.tables[table].times[number, START].tolist() == triple.times[START]:
            row = Row(table, number)
            if slot := _slot_in(built, row, place, homes[table], triple):
                slots.append(slot)
                if as_stated(built, sheet.ledger, row).times[END] == triple.times[END]:
                    same_end.append(slot)
    if same_end:
        return same_end[0]
    return slots[0] if triple.alone and len(slots) == 1 else None


def _slot_in(built: Facts, row: Row, subject: int, header: str, triple: Statement) -> Slot | None:
    table = built.tables[row.table]
    if table.columns[subject].name == header:  # a list of mayors, whose object was the header or the file
        return Slot(row, header, None)
    cell = built.cell(row, table.column_numbers[header])
    is_same = cell is not None and fold(cell) == fold(triple.cells["object"].text)
    return Slot(row, table.columns[subject].name, header) if is_same else None


def _new_slot(id: str, triple: Statement, sheet: Sheet) -> Slot | None:
    """An added triple fills the blank in a row with its subject and dates, or else starts a row."""
    homes = _homes(triple, sheet)
    if len(homes) != 1:
        return None
    ((number, header),) = homes.items()
    table = sheet.facts.tables[number]
    if not table.columns[table.column_numbers[header]].holds_entities:
        return None
    subject = table.columns[table.subject].name
    object_ = None if header == subject else header
    shared = number, triple.cells["subject"].id, *triple.times
    wide, ledger = _as_wide(triple, table, subject, object_), sheet.ledger
    rows = ledger.finder.siblings(number, wide._replace(cells={subject: wide.cells[subject]}))
    for row in (*(Row(number, sibling) for sibling in rows), ledger.gathered.get(shared)):
        if row and not sheet.is_removed(row):
            current = sheet.read(row)
            if header not in current.cells and current.times == wide.times:
                _write(current._replace(cells=wide.cells | current.cells), row, sheet)
                return Slot(row, subject, object_)
    row = ledger.gathered[shared] = ledger.placed[id] = sheet.write(id, wide, None)
    return Slot(row, subject, object_)


def _rewrite(slot: Slot, before: Statement, after: Statement, sheet: Sheet) -> None:
    table = sheet.facts.tables[slot.row.table]
    old, new = (_as_wide(triple, table, slot.subject, slot.object) for triple in (before, after))
    current = sheet.read(slot.row)
    result = corrected(current, old, new)
    _write(result._replace(cells=new.cells | result.cells), slot.row, sheet)


def _blank(slot: Slot, sheet: Sheet) -> None:
    """The row's other cells were facts of their own, so it goes only with its last name."""
    current = sheet.read(slot.row)
    cells = {name: cell for name, cell in current.cells.items() if name != slot.object}
    if slot.object and any(cell.type == Type.NAME for name, cell in cells.items() if name != slot.subject):
        _write(current._replace(cells=cells), slot.row, sheet)
    else:
        sheet.remove(slot.row)


def _write(statement: Statement, row: Row, sheet: Sheet) -> None:
    sheet.write(fact_id(sheet.key_and_source_row(row)[0]), statement, row)


def _as_wide(triple: Statement, table: Table, subject: str, object_: str | None) -> Statement:
    cells = {subject: triple.cells["subject"]} | ({object_: triple.cells["object"]} if object_ else {})
    return with_times(Statement(table.name, None, table.kind, cells, []), table, triple.times)
