"""A fact as a user sends it, checked and turned into a statement."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from app.errors import InputError
from app.tables.date_cells import interval_from
from app.tables.describing import object_column
from app.tables.facts import Row
from app.tables.identity import LONGEST_NAME, fold, tidy
from app.tables.kinds import infer_kind
from app.tables.storage.cells import (
    Ends,
    check_order,
    checked_text,
    ends_in_cells,
    number_in,
    read_ends,
    value_cell,
    with_times,
)
from app.tables.storage.naming import column_called, home_of, table_called
from app.tables.storage.overlay import EditedFacts
from app.tables.storage.sheet import as_stated
from app.tables.storage.statements import SIDES, Cell, Statement
from app.tables.table import Column, Kind, Table, Type
from app.tables.time import UNKNOWN, Interval

FIELDS = ("subject", "relation", "object", "start", "end", "table", "cells")


class NewFact(NamedTuple):
    """Names are ids, labels or aliases, and an unknown one is new. Dates and cells are read as in a table."""

    subject: str | None = None
    relation: str | None = None
    object: str | None = None
    start: str | None = None
    end: str | None = None
    kind: Kind | None = None  # of a new relation; inferred if unsaid
    table: str | None = None
    cells: Mapping[str, str | None] | None = None


class _Draft(NamedTuple):
    home: int | str  # a table, or the name of a new relation
    texts: dict[str, str | None]  # by column
    ends: Ends  # only those that were given
    kind: Kind | None = None


class Drafts:
    """Gives each new name one spelling, and each new relation one kind."""

    def __init__(self, facts: EditedFacts) -> None:
        self._facts = facts
        self._new_names: dict[str, str] = {}
        self._new_relations: dict[str, Statement] = {}

    def additions(self, facts: Sequence[NewFact]) -> list[Statement]:
        drafts = []
        for number, fact in enumerate(facts, 1):
            given = {name: value for name, value in fact._asdict().items() if value is not None}
            drafts.append(self._draft(home_of(self._facts, given), given, f"Fact {number}"))
        self._settle_kinds(drafts)
        return [self._statement(draft, {}) for draft in drafts]

    def correction(self, row: Row, changes: Mapping[str, Any]) -> Statement:
        if unknown := changes.keys() - {*FIELDS}:
            raise InputError(f"A fact has no {min(unknown)!r}; it has {', '.join(FIELDS)}.")
        table, old = self._facts.tables[row.table], as_stated(self._facts, self._facts.ledger, row)
        draft = self._draft(self._home_after(row, changes), changes, "The fact", row)
        start, end = Interval.of(old.times)
        point_moves = start == end and table.kind is Kind.EVENT and "start" in draft.ends
        ends: Ends = {"start": start, "end": None if point_moves else end}
        if draft.ends and start == UNKNOWN:  # its dates were reversed or unreadable, and one is now mended
            ends |= ends_in_cells(table, old)
        draft = draft._replace(ends=ends | draft.ends)
        check_order(draft.ends, "The fact")
        self._settle_kinds([draft])
        kept = old.cells if draft.home == row.table else {side: old.cells[side] for side in SIDES}
        return self._statement(draft, kept, old.times)

    def _home_after(self, row: Row, changes: Mapping[str, Any]) -> int | str:
        facts, home = self._facts, row.table
        is_wide = facts.tables[home].relation_id is None
        if is_wide and "table" in changes and table_called(facts, changes["table"]) != home:
            raise InputError("A row cannot move to another table. Remove it, and add it there.")
        if is_wide or not changes.keys() & {"relation", "table"}:
            return home
        moved = home_of(facts, {name: changes[name] for name in ("relation", "table") if name in changes})
        if isinstance(moved, int) and facts.tables[moved].relation_id is None:
            raise InputError(f"A triple cannot become a row of {facts.tables[moved].name!r}. Add it there.")
        return moved

    def _draft(self, home: int | str, given: Mapping[str, Any], which: str, row: Row | None = None) -> _Draft:
        table = self._facts.tables[home] if isinstance(home, int) else None
        names = [*(table.column_numbers if table else SIDES)]
        texts = {names[column_called(table, name)]: text for name, text in given.get("cells", {}).items()}
        for side, name in self._columns_of_sides(table, given, row).items():
            checked_text(given[side], side)
            if texts.setdefault(name, given[side]) != given[side]:
                raise InputError(f"{which} gives {name!r} twice: as its {side}, and among its cells.")
        return _Draft(home, texts, read_ends(table, given, texts, which, self._facts.zone), given.get("kind"))

    def _columns_of_sides(
        self, table: Table | None, given: Mapping[str, Any], row: Row | None
    ) -> dict[str, str]:
        if table is None or table.relation_id is not None:
            return {side: side for side in SIDES if side in given}
        columns = {"subject": table.columns[table.subject].name} if "subject" in given else {}
        place = object_column(table, row.number) if row else None
        if "relation" in given and fold(given["relation"]) != fold(table.name):
            named = column_called(table, given["relation"])
            if "object" not in given and named not in (place, table.subject):
                raise InputError(f"Give the `object` for the column {given['relation']!r}, or use `cells`.")
            place = named
        if place is None:
            if given.get("object"):
                raise InputError(f"Say which column of {table.name!r} the object is in, with `relation`.")
        elif given.get("object") is not None and place != table.subject:
            columns["object"] = table.columns[place].name
        return columns

    def _settle_kinds(self, drafts: Sequence[_Draft]) -> None:
        groups: dict[int | str, list[_Draft]] = {}
        for draft in drafts:
            home = fold(draft.home) if isinstance(draft.home, str) else draft.home
            groups.setdefault(home, []).append(draft)
        for home, group in groups.items():
            said = {Kind(draft.kind) for draft in group if draft.kind}
            if isinstance(home, int):
                name, kind = self._facts.tables[home].name, self._facts.tables[home].kind
            else:
                name = tidy(str(group[0].home))
                spans = [(draft.ends.get("start"), draft.ends.get("end")) for draft in group]
                dated = [(start, end) for start, end in spans if start and start.dated]
                points, empty = sum(start == end for start, end in dated), sum(not end for _, end in dated)
                kind = min(said, default=infer_kind(name, points, len(dated) - points - empty, empty))
                self._new_relations[home] = Statement(name, name, kind, {}, [])
            if said - {kind}:
                raise InputError(f"The relation {name!r} is of the kind {kind}, and cannot have another.")

    def _statement(self, draft: _Draft, kept: dict[str, Cell], times: Sequence[int] = ()) -> Statement:
        table, columns = None, {}
        if isinstance(draft.home, str):
            statement = self._new_relations[fold(draft.home)]
        else:
            table = self._facts.tables[draft.home]
            statement = Statement(table.name, table.relation_id, table.kind, {}, [])
            columns = {column.name: column for column in table.columns}
        cells = kept | {name: self._cell(text, name, columns.get(name)) for name, text in draft.texts.items()}
        filled = {name: cell for name in columns or SIDES if (cell := cells.get(name))}
        for side in SIDES if statement.relation_id is not None else ():
            if side not in filled:
                raise InputError(f"A fact's {side} needs 1 to {LONGEST_NAME:,} characters.")
        if not filled:
            raise InputError(f"A row of {statement.table!r} needs at least one cell.")
        kind = Kind.STATE if table and table.is_change_log else Kind(statement.kind)
        start, end = interval_from(draft.ends.get("start"), draft.ends.get("end"), kind)
        statement = statement._replace(cells=filled, times=[*times])
        return with_times(statement, table, [*start, *end], spare=draft.texts)

    def _cell(self, text: str | None, name: str, column: Column | None) -> Cell | None:
        if text is None or not tidy(text):
            return None
        if column and not column.holds_entities:
            return value_cell(text, column, self._facts.zone)
        facts, type = self._facts, column.type if column else Type.NAME
        found = facts.entities_meant(checked_text(text, name))
        if len(found) > 1:
            ids = ", ".join(facts.entity_ids[number] for number in found[:20])
            raise InputError(f"Several entities are called {text!r}. Give one of their ids: {ids}.")
        if found:
            id, label = facts.entity_ids[found[0]], facts.labels[found[0]]
        else:
            id = label = self._new_names.setdefault(fold(text), tidy(text))
        return Cell(label, type, id, number_in(label, column) if column else None)
