"""The sorts of operator, and the running of a program."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from app.algebra.clause import Clause
from app.algebra.phrasing import capitalised
from app.algebra.selection import Selection
from app.algebra.work import MOST_WORK, TooMuchWork
from app.errors import InputError, Unanswerable
from app.tables.facts import Row
from app.tables.neighbourhood import Neighbourhood
from app.tables.table import Longs
from app.tables.time import DAY, Interval, Period

if TYPE_CHECKING:
    from app.algebra.outcome import Listing, Outcome, Single


class Operator(ABC):
    """A node of a program. Its dataclass fields are its JSON, under the name `op`."""

    __slots__ = ("_hash",)  # apart from the fields
    op: ClassVar[str]
    work: ClassVar[int] = 1  # for each row that it is given

    def __init_subclass__(cls) -> None:
        cls.op = re.sub(r"(?<=.)(?=[A-Z])", "_", cls.__name__).lower()
        cls.__hash__ = Operator._hashed  # type: ignore[method-assign, assignment]

    def _hashed(self) -> int:
        """Once, or each level of a tree would go through all the levels below it."""
        if (known := getattr(self, "_hash", None)) is None:
            object.__setattr__(self, "_hash", known := hash((self.op, *vars(self).values())))
        return known

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)  # another process has other hashes

    @abstractmethod
    def run(self, run: Run) -> Any: ...


class Rows(Operator):
    """Gives rows of one table."""

    @abstractmethod
    def run(self, run: Run) -> Selection: ...

    @abstractmethod
    def clause(self, run: Run) -> Clause: ...

    def named(self) -> dict[str, tuple[str, ...]]:
        """The names that its rows must have, by column."""
        return {}

    def why_empty(self, run: Run) -> str:
        clause = self.clause(run)
        if clause.is_triple:
            return f"There is no record that {clause.statement()}."
        return f"There is no {clause.occasion().removeprefix('the ')}."


@dataclass(frozen=True)
class Step(Rows):
    """Gives rows made from other rows."""

    rows: Rows

    def named(self) -> dict[str, tuple[str, ...]]:
        return self.rows.named()

    def why_empty(self, run: Run) -> str:
        if not len(run.rows(self.rows)):
            return self.rows.why_empty(run)
        return self.why_none_kept(run) or super().why_empty(run)

    def why_none_kept(self, run: Run) -> str | None:
        """A better reason than that nothing fits."""
        return None


class Question(Operator):
    """Gives an answer, and so can be a whole program."""

    @abstractmethod
    def run(self, run: Run) -> Outcome: ...

    @abstractmethod
    def words(self, run: Run) -> str: ...


class Values(Question):
    """Gives a set of values."""

    @abstractmethod
    def run(self, run: Run) -> Listing: ...


class Amount(Question):
    """Gives one count, number or length of time."""

    @abstractmethod
    def run(self, run: Run) -> Single: ...


_SORTS: dict[type, str] = {Rows: "rows", Values: "values", Amount: "an amount", Question: "a question"}


class Run:
    """One question's runs. A program that several candidates share is run once, and all share one budget."""

    def __init__(
        self, neighbourhood: Neighbourhood, as_of: int, dates: dict[Row, Interval] | None = None
    ) -> None:
        self.neighbourhood, self.facts, self.as_of = neighbourhood, neighbourhood.facts, as_of
        self.now = Period(as_of + 1 - DAY if as_of % DAY == DAY - 1 else as_of, as_of)
        self.work = 0
        self._running: Operator | None = None
        self._results: dict[Operator, Any] = {}
        self._estimated: dict[int, Longs] = {}
        for (table, number), (start, end) in (dates or {}).items():
            if table not in self._estimated:
                self._estimated[table] = np.array(self.facts.tables[table].times)
            self._estimated[table][number] = (*start, *end)

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *_: object) -> None:
        """Frees the results now. They point back at the run, and the collector does not weigh arrays."""
        self._results.clear()

    def times(self, table: int) -> Longs:
        return self._estimated.get(table, self.facts.tables[table].times)

    def rows(self, program: Rows) -> Selection:
        selection = self._result(program, Rows)
        if self._running:
            self.spend(len(selection.rows) * self._running.work)
        return selection

    def spend(self, work: int) -> None:
        """Called before the work is done. What is refused costs nothing, nor does explaining an answer."""
        if self._running:
            if self.work + work > MOST_WORK:
                raise TooMuchWork
            self.work += work

    def outcome(self, program: Question) -> Outcome:
        return self._result(program, Question)

    def values(self, program: Values) -> Listing:
        return self._result(program, Values)

    def amount(self, program: Amount) -> Single:
        return self._result(program, Amount)

    def _result(self, program: Operator, sort: type) -> Any:
        if sort not in type(program).__mro__:
            raise InputError(f"“{program.op}” stands where {_SORTS[sort]} should be.")
        if (result := self._results.get(program)) is None:
            outer, self._running = self._running, program
            try:
                result = self._results[program] = program.run(self)
            except Unanswerable:
                raise
            except InputError as error:
                raise InputError(f"{program.op}: {error}") from None
            finally:
                self._running = outer
        return result


def sentence(program: Question | Rows, run: Run) -> str:
    """The program as a person would put it, so that the user can see what was understood."""
    text = program.clause(run).occasion() if isinstance(program, Rows) else program.words(run)
    said = [""]

    def once(table: re.Match[str]) -> str:
        said.append(table[0])
        return "" if said[-1] == said[-2] else table[0]

    return capitalised(re.sub(r" in “[^”]+”", once, text).replace(" now now", " now"))
