"""Compares rows in time where some dates are unknown, and finds who else held a row's place."""

from collections.abc import Callable

import numpy as np

from app.algebra.arrays import NOTHING, Array, ranges, where
from app.algebra.fields import END, OWN_TIME, START, TIME
from app.algebra.habits import seats_by_start
from app.algebra.selection import Selection
from app.algebra.spans import Times, known_part, lacks_a_bound, unknown
from app.tables.table import BLANK
from app.tables.time import Period

CROWD = 20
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
        doubtful = lacks_a_bound(times)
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


def rivals(selection: Selection, positions: Array, first: Array, last: Array) -> tuple[Array, Array]:
    """Pairs of a place in `positions` and another row that may start from its `first` to its `last`.

    A rival has the row's seat, or its holder: it shares a name with it, unless the whole table is one seat.
    A name that a crowd takes up in that time is no seat.
    """
    table, rows = selection.source, selection.rows[positions]
    starts, reach, seatings = seats_by_start(table)
    # A year is listed under its first second.
    early, low, high = starts.searchsorted(np.array([first - reach, first, last + 1]))
    places, found = [NOTHING], [NOTHING]
    for cells, keys, pool in seatings:
        seats = np.zeros(len(rows), np.int64) if cells is None else cells[rows].astype(np.int64)
        opening, within, closing = keys.searchsorted((seats << 32) + [early, low, high])
        is_seat = (closing - within <= CROWD) & (seats != BLANK)
        place, rival = ranges(opening, np.where(is_seat, closing, opening), selection.run.spend)
        kept = (table.times[pool[rival], 1] >= first[place]) & (pool[rival] != rows[place])
        places.append(place[kept])
        found.append(pool[rival[kept]])
    return np.concatenate(places), np.concatenate(found)
