"""In a change log, a row ends where the next one for the same thing starts."""

from dataclasses import replace

import numpy as np

from app.tables.table import BLANK, Ints, Longs, Table
from app.tables.time import END_FIRST, FOREVER, ONGOING, START_FIRST


def ended_by_next(times: Longs, things: Ints) -> Longs:
    """Rows that start together end together, and the last for each thing goes on."""
    rows = np.flatnonzero((things != BLANK) & (times[:, START_FIRST] > -FOREVER))
    rows = rows[np.lexsort((times[rows, START_FIRST], things[rows]))]
    ended = times.copy()
    if len(rows):
        thing, start = things[rows], times[rows, START_FIRST]
        opens_group = np.r_[True, (thing[1:] != thing[:-1]) | (start[1:] != start[:-1])]
        following = np.r_[np.flatnonzero(opens_group), len(rows)][opens_group.cumsum()]
        is_followed = np.r_[thing, BLANK][following] == thing
        ended[rows, END_FIRST:] = ONGOING
        ended[rows[is_followed], END_FIRST:] = times[rows[following[is_followed]], :END_FIRST]
    return ended


def with_ends_filled(table: Table) -> Table:
    """A change log with its ends worked out again from its current rows; any other table as it is."""
    if not table.is_change_log:
        return table
    things = np.full(len(table.times), BLANK, np.int32)
    things[table.rows] = table.columns[table.subject].cells[table.rows]
    return replace(table, times=ended_by_next(table.times, things))
