"""Draws the rows of a domain's tables."""

import random
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from training.synthesis.plans import ColumnPlan, TablePlan
from training.synthesis.spans import OPEN, STEP, Era, Span, floor
from training.synthesis.wordings import read_names

Row = dict[str, Any]  # by field: a name, a number, a flag, a Span or None


@dataclass(eq=False)
class Sheet:
    plan: TablePlan
    rows: list[Row]


class RowMaker:
    """For one drawn model, whose columns share their names."""

    def __init__(self, rng: random.Random, now: datetime, is_joined: bool, wanted: set[str]) -> None:
        """The `wanted` values, which some wording is tied to, are drawn first."""
        self.rng, self.now, self.is_joined, self._wanted = rng, now, is_joined, wanted
        self._stocks: dict[str, list[str]] = {}
        self._eras: dict[tuple[str, bool], Era] = {}

    def sheet(self, plan: TablePlan) -> Sheet:
        rng = self.rng
        count = round(8 * 10 ** rng.random() ** 1.3) if plan.inverse is None else rng.randint(14, 36)
        for column in plan.columns.values():
            if column.unique and not column.of and column.values:
                count = min(count, len(column.values))
        rows = self._timed(plan, count)
        for key in plan.columns:
            self._fill(plan, key, rows)
        for key, column in plan.columns.items():
            for row in rows if column.blank else ():
                row[key] = None if rng.random() < column.blank else row[key]
        self._sort(plan, rows)
        for place, row in enumerate(rows):
            row["@row"] = place
            if plan.has_spans:
                span = row["@time"]
                row["@start"], row["@end"] = (
                    span.edge("@start"),
                    None if span.end == OPEN else span.edge("@end"),
                )
                row["@length"] = (max(self.now, span.start) if span.end == OPEN else span.end) - span.start
        return Sheet(plan, rows)

    def _era(self, plan: TablePlan) -> Era:
        if (key := (plan.precision, plan.future)) not in self._eras:
            self._eras[key] = Era(self.rng, self.now, *key)
        return self._eras[key]

    def _timed(self, plan: TablePlan, count: int) -> list[Row]:
        era, subject = self._era(plan), plan.columns[plan.subject]
        if plan.shape == "list":
            return [{} for _ in range(count)]
        if plan.shape == "events":
            return [{"@time": era.events(1)[0]} for _ in range(count)]
        each = 1 if subject.unique else self.rng.randint(*(3, 7) if plan.inverse is None else (2, 4))
        subjects = list(dict.fromkeys(self._values(subject, max(2, count // each), [], era, unique=True)))
        rows: list[Row] = []
        for name in subjects:
            share = 1 if subject.unique else max(1, round(count / len(subjects) * self.rng.uniform(0.6, 1.4)))
            goes_on = 1 if plan.shape == "changes" else 0.8
            spans = era.spells(share) if plan.shape == "spells" else era.succession(share, goes_on)
            rows += [{plan.subject: name, "@time": span} for span in spans]
        return rows[:80]

    def _fill(self, plan: TablePlan, key: str, rows: list[Row]) -> None:
        column = plan.columns[key]
        if key in rows[0]:
            return
        if column.of:
            self._fill(plan, column.of, rows)
        owners = [row[column.of] for row in rows] if column.of else list(range(len(rows)))
        firsts = dict(zip(reversed(owners), reversed(rows), strict=True))
        drawn = self._values(column, len(firsts), list(firsts.values()), self._era(plan), column.unique)
        values = dict(zip(firsts, drawn, strict=True))
        for owner, row in zip(owners, rows, strict=True):
            if column.kind == "name" and not column.unique and values[owner] in row.values():
                values[owner] = self.rng.choice(drawn)  # a side seldom plays itself
        for owner, row in zip(owners, rows, strict=True):
            row[key] = values[owner]

    def _values(self, column: ColumnPlan, count: int, rows: list[Row], era: Era, unique: bool) -> list[Any]:
        rng = self.rng
        if column.flag:
            return [rng.random() < 0.55 for _ in range(count)]
        if column.date:
            return [self._date(column.date, row.get("@time"), era) for row in rows or [{}] * count]
        if column.number:
            least, most = column.number
            if unique and not column.decimals and most - least < 200:
                return rng.sample(range(int(least), int(least) + count), count)
            places = column.decimals or -(most - least > 20_000) * rng.choice([0, 2, 3])
            return [round(rng.uniform(least, most), places) for _ in range(count)]
        stock = self._stock(column)
        if unique:
            return [stock[place % len(stock)] for place in range(count)]
        kept = len(stock) if column.values else max(3, round(count * rng.uniform(0.2, 0.8)))
        return rng.choices(stock[:kept], k=count)

    def _stock(self, column: ColumnPlan) -> list[str]:
        rng, key = self.rng, repr((column.pool, column.id, column.values, column.stock))
        if key not in self._stocks or not (self.is_joined or rng.random() < 0.5):
            if column.id:
                is_bare = column.id.count("#") > 2 and rng.random() < 0.12  # so that it is read as a number
                pattern = rng.choice("123456789") + "#" * (column.id.count("#") - 1) if is_bare else column.id
                names = [re.sub("#", lambda _: rng.choice("0123456789"), pattern) for _ in range(100)]
            else:
                names = [value.split("|")[0] for value in column.values or read_names()[column.pool or ""]]
            names = [name for name in dict.fromkeys(names) if "{" not in name]
            drawn = rng.sample(names, min(len(names), 90))
            self._stocks[key] = sorted(drawn, key=lambda name: name not in self._wanted)
        return self._stocks[key]

    def _date(self, side: str, span: Span | None, era: Era) -> Span:
        rng, precision = self.rng, era.precision
        start = span.start if span else self.now
        if side == "year":
            return Span(floor(start, "year"), floor(start, "year"))
        if side == "season":
            year = start.year - (start.month < 7)
            return Span(datetime(year, 7, 1), datetime(year + 1, 6, 30))
        away = (era.last - era.first) * rng.uniform(0, 0.15 if span else 0.5) + STEP[precision]
        if side == "birth":
            moment = start - timedelta(rng.uniform(18, 60) * 365)
            precision = "day" if precision == "minute" else precision
        elif side == "before":
            moment = start - away
        else:
            moment = start + away * (1 if span else rng.choice([1, 1, -1]))
        return Span(floor(moment, precision), floor(moment, precision))

    def _sort(self, plan: TablePlan, rows: list[Row]) -> None:
        rng = self.rng
        rng.shuffle(rows)
        if rng.random() < 0.25:
            return
        numbers = [key for key, column in plan.columns.items() if column.number]
        key = rng.choice(numbers or [plan.subject]) if plan.shape == "list" else "@time"
        rows.sort(key=lambda row: (row[key] is None, row[key] or 0), reverse=rng.random() < 0.3)
        if plan.has_spans and rng.random() < 0.35:
            rows.sort(key=lambda row: str(row[plan.subject]))
