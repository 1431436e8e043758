"""Any table as a grid of text: a column `row`, numbered as a spreadsheet shows it, then the cells."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest
from pathlib import Path

import charset_normalizer
import fastexcel
import orjson
import polars as pl

from app.errors import InputError
from app.tables.importing.options import MOST_BYTES, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, Options
from app.tables.importing.report import Report

_USUAL_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]  # in order of preference
_SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CHUNK = 20_000


def read_cells(path: Path, options: Options, report: Report) -> pl.DataFrame:
    """Cells are stripped, and empty ones are null. The format goes by content, since names mislead."""
    data = read_bytes(path)
    try:
        if data.startswith(_WORKBOOKS):
            cells = _workbook(data, path, options.sheet, report)
        elif data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            cells = _parquet(data, path)
        else:
            text = as_text(data, path, options.encoding, report)
            opening = text.read(200)
            if opening.count("\0") > len(opening) / 4:
                raise InputError(f"{path} is not a table, or is in an encoding that --encoding must name.")
            is_json = ".json" in path.name or re.match(r'\s*(\[\s*)?\{\s*"', opening)
            text.seek(0)
            cells = _json(text, path) if is_json else _separated(text, path, report)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, pl.exceptions.PolarsError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read as a table: {str(error).splitlines()[0]}") from error
    cells = cells.with_columns(pl.exclude("row").str.strip_chars().replace("", None))
    return cells.filter(pl.any_horizontal(pl.lit(False), pl.exclude("row").is_not_null()))


def read_bytes(path: Path) -> bytes:
    try:
        _check_size(path, size=path.stat().st_size)
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(data)) as packed:
                data = packed.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    _check_size(path, size=len(data))
    return data


def as_text(data: bytes, path: Path, encoding: str | None, report: Report) -> io.TextIOWrapper:
    _check_size(path, rows=data.count(b"\n") - 1)
    allowed = [encoding] if encoding else _USUAL_ENCODINGS
    # Not the library's `best`, which now and then takes a short UTF-8 list of names for Windows-1252.
    matches = charset_normalizer.from_bytes(data, cp_isolation=allowed, threshold=100)
    match = min(matches, key=lambda match: 0 if encoding else allowed.index(match.encoding), default=None)
    if match is None:
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            "Name its encoding with --encoding, or save it as UTF-8."
        )
    if match.encoding != "utf_8":
        report.mapping.append(f"{path.name}: read as {match.encoding} (--encoding names another)")
    codec = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(io.BytesIO(data), codec, newline="")


def grid(rows: Iterable[list[str]], path: Path) -> pl.DataFrame:
    chunks, count, width, rows = [pl.DataFrame(schema={"row": pl.Int32})], 0, 0, iter(rows)
    while chunk := list(islice(rows, _CHUNK)):
        width = max(width, *map(len, chunk))
        _check_size(path, rows=count + len(chunk) - 1, columns=width)
        columns = [pl.Series(f"c{n}", column, pl.String) for n, column in enumerate(zip_longest(*chunk))]
        numbers = pl.int_range(count + 1, count + len(chunk) + 1, dtype=pl.Int32, eager=True).alias("row")
        chunks.append(pl.DataFrame([numbers, *columns]))
        count += len(chunk)
    return pl.concat(chunks, how="diagonal")


def _separated(text: io.TextIOWrapper, path: Path, report: Report) -> pl.DataFrame:
    sample = text.read(1 << 16)
    text.seek(0)
    if declared := re.match(r"sep=(.)\r?\n", sample):  # Excel's hint, which it does not show as a row
        text.readline()
    separator = declared[1] if declared and declared[1] in _SEPARATORS else _likeliest_separator(sample)
    report.mapping.append(f"{path.name}: cells separated by {_SEPARATORS[separator]}")
    return grid(_records(text, separator, path), path)


def _likeliest_separator(sample: str) -> str:
    """The one that cuts the most rows into the same number of cells."""

    def regularity(separator: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_SEPARATORS, key=regularity)


def _records(text: Iterable[str], separator: str, path: Path) -> Iterator[list[str]]:
    count = 0
    try:
        # Strict, or one quote left open would swallow the rows after it.
        for row in csv.reader(text, delimiter=separator, strict=True, skipinitialspace=True):
            count += 1
            yield row
    except csv.Error as error:
        raise InputError(
            f'{path}, row {count + 1}: {error}. A cell that starts with " must end with one, and quotes '
            "inside it are doubled."
        ) from error


def _json(text: io.TextIOWrapper, path: Path) -> pl.DataFrame:
    """JSON Lines, or one array of objects. The keys make a header, row 0."""
    content = text.read()
    names: dict[str, None] = {}

    def rows() -> Iterator[list[str]]:
        is_array = content.lstrip().startswith("[")
        for number, line in enumerate([content] if is_array else re.split(r"\r\n?|\n", content), 1):
            try:
                records = orjson.loads(line) if is_array else [orjson.loads(line.strip() or "{}")]
                for record in records:
                    names.update(dict.fromkeys(record.keys()))
                    yield [_json_cell(record.get(name)) for name in names]
            except (orjson.JSONDecodeError, AttributeError) as error:
                raise InputError(
                    f"{path}, line {getattr(error, 'lineno', 1) + number - 1}: not a JSON object."
                ) from error

    body = grid(rows(), path)
    return pl.concat([grid([list(names)], path).with_columns(row=pl.lit(0, pl.Int32)), body], how="diagonal")


def _json_cell(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else orjson.dumps(value).decode()


def _parquet(data: bytes, path: Path) -> pl.DataFrame:
    scan = pl.scan_parquet(data)
    schema = scan.collect_schema()
    _check_size(path, rows=scan.select(pl.len()).collect().item(), columns=len(schema))
    cells = (pl.lit(None) if kind.is_nested() else pl.nth(n) for n, kind in enumerate(schema.dtypes()))
    body = scan.select(cell.cast(pl.String).alias(f"c{n}") for n, cell in enumerate(cells)).collect()
    return _numbered(pl.concat([grid([schema.names()], path).drop("row"), body]))


def _workbook(data: bytes, path: Path, wanted: str | None, report: Report) -> pl.DataFrame:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(path, size=sum(entry.file_size for entry in archive.infolist()))
    book = fastexcel.read_excel(data)
    if wanted is not None and wanted not in book.sheet_names:
        raise InputError(f"{path} has no sheet {wanted!r}. Its sheets are: {', '.join(book.sheet_names)}.")
    names = book.sheet_names if wanted is None else [wanted]
    sheets = [book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names]
    sheet = max(sheets, key=lambda sheet: (sheet.visible == "visible", sheet.height * sheet.width))
    _check_size(path, rows=sheet.height, columns=sheet.width)
    report.mapping.append(f"{path.name}: sheet {sheet.name!r}")
    if others := [repr(other.name) for other in sheets if other.height and other is not sheet]:
        report.mapping.append(f"  not read: {', '.join(others)} (--sheet picks another)")
    cells = sheet.to_polars()
    return _numbered(cells.rename({name: f"c{n}" for n, name in enumerate(cells.columns)}))


def _numbered(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.with_row_index("row", offset=1).cast({"row": pl.Int32})


def _check_size(path: Path, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    for found, most, unit in (
        (size, MOST_BYTES, "bytes"),
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if found > most:
            raise InputError(f"{path} has more than {most:,} {unit}, which is the limit.")
