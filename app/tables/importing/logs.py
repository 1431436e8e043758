"""What a table with a start and no end is: a log of changes, a log of events, or a succession."""

import re

import numpy as np

from app.tables.identity import fold
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.grid import Cells
from app.tables.importing.intervals import Stated
from app.tables.importing.roles import says
from app.tables.importing.subjects import determines, holds_codes, is_incidental, repeats
from app.tables.table import Kind, Type
from app.tables.time import DAY, START_FIRST, START_LAST

CHANGES = r"effective|eff|w ?e ?f|as of|valid|changed?"
_OFFICES = r"ceo|president|chair\w*|mayor|governor|minister|leader|head|coach|manager|director|owner|holder"
_SETTINGS = r"(\w+ )?(price|plan|rate|tier|salary|new \w+)"


def identities(column: DraftColumn) -> np.ndarray:
    parts = [column.cells, *([column.ids] if column.ids else [])]
    return Cells.joined(parts, lambda name, id="": id or fold(name)).codes


def changing_thing(
    subjects: list[DraftColumn], table: str, start: DraftColumn, stated: Stated, said: Kind | None
) -> DraftColumn | None:
    """The column of the things whose next row ends their last. `subjects` are all the columns, best first."""
    subject, names = subjects[0], [column for column in subjects if column.type is Type.NAME]
    if (stated.times[:, :2] != stated.times[:, 2:]).any() or subject.type is not Type.NAME:
        return None
    is_stated = says(start.header, CHANGES) or says(table, "changes?|progression") or said is Kind.STATE
    is_start = start.role == "start" and not logs_events(start, stated)
    if not (is_stated or is_start or _logs_settings(subjects, start)):
        return None
    ids = [column for column in names if column.role == "id" and column.place < subject.place]
    others = [c for c in names[1:] if c.names_things and not is_incidental(c)]
    candidates = [subject, *ids]
    if says(subject.header, _OFFICES):
        candidates = others[:1] + candidates
    elif is_stated and not repeats(subject) and holds_codes(subject):  # each change has its number
        candidates += others[:1]
    for column in candidates:
        things = identities(column)
        moments = len(np.unique(np.c_[things, stated.times[:, START_FIRST]], axis=0))
        if len(np.unique(things)) < moments >= (0.8 if is_stated else 1) * len(things):
            return column
    return subject if says(start.header, CHANGES) else None


def _logs_settings(subjects: list[DraftColumn], start: DraftColumn) -> bool:
    """A date and a price, with nothing to show a sale: no quantity, and no second party."""
    subject, *rest = subjects
    settings = [column for column in subjects if re.fullmatch(_SETTINGS, column.words)]
    if not settings or start.words not in ("date", "timestamp"):
        return False
    has_second_party = all(column.type is Type.NUMBER for column in settings) and any(
        c.names_things and repeats(c) and not is_incidental(c) and not determines(subject, c) for c in rest
    )
    return not has_second_party and not any(
        says(c.header, "qty|quantity|order|invoice|buyer|sold") for c in subjects
    )


def logs_events(start: DraftColumn, stated: Stated) -> bool:
    """A start to the second, with no end column, is that of a job or a visit."""
    is_timed = np.median(stated.times[:, START_LAST] - stated.times[:, START_FIRST]) < DAY - 1
    return bool(is_timed) and not says(start.header, rf"{CHANGES}|since|from")


def is_succession(start: DraftColumn, columns: list[DraftColumn]) -> bool:
    """The holders of one office, so that no column says which office."""
    has_seats = any(
        says(c.header, "office|position|role|title|state|district") for c in columns if c is not start
    )
    is_distinct = len(start.cells.spellings) == len(start.cells.codes)
    return says(start.header, r"(took|assumed) office|inaugurat\w+") and is_distinct and not has_seats
