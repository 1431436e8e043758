"""Whether the rows of each thing follow one another, which shows two dates to be a start and an end."""

import numpy as np

from app.tables.table import BLANK, Ints, Longs
from app.tables.time import DAY, END_FIRST, FOREVER, START_FIRST, START_LAST

_MOST_ROWS = 5000
_FEWEST_CLASHES_AVOIDED = 3.5  # by chance, about 1 table in 30 avoids so many
_FEWEST_HAND_OVERS = 3


def takes_turns(things: Ints, times: Longs) -> float:
    """How strongly the intervals show that a thing has one row at a time; 0 if they do not.

    It is the number of hand-overs, and of overlaps that chance would have made and that are not there.
    """
    things, times = things[:_MOST_ROWS], times[:_MOST_ROWS]
    rows = np.flatnonzero((things != BLANK) & (times[:, START_FIRST] > -FOREVER))
    rows = rows[np.lexsort((times[rows, END_FIRST], times[rows, START_FIRST], things[rows]))]
    things, starts, begun, ends = things[rows], *times[rows][:, [START_FIRST, START_LAST, END_FIRST]].T
    followed = np.flatnonzero(things[1:] == things[:-1])
    if len(followed) < _FEWEST_HAND_OVERS:
        return 0
    clashes = int((begun[followed + 1] < ends[followed]).sum())
    pauses = starts[followed + 1] - ends[followed]
    is_timed = starts[followed] == begun[followed]
    hand_overs = int(((pauses == 0) | ((pauses == DAY) & ~is_timed)).sum())
    if hand_overs < max(_FEWEST_HAND_OVERS, len(followed) / 2):
        hand_overs = 0
        steps = starts[followed + 1] - starts[followed]
        if np.median(abs(steps - np.median(steps))) < 0.1 * np.median(steps):
            return 0  # monthly bills never overlap either
    ordered = np.sort(starts)
    inside = np.maximum(ordered.searchsorted(ends) - ordered.searchsorted(begun, side="right"), 0)
    expected = (1 - (1 - inside / len(rows)) ** (np.bincount(things)[things] - 1)).sum()
    strength = hand_overs + expected
    is_shown = hand_overs or expected >= _FEWEST_CLASHES_AVOIDED
    return float(strength) if is_shown and clashes <= strength / 12 else 0
