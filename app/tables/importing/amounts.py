"""Clean amounts in cells: a number with at most a unit."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.tables.identity import FULL_WIDTH
from app.tables.importing.roles import says

CURRENCY = r"[A-Z]{0,3}[$€£¥₹₩₽]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR"
SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "mil": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
LONGEST = 60
HOURS = "h"

_CLEAN = re.compile(
    rf"(?P<open>\()?(?:(?P<sign>[-+−–])(?: (?=\D))?)?(?P<prefix>{CURRENCY})?(?(prefix) *(?P<late_open>\()?)"
    r"(?P<late_sign>-)?(?P<digits>[\d.,](?:[\d.,'’]|\s(?=\d{3}))*(?:[eE][-+]?\d\d?)?)"
    r"(?:(?P<debit>(?<=[.,]\d\d)-| ?DR)| ?CR)?"
    r"(?P<suffix>\s?(?:[%€£$°]|°[CF]|[kmc]?[gm]|[mk]?[lLWs]|[KMGT]B|lbs?|ft|mi|h)|\s[^\W\d][\w/²³]{0,11}\.?)?"
    r"(?(open)\))(?(late_open)\))"
)
_ACCOUNTING_ZERO = re.compile(rf"({CURRENCY}) *-")
_WITH_POINT = re.compile(r"(?:\d+|\d{1,3}(?:,\d\d)*(?:[,\s'’]\d{3})+)?(?:\.\d+)?(?:[eE][-+]?\d+)?")
_WITH_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[.\s'’]\d{3})+)(?:,\d+)?")
_THOUSANDS_OF_EUROS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}\s?(?:€|kr\.?)")  # English puts the sign first
_MONEY = r"amount|balance|net|profit|loss|income|cash|variance"


class Notation(NamedTuple):
    """How a column writes its numbers."""

    decimal_comma: bool = False
    bracketed_losses: bool = False  # "(3)" is then -3, and otherwise an aside


PLAIN = Notation()


def notation_of(header: str, spellings: Sequence[str], decimal_comma: bool = False) -> Notation:
    """`decimal_comma` is the table's way, for a column that does not show its own."""
    marks = decimal_marks(spellings)
    comma = marks == {","} if marks else decimal_comma
    amounts = (read_amount(text, Notation(comma)) for text in spellings if "(" in text)
    return Notation(comma, says(header, _MONEY) or any(amount and amount[0] < 0 for amount in amounts))


def decimal_marks(spellings: Iterable[str]) -> set[str]:
    """Those that some number can only be read with."""
    marks = set()
    for text in spellings:
        if match := _CLEAN.fullmatch(text[:LONGEST]):
            point = bool(_WITH_POINT.fullmatch(match["digits"])) and not _THOUSANDS_OF_EUROS.fullmatch(text)
            if point != bool(_WITH_COMMA.fullmatch(match["digits"])):
                marks.add("." if point else ",")
    return marks


def read_amount(text: str, notation: Notation = PLAIN) -> tuple[float, str] | None:
    """The number and its unit, which may be empty."""
    text, comma = text if text.isascii() else text.translate(FULL_WIDTH), notation.decimal_comma
    match = _CLEAN.fullmatch(text) if len(text) < LONGEST else None
    if not match or not (_WITH_COMMA if comma else _WITH_POINT).fullmatch(match["digits"]):
        zero = _ACCOUNTING_ZERO.fullmatch(text)
        return (0.0, zero[1]) if zero else None
    unit = (match["prefix"] or match["suffix"] or "").strip()
    if (match["prefix"] and match["suffix"]) or unit.lower() in SCALES:
        return None
    digits = re.sub(r"[.\s'’]" if comma else r"[,\s'’]", "", match["digits"]).replace(",", ".")
    is_bracketed = match["open"] or match["late_open"]
    is_loss = is_bracketed and (unit or notation.bracketed_losses or not match["digits"].isdigit())
    is_negative = is_loss or match["late_sign"] or match["debit"] or (match["sign"] or "+") != "+"
    return -float(digits) if is_negative else float(digits), unit


def hours_in(text: str) -> tuple[float, str] | None:
    """Of "7:30", under a header that says hours."""
    match = re.fullmatch(r"(-?)(\d{1,4}):([0-5]\d)(?::([0-5]\d))?", text)
    if match is None:
        return None
    hours = int(match[2]) + int(match[3]) / 60 + int(match[4] or 0) / 3600
    return -hours if match[1] else hours, HOURS
