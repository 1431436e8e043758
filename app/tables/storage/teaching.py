"""Aliases that edits taught, laid over those of the build. A name means what it does in an aliases file."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from app.tables.facts import Facts
from app.tables.identity import fold
from app.tables.storage.statements import SIDES, Alias
from app.tables.table import Column, Table


def is_header(facts: Facts, name: str) -> bool:
    """Whether a table or a column has this name."""
    return any(
        fold(name) in _names(table, table).union(*(_names(table, column) for column in table.columns))
        for table in facts.tables
    )


def take_up_aliases(facts: Facts, built: Facts, taught: Collection[Alias]) -> None:
    """Changes `facts`, which nobody has been given yet."""
    words = defaultdict(set)
    for name, alias in taught:
        words[fold(name)].add(alias)

    def synonyms(table: Table, part: Table | Column, as_built: Table | Column | None) -> tuple[str, ...]:
        own = {word for name in _names(table, part) for word in words.get(name, ())}
        return tuple(sorted(own.union(as_built.synonyms if as_built else ())))

    for number, table in enumerate(facts.tables):
        source = built.tables[number] if number < len(built.tables) else None
        columns = []
        for place, column in enumerate(table.columns):
            new = synonyms(table, column, source and source.columns[place])
            columns.append(column if new == column.synonyms else replace(column, synonyms=new))
        # A table that stays the same object is not read again by the parser.
        if (new := synonyms(table, table, source)) != table.synonyms or columns != table.columns:
            facts.tables[number] = replace(table, columns=columns, synonyms=new)
    pairs = {(entity, alias) for name, alias in taught for entity in facts.entities_called(name)}
    facts.aliases = sorted(pairs.union(built.aliases)) if pairs else built.aliases


def _names(table: Table, part: Table | Column) -> set[str]:
    if part is table:
        return {fold(table.name), fold(table.relation_id or table.name)}
    return set() if table.relation_id is not None and part.name in SIDES else {fold(part.name)}
