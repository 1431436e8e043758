"""What the parser learns from: a question about some facts, with its answers or the parts of its program."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from app.tables.facts import Facts


class Said(NamedTuple):
    """One mention's part in the program."""

    start: int  # characters of the question
    end: int
    role: str
    table: str
    field: str | None = None  # None for the roles that need none, such as `nth`
    entities: frozenset[int] = frozenset()  # that a name stands for


@dataclass(frozen=True)
class Label:
    """In the terms of `app.parsing.choices`. A choice that is left out has its default."""

    table: str
    choices: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)  # by slot: a column's name, or `@start` and the like
    mentions: Sequence[Said] = ()


@dataclass(frozen=True)
class Lesson:
    """With neither a label nor answers, the question has no reading."""

    question: str
    facts: Facts
    as_of: int  # a second
    label: Label | None = None
    answers: Sequence[str] | None = None
    choices: dict[str, str] = field(default_factory=dict)  # that are known beside the answers
    unread: tuple[int, int] | None = None  # the characters that leave it without a reading, if known
    entity_ids: Sequence[str] = ()  # of the mentions, where they are given
    source: str = ""  # the data set or the wording, for reports
