"""Other names for entities, tables and columns."""

import re
from collections import defaultdict
from collections.abc import Iterable

from app.errors import InputError
from app.tables.facts import Facts
from app.tables.identity import LONGEST_NAME, fold, tidy
from app.tables.importing.grid import Grid
from app.tables.importing.report import Report
from app.tables.importing.roles import words_of
from app.tables.table import Column, Table

Alias = tuple[int, str, str]  # its row, the name, and the other name

_HEADER = re.compile(
    r"(alias(es)?|synonyms?|aka|nicknames?|abbreviations?|also known as|(other|alt\w*|short) names?)( ?\d+)?"
)


def read_aliases(grid: Grid) -> list[Alias]:
    """Each row is a name, then other names for it."""
    grid = grid.take(grid.filled)
    rows = list(zip(grid.rows.tolist(), grid.texts(slice(None)), strict=False))
    if rows and len(grid.columns) < 2:
        raise InputError(f"The aliases in {grid.name!r} need two columns: a name and its alias.")
    first = grid.headers or (rows[0][1] if rows else ())
    heads_aliases = [bool(_HEADER.fullmatch(words_of(cell))) for cell in first]
    if any(heads_aliases) and not grid.headers:
        rows = rows[1:]
    if heads_aliases == [True, False]:
        rows = [(row, cells[::-1]) for row, cells in rows]
    return [(row, name, alias) for row, (name, *aliases) in rows for alias in aliases if alias]


def add_aliases(facts: Facts, aliases: Iterable[Alias], report: Report) -> None:
    headed: dict[str, list[Table | Column]] = defaultdict(list)
    for table in facts.tables:
        for name in {fold(table.name), fold(table.relation_id or table.name)}:
            headed[name].append(table)
        for column in table.columns[0 if table.relation_id is None else 2 :]:
            headed[fold(column.name)].append(column)
    pairs = set()
    for row, name, written in aliases:
        entities, holders = facts.entities_called(name), headed.get(fold(name), [])
        if alias := tidy(written)[:LONGEST_NAME]:
            pairs |= {(entity, alias) for entity in entities}
            for holder in holders:
                holder.synonyms = tuple(sorted({*holder.synonyms, alias}))
        if not entities and not holders:
            report.add("Aliases file: no such entity, relation or column, left out", [row], [name])
    facts.aliases = sorted(pairs)
