"""A user's table, long or wide, as facts."""

import re
from pathlib import Path

import polars as pl

from app.errors import InputError
from app.embeddings.graph import Kind
from app.tables.identity import tidy
from app.tables.importing.cells import read_cells
from app.tables.importing.columns import Mapping, map_columns
from app.tables.importing.header import WINNER, split_header, words_of
from app.tables.importing.options import MOST_ROWS, Options
from app.tables.importing.report import Report
from app.tables.importing.source import FACT_COLUMNS, Source

# A spreadsheet runs a cell that starts like this, so `export` puts an apostrophe before it.
FORMULA = r"'*[=+\-@]"
_NO_VALUE = r"(?i)^(?:[-–—?]+|#?n/a|null|\\N)$"
_ALIAS_HEADER = re.compile(
    r"(alias(es)?|synonyms?|aka|nicknames?|abbreviations?|also known as|(other|alt\w*|short) names?)( ?\d+)?"
)


def read_table(path: Path, options: Options, report: Report) -> Source:
    columns, body = split_header(
        _unguarded(read_cells(path, options, report)), options.header_row, path, report
    )
    mapping = map_columns(columns, options)
    report.mapping += mapping.lines()
    cell = {role: pl.col(column.key) for role, column in mapping.roles.items()}
    if "surname" in cell:
        cell["subject"] = pl.concat_str(cell["subject"], cell["surname"], separator=" ", ignore_nulls=True)
    if "month" in cell:
        parts = [cell[role] for role in ("date", "month", "day") if role in cell]
        cell["date"] = pl.concat_str(parts, separator="-", ignore_nulls=True)
    nothing = pl.lit(None, pl.String)
    body = body.with_columns(
        subject=cell["subject"],
        start=cell.get("start", cell.get("date", nothing)),
        end=cell.get("end", nothing),
    )
    source = _long(body, mapping) if "relation" in cell else _wide(body, mapping, path, report)
    source.single_date = "date" in cell
    if "start" in cell and "end" not in cell:
        report.mapping.append(
            "  no end column: states still hold (--date reads the start as an event's date)"
        )
    return source


def read_aliases(path: Path, report: Report) -> list[tuple[int, str, str]]:
    """Each row is a name, then other names for it."""
    rows = _unguarded(read_cells(path, Options(), report)).rows()
    if rows and len(rows[0]) < 3:
        raise InputError(f"{path} needs two columns: a name and its alias.")
    headed = [bool(_ALIAS_HEADER.fullmatch(words_of(cell or ""))) for cell in rows[0][1:]] if rows else []
    if any(headed):
        rows = [(row, *cells[::-1]) if headed == [True, False] else (row, *cells) for row, *cells in rows[1:]]
    return [(row, name or "", alias) for row, name, *aliases in rows for alias in aliases if alias]


def _unguarded(cells: pl.DataFrame) -> pl.DataFrame:
    guarded = [key for key in cells.columns[1:] if cells[key].str.starts_with("'").any()]
    return cells.with_columns(pl.col(key).str.replace(f"^'({FORMULA})", "$1") for key in guarded)


def _long(body: pl.DataFrame, mapping: Mapping) -> Source:
    body = body.with_columns(relation=mapping.roles["relation"].key, object=mapping.objects[0].key)
    source = Source(body)
    for role, labels in (
        ("subject", source.entities),
        ("relation", source.relations),
        ("object", source.entities),
    ):
        if ids := mapping.roles.get(f"{role} id"):
            pairs = body.select(ids.key, role).drop_nulls(ids.key).unique().sort(role, nulls_last=True)
            for id, text in pairs.iter_rows():
                label = text if text and text.isprintable() else tidy(text or "")
                if tidy(known := labels.setdefault(id, label or tidy(id))) != tidy(label or known):
                    raise InputError(f"The id {id!r} is called both {known!r} and {label!r}. Keep one name.")
            body = body.with_columns(pl.coalesce(ids.key, role).alias(role))
    if kinds := mapping.roles.get("kind"):
        for relation, kind in (
            body.select("relation", pl.col(kinds.key).str.to_lowercase()).drop_nulls().unique().rows()
        ):
            if kind not in tuple(Kind) or source.kinds.setdefault(relation, Kind(kind)) != kind:
                raise InputError(f"The relation {relation!r} needs one kind in every row: state or event.")
    source.facts = body.select("row", *FACT_COLUMNS)
    return source


def _wide(body: pl.DataFrame, mapping: Mapping, path: Path, report: Report) -> Source:
    subject = mapping.roles["subject"]
    if not mapping.objects:
        # A list of presidents, or of winners: the header or the file's name says what they are.
        title = tidy(re.sub(r"[_-]", " ", path.name.split(".")[0])) or subject.header
        title = title if subject.role in ("name", "subject") else subject.header
        report.mapping.append(
            f"  each row is a fact of the relation {subject.header!r} with the object {title!r}"
        )
        facts = body.with_columns(relation=pl.lit(subject.header), object=pl.lit(title))
        return Source(facts.select("row", *FACT_COLUMNS))
    if sum(body[column.key].count() for column in mapping.objects) > MOST_ROWS:
        raise InputError(f"{path} holds more than {MOST_ROWS:,} facts, which is the limit.")
    filled = {
        column.key: ~pl.col(column.key).str.contains(_NO_VALUE).fill_null(True) for column in mapping.objects
    }
    parts = [
        body.filter(filled[column.key]).with_columns(relation=pl.lit(column.header), object=column.key)
        for column in mapping.objects
    ]
    bare = body.filter(~pl.any_horizontal(filled.values()))
    report.add("No subject, relation or object, left out", bare, pl.col("subject"))
    # In "Year, Winner, Category" the header of the subject says more about the relation than its own.
    synonyms = (subject.header,) if re.fullmatch(WINNER, subject.words) else ()
    return Source(pl.concat(part.select("row", *FACT_COLUMNS) for part in parts), synonyms=synonyms)
