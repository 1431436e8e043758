"""Which columns are a row's time."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from app.tables.importing.clocks import at_times, find_clocks
from app.tables.importing.dates import known, shift_years, times_of, years_of
from app.tables.importing.drafts import DraftColumn, column_named
from app.tables.importing.grid import Cells
from app.tables.importing.options import Options
from app.tables.importing.pairing import SIDELINES, Pair, best_pair, times_in
from app.tables.importing.roles import says
from app.tables.importing.spans import Style
from app.tables.table import Longs, Type
from app.tables.time import DAY, FOREVER, NO_YEAR, Period

_WEEK_FROM = r"(week|wk) (commencing|starting|start|beginning|of)|w ?c"
_WEEK_TO = r"(week|wk) (ending|ended|end)|w e(?! f)"
_CLEARING = 4 * DAY
_CENTS = re.compile(r"[.,]\d\d(?!\d)")


@dataclass
class Timing:
    start: DraftColumn | None = None
    end: DraftColumn | None = None
    is_date: bool = False  # `start` says when something happened, not when it began
    parts: tuple[DraftColumn, ...] = ()  # further columns that complete it: a year, a time of day
    remark: str = ""  # for the report


def choose_timing(columns: list[DraftColumn], options: Options) -> Timing:
    start, end, date = (column_named(name, columns) for name in (options.start, options.end, options.date))
    if date:
        return _completed(Timing(date, is_date=True), columns)
    times = [column for column in columns if column.times is not None]
    filled = [column for column in times if (abs(times_in(column)) < FOREVER).any()]
    names = [column for column in columns if column.type is Type.NAME]
    pair = best_pair([start] if start else filled, [end] if end else times, names, is_given=bool(end))
    if pair and not (start or end) and _are_booking_dates(pair, columns):
        return _completed(Timing(pair[0], is_date=True), columns)
    if pair or start or end:
        return _completed(Timing(*(pair or (start, end))), columns)
    best = max(filled, key=lambda column: _likelihood(column, filled[:8]), default=None)
    if best and says(best.header, f"{_WEEK_FROM}|{_WEEK_TO}"):
        return _whole_weeks(best)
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


def _are_booking_dates(pair: Pair, columns: list[DraftColumn]) -> bool:
    """In a bank statement, a payment is made on one day and cleared soon after. It does not last."""
    sums = (c.numbers for c in columns if c.type is Type.NUMBER and c.cells.share(_CENTS.search) > 0.5)
    if not any(numbers is not None and (numbers < 0).mean() >= 0.5 for numbers in sums):
        return False
    made, cleared = map(times_in, pair)
    both = known(made) & known(cleared)
    return bool(both.any() and np.median(cleared[both, 0] - made[both, 0]) <= _CLEARING)


def _whole_weeks(column: DraftColumn) -> Timing:
    times = times_in(column).copy()
    is_day = times[:, 3] - times[:, 0] == DAY - 1
    times[is_day] += DAY * np.array([0, 0, 6, 6] if says(column.header, _WEEK_FROM) else [-6, -6, 0, 0])
    weeks = replace(column, times=times)
    return Timing(weeks, is_date=True, remark=f"each row lasts for the week that {column} gives")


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
    clocks = None if start.yearless else find_clocks(start, end, columns)
    if not clocks or (end and clocks.closing is None):
        return Timing(start, end, timing.is_date and not end, tuple(parts))
    opening = at_times(start, clocks.opening)
    if clocks.closing is not None:
        closing, shown = at_times(end or start, clocks.closing), end or clocks.columns[-1]
        if not end:  # a night shift ends on the next day
            closing[closing[:, 3] < opening[:, 0]] += DAY
        parts += clocks.columns if end else clocks.columns[:1]
        end = _made(shown, closing, shown.cells)
    parts = [*dict.fromkeys([*parts, clocks.columns[0]])]
    start = _made(start, opening, start.cells)
    return Timing(start, end, timing.is_date and not end, tuple(parts), clocks.remark)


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
