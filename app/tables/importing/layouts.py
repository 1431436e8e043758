"""The published layouts of CronQuestions and MultiTQ."""

from dataclasses import replace
from pathlib import Path

from app.errors import InputError
from app.tables.identity import tidy
from app.tables.importing.dates import read_times
from app.tables.importing.drafts import DraftColumn, DraftTable
from app.tables.importing.files import as_text, read_bytes
from app.tables.importing.frames import grid_of_rows
from app.tables.importing.grid import Grid
from app.tables.importing.intervals import stated_intervals
from app.tables.importing.options import Options
from app.tables.importing.report import Report
from app.tables.importing.spans import Style
from app.tables.importing.timing import Timing
from app.tables.importing.triples import ROLES, Triple, relation_tables


def facts_file(folder: Path) -> Path | None:
    return _find("full.txt", *(folder / sub for sub in ("", "kg", "data/wikidata_big/kg", "wikidata_big/kg")))


def read_folder(folder: Path, options: Options, report: Report) -> tuple[list[DraftTable], dict[str, str]]:
    """Its tables, and the labels of its entities by id, with or without facts."""
    path = facts_file(folder)
    if path is None:
        raise InputError(f"{folder} has no kg/full.txt. Give a table, or a CronQuestions or MultiTQ folder.")
    grid = _lines(path, report)
    if len(grid.columns) not in (4, 5):
        raise InputError(f"{path} has {len(grid.columns)} columns; MultiTQ has 4 and CronQuestions 5.")
    headed = zip((*ROLES, "start", "end"), grid.columns, strict=False)
    columns = [DraftColumn(header, place, cells) for place, (header, cells) in enumerate(headed, 1)]
    entities: dict[str, str] = {}
    if len(columns) == 4:
        report.mapping.append(f"{path}: MultiTQ layout (subject, relation, object, day)")
        for column in columns[:3]:
            column.ids = column.cells = column.cells.respelled(lambda name: _unquoted(name).replace("_", " "))
    else:
        report.mapping.append(
            f"{path}: CronQuestions layout (subject, relation, object, first year, last year)"
        )
        entities = _labels(path.parent, "wd_id2entity_text.txt", report)
        relations = _labels(path.parent, "wd_id2relation_text.txt", report)
        for column, labels in zip(columns, (entities, relations, entities), strict=False):
            column.ids = column.cells
            column.cells = replace(column.ids, spellings=[labels.get(id, id) for id in column.ids.spellings])
    for column in columns[3:]:
        read_times(column, Style(), grid.rows, report)
    timing = Timing(columns[3], is_date=True) if len(columns) == 4 else Timing(columns[3], columns[4])
    stated = stated_intervals(timing, grid.rows, report)
    return relation_tables(grid, columns, Triple(*columns[:3]), timing, stated, options, report), entities


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name[0] == name[-1] == '"' and '""' in name else name


def _labels(folder: Path, name: str, report: Report) -> dict[str, str]:
    path = _find(name, folder)
    if path is None:
        raise InputError(f"{folder} has no {name}, which the CronQuestions layout needs.")
    return {id: tidy(" ".join(label)) or id for id, *label in _lines(path, report).texts(slice(None)) if id}


def _lines(path: Path, report: Report) -> Grid:
    """Quotes mean nothing in these files: a label may start with one."""
    text = as_text(read_bytes(path), path, "utf_8", report)
    grid = grid_of_rows((line.rstrip("\r\n").split("\t") for line in text), path)
    return grid.take(grid.filled)


def _find(name: str, *folders: Path) -> Path | None:
    paths = (folder / f"{name}{suffix}" for folder in folders for suffix in ("", ".gz"))
    return next((path for path in paths if path.is_file()), None)
