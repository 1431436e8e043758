"""Lists, adds, corrects and removes the facts of a model directory. Safe from any number of processes."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from app.errors import InputError
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import Drafts, NewFact, check_order, entities_called, read_ends, read_field
from app.embeddings.graph import END_LAST, OBJECT, RELATION, START_FIRST, SUBJECT, Graph, Kind, interval_of
from app.tables.identity import fact_id, fact_key, name_key
from app.tables.storage.journal import Edit
from app.tables.time import ONGOING

Described = dict[str, Any]  # as `Graph.describe_fact` gives it, with `ongoing` and the entities' ids


class NoSuchFact(InputError):
    """An id that no current fact has."""


class Page(NamedTuple):
    total: int
    facts: list[Described]


class Added(NamedTuple):
    added: int  # how many were not there already
    facts: list[Described]  # one for each fact sent


def list_facts(
    graph: Graph,
    *,
    subject: str | None = None,
    relation: str | None = None,
    object: str | None = None,
    entity: str | None = None,
    at: str | None = None,
    offset: int = 0,
    limit: int = 100,
) -> Page:
    """`entity` may stand on either side. `at` keeps the facts known to have held during that date."""
    sides = ((subject, [SUBJECT]), (object, [OBJECT]), (entity, [SUBJECT, OBJECT]))
    wanted = [(entities_called(graph, name), columns) for name, columns in sides if name is not None]
    if wanted:
        edges = [graph.edges(number)[1] for number in wanted[0][0]]
        numbers = np.unique(np.concatenate([np.empty(0, np.int32), *edges]))
    else:
        numbers = graph.fact_numbers()
    if relation is not None:
        number = graph.relation_number(relation)
        wanted.append((() if number is None else (number,), [RELATION]))
    period = read_field(at, "at")
    if wanted or period:
        facts, keep = graph.facts(numbers), np.full(len(numbers), True)
        for allowed, columns in wanted:
            keep &= np.isin(facts[:, columns], allowed).any(axis=1)
        if period:
            keep &= (facts[:, START_FIRST] <= period.last) & (facts[:, END_LAST] >= period.first)
        numbers = numbers[keep]
    return Page(len(numbers), [_describe(graph, number) for number in numbers[offset:][:limit].tolist()])


def get_fact(graph: Graph, id: str) -> Described:
    return _describe(graph, _number(graph, id))


def add_facts(directory: ModelDirectory, facts: Sequence[NewFact]) -> Added:
    """All or none. A fact that is there already is left as it is, so a batch can be sent twice."""
    with directory.locked():
        graph = directory.graph()
        drafts = Drafts(graph)
        dates = [read_ends(fact, f"Fact {number}") for number, fact in enumerate(facts, 1)]
        drafts.settle_kinds(zip(facts, dates, strict=True))
        edits = [drafts.edit(fact, *ends) for fact, ends in zip(facts, dates, strict=True)]
        new = {}
        for edit in edits:
            if graph.fact_with_key(key := _key(edit)) is None:
                # The id of this content is taken if a fact that said the same has since been corrected.
                free = graph.fact_number(fact_id(key)) is None
                new[key] = edit._replace(fact_id=fact_id(key if free else secrets.randbits(64)))
        if new:
            directory.journal.append(list(new.values()))
            graph = directory.graph()
    numbers = [graph.fact_with_key(_key(edit)) for edit in edits]
    return Added(len(new), [_describe(graph, number) for number in numbers if number is not None])


def patch_fact(directory: ModelDirectory, id: str, changes: Mapping[str, str | None]) -> Described:
    """Changes any of subject, relation, object, start and end. An `end` closes a state; None reopens it."""
    if unknown := changes.keys() - {"subject", "relation", "object", "start", "end"}:
        raise InputError(
            f"A fact has no {min(unknown)!r}; it has a subject, relation, object, start and end."
        )
    with directory.locked():
        graph = directory.graph()
        number = _number(graph, id)
        old = _removal(graph, number)
        start, end = interval_of(graph.fact(number))
        kept: dict[str, Any] = {
            "subject": old.subject_id,
            "relation": old.relation_id,
            "object": old.object_id,
        }
        fact = NewFact(**{**kept, **changes})
        new_start, new_end = read_ends(fact, "The fact")
        if "end" not in changes and not (start == end and old.kind == Kind.EVENT and "start" in changes):
            new_end = end  # otherwise a point moves as a whole
        if "start" not in changes:
            new_start = start
        check_order(new_start, new_end, "The fact")
        drafts = Drafts(graph)
        drafts.settle_kinds([(fact, (new_start, new_end))])
        new = drafts.edit(fact, new_start, new_end)._replace(fact_id=id)
        twin = graph.fact_with_key(_key(new))
        if twin is None:
            directory.journal.append([old, new])
        elif twin != number:
            raise InputError(f"That would repeat the fact {graph.fact_id(twin)}. Remove {id} instead.")
        return get_fact(directory.graph(), id)


def delete_fact(directory: ModelDirectory, id: str) -> Described:
    with directory.locked():
        graph = directory.graph()
        number = _number(graph, id)
        directory.journal.append([_removal(graph, number)])
    return _describe(graph, number)


def _number(graph: Graph, id: str) -> int:
    if (number := graph.fact_number(id)) is None:
        raise NoSuchFact(f"There is no fact {id[:40]!r}.")
    return number


def _key(edit: Edit) -> int:
    return fact_key(map(name_key, (edit.subject_id, edit.relation_id, edit.object_id)), edit[-4:])


def _removal(graph: Graph, number: int) -> Edit:
    fact = graph.fact(number)
    subject, object_ = (
        (graph.entity_ids[fact[side]], graph.labels[fact[side]]) for side in (SUBJECT, OBJECT)
    )
    relation, (start, end) = graph.relations[fact[RELATION]], interval_of(fact)
    return Edit(
        graph.fact_id(number),
        False,
        *subject,
        relation.id,
        relation.label,
        relation.kind,
        *object_,
        *start,
        *end,
    )


def _describe(graph: Graph, number: int) -> Described:
    fact = graph.fact(number)
    return graph.describe_fact(number) | {
        "ongoing": interval_of(fact).end == ONGOING,
        "subject_id": graph.entity_ids[fact[SUBJECT]],
        "object_id": graph.entity_ids[fact[OBJECT]],
    }
