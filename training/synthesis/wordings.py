"""Reads the frames, relations and names under training/wordings, whose README gives the formats."""

import random
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from app.model.labels import CHOICES
from training.synthesis.verbs import WORDINGS, inflect, lines_of, plural

LIGHT_VERBS = frozenset(
    {"have", "get", "be at", "be in", "be on", "be with", "go to"}
)  # they name no relation
_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class Wording:
    """One line of a frames file."""

    text: str
    labels: dict[str, str]
    only: frozenset[str]

    def draw(self, rng: random.Random) -> str:
        text, replaced = self.text, 1
        while replaced:
            text, replaced = _CHOICE.subn(lambda choice: rng.choice(choice[1].split("|")), text)
        return text


@dataclass(frozen=True, eq=False)
class RelationWords:
    key: str
    kind: str
    family: str
    holder: str
    target: str
    names: list[str]
    inverse: list[str]
    do: list[str]
    things: list[str]
    start: list[str] = field(default_factory=list)
    stop: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    turns: bool = False
    symmetric: bool = False
    file: str = ""

    @cached_property
    def phrases(self) -> frozenset[str]:
        return frozenset([*self.do, *self.start, *self.stop, *self.roles, *self.things, *self.names])


def read_frames() -> Iterator[Wording]:
    for path in sorted((WORDINGS / "frames").glob("*.txt")):
        labels: dict[str, str] = {}
        only: frozenset[str] = frozenset()
        for line in lines_of(path):
            if not line.startswith("="):
                yield Wording(line, labels, only)
                continue
            labels = dict(pair.split("=") for pair in line[1:].split())
            only = frozenset(filter(None, labels.pop("only", "").split(",")))
            if unknown := [pair for pair in labels.items() if pair[1] not in CHOICES.get(pair[0], ())]:
                raise ValueError(f"{path.name}: unknown labels {unknown}")


def read_relations() -> dict[str, RelationWords]:
    return {
        key: RelationWords(key=key, file=path.stem, **fields)
        for path in sorted(WORDINGS.glob("relations/*.toml"))
        for key, fields in tomllib.loads(path.read_text("utf-8")).items()
    }


def read_names() -> dict[str, list[str]]:
    return {path.stem: lines_of(path) for path in sorted(WORDINGS.glob("names/*.txt"))}


class Dictionary:
    """The encoder's own verbs and nouns, from which relations are made up.

    They teach the reader that a word it has not met in training may name a relation, and matches itself.
    """

    def __init__(self, vocabulary: Collection[str], names: dict[str, list[str]]) -> None:
        proper = {word for name in names["person"] + names["country"] for word in name.lower().split()}
        known = {word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 2} - proper
        self.verbs = sorted(w for w in known if {inflect(w, "past"), inflect(w, "ing")} <= known)
        self.nouns = sorted(w for w in known if plural(w) in known and not w.endswith(("ing", "s")))
        self.titles = [noun for noun in self.nouns if noun.endswith(("er", "or", "ist", "ian", "ant"))]

    def relation(self, rng: random.Random, kinds: list[str]) -> RelationWords:
        return (self._named_by_a_verb if rng.random() < 0.7 else self._named_by_a_noun)(rng, kinds)

    def _named_by_a_noun(self, rng: random.Random, kinds: list[str]) -> RelationWords:
        noun = rng.choice(self.nouns)
        return RelationWords(
            key=noun,
            kind="state",
            family=noun,
            holder=rng.choice(kinds),
            target=rng.choice(kinds),
            names=[noun, noun, f"has {noun}", f"in {noun}"],
            inverse=[f"{noun} of"],
            do=sorted(LIGHT_VERBS),
            things=[noun],
        )

    def _named_by_a_verb(self, rng: random.Random, kinds: list[str]) -> RelationWords:
        verb = rng.choice(self.verbs)
        agent = inflect(verb, "ing").removesuffix("ing") + "er"
        agents = [word for word in (agent, agent[:-2] + "or") if word in self.titles] or [agent] * (
            rng.random() < 0.3
        )
        thing = rng.choice(self.nouns)
        verb += rng.choice(["", "", "", "", " at", " for", " to", " in", " with", " on"])
        past = inflect(verb, "past")
        return RelationWords(
            key=verb,
            kind=rng.choice(["state", "event"]),
            family=verb,
            holder=rng.choice(["person", "person", *kinds]),
            target=rng.choice(kinds),
            names=[past, past, inflect(verb, "present"), f"{past} {thing}"],
            inverse=[f"{inflect(verb, 'participle')} by", *agents],
            do=[verb],
            things=[thing],
            roles=agents,
        )
