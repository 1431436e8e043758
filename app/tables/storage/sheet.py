"""The rows that a run of edits changes, gathered so that each table is written anew only once."""

from collections import defaultdict

import numpy as np

from app.tables.facts import Facts, Row
from app.tables.identity import fold
from app.tables.storage.finding import entity_of
from app.tables.storage.ledger import Ledger, Note
from app.tables.storage.rewriting import Written, rewritten, with_ends_worked_out
from app.tables.storage.statements import END, Cell, Statement, statement_of
from app.tables.table import BLANK, Column, Kind, Table, Type
from app.tables.time import FOREVER, ONGOING, START_FIRST


def as_stated(facts: Facts, ledger: Ledger, row: Row) -> Statement:
    """A change log's rows say nothing of their ends, which are worked out."""
    statement = statement_of(facts, row)
    is_worked_out = facts.tables[row.table].is_change_log and row not in ledger.closed
    if is_worked_out and statement.times[START_FIRST] > -FOREVER:
        statement.times[END] = ONGOING
    return statement


class Sheet:
    """Turns `new`, which starts as a shallow copy of `old`, into the edited facts."""

    def __init__(self, old: Facts, new: Facts, ledger: Ledger) -> None:
        self._old, self.facts, self.ledger = old, new, ledger
        new.tables = [*old.tables]
        self._sizes = [len(table.keys) for table in old.tables]
        self._written: defaultdict[int, dict[int, Written]] = defaultdict(dict)
        self._is_removed: defaultdict[int, dict[int, bool]] = defaultdict(dict)

    def table_of(self, statement: Statement) -> int | None:
        table = self.ledger.table_of(statement, self.facts.tables)
        if table is not None:
            self.ledger.homes[statement[:2]] = table
        return table

    def is_removed(self, row: Row) -> bool:
        return self._is_removed[row.table].get(row.number, row.number in self.facts.tables[row.table].removed)

    def read(self, row: Row) -> Statement:
        if (written := self._written[row.table].get(row.number)) is None:
            return as_stated(self._old, self.ledger, row)
        table = self.facts.tables[row.table]
        cells = zip(table.column_numbers, written.cells, strict=True)
        filled = {name: cell for name, cell in cells if cell}
        return Statement(table.name, table.relation_id, table.kind, filled, written.times)

    def key_and_source_row(self, row: Row) -> tuple[int, int]:
        if written := self._written[row.table].get(row.number):
            return written.key, written.source_row
        table = self.facts.tables[row.table]
        return table.keys.item(row.number), table.source_rows.item(row.number)

    def remove(self, row: Row) -> None:
        self._is_removed[row.table][row.number] = True

    def write(self, id: str, statement: Statement, row: Row | None) -> Row:
        """In the place of `row` if that is in the right table, and otherwise after the last row."""
        number = self.table_of(statement)
        if number is None:
            number = self._add_table(statement)
        source_row = self.key_and_source_row(row)[1] if row else 0
        if row is None or row.table != number:
            if row:
                self.remove(row)
            row = Row(number, self._sizes[number])
            self._sizes[number] += 1
        table = self.facts.tables[number]
        cells = [*map(statement.cells.get, table.column_numbers)]
        if len(cells) - cells.count(None) < len(statement.cells):
            self.ledger.notes[Note.COLUMN_GONE, id] = statement
        entities = [
            self._entity(cell) if cell and column.holds_entities else BLANK
            for cell, column in zip(cells, table.columns, strict=True)
        ]
        key = int(id[1:], 16)
        self._written[number][row.number] = Written(cells, entities, statement.times, key, source_row)
        self._is_removed[number][row.number] = False
        if table.is_change_log:
            if statement.times[END] == [*ONGOING]:
                self.ledger.closed.discard(row)
            else:
                self.ledger.closed.add(row)
        return row

    def commit(self) -> dict[int, list[int]]:
        """Returns the rows that changed, by table."""
        changed = {number: [*rows] for number, rows in self._is_removed.items() if rows}
        for number, rows in changed.items():
            old, marks = self.facts.tables[number], self._is_removed[number]
            removed = old.removed.difference(rows).union(row for row in rows if marks[row])
            table = rewritten(old, self._written[number], removed)
            if table.is_change_log:
                closed = [row.number for row in self.ledger.closed if row.table == number]
                table = with_ends_worked_out(table, old, np.array(rows), closed)
            self.facts.tables[number] = table
        return changed

    def _entity(self, cell: Cell) -> int:
        facts = self.facts
        if (number := entity_of(facts, cell)) is None:
            if facts.labels is self._old.labels:  # the long lists are copied only when an entity is added
                facts.entity_ids, facts.labels = [*facts.entity_ids], [*facts.labels]
            id, folded, number = cell.id or cell.text, fold(cell.text), len(facts.labels)
            facts.entity_ids.append(id)
            facts.labels.append(cell.text)
            self.ledger.new_ids[id] = number
            self.ledger.new_labels[folded] = (*self.ledger.new_labels.get(folded, ()), number)
        return number

    def _add_table(self, statement: Statement) -> int:
        name, taken = statement.table, {table.name for table in self.facts.tables}
        while name in taken:
            name += " (edits)"
        table = Table(
            name,
            Kind(statement.kind),
            [_empty_column(header, cell) for header, cell in statement.cells.items()],
            times=np.empty((0, 4), np.int64),
            source_rows=np.empty(0, np.int32),
            keys=np.empty(0, np.uint64),
            relation_id=statement.relation_id,
        )
        self.facts.tables.append(table)
        self._sizes.append(0)
        return self.ledger.homes.setdefault(statement[:2], len(self._sizes) - 1)


def _empty_column(name: str, cell: Cell) -> Column:
    numbers = np.empty(0) if cell.number is not None or cell.type == Type.NUMBER else None
    times = np.empty((0, 4), np.int64) if cell.type == Type.TIME else None
    return Column(name, Type(cell.type), np.empty(0, np.int32), numbers=numbers, times=times)
