"""What a user can say about a source, and how large one may be."""

from dataclasses import dataclass
from pathlib import Path

MOST_ROWS = 10_000_000
MOST_COLUMNS = 500
MOST_CELLS = 100_000_000
MOST_BYTES = 1 << 30  # of one file, unpacked


@dataclass(frozen=True)
class Options:
    """Columns are given by header, or by number from 1. What is left unsaid is inferred."""

    aliases: Path | None = None
    subject: str | None = None
    relation: str | None = None
    objects: tuple[str, ...] = ()
    start: str | None = None
    end: str | None = None
    date: str | None = None
    day_first: bool | None = None
    events: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    header_row: int | None = None  # 0 when there is no header
    sheet: str | None = None
    encoding: str | None = None
