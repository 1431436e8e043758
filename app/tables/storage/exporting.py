"""The current facts as files that `build` reads back the same."""

import io
import os
import re
import stat
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, count
from pathlib import Path

import polars as pl
import xlsxwriter

from app.errors import InputError
from app.tables.facts import Facts
from app.tables.importing.frames import FORMULA
from app.tables.storage import kept_ids
from app.tables.storage.frames import frames_of
from app.tables.storage.manifest import flush
from app.tables.storage.privacy import close

Frames = Mapping[str, pl.DataFrame]

_MOST_SHEET_ROWS = 2**20 - 1
_WRITERS: dict[str, Callable[[pl.DataFrame, io.BytesIO], object]] = {
    ".csv": pl.DataFrame.write_csv,
    ".tsv": lambda frame, file: frame.write_csv(file, separator="\t"),
    ".jsonl": pl.DataFrame.write_ndjson,
    ".parquet": pl.DataFrame.write_parquet,
}
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".parquet")


def export_facts(facts: Facts, path: Path, closed: int = 0) -> dict[Path, int]:
    """Returns how many facts went into each file. A new file has none of the mode bits `closed`.

    Several tables are the sheets of a workbook, or else files in a folder named as `path` without its suffix.
    """
    frames = frames_of(facts)
    if len(frames) == 1 or _suffix(path) == ".xlsx":
        files = {path: frames}
    else:
        names = _fitted(frames, r"[/\\\x00]|^\.", 50)
        folder = path.with_suffix("")
        files = {folder / f"{names[name]}{path.suffix}": {name: frame} for name, frame in frames.items()}
    for file, content in files.items():
        _write(_encoded({name: frame.cells for name, frame in content.items()}, file), file, closed)
        kept = {key: own for frame in content.values() for key, own in frame.kept_ids.items()}
        if kept or kept_ids.file_beside(file).exists():
            _write(kept_ids.encoded(kept), kept_ids.file_beside(file), closed)
    return {file: sum(frame.cells.height for frame in content.values()) for file, content in files.items()}


def export_aliases(facts: Facts, path: Path, closed: int = 0) -> int:
    rows = [(facts.entity_ids[entity], alias) for entity, alias in facts.aliases]
    for table in facts.tables:
        rows += [(table.relation_id or table.name, synonym) for synonym in table.synonyms]
        rows += [(column.name, synonym) for column in table.columns for synonym in column.synonyms]
    rows = [*dict.fromkeys(rows)]
    frame = pl.DataFrame(rows, schema={"name": pl.String, "alias": pl.String}, orient="row")
    _write(_encoded({"aliases": frame}, path), path, closed)
    return len(rows)


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path} must end in one of {', '.join(_SUFFIXES)}.")
    return path.suffix.lower()


def _fitted(tables: Iterable[str], forbidden: str, longest: int) -> dict[str, str]:
    """Each table's name as a file or a sheet may have it."""
    names: dict[str, str] = {}
    for number, name in enumerate(tables, 1):
        fitted = re.sub(forbidden, " ", name)[:longest].strip()
        numbered = (f"{fitted[: longest - 6]} {suffix}".strip() for suffix in count(number))
        taken = {"", *map(str.lower, names.values())}
        names[name] = next(each for each in chain([fitted], numbered) if each.lower() not in taken)
    return names


def _guarded(frame: pl.DataFrame) -> pl.DataFrame:
    """An apostrophe keeps a spreadsheet from running a cell. A negative number needs none."""
    is_number = pl.all().str.contains(r"^-[\d.,]+$")
    cells = frame.with_columns(
        pl.when(is_number).then(pl.all()).otherwise(pl.all().str.replace(f"^({FORMULA})", "'$1"))
    )
    return cells.rename(lambda header: re.sub(f"^({FORMULA})", r"'\1", header))


def _workbook(frames: Frames, file: io.BytesIO) -> None:
    names = _fitted(frames, r"[\[\]:*?/\\']", 31)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for name, frame in frames.items():
            if frame.height > _MOST_SHEET_ROWS:
                raise InputError(
                    f"A sheet holds {_MOST_SHEET_ROWS:,} rows, not {frame.height:,}. Export to .csv instead."
                )
            sheet = book.add_worksheet(names[name])
            sheet.freeze_panes(1, 0)
            for place, column in enumerate(frame):
                for row, text in enumerate([column.name, *column]):
                    if text is not None:
                        sheet.write_string(row, place, text)  # `write` would take {=1+1} for a formula


def _encoded(frames: Frames, path: Path) -> bytes:
    """In memory, so that a full disk is a plain OSError and not each library's own failure."""
    content, guarded = io.BytesIO(), {name: _guarded(frame) for name, frame in frames.items()}
    if _suffix(path) == ".xlsx":
        _workbook(guarded, content)
    else:
        (frame,) = guarded.values()
        _WRITERS[_suffix(path)](frame, content)
    return content.getvalue()


def _write(content: bytes, path: Path, closed: int) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        if path.exists():
            draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)
        else:
            close(draft, closed)
        draft.write_bytes(content)
        flush(draft)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()
