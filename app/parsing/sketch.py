"""A sketch: the parts of one program, before they are put together."""

from typing import Any, NamedTuple

from app.parsing.choices import CHOICES, CLAUSE_OF
from app.parsing.fields import Profile
from app.tables.table import Type

IN_TIME = frozenset(CHOICES["relation"][:10])
OPERANDS = frozenset({"gap", "difference", "count_difference", "exceeds"})  # the asks whose anchor is one
GROUPS = frozenset({"most", "fewest", "most_total", "least_total"})
_TIMED = frozenset({"duration", "time_vacant", "elapsed", "between", "gap"})


class Use(NamedTuple):
    """What one mention does."""

    mention: int
    role: str
    option: int = -1
    table: int = -1
    field: int = -1

    @property
    def clause(self) -> str:
        return CLAUSE_OF.get(self.role, "main")


class Choice(NamedTuple):
    name: str
    value: str


class FieldChoice(NamedTuple):
    slot: str
    serves: str  # the choice that calls for it
    field: int


Part = Use | Choice | FieldChoice


class Sketch:
    """A choice that could make no difference is left out of `parts`, and has its default."""

    __slots__ = ("choices", "fields", "parts", "table", "uses")
    _DEFAULTS = {name: values[0] for name, values in CHOICES.items()}  # noqa: RUF012

    def __init__(self, table: int, parts: tuple[Part, ...]) -> None:
        self.table, self.parts = table, parts
        self.choices: dict[str, Any] = self._DEFAULTS.copy()
        self.fields: dict[str, int] = {}
        self.uses: list[Use] = []
        for part in parts:
            if isinstance(part, Choice):
                self.choices[part.name] = part.value
            elif isinstance(part, Use):
                self.uses.append(part)
            else:
                self.fields[part.slot] = part.field

    @property
    def key(self) -> tuple[int, frozenset[Part]]:
        return self.table, frozenset(self.parts)

    def table_of(self, clause: str) -> int | None:
        return next((use.table for use in self.uses if use.clause == clause), None)


def used_fields(parts: tuple[Part, ...], table: int) -> set[int]:
    """Of the table that is asked about."""
    chosen = {part.field for part in parts if isinstance(part, FieldChoice) and part.slot != "via"}
    return chosen | {part.field for part in parts if isinstance(part, Use) and part.table == table}


def takes_unit(ask: str, answer: Part | None, profile: Profile) -> bool:
    if (ask in ("value", "spread") or ask in GROUPS) and isinstance(answer, FieldChoice):
        return profile.fields[answer.field].type is Type.TIME
    return ask in _TIMED
