"""What a table with a start and no end is: a log of changes, a log of events, or a succession."""

import re

import numpy as np

from app.tables.identity import fold
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.grid import Cells
from app.tables.importing.intervals import Stated
from app.tables.importing.options import Options
from app.tables.importing.roles import says
from app.tables.importing.subjects import determines, holds_codes, is_incidental, ranked_subjects, repeats
from app.tables.table import Ints, Kind, Type
from app.tables.time import DAY, START_FIRST, START_LAST

CHANGES = r"effective|eff|w ?e ?f|as of|valid|changed?"
_SOLE_OFFICES = r"ceo|president|chair\w*|mayor|governor"
_OFFICES = rf"{_SOLE_OFFICES}|minister|leader|head|coach|manager|director|owner|holder"
_SETTINGS = r"(\w+ )?(price|plan|rate|tier|salary|new \w+)"


def identities(column: DraftColumn) -> Ints:
    parts = [column.cells, *([column.ids] if column.ids else [])]
    return Cells.joined(parts, lambda name, id="": id or fold(name)).codes


def changing_thing(
    subjects: list[DraftColumn], table: str, start: DraftColumn, stated: Stated, options: Options
) -> DraftColumn | None:
    """The column of the things whose next row ends their last. `subjects` are all the columns, best first."""
    said = options.kind_of(table, *(column.header for column in subjects))
    subject, names = subjects[0], [column for column in subjects if column.type is Type.NAME]
    if stated.has_spans or subject.type is not Type.NAME:
        return None
    is_stated = says(start.header, CHANGES) or says(table, "changes?|progression") or said is Kind.STATE
    is_start = start.role == "start" and not logs_events(start, stated)
    if not (is_stated or is_start or _logs_settings(subjects, start)):
        return None
    ids = [column for column in names if column.role == "id" and column.place < subject.place]
    others = [c for c in names[1:] if c.names_things and not is_incidental(c)]
    candidates = [subject, *ids]
    # A log is often named after what changes, and the thing itself then stands before that.
    plain = ranked_subjects(sorted(subjects, key=lambda column: column.place), "", None)[0]
    if plain.place < subject.place and not options.subject:
        candidates.insert(0, plain)
    if says(subject.header, _OFFICES):
        candidates = others[:1] + candidates
    elif is_stated and not repeats(subject) and holds_codes(subject):  # each change has its number
        candidates += others[:1]
    for column in candidates:
        things = identities(column)
        moments = len(np.unique(np.c_[things, stated.times[:, START_FIRST]], axis=0))
        comes_back = len(np.unique(things)) < moments
        if comes_back and moments >= (0.8 if is_stated else 1) * len(things):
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
    """The holders of one office or the values of one setting, so that no column says which."""
    names = [column for column in columns if column.names_things]
    if repeats(start) or not start.cells.filled.all():
        return False
    if says(start.header, r"(took|assumed) office|inaugurat\w+"):
        seats = "office|position|role|title|state|district"
        return not any(says(column.header, seats) for column in columns if column is not start)
    if len(names) == 1 and re.fullmatch(_SOLE_OFFICES, names[0].words):
        return start.role == "start"
    return says(start.header, CHANGES) and all(c.type is not Type.NAME for c in columns)
