"""JSON: lines of objects, an array of objects or rows, an object keyed by name, or a wrapper of these."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.frames import grid_of_rows
from app.tables.importing.grid import Grid
from app.tables.importing.roles import role_of

Record = dict[str, Any]

_TERM = {"type", "value", "datatype", "xml:lang"}  # how SPARQL results wrap each value


def read_json(content: str, path: Path) -> list[Grid]:
    try:
        whole = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        if re.match(r"\s*(\[|\{\s*\n)", content):
            raise InputError(f"{path}, line {error.lineno}: not a JSON object.") from error
        return [_grid("", _lines(content, path), path)]
    if isinstance(whole, list) and whole and all(isinstance(row, list) for row in whole):
        return [grid_of_rows(([*map(_text, row)] for row in whole), path)]
    if isinstance(whole, dict):
        tables = _tables(whole)
    else:
        tables = {"": whole if isinstance(whole, list) else [whole]}
    return [
        _grid(tidy(key) if len(tables) > 1 else "", (row for one in records for row in _rows(one)), path)
        for key, records in tables.items()
    ]


def _tables(whole: Record) -> dict[str, list[Record]]:
    """The outermost ones, since an API wraps its rows in objects that describe the reply."""
    level = [whole]
    while level:
        members = [member for one in level for member in one.items()]
        arrays = {key: value for key, value in members if _are_records(value)}
        keyed = max(map(_keyed_by_name, level), key=len)
        if keyed or arrays:
            return {"": keyed} if len(keyed) >= sum(map(len, arrays.values())) else arrays
        level = [value for _, value in members if isinstance(value, dict)]
    return {"": [whole]}


def _keyed_by_name(whole: Record) -> list[Record]:
    """Its values as records, if they are alike. Two arrays are rather two tables."""
    lists = {key: value if isinstance(value, list) else [value] for key, value in whole.items()}
    if len(lists) < 2 + any(map(_are_records, whole.values())) or not all(map(_are_records, lists.values())):
        return []
    fields = Counter(field for records in lists.values() for field in records[0])
    if max(fields.values(), default=0) <= len(lists) / 2:
        return []
    column = "key" if "name" in fields else "name"
    return [{column: key, **one} for key, records in lists.items() for one in records]


def _rows(record: Any) -> list[Any]:
    """A record with no start of its own gives a row for each of the terms that it lists."""
    if isinstance(record, dict):
        for key, value in record.items():
            if _are_records(value) and _has_start(value[0]) and not _has_start(record):
                return [{**record, key: term} for term in value]
    return [record]


def _has_start(record: Record) -> bool:
    return any(role_of(key) == "start" for key in record)


def _are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _lines(content: str, path: Path) -> Iterator[Any]:
    for number, line in enumerate(re.split(r"\r\n?|\n", content), 1):
        try:
            yield orjson.loads(line.strip() or "{}")
        except orjson.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}: not a JSON object.") from error


def _grid(name: str, records: Iterable[Any], path: Path) -> Grid:
    headers: dict[str, None] = {}

    def rows() -> Iterator[list[str]]:
        for number, record in enumerate(records, 1):
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {number}: not a JSON object.")
            cells = dict(_cells(record))
            headers.update(dict.fromkeys(cells))
            yield [cells.get(header, "") for header in headers]

    grid = grid_of_rows(rows(), path)
    return replace(grid, name=name, columns=grid.columns[: len(headers)], headers=[*map(tidy, headers)])


def _cells(record: Record, prefix: str = "") -> Iterator[tuple[str, str]]:
    """An object inside gives a column for each of its keys, and a list is one cell."""
    for key, value in record.items():
        if _are_records(value):
            fields = dict.fromkeys(field for one in value for field in one)
            value = {field: [one[field] for one in value if field in one] for field in fields}
        elif isinstance(value, dict) and {"type", "value"} <= value.keys() <= _TERM:
            value = value["value"]
        if isinstance(value, dict) and prefix.count(" ") < 8:
            yield from _cells(value, f"{prefix}{key} ")
        elif value != []:
            yield prefix + key, "; ".join(map(_text, value)) if isinstance(value, list) else _text(value)


def _text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else orjson.dumps(value).decode()
