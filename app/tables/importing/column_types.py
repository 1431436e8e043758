"""The type of a column, from its cells and its header."""

import math
import re
from collections import Counter
from functools import partial

import numpy as np

from app.errors import InputError
from app.tables.identity import LONGEST_NAME, tidy
from app.tables.importing.amounts import Notation, decimal_marks, hours_in, notation_of, read_amount
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.grid import Cells
from app.tables.importing.measures import number_inside, shared_unit
from app.tables.importing.report import Report
from app.tables.importing.roles import DATE_ROLES, says
from app.tables.importing.spans import EPOCH, SERIAL, YEAR_MONTH, is_date, is_surely_date, says_no_date
from app.tables.table import Ints, Type

_NO_VALUE = re.compile(
    r"[-–—−?]+|NA|NaN|nan|<NA>|\\N|(?i:#?n/a|n\.a\.|\(?null\)?|\(blank\))|#[A-Z/0_]+[!?]|#{3,}"
)
_NO_AMOUNT = re.compile(r"(?i)none|nil|na|unknown|tb[acd]|[.:*x]+|\[\w\]")  # and marks for a withheld figure
FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "✓", "✔"), 1.0),
    **dict.fromkeys(("no", "n", "false", "✗", "✘"), 0.0),
}
_AMOUNTS = (
    r"points|pts|total|count|amount|price|cost|salary|pay|rent|score|rating|votes|attendance|att|capacity|crowd"
    r"|population|area|height|elevation|length|weight|distance|seats|yards|yds|runs|goals|qty|quantity|units"
    r"|sales|revenue|enrollment|days|minutes|hours|duration|of|room|model|class|m|ft|km|kg"
)
_MEASURES = r"days|minutes|hours|km|miles?|balance|price|pay|rate|\w+ to date"
_HOURS = r"hours|hrs|overtime|break|time (spent|worked|logged)"
_WORDS_OF_TEXT = 9
_REFERENCE = re.compile(r"[A-Z\d/-]*\d[A-Z\d/-]*")


def has_decimal_comma(columns: list[DraftColumn]) -> bool:
    """Whether some column of numbers shows one, and none a point."""
    marks = set[str]()
    for cells in (column.cells for column in columns if column.role not in ("id", "version", "remark")):
        own = decimal_marks(set(cells.sample))
        notation = Notation(own == {","})
        marks |= own if own and cells.share(partial(read_amount, notation=notation)) >= 0.9 else set()
    return marks == {","}


def settle_type(column: DraftColumn, rows: Ints, report: Report, decimal_comma: bool) -> None:
    """Also blanks the cells that stand for no value. A column of times is read later, with the others."""
    if _holds_times(column):
        column.type = Type.TIME
        return
    _blank_missing(column, rows, report)
    cells = column.cells
    if _read_flags(column) or not cells.spellings:
        return
    is_label = column.role in ("id", "version") or cells.share(re.compile(r"0\d{2,}$|\d{16,}$").match) > 0.1
    if is_label or _are_versions(column):
        return
    notation = notation_of(column.header, cells.sample, decimal_comma)
    is_serial = column.place == 1 and cells.share(re.compile(r"\d{3,}$").match) == 1 and column.counts_up
    if column.role != "ordinal" and not is_serial and _read_amounts(column, notation, rows, report):
        return
    words = sum(text.count(" ") + 1 for text in cells.sample) / len(cells.sample)
    # A ref may be an id, and a description the only name that an item has.
    is_name = cells.filled.mean() > 0.9 and (
        cells.share(_REFERENCE.fullmatch) > 0.9 or (says(column.header, "description") and words <= 3)
    )
    if (column.role == "remark" and not is_name) or words > _WORDS_OF_TEXT:
        column.type = Type.TEXT
    elif cells.share(lambda text: not math.isnan(number_inside(text, notation))) > 0.5:
        column.unit = shared_unit(cells.sample)
        numbers = [number_inside(text, notation, column.unit) for text in cells.spellings]
        column.numbers = cells.spread(numbers, math.nan)


def give_type(column: DraftColumn, type_: Type, rows: Ints, report: Report, decimal_comma: bool) -> None:
    """As the user says, unless the cells cannot be read so."""
    column.type = type_
    if type_ is Type.TIME:
        _holds_times(column)  # which finds whether they lack years
        return
    _blank_missing(column, rows, report)
    notation = notation_of(column.header, column.cells.sample, decimal_comma)
    if type_ is Type.NUMBER and not _read_amounts(column, notation, rows, report, is_said=True):
        needs = "most cells must be numbers, with at most one unit"
    elif type_ is Type.FLAG and not _read_flags(column, is_said=True):
        needs = "each cell must be yes or no, true or false, or 1 or 0"
    else:
        return
    sample = ", ".join(repr(text[:30]) for text in column.cells.spellings[:5]) or "none"
    raise InputError(f"{column} cannot have the type {type_}: {needs}. Its cells: {sample}.")


def _blank_missing(column: DraftColumn, rows: Ints, report: Report) -> None:
    written = column.cells
    missing = {text for text in written.spellings if _NO_VALUE.fullmatch(text) or not tidy(text[:50])}
    others = [text for text in written.spellings if text not in missing] if "NA" in missing else []
    are_codes = bool(others) and all(len(text) < 6 for text in others)
    if are_codes and says(column.header, "country|region|continent|iso"):
        missing.remove("NA")  # Namibia, or North America
    if missing or max(map(len, written.spellings), default=0) > LONGEST_NAME:
        findings = {
            "Cells that stand for no value, read as empty": written.where(missing.__contains__),
            f"Cells cut to {LONGEST_NAME:,} characters": written.where(lambda text: len(text) > LONGEST_NAME),
        }
        for finding, found in findings.items():
            report.add(finding, rows[found], (f"{text[:40]} in {column}" for text in written.texts(found)))
        column.cells = written.respelled(lambda text: None if text in missing else text[:LONGEST_NAME])


def _holds_times(column: DraftColumn) -> bool:
    sample, role = column.cells.sample, column.role
    if role in ("id", "version", "ordinal", "remark", "precision"):
        return False
    is_promised = role in DATE_ROLES
    if not is_promised and not any(c.isdigit() for text in sample[:8] + sample[-8:] for c in text[:30]):
        return False
    cells = Cells.of(text for text in sample if not says_no_date(text) and not _NO_VALUE.fullmatch(text))
    if not cells.spellings:
        return role in ("start", "end") and not any(text.lower() in FLAGS for text in sample)
    needed = 0.5 if is_promised else 0.8
    if cells.share(re.compile(r"[-+]?\d+(\.\d+)?").fullmatch) > 0.5:
        return _numbers_are_dates(column, cells)
    is_bound = role in ("start", "end")
    is_calendar = is_bound or says(column.header, r"\w*dates?|years?|seasons?|reign|term|tenure")

    def is_dated(text: str) -> bool:
        return is_surely_date(text) or (is_calendar and bool(re.match(r"\D*\d{3}", text)) and is_date(text))

    def is_yearless(text: str) -> bool:
        is_plain = re.search(r"[A-Za-z]{3}", text) or says(column.header, "date")
        return bool(is_plain) and not re.search(r"\d{4}", text) and is_date(text, yearless=True)

    dated = cells.share(is_dated)
    if dated >= 0.8:
        return True
    yearless = cells.share(lambda text: not is_dated(text) and is_yearless(text))
    column.yearless = yearless > dated and dated + yearless >= needed
    return dated + yearless >= needed


def _numbers_are_dates(column: DraftColumn, cells: Cells) -> bool:
    if says(column.header, "years?|seasons?") and column.role in DATE_ROLES:
        return cells.share(lambda text: re.match(r"-?\d{3,4}(?!\d|\.[1-9])", text) and is_date(text)) >= 0.5
    if column.role in DATE_ROLES and not says(column.header, _MEASURES):
        is_bound = column.words in ("start", "end", "from", "to") or says(column.header, r"\w*date|reign")
        is_stamp = says(column.header, r"\w*date|datetime|timestamp|ts|at|on|created")
        allowed = {
            re.compile(r"-?\d{3,4}"): is_bound,
            SERIAL: is_bound or is_stamp,
            EPOCH: is_stamp or says(column.header, "time"),
            YEAR_MONTH: says(column.header, "month|period"),
        }
        spellings = [spelling for spelling, is_allowed in allowed.items() if is_allowed]

        def fits(text: str) -> bool:
            return any(spelling.fullmatch(text) for spelling in spellings) or is_surely_date(text)

        return cells.share(fits) >= 0.5
    is_amount = says(column.header, _AMOUNTS) or re.search(r"[($%]", column.header)
    recent = re.compile(r"1[5-9]\d\d|20[0-4]\d|\D").match
    return not is_amount and cells.share(lambda text: recent(text) and is_surely_date(text)) >= 0.9


def _are_versions(column: DraftColumn) -> bool:
    """A first column that has 3.10 beside 3.9, and nothing twice, does not hold decimals."""
    sample = column.cells.sample
    if column.place != 1 or len(set(sample)) < len(sample) or says(column.header, _AMOUNTS):
        return False
    short = {text[:-2] for text in sample if re.fullmatch(r"\d+\.\d", text)}
    return any(text.endswith(".10") and text[:-3] in short for text in sample)


def _read_flags(column: DraftColumn, is_said: bool = False) -> bool:
    cells = column.cells
    is_question = column.header.endswith("?") or column.words.startswith(("is ", "has "))
    meanings = FLAGS | {"1": 1.0, "0": 0.0} if is_question or is_said else FLAGS
    if [text.lower() for text in cells.spellings] == ["x"] and not cells.filled.all():  # ticked or left empty
        meanings = {"x": 1.0}
    if not 0 < len(cells.spellings) < 9 or any(text.lower() not in meanings for text in cells.spellings):
        return False
    column.type = Type.FLAG
    column.numbers = cells.spread([meanings[text.lower()] for text in cells.spellings], math.nan)
    return True


def _read_amounts(
    column: DraftColumn, notation: Notation, rows: Ints, report: Report, is_said: bool = False
) -> bool:
    cells = column.cells
    in_hours = says(column.header, _HOURS) and column.role not in ("start", "end")

    def read(text: str) -> tuple[float, str] | None:
        return read_amount(text, notation) or (hours_in(text) if in_hours else None)

    if not is_said and cells.share(lambda text: read(text) or _NO_AMOUNT.fullmatch(text)) < 0.95:
        return False
    amounts = [*map(read, cells.spellings)]
    units = Counter(amount[1] for amount in amounts if amount and amount[1])
    numbers = cells.spread([amount[0] if amount else math.nan for amount in amounts], math.nan)
    odd = np.isnan(numbers) & cells.where(lambda text: not _NO_AMOUNT.fullmatch(text))
    are_many_odd = odd.sum() > cells.filled.sum() / 2 if is_said else odd.mean() > 0.02
    if len({unit.lower().rstrip("s.") for unit in units}) > 1 or are_many_odd or not any(amounts):
        return False
    unread = np.isnan(numbers) & cells.filled
    shown = (f"{text} in {column}" for text in cells.texts(unread))
    report.add("Not a number, and left out of sums", rows[unread], shown)
    in_header = re.search(r"\(([^\d()]{1,12}|[$€£] ?'?000s?)\)$|([%$€£])", column.header)
    column.type, column.numbers = Type.NUMBER, numbers
    # A word after only a few of the numbers is a remark.
    unit = next((u for u, count in units.most_common(1) if len(u) < 4 or 2 * count >= len(amounts)), None)
    column.unit = unit or (in_header and (in_header[1] or in_header[2]))
    return True
