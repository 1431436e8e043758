"""Which columns are a row's time."""

import re
from dataclasses import dataclass

import numpy as np

from app.tables.clock import split_clock
from app.tables.importing.dates import known, shift_years, times_of, years_of
from app.tables.importing.drafts import DraftColumn, column_named
from app.tables.importing.grid import Cells
from app.tables.importing.options import Options
from app.tables.importing.roles import says
from app.tables.importing.spans import Style
from app.tables.table import Longs, Type
from app.tables.time import DAY, FOREVER, NO_YEAR, Period

# An end of one of these is not the end of the row, unless the start is of the same.
_SIDELINES = r"probation|warranty|trial|visa|passport|licen[cs]e|notice|planned|expected|scheduled|due"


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
    filled = [column for column in times if (abs(_times(column)) < FOREVER).any()]
    pair = _pair([start] if start else filled, [end] if end else times, is_given=bool(end))
    if pair or start or end:
        return _completed(Timing(*(pair or (start, end))), columns)
    best = max(filled, key=_likelihood, default=None)
    if best and best.role in ("birth", "death") and (life := _life(times)):
        return Timing(*life)
    if best and best.role == "end" and says(best.header, r"end|until|till|to|expir\w+"):
        return Timing(None, best)
    return _completed(Timing(best, is_date=best is None or best.role != "start"), columns)


def _times(column: DraftColumn) -> Longs:
    assert column.times is not None
    return column.times


def _pair(
    starts: list[DraftColumn], ends: list[DraftColumn], is_given: bool
) -> tuple[DraftColumn, DraftColumn] | None:
    ranked = []
    for start in starts:
        for end in ends:
            is_next = end.place == start.place + 1
            # Headers in another language, or none.
            is_unnamed = is_next and not any(
                c.role or says(c.header, r"\w+ed|last|next") for c in (start, end)
            )
            is_named = end.role == "end" and says(start.header, _SIDELINES) >= says(end.header, _SIDELINES)
            is_opening = start.role == "start" or (
                start.role not in ("birth", "death") and start.place < end.place
            )
            if start is end or not (
                is_given or ((is_named or is_unnamed) and (is_opening or len(starts) == 1))
            ):
                continue
            both = known(_times(start)) & known(_times(end))
            forward = _times(start)[both, 0] <= _times(end)[both, 3]
            is_plain = start.role == "start" and is_named and is_next
            if is_given or is_plain or (start.role != "birth" and forward.sum() >= 0.7 * len(forward)):
                shared = -len(({*start.words.split()} ^ {*end.words.split()}) - {"date", "year", "of"})
                rank = (
                    is_named,
                    start.role == "start",
                    start.role != "end",
                    shared,
                    is_next,
                    -end.place,
                    start.place,
                )
                ranked.append((rank, start, end))
    return max(ranked, key=lambda pair: pair[0])[1:] if ranked else None


def _life(times: list[DraftColumn]) -> tuple[DraftColumn, DraftColumn] | None:
    born, died = (next((c for c in times if c.role == role), None) for role in ("birth", "death"))
    return (born, died) if born and died else None


def _likelihood(column: DraftColumn) -> tuple[bool, ...]:
    """Of columns that tie, the first is taken."""
    times = _times(column)
    dated = (abs(times) < FOREVER).any(axis=1)
    return (
        column.role not in ("birth", "death"),
        not says(column.header, rf"last|next|updated|modified|{_SIDELINES}"),
        bool(dated.mean() > 0.6),
        column.role != "end",
        column.role == "start",
        column.role == "date",
        bool(np.median(times[dated, 1] - times[dated, 0]) < 32 * DAY),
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
        if known(times).sum() >= known(_times(year)).sum() / 2:
            return Timing(_made(year, times, written), timing.end, timing.is_date, tuple(parts[1:]))
    if year and start.yearless:
        for column in filter(None, (start, timing.end)):
            _give_years(column, year)
        timing.parts = (year,)
    clocks = [column for column in columns if _holds_clocks(column)]
    if clocks and not timing.end and not start.yearless:
        opening = next((column for column in clocks if column.role != "end"), None)
        closing = next((column for column in clocks if column.role == "end"), None)
        if opening:
            first = _made(start, _at(start, opening), start.cells)
            last = closing and _made(closing, _at(start, closing), closing.cells)
            if last:  # a night shift ends on the next day
                _times(last)[_times(last)[:, 3] < _times(first)[:, 0]] += DAY
            return Timing(first, last, timing.is_date and not last, (opening,))
    return timing


def _made(column: DraftColumn, times: Longs, cells: Cells) -> DraftColumn:
    return DraftColumn(column.header, column.place, cells, Type.TIME, times=times)


def _give_years(column: DraftColumn, year: DraftColumn) -> None:
    """In a season such as 2003/04, the months from July are in the first year."""
    times, years = _times(column), _times(year)
    written = years_of(times[:, 0])
    is_spring = times[:, 0] < Period.of(NO_YEAR, 7).first
    wanted = years_of(np.where(is_spring & (years[:, 3] - years[:, 0] < 732 * DAY), years[:, 2], years[:, 0]))
    is_open = known(times) & (written == NO_YEAR)
    is_year = known(years) & (years[:, 1] - years[:, 0] < 367 * DAY)
    shift_years(times, (wanted - written) * (is_open & is_year))
    times[is_open & ~is_year] = years[is_open & ~is_year]
    column.yearless = False


def _holds_clocks(column: DraftColumn) -> bool:
    """Not a race's or a round's time, which has no leading zero and no "pm"."""
    clock = re.compile(
        r"(?i)(?:1899-12-3[01] )?(?:[01]\d|2[0-3]):[0-5]\d(?::00)?|\d\d?(?::\d\d){0,2} ?[ap]\.?m\.?"
    )
    is_named = column.role in ("start", "end") or column.words in ("time", "kick off", "time in", "in")
    return is_named and column.times is None and column.cells.share(clock.fullmatch) >= 0.9


def _at(day: DraftColumn, clock: DraftColumn) -> Longs:
    read = (
        split_clock(text.lower()[:40]) if re.fullmatch(r"[-\d:. apmAPM]+", text) else None
        for text in clock.cells.spellings
    )
    seconds = clock.cells.spread([clocked.seconds if clocked else -1 for clocked in read], -1)
    times = _times(day).copy()
    rows = (seconds >= 0) & (times[:, 3] - times[:, 0] == DAY - 1)
    times[rows] = (times[rows, 0] + seconds[rows])[:, None]
    return times
