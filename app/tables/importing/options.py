"""What a user can say about a source, and how large one may be."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from app.tables.identity import fold
from app.tables.table import Kind, Type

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
    types: Mapping[str, Type] = field(default_factory=dict)
    day_first: bool | None = None
    events: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    header_row: int | None = None  # 0 when there is no header
    sheet: str | None = None
    encoding: str | None = None
    time_zone: str | None = None
    forget: bool = False  # the flags and aliases of the directory's last build

    def kind_of(self, *names: str) -> Kind | None:
        """What --event or --state says about a table that has these names."""
        for kind, said in ((Kind.STATE, self.states), (Kind.EVENT, self.events)):
            if said and {*map(fold, said)} & {*map(fold, names)}:
                return kind
        return None
