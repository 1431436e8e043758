"""The settings of a training run. A TOML file gives only those that differ from the defaults here."""

import math
import tomllib
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from app.errors import InputError


@dataclass(frozen=True)
class Schedule:
    """`epochs` passes over the data, but a small graph gets enough steps and a large one not too many."""

    epochs: int
    min_steps: int
    max_steps: int
    batch_size: int
    learning_rate: float

    def steps(self, examples: int) -> int:
        return min(max(math.ceil(self.epochs * examples / self.batch_size), self.min_steps), self.max_steps)


@dataclass(frozen=True)
class GraphConfig(Schedule):
    epochs: int = 30
    min_steps: int = 400
    max_steps: int = 8000
    batch_size: int = 1000
    learning_rate: float = 0.1
    rank: int = 256
    random_negatives: int = 1000
    n3_weight: float = 0.01
    time_order: bool = True  # the paper's TKE: sinusoidal initialisation and the time-order loss
    time_order_weight: float = 0.1

    def rank_for(self, facts: int) -> int:
        """A small graph does not need the whole rank, and trains much faster without."""
        return min(self.rank, 64 * math.ceil(math.sqrt(facts) / 64))


@dataclass(frozen=True)
class QuestionConfig(Schedule):
    epochs: int = 6
    min_steps: int = 800
    max_steps: int = 4000
    batch_size: int = 256
    learning_rate: float = 0.001
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    hidden_size: int = 128
    max_generated: int = 60_000
    subgraph: bool = True  # the paper's NG
    hops: int = 1
    time_estimation: bool = True  # the paper's TE
    contrastive: bool = True  # the paper's TC
    order_weight: float = 0.1
    contrast_weight: float = 0.1


@dataclass(frozen=True)
class Config:
    seed: int = 0
    graph: GraphConfig = field(default_factory=GraphConfig)
    questions: QuestionConfig = field(default_factory=QuestionConfig)

    @classmethod
    def read(cls, path: Path) -> "Config":
        try:
            return _overridden(cls(), tomllib.loads(path.read_text(encoding="utf-8")))
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot use the configuration {path}: {error}.") from error


Section = TypeVar("Section", bound=Any)


def _overridden(defaults: Section, given: dict[str, Any]) -> Section:
    names = [setting.name for setting in fields(defaults)]
    changes = {}
    for name, value in given.items():
        if name not in names:
            raise ValueError(f"{name!r} is not one of {', '.join(names)}")
        default = getattr(defaults, name)
        kind = dict if is_dataclass(default) else type(default)
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise ValueError(f"{name} must be of type {kind.__name__}, not {value!r}")
        may_be_zero = name == "seed" or name.endswith("_weight")
        if kind in (int, float) and not (0 < value < math.inf or (value == 0 and may_be_zero)):
            raise ValueError(f"{name} must be positive, not {value!r}")
        changes[name] = _overridden(default, value) if kind is dict else value
    return replace(defaults, **changes)
