"""From the drafts of all the tables to Facts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from hashlib import blake2b

import numpy as np
import orjson
from numpy.typing import NDArray

from app.tables.facts import Facts, index_cells
from app.tables.identity import cell_key, mixed, name_key, row_key, tidy
from app.tables.importing.aliases import Alias, add_aliases
from app.tables.importing.drafts import DraftColumn, DraftTable
from app.tables.importing.entities import Entities
from app.tables.importing.report import Report
from app.tables.table import Column, Table, Type

Keys = NDArray[np.uint64]


def assemble(
    drafts: list[DraftTable],
    known: Mapping[str, str],
    aliases: Iterable[Alias],
    zone: str | None,
    report: Report,
) -> Facts:
    """`known` has labels by id, for a source that gives them apart from its rows."""
    entities = Entities([c for draft in drafts for c in draft.columns if _holds_entities(c)], known)
    has_triples = any(draft.table.relation_id is not None for draft in drafts)
    entity_keys = np.array([*map(name_key, entities.ids if has_triples else ())], np.uint64)
    tables = []
    for draft, name in zip(drafts, _unique(draft.table.name for draft in drafts), strict=True):
        report.place = draft.place
        tables.append(_table(draft, name, entities, entity_keys, report))
    report.place = ""
    _tell_twins_apart(tables)
    offsets, index = index_cells(tables, len(entities.ids), entities.members)
    facts = Facts("", entities.ids, entities.labels, [], tables, offsets, index, entities.members, zone)
    add_aliases(facts, aliases, report)
    facts.version = _version(facts)
    return facts


def _holds_entities(column: DraftColumn) -> bool:
    return column.type not in (Type.NUMBER, Type.TIME)


def _unique(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        numbered = (name if n == 1 else f"{name} {n}" for n in range(1, len(taken) + 2))
        taken[next(candidate for candidate in numbered if candidate not in taken)] = None
    return list(taken)


def _table(draft: DraftTable, name: str, entities: Entities, entity_keys: Keys, report: Report) -> Table:
    rows = draft.table.source_rows
    headers = _unique(column.header or f"column {column.place}" for column in draft.columns)
    columns = []
    for header, column in zip(headers, draft.columns, strict=True):
        if _holds_entities(column):
            cells = entities.cells(column)
            columns.append(Column(header, column.type, cells, numbers=column.numbers, unit=column.unit))
            _report_names(column, entities, rows, report)
        else:
            spellings = [*map(tidy, column.cells.spellings)]
            measures = column.numbers, column.times, column.unit, column.yearless
            columns.append(Column(header, column.type, column.cells.codes, spellings, *measures))
    table = replace(draft.table, name=name, columns=columns)
    if table.relation_id is None or draft.stated_times is None:
        return replace(table, keys=row_key([_content(headers, draft.columns, len(rows))]))
    subjects, objects = (entity_keys[column.cells] for column in columns[:2])
    table.keys = row_key((subjects, name_key(table.relation_id), objects), draft.stated_times.T)
    return _without_duplicates(table, _content(headers[2:], draft.columns[2:], len(rows)), report)


def _report_names(column: DraftColumn, entities: Entities, rows: NDArray[np.int32], report: Report) -> None:
    if usual := entities.respellings(column):
        found = column.cells.where(usual.__contains__)
        shown = (f"{text!r} as {usual[text]!r}" for text in column.cells.texts(found))
        report.add("Names read in their usual spelling", rows[found], shown)
    if column.lists:
        found = column.cells.where(column.lists.__contains__)
        shown = (" + ".join(column.lists[text]) for text in column.cells.texts(found))
        report.add("Cells read as several names", rows[found], shown)


def _content(headers: list[str], columns: list[DraftColumn], count: int) -> Keys:
    """The same for a row wherever it and its columns have moved."""
    total = np.zeros(count, np.uint64)
    for header, column in zip(headers, columns, strict=True):
        keys = [cell_key(header, tidy(text)) for text in column.cells.spellings]
        total += column.cells.spread(keys, 0, np.uint64)
    return total


def _without_duplicates(table: Table, further: Keys, report: Report) -> Table:
    _, firsts, places = np.unique(table.keys ^ further, return_index=True, return_inverse=True)
    if len(firsts) == len(places):
        return table
    kept, rows = firsts[places] == np.arange(len(places)), table.source_rows
    originals = rows[firsts[places][~kept]]
    report.add("Duplicate facts, kept once", rows[~kept], (f"same as row {row}" for row in originals))
    for column in table.columns:
        column.cells = column.cells[kept]
        column.numbers = None if column.numbers is None else column.numbers[kept]
        column.times = None if column.times is None else column.times[kept]
    return replace(table, times=table.times[kept], source_rows=rows[kept], keys=table.keys[kept])


def _tell_twins_apart(tables: list[Table]) -> None:
    """Two sales may be alike in every cell. Each after the first has its turn mixed into its key."""
    keys = np.concatenate([np.empty(0, np.uint64), *(table.keys for table in tables)])
    order = keys.argsort(kind="stable")
    turns = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    if turns.any():
        keys[order] ^= mixed([turns])
        for table, own in zip(tables, np.split(keys, np.cumsum([len(t.keys) for t in tables])), strict=False):
            table.keys = own


def _version(facts: Facts) -> str:
    digest = blake2b(digest_size=8)
    shared = [facts.entity_ids, facts.labels, facts.aliases, facts.zone, [*facts.members.items()]]
    digest.update(orjson.dumps(shared))
    for table in facts.tables:
        digest.update(repr(table).encode())
        arrays = [array for column in table.columns for array in (column.cells, column.numbers, column.times)]
        for array in (table.keys, table.times, table.source_rows, *arrays):
            digest.update(b"" if array is None else array.tobytes())
    return digest.hexdigest()
