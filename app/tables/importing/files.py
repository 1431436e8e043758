"""Any file as sheets of text."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from dataclasses import replace
from itertools import islice
from pathlib import Path

import chardet
import fastexcel
import polars as pl

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.frames import check_size, grid_of_frame
from app.tables.importing.grid import Grid
from app.tables.importing.options import MOST_BYTES, Options
from app.tables.importing.records import read_json
from app.tables.importing.report import Report
from app.tables.importing.separated import read_separated
from app.tables.importing.workbooks import read_workbook

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheets(path: Path, options: Options, report: Report) -> list[Grid]:
    """The format goes by content, since names mislead."""
    data = read_bytes(path)
    try:
        if data.startswith(_WORKBOOKS):
            grids = read_workbook(data, path, options.sheet, report)
        elif data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            grids = [_parquet(data, path, report)]
        else:
            text = as_text(data, path, options.encoding, report)
            opening = text.read(200)
            if opening.count("\0") > len(opening) / 4:
                raise InputError(f"{path} is not a table, or is in an encoding that --encoding must name.")
            is_json = ".json" in path.name or re.match(r'\s*(\[\s*)?\{\s*"', opening)
            text.seek(0)
            grids = read_json(text.read(), path) if is_json else [read_separated(text, path, report)]
    except (fastexcel.FastExcelError, zipfile.BadZipFile, pl.exceptions.PolarsError, UnicodeError) as error:
        raise InputError(f"{path} cannot be read as a table: {str(error).splitlines()[0]}") from error
    file = tidy(Path(path.name.removesuffix(".gz")).stem.replace("_", " ")) or "table"
    return [replace(grid, name=grid.name or file, file=file, about=[file, grid.name]) for grid in grids]


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, size=path.stat().st_size)
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(data)) as packed:
                data = packed.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    check_size(path, size=len(data))
    return data


def as_text(data: bytes, path: Path, encoding: str | None, report: Report) -> io.TextIOWrapper:
    check_size(path, rows=data.count(b"\n") - 1)
    name = encoding or chardet.detect(data, max_bytes=MOST_BYTES)["encoding"] or "utf-8"
    try:
        text = data.decode(name)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} is not a workbook, Parquet, or text in {name}. "
            "If it is CSV or JSON, name its encoding with --encoding, or save it as UTF-8."
        ) from error
    codec = codecs.lookup(name).name
    if not codec.startswith("utf-8") and not text.isascii():
        words = islice(re.finditer(r"\w{0,20}[^\0-\x7f]\w{0,20}", text[:100_000]), 100)
        sample = ", ".join([*dict.fromkeys(word[0] for word in words)][:5])
        shown = f", giving {sample}" if sample else ""
        report.mapping.append(f"{path.name}: read as {codec}{shown} (--encoding names another)")
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig" if codec == "utf-8" else codec, newline="")


def _parquet(data: bytes, path: Path, report: Report) -> Grid:
    scan = pl.scan_parquet(data)
    schema = scan.collect_schema()
    check_size(path, rows=scan.select(pl.len()).collect().item(), columns=len(schema))
    texts = {}
    for number, (name, kind) in enumerate(schema.items()):
        if kind == pl.List(pl.String):
            texts[name] = pl.nth(number).list.join("; ")
        elif kind == pl.Duration:
            texts[name] = pl.nth(number).dt.to_string("polars")
        elif kind.is_nested() or kind == pl.Binary:
            report.mapping.append(f"{path.name}: {name!r} is left out, as it holds {kind.base_type()} values")
        else:
            texts[name] = pl.nth(number).cast(pl.String)
    frame = scan.select(text.alias(f"c{n}") for n, text in enumerate(texts.values())).collect()
    return replace(grid_of_frame(frame, first_row=2), headers=[*map(tidy, texts)])
