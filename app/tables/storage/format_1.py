"""Reads format 1, which held triples dated in days. Each relation becomes a table."""

import sqlite3
from pathlib import Path

import numpy as np
import orjson

from app.tables.facts import Facts, index_cells
from app.tables.storage.statements import Change, Entry, Statement, name_cell
from app.tables.table import Column, Kind, Longs, Table, Type
from app.tables.time import DAY, END_LAST, FOREVER, START_LAST

_SUBJECT, _RELATION, _OBJECT, _DAYS, _SOURCE_ROW = 0, 1, 2, slice(3, 7), 7


def in_seconds(days: np.ndarray) -> Longs:
    """(n, 4): intervals. A period's last day becomes that day's last second."""
    seconds = days.astype(np.int64) * DAY
    lasts = seconds[:, [START_LAST, END_LAST]]
    seconds[:, [START_LAST, END_LAST]] = np.minimum(lasts + DAY - 1, FOREVER)
    return seconds


def load_graph(folder: Path) -> Facts:
    names = orjson.loads((folder / "names.json").read_bytes())
    triples, keys = np.load(folder / "table.npy"), np.load(folder / "keys.npy")
    order = np.lexsort((triples[:, _SOURCE_ROW], triples[:, _RELATION]))
    counts = np.bincount(triples[:, _RELATION], minlength=len(names["relations"]))
    labels = [relation["label"] for relation in names["relations"]]
    tables = []
    for relation, rows in zip(names["relations"], np.split(order, counts.cumsum()), strict=False):
        own, label = triples[rows], relation["label"]
        table = Table(
            name=label if labels.count(label) == 1 else f"{label} ({relation['id']})",
            kind=Kind(relation["kind"]),
            columns=[
                Column("subject", Type.NAME, own[:, _SUBJECT].copy()),
                Column("object", Type.NAME, own[:, _OBJECT].copy()),
            ],
            times=in_seconds(own[:, _DAYS]),
            source_rows=own[:, _SOURCE_ROW].copy(),
            keys=keys[rows],
            relation_id=relation["id"],
            synonyms=tuple(relation["synonyms"]),
        )
        tables.append(table)
    ids = names["entity_ids"]
    aliases = [(entity, alias) for entity, alias in names["aliases"]]
    offsets, index = index_cells(tables, len(ids), {})
    return Facts(names["version"], ids, names["labels"] or ids, aliases, tables, offsets, index)


def read_edits(journal: sqlite3.Connection) -> list[Entry]:
    """A correction was a removal and an addition, made at once under one id."""
    rows = journal.execute("SELECT * FROM edits ORDER BY number").fetchall()
    intervals = in_seconds(np.array([row[-4:] for row in rows]).reshape(-1, 4)).tolist()
    entries: list[Entry] = []
    for row, times in zip(rows, intervals, strict=True):
        number, token, made, id, holds = row[:5]
        subject, (relation_id, relation, kind), object_ = row[5:7], row[7:10], row[10:12]
        cells = {"subject": name_cell(*subject), "object": name_cell(*object_)}
        statement = Statement(relation, relation_id, kind, cells, times)
        change = Change(id, None, statement) if holds else Change(id, statement, None)
        last = entries[-1].change if holds and entries and entries[-1].token == token else None
        if isinstance(last, Change) and last.fact_id == id:
            change = change._replace(before=last.before)
            entries.pop()
        entries.append(Entry(number, token, f"{made.replace(' ', 'T')}Z", None, change))
    return entries
