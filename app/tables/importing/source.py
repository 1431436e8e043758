"""What every reader of a source hands on."""

from dataclasses import dataclass, field

import polars as pl

from app.embeddings.graph import Kind

FACT_COLUMNS = ("subject", "relation", "object", "start", "end")


@dataclass
class Source:
    facts: pl.DataFrame  # `row`, then FACT_COLUMNS as text
    # Labels by id, where the source has ids. Any other text in `facts` is a name, and is its own id.
    entities: dict[str, str] = field(default_factory=dict)
    relations: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, Kind] = field(default_factory=dict)
    single_date: bool = False  # a date says when something happened, not when it began
    aliases: list[tuple[int, str, str]] = field(default_factory=list)  # row, name, alias
    synonyms: tuple[str, ...] = ()  # of every relation
