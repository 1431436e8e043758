"""From many rows of text to a Grid, within the limits."""

from collections.abc import Iterable
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import polars as pl

from app.errors import InputError
from app.tables.importing.grid import Cells, Grid
from app.tables.importing.options import MOST_BYTES, MOST_CELLS, MOST_COLUMNS, MOST_ROWS
from app.tables.table import BLANK

# A spreadsheet runs a cell that starts like this, so `export` puts an apostrophe before it.
FORMULA = r"'*[=+\-@]"
_CHUNK = 20_000


def grid_of_rows(rows: Iterable[list[str]], path: Path) -> Grid:
    chunks, count, width, rows = [], 0, 1, iter(rows)
    while chunk := list(islice(rows, _CHUNK)):
        width = max(width, *map(len, chunk))
        check_size(path, rows=count + len(chunk) - 1, columns=width)
        columns = list(zip_longest(*chunk)) or [("",) * len(chunk)]
        series = [pl.Series(f"c{n}", column, pl.String) for n, column in enumerate(columns)]
        chunks.append(pl.DataFrame(series))
        count += len(chunk)
    return grid_of_frame(pl.concat(chunks, how="diagonal") if chunks else pl.DataFrame())


def grid_of_frame(frame: pl.DataFrame, first_row: int = 1) -> Grid:
    columns = []
    for column in frame.iter_columns():
        texts = column.str.strip_chars().str.replace(f"^'({FORMULA})", "$1").replace("", None)
        spellings = texts.drop_nulls().unique(maintain_order=True)
        codes = texts.cast(pl.Enum(spellings)).to_physical().cast(pl.Int32).fill_null(BLANK)
        columns.append(Cells(codes.to_numpy(writable=True), spellings.to_list()))
    return Grid("", columns, np.arange(first_row, first_row + frame.height, dtype=np.int32))


def check_size(path: Path, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    for found, most, unit in (
        (size, MOST_BYTES, "bytes"),
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if found > most:
            raise InputError(f"{path} has more than {most:,} {unit}, which is the limit.")
