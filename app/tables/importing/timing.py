"""Which columns are a row's time."""

import re
from dataclasses import dataclass

import numpy as np

from app.tables.clock import split_clock
from app.tables.importing.dates import known, shift_years, times_of, years_of
from app.tables.importing.drafts import DraftColumn, column_named
from app.tables.importing.grid import Cells
from app.tables.importing.options import Options
from app.tables.importing.pairing import SIDELINES, best_pair, times_in
from app.tables.importing.roles import says
from app.tables.importing.spans import Style
from app.tables.table import Longs, Type
from app.tables.time import DAY, FOREVER, NO_YEAR, Period

# Not a race's or a round's time, which has no leading zero and no "pm".
_CLOCK = re.compile(
    r"(?i)(?:1899-12-3[01] )?(?:[01]\d|2[0-3]):[0-5]\d(?::00)?|\d\d?(?::\d\d){0,2} ?[ap]\.?m\.?"
)


@dataclass
class Timing:
    start: DraftColumn | None = None
    end: DraftColumn | None = None
    is_date: bool = False  # `start` says when something happened, not when it began
    parts: tuple[DraftColumn, ...] = ()  # further columns that complete it: a year, a time of day


def choose_timing(columns: list[DraftColumn], options: Options) -> Timing:
    start, end, date = (column_named(name, columns) for name in (options.start, options.end, options.date))
    if date:
        return _completed(Timing(date, is_date=True), columns)
    times = [column for column in columns if column.times is not None]
    filled = [column for column in times if (abs(times_in(column)) < FOREVER).any()]
    names = [column for column in columns if column.type is Type.NAME]
    pair = best_pair([start] if start else filled, [end] if end else times, names, is_given=bool(end))
    if pair or start or end:
        return _completed(Timing(*(pair or (start, end))), columns)
    best = max(filled, key=lambda column: _likelihood(column, filled[:8]), default=None)
    if best and best.role in ("birth", "death") and (life := _life(times)):
        return Timing(*life)
    if best and best.role == "end" and says(best.header, r"end|until|till|to|expir\w+"):
        return Timing(None, best)
    return _completed(Timing(best, is_date=best is None or best.role != "start"), columns)


def _life(times: list[DraftColumn]) -> tuple[DraftColumn, DraftColumn] | None:
    born, died = (next((c for c in times if c.role == role), None) for role in ("birth", "death"))
    return (born, died) if born and died else None


def _likelihood(column: DraftColumn, others: list[DraftColumn]) -> tuple[float, ...]:
    """Of columns that tie, the first is taken."""
    times = times_in(column)
    dated = (abs(times) < FOREVER).any(axis=1)
    # What becomes of a row (paid, cleared) is dated after it.
    pairs = ((times_in(c), known(times_in(c)) & dated) for c in others if c.role != "birth")
    follows = any(both.any() and (earlier[both, 3] < times[both, 0]).mean() > 0.9 for earlier, both in pairs)
    is_outcome = says(column.header, r"\w+ed|paid|sent") or dated.mean() < 0.9
    is_fine = bool(np.median(times[dated, 1] - times[dated, 0]) < 32 * DAY)
    return (
        column.role not in ("birth", "death"),
        not says(column.header, rf"last|updated|modified|by|{SIDELINES}"),
        dated.mean() > 0.6,
        column.role != "end",
        column.role == "start",
        column.words == "date",
        column.role == "date" and is_fine and not (follows and is_outcome),
        dated.mean() > 0.95,
        column.role == "date" and not (follows and is_outcome),
        is_fine,
        not follows,
    )


def _completed(timing: Timing, columns: list[DraftColumn]) -> Timing:
    """Joins parts that stand apart: a date and its year, a year and its month, a day and its times."""
    start = timing.start
    if start is None:
        return timing
    named = {column.words: column for column in columns[::-1]}
    year = next(
        (c for c in columns if c.times is not None and not c.yearless and says(c.header, "year|season")), None
    )
    if year and start in (year, named.get("month")) and "month" in named and year.words == "year":
        parts = [year, *(named[part] for part in ("month", "day") if part in named)]
        written = Cells.joined([part.cells for part in parts], lambda *texts: "-".join(filter(None, texts)))
        times = times_of(written, Style())
        if known(times).sum() >= known(times_in(year)).sum() / 2:
            return Timing(_made(year, times, written), timing.end, timing.is_date, tuple(parts[1:]))
    if year and start.yearless:
        for column in filter(None, (start, timing.end)):
            _give_years(column, year)
        timing.parts = (year,)
    if not timing.end and not start.yearless:
        opening, closing = _clocks(columns)
        if opening:
            first = _made(start, _at(start, opening), start.cells)
            last = closing and _made(closing, _at(start, closing), closing.cells)
            if last:  # a night shift ends on the next day
                times_in(last)[times_in(last)[:, 3] < times_in(first)[:, 0]] += DAY
            return Timing(first, last, timing.is_date and not last, (opening,))
    return timing


def _made(column: DraftColumn, times: Longs, cells: Cells) -> DraftColumn:
    return DraftColumn(column.header, column.place, cells, Type.TIME, times=times)


def _give_years(column: DraftColumn, year: DraftColumn) -> None:
    """In a season such as 2003/04, the months from July are in the first year."""
    times, years = times_in(column), times_in(year)
    written = years_of(times[:, 0])
    is_spring = times[:, 0] < Period.of(NO_YEAR, 7).first
    wanted = years_of(np.where(is_spring & (years[:, 3] - years[:, 0] < 732 * DAY), years[:, 2], years[:, 0]))
    is_open = known(times) & (written == NO_YEAR)
    is_year = known(years) & (years[:, 1] - years[:, 0] < 367 * DAY)
    shift_years(times, (wanted - written) * (is_open & is_year))
    times[is_open & ~is_year] = years[is_open & ~is_year]
    column.yearless = False


def _clocks(columns: list[DraftColumn]) -> tuple[DraftColumn | None, DraftColumn | None]:
    """The times of day at which a row starts and ends. Beside one that is so headed, any other will do."""
    clocks = [c for c in columns if c.times is None and c.cells.share(_CLOCK.fullmatch) >= 0.9]
    named = [
        c for c in clocks if c.role in ("start", "end") or c.words in ("time", "kick off", "time in", "in")
    ]
    opening = next((column for column in named if column.role != "end"), None)
    closing = next((column for column in named if column.role == "end"), None)
    if len(clocks) == 2 and named and not (opening and closing and opening.role == "start"):
        one, other = map(_seconds, clocks)
        both = (one >= 0) & (other >= 0)
        if closing and both.any() and (one[both] < other[both]).mean() > 0.7:
            return clocks[0], clocks[1]
    return opening, closing


def _seconds(clock: DraftColumn) -> Longs:
    """From midnight; -1 where there is no time."""
    read = (
        split_clock(text.lower()[:40]) if re.fullmatch(r"[-\d:. apmAPM]+", text) else None
        for text in clock.cells.spellings
    )
    return clock.cells.spread([clocked.seconds if clocked else -1 for clocked in read], -1)


def _at(day: DraftColumn, clock: DraftColumn) -> Longs:
    seconds = _seconds(clock)
    times = times_in(day).copy()
    rows = (seconds >= 0) & (times[:, 3] - times[:, 0] == DAY - 1)
    times[rows] = (times[rows, 0] + seconds[rows])[:, None]
    return times
