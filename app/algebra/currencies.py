"""Amounts in different currencies are never added up or ranked."""

import re

import numpy as np

from app.algebra.fields import LENGTH, ROW
from app.algebra.selection import Selection
from app.errors import Unanswerable
from app.tables.importing.amounts import CURRENCY
from app.tables.importing.roles import says
from app.tables.table import BLANK, Type

_SIGN = re.compile(CURRENCY)
_MONEY = r"amount|net|gross|total|price|cost|fee|fare|value|salary|pay|balance|debit|credit|revenue"
_CURRENCY_HEADERS = ("currency", "ccy", "currency code")
_MOST_READ = 200


def check_one_currency(selection: Selection, field: str) -> None:
    if field not in (LENGTH, ROW) and len(selection) > 1 and len(found := _currencies(selection, field)) > 1:
        raise Unanswerable(
            f"“{field}” is in several currencies here ({', '.join(sorted(found)[:5])}), "
            "so it cannot be added up or ranked. Ask about one of them."
        )


def _currencies(selection: Selection, field: str) -> set[str]:
    """As the cells' own signs give them, or else a column of currencies."""
    column, labels = selection.column(field), selection.run.facts.labels
    if column.type is Type.NAME:
        sample = set(selection.cells(field)[:: len(selection) // _MOST_READ + 1].tolist()) - {BLANK}
        return {sign[0].removeprefix("US") for cell in sample if (sign := _SIGN.search(labels[cell]))}
    said = (c for c in selection.source.columns if c.holds_entities and c.name.lower() in _CURRENCY_HEADERS)
    if column.unit or not (currency := next(said, None)) or not says(field, _MONEY) or _SIGN.search(field):
        return set()
    cells = selection.cells(currency.name)
    return {labels[cell] for cell in np.unique(cells[cells != BLANK]).tolist()}
