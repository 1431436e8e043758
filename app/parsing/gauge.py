"""How a column counts, so that a question's amount can be put in its terms: "2 hours" as 120 minutes."""

import re
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.language.numbers import CLOCK, NumberMention
from app.language.words import words
from app.tables.table import Column
from app.tables.time import HOUR, MINUTE
from app.tables.units import DURATION, converted, is_currency, unit_named

_SCALES = dict.fromkeys(("thousands", "000", "000s", "k"), 1e3)
_SCALES |= dict.fromkeys(("million", "millions", "m"), 1e6)
_SCALES |= dict.fromkeys(("billion", "billions", "bn"), 1e9)
_CLOCK_CELL = re.compile(r"\d+(?::[0-5]\d){1,2}(?:\.\d+)?")
_NO_UNITS = frozenset({"in", "st", "second", "ms"})  # in a header, these are more often other words


class Gauge(NamedTuple):
    unit: str | None = None  # CLOCK for cells such as 1:45, which count in their last part
    scale: float = 1.0  # under a header such as "viewers (millions)"
    typical: float = 0.0
    largest: float = 0.0

    def amount(self, number: NumberMention) -> float | None:
        """None for a column of money and an amount of something else, or of another currency."""
        if number.unit == CLOCK:
            in_hours = DURATION.get(self.unit or "") == HOUR
            return number.value / MINUTE if in_hours else number.value
        if number.seconds is not None and self.unit == CLOCK:
            return self._nearest(number.seconds, number.seconds / MINUTE)
        if number.seconds is not None and self.unit in DURATION:
            return converted(number.seconds, "s", self.unit)
        if (amount := converted(number.value, number.unit, self.unit)) is not None:
            return self._scaled(amount)
        if number.unit == "m":  # millions, or what the column counts in
            millions = self._scaled(round(number.value * 1e6, 6))
            return millions if is_currency(self.unit) else self._nearest(millions, number.value)
        return None if number.unit and is_currency(self.unit) else self._scaled(number.value)

    def _scaled(self, amount: float) -> float:
        """Only if it dwarfs the cells, since "m" in a header may be metres."""
        return amount / self.scale if amount >= max(self.scale, 10 * self.largest) else amount

    def _nearest(self, *amounts: float) -> float:
        return min(amounts, key=lambda amount: abs(log1p(abs(amount)) - log1p(self.typical)))


def gauge_of(column: Column, numbers: NDArray[np.float64] | None, texts: list[str]) -> Gauge:
    """`numbers` and `texts` are samples of its cells."""
    if numbers is None or not len(numbers):
        return Gauge()
    said = words(f"{column.name} {column.unit or ''}")
    scale = next((_SCALES[word] for word in said if word in _SCALES), 1.0)
    return Gauge(_unit_of(column, texts), scale, float(np.median(abs(numbers))), float(abs(numbers).max()))


def _unit_of(column: Column, texts: list[str]) -> str | None:
    if 2 * sum(bool(_CLOCK_CELL.fullmatch(text)) for text in texts) > len(texts):
        return CLOCK
    if column.unit:
        return unit_named(column.unit)
    said = (word for word in words(column.name.replace("_", " ")) if len(word) > 1 and word not in _NO_UNITS)
    return next(filter(None, map(unit_named, said)), None)
