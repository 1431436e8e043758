"""A table whose rows keep all their cells."""

import re
from collections import defaultdict

import numpy as np

from app.tables.change_log import ended_by_next
from app.tables.identity import fold, tidy
from app.tables.importing.drafts import DraftColumn, DraftTable, column_named
from app.tables.importing.grid import Cells, Grid
from app.tables.importing.intervals import Stated, includes_end
from app.tables.importing.lists import find_lists
from app.tables.importing.logs import changing_thing, identities, is_succession, logs_events
from app.tables.importing.options import Options
from app.tables.importing.report import Report
from app.tables.importing.roles import says
from app.tables.importing.subjects import ranked_subjects, repeats
from app.tables.importing.timing import Timing
from app.tables.table import Kind, Table, Type

_NAME_PARTS = (r"(first|given|fore) ?names?|given|name first", r"(last|family|sur) ?name|name last")
_PEOPLE = r"employee|emp|staff|worker|person|member|patient|student|customer|client|user|player|author|tenant"


def wide_table(
    grid: Grid, columns: list[DraftColumn], timing: Timing, stated: Stated, options: Options, report: Report
) -> DraftTable:
    columns = _with_full_name(columns, report)
    for column in columns:
        if column.names_things and column.numbers is None:
            _keep_namesakes_apart(column, columns, grid, report)
            find_lists(column, only_sure=says(column.header, r"\w*place|address"))
    subjects = ranked_subjects(columns, grid.name, stated.filled(Kind.STATE) if timing.end else None)
    subjects.sort(key=lambda column: column in timing.parts)
    subject = column_named(options.subject, columns) or subjects[0]
    subjects.sort(key=lambda column: column is not subject)
    said = options.kind_of(grid.name, *(column.header for column in columns))
    kind = said or stated.kind("" if timing.end else grid.name)
    thing, succeeds = None, False
    if timing.start and not timing.end and said is not Kind.EVENT and not options.date:
        thing = changing_thing(subjects, grid.name, timing.start, stated, options)
        succeeds = not thing and not stated.has_spans and is_succession(timing.start, columns)
        if not said and logs_events(timing.start, stated):
            kind = Kind.EVENT
    kind = Kind.STATE if thing or succeeds else kind
    times = stated.filled(kind)
    if thing:
        subject, times = thing, ended_by_next(times, identities(thing))
    elif succeeds:
        times = ended_by_next(times, np.zeros(len(times), np.int32))
        report.mapping.append("  a succession: each row ends where the next starts")
    names = [column.cells.codes for column in columns if column.type is Type.NAME]
    day_counts = next((c.numbers for c in columns if c.type is Type.NUMBER and says(c.header, "days")), None)
    places = {column.place: number for number, column in enumerate(columns)}
    end = places[timing.end.place] if timing.end else None
    if end is not None and columns[end].times is None:  # only a time of day
        end = None
    table = Table(
        name=grid.name,
        kind=kind,
        columns=[],
        times=times,
        source_rows=grid.rows,
        keys=np.empty(0, np.uint64),
        subject=columns.index(subject),
        start_column=places[timing.start.place] if timing.start else None,
        end_column=end,
        end_included=not thing and includes_end(times, names[:6], day_counts),
        is_change_log=bool(thing),
        about=". ".join(dict.fromkeys(filter(None, map(tidy, grid.about)))),
    )
    return DraftTable(table, columns, report.place)


def _with_full_name(columns: list[DraftColumn], report: Report) -> list[DraftColumn]:
    first, last = (next((c for c in columns if re.fullmatch(part, c.words)), None) for part in _NAME_PARTS)
    if not first or not last or any(column.words in ("name", "full name") for column in columns):
        return columns
    cells = Cells.joined([first.cells, last.cells], lambda *parts: " ".join(filter(None, parts)))
    report.mapping.append(f"  {first} and {last} also make the column 'Name'")
    return [*columns, DraftColumn("Name", 0, cells)]


def _keep_namesakes_apart(
    column: DraftColumn, columns: list[DraftColumn], grid: Grid, report: Report
) -> None:
    has_births = any(other.role == "birth" for other in columns)
    ids = next((other for other in columns if _identifies(other, column, has_births)), None)
    if ids is None:
        return
    pairs = Cells.joined([column.cells, ids.cells], lambda name, id: name and id and f"{fold(name)}\0{id}")
    bearers = defaultdict(list)
    for name, id in (pair.rsplit("\0", 1) for pair in pairs.spellings):
        bearers[name].append(id)
    shared = {name for name, found in bearers.items() if len(found) > 1}
    # Where most names have several ids, the ids are those of rows.
    are_few = len(shared) <= max(len(bearers) / 2, 1)
    if shared and are_few and len(pairs.spellings) < 1.2 * len(ids.cells.spellings):
        column.ids = Cells.joined(
            [column.cells, ids.cells],
            lambda name, id: f"{tidy(name)} ({id})" if id and fold(name) in shared else None,
        )
        found = column.ids.filled
        report.add(f"Namesakes, kept apart by {ids}", grid.rows[found], column.ids.texts(found))


def _identifies(ids: DraftColumn, names: DraftColumn, has_births: bool) -> bool:
    """A bare "ID" is that of a row, unless it comes back or the rows are people."""
    if names.words == f"{ids.words} label":
        return True
    stem = ids.words.rpartition(" ")[0]
    is_personal = bool(re.fullmatch(_PEOPLE, stem))
    if not (ids.words.split()[-1:] == ["id"] or (is_personal and ids.role in ("id", "ordinal"))):
        return False
    if stem and names.words in (stem, f"{stem} name", f"{stem} label"):
        return True
    return names.words in ("name", "full name") and (
        is_personal or (not stem and (has_births or repeats(ids)))
    )
