"""Edits the facts and the aliases of a model directory. Safe from any number of processes."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from app.errors import InputError
from app.tables.facts import Row
from app.tables.identity import LONGEST_NAME, fact_id, tidy
from app.tables.storage.cells import content_key, date_columns
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import Drafts, NewFact
from app.tables.storage.finding import siblings
from app.tables.storage.listing import Described, describe_stored, get_fact, row_of
from app.tables.storage.overlay import EditedFacts
from app.tables.storage.refusals import Conflict, Missing
from app.tables.storage.sheet import as_stated
from app.tables.storage.statements import START, Alias, Change, Statement, Teaching, says_the_same
from app.tables.storage.teaching import is_header
from app.tables.table import Type


class Added(NamedTuple):
    added: int  # how many were not there already
    facts: list[Described]  # one for each fact sent


def add_facts(directory: ModelDirectory, new: Sequence[NewFact], author: str | None = None) -> Added:
    """All or none. A fact that is there already is left as it is, so a batch can be sent twice."""
    with editing(directory) as facts:
        statements = Drafts(facts).additions(new)
        keys = [*map(content_key, statements)]
        distinct = dict(zip(keys, statements, strict=True))
        stems = Counter(map(_stem, distinct.values()))
        ids, changes = {}, []
        for key, statement in distinct.items():
            others = _siblings(facts, statement)
            if row := _twin(facts, statement, others) or _since_corrected(facts, fact_id(key), others):
                ids[key] = _id(facts, row)
                continue
            # The id of this content is taken if the source said the same, and was corrected.
            ids[key] = fact_id(secrets.randbits(64) if facts.row_with_id(fact_id(key)) else key)
            alone = not others and stems[_stem(statement)] == 1
            changes.append(Change(ids[key], None, statement._replace(alone=alone)))
        facts = _record(directory, changes, author)
    return Added(len(changes), [get_fact(facts, ids[key]) for key in keys])


def patch_fact(
    directory: ModelDirectory, id: str, changes: Mapping[str, Any], author: str | None = None
) -> Described:
    """Changes any of a row's names, dates and cells. An `end` closes a state; None reopens it."""
    with editing(directory) as facts:
        row = row_of(facts, id)
        id, before, after = _id(facts, row), _stated(facts, row), Drafts(facts).correction(row, changes)
        if after._replace(alone=before.alone) != before:
            others = [other for other in _siblings(facts, after) if other != row]
            if twin := _twin(facts, after, others):
                raise InputError(f"That would repeat the fact {_id(facts, twin)}. Remove {id} instead.")
            facts = _record(directory, [Change(id, before, after._replace(alone=not others))], author)
    return get_fact(facts, id)


def delete_fact(directory: ModelDirectory, id: str, author: str | None = None) -> Described:
    with editing(directory) as facts:
        row = row_of(facts, id)
        directory.journal.append([Change(_id(facts, row), _stated(facts, row), None)], author)
    return describe_stored(facts, row)


def teach(directory: ModelDirectory, name: str, alias: str, author: str | None = None) -> Alias:
    """Gives an entity, a table or a column another name. Teaching it twice changes nothing."""
    with editing(directory) as facts:
        teaching = Teaching(None, _alias(facts, name, alias))
        name, alias = teaching.alias
        if not (facts.entities_called(name) or is_header(facts, name)):
            raise InputError(f"No name, table or column is called {name!r}.")
        if len(set(teaching.key)) == 1:
            raise InputError(f"{alias!r} is its name already.")
        if teaching.key not in facts.ledger.taught:
            directory.journal.append([teaching], author)
    return facts.ledger.taught.get(teaching.key, teaching.alias)


def forget(directory: ModelDirectory, name: str, alias: str, author: str | None = None) -> Alias:
    with editing(directory) as facts:
        taught = facts.ledger.taught.get(Teaching(_alias(facts, name, alias), None).key)
        if taught is None:
            raise Missing(f"No edit taught {alias!r} as another name for {name!r}.")
        directory.journal.append([Teaching(taught, None)], author)
    return taught


def _alias(facts: EditedFacts, name: str, alias: str) -> Alias:
    if not 0 < len(tidy(alias)) <= LONGEST_NAME:
        raise InputError(f"An alias has 1 to {LONGEST_NAME} characters.")
    meant = facts.entities_meant(name)
    is_one_entity = len(meant) == 1 and not is_header(facts, name)
    return Alias(facts.entity_ids[meant[0]] if is_one_entity else tidy(name), tidy(alias))


def check_no_twin(facts: EditedFacts, statement: Statement, row: Row | None) -> None:
    """Only rows that edits made count: the source may have two that are alike."""
    made = set(facts.ledger.placed.values())
    others = [other for other in _siblings(facts, statement) if other != row and other in made]
    if twin := _twin(facts, statement, others):
        raise Conflict(f"That would repeat the fact {_id(facts, twin)}. Remove that first.")


@contextmanager
def editing(directory: ModelDirectory) -> Iterator[EditedFacts]:
    directory.migrate()
    with directory.locked():
        yield directory.editable_facts()


def _record(directory: ModelDirectory, changes: list[Change], author: str | None) -> EditedFacts:
    if changes:
        directory.journal.append(changes, author)
    return directory.editable_facts()


def _id(facts: EditedFacts, row: Row) -> str:
    return fact_id(facts.tables[row.table].keys.item(row.number))


def _stated(facts: EditedFacts, row: Row) -> Statement:
    statement = as_stated(facts, facts.ledger, row)
    return statement._replace(alone=_siblings(facts, statement) == [row])


def _stem(statement: Statement) -> tuple[object, ...]:
    names = (cell.id for cell in statement.cells.values() if cell.type == Type.NAME)
    return statement.table, *statement.times[START], *names


def _siblings(facts: EditedFacts, statement: Statement) -> list[Row]:
    table = facts.table_numbers.get(statement.table)
    if table is None or facts.tables[table].relation_id != statement.relation_id:
        return []
    return [Row(table, number) for number in siblings(facts, table, statement)]


def _twin(facts: EditedFacts, statement: Statement, among: list[Row]) -> Row | None:
    for row in among:
        dates = date_columns(facts.tables[row.table])
        if says_the_same(statement, as_stated(facts, facts.ledger, row), ignoring=dates):
            return row
    return None


def _since_corrected(facts: EditedFacts, id: str, others: list[Row]) -> Row | None:
    """The fact that this content once was, if an edit added it or it still has the same names and start."""
    row = facts.row_with_id(id)
    return row if row and (id in facts.ledger.added or row in others) else None
