"""Which table and column a request means."""

from collections.abc import Iterable, Mapping
from typing import Any

from app.errors import InputError
from app.tables.facts import Facts
from app.tables.identity import fold
from app.tables.storage.cells import checked_text
from app.tables.storage.ledger import relation_called
from app.tables.storage.overlay import EditedFacts
from app.tables.storage.statements import SIDES
from app.tables.table import Table

_MOST_LISTED = 30


def find_table(facts: Facts, name: str) -> int | None:
    if name in facts.table_numbers:
        return facts.table_numbers[name]
    folded = fold(name)
    by_name = (number for number, table in enumerate(facts.tables) if fold(table.name) == folded)
    return next(by_name, relation_called(facts.tables, name))


def find_relation(facts: Facts, name: str) -> int | None:
    """By id, name or synonym."""
    if (number := relation_called(facts.tables, name)) is not None:
        return number
    folded = fold(name)
    meant = [
        number
        for number, table in enumerate(facts.tables)
        if table.relation_id is not None and folded in map(fold, table.synonyms)
    ]
    return meant[0] if len(meant) == 1 else None


def find_column(table: Table | None, name: str) -> int | None:
    """`table` is None for a relation that is still to be made."""
    if table and name in table.column_numbers:
        return table.column_numbers[name]
    folded, columns = fold(name), table.columns if table else []
    if folded in SIDES and (table is None or table.relation_id is not None):
        return SIDES.index(folded)
    by_name = [place for place, column in enumerate(columns) if fold(column.name) == folded]
    by_synonym = [place for place, column in enumerate(columns) if folded in map(fold, column.synonyms)]
    places = by_name or by_synonym
    return places[0] if len(places) == 1 else None


def table_called(facts: Facts, name: str) -> int:
    if (number := find_table(facts, name)) is None:
        raise InputError(f"There is no table {name!r}. There are: {_listed(t.name for t in facts.tables)}.")
    return number


def column_called(table: Table | None, name: str) -> int:
    if (place := find_column(table, name)) is None:
        owner, names = (repr(table.name), [*table.column_numbers]) if table else ("A new relation", [*SIDES])
        raise InputError(f"{owner} has no column {name!r}. It has: {_listed(names)}.")
    return place


def home_of(facts: EditedFacts, given: Mapping[str, Any]) -> int | str:
    """The table that a fact goes into, or the name of the relation that it makes."""
    if "table" in given:
        number = table_called(facts, given["table"])
        is_relation = facts.tables[number].relation_id is not None
        if is_relation and "relation" in given and find_relation(facts, given["relation"]) != number:
            raise InputError(
                f"The table {given['table']!r} does not hold the relation {given['relation']!r}."
            )
        return number
    headers = [*given.get("cells", ())]
    if "relation" in given or not headers:
        relation = checked_text(given.get("relation"), "relation")
        known = find_relation(facts, relation)
        if known is not None and known < len(facts.built.tables):
            return known
        if not _wide_tables_with(facts, [relation]):
            return relation if known is None else known
        headers.append(relation)
    fitting = _wide_tables_with(facts, headers)
    if len(fitting) != 1:
        names = _listed(facts.tables[number].name for number in fitting or range(len(facts.tables)))
        count = "Several tables have" if fitting else "No table has"
        raise InputError(f"{count} the columns {_listed(headers)}. Give `table` as one of: {names}.")
    return fitting[0]


def _wide_tables_with(facts: Facts, headers: list[str]) -> list[int]:
    return [
        number
        for number, table in enumerate(facts.tables)
        if table.relation_id is None and all(find_column(table, header) is not None for header in headers)
    ]


def _listed(names: Iterable[str]) -> str:
    all_names = [name[:100] for name in names]
    listed = ", ".join(all_names[:_MOST_LISTED])
    return f"{listed}, …" if len(all_names) > _MOST_LISTED else listed
