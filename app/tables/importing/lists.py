"""Cells that list several names."""

import re
from collections import Counter

from app.tables.identity import fold
from app.tables.importing.drafts import DraftColumn

_OUTSIDE_BRACKETS = r"(?![^()]*\))"
_SURE = re.compile(rf"\s*[;|]\s*{_OUTSIDE_BRACKETS}")
_LIKELY = re.compile(rf"(?:,?\s+(?:and|&)\s+|\s*[,\n]\s*(?!\d{{3}}\b)|\s*/\s*){_OUTSIDE_BRACKETS}")
_PREPOSITION = re.compile(r" (?:of|for) ")
_NO_NAME = re.compile(r"(?i)(?:jr|sr|i{2,3}|inc|ltd|llc|plc|co|sons?|the)\.?|\(.*|.|[\W\d]*")


def find_lists(column: DraftColumn, only_sure: bool = False) -> None:
    """A semicolon always parts names. A comma or an "and" does where the column shows that it lists them."""
    spellings = column.cells.spellings
    column.lists = {text: parts for text in spellings if (parts := _parts(text, _SURE))}
    if only_sure:
        return
    rest = (text for text in spellings if text not in column.lists)
    likely = {text: parts for text in rest if (parts := _parts(text, _LIKELY))}
    if not likely:
        return
    alone = {fold(text) for text in spellings if text not in likely}
    alone |= {fold(part) for parts in column.lists.values() for part in parts}
    is_plural = "(s)" in column.header or bool(re.search(r"[^su]s$", column.words))
    titles = {text for text, parts in likely.items() if not is_plural and _is_one_title(parts, alone)}
    likely = {text: parts for text, parts in likely.items() if text not in titles}
    met = {text: sum(fold(part) in alone for part in parts) for text, parts in likely.items()}
    pairs = (parts for parts in likely.values() if len(parts) == 2)
    uses = Counter(fold(part) for parts in pairs for part in parts) + Counter(alone)
    is_listing = bool(column.lists) or any(met[t] >= 2 or (met[t] and len(p) > 2) for t, p in likely.items())
    for text, parts in likely.items():
        # A surname before a first name, or a town before its country, has a part of one word.
        are_full_names = all(map(_is_full_name, parts))
        is_pair = len(parts) == 2 and "," in text
        if is_pair and re.search(r"[a-z], [A-Z]{2}$", text):  # a town and its state
            continue
        if (
            met[text] == len(parts)
            or (are_full_names and (met[text] or is_listing or is_plural))
            or (is_listing and met[text] and not (is_pair and len(likely) > len(alone)))
            # Under a plural header, two parts are still one name unless either turns up elsewhere.
            or (is_plural and not is_pair and (len(parts) > 2 or any(uses[fold(part)] > 1 for part in parts)))
        ):
            column.lists[text] = parts
    whole = {fold(text) for text in (*titles, *likely) if text not in column.lists}
    for text in likely.keys() & column.lists.keys() if whole else ():
        column.lists[text] = _rejoined(column.lists[text], text, whole)


def _is_one_title(parts: list[str], alone: set[str]) -> bool:
    """What follows "of" or "for" may run on past a comma or an "and"."""
    has_preposition = bool(_PREPOSITION.search(parts[0]))
    return has_preposition and not any(fold(part) in alone or _PREPOSITION.search(part) for part in parts[1:])


def _rejoined(parts: list[str], text: str, whole: set[str]) -> list[str]:
    """A name with "and" in it, which the column shows alone, is one name in a list too."""
    joined = parts[:1]
    for part in parts[1:]:
        both = re.search(rf"{re.escape(joined[-1])} (?:and|&) {re.escape(part)}", text)
        joined[-1:] = [both[0]] if both and fold(both[0]) in whole else [joined[-1], part]
    return joined


def _is_full_name(text: str) -> bool:
    words = text.split()
    is_capitalised = words[0][0].isupper() and words[-1][0].isupper()
    return 2 <= len(words) <= 4 and is_capitalised and text[-1] != "." and not {"of", "for", "the"} & {*words}


def _parts(text: str, separator: re.Pattern[str]) -> list[str]:
    if not separator.search(text) or "://" in text:
        return []
    parts = [part for part in separator.split(text) if part.strip()]
    return parts if len(set(parts)) > 1 and not any(map(_NO_NAME.fullmatch, parts)) else []
