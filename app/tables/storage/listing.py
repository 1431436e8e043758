"""Lists the current facts."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from app.tables.describing import describe_fact, object_column
from app.tables.facts import Facts, Row, link_of
from app.tables.identity import fold
from app.tables.neighbourhood import Neighbourhood
from app.tables.storage.cells import read_field, value_cell
from app.tables.storage.naming import find_column, find_relation, find_table
from app.tables.storage.overlay import EditedFacts, editable
from app.tables.storage.refusals import Missing
from app.tables.table import BLANK, Ints
from app.tables.time import END_LAST, START_FIRST

Described = dict[str, Any]  # as `describe_fact` gives it, with `ongoing` and the entities' ids
Wanted = tuple[Sequence[int], str | None]  # a text that one of these columns must hold; None for a blank


class Page(NamedTuple):
    total: int
    facts: list[Described]


def list_facts(
    facts: Facts,
    *,
    subject: str | None = None,
    relation: str | None = None,
    object: str | None = None,
    entity: str | None = None,
    at: str | None = None,
    table: str | None = None,
    cells: Mapping[str, str | None] | None = None,
    offset: int = 0,
    limit: int = 100,
) -> Page:
    """`entity` may stand in any column. `at` keeps the facts known to have held during that date."""
    facts, period = editable(facts), read_field(at, "at", facts.zone)
    only = None if table is None else find_table(facts, table)
    as_relation = None if relation is None else find_relation(facts, relation)
    total = 0
    page: list[Described] = []
    for number, own in enumerate(facts.tables):
        if table is not None and number != only:
            continue
        places, is_wide = range(len(own.columns)), own.relation_id is None
        column = find_column(own, relation) if is_wide and relation is not None else None
        if relation is not None and number != as_relation and column is None:
            continue
        first = own.subject if is_wide else 0
        others = [place for place in places if place != first] if is_wide else [1]
        objects = others if column is None else [column]
        sides = (([first], subject), (objects, object), (places, entity))
        wanted: list[Wanted] = [(columns, name) for columns, name in sides if name is not None]
        for name, text in (cells or {}).items():
            wanted.append(([] if (place := find_column(own, name)) is None else [place], text))
        rows = _rows(facts, number, wanted)
        if column is not None:
            rows = rows[own.columns[column].cells[rows] != BLANK]
        if period:
            starts, ends = own.times[rows, START_FIRST], own.times[rows, END_LAST]
            rows = rows[(starts <= period.last) & (ends >= period.first)]
        shown = rows[max(offset - total, 0) :][: limit - len(page)].tolist()
        page += [describe_stored(facts, Row(number, row)) for row in shown]
        total += len(rows)
    return Page(total, page)


def _rows(facts: EditedFacts, table: int, wanted: list[Wanted]) -> Ints:
    rows = None
    for places, text in wanted:
        found = [_rows_with(facts, table, place, text, exact=len(places) == 1) for place in places]
        fitting = np.unique(np.concatenate([np.empty(0, np.int32), *found]))
        rows = fitting if rows is None else np.intersect1d(rows, fitting, assume_unique=True)
    return facts.tables[table].rows if rows is None else rows


def _rows_with(facts: EditedFacts, table: int, place: int, text: str | None, exact: bool) -> Ints:
    rows, column = facts.tables[table].rows, facts.tables[table].columns[place]
    if text is None:
        return rows[column.cells[rows] == BLANK]
    if not fold(text):
        return rows[:0]
    if column.holds_entities:
        return Neighbourhood(facts).rows(facts.entities_meant(text), link_of(table, place))
    if not exact:
        return rows[:0]
    cell = value_cell(text, column, facts.zone)
    if cell and column.times is not None and cell.times:
        starts = column.times[rows, START_FIRST]
        return rows[(starts >= cell.times[START_FIRST]) & (starts <= cell.times[END_LAST])]
    return rows[column.numbers[rows] == cell.number] if cell and column.numbers is not None else rows[:0]


def get_fact(facts: Facts, id: str) -> Described:
    return describe_stored(facts, row_of(editable(facts), id))


def row_of(facts: EditedFacts, id: str) -> Row:
    if (row := facts.row_with_id(id)) is None:
        raise Missing(f"There is no fact {id[:40]!r}.")
    return row


def describe_stored(facts: Facts, row: Row) -> Described:
    table, described = facts.tables[row.table], describe_fact(facts, row)
    for side, place in (("subject", table.subject), ("object", object_column(table, row.number))):
        column = None if place is None else table.columns[place]
        entity = column.cells.item(row.number) if column and column.holds_entities else BLANK
        described[f"{side}_id"] = described[side] if entity == BLANK else facts.entity_ids[entity]
    return described
