"""Whether a table's dates have the day or the month first."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from app.tables.importing.drafts import DraftColumn
from app.tables.importing.spans import Style, is_date, read_span
from app.tables.spelling import MONTH
from app.tables.table import Ints
from app.tables.time import DAY

_DAY_AND_MONTH = re.compile(r"(?:^|(?<![\d/.:-]))(\d\d?)([-/. ]) ?(\d\d?)(?:\2 ?\d\d|\.?$)")
_NAMED_MONTH = re.compile(MONTH, re.IGNORECASE)
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FEWEST_IN_ORDER = 8


def day_order(columns: list[DraftColumn], rows: Ints) -> tuple[bool | None, str]:
    """Whether the day is first, and why. None with a doubt if nothing settles it, or alone if none arises."""
    examples: dict[str, str] = {}
    doubtful: list[tuple[DraftColumn, str]] = []
    for column in columns:
        for code, text in enumerate(column.cells.spellings):
            for case in _cases(text, column.yearless):
                if case == "doubt":
                    doubtful.append((column, text))
                if case not in examples and is_date(text, column.yearless):
                    examples[case] = f"{text!r} in row {rows[(column.cells.codes == code).argmax()]}"
    day, month, doubt = map(examples.get, ("day", "month", "doubt"))
    if not doubt:
        return None, ""
    if bool(day) != bool(month):
        return bool(day), f"as {day or month} shows"
    if not day:
        if all(re.search(r"\d\.\d\d?\.", text) for _, text in doubtful):
            return True, "as is usual with full stops"
        for reason, fits in (("their weekdays show", _fits_weekdays), ("their order shows", _is_in_order)):
            if (day_fits := fits(doubtful[0][0], True)) != fits(doubtful[0][0], False):
                return day_fits, f"as {reason}"
    cause = f"{day} has the day first and {month} the month" if day else "no other date settles it"
    return None, f"The date {doubt} could have the day or the month first, and {cause}."


def _cases(text: str, yearless: bool) -> Iterator[str]:
    if text[:4].isdigit() or _NAMED_MONTH.search(text):
        return
    for match in _DAY_AND_MONTH.finditer(text[:100]):
        one, other = int(match[1]), int(match[3])
        is_whole = yearless or match.end() - match.end(3) > 1
        if is_whole and one != other and min(one, other) <= 12:
            yield "day" if one > 12 else "month" if other > 12 else "doubt"


def _days(column: DraftColumn, day_first: bool) -> Iterator[tuple[str, int]]:
    for text in column.cells.sample:
        with suppress(ValueError):
            start, _ = read_span(text, Style(day_first, yearless=column.yearless))
            if start and start.dated:
                yield text, start.first // DAY


def _fits_weekdays(column: DraftColumn, day_first: bool) -> bool:
    named = ((text[:3].lower(), day) for text, day in _days(column, day_first))
    return all(_WEEKDAYS[day % 7] == name for name, day in named if name in _WEEKDAYS)


def _is_in_order(column: DraftColumn, day_first: bool) -> bool:
    steps = np.diff([day for _, day in _days(column, day_first)])
    return bool(np.count_nonzero(steps) >= _FEWEST_IN_ORDER and ((steps >= 0).all() or (steps <= 0).all()))
