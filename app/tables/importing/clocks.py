"""The columns that give the times of day at which a row starts and ends."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from app.tables.clock import split_clock
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.pairing import times_in
from app.tables.importing.roles import says
from app.tables.table import Longs
from app.tables.time import DAY, HOUR

_TIME = r"(?:[01]?\d|2[0-3])(?::[0-5]\d){1,2}|24(?::00){1,2}|\d\d?(?::\d\d){0,2} ?[ap]\.?m\.?"
_CLOCK = re.compile(_TIME, re.IGNORECASE)
_SLOT = re.compile(rf"({_TIME}) ?(?:[-–—]|to) ?({_TIME})", re.IGNORECASE)
_SURE_CLOCK = re.compile(r"(?i)\d\d:\d\d(?::00)?|.*m\.?")
_TWELVE_HOURS = re.compile(r"(?:[1-9]|1[0-2]):\d\d")
_NOON = 12 * HOUR


class Clocks(NamedTuple):
    columns: list[DraftColumn]
    opening: Longs  # seconds from midnight; -1 where there is no time
    closing: Longs | None
    remark: str = ""


def find_clocks(start: DraftColumn, end: DraftColumn | None, columns: list[DraftColumn]) -> Clocks | None:
    others = [column for column in columns if column.times is None]
    opening, closing = _named(start, [column for column in others if _holds_clock(column)])
    sources = [*filter(None, (opening, closing))]
    if not opening and (slots := next((c for c in others if c.cells.share(_SLOT.fullmatch) >= 0.9), None)):
        sources, opening, closing = [slots], _end_of(slots, 1), _end_of(slots, 2)
    if not opening or not closing:
        return Clocks([opening], _seconds(opening), None) if opening else None
    first, last = _seconds(opening), _seconds(closing)
    is_one_day = times_in(start)[:, 0] == times_in(end or start)[:, 0]
    is_past_noon = is_one_day & (last < first) & (last >= 0)
    if is_past_noon.any() and all(c.cells.share(_TWELVE_HOURS.fullmatch) == 1 for c in (opening, closing)):
        is_afternoon = (first >= 0) & (first < 7 * HOUR) & (first <= last) & (last < 9 * HOUR)
        first, last = first + _NOON * is_afternoon, last + _NOON * (is_afternoon | is_past_noon)
        return Clocks(sources, first, last, 'times are on a 12-hour clock without "pm"')
    return Clocks(sources, first, last)


def at_times(days: DraftColumn, seconds: Longs) -> Longs:
    times = times_in(days).copy()
    rows = (seconds >= 0) & (times[:, 3] - times[:, 0] == DAY - 1)
    times[rows] = (times[rows, 0] + seconds[rows])[:, None]
    return times


def _named(start: DraftColumn, clocks: list[DraftColumn]) -> tuple[DraftColumn | None, DraftColumn | None]:
    """The start and the end. Beside one that is so headed, any other will do."""
    headers = ("time", "kick off", "time in", "in", "clock in", start.words.replace("date", "time"))
    named = [c for c in clocks if c.role in ("start", "end") or c.words in headers]
    opening = next((column for column in named if column.role != "end"), None)
    closing = next((column for column in named if column.role == "end"), None)
    if len(clocks) == 2 and named and not (opening and closing and opening.role == "start"):
        one, other = map(_seconds, clocks)
        both = (one >= 0) & (other >= 0)
        if closing and both.any() and (one[both] < other[both]).mean() > 0.7:
            return clocks[0], clocks[1]
    return opening, closing


def _end_of(slots: DraftColumn, end: int) -> DraftColumn:
    return replace(slots, cells=slots.cells.respelled(lambda text: (m := _SLOT.fullmatch(text)) and m[end]))


def _holds_clock(column: DraftColumn) -> bool:
    """Not the times of a race or a round, which are short and have no leading zero and no "pm"."""
    if column.unit or column.cells.share(_CLOCK.fullmatch) < 0.9:
        return False
    if column.cells.share(_SURE_CLOCK.fullmatch) >= 0.9 or says(column.header, "start|end|in|out"):
        return True
    seconds = _seconds(column)[column.cells.filled]
    return bool(np.median(seconds) >= 6 * HOUR and seconds.max() >= _NOON)


def _seconds(clock: DraftColumn) -> Longs:
    read = (split_clock(text.lower()) if _CLOCK.fullmatch(text) else None for text in clock.cells.spellings)
    return clock.cells.spread([clocked.seconds if clocked else -1 for clocked in read], -1)
