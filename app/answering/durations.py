"""How long tenures lasted, in days and as ISO durations."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from app.answering.spans import FAR, Array, times
from app.graph.graph import END_FIRST, END_LAST, START_FIRST, START_LAST, Ints
from app.graph.months import months_later
from app.graph.time import FOREVER, Precision, calendar_day

Stretch = tuple[int, int]  # from one day up to, but not including, another
ALL_TIME: list[Stretch] = [(-FAR, FAR)]

_DAYS_IN_YEAR = 365.2425
_DAYS_IN_MONTH = _DAYS_IN_YEAR / 12


class Duration(NamedTuple):
    iso: str
    approximate: bool


def likely_span(rows: Ints, as_of: int) -> tuple[Array, Array]:
    """Each row's start and end, no later than `as_of`. A year or a month stands for its middle."""
    start_first, start_last, end_first, end_last = times(rows)
    start = np.minimum((start_first + start_last) // 2, as_of)
    return start, np.maximum(np.minimum((end_first + end_last) // 2, as_of), start)


def united(stretches: Iterable[Stretch]) -> list[Stretch]:
    """The same days, with none counted twice."""
    union: list[Stretch] = []
    for start, end in sorted(stretches):
        if union and start <= union[-1][1]:
            union[-1] = union[-1][0], max(union[-1][1], end)
        elif start < end:
            union.append((start, end))
    return union


def days_held(rows: Ints, asked: list[Stretch], as_of: int) -> Array:
    """The number of days that each row shares with the `asked` stretches, which are disjoint and in order."""
    start, end = likely_span(rows, as_of)
    if asked is ALL_TIME:
        return end - start
    bounds = np.array(asked or [(0, 0)], dtype=np.int64)
    lengths = bounds[:, 1] - bounds[:, 0]
    elapsed = np.stack([lengths.cumsum() - lengths, lengths.cumsum()], axis=1).ravel()
    held = np.interp(end, bounds.ravel(), elapsed) - np.interp(start, bounds.ravel(), elapsed)
    return held.round().astype(np.int64)


def duration_of(rows: Ints, asked: list[Stretch], unit: Precision | None, as_of: int) -> Duration:
    """The time within `asked` that the rows cover, no finer than their dates unless `unit` says so."""
    start, end = likely_span(rows, as_of)
    held = united(zip(start.tolist(), end.tolist(), strict=True))
    stretches = [(max(a, c), min(b, d)) for a, b in held for c, d in asked if max(a, c) < min(b, d)]
    vagueness = _vagueness(rows, asked, as_of)
    days = sum(last - first for first, last in stretches)
    if unit is Precision.DAY:
        return Duration(f"P{days}D", vagueness > 0)
    if vagueness > 31 and unit is not Precision.MONTH:
        return Duration(f"P{int(days / _DAYS_IN_YEAR + 0.5)}Y", True)
    if vagueness:
        months, days = round(days / _DAYS_IN_MONTH), 0
    else:
        parts = [_months_and_days(*stretch) for stretch in stretches]
        months, days = sum(part[0] for part in parts), sum(part[1] for part in parts)
        if len(parts) > 1:
            carried = int(days / _DAYS_IN_MONTH)
            months, days = months + carried, round(days - carried * _DAYS_IN_MONTH)
    if unit is not None:
        return Duration(f"P{months}M" if unit is Precision.MONTH else f"P{months // 12}Y", vagueness > 0)
    amounts = zip((*divmod(months, 12), days), "YMD", strict=True)
    iso = "".join(f"{amount}{letter}" for amount, letter in amounts if amount)
    return Duration(f"P{iso or ('0M' if vagueness else '0D')}", vagueness > 0)


def _vagueness(rows: Ints, asked: list[Stretch], as_of: int) -> int:
    """The most days by which an end that counts may be off."""
    if not asked:
        return 0
    first, last = rows[:, [START_FIRST, END_FIRST]], rows[:, [START_LAST, END_LAST]]
    counts = (last >= asked[0][0]) & (first < asked[-1][1]) & (first <= as_of) & (last < FOREVER)
    return int((last - first)[counts].max(initial=0))


def _months_and_days(start: int, end: int) -> tuple[int, int]:
    year, month, _ = calendar_day(start)
    end_year, end_month, _ = calendar_day(end)
    months = 12 * (end_year - year) + end_month - month
    if months_later(start, months) > end:
        months -= 1
    return months, end - months_later(start, months)
