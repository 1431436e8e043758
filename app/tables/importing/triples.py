"""A file of subjects, relations and objects, as one table for each relation."""

import re
from dataclasses import dataclass, replace

import numpy as np

from app.errors import InputError
from app.tables.change_log import ended_by_next
from app.tables.identity import fold, tidy
from app.tables.importing.drafts import DraftColumn, DraftTable, asking, column_named
from app.tables.importing.entities import usual_spellings
from app.tables.importing.grid import Cells, Grid
from app.tables.importing.intervals import Stated, includes_end
from app.tables.importing.lists import find_lists
from app.tables.importing.logs import CHANGES
from app.tables.importing.options import Options
from app.tables.importing.report import Report
from app.tables.importing.roles import says
from app.tables.importing.timing import Timing
from app.tables.table import Kind, Table, Type

_VERB = re.compile(r"^[a-z]|_|^[A-Z]{4,}$|(?i:ed| (?:of|at|for|to|in|by|with|on|from))$")
ROLES = ("subject", "relation", "object")


@dataclass
class Triple:
    subject: DraftColumn
    relation: DraftColumn
    object: DraftColumn


def find_triple(columns: list[DraftColumn], options: Options) -> Triple | None:
    """From the user's flags, else from the headers and cells."""

    def headed(role: str) -> DraftColumn | None:
        return next((column for column in columns if column.role == role), None)

    given = [column for name in options.objects if (column := column_named(name, columns))]
    subject, relation = (column_named(name, columns) for name in (options.subject, options.relation))
    names = [column for column in columns if column.names_things and column.words != "kind"]
    chosen = headed("relation")
    if chosen and not (headed("subject") or headed("object") or given or _joins_names(chosen, columns)):
        chosen = None
    chosen = relation or chosen
    if not chosen and headed("object") and len(names) == 3:
        # Elsewhere a property is a house, and a type is one more thing to know about the subject.
        chosen = next((column for column in names if column.words in ("property", "type", "label")), None)
    if not chosen and len(names) == 3 and not given and not subject and _reads_as_triple(names):
        chosen = names[1]
    if not chosen:
        return None
    free = [column for column in names if column not in (chosen, subject, *given)]
    first_free = next((column for column in free if column.role != "object"), None)
    subject = subject or headed("subject") or first_free
    objects = given or [c for c in columns if c.role == "object"][:1] or [c for c in free if c is not subject]
    if subject and len(objects) == 1 and len({subject, chosen, objects[0]}) == 3:
        return Triple(subject, chosen, objects[0])
    if relation:
        raise asking(
            "A table with a relation column has one subject and one object", "--subject and --object", columns
        )
    return None


def _joins_names(relation: DraftColumn, columns: list[DraftColumn]) -> bool:
    """Nouns make it one more column. So do amounts beside an "action", which are totalled over all rows."""
    is_ledger = relation.words == "action" and any(column.type is Type.NUMBER for column in columns)
    return relation.cells.share(_VERB.search) > 0.5 and not is_ledger


def _reads_as_triple(names: list[DraftColumn]) -> bool:
    """Three columns are subject, relation and object if the middle one holds phrases ("works at")."""
    lower = [column.cells.share(lambda text: text[0].islower()) for column in names]
    phrases = names[1].cells.share(lambda text: " " in text or "_" in text or text.endswith("ed"))
    verbs = lower[1] > 0.5 and max(lower[0], lower[2]) < 0.5 and phrases > 0.5
    is_noun = says(names[1].header, "role|title|job|position|result|status|outcome|type|category|notes?")
    is_whole = all(column.cells.filled.mean() > 0.8 for column in names)
    are_adjacent = names[2].place == names[0].place + 2
    return not names[1].header or (verbs and is_whole and not is_noun and are_adjacent)


def relation_tables(
    grid: Grid,
    columns: list[DraftColumn],
    triple: Triple,
    timing: Timing,
    stated: Stated,
    options: Options,
    report: Report,
) -> list[DraftTable]:
    parts = dict(zip(ROLES, (triple.subject, triple.relation, triple.object), strict=True))
    used = {column.place for column in (*parts.values(), timing.start, timing.end, *timing.parts) if column}
    kinds = None
    for column in columns:
        if column.words in (f"{role} id" for role in ROLES) and column.place not in used:
            parts[column.words.split()[0]].ids = column.cells
        elif column.words == "kind" and column.cells.share(lambda text: fold(text) in tuple(Kind)) == 1:
            kinds = column.cells
        elif column.role != "precision":
            continue
        used.add(column.place)
    further = [column for column in columns if column.place not in used]
    for role, column in parts.items():
        if column.ids:  # a row may give the id alone
            column.cells = Cells.joined([column.cells, column.ids], lambda name, id: name or id)
        elif role != "relation":
            find_lists(column, only_sure=True)
    whole = np.all([column.cells.filled for column in parts.values()], axis=0)
    report.add("No subject, relation or object, left out", grid.rows[~whole], grid.lines(~whole))
    ids, labels = _relations(triple.relation)
    pair = [
        replace(parts[role], header=role, type=Type.NAME, numbers=None, times=None, unit=None)
        for role in ("subject", "object")
    ]
    is_log = bool(timing.start and not timing.end and not options.date and says(timing.start.header, CHANGES))
    order = np.flatnonzero(whole)[ids.codes[whole].argsort(kind="stable")]
    stretches = np.split(order, np.bincount(ids.codes[whole], minlength=len(ids.spellings)).cumsum())
    drafts = []
    for id, rows in sorted(zip(ids.spellings, stretches, strict=False), key=lambda pair: pair[0]):
        if not len(rows):
            continue
        own = stated.take(rows)
        kind = options.kind_of(id, labels[id]) or _said_kind(kinds, rows, labels[id]) or own.kind(labels[id])
        kept = [column.take(rows) for column in (*pair, *further)]
        kept[2:] = [column for column in kept[2:] if column.cells.spellings]
        times, changes = own.filled(kind), is_log and kind is Kind.STATE
        table = Table(
            name=labels[id],
            kind=kind,
            columns=[],
            times=ended_by_next(times, kept[0].cells.codes) if changes else times,
            source_rows=grid.rows[rows],
            keys=np.empty(0, np.uint64),
            end_included=includes_end(times, [column.cells.codes for column in kept[:2]]),
            is_change_log=changes,
            relation_id=id,
        )
        drafts.append(DraftTable(table, kept, report.place, times))
    return drafts


def _relations(column: DraftColumn) -> tuple[Cells, dict[str, str]]:
    """Each row's relation id, and the label of each id."""
    usual = usual_spellings(dict(zip(column.cells.spellings, column.cells.counts, strict=True)))
    names = column.cells.respelled(lambda text: usual[fold(text)])
    if column.ids is None:
        return names, {name: name for name in names.spellings}
    labels: dict[str, str] = {}

    def identified(name: str, id: str) -> str:
        labels.setdefault(id or tidy(name), tidy(name))
        return id or tidy(name)

    return Cells.joined([column.cells, column.ids], identified), labels


def _said_kind(kinds: Cells | None, rows: np.ndarray, label: str) -> Kind | None:
    said = {fold(text) for text in kinds.take(rows).spellings} if kinds else set()
    if len(said) > 1 or not said <= set(Kind):
        raise InputError(f"The relation {label!r} needs one kind in every row: state or event.")
    return Kind(said.pop()) if said else None
