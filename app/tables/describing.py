"""Facts, times and tables as users see them."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from app.tables.clock import zone_named
from app.tables.facts import Facts, Row
from app.tables.identity import fact_id
from app.tables.table import BLANK, Column, Table, Type
from app.tables.time import DAY, FOREVER, ONGOING, UNKNOWN, Period

_ORDER_AS_OBJECT = (Type.NAME, Type.FLAG, Type.NUMBER, Type.TEXT, Type.TIME)
_EXAMPLES = 3
_ROWS_SAMPLED = 200


def iso(period: Period, facts: Facts) -> str | None:
    """ISO 8601; None if unknown or ongoing. A time of day has its offset where the model has a zone."""
    return _iso(period.first, period.last, facts.zone)


def describe_fact(facts: Facts, row: Row) -> dict[str, Any]:
    """One that was added by an edit has no source row."""
    table, number, labels = facts.tables[row[0]], row[1], facts.labels
    cells = {}
    for column in table.columns:
        code = column.cells.item(number)
        spellings = labels if column.holds_entities else column.spellings
        cells[column.name] = None if code == BLANK else spellings[code]
    texts = [*cells.values()]
    if table.relation_id is not None:
        relation, object_ = table.name, texts[1]
    elif (place := object_column(table, number)) is None:
        relation, object_ = table.name, ""
    else:
        relation, object_ = table.columns[place].name, texts[place]
    start_first, start_last, end_first, end_last = table.times[number].tolist()
    return {
        "id": fact_id(table.keys.item(number)),
        "source_row": table.source_rows.item(number) or None,
        "subject": texts[table.subject] or "",
        "relation": relation,
        "object": object_,
        "start": _iso(start_first, start_last, facts.zone),
        "end": _iso(end_first, end_last, facts.zone),
        "ongoing": end_first == FOREVER,
        "table": table.name,
        "cells": cells,
    }


def object_column(table: Table, row: int) -> int | None:
    """The next name after the row's subject; failing that, another of its cells but its own dates."""
    if table.relation_id is not None:
        return 1
    columns, count = table.columns, len(table.columns)
    for wanted in _ORDER_AS_OBJECT:
        for step in range(1, count):
            place = (table.subject + step) % count
            column = columns[place]
            if (
                column.type is wanted
                and column.cells.item(row) != BLANK
                and place not in (table.start_column, table.end_column)
            ):
                return place
    return None


def schema_of(facts: Facts) -> dict[str, Any]:
    return {"tables": [_describe_table(facts, table) for table in facts.tables], "time_zone": facts.zone}


def _describe_table(facts: Facts, table: Table) -> dict[str, Any]:
    roles = {table.end_column: "end", table.start_column: "start", table.subject: "subject"}
    return {
        "name": table.name,
        "rows": len(table.times) - len(table.removed),
        "kind": table.kind,
        "dated": table.is_dated,
        "is_relation": table.relation_id is not None,
        "is_change_log": table.is_change_log,
        "end_included": table.end_included,
        "synonyms": list(table.synonyms),
        "columns": [
            {
                "name": column.name,
                "type": column.type,
                "role": roles.get(place),
                "unit": column.unit,
                "synonyms": list(column.synonyms),
                "examples": _examples(facts, table, column),
            }
            for place, column in enumerate(table.columns)
        ],
    }


def _examples(facts: Facts, table: Table, column: Column) -> list[str]:
    codes = dict.fromkeys(column.cells[table.rows[:_ROWS_SAMPLED]].tolist())
    texts = facts.labels if column.holds_entities else column.spellings
    return [texts[code] for code in codes if code != BLANK][:_EXAMPLES]


@lru_cache(maxsize=1 << 16)
def _iso(first: int, last: int, zone: str | None) -> str | None:
    period = Period(first, last)
    if period in (UNKNOWN, ONGOING):
        return None
    if zone is None:
        return period.iso()
    ends = zip(period.iso().split("/"), period, strict=False)
    return "/".join(text + _offset(second, zone) if "T" in text else text for text, second in ends)


def _offset(second: int, zone: str) -> str:
    since_day_one = min(max(second, 2 * DAY), (datetime.max.toordinal() - 1) * DAY) - DAY
    moment = (datetime.min + timedelta(seconds=since_day_one)).replace(tzinfo=zone_named(zone))
    return moment.isoformat()[len("2009-01-20T12:00:00") :]
