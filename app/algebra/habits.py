"""What a whole table shows about how it is kept. Each is worked out once, since a table never changes."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from app.algebra.arrays import Array, sorted_by
from app.algebra.phrasing import short_title
from app.algebra.spans import SLACK, YEAR, Times
from app.algebra.verbs import are_imperatives
from app.tables.facts import Facts
from app.tables.identity import mixed
from app.tables.table import BLANK, Column, Kind, Table, Type
from app.tables.time import DAY, FOREVER

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _remembered(function: _Function) -> _Function:
    """Keeps each result for as long as the first argument lives."""
    results: WeakKeyDictionary = WeakKeyDictionary()

    @wraps(function)
    def remembering(owner: object, *more: object) -> object:
        try:
            return results[owner]
        except KeyError:
            return results.setdefault(owner, function(owner, *more))

    return cast(_Function, remembering)


def _times(dated: Table | Column) -> Times:
    assert dated.times is not None
    return np.asarray(dated.times).T


@_remembered
def has_open_dates(dated: Table | Column) -> bool:
    """Whether some date is unknown, or has only one bound."""
    first, last = _times(dated)[::2], _times(dated)[1::2]
    return bool(((first == -FOREVER) | ((last == FOREVER) & (first < FOREVER))).any())


@_remembered
def has_instants(dated: Table | Column) -> bool:
    first, last = _times(dated)[::2], _times(dated)[1::2]
    return bool(((last - first < DAY - 1) & (first < FOREVER)).any())


@_remembered
def has_coarse_dates(dated: Table | Column) -> bool:
    """Whether some date is known only to more than a day."""
    return bool((_times(dated)[1::2] - _times(dated)[::2] >= DAY).any())


@_remembered
def has_blanks(column: Column) -> bool:
    return column.numbers is None or bool(np.isnan(column.numbers).any())


@_remembered
def has_zero_for_none(column: Column) -> bool:
    """Then "no delay" is a delay of 0."""
    return column.numbers is not None and not has_blanks(column) and not column.numbers.all()


@_remembered
def lines_of(table: Table) -> Times:
    """Its times with each bound in one piece of memory, which is read several times faster."""
    lines = np.ascontiguousarray(_times(table))
    lines.flags.writeable = False
    return lines


@_remembered
def latest_start(table: Table) -> int:
    return int(_times(table)[0].max(initial=-FOREVER))


@_remembered
def seats_by_start(table: Table) -> tuple[Array, int, list[tuple[Array | None, Array, Array]]]:
    """The starts in order; how vague one may be, up to a year; and an index for each column of names.

    An index has the cells, keys made of a name and a place among the starts, and the row for each key.
    A table of one seat has a single index, without cells.
    """
    first, last = _times(table)[:2]
    rows = table.rows[first[table.rows] > -FOREVER]
    rows = rows[first[rows].argsort(kind="stable")]
    starts, reach = first[rows], min(int((last[rows] - first[rows]).max(initial=0)), YEAR)
    if has_one_seat(table):
        return starts, reach, [(None, np.arange(len(rows)), rows)]
    names = [c.cells for c in table.columns[: 2 if table.relation_id else None] if c.type is Type.NAME]
    keys = [np.sort((cells[rows].astype(np.int64) << 32) + np.arange(len(rows))) for cells in names]
    return (
        starts,
        reach,
        [(cells, key, rows[key & 0xFFFFFFFF]) for cells, key in zip(names, keys, strict=True)],
    )


@_remembered
def file_direction(dated: Table | Column) -> int:
    """1 if the file runs forwards in time, and -1 if the newest rows come first."""
    starts = _times(dated)[0]
    return -1 if np.sign(np.diff(starts[starts > -FOREVER])).sum() < 0 else 1


def follow_one_another(table: Table, rows: Array) -> bool:
    times = _times(table)[:, rows]
    times = times[:, (times[0] > -FOREVER) & (times[2] > -FOREVER)]
    times = times[:, sorted_by(times[0], times[3])]
    slack = np.clip((times[2, :-1] - times[1, :-1]) // 2, 0, SLACK)
    return bool((times[1, 1:] >= times[2, :-1] - slack).all())


@_remembered
def has_one_seat(table: Table) -> bool:
    """As a list of one office's holders has."""
    return table.relation_id is None and follow_one_another(table, table.rows)


@_remembered
def mirror_rows(table: Table) -> Array | None:
    """For each triple, the row that says it the other way round, or BLANK. None if no row does."""
    subjects, objects = (column.cells[table.rows] for column in table.columns[:2])
    when = mixed(_times(table)[:, table.rows])
    straight, turned = mixed([when, subjects, objects]), mixed([when, objects, subjects])
    order = straight.argsort()
    found = order[np.minimum(straight[order].searchsorted(turned), len(order) - 1)]
    mirrors = np.full(len(table.times), BLANK, np.int32)
    mirrors[table.rows] = np.where(straight[found] == turned, table.rows[found], BLANK)
    return mirrors if (mirrors != BLANK).any() else None


@_remembered
def places_in_time(table: Table) -> Array:
    """Each row's place by time, with the file's order for ties; by that alone if any row has no date."""
    rows, starts = table.rows, _times(table)[0, table.rows]
    if (starts > -FOREVER).all():
        rows = rows[np.lexsort((rows * file_direction(table), starts))]
    places = np.zeros(len(table.times), dtype=np.intp)
    places[rows] = np.arange(len(rows))
    return places


@_remembered
def has_imperatives(facts: Facts) -> bool:
    return are_imperatives([t.name for t in facts.tables if t.relation_id and t.kind is Kind.EVENT])


@_remembered
def titles(facts: Facts) -> list[str]:
    """What a sentence calls each table: nothing if it is the only one, else as little as tells it apart."""
    short = [short_title(table.name) for table in facts.tables]
    counts = Counter(short)
    pairs = zip(short, facts.tables, strict=True)
    return [title if counts[title] == 1 else table.name for title, table in pairs] if len(short) > 1 else [""]


@_remembered
def lists_holding(facts: Facts) -> dict[int, list[int]]:
    """For each name, the cells that list it among others."""
    lists: dict[int, list[int]] = {}
    for listing, members in facts.members.items():
        for member in members:
            lists.setdefault(member, []).append(listing)
    return lists
