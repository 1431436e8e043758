"""Rows that were never closed, in a post that later has another holder."""

from typing import NamedTuple

import numpy as np

from app.algebra.arrays import Array, paired, sorted_by, where
from app.algebra.spans import SLACK, Times
from app.tables.time import FOREVER

UNCLOSED = "A row with no end is taken to end where the next one starts, but both may still hold."


class Turns(NamedTuple):
    """The rows of the seats that have one holder at a time, by seat and start."""

    seats: Array
    starts: Times

    def closed(self, times: Times, seats: Array) -> Times:
        """A copy in which a row that goes on ends where the next one in its seat starts."""
        after = paired(self.seats, self.starts[0]).searchsorted(paired(seats, times[0]), side="right")
        is_followed = np.append(self.seats, FOREVER)[after] == seats
        rows, times = where(is_followed & (times[2] == FOREVER) & (times[0] > -FOREVER)), times.copy()
        times[2:, rows] = self.starts[:, after[rows]]
        return times


def turns_in(times: Times, seats: Array) -> Turns | None:
    """None unless a row goes on past another's start, in a seat whose closed rows show a single holder."""
    going = times[2] == FOREVER
    if not going.any() or times[0][going].min() >= times[0].max():
        return None
    dated = where(times[0] > -FOREVER)
    order = dated[sorted_by(seats[dated], times[0][dated], times[2][dated])]
    times, seats, going = times[:, order], seats[order], going[order]
    is_next = seats[1:] == seats[:-1]
    overlaps = ~going[:-1] & (times[1, 1:] < times[2, :-1] - SLACK)
    shared = seats[1:][is_next & (overlaps | (times[0, 1:] == times[0, :-1]))]
    kept = np.isin(seats, seats[~going]) & ~np.isin(seats, shared)
    return Turns(seats[kept], times[:2, kept]) if (kept[:-1] & going[:-1] & is_next).any() else None
