"""Which columns are a row's time."""

import re
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from app.tables.clock import split_clock
from app.tables.importing.dates import known, shift_years, times_of, years_of
from app.tables.importing.drafts import DraftColumn, column_named
from app.tables.importing.grid import Cells
from app.tables.importing.options import Options
from app.tables.importing.pairing import SIDELINES, Pair, best_pair, times_in
from app.tables.importing.roles import says
from app.tables.importing.spans import Style
from app.tables.table import Longs, Type
from app.tables.time import DAY, FOREVER, HOUR, NO_YEAR, Period

_CLOCK = re.compile(r"(?i)(?:[01]?\d|2[0-3])(?::[0-5]\d){1,2}|\d\d?(?::\d\d){0,2} ?[ap]\.?m\.?")
_SURE_CLOCK = re.compile(r"(?i)\d\d:\d\d(?::00)?|.*m\.?")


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
    if best and (life := life_of(times)):
        is_occasional = known(times_in(best)).sum() < 0.9 * known(times_in(life[0])).sum()
        if best in life or is_occasional:
            return Timing(*life)
    if best and best.role == "end" and says(best.header, r"end|until|till|to|expir\w+"):
        return Timing(None, best)
    return _completed(Timing(best, is_date=best is None or best.role != "start"), columns)


def life_of(times: list[DraftColumn]) -> Pair | None:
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
    if timing.start is None:
        return timing
    start, parts = _with_months(timing.start, columns)
    end, end_parts = _with_months(timing.end, columns) if timing.end else (None, [])
    parts += end_parts
    years = (c for c in columns if c.times is not None and not c.yearless and says(c.header, "year|season"))
    if start.yearless and (year := next(years, None)):
        for column in filter(None, (start, end)):
            _give_years(column, year)
        parts.append(year)
    opening, closing = (None, None) if start.yearless else _clocks(start, columns)
    if opening and (closing or not end):
        parts += [opening, closing] if closing and end else [opening]
        last = closing and _at(end or start, closing, end or closing)
        start = _at(start, opening, start)
        if last and not end:  # a night shift ends on the next day
            times_in(last)[times_in(last)[:, 3] < times_in(start)[:, 0]] += DAY
        end = last
    return Timing(start, end, timing.is_date and not end, tuple(parts))


def _with_months(column: DraftColumn, columns: list[DraftColumn]) -> tuple[DraftColumn, list[DraftColumn]]:
    """A column of years, joined to the month and day or the quarter whose headers match its own."""
    if not says(column.header, "year|month"):
        return column, []
    named = {other.words: other for other in columns[::-1]}
    units = ("year", "month", "day", "quarter")
    year, month, day, quarter = (named.get(re.sub(r"\b(year|month)\b", unit, column.words)) for unit in units)
    parts = [*filter(None, (month, day))] if month else [*filter(None, [quarter])]
    if year is None or year.times is None or not parts:
        return column, []
    rest = [p.cells if month else p.cells.respelled(lambda text: f"Q{text.lstrip('Qq')}") for p in parts]
    written = Cells.joined([year.cells, *rest], lambda *texts: "-".join(takewhile(bool, texts)))
    times = times_of(written, Style())
    if known(times).sum() < known(year.times).sum() / 2:
        return column, []
    return _made(year, times, written), parts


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


def _clocks(start: DraftColumn, columns: list[DraftColumn]) -> tuple[DraftColumn | None, DraftColumn | None]:
    """The times of day at which a row starts and ends. Beside one that is so headed, any other will do."""
    clocks = [c for c in columns if c.times is None and _holds_clock(c)]
    headers = ("time", "kick off", "time in", "in", start.words.replace("date", "time"))
    named = [c for c in clocks if c.role in ("start", "end") or c.words in headers]
    opening = next((column for column in named if column.role != "end"), None)
    closing = next((column for column in named if column.role == "end"), None)
    if len(clocks) == 2 and named and not (opening and closing and opening.role == "start"):
        one, other = map(_seconds, clocks)
        both = (one >= 0) & (other >= 0)
        if closing and both.any() and (one[both] < other[both]).mean() > 0.7:
            return clocks[0], clocks[1]
    return opening, closing


def _holds_clock(column: DraftColumn) -> bool:
    """Not the times of a race or a round, which are short and have no leading zero and no "pm"."""
    if column.cells.share(_CLOCK.fullmatch) < 0.9:
        return False
    if column.cells.share(_SURE_CLOCK.fullmatch) >= 0.9 or says(column.header, "start|end"):
        return True
    seconds = _seconds(column)[column.cells.filled]
    return bool(np.median(seconds) >= 6 * HOUR and seconds.max() >= 12 * HOUR)


def _seconds(clock: DraftColumn) -> Longs:
    """From midnight; -1 where there is no time."""
    read = (split_clock(text.lower()) if _CLOCK.fullmatch(text) else None for text in clock.cells.spellings)
    return clock.cells.spread([clocked.seconds if clocked else -1 for clocked in read], -1)


def _at(day: DraftColumn, clock: DraftColumn, shown: DraftColumn) -> DraftColumn:
    """The days at those times, in the place of the column `shown`."""
    seconds = _seconds(clock)
    times = times_in(day).copy()
    rows = (seconds >= 0) & (times[:, 3] - times[:, 0] == DAY - 1)
    times[rows] = (times[rows, 0] + seconds[rows])[:, None]
    return _made(shown, times, shown.cells)
