"""Columns that exports carry and nobody asks about, so that the parser learns to look past them."""

import random
from collections.abc import Callable
from string import ascii_uppercase, digits

_Writer = Callable[[int], str]
_REMARKS = ["checked", "see email", "to be confirmed", "as agreed", "entered late", "copied from old system"]


def clutter(count: int, taken: set[str], rng: random.Random) -> list[list[str]]:
    """Up to three columns of `count` cells, each under its header. `taken` headers are in lower case."""
    prefix, first = "".join(rng.choices(ascii_uppercase, k=rng.randint(1, 3))), rng.randrange(100, 90_000)
    kinds: list[tuple[list[str], _Writer]] = [
        (
            ["Record ID", "row_id", "Entry no", "Key", "txn_id", "Line ref"],
            lambda row: f"{prefix}-{first + row}",
        ),
        (["ID", "_id", "Seq", "pk", "Rec #"], lambda row: str(first + row)),
        (
            ["UID", "Hash", "Barcode", "guid", "Ext ref"],
            lambda _: "".join(rng.choices(ascii_uppercase + digits, k=9)),
        ),
        (["URL", "Link", "Source", "permalink"], lambda row: f"https://example.org/r/{first + row}"),
        (
            ["Notes", "Comments", "Remarks", "memo"],
            lambda _: rng.choice(_REMARKS) if rng.random() < 0.3 else "",
        ),
    ]
    columns = []
    for headers, write in rng.sample(kinds, rng.choice([0, 0, 1, 1, 2, 3])):
        if (header := rng.choice(headers)).lower() not in taken:
            columns.append([header, *map(write, range(count))])
    return columns
