"""The published layouts of CronQuestions and MultiTQ."""

from pathlib import Path

import polars as pl

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.cells import as_text, grid, read_bytes
from app.tables.importing.report import Report
from app.tables.importing.source import FACT_COLUMNS, Source


def read_folder(folder: Path, report: Report) -> Source:
    path = _find(
        "full.txt", folder, folder / "kg", folder / "data/wikidata_big/kg", folder / "wikidata_big/kg"
    )
    if path is None:
        raise InputError(f"{folder} has no kg/full.txt. Give a table, or a CronQuestions or MultiTQ folder.")
    lines = _lines(path, report)
    if lines.width == 5:
        report.mapping.append(f"{path}: MultiTQ layout (subject, relation, object, day)")
        return _multitq(lines.with_columns(end=pl.lit(None, pl.String)))
    if lines.width != 6:
        raise InputError(f"{path} has {lines.width - 1} columns; MultiTQ has 4 and CronQuestions 5.")
    report.mapping.append(f"{path}: CronQuestions layout (subject, relation, object, first year, last year)")
    lines.columns = ["row", *FACT_COLUMNS]
    # A year before the era is written without leading zeros.
    facts = lines.with_columns(
        pl.when(pl.col(side).str.starts_with("-")).then(pl.col(side).str.zfill(5)).otherwise(side).alias(side)
        for side in ("start", "end")
    )
    entities, relations = (
        _labels(path.parent, f"wd_id2{kind}_text.txt", report) for kind in ("entity", "relation")
    )
    used = set(facts["relation"].unique())
    return Source(facts, entities, {id: label for id, label in relations.items() if id in used})


def _multitq(lines: pl.DataFrame) -> Source:
    lines.columns = ["row", *FACT_COLUMNS]
    labels: dict[str, dict[str, str]] = {"entity": {}, "relation": {}}
    for role, kind in (("subject", "entity"), ("relation", "relation"), ("object", "entity")):
        ids = {name: _unquoted(name).replace("_", " ") for name in lines[role].unique().drop_nulls()}
        labels[kind] |= {id: id for id in ids.values()}
        lines = lines.with_columns(pl.col(role).replace_strict(ids, default=None, return_dtype=pl.String))
    return Source(lines, labels["entity"], labels["relation"], single_date=True)


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name[0] == name[-1] == '"' and '""' in name else name


def _labels(folder: Path, name: str, report: Report) -> dict[str, str]:
    path = _find(name, folder)
    if path is None:
        raise InputError(f"{folder} has no {name}, which the CronQuestions layout needs.")
    return {
        id: tidy(" ".join(filter(None, label))) or id for _, id, *label in _lines(path, report).rows() if id
    }


def _lines(path: Path, report: Report) -> pl.DataFrame:
    """Quotes mean nothing in these files: a label may start with one."""
    text = as_text(read_bytes(path), path, "utf_8", report)
    lines = grid((line.rstrip("\r\n").split("\t") for line in text), path)
    lines = lines.with_columns(pl.exclude("row").replace("", None))
    return lines.filter(pl.any_horizontal(pl.lit(False), pl.exclude("row").is_not_null()))


def _find(name: str, *folders: Path) -> Path | None:
    paths = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".gz"))
    return next((path for path in paths if path.is_file()), None)
