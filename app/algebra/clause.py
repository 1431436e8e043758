"""A selection in words. Each operator adds its own, and the last one says what is asked."""

from typing import NamedTuple

from app.algebra.fields import END, START
from app.algebra.phrasing import PLURAL_BE, field_text, is_phrase, label_text, listed, noun, spaced
from app.algebra.verbs import Verb
from app.tables.table import Table


class Rank(NamedTuple):
    """How a pick is said: "the last entry", "the first entry to end", "the entry with the highest fee"."""

    adjective: str = ""
    way: str = ""
    measure: str = ""
    is_several: bool = False


class Clause(NamedTuple):
    table: Table
    title: str = ""  # what to call a wide table, if the model has others
    verb: Verb | None = None  # of a triple
    subject: str = ""  # where it is named
    object: str = ""
    cells: tuple[tuple[str, str], ...] = ()  # a column and what it holds: "fee", "over 100"
    limits: tuple[str, ...] = ()  # "in 2010"
    rank: Rank | None = None
    checks: tuple[str, ...] = ()  # what is asked of the rows that were picked
    is_one_pair: bool = False  # both ends of the triple were named before the pick

    @property
    def is_triple(self) -> bool:
        return self.verb is not None

    def end_of(self, field: str) -> int | None:
        """0 for a triple's subject and 1 for its object."""
        number = self.table.column_numbers.get(field)
        return number if self.is_triple and number in (0, 1) else None

    def naming(self, column: str, names: str, negated: bool = False) -> "Clause":
        end, table = self.end_of(column), self.table
        if end is not None and (negated or (self.subject, self.object)[end]):
            return self.limited(f"other than {names}" if negated else f"if that is {names}")
        if end is not None:
            return self._replace(object=names) if end else self._replace(subject=names)
        if table.column_numbers.get(column) == table.subject and not (negated or self.subject or self.rank):
            return self._replace(subject=names)
        return self.having(column, f"other than {names}" if negated else names)

    def having(self, field: str, value: str) -> "Clause":
        if self.rank:
            return self.limited(_cells([(field, value)]))
        return self._replace(cells=(*self.cells, (field, value)))

    def limited(self, limit: str) -> "Clause":
        if self.rank:
            return self._replace(checks=(*self.checks, limit))
        return self._replace(limits=(*self.limits, limit))

    def picking(self, rank: Rank) -> "Clause":
        if self.rank:
            return self._replace(checks=(*self.checks, f"then {_entry(rank, '')}"))
        return self._replace(rank=rank, is_one_pair=bool(self.subject and self.object))

    def statement(self) -> str:
        """Follows "whether": "Ann held Chair in 2010", "there is an entry for Ann in 2010"."""
        if self.verb:
            return f"{self.subject or 'anyone'} {self.verb.said_of(self.object)}{self._rest(by_times=True)}"
        if self.rank and self.checks:
            return f"{_entry(self.rank, self._rest())} is one {', '.join(self.checks)}"
        text = f"there is an entry{self._rest()}"
        return f"{text} ({_entry(self.rank, '')})" if self.rank else text

    def occasion(self) -> str:
        """Follows "the end of": "the time Ann held Chair", "the last entry for Ann"."""
        if self.verb:
            return f"the time {self.statement()}"
        return _entry(self.rank or Rank(), self._rest()) + self._checks()

    def of(self, thing: str) -> str:
        """Such as "the fee for Ann", "the fee of the last entry", "the fee when Ann held Chair"."""
        if self.verb:
            return f"{thing} when {self.statement()}"
        return f"{thing} of {self.occasion()}" if self.rank else thing + self._rest()

    def field(self, field: str) -> str:
        """The start and the end go by their headers."""
        number = {START: self.table.start_column, END: self.table.end_column}.get(field)
        number = self.table.column_numbers.get(field) if number is None else number
        column = None if number is None else self.table.columns[number]
        if column is None or column.times is None or (field == START and self.table.end_column is None):
            return field_text(field)
        if label_text(column.name).lower() in ("from", "to", "since", "until"):
            return field_text(field)
        header = field_text(column.name)
        return f"{header} date" if is_phrase(column.name) else header

    def asking(self, field: str, is_count: bool = False, adverb: str = "") -> str:
        """The values of a field: "who held Chair", "what Ann signed", "the driver in 2010"."""
        end = self.end_of(field)
        if end is None or self.verb is None:
            return self.of(self.field(field))
        named, rest = (self.subject, self.object)[end], adverb + self._rest()
        if end and not self.verb.text and self.rank and self.rank == Rank(self.rank.adjective):
            ranked = self.verb._replace(kind=f"{self.rank.adjective} {self.verb.kind}")  # "the last spouse"
            return self._replace(verb=ranked, rank=None).asking(field, is_count, adverb)
        if end:
            asked = self.verb.asking(self.subject or "anyone", is_count) + rest
            return f"{asked}, out of {named}" if named else asked
        said = self.verb.said_of(self.object)
        if is_count and said.startswith(("was ", "is ")):
            be, _, what = said.partition(" ")
            said = f"{PLURAL_BE[be]} {what}"
        if named:
            return f"{'how many' if is_count else 'which'} of {named} {said}{rest}"
        who = "who or what" if self.verb.text.startswith(("was the ", "is the ")) else "who"
        return f"{'how many' if is_count else who} {said}{rest}"

    def _checks(self) -> str:
        if not self.checks:
            return ""
        return f", if {'that is' if self.verb else 'it is one'} {', '.join(self.checks)}"

    def _rest(self, by_times: bool = False) -> str:
        parts = [_cells(list(self.cells)), ", ".join(self.limits)]
        if not self.verb:
            parts[:0] = [self.title and f"in “{self.title}”", self.subject and f"for {self.subject}"]
        elif (rank := self.rank) and (rank.way or rank.measure or rank.is_several):
            parts.append(f"({_entry(rank, '').replace(' entry', '').replace(' entries', '')})")
        elif rank:
            is_time = by_times and (self.is_one_pair or not (self.subject and self.object))
            parts.insert(0, f"for the {rank.adjective} time" if is_time else rank.adjective)
        text = "".join(f" {part}" for part in parts if part)
        return text + self._checks() if self.verb else text


def _entry(rank: Rank, rest: str) -> str:
    entry, has = ("entries", "have") if rank.is_several else ("entry", "has")
    if rank.measure:
        link = f"that {has}" if "with " in rest else "with"
        return f"the {entry}{rest} {link} the {rank.adjective} {rank.measure}"
    way = "" if rest.startswith(f" {rank.way} ") else rank.way  # "listed" once
    return spaced("the", rank.adjective, entry, way) + rest


def _cells(cells: list[tuple[str, str]]) -> str:
    """Such as "assigned to Ann with fee over 100 and no deposit". An empty value is a blank cell."""
    phrases, nouns = [], []
    for field, value in cells:
        if is_phrase(field) and value[:1].isalpha():
            phrases.append(f"{label_text(field)} {value}")
        else:
            nouns.append(f"{noun(field)} {value}" if value else f"no {noun(field)}")
    return spaced(", ".join(phrases), f"with {listed(nouns, 'and', len(nouns))}" if nouns else "")
