"""Every operator, worked out slowly on lists of dicts and sets of days. Nothing here comes from `app`.

A program is its JSON. A row has its cells, its place `n`, and the days `start` and `end` as ordinals.
"""

import operator
import statistics
from collections import Counter
from datetime import date
from itertools import groupby, pairwise

GOES_ON = 10**7
COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}


def days_of(text):
    if len(text) == 4:
        return range(date(int(text), 1, 1).toordinal(), date(int(text) + 1, 1, 1).toordinal())
    day = date.fromisoformat(text).toordinal()
    return range(day, day + 1)


def iso(day):
    return date.fromordinal(day).isoformat()


def members(row, column):
    cell = row[column]
    return [] if cell is None else cell.split("; ") if isinstance(cell, str) else [cell]


class Naive:
    def __init__(self, tables, states, today):
        self.tables, self.states, self.today = tables, states, today

    def __call__(self, program):
        fields = dict(program)
        if "rows" in fields:
            fields["rows"] = self(fields["rows"])
        return getattr(self, fields.pop("op"))(**fields)

    def all_rows(self, table, mutual):
        state = table in self.states
        return [
            {**row, "table": table, "state": state, "terms": {row["n"]}, "held": [(row["start"], row["end"])]}
            for row in self.tables[table]
        ]

    def where(self, rows, column, names, negated, label):
        return [row for row in rows if bool(set(members(row, column)) & set(names)) != negated]

    def threshold(self, rows, field, comparison, amount):
        return [row for row, number in self._numbers(rows, field) if COMPARE[comparison](number, amount)]

    def beyond(self, rows, field, bound, negated):
        def value(row, name):
            own = {None: self.today, "@row": row["n"] + 1, "@start": row["start"], "@end": row["end"]}
            return own[name] if name in own else row[name]

        pairs = [(row, value(row, field), value(row, bound)) for row in rows]
        return [
            row for row, *both in pairs if not {None, GOES_ON} & {*both} and (both[0] > both[1]) != negated
        ]

    def filled(self, rows, field, negated):
        return [
            r
            for r in rows
            if (r["end"] <= self.today if field == "@end" else r[field] is not None) != negated
        ]

    def flagged(self, rows, column, value):
        return [row for row in rows if (row[column] == "yes") == value]

    def among(self, rows, column, values, negated, concurrent):
        if not concurrent:
            return self.where(rows, column, self(values), negated, "")
        given = self(values["rows"])
        return [
            row
            for row in rows
            if negated
            != any(
                row[column] == g[values["field"]] and row["start"] in range(g["start"], g["end"] + 1)
                for g in given
            )
        ]

    def like(self, rows, field, comparison, anchor):
        anchor = self(anchor)
        theirs = [row[field] for row in anchor if row[field] is not None]
        test = any if comparison == "=" else all
        others = [row for row in self._others(rows, anchor) if theirs and row[field] is not None]
        return [row for row in others if test(COMPARE[comparison](row[field], each) for each in theirs)]

    def recurring(self, rows, column, comparison, times):
        counts = Counter(row[column] for row in self._begun(rows))
        return [row for row in self._begun(rows) if COMPARE[comparison](counts[row[column]], times)]

    def dated(self, rows, when, periods, field):
        named = {day for period in periods for day in days_of(period)}
        first, last = min(named), max(named)
        allows = {
            "before": lambda day: day < first,
            "after": lambda day: day > last,
            "since": lambda day: first <= day <= max(last, self.today),
            "until": lambda day: day <= last,
            "throughout": lambda day: first <= day <= last,
        }.get(when, named.__contains__)
        if when == "outside":
            return [row for row in rows if self._days(row, field) and not self._days(row, field) & named]
        met = [row for row in rows if any(map(allows, self._days(row, field)))]
        if when != "throughout" or field != "@time":
            return met
        opening, closing = sorted(
            (days_of(period) for period in periods), key=lambda days: (days[0], days[-1])
        )

        def only_touches(start, end):
            reached = max(start, self.today) if end == GOES_ON else end
            return (
                reached < first
                or start > last
                or (start < first and reached <= opening[-1])
                or (start >= closing[0] and end > last)
            )

        return [row for row in met if not all(only_touches(*piece) for piece in row["held"])] or met

    def current(self, rows):
        def handed_over(row):
            others = [r for r in self.tables[row["table"]] if r["n"] != row["n"] and self._are_rivals(r, row)]
            incoming = [r for r in others if r["start"] == self.today == row["end"]]
            return row["state"] and any(r["start"] > row["start"] or r["end"] > row["end"] for r in incoming)

        return [row for row in rows if self.today in self._days(row, "@time") and not handed_over(row)]

    def upcoming(self, rows, field):
        return [row for row in rows if min(self._days(row, field), default=0) > self.today]

    def with_plans(self, rows):
        return [{**row, "counts_as_plan": True} for row in rows]

    def tenures(self, rows, columns):
        terms = sorted(rows, key=lambda r: ([r[c] for c in columns], r["start"], r["end"]))
        pieces, tenures = [], []
        for term in terms:
            last = pieces[-1] if pieces and all(pieces[-1][c] == term[c] for c in columns) else None
            if last and term["start"] <= last["end"] + 1:
                last["end"] = max(last["end"], term["end"])
                last.update(terms=last["terms"] | term["terms"], held=[(last["start"], last["end"])])
            else:
                pieces.append(dict(term))
        for earlier, piece in pairwise([None, *pieces]):
            if earlier and all(earlier[c] == piece[c] for c in columns) and self._is_recess(earlier, piece):
                last = tenures[-1]
                last.update(
                    end=piece["end"], terms=last["terms"] | piece["terms"], held=last["held"] + piece["held"]
                )
            else:
                tenures.append(dict(piece))
        return tenures

    def _is_recess(self, earlier, later):
        gap = later["start"] - earlier["end"] - 1
        filled = any(
            self._are_rivals(r, earlier)
            and (r["who"], r["what"]) != (earlier["who"], earlier["what"])
            and earlier["end"] - 14 <= r["start"] < later["start"]
            and earlier["end"] < r["end"] <= later["start"] + 14
            for r in self.tables[earlier["table"]]
        )
        return (
            gap <= 92 and all(5 * gap <= r["end"] - r["start"] + 1 for r in (earlier, later)) and not filled
        )

    def hull(self, rows):
        if not rows:
            return []
        start, end = min(row["start"] for row in rows), max(row["end"] for row in rows)
        terms = set().union(*(row["terms"] for row in rows))
        return [{**rows[0], "start": start, "end": end, "held": [(start, end)], "terms": terms}]

    def pick(self, rows, field, descending, nth, limit, convention):
        if field in ("@time", "@start", "@end"):
            key, rows = "end" if field == "@end" else "start", self._begun(rows) if descending else rows
            keyed = [
                (r, r[key]) for r in rows if r[key] != GOES_ON and not (descending and r[key] > self.today)
            ]
        else:
            keyed = self._numbers(self._begun(rows) if field == "@length" else rows, field)
        if field == "@length" and not any(key for _, key in keyed):
            return []
        chosen = sorted((key for _, key in keyed), reverse=descending)[nth - 1 : nth - 1 + limit]
        return [row for row, key in keyed if key in chosen]

    def against(self, rows, when, anchor, field, anchor_field, convention):
        anchor = self(anchor)
        rows = self._others(rows, anchor)
        if not anchor:
            return []
        if when in ("before", "after"):
            rows, anchor = self._closed(rows, anchor, None, field)
            key = "n" if field == "@row" else "end" if when == "after" else "start"
            one = (max if anchor[0]["state"] and key == "start" else min)(
                anchor, key=lambda r: (r[key], r["start" if key == "end" else "end"])
            )
            return [row for row in rows if self._distance(row, one, when, field) is not None]
        length = {"same_day": 10, "same_month": 7, "same_year": 4}.get(when, 10)
        theirs = {iso(day)[:length] for row in anchor for day in self._days(row, anchor_field)}
        if when == "during" and anchor_field == "@time" and all(row["state"] for row in [*rows, *anchor]):
            ours = [(row, *self._sure(*piece)) for row in rows for piece in row["held"]]
            pieces = [self._sure(*piece) for row in anchor for piece in row["held"]]
            return list({r["n"]: r for r, a, b in ours if any(a < d and c < b for c, d in pieces)}.values())
        return [row for row in rows if any(iso(day)[:length] in theirs for day in self._days(row, field))]

    def neighbour(self, rows, when, anchor, field, anchor_field, within, convention):
        anchor, found = self(anchor), {}
        rows, anchor = self._closed(self._others(rows, anchor), anchor, within, field)
        for one in anchor:
            peers = [row for row in self._others(rows, anchor) if not within or row[within] == one[within]]
            away = [(row, d) for row in peers if (d := self._distance(row, one, when, field)) is not None]
            found |= {row["n"]: row for row, distance in away if distance == min(d for _, d in away)}
        return list(found.values())

    def _closed(self, rows, anchor, within, field):
        """Where the rows of a seat take turns and one has ended, those with no end stop at the next start."""

        def closed(row):
            seat = sorted(
                (r["start"], r["end"]) for r in rows + anchor if not within or r[within] == row[within]
            )
            shared = any(c == a or c + 14 < b < GOES_ON for (a, b), (c, _) in pairwise(seat))
            later = [start for start, _ in seat if start > row["start"]]
            is_shown = later and not shared and any(end != GOES_ON for _, end in seat)
            return {**row, "end": later[0]} if is_shown and row["end"] == GOES_ON and field != "@row" else row

        return [*map(closed, rows)], [*map(closed, anchor)]

    def _distance(self, row, anchor, when, field):
        """How far beyond the anchor a row lies, if it does. A successor may start up to 14 days early."""
        (start, end), (begun, over) = (
            (r["n"],) * 2 if field == "@row" else (r["start"], r["end"]) for r in (row, anchor)
        )
        if when == "before":
            start, end, begun, over = -end, -start, -over, -begun
        if field == "@row" or not row["state"]:
            return start - over if start > over else None
        early = min(14, max(0, over - begun - 1) // 2)
        return abs(start - over) if start >= over - early and end > begun and end >= over else None

    def values_of(self, rows, field, unit):
        if field in ("@start", "@end"):
            length = {"year": 4, "month": 7, None: 10}[unit]
            return {iso(day)[:length] for row in rows for day in self._days(row, field)}
        return {value for row in rows for value in members(row, field)}

    def combined(self, how, left, right):
        left, right = self(left), self(right)
        return {"union": left | right, "intersection": left & right, "difference": left - right}[how]

    def top_group(self, rows, field, measure, descending, nth, limit, unit):
        rows, totals = self._begun(rows) if measure in (None, "@length") else rows, Counter()
        for row, number in (
            self._numbers(rows, measure, so_far=True) if measure else ((row, 1) for row in rows)
        ):
            for value in members(row, field):
                totals[value] += number
        chosen = sorted(totals.values(), reverse=descending)[nth - 1 : nth - 1 + limit]
        has_length = measure != "@length" or any(totals.values())
        return {value for value, total in totals.items() if total in chosen and has_length}

    def vacancies(self, rows):
        ends = [day for row in rows for piece in row["held"] for day in piece if day != GOES_ON]
        days = range(min(ends, default=0), max(ends, default=0))
        runs = groupby(days, lambda day: any(a <= day <= b for row in rows for a, b in row["held"]))
        return {
            f"{iso(run[0] - 1)}/{iso(run[-1] + 1)}" for held, each in runs if not held and (run := list(each))
        }

    def time_vacant(self, rows, unit):
        spans = [map(days_of, span.split("/")) for span in self.vacancies(rows)]
        return {f"P{sum(end[0] - start[0] for start, end in spans)}D"} if spans else set()

    def count(self, of):
        if of["op"] == "values_of":
            return {len(self.values_of(self._begun(self(of["rows"])), of["field"], of["unit"]))}
        return {len(self._begun(self(of)))}

    def total(self, rows, field):
        return self._statistic(rows, field, sum)

    def mean(self, rows, field):
        return self._statistic(rows, field, lambda numbers: sum(numbers) / len(numbers))

    def median(self, rows, field):
        return self._statistic(rows, field, statistics.median)

    def spread(self, rows, field, unit):
        if field == "@start":
            return {f"P{max(r['start'] for r in rows) - min(r['start'] for r in rows)}D"} if rows else set()
        return self._statistic(rows, field, lambda numbers: max(numbers) - min(numbers))

    def duration(self, rows, unit):
        rows = self._begun(rows) or [row for row in rows if row["end"] != GOES_ON]
        return {f"P{len(set().union(*map(self.nights, rows)))}D"} if rows else set()

    def gap(self, first, second, unit):
        ours = self(first["rows"])
        if isinstance(second, dict):
            ours, theirs = (
                self._others(ours, self(second["rows"])),
                [r["start"] for r in self(second["rows"])],
            )
        else:
            theirs = days_of(second) if second else [self.today]
        gaps = [abs(row["start"] - day) for row in ours for day in theirs]
        return {f"P{min(gaps)}D"} if gaps else set()

    def difference(self, left, right):
        return {abs(a - b) for a in self(left) for b in self(right)}

    def exceeds(self, left, right):
        return {"yes" if a > b else "no" for a in self(left) for b in self(right)}

    def exists(self, rows, negated):
        return {"yes" if bool(rows) != negated else "no"}

    def longest_run(self, rows):
        ours, table = {row["n"] for row in self._begun(rows)}, self.tables[rows[0]["table"]] if rows else []
        steps = sum((b["start"] > a["start"]) - (b["start"] < a["start"]) for a, b in pairwise(table))
        order = sorted(table if steps >= 0 else table[::-1], key=lambda row: row["start"])
        return {
            max((len(list(run)) for hit, run in groupby(order, lambda r: r["n"] in ours) if hit), default=0)
        }

    def nights(self, row, so_far=True):
        def until(end):
            return min(end, self.today) if end == GOES_ON or (so_far and row["start"] <= self.today) else end

        return {night for start, end in row["held"] for night in range(start, until(end))}

    def _statistic(self, rows, field, of):
        numbers = [number for _, number in self._numbers(rows, field)]
        return {of(numbers)} if numbers else set()

    def _numbers(self, rows, field, so_far=False):
        if field == "@length":
            return [(row, 86_400 * len(self.nights(row, so_far))) for row in rows]
        return [(r, r["n"] + 1 if field == "@row" else r[field]) for r in rows if r.get(field, 0) is not None]

    def _days(self, row, field):
        if field != "@time":
            return {row[field[1:]]} - {GOES_ON}
        return {
            day for a, b in row["held"] for day in range(a, (max(a, self.today) if b == GOES_ON else b) + 1)
        }

    def _sure(self, start, end):
        return start, max(start, self.today) + 1 if end == GOES_ON else end

    def _begun(self, rows):
        return [row for row in rows if row["start"] <= self.today or "counts_as_plan" in row]

    @staticmethod
    def _others(rows, anchor):
        return [
            r for r in rows if not any(a["table"] == r["table"] and a["terms"] & r["terms"] for a in anchor)
        ]

    @staticmethod
    def _are_rivals(one, other):
        return one["who"] == other["who"] or one["what"] == other["what"]
