"""When two names are the same name, and two facts the same fact."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from app.tables.time import DAY, FOREVER

LONGEST_NAME = 1000
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type ASCII

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_GAPS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_AS_TYPED = FULL_WIDTH | {ord("’"): ord("'")}
_ID = re.compile("f[0-9a-f]{16}")
_MASK = 2**64 - 1


def tidy(name: str) -> str:
    """A name without stray spacing or characters that cannot be seen."""
    if name.isascii() and name.isprintable():  # most names, five times faster
        return " ".join(name.split())
    return _GAPS.sub(" ", unicodedata.normalize("NFC", _INVISIBLE.sub("", name))).strip()


def fold(name: str) -> str:
    plain = (tidy(name) if name.isascii() else tidy(name).translate(_AS_TYPED)).casefold()
    return plain[:-1] if plain.endswith(".") and plain[-2:-1].isalpha() else plain


def name_key(id: str) -> int:
    return int.from_bytes(blake2b(id.encode(), digest_size=8).digest())


def fact_key(name_keys: Iterable[Any], days: Iterable[Any]) -> Any:
    """64 bits from a fact's three ids and four days: integers, or arrays of them for many facts.

    Ids made of content mean the same fact after a new build, wherever its row has moved. They are
    stored in model directories, so this mixing (SplitMix64's) is part of the format.
    """
    return mixed((*name_keys, *(day + FOREVER // DAY for day in days)))


def row_key(name_keys: Iterable[Any], bounds: Iterable[Any] = ()) -> Any:
    """The key of a triple, from the `name_key`s of its three ids and its four bounds in seconds.

    It is the `fact_key` where the bounds are whole days. A wide row has `cell_key`s, added up, and no bounds.
    """
    bounds = list(bounds)
    # Zero for the first second of a day on the left, for its last on the right, and for no bound.
    clock = [(b + n % 2) % DAY * (abs(b) < FOREVER) for n, b in enumerate(bounds)]
    return fact_key(name_keys, (bound // DAY for bound in bounds)) ^ mixed(clock)


def cell_key(column: str, text: str) -> int:
    return name_key(f"{column}\0{text}")


def mixed(values: Iterable[Any]) -> Any:
    key: Any = 0
    for value in values:
        key = key ^ (value if isinstance(value, int) else value.astype("uint64"))
        key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        key = (key ^ key >> 27) * 0x94D049BB133111EB & _MASK
        key = key ^ key >> 31
    return key


def fact_id(key: int) -> str:
    return f"f{key:016x}"


def key_of_id(id: str) -> int | None:
    return int(id[1:], 16) if _ID.fullmatch(id) else None
