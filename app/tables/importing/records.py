"""JSON: lines of objects, an array of them, an object keyed by name, or an object of such arrays."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.frames import grid_of_rows
from app.tables.importing.grid import Grid


def read_json(content: str, path: Path) -> list[Grid]:
    try:
        whole = orjson.loads(content)
    except orjson.JSONDecodeError as error:
        if re.match(r"\s*(\[|\{\s*\n)", content):
            raise InputError(f"{path}, line {error.lineno}: not a JSON object.") from error
        return [_grid("", _lines(content, path), path)]
    if not isinstance(whole, dict):
        return [_grid("", whole if isinstance(whole, list) else [whole], path)]
    if whole and all(isinstance(value, dict) or _are_records(value) for value in whole.values()):
        lists = {key: value if isinstance(value, list) else [value] for key, value in whole.items()}
        shapes = [set(records[0]) for records in lists.values()]
        if not any(map(_are_records, whole.values())) or (len(shapes) > 2 and set.intersection(*shapes)):
            column = "key" if any("name" in shape for shape in shapes) else "name"
            return [_grid("", ({column: key, **one} for key, many in lists.items() for one in many), path)]
    arrays = {key: value for key, value in whole.items() if _are_records(value)}
    named = [_grid(tidy(key) if len(arrays) > 1 else "", records, path) for key, records in arrays.items()]
    return named or [_grid("", [whole], path)]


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


def _cells(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """An object inside gives a column for each of its keys, and a list of names is one cell."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(" ") < 8:
            yield from _cells(value, f"{prefix}{key} ")
        else:
            yield prefix + key, "; ".join(map(_text, value)) if isinstance(value, list) else _text(value)


def _text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else orjson.dumps(value).decode()
