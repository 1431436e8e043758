"""A question before it is typed: its phrases, what each links to, and its label."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from app.tables.facts import Facts

_CHOICE = re.compile(r"\(([^()]*)\)")
_MARKUP = re.compile(r"(\{[^{}]*\}|\[[^\]:]+: [^\]]+\]|[<>])")


class Unsuited(Exception):
    """The wording cannot be asked of these facts."""


class Mention(NamedTuple):
    role: str
    table: str
    field: str | None = None
    names: tuple[str, ...] = ()  # of the entities that it stands for
    pool: str = ""  # the file in names/ that they come from
    noun: str = ""  # what its column calls them


class Phrase(NamedTuple):
    """Literal text brings its own spaces."""

    text: str
    mention: Mention | None = None
    blamed: bool = False  # for the question's having no reading


@dataclass
class Draft:
    source: str
    phrases: list[Phrase]
    table: str | None = None  # None if there is no reading
    choices: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)


class Drawn(NamedTuple):
    """One made-up model, and the questions about it."""

    facts: Facts
    as_of: int
    drafts: list[Draft]


def chosen(wording: str, rng: random.Random) -> str:
    """Takes one branch of each `(a|b)`."""
    replaced = 1
    while replaced:
        wording, replaced = _CHOICE.subn(lambda choice: rng.choice(choice[1].split("|")), wording)
    return wording


def parts_of(text: str) -> Iterator[tuple[str, bool]]:
    """Each slot or stretch of literal text, and whether it stands in `<...>`."""
    marked = False
    for part in filter(None, _MARKUP.split(text)):
        if part in ("<", ">"):
            marked = part == "<"
        else:
            yield part, marked


def last_word(phrases: list[Phrase]) -> str:
    return next((phrase.text.split()[-1].lower() for phrase in reversed(phrases) if phrase.text.strip()), "")
