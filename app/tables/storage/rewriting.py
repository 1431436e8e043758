"""New arrays for a table and for the index, after some rows have changed. What has not changed is shared."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from app.tables.change_log import ended_by_next
from app.tables.facts import Facts, link_of
from app.tables.storage.files import Spellings
from app.tables.storage.statements import Cell
from app.tables.table import BLANK, Column, Ints, Longs, Table
from app.tables.time import START_FIRST, UNKNOWN

_NO_TIME = [*UNKNOWN, *UNKNOWN]


class Written(NamedTuple):
    """A row in its table's own order of columns."""

    cells: list[Cell | None]
    entities: list[int]  # BLANK in a column of numbers or times
    times: list[int]
    key: int
    source_row: int


def rewritten(table: Table, written: Mapping[int, Written], removed: frozenset[int]) -> Table:
    """`written` has every row that is new, and they follow the old ones without a gap."""
    if not written:
        return replace(table, removed=removed)
    rows, values = np.fromiter(written, np.int64, len(written)), [*written.values()]
    columns = [
        _column(column, rows, [row.cells[place] for row in values], [row.entities[place] for row in values])
        for place, column in enumerate(table.columns)
    ]
    return replace(
        table,
        columns=columns,
        times=_assigned(table.times, rows, [row.times for row in values]),
        keys=_assigned(table.keys, rows, [row.key for row in values]),
        source_rows=_assigned(table.source_rows, rows, [row.source_row for row in values]),
        removed=removed,
    )


def _column(column: Column, rows: Longs, cells: list[Cell | None], codes: list[int]) -> Column:
    arrays: dict[str, Any] = {}
    if column.numbers is not None:
        numbers = [np.nan if cell is None or cell.number is None else cell.number for cell in cells]
        arrays["numbers"] = _assigned(column.numbers, rows, numbers)
    if column.times is not None:
        arrays["times"] = _assigned(column.times, rows, [(cell and cell.times) or _NO_TIME for cell in cells])
    if not column.holds_entities:
        codes, arrays["spellings"] = _spelt(column, cells)
    arrays["cells"] = _assigned(column.cells, rows, codes)
    is_same = all(array is getattr(column, name) for name, array in arrays.items())
    return column if is_same else replace(column, **arrays)


def _spelt(column: Column, cells: list[Cell | None]) -> tuple[list[int], Sequence[str]]:
    """Equal texts keep one code. Only the rows with the same values are searched for it."""
    filled = [cell for cell in cells if cell]
    if column.times is not None:
        starts = [(cell.times or _NO_TIME)[START_FIRST] for cell in filled]
        alike = np.isin(column.times[:, START_FIRST], starts)
    else:
        assert column.numbers is not None
        numbers = np.array([cell.number for cell in filled], np.float64)
        alike = np.isin(column.numbers, numbers) | (np.isnan(column.numbers) & np.isnan(numbers).any())
    known = np.unique(column.cells[alike]).tolist()
    codes = {column.spellings[code]: code for code in known if code != BLANK}
    new = [*dict.fromkeys(cell.text for cell in filled if cell.text not in codes)]
    codes |= {text: code for code, text in enumerate(new, len(column.spellings))}
    spellings = Spellings.of(column.spellings).followed_by(new) if new else column.spellings
    return [codes[cell.text] if cell else BLANK for cell in cells], spellings


def _assigned(array: np.ndarray, rows: Longs, values: list[Any]) -> np.ndarray:
    new, size = np.array(values, array.dtype), max(len(array), int(rows.max()) + 1)
    if size == len(array) and array[rows].tobytes() == new.tobytes():
        return array
    grown = np.empty((size, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    grown[rows] = new
    return grown


def with_ends_worked_out(log: Table, before: Table, changed: Longs, closed: Collection[int]) -> Table:
    """In a change log, a row ends as the next one for its subject starts, unless an edit `closed` it."""
    subjects, earlier = log.columns[log.subject].cells, before.columns[log.subject].cells
    affected = np.concatenate([subjects[changed], earlier[changed[changed < len(earlier)]]])
    rows = log.rows[np.isin(subjects[log.rows], affected)]
    times = log.times.copy()
    times[rows] = ended_by_next(times[rows], subjects[rows])
    times[[*closed]] = log.times[[*closed]]
    return replace(log, times=times)


def reindexed(old: Facts, tables: list[Table], changed: Mapping[int, Longs], count: int) -> tuple[Ints, Ints]:
    """The `offsets` and `index` for `count` entities. Only the stretches that change are sorted again."""
    gone = _edges(old.tables, changed, old.members)
    come = _edges(tables, changed, old.members)
    if np.array_equal(gone, come) and count == len(old.labels):
        return old.offsets, old.index
    offsets = np.pad(old.offsets, (0, count - len(old.labels)), mode="edge")
    lost, gained = (_places(old.index, offsets, edges) for edges in (gone, come))
    sides = [np.insert(side, gained, new) for side, new in zip(old.index, come[1:], strict=True)]
    lost += gained.searchsorted(lost, side="right")
    index = np.stack([np.delete(side, lost) for side in sides])
    growth = np.bincount(come[0], minlength=count) - np.bincount(gone[0], minlength=count)
    return (offsets + np.append(0, growth.cumsum())).astype(np.int32), index


def _edges(tables: list[Table], changed: Mapping[int, Longs], members: Mapping[int, Iterable[int]]) -> Longs:
    """(3, n): entity, link and row of the changed rows that are current in `tables`, in the index's order."""
    parts = [np.empty((3, 0), np.int64)]
    for number, rows in changed.items():
        if number < len(tables):
            table = tables[number]
            rows = np.array([r for r in rows.tolist() if r < len(table.keys) and r not in table.removed], int)
            for place, column in enumerate(table.columns):
                if column.holds_entities:
                    links = np.full(len(rows), link_of(number, place))
                    parts.append(np.stack([column.cells[rows], links, rows]))
    edges = np.concatenate(parts, axis=1)
    edges = edges[:, edges[0] != BLANK]
    if members:
        listed = [(member, link, row) for e, link, row in edges.T.tolist() for member in members.get(e, ())]
        edges = np.concatenate([edges, np.array(listed, np.int64).reshape(-1, 3).T], axis=1)
    return edges[:, np.lexsort(edges[::-1])]


def _places(index: Ints, offsets: Ints, edges: Longs) -> Longs:
    """Where each edge is or would go: a binary search in every entity's stretch at once."""
    entities, links, rows = edges
    low, high = offsets[entities].astype(np.int64), offsets[entities + 1].astype(np.int64)
    while (searching := np.flatnonzero(low < high)).size:
        middle = (low[searching] + high[searching]) // 2
        link, row = index[:, middle]
        is_before = (link < links[searching]) | ((link == links[searching]) & (row < rows[searching]))
        low[searching[is_before]] = middle[is_before] + 1
        high[searching[~is_before]] = middle[~is_before]
    return low
