"""The numbers inside names, by which those can be compared: "3rd", "1:45.3", "$2.5M", "1h 30m"."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from app.tables.importing.amounts import CURRENCY, LONGEST, SCALES, Notation, read_amount
from app.tables.units import DISTANCE, MEASURES

_INSIDE = re.compile(
    rf"(?:(?<![\w.])(?<!\w-)|(?<=^T)|(?<=^T-))(?P<sign>^[-−–])?(?P<currency>(?:{CURRENCY}) ?)?"
    r"(?:(?P<clock>\d+(?::[0-5]\d){1,2}(?:\.\d+)?)|(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d*\.?\d+))"
    r"(?: ?(?P<half>½)| (?P<above>\d)/(?P<below>[2-9]|16)\b)?"
    rf"(?: ?(?P<scale>(?i:{'|'.join(SCALES)}))\b|(?P<letter>M|(?(currency)[mbB]|(?<=\.\d)B))\b)?"
)
_LETTERS = {"m": 1e6, "b": 1e9}
_LISTED = re.compile(r"[\d.]+(?:; [\d.]+)+")
_PART = re.compile(r"(\d[\d,]*(?:\.\d+)?) ?([a-z]+?)(?:(?<=[a-z]{2})s)?\b,? ?")


def shared_unit(spellings: Sequence[str]) -> str | None:
    """The commonest, where several units of one quantity are mixed. It must say which quantity."""
    cells = [parts for text in spellings if (parts := _parts(text))]
    units = Counter(unit for parts in cells for _, unit in parts)
    if len(cells) < 0.9 * len(spellings) or len(units) < 2:
        return None
    if not any(units.keys() <= sizes.keys() for sizes in MEASURES):
        return None
    unit = units.most_common(1)[0][0]
    return "min" if unit == "m" and not units.keys() <= DISTANCE.keys() else unit


def number_inside(text: str, notation: Notation, unit: str | None = None) -> float:
    """The first one, or NaN: 3 in "3rd", 24 in "W 24-14", and seconds in "1:45.3"; or else so many `unit`."""
    sizes = next((sizes for sizes in MEASURES if unit in sizes), {})
    if unit and (parts := _parts(text)) and all(own in sizes for _, own in parts):
        return sum(count * sizes[own] for count, own in parts) / sizes[unit]
    if amount := read_amount(text, notation):
        return amount[0]
    match = _INSIDE.search(text[:LONGEST])
    if match is None or _LISTED.fullmatch(text):
        return math.nan
    if match["clock"]:
        number = sum(float(part) * 60**n for n, part in enumerate(match["clock"].split(":")[::-1]))
    else:
        number = float(match["digits"].replace(",", "")) + 0.5 * bool(match["half"])
        number += int(match["above"]) / int(match["below"]) if match["above"] else 0
    scale = (SCALES | _LETTERS).get((match["scale"] or match["letter"] or "").lower(), 1)
    return (-number if match["sign"] else number) * scale


def _parts(text: str) -> list[tuple[float, str]]:
    """Each count with its unit, if the cell holds nothing else."""
    if len(text) > LONGEST or _PART.sub("", plain := text.lower()):
        return []
    return [(float(count.replace(",", "")), unit) for count, unit in _PART.findall(plain)]
