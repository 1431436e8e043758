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
from app.tables.importing.options import Options
from app.tables.importing.report import Report
from app.tables.importing.roles import says
from app.tables.importing.timing import Timing
from app.tables.table import Kind, Table, Type
from app.tables.time import DAY, START_FIRST, START_LAST

CHANGES = r"effective|as of|valid|changed?"
_NAME_PARTS = (r"(first|given|fore) ?name", r"(last|family|sur) ?name")
_PEOPLE = r"employee|emp|staff|worker|person|member|patient|student|customer|client|user|player|author|tenant"
_OFFICES = r"ceo|president|chair\w*|mayor|governor|minister|leader|head|coach|manager|director|owner|holder"
_SETTINGS = r"price|plan|rate|tier|salary|new \w+"


def wide_table(
    grid: Grid, columns: list[DraftColumn], timing: Timing, stated: Stated, options: Options, report: Report
) -> DraftTable:
    columns = _with_full_name(columns, report)
    for column in columns:
        if column.names_things and column.numbers is None:
            _keep_namesakes_apart(column, columns, grid, report)
            find_lists(column)
    subject = column_named(options.subject, columns) or _subject(columns)
    said = options.kind_of(grid.name, *(column.header for column in columns))
    kind = said or stated.kind("" if timing.end else grid.name)
    thing = None
    if timing.start and not timing.end and said is not Kind.EVENT and not options.date:
        thing = _changing_thing(subject, columns, timing.start, stated, said)
        if not thing and not said and _logs_events(timing.start, stated):
            kind = Kind.EVENT
    kind = Kind.STATE if thing else kind
    times = stated.filled(kind)
    if thing:
        subject, times = thing, ended_by_next(times, _identities(thing))
    elif timing.start and not timing.end and kind is Kind.STATE and _is_succession(timing.start, columns):
        times = ended_by_next(times, np.zeros(len(times), np.int32))
        report.mapping.append("  a succession: each row ends where the next starts")
    names = [column.cells.codes for column in columns if column.type is Type.NAME]
    places = {column.place: number for number, column in enumerate(columns)}
    table = Table(
        name=grid.name,
        kind=kind,
        columns=[],
        times=times,
        source_rows=grid.rows,
        keys=np.empty(0, np.uint64),
        subject=columns.index(subject),
        start_column=places[timing.start.place] if timing.start else None,
        end_column=places[timing.end.place]
        if timing.end and columns[places[timing.end.place]].times is not None
        else None,
        end_included=not thing and includes_end(times, names[:6]),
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


def _subject(columns: list[DraftColumn]) -> DraftColumn:
    def fitness(column: DraftColumn) -> tuple[bool, ...]:
        return (
            column.type not in (Type.NUMBER, Type.TIME),
            column.names_things and not any(c.words == f"{column.words} label" for c in columns),
            bool(column.cells.filled.mean() > 0.7),
            column.place == 0,
            column.role == "name"
            or (column.words.endswith(" name") and not says(column.header, "last|first")),
            column.numbers is None,
            len(column.cells.spellings) > min(3, len(column.cells.codes) // 4),
        )

    return max(columns, key=fitness)


def _keep_namesakes_apart(
    column: DraftColumn, columns: list[DraftColumn], grid: Grid, report: Report
) -> None:
    ids = next((other for other in columns if _identifies(other, column)), None)
    if ids is None:
        return
    pairs = Cells.joined([column.cells, ids.cells], lambda name, id: name and id and f"{fold(name)}\0{id}")
    bearers = defaultdict(list)
    for name, id in (pair.rsplit("\0", 1) for pair in pairs.spellings):
        bearers[name].append(id)
    shared = {name for name, found in bearers.items() if len(found) > 1}
    # Where most names have several ids, the ids are those of rows.
    if (
        shared
        and (len(shared) <= max(len(bearers) / 2, 1))
        and len(pairs.spellings) < 1.2 * len(ids.cells.spellings)
    ):
        column.ids = Cells.joined(
            [column.cells, ids.cells],
            lambda name, id: f"{tidy(name)} ({id})" if id and fold(name) in shared else None,
        )
        report.add(
            f"Namesakes, kept apart by {ids}",
            grid.rows[column.ids.filled],
            column.ids.texts(column.ids.filled),
        )


def _identifies(ids: DraftColumn, names: DraftColumn) -> bool:
    if names.words == f"{ids.words} label":
        return True
    stem = ids.words.rpartition(" ")[0]
    is_personal = bool(re.fullmatch(_PEOPLE, stem))
    if not (ids.words.split()[-1:] == ["id"] or (is_personal and ids.role in ("id", "ordinal"))):
        return False
    if stem and names.words in (stem, f"{stem} name", f"{stem} label"):
        return True
    repeats = len(ids.cells.spellings) < ids.cells.filled.sum()
    return names.words in ("name", "full name") and (is_personal or (not stem and repeats))


def _identities(column: DraftColumn) -> np.ndarray:
    parts = [column.cells, *([column.ids] if column.ids else [])]
    return Cells.joined(parts, lambda name, id="": id or fold(name)).codes


def _changing_thing(
    subject: DraftColumn, columns: list[DraftColumn], start: DraftColumn, stated: Stated, said: Kind | None
) -> DraftColumn | None:
    """The column of the things whose next row ends their last, if the table is a change log."""
    if (stated.times[:, :2] != stated.times[:, 2:]).any() or subject.type is not Type.NAME:
        return None
    headers = " ".join(column.words for column in columns)
    is_setting = any(re.fullmatch(rf"(\w+ )?(?:{_SETTINGS})", column.words) for column in columns)
    is_setting &= start.words in ("date", "timestamp") and not re.search(
        r"\b(qty|quantity|order|invoice|buyer|sold)\b", headers
    )
    is_stated = says(start.header, CHANGES) or said is Kind.STATE
    if not (is_stated or is_setting or (start.role == "start" and not _logs_events(start, stated))):
        return None
    ids = [column for column in columns if column.role == "id" and column.place < subject.place]
    candidates = [subject, *ids]
    if says(subject.header, _OFFICES):
        candidates = [column for column in columns if column.names_things and column is not subject][
            :1
        ] + candidates
    for column in candidates:
        things = _identities(column)
        moments = len(np.unique(np.c_[things, stated.times[:, START_FIRST]], axis=0))
        if len(np.unique(things)) < moments >= (0.8 if is_stated else 1) * len(things):
            return column
    return subject if says(start.header, CHANGES) else None


def _logs_events(start: DraftColumn, stated: Stated) -> bool:
    """A start to the second, with no end column, is that of a job or a visit."""
    is_timed = np.median(stated.times[:, START_LAST] - stated.times[:, START_FIRST]) < DAY - 1
    return bool(is_timed) and not says(start.header, rf"{CHANGES}|since|from")


def _is_succession(start: DraftColumn, columns: list[DraftColumn]) -> bool:
    """The holders of one office, so that no column says which office."""
    has_seats = any(
        says(c.header, "office|position|role|title|state|district") for c in columns if c is not start
    )
    is_distinct = len(start.cells.spellings) == len(start.cells.codes)
    return says(start.header, r"(took|assumed) office|inaugurat\w+") and is_distinct and not has_seats
