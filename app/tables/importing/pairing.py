"""Which two columns of dates are a row's start and end."""

import re
from itertools import product

import numpy as np

from app.tables.importing.dates import known
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.roles import says
from app.tables.importing.turns import takes_turns
from app.tables.table import Longs
from app.tables.time import FOREVER

# An end of one of these is not the end of the row, unless the start is of the same.
SIDELINES = (
    r"probation|warranty|trial|visa|passport|licen[cs]e|notice|planned|expected|scheduled|due|deadline"
    r"|target|next"
)
_OPPOSITES = [("on", "off"), ("in", "out"), ("first", "last"), ("start", "end"), ("out", "back")]
_FILLED = 0.9  # of a column of starts, since every row has begun
_MOST_COLUMNS = 8  # of dates, and of names, that are tried against each other

Pair = tuple[DraftColumn, DraftColumn]


def times_in(column: DraftColumn) -> Longs:
    assert column.times is not None
    return column.times


def best_pair(
    starts: list[DraftColumn], ends: list[DraftColumn], names: list[DraftColumn], is_given: bool
) -> Pair | None:
    """By their headers, or because the rows of each of some column's `names` follow one another."""
    is_doubtful = len(starts) * len(ends) > 2
    ranked = []
    for start, end in product(starts, ends):
        if start is end or not (is_given or _may_pair(start, end)):
            continue
        is_tried = is_doubtful and start in starts[:_MOST_COLUMNS] and end in ends[:_MOST_COLUMNS]
        shown = _shown(start, end, names) if is_tried and _is_main(start, end) else 0
        is_next, are_opposites = end.place == start.place + 1, _are_opposites(start, end)
        is_named = are_opposites or (end.role == "end" and _is_main(start, end))
        # Headers in another language, or none.
        is_unnamed = is_next and not any(c.role or says(c.header, r"\w+ed|last|next") for c in (start, end))
        is_opening = start.role == "start" or (start.role != "death" and start.place < end.place)
        is_suggested = (is_named or is_unnamed) and (is_opening or len(starts) == 1)
        if is_given or shown or are_opposites or is_suggested:
            rank = (
                is_named and (start.role == "start" or are_opposites),
                bool(shown),
                is_named,
                start.role == "start",
                start.role != "end",
                are_opposites,
                _is_filled(start),
                is_next and bool(shown),
                -len(({*start.words.split()} ^ {*end.words.split()}) - {"date", "year", "of"}),
                is_next,
                shown,
                -end.place,
                start.place,
            )
            ranked.append((rank, start, end))
    return max(ranked, key=lambda pair: pair[0])[1:] if ranked else None


def _is_filled(start: DraftColumn) -> bool:
    return bool(known(times_in(start)).mean() >= _FILLED)


def _is_main(start: DraftColumn, end: DraftColumn) -> bool:
    return says(start.header, SIDELINES) or not says(end.header, SIDELINES)


def _may_pair(start: DraftColumn, end: DraftColumn) -> bool:
    """If the dates mostly run forwards, or the headers leave no doubt. "In" may be either end."""
    is_plain = start.role == "start" and end.role == "end" and end.place == start.place + 1
    if is_plain and _is_main(start, end) and not re.search(r"out\b", end.words):
        return True
    both = known(times_in(start)) & known(times_in(end))
    forward = times_in(start)[both, 0] <= times_in(end)[both, 3]
    return start.role != "birth" and forward.sum() >= 0.7 * len(forward)


def _are_opposites(start: DraftColumn, end: DraftColumn) -> bool:
    """Headers that differ by an opposite word or a prefix. Only the dates say which comes first."""
    one, other = ("".join(column.words.split()) for column in (start, end))
    swaps = [*_OPPOSITES, *(pair[::-1] for pair in _OPPOSITES[:2]), *(("", un) for un in ("un", "de", "dis"))]
    return bool(one) and any(
        one[: found.start()] + new + one[found.end() :] == other
        for old, new in swaps
        for found in re.finditer(old, one)
    )


def _shown(start: DraftColumn, end: DraftColumn, names: list[DraftColumn]) -> float:
    """How strongly the values alone show a span."""
    opening, closing = times_in(start), times_in(end)
    both = known(opening) & known(closing)
    if both.sum() < 3 or not _is_filled(start) or end.role in ("birth", "death"):
        return 0
    backwards, lasting = opening[both, 0] > closing[both, 3], opening[both, 1] < closing[both, 2]
    if backwards.mean() > 0.03 or lasting.mean() < 0.5:
        return 0
    times = np.c_[opening[:, :2], np.where(end.cells.filled[:, None], closing[:, 2:], FOREVER)]
    says_present = 10 if (closing[:, 2] == FOREVER).any() else 0
    return says_present + max((takes_turns(c.cells.codes, times) for c in names[:_MOST_COLUMNS]), default=0)
