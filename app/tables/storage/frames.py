"""The current facts as tables of text: the relations together as triples, and each wide table as it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from app.tables.change_log import ended_by_next, with_ends_filled
from app.tables.date_cells import cells_of, read_cell
from app.tables.describing import iso
from app.tables.facts import Facts
from app.tables.identity import cell_key, fold, name_key, row_key, tidy
from app.tables.spelling import AmbiguousDate
from app.tables.storage.statements import END, SIDES
from app.tables.table import BLANK, Column, Ints, Kind, Longs, Table
from app.tables.time import FOREVER, START_FIRST, Interval, Period


class Frame(NamedTuple):
    cells: pl.DataFrame
    kept_ids: dict[int, int]  # a row's key, by the other key that a build would give it


def frames_of(facts: Facts) -> dict[str, Frame]:
    labels = _texts(facts.labels)
    wide = [table for table in facts.tables if table.relation_id is None and len(table.rows)]
    frames = {table.name: _wide(facts, table, labels) for table in wide}
    relations = [table for table in facts.tables if table.relation_id is not None]
    if relations and (not frames or any(len(table.rows) for table in relations)):
        frames["triples" if "facts" in frames else "facts"] = _triples(facts, relations, labels)
    return frames or {facts.tables[0].name: _wide(facts, facts.tables[0], labels)}


def _triples(facts: Facts, relations: list[Table], labels: pl.Series) -> Frame:
    """Id columns appear only where names alone would not do."""
    ids, keys = _texts(facts.entity_ids), np.array([*map(name_key, facts.entity_ids)], np.uint64)
    has_entity_ids = _needs_ids(facts.entity_ids, facts.labels)
    has_relation_ids = _needs_ids([t.relation_id or "" for t in relations], [t.name for t in relations])
    parts = []
    kept: dict[int, int] = {}
    for table in relations:
        rows = table.rows
        subjects, objects = sides = [column.cells[rows] for column in table.columns[:2]]
        columns = {
            "subject": labels.gather(subjects),
            "relation": pl.repeat(table.name, len(rows), dtype=pl.String, eager=True),
            "object": labels.gather(objects),
            **_ends(facts, table.times[rows], table.kind),
            "kind": pl.repeat(str(table.kind), len(rows), dtype=pl.String, eager=True),
        }
        if has_entity_ids:
            columns |= {f"{side}_id": ids.gather(codes) for side, codes in zip(SIDES, sides, strict=True)}
        if has_relation_ids:
            columns["relation_id"] = pl.repeat(table.relation_id, len(rows), dtype=pl.String, eager=True)
        columns |= {column.name: _cells(facts, column, rows, labels) for column in table.columns[2:]}
        names = keys[subjects], name_key(table.relation_id or ""), keys[objects]
        kept |= _kept_ids(table, row_key(names, table.times[rows].T))
        parts.append(pl.DataFrame(columns).with_columns(**{"\0row": table.source_rows[rows]}))
    in_source_order = pl.col("\0row") == 0, "\0row"  # and then the additions
    triples = pl.concat(parts, how="diagonal").sort(in_source_order, maintain_order=True)
    return Frame(triples.drop("\0row"), kept)


def _wide(facts: Facts, table: Table, labels: pl.Series) -> Frame:
    rows = table.rows
    columns = {column.name: _cells(facts, column, rows, labels) for column in table.columns}
    unshown = _ends(facts, table.times[rows], table.kind) if _lacks_dates(table) else {}
    for side, cells in unshown.items():
        if getattr(table, f"{side}_column") is None or table.kind is Kind.EVENT:  # whose date is no start
            header = side.title()
            columns[f"{header} date" if fold(header) in map(fold, columns) else header] = cells
    content = np.zeros(len(rows), np.uint64)
    for header, cells in columns.items():
        texts = cells.drop_nulls().unique()
        keys = pl.Series([cell_key(header, tidy(text)) for text in texts], dtype=pl.UInt64)
        content += cells.replace_strict(texts, keys, default=0, return_dtype=pl.UInt64).to_numpy()
    return Frame(pl.DataFrame(columns), _kept_ids(table, row_key([content])))


def _lacks_dates(table: Table) -> bool:
    """Whether edits gave rows a start or an end that their cells do not show."""
    times = table.times[table.rows]
    if table.start_column is None:
        return bool((times[:, START_FIRST] > -FOREVER).any()) or (table.end_column is None and table.is_dated)
    if table.end_column is not None or (written := table.columns[table.start_column].times) is None:
        return False
    if table.is_change_log:
        return not np.array_equal(times, with_ends_filled(table).times[table.rows])
    ends = times[:, END]
    in_succession = ended_by_next(times, np.zeros(len(times), np.int32))
    is_shown = (ends == written[table.rows, END]).all(axis=1) | (ends == FOREVER).all(axis=1)
    return not (is_shown.all() or np.array_equal(times, in_succession))


def _cells(facts: Facts, column: Column, rows: Ints, labels: pl.Series) -> pl.Series:
    texts = labels if column.holds_entities else _texts(_unambiguous(facts, column))
    return texts.gather(pl.Series(column.cells[rows]).replace(BLANK, None))


def _unambiguous(facts: Facts, column: Column) -> list[str]:
    """03/04/2012 was settled by a flag, or by a row that may be gone."""
    spellings = [*column.spellings]
    if column.times is not None and not column.yearless:
        for code, row in zip(*np.unique(column.cells, return_index=True), strict=True):
            try:
                read_cell(spellings[code] if code != BLANK else "")
            except AmbiguousDate:
                spellings[code] = iso(Period(*column.times[row, :2].tolist()), facts) or spellings[code]
            except ValueError:
                continue
    return spellings


def _ends(facts: Facts, times: Longs, kind: Kind) -> dict[str, pl.Series]:
    cases, places = np.unique(times, axis=0, return_inverse=True)
    written: dict[str, list[str | None]] = {"start": [], "end": []}
    for interval in map(Interval.of, cases.tolist()):
        for texts, period, text in zip(written.values(), interval, cells_of(interval, kind), strict=True):
            is_instant = period.dated and period.first == period.last
            texts.append(iso(period, facts) if text and is_instant else text or None)
    return {side: _texts(texts).gather(places) for side, texts in written.items()}


def _kept_ids(table: Table, worked_out: np.ndarray) -> dict[int, int]:
    """Of rows that are alike in every cell, a build gives that key to the first."""
    worked_out, firsts = np.unique(worked_out, return_index=True)
    keys = table.keys[table.rows[firsts]]
    return dict(zip(worked_out[keys != worked_out].tolist(), keys[keys != worked_out].tolist(), strict=True))


def _needs_ids(ids: list[str], labels: list[str]) -> bool:
    return ids != labels or any(id != tidy(id) for id in ids) or len({*map(fold, ids)}) < len(ids)


def _texts(texts: Sequence[str | None]) -> pl.Series:
    return pl.Series(texts, dtype=pl.String)
