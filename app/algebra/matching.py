"""Compares rows in time where some dates are unknown, and finds who else held a row's place."""

from collections.abc import Callable

import numpy as np

from app.algebra.arrays import NOTHING, Array, joined, paired, where
from app.algebra.fields import END, OWN_TIME, START, TIME
from app.algebra.habits import has_one_seat
from app.algebra.selection import Selection
from app.algebra.spans import YEAR, Times, known_part, unknown
from app.tables.table import BLANK, Type
from app.tables.time import FOREVER, Period

Match = Callable[[Times, Array], tuple[Array, Array]]


def matching(
    selection: Selection,
    field: str,
    match: Match,
    hull: Callable[[], Period],
    needs: str = TIME,
    **changes: object,
) -> tuple[Selection, Array]:
    """Keeps the rows that `match` gives, with what each was matched to.

    `match` sees the known dates of `field`, and their positions. Where it compares whole intervals it sees
    each unbroken piece, and otherwise only rows with the end that it `needs`. A row that an unknown date
    might have put inside `hull` is set aside.
    """
    in_pieces = field == needs == TIME and selection.context.has_gaps
    times, owners = selection.pieces() if in_pieces else (selection.dates(field), np.arange(len(selection)))
    doubtful = None
    if selection.may_lack(field):
        doubtful = (times[1::2] - times[::2] > FOREVER // 2).any(axis=0)
        no_start, no_end = unknown(times[::2], times[1::2])
        usable = where(~(no_start if needs == START else no_end if needs == END else no_start & no_end))
        doubted = owners[doubtful]
        times, owners = known_part(times[:, usable], selection.run.as_of), owners[usable]
    kept, matched = match(times, owners) if len(owners) else (NOTHING, NOTHING)
    kept = owners[kept]
    if in_pieces:
        kept, firsts = np.unique(kept, return_index=True)
        matched = matched[firsts]
    if doubtful is not None and len(doubted) and selection.edge(field) in OWN_TIME:
        doubted, window = np.setdiff1d(doubted, kept), hull()
        first, last = selection.span(selection.times[:, doubted], TIME)
        aside = doubted[(first <= window.last) & (last >= window.first)]
        changes["undated"] = (*selection.context.undated, (selection, aside))
    return selection.take(kept, **changes), matched


def rivals(
    selection: Selection, positions: Array, first: Array, last: Array, pool: Array
) -> tuple[Array, Array]:
    """Pairs of a place in `positions` and a row of `pool` that may start from its `first` to its `last`.

    A rival has the row's seat, or its holder: it shares a name with it, unless the whole table is one seat.
    """
    table, times = selection.source, selection.run.times(selection.table)
    rows = selection.rows[positions]
    names = [c.cells for c in table.columns[: 2 if table.relation_id else None] if c.type is Type.NAME]
    seats = [(cells[rows], cells[pool]) for cells in names]
    if has_one_seat(table):
        seats = [(np.zeros_like(rows), np.zeros_like(pool))]
    starts = times[pool, :2].T
    reach = min(int((starts[1] - starts[0]).max(initial=0)), YEAR)  # a year is listed under its first second
    places, found = [NOTHING], [NOTHING]
    for ours, theirs in seats:
        place, rival = joined(paired(theirs, starts[0]), paired(ours, first - reach), paired(ours, last))
        kept = (starts[1][rival] >= first[place]) & (ours[place] != BLANK) & (pool[rival] != rows[place])
        places.append(place[kept])
        found.append(pool[rival[kept]])
    return np.concatenate(places), np.concatenate(found)
