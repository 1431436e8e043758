"""The current facts as a table that `build` reads back the same."""

import os
from collections.abc import Callable
from pathlib import Path

import polars as pl
import xlsxwriter

from app.errors import InputError
from app.tables.date_cells import cells_of
from app.embeddings.graph import Graph, Kind
from app.tables.identity import fold, tidy
from app.tables.importing.table import FORMULA
from app.tables.time import Interval, Period

_DAYS = ("start_first", "start_last", "end_first", "end_last")
_MOST_SHEET_ROWS = 2**20 - 1


def _write_workbook(table: pl.DataFrame, path: Path) -> None:
    if table.height > _MOST_SHEET_ROWS:
        raise InputError(
            f"A sheet holds {_MOST_SHEET_ROWS:,} rows, not {table.height:,}. Export to .csv instead."
        )
    with path.open("wb") as file, xlsxwriter.Workbook(file, {"strings_to_urls": False}) as book:
        table.write_excel(book)


_WRITERS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    ".csv": pl.DataFrame.write_csv,
    ".tsv": lambda table, path: table.write_csv(path, separator="\t"),
    ".xlsx": _write_workbook,
    ".jsonl": pl.DataFrame.write_ndjson,
    ".parquet": pl.DataFrame.write_parquet,
}


def export_facts(graph: Graph, path: Path) -> int:
    """Returns how many were written. Id columns appear only where names alone would not do."""
    schema = ["subject", "relation", "object", *_DAYS, "row"]
    facts = pl.DataFrame(graph.facts(graph.fact_numbers()), schema=schema, orient="row")
    facts = facts.sort(pl.col("row") == 0, "row", maintain_order=True)  # the source's order, then additions
    relations = graph.relations
    facts = facts.with_columns(kind=pl.Series([str(r.kind) for r in relations]).gather(facts["relation"]))
    cases = facts.select(*_DAYS, "kind").unique()
    cells = [
        cells_of(Interval(Period(a, b), Period(c, d)), Kind(kind)) for a, b, c, d, kind in cases.iter_rows()
    ]
    cases = cases.hstack(pl.DataFrame(cells, schema={"start": pl.String, "end": pl.String}, orient="row"))
    facts = facts.join(cases, on=[*_DAYS, "kind"], how="left", maintain_order="left")
    entities = graph.entity_ids, graph.labels
    names = {
        "subject": entities,
        "relation": ([r.id for r in relations], [r.label for r in relations]),
        "object": entities,
    }
    columns = {role: pl.Series(labels).gather(facts[role]) for role, (_, labels) in names.items()}
    columns |= {name: facts[name].replace("", None) for name in ("start", "end", "kind")}
    for role, (ids, labels) in names.items():
        if ids != labels or any(id != tidy(id) for id in ids) or len({*map(fold, ids)}) < len(ids):
            columns[f"{role}_id"] = pl.Series(ids).gather(facts[role])
    _write(pl.DataFrame(columns), path)
    return facts.height


def export_aliases(graph: Graph, path: Path) -> int:
    rows = [(graph.entity_ids[entity], alias) for entity, alias in graph.aliases]
    rows += [(relation.id, synonym) for relation in graph.relations for synonym in relation.synonyms]
    _write(pl.DataFrame(rows, schema={"name": pl.String, "alias": pl.String}, orient="row"), path)
    return len(rows)


def _writer(path: Path) -> Callable[[pl.DataFrame, Path], object]:
    if path.suffix.lower() not in _WRITERS:
        raise InputError(f"{path} must end in one of {', '.join(_WRITERS)}.")
    return _WRITERS[path.suffix.lower()]


def _write(table: pl.DataFrame, path: Path) -> None:
    write, draft = _writer(path), path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write(table.with_columns(pl.all().str.replace(f"^({FORMULA})", "'$1")), draft)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()
