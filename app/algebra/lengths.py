"""How long rows lasted, in seconds and as ISO durations."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from app.algebra.alike import Alike
from app.algebra.arrays import Array, Floats, where
from app.algebra.fields import TIME
from app.algebra.selection import Selection, Stretch
from app.algebra.spans import Times, lacks_a_bound, months_apart
from app.algebra.work import LENGTH_ITEM, SORTED
from app.tables.months import months_later
from app.tables.time import DAY, FOREVER, HOUR, MINUTE, calendar_day

NO_LENGTH = "These facts have one date each, and so no length."
_YEAR = round(365.2425 * DAY)
_MONTH = _YEAR // 12
_FIXED = {
    "week": ("P{}W", 7 * DAY),
    "day": ("P{}D", DAY),
    "hour": ("PT{}H", HOUR),
    "minute": ("PT{}M", MINUTE),
}
_DATE_WORDS = {"Y": "year", "M": "month", "D": "day"}
_CLOCK_WORDS = {"H": "hour", "M": "minute", "S": "second"}


class Counted(Enum):
    """How much of a row's time is its length."""

    WHOLE = auto()  # to its end, even if that is still to come
    ASKED = auto()  # the part of that which lies in the time asked about
    SO_FAR = auto()  # and which has passed


class Length(NamedTuple):
    seconds: int
    vagueness: int = 0  # the longest period that one of its ends is known only to
    stretches: tuple[Stretch, ...] = ()  # where it lies in the calendar, if anywhere

    @property
    def is_approximate(self) -> bool:
        return self.vagueness > DAY

    def iso(self, unit: str | None = None) -> str:
        """No finer than the dates behind it, unless `unit` says so. It counts whole days and larger units."""
        if unit in _FIXED:
            whole, rest = divmod(self.seconds, _FIXED[unit][1])
            # Seven and a half hours are not seven, and five hours are not no days.
            odd = _clock(rest) if unit != "week" and self.vagueness < DAY else ""
            if whole or not rest or self.is_approximate:
                return _FIXED[unit][0].format(whole) + (f"T{odd}" if odd and unit == "day" else odd)
            unit = None
        if self.vagueness > 31 * DAY and unit != "month":
            return f"P{(self.seconds + _YEAR // 2) // _YEAR}Y"
        months, rest = self.months_and_rest()
        if unit and (self.is_approximate or months >= (1 if unit == "month" else 12)):
            return f"P{months}M" if unit == "month" else f"P{months // 12}Y"
        days, rest = divmod(rest, DAY)
        clock = _clock(rest)
        text = _amounts((*divmod(months, 12), days), "YMD") + (f"T{clock}" if clock else "")
        return f"P{text or ('0M' if self.is_approximate else '0D')}"

    def words(self) -> str:
        """Such as "3 years 2 months"."""
        days, _, clock = self.iso().partition("T")
        parts = [(n, _DATE_WORDS[letter]) for n, letter in re.findall(r"(\d+)(\D)", days)]
        if "Y" not in days and "M" not in days:  # a mean year's odd hours are not said
            parts += [(n, _CLOCK_WORDS[letter]) for n, letter in re.findall(r"(\d+)(\D)", clock)]
        return " ".join(f"{n} {word}" if n == "1" else f"{n} {word}s" for n, word in parts)

    def months_and_rest(self) -> tuple[int, int]:
        if self.is_approximate:
            return round(self.seconds / _MONTH), 0
        months, rest = 0, self.seconds
        for start, end in self.stretches:
            if end - start >= 28 * DAY:
                whole = months_between(start, end)
                whole -= months_later(start, whole) > end
                months, rest = months + whole, rest - (months_later(start, whole) - start)
        if len(self.stretches) == 1 or (not months and rest < 2 * _MONTH):
            return months, rest
        days, clock = divmod(rest, DAY)
        carried = (days + 1) * DAY // _MONTH  # the odd day makes 365 of them a year
        return months + carried, max(0, round(days - carried * _MONTH / DAY)) * DAY + clock


def _clock(seconds: int) -> str:
    return _amounts((seconds // HOUR, *divmod(seconds % HOUR, MINUTE)), "HMS")


def _amounts(amounts: Iterable[int], letters: str) -> str:
    return "".join(f"{amount}{letter}" for amount, letter in zip(amounts, letters, strict=True) if amount)


def months_between(start: int, end: int) -> int:
    """By the calendar's pages, whatever the days."""
    (year, month, _), (end_year, end_month, _) = calendar_day(start), calendar_day(end)
    return 12 * (end_year - year) + end_month - month


def likely(times: Times) -> Array:
    """(2, n): each start and end as one second. A day stands for its beginning, and a year for its middle."""
    first, last = times[::2], times[1::2]
    middle = (first + last) >> 1
    return np.where(last - first < DAY - 1, first, middle - middle % DAY)


def likely_span(
    selection: Selection, times: Times, owners: Array, so_far: bool = True
) -> tuple[Array, Array]:
    """Of pieces of rows. One with no end counts up to now; with `so_far`, so does any that has begun."""
    run = selection.run
    start, end = likely(times)
    if selection.source.end_included:
        width = times[3] - times[2] + 1
        end = end + width * (width >= DAY)
    going = end > run.as_of + selection.source.end_included
    if going.any():
        begun = selection.times[0][owners] <= run.as_of
        going &= (times[2] == FOREVER) | (begun & (so_far and not selection.context.looks_ahead))
        now = np.where(times[1] - times[0] < DAY - 1, run.now.first, run.as_of - run.as_of % DAY)
        end = np.where(going, now, end)
    return start, np.maximum(end, start)


def united(starts: Array, ends: Array) -> list[Stretch]:
    """The same time, with none counted twice."""
    lasting = where(starts < ends)
    starts, ends = np.sort(starts[lasting]), np.sort(ends[lasting])
    breaks = where(starts[1:] > ends[:-1])
    opening, closing = np.append(starts[:1], starts[breaks + 1]), np.append(ends[breaks], ends[-1:])
    return list(zip(opening.tolist(), closing.tolist(), strict=True))


def shared(ours: list[Stretch], theirs: list[Stretch]) -> list[Stretch]:
    """The time in both of two united lists."""
    both, i, j = [], 0, 0
    while i < len(ours) and j < len(theirs):
        (a, b), (c, d) = ours[i], theirs[j]
        if max(a, c) < min(b, d):
            both.append((max(a, c), min(b, d)))
        i, j = i + (b <= d), j + (d <= b)
    return both


def asked(selection: Selection) -> list[Stretch] | None:
    """The time that counts towards a duration; None for all of it."""
    stretches = None
    for cut in selection.context.cuts:
        if (more := cut()) is not None:
            stretches = more if stretches is None else shared(stretches, more)
    return stretches


def with_both_ends(selection: Selection) -> Selection:
    """Sets aside the rows whose length is unknown."""
    if not selection.may_lack(TIME):
        return selection
    lacking = lacks_a_bound(selection.times)
    return selection.take(where(~lacking), undated=(*selection.context.undated, (selection, where(lacking))))


def seconds_held(selection: Selection, counted: Counted) -> Floats:
    """For each row. Every row must have both ends."""
    times, owners = selection.pieces()
    start, end = likely_span(selection, times, owners, counted is Counted.SO_FAR)
    held: Floats = (end - start).astype(np.float64)
    if counted is not Counted.WHOLE and (stretches := asked(selection)) is not None:
        bounds = np.array(stretches or [(0, 0)], dtype=np.int64)
        lengths = bounds[:, 1] - bounds[:, 0]
        elapsed = np.stack([lengths.cumsum() - lengths, lengths.cumsum()], axis=1).ravel()
        held = (np.interp(end, bounds.ravel(), elapsed) - np.interp(start, bounds.ravel(), elapsed)).round()
    return np.bincount(owners, held, len(selection)) if selection.context.has_gaps else held  # type: ignore[return-value]


def by_the_calendar(selection: Selection, seconds: Floats, amount: float) -> Floats:
    """If `amount` is some mean months or years, brings the rows' `seconds` to the right side of it.

    Three years are 1,095 days or 1,096, and neither is more or less than three years.
    """
    months = round(amount / _MONTH)
    if not months or abs(amount / (months * _MONTH) - 1) > 2e-4:
        return seconds
    near, seconds = where(abs(seconds - amount) <= 4 * DAY), seconds.copy()
    alike = alike_in_length(selection := selection.take(near), Counted.ASKED)
    selection.run.spend(len(alike.codes) * LENGTH_ITEM)
    lengths = map(Length.months_and_rest, lengths_of(selection.take(alike.samples), Counted.ASKED))
    moved = [amount + (whole - months) * _MONTH + rest * (whole >= months) for whole, rest in lengths]
    seconds[near] = np.array(moved)[alike.kinds(slice(None))]
    return seconds


def alike_in_length(selection: Selection, counted: Counted) -> Alike:
    """Rows whose lengths are spelt alike. One that is in pieces, or is cut, is like no other."""
    selection.run.spend(len(selection) * SORTED)
    times, positions = selection.times, np.arange(len(selection))
    start, end = likely_span(selection, times, positions)
    is_odd = np.bincount(selection.pieces().owners, minlength=len(selection)) > 1
    if counted is not Counted.WHOLE and asked(selection) is not None:
        is_odd |= seconds_held(selection, counted) != end - start
    widths = (times[1::2] - times[::2]) * (times[::2] <= np.maximum(end, selection.run.as_of))
    return Alike.by([end - start, *months_apart(start, end), *widths, (positions + 1) * is_odd])


def lengths_of(selection: Selection, counted: Counted, together: bool = False) -> list[Length]:
    """Each row's length, or that of the time that they cover `together`."""
    times, owners = selection.pieces()
    start, end = likely_span(selection, times, owners, counted is Counted.SO_FAR)
    stretches = None if counted is Counted.WHOLE else asked(selection)
    first, last = times[::2], times[1::2]
    widths = (last - first + 1) * (first <= np.maximum(end, selection.run.as_of))
    if stretches:  # an end outside the time asked about blurs nothing
        widths *= (last >= stretches[0][0]) & (first < stretches[-1][1])
    vagueness = widths.max(axis=0)
    if together and len(owners):
        each = [(united(start, end), int(vagueness.max()))]
    elif selection.context.has_gaps:
        rows = np.split(np.arange(len(owners)), where(np.diff(owners) != 0) + 1) if len(owners) else []
        each = [(united(start[row], end[row]), int(vagueness[row].max())) for row in rows]
    else:
        spans = zip(start.tolist(), end.tolist(), vagueness.tolist(), strict=True)
        each = [([(a, b)] if a < b else [], vague) for a, b, vague in spans]
    cut = ((held if stretches is None else shared(held, stretches), vague) for held, vague in each)
    return [Length(sum(b - a for a, b in held), vague, tuple(held)) for held, vague in cut]
