"""Writes drawn rows as the cells of a file, in one of the styles that people use."""

import random
import re
from collections.abc import Callable
from typing import Any

from training.synthesis.clutter import clutter
from training.synthesis.date_words import cell_form, season_written, written
from training.synthesis.number_words import with_unit
from training.synthesis.plans import ColumnPlan
from training.synthesis.rows import Sheet
from training.synthesis.spans import OPEN, STEP

_FLAGS = [("Yes", "No"), ("yes", "no"), ("TRUE", "FALSE"), ("Y", "N"), ("true", "false")]
_STYLES: list[Callable[[str], str]] = [
    *[str] * 6,
    str.lower,
    str.upper,
    lambda header: "_".join(re.findall(r"\w+", header.lower())) or header,
    lambda header: header.replace("_", " ").title(),
    lambda header: "".join(word.title() for word in re.findall(r"[^\W_]+", header)) or header,
]


def header_style(rng: random.Random) -> Callable[[str], str]:
    return rng.choice(_STYLES)


def some_header(headers: list[str], rng: random.Random) -> str:
    """The first are the plainest, as most real ones are."""
    return rng.choices(headers, [1 / (2 + place) for place in range(len(headers))])[0]


def grid_of(sheet: Sheet, dropped: set[str], rng: random.Random) -> tuple[list[list[str]], dict[str, str]]:
    """The cells, with the header first, and each column's header by its key."""
    plan, style = sheet.plan, header_style(rng)
    form = cell_form(plan.precision, rng)
    keys = [key for key in plan.columns if key not in dropped]
    if rng.random() < 0.5:
        rng.shuffle(keys)
    headers: dict[str, str] = {}
    for key in keys:
        options = [style(header) for header in plan.columns[key].headers]
        taken = {header.lower() for header in headers.values()}
        headers[key] = some_header(
            [header for header in options if header.lower() not in taken] or [key], rng
        )
    writers = {key: _cell(plan.columns[key], form, rng) for key in keys}
    columns = [
        [headers[key], *("" if row[key] is None else writers[key](row[key]) for row in sheet.rows)]
        for key in keys
    ]
    place = rng.choice([0, len(keys), len(keys), rng.randint(0, len(keys))])
    columns[place:place] = [[style(header), *dates] for header, *dates in _time_columns(sheet, form, rng)]
    for column in clutter(len(sheet.rows), {header.lower() for header, *_ in columns}, rng):
        columns.insert(rng.choice([0, rng.randint(0, len(columns))]), column)
    return [list(row) for row in zip(*columns, strict=True)], headers


def _time_columns(sheet: Sheet, form: str, rng: random.Random) -> list[list[str]]:
    plan = sheet.plan
    if plan.shape == "list":
        return []
    spans, starts = [row["@time"] for row in sheet.rows], plan.start or plan.date
    place = rng.randrange(len(starts))  # the headers of the two ends are written in pairs
    columns = [[starts[place], *(written(span.start, form) for span in spans)]]
    if plan.end:
        ongoing = rng.choice(["", "", "", "present", "Present", "ongoing"])
        early = STEP["day"] * (plan.shape == "succession" and plan.precision == "day" and rng.random() < 0.4)
        ends = (ongoing if span.end == OPEN else written(span.end - early, form) for span in spans)
        columns.append([plan.end[place % len(plan.end)], *ends])
    return columns


def _cell(column: ColumnPlan, form: str, rng: random.Random) -> Callable[[Any], str]:
    if column.flag:
        yes, no = rng.choice(_FLAGS)
        return lambda flag: yes if flag else no
    if column.date == "season":
        mark = rng.choice("//-–")
        return lambda span: season_written(span, mark)
    if column.date:
        form = "%Y" if column.date == "year" else form
        form = "%Y-%m-%d" if column.date == "birth" and "%H" in form else form
        return lambda span: written(span.start, form)
    if column.number:
        unit, commas = column.unit if rng.random() < 0.5 else "", rng.choice(["", "", ","])
        return lambda number: with_unit(f"{number:{commas}.{column.decimals}f}", unit)
    return str
