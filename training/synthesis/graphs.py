"""A graph file's relations, as tables of two columns that are written as triples."""

import random
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from training.synthesis.date_words import ISO, ends_written
from training.synthesis.plans import ColumnPlan, TablePlan
from training.synthesis.rows import Sheet

_INVERSE = 0.3


class RelationPlan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    ends: tuple[str, str]  # each a kind, or `key=kind`
    names: list[str] = Field(min_length=1)
    inverse: list[str] = []
    shape: Literal["spells", "succession", "events", "list"]
    per: str
    once: bool = False
    precision: Literal["year", "month", "day"] | None = None


def graph_tables(written: dict[str, Any]) -> dict[str, TablePlan]:
    return {key: _table(RelationPlan(**own), written) for key, own in written["relations"].items()}


def _table(relation: RelationPlan, written: dict[str, Any]) -> TablePlan:
    columns = {}
    for end in relation.ends:
        key, kind = end.split("=")[0], end.split("=")[-1]
        is_unique = relation.once and key == relation.per
        columns[key] = ColumnPlan(headers=[key], stock=kind, unique=is_unique, **written["kinds"][kind])
    if len(columns) < 2:
        raise KeyError(f"two ends called `{key}`; write one as `other={key}`")
    dates = {"events": ["date"], "list": []}.get(relation.shape, ["start", "end"])
    return TablePlan(
        names=relation.names,
        inverse=relation.inverse,
        shape=relation.shape,
        subject=relation.per,
        columns=columns,
        precision=relation.precision or written.get("precision", "day"),
        **{header: [header] for header in dates},  # type: ignore[arg-type]
    )


def triples_of(
    sheet: Sheet, taken: set[str], rng: random.Random
) -> tuple[str, dict[str, str], list[tuple[str, ...]]]:
    """The relation's name, the end that each column became, and the rows."""
    plan = sheet.plan
    is_inverse = bool(plan.inverse) and rng.random() < _INVERSE
    names = (plan.inverse or []) if is_inverse else plan.names
    name = rng.choice([name for name in names if name not in taken] or [f"{names[0]} {len(taken)}"])
    subject, object_ = list(plan.columns)[:: -1 if is_inverse else 1]
    form = ISO[plan.precision]
    rows: list[tuple[str, ...]] = [
        (
            row[subject],
            name,
            row[object_],
            *(ends_written(row["@time"], form) if "@time" in row else ("", "")),
        )
        for row in sheet.rows
        if row[subject] != row[object_]
    ]
    return name, {subject: "subject", object_: "object"}, rows


def aliases_in(sheets: list[Sheet], rng: random.Random) -> list[tuple[str, str]]:
    """Some of the other words for the values, as a file of aliases would give them."""
    share = rng.choice([0, 0.5, 1])
    pairs = dict.fromkeys(
        (row[key], alias)
        for sheet in sheets
        for key, column in sheet.plan.columns.items()
        for row in sheet.rows
        for alias in column.wordings.get(row[key], [])[1:]
    )
    return [pair for pair in pairs if rng.random() < share]
