"""A table's rows, and the conditions on their own cells."""

from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from app.algebra.arrays import Array, among, where
from app.algebra.cells import numbers_of
from app.algebra.clause import Clause
from app.algebra.fields import COMPARE, END, LENGTH, OWN_TIME, Comparison
from app.algebra.habits import has_imperatives, lists_holding, mirror_rows, titles
from app.algebra.lengths import Length, by_the_calendar
from app.algebra.phrasing import COMPARISONS, listed, number_text
from app.algebra.program import Rows, Run, Step
from app.algebra.selection import Selection
from app.algebra.spans import unknown
from app.algebra.verbs import verb_of
from app.errors import InputError
from app.tables.facts import link_of
from app.tables.table import BLANK, Kind, Type

_ROWS_A_LOOKUP = 200  # that can be read in the time that the index takes to find one name


@dataclass(frozen=True)
class AllRows(Rows):
    """Every row of a table. With `mutual`, each triple is also read from its object to its subject."""

    table: str
    mutual: bool = False

    def run(self, run: Run) -> Selection:
        whole = self.unread(run)
        return _both_ways(whole, whole.rows, whole.rows) if self.mutual else whole

    def unread(self, run: Run) -> Selection:
        """The table one way round, at no cost."""
        if (number := run.facts.table_numbers.get(self.table)) is None:
            near = get_close_matches(self.table, run.facts.table_numbers, n=5, cutoff=0)
            raise InputError(f"There is no table “{self.table}”; the nearest are {', '.join(near)}.")
        if self.mutual and run.facts.tables[number].relation_id is None:
            raise InputError(f"“{self.table}” is not a table of triples, so it cannot be mutual.")
        return Selection(run, number, run.facts.tables[number].rows)

    def clause(self, run: Run) -> Clause:
        whole = self.unread(run)
        if (table := whole.source).relation_id is None:
            return Clause(table, titles(run.facts)[whole.table])
        return Clause(table, verb=verb_of(table.name, table.kind is Kind.EVENT, has_imperatives(run.facts)))


def _both_ways(whole: Selection, straight: Array, turned: Array) -> Selection:
    if len(straight) and len(turned) and (twins := mirror_rows(whole.source)) is not None:
        turned = turned[~among(twins[turned], straight)]  # some tables already have each fact both ways
    both = Selection(whole.run, whole.table, np.concatenate([straight, turned]))
    both.turned = np.arange(len(both)) >= len(straight)
    return both


def holding(run: Run, rows: Rows, column: str, entities: Collection[int], negated: bool = False) -> Selection:
    """The rows with one of `entities` in `column`, alone or in a list. A whole table is read by its index."""
    whole = rows.unread(run) if isinstance(rows, AllRows) and not negated else None
    if (
        whole is not None
        and len(whole) < _ROWS_A_LOOKUP * (len(entities) - 1)
        and rows == AllRows(whole.source.name)
    ):
        whole = None
    run.spend(len(entities))
    selection = run.rows(rows) if whole is None else whole
    number = selection.column_number(column)
    if not selection.source.columns[number].holds_entities:
        raise InputError(f"“{column}” of “{selection.source.name}” holds no names.")
    if whole is None:
        if run.facts.members:
            lists = lists_holding(run.facts)
            entities = {*entities, *(each for entity in entities for each in lists.get(entity, ()))}
        matches = among(selection.cells(column), entities)
        return selection.take(where(~matches if negated else matches))
    found = run.neighbourhood.rows(entities, link_of(whole.table, number))
    if isinstance(rows, AllRows) and rows.mutual:
        turned = found if number > 1 else run.neighbourhood.rows(entities, link_of(whole.table, 1 - number))
        return _both_ways(whole, found, turned)
    return Selection(run, whole.table, found)


@dataclass(frozen=True)
class Where(Step):
    """The rows with one of these entity ids in a column. `label` is how to say a class of many names."""

    column: str
    names: tuple[str, ...]
    negated: bool = False
    label: str = ""

    def run(self, run: Run) -> Selection:
        return holding(run, self.rows, self.column, self._entities(run), self.negated)

    def _entities(self, run: Run) -> list[int]:
        entities = list(map(run.facts.entity_number, self.names))
        if None in entities:
            raise InputError(f"No entity has the id “{self.names[entities.index(None)]}”.")
        return entities  # type: ignore[return-value]

    def named(self) -> dict[str, tuple[str, ...]]:
        return self.rows.named() if self.negated else {**self.rows.named(), self.column: self.names}

    def clause(self, run: Run) -> Clause:
        labels = list(dict.fromkeys(run.facts.labels[entity] for entity in self._entities(run)))
        return self.rows.clause(run).naming(self.column, self.label or listed(labels, "or"), self.negated)

    def why_empty(self, run: Run) -> str:
        return Rows.why_empty(self, run) if isinstance(self.rows, AllRows | Where) else super().why_empty(run)


@dataclass(frozen=True)
class Threshold(Step):
    """The rows whose number compares so with `amount`. A length is in seconds."""

    field: str
    comparison: Comparison
    amount: float

    def run(self, run: Run) -> Selection:
        selection, numbers = numbers_of(run.rows(self.rows), self.field)
        if self.field == LENGTH:
            numbers = by_the_calendar(selection, numbers, self.amount)
        return selection.take(where(COMPARE[self.comparison](numbers, self.amount)))

    def clause(self, run: Run) -> Clause:
        amount = Length(abs(round(self.amount))).words() if self.field == LENGTH else number_text(self.amount)
        clause, amount = self.rows.clause(run), COMPARISONS[self.comparison] + amount
        if self.field == LENGTH:
            return clause.limited(f"lasting {amount}")
        return clause.having(self.field, amount)


@dataclass(frozen=True)
class Filled(Step):
    """The rows with something in a field. An end is filled once it has come."""

    field: str
    negated: bool = False

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        if self.field == END:
            times = selection.times
            filled = (times[2] <= run.as_of) & ~unknown(times[2], times[3])
        elif self.field in OWN_TIME:
            filled = ~unknown(*selection.times[:2])
        else:
            filled = selection.cells(self.field) != BLANK
        return selection.take(where(~filled if self.negated else filled))

    def clause(self, run: Run) -> Clause:
        if self.field == END:
            return self.rows.clause(run).limited("not yet ended" if self.negated else "already ended")
        return self.rows.clause(run).having(self.field, "" if self.negated else "filled in")


@dataclass(frozen=True)
class Flagged(Step):
    """The rows whose flag is set, or is not. A blank flag is not set."""

    column: str
    value: bool

    def run(self, run: Run) -> Selection:
        selection = run.rows(self.rows)
        column = selection.column(self.column)
        if column.type is not Type.FLAG or column.numbers is None:
            raise InputError(f"“{self.column}” of “{selection.source.name}” holds no flags.")
        return selection.take(where((column.numbers.take(selection.rows) == 1) == self.value))

    def clause(self, run: Run) -> Clause:
        marked = f"marked “{self.column.rstrip('?')}”"
        return self.rows.clause(run).limited(marked if self.value else f"not {marked}")
