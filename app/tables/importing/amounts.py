"""Numbers in cells: clean amounts with at most a unit, and the number inside a name."""

import math
import re
from collections.abc import Sequence

_CLEAN = re.compile(
    r"(?P<open>\()?(?P<sign>[-+−–])?(?P<prefix>[A-Z]{0,3}[$€£¥₹₩₽] ?|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR) ?)?"
    r"(?P<late_sign>-)?(?P<digits>[\d.,](?:[\d.,'’]|\s(?=\d{3}))*(?:[eE][-+]?\d\d?)?)"
    r"(?:(?P<debit>(?<=[.,]\d\d)-| ?DR)| ?CR)?"
    r"(?P<suffix>\s?(?:[%€£$°]|°[CF]|[kmc]?[gm]|[mk]?[lLWs]|[KMGT]B|lbs?|ft|mi|h)|\s[^\W\d][\w/²³]{0,11}\.?)?(?(open)\))"
)
_WITH_POINT = re.compile(r"(?:\d+|\d{1,3}(?:,\d\d)*(?:[,\s'’]\d{3})+)?(?:\.\d+)?(?:[eE][-+]?\d+)?")
_WITH_COMMA = re.compile(r"(?:\d+|\d{1,3}(?:[.\s'’]\d{3})+)(?:,\d+)?")
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "mil": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
_INSIDE = re.compile(
    r"(?:(?<![\w.])(?<!\w-)|(?<=^T)|(?<=^T-))(?P<sign>^[-−–])?"
    r"(?:(?P<clock>\d+(?::[0-5]\d){1,2}(?:\.\d+)?)|(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+))"
    rf"(?P<half> ?½)?(?: ?(?P<scale>(?i:{'|'.join(_SCALES)}))\b)?"
)
_LONGEST = 60
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type ASCII


def has_decimal_comma(spellings: Sequence[str]) -> bool:
    """Whether some number can only be read with one, and none only with a point."""
    digits = [match["digits"] for text in spellings if (match := _CLEAN.fullmatch(text[:_LONGEST]))]
    readings = {(bool(_WITH_POINT.fullmatch(d)), bool(_WITH_COMMA.fullmatch(d))) for d in digits}
    return (False, True) in readings and (True, False) not in readings


def read_amount(text: str, decimal_comma: bool = False) -> tuple[float, str] | None:
    """The number and its unit, which may be empty."""
    text = text if text.isascii() else text.translate(FULL_WIDTH)
    match = _CLEAN.fullmatch(text) if len(text) < _LONGEST else None
    if not match or not (_WITH_COMMA if decimal_comma else _WITH_POINT).fullmatch(match["digits"]):
        return None
    unit = (match["prefix"] or match["suffix"] or "").strip()
    if (match["prefix"] and match["suffix"]) or unit.lower() in _SCALES:
        return None
    digits = re.sub(r"[.\s'’]" if decimal_comma else r"[,\s'’]", "", match["digits"]).replace(",", ".")
    # Accounts put a loss in brackets, but a bare "(3)" is an aside.
    is_loss = match["open"] and (unit or not match["digits"].isdigit())
    is_negative = is_loss or match["late_sign"] or match["debit"] or (match["sign"] or "+") != "+"
    return -float(digits) if is_negative else float(digits), unit


def number_inside(text: str) -> float:
    """The first one, or NaN: 3 in "3rd", 24 in "W 24-14", and seconds in "1:45.3"."""
    match = _INSIDE.search(text[:_LONGEST])
    if match is None:
        return math.nan
    if match["clock"]:
        number = sum(float(part) * 60**n for n, part in enumerate(match["clock"].split(":")[::-1]))
    else:
        number = float(match["digits"].replace(",", "")) + 0.5 * bool(match["half"])
    return (-number if match["sign"] else number) * _SCALES.get((match["scale"] or "").lower(), 1)
