"""A fact as a user sends it, checked and turned into an edit."""

from collections.abc import Iterable
from typing import NamedTuple

from app.errors import InputError
from app.tables.date_cells import interval_from, read_cell
from app.embeddings.graph import Graph, Kind
from app.tables.identity import LONGEST_NAME, fold, tidy
from app.tables.storage.journal import Edit
from app.tables.kinds import infer_kind
from app.tables.time import ONGOING, Period


class NewFact(NamedTuple):
    """Names are ids or labels, and an unknown one is new. Dates are read like a table's cells."""

    subject: str
    relation: str
    object: str
    start: str | None = None
    end: str | None = None
    kind: Kind | None = None  # of a new relation; inferred if unsaid


class Drafts:
    """Turns facts into edits, giving each new name one spelling and each new relation one kind."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._new_names: dict[str, str] = {}
        self._relations: dict[str, tuple[str, str, Kind]] = {}

    def settle_kinds(self, facts: Iterable[tuple[NewFact, tuple[Period | None, Period | None]]]) -> None:
        by_relation: dict[str, list] = {}
        for fact, ends in facts:
            by_relation.setdefault(fold(_name(fact.relation, "relation")), []).append((fact, ends))
        for folded, group in by_relation.items():
            label = tidy(group[0][0].relation)
            said = {Kind(fact.kind) for fact, _ in group if fact.kind}
            if (number := self._graph.relation_number(group[0][0].relation)) is not None:
                known = self._graph.relations[number]
                id, label, kind = known.id, known.label, known.kind
            else:
                dated = [(start, end) for _, (start, end) in group if start and start.dated]
                points, empty = sum(start == end for start, end in dated), sum(not end for _, end in dated)
                id, kind = (
                    label,
                    min(said, default=infer_kind(label, points, len(dated) - points - empty, empty)),
                )
            if said - {kind}:
                raise InputError(f"The relation {label!r} is of the kind {kind}, and cannot have another.")
            self._relations[folded] = id, label, kind

    def edit(self, fact: NewFact, start: Period | None, end: Period | None) -> Edit:
        relation = self._relations[fold(fact.relation)]
        start, end = interval_from(start, end, relation[2])
        subject, object_ = self._entity(fact.subject, "subject"), self._entity(fact.object, "object")
        return Edit("", True, *subject, *relation, *object_, *start, *end)

    def _entity(self, name: str, role: str) -> tuple[str, str]:
        found = entities_called(self._graph, _name(name, role))
        ids = [self._graph.entity_ids[number] for number in found]
        if len(found) > 1:
            raise InputError(
                f"Several entities are called {name!r}. Give one of their ids: {', '.join(ids[:20])}."
            )
        if found:
            return ids[0], self._graph.labels[found[0]]
        spelling = self._new_names.setdefault(fold(name), tidy(name))
        return spelling, spelling


def _name(name: str | None, role: str) -> str:
    if name is None or len(name) > LONGEST_NAME or not tidy(name):
        raise InputError(f"A fact's {role} needs a name of 1 to {LONGEST_NAME} characters.")
    if any("\ud800" <= character <= "\udfff" for character in name):
        raise InputError(f"The {role} {name!r} is not valid Unicode.")
    return name


def entities_called(graph: Graph, name: str) -> tuple[int, ...]:
    number = graph.entity_number(name)
    return graph.entities_labelled(name) if number is None else (number,)


def read_field(text: str | None, field: str) -> Period | None:
    try:
        return read_cell(text or "")
    except ValueError as error:
        raise InputError(f"{field}: {error}. Write a date like 2009, 2009-01 or 2009-01-20.") from error


def read_ends(fact: NewFact, which: str) -> tuple[Period | None, Period | None]:
    start, end = read_field(fact.start, f"{which}, start"), read_field(fact.end, f"{which}, end")
    if start == ONGOING:
        raise InputError(f"{which}, start: {fact.start!r} is not a date.")
    check_order(start, end, which)
    return start, end


def check_order(start: Period | None, end: Period | None, which: str) -> None:
    if start and end and start.first > end.last:
        raise InputError(f"{which} would end ({end.iso()}) before it starts ({start.iso()}).")
