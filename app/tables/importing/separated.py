"""CSV and its kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count, islice, tee
from pathlib import Path

from app.errors import InputError
from app.tables.importing.frames import grid_of_rows
from app.tables.importing.grid import Grid
from app.tables.importing.options import MOST_BYTES
from app.tables.importing.report import Report

_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
csv.field_size_limit(MOST_BYTES)


def read_separated(text: io.TextIOWrapper, path: Path, report: Report) -> Grid:
    sample = text.read(1 << 16)
    text.seek(0)
    if declared := re.match(r"sep=(.)\r?\n", sample):  # Excel's hint, which it does not show as a row
        text.readline()
    separator = declared[1] if declared and declared[1] in _SEPARATORS else _likeliest_separator(sample)
    report.mapping.append(f"{path.name}: cells separated by {_SEPARATORS[separator]}")
    return grid_of_rows(_records(text, separator, path), path)


def _likeliest_separator(sample: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def regularity(separator: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
        return max(((times, width) for width, times in widths.items()), default=(0, 0))

    return max(_SEPARATORS, key=regularity)


def _records(text: Iterable[str], separator: str, path: Path) -> Iterator[list[str]]:
    lines, copies = tee(text)
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    rows, done = reader(lines, strict=True), 0  # or one quote left open would swallow the rows after it
    for number in count(1):
        try:
            row = next(rows, None)
        except csv.Error as error:
            line = next(copies)
            if rows.line_num > done + 1 or line.count('"') % 2:
                raise InputError(
                    f'{path}, row {number}: {error}. A cell that starts with " must end with one, and quotes '
                    "inside it are doubled."
                ) from error
            row, done = next(reader([line])), done + 1  # as in `"Big" Jim`, which harms no other row
        if row is None:
            return
        while done < rows.line_num:
            done += 1
            next(copies)
        yield row
