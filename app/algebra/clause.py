"""A selection in words. Each operator adds its own, and the last one says what is asked."""

from typing import NamedTuple

from app.algebra.phrasing import as_verb, field_text, label_text
from app.tables.table import Kind, Table


class Clause(NamedTuple):
    table: Table
    subject: str = ""  # the two ends of a triple, where they are named
    object: str = ""
    conditions: tuple[str, ...] = ()  # "the team is Otters"
    limits: tuple[str, ...] = ()  # "in 2010"
    pick: str = ""  # "the first"

    @property
    def is_triple(self) -> bool:
        return self.table.relation_id is not None

    def end_of(self, field: str) -> int | None:
        """0 for a triple's subject and 1 for its object."""
        number = self.table.column_numbers.get(field)
        return number if self.is_triple and number in (0, 1) else None

    def naming(self, column: str, names: str, negated: bool = False) -> "Clause":
        end = self.end_of(column)
        if end is None or self.pick or (self.subject, self.object)[end]:
            return self.where(
                f"{'it' if end is not None else field_text(column)} is {'not ' * negated}{names}"
            )
        if negated:
            return self.limited(f"other than {names}")
        return self._replace(object=names) if end else self._replace(subject=names)

    def where(self, condition: str) -> "Clause":
        if self.pick:
            return self._replace(pick=f"{self.pick}, if {condition}")
        return self._replace(conditions=(*self.conditions, condition))

    def limited(self, limit: str) -> "Clause":
        if self.pick:
            return self._replace(pick=f"{self.pick}, {limit}")
        return self._replace(limits=(*self.limits, limit))

    def picking(self, pick: str) -> "Clause":
        return self._replace(pick=f"{self.pick}, then {pick}" if self.pick else pick)

    def statement(self) -> str:
        """Follows "whether": "Ann held Chair in 2010", "there is an entry in results where…"."""
        return self._fact() + self._rest() if self.is_triple else f"there is an entry {self.place()}"

    def occasion(self) -> str:
        """Follows "before": "the time Ann held Chair", "the entry in results where…"."""
        return f"the time {self.statement()}" if self.is_triple else f"the entry {self.place()}"

    def place(self) -> str:
        """Follows a field: "in results where…", "when Ann held Chair"."""
        return f"when {self.statement()}" if self.is_triple else f"in {self.table.name}{self._rest()}"

    def asking(self, field: str, words: tuple[str, str] = ("who", "what")) -> str:
        """The values of a field: "who held Chair", "what Ann signed", "the driver in results where…"."""
        end = self.end_of(field)
        if end is None:
            return f"{field_text(field)} {self.place()}"
        named = (self.subject, self.object)[end]
        word = f"{'which' if words[0] == 'who' else words[end]} of {named}" if named else words[end]
        was = "were" if word.startswith("how many") else "was"
        if not (verb := self._verb()):
            label = label_text(self.table.name)
            if end:
                word = "who or what" if word == "what" else word
                return f"{word} {was} the {label} of {self.subject or 'anyone'}{self._rest()}"
            return f"{word} had {self.object or 'anyone'} as {label}{self._rest()}"
        if end:
            return f"{word} {self.subject or 'anyone'} {verb}{self._rest()}"
        return f"{word} {self._predicate(verb.replace('was ', was + ' '))}{self._rest()}"

    def _verb(self) -> str | None:
        verb = as_verb(self.table.name)
        return verb if verb or self.table.kind is Kind.STATE else f"did “{label_text(self.table.name)}” to"

    def _predicate(self, verb: str) -> str:
        if self.object:
            return f"{verb} {self.object}"
        return verb.replace(" the ", " any ") if verb.split()[-2:-1] == ["the"] else f"{verb} anything"

    def _fact(self) -> str:
        if verb := self._verb():
            return f"{self.subject or 'anyone'} {self._predicate(verb)}"
        return f"{self.subject or 'anyone'} had {self.object or 'anyone'} as {label_text(self.table.name)}"

    def _rest(self) -> str:
        text = " where " + " and ".join(self.conditions) if self.conditions else ""
        if self.limits:
            text += (" " if self.is_triple and not text else ", ") + ", ".join(self.limits)
        return f"{text} ({self.pick})" if self.pick else text
