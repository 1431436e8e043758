"""Reads the frames, relations and names under training/wordings, whose README gives the formats."""

import tomllib
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from app.parsing.choices import CHOICES
from training.synthesis.verbs import WORDINGS, lines_of

OFFICE = "holds_office"
LIGHT_VERBS = ("have", "get", "be at", "be in", "be on", "be with", "go to")  # they name no relation
_VAGUE = 10  # a word that this many families of relations share, such as "leave", names none of them
FRAME_LABELS = {
    "ask": (
        *("entity", "start", "end", "span", "count", "times", "duration", "yes_no", "unsupported"),
        *("none", "never", "count_never", "both", "run", "vacant", "time_vacant", "mean", "elapsed"),
        *("age", "age_then", "gap", "longer_by", "more_by", "longer", "more"),
    ),
    "side": ("holder", "target"),
    "when": (
        *("ever", "now", "future", "during", "before", "after", "since", "until"),
        *("same_day", "same_month", "same_year", "versus"),
    ),
    "edge": ("whole", "start", "end"),
    "anchor_edge": CHOICES["anchor_edge"],
    "occasion": CHOICES["occasion"],
    "pick": ("unsaid", "all", "first", "last", "longest", "shortest", "most", "fewest", "oldest", "youngest"),
    "unit": CHOICES["unit"],
    "join": ("none", "holder", "target"),
}


@dataclass(frozen=True)
class Frame:
    text: str
    labels: dict[str, str]
    only: frozenset[str]
    source: str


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
    unlike: list[str] = field(default_factory=list)
    unlike_roles: list[str] = field(default_factory=list)
    turns: bool = False
    symmetric: bool = False
    file: str = ""

    @cached_property
    def phrases(self) -> frozenset[str]:
        return frozenset([*self.do, *self.start, *self.stop, *self.roles, *self.things, *self.names])


@cache
def read_frames() -> list[Frame]:
    frames = []
    for path in sorted(WORDINGS.glob("frames/*.txt")):
        labels: dict[str, str] = {}
        only: frozenset[str] = frozenset()
        for number, line in enumerate(map(str.strip, path.read_text("utf-8").splitlines()), 1):
            source = f"frames/{path.name}:{number}"
            if line.startswith("="):
                given = dict(pair.split("=") for pair in line[1:].split())
                only = frozenset(filter(None, given.pop("only", "").split(",")))
                if unknown := [
                    pair for pair in given.items() if pair[1] not in FRAME_LABELS.get(pair[0], ())
                ]:
                    raise ValueError(f"{source}: unknown labels {unknown}")
                labels = {name: values[0] for name, values in FRAME_LABELS.items()} | given
            elif line and line[0] != "#":
                frames.append(Frame(line, labels, only, source))
    return frames


@cache
def read_relations() -> dict[str, RelationWords]:
    return {
        key: RelationWords(key=key, file=path.stem, **fields)
        for path in sorted(WORDINGS.glob("relations/*.toml"))
        for key, fields in tomllib.loads(path.read_text("utf-8")).items()
    }


@cache
def read_names() -> dict[str, list[str]]:
    return {path.stem: lines_of(path) for path in sorted(WORDINGS.glob("names/*.txt"))}


@cache
def read_vocabulary() -> dict[str, Any]:
    return tomllib.loads((WORDINGS / "vocabulary.toml").read_text("utf-8"))


@cache
def vague_phrases() -> frozenset[str]:
    uses = {
        (phrase, relation.family) for relation in read_relations().values() for phrase in relation.phrases
    }
    families = Counter(phrase for phrase, _ in uses)
    return frozenset(
        [*(phrase for phrase, count in families.items() if count >= _VAGUE), *LIGHT_VERBS, "join"]
    )
