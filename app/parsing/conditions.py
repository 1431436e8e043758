"""The conditions that a question's mentions put on the rows of one table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import Any

from app.algebra import END, LENGTH, START, TIME, AllRows, Dated, Rows, Threshold, Where
from app.language.dates import DateMention, in_year
from app.language.numbers import NumberMention
from app.parsing.fields import Field, season_of
from app.parsing.scene import Scene
from app.parsing.sketch import Use
from app.tables.time import NO_YEAR, Period, calendar_day

Namesakes = Mapping[int, tuple[int, ...]]  # by option: those of its entities that are meant

OF_INTERVAL = frozenset({TIME, START, END, LENGTH})
_COMPARISONS: dict[str, Any] = {role: role for role in ("=", "!=", ">", "<", ">=", "<=")} | {"anchor=": "="}
_WHEN = dict.fromkeys(("in", "anchor_in", "filter_in"), "during") | {"not_in": "outside"}
_BOUNDS = ("before", "after", "since", "until")
_WHEN |= {role: role for role in _BOUNDS}
_NAMING = frozenset({"is", "anchor", "filter"})
_MOST_YEARS = 200
_LEEWAY = 0.1  # of "about 300"
_AHEAD = 5  # a time to come counts as so many times as far away


class Misfit(Exception):
    """The parts make no program."""


class Clause:
    def __init__(self, scene: Scene, table: int, uses: Sequence[Use], namesakes: Namesakes) -> None:
        self.scene, self.table, self.uses, self._namesakes = scene, table, uses, namesakes
        self.profile = scene.catalogue.profiles[table]
        self.named: dict[int, list[Use]] = defaultdict(list)
        for use in uses:
            if use.role in _NAMING:
                self.named[use.field].append(use)

    def by_cells(self, mutual: bool = False) -> Rows:
        """The rows that fit in their cells. The rarest name goes first, as it has the least to read."""
        rows: Rows = AllRows(self.profile.table.name, mutual)
        for same in sorted(self.named.values(), key=self._rarity):
            rows = self.where(rows, same)
        for use in self.uses:
            if use.role == "not":
                rows = self.where(rows, [use], negated=True)
        return self._by_amounts(rows, of_interval=False)

    def by_interval(self, rows: Rows) -> Rows:
        return self._by_amounts(rows, of_interval=True)

    def where(self, rows: Rows, uses: Sequence[Use], negated: bool = False) -> Rows:
        scene, ids = self.scene, self.scene.facts.entity_ids
        each = [
            self._namesakes.get(use.option) or scene.options[use.option].candidate.entities for use in uses
        ]
        # "Leeds" and "mayor" are two parts of one name, where "Leeds" and "York" are two names.
        is_one = len(uses) > 1 and _shared([scene.options[use.option].candidate.entities for use in uses])
        names = tuple(
            [ids[entity] for entities in ([_shared(each)] if is_one else each) for entity in entities]
        )
        if not names:
            raise Misfit
        label = ""
        if len(names) > (1 if is_one else len(uses)):
            label = (" " if is_one else " or ").join(
                scene.question.quote(scene.mentions[use.mention].span) for use in uses
            )
        return Where(rows, self.profile.fields[uses[0].field].name, names, negated, label)

    def is_ruled_out(self, denied: Use) -> bool:
        """Whether another name or date that is asked of its field already leaves this one out."""
        scene = self.scene
        asked = [use for use in self.uses if use.field == denied.field and use.role in ("is", "in")]
        if denied.role == "not":
            theirs = set(scene.options[denied.option].candidate.entities)
            return bool(asked) and all(
                theirs.isdisjoint(scene.options[u.option].candidate.entities) for u in asked
            )
        periods = [self._periods(use) for use in (denied, *asked)]
        return bool(asked) and all(
            one.last < other.first or other.last < one.first
            for one, other in product(periods[0], chain(*periods[1:]))
        )

    def holder_columns(self) -> list[str]:
        """What the rows of one tenure share. A move within a class, as from seat to seat, does not end it."""
        table, fields, options = self.profile.table, self.profile.fields, self.scene.options
        classes = {
            f
            for f, same in self.named.items()
            if len(same) == 1 and options[same[0].option].candidate.is_class
        }
        columns = [table.columns[table.subject].name]
        objects = () if table.relation_id is None else (1,)
        others = {*self.named, *objects} - classes
        return columns + [fields[field].name for field in sorted(others)]

    def _rarity(self, uses: list[Use]) -> tuple[float, int]:
        return sum(self.scene.rows_with(use.option, self.table, use.field)[0] for use in uses), uses[0].field

    def _periods(self, use: Use) -> list[Period]:
        date, field = self.scene.mentions[use.mention].date, self.profile.fields[use.field]
        assert date is not None
        found = periods_of(date, field, self.scene, self.scene.options[use.option].candidate.is_class)
        return [field.as_cell(period, date.words) for period in found]

    def _by_amounts(self, rows: Rows, of_interval: bool) -> Rows:
        periods: dict[tuple[str, Any], list[Period]] = defaultdict(list)
        for use in self.uses:
            mention = self.scene.mentions[use.mention]
            if (
                use.field < 0
                or ((field := self.profile.fields[use.field]).name in OF_INTERVAL) != of_interval
            ):
                continue
            if mention.number:
                rows = _compared(rows, field, _COMPARISONS[use.role], mention.number)
            elif mention.date:
                when, found = _WHEN.get(use.role, use.role), self._periods(use)
                if when in _BOUNDS and not found[-1].dated:  # "on or after 4 May" has its own bound
                    when = "during"
                periods[field.name, when] += found if when in ("during", "outside") else found[-1:]
        for (name, when), same in periods.items():
            if when in ("from", "to"):
                ends = sorted([*periods.get((name, "from"), ()), *periods.get((name, "to"), ())])
                if len(ends) != 2 or len(same) != 1:
                    raise Misfit
                rows = Dated(rows, "throughout", tuple(ends), name) if when == "from" else rows
            elif len(same) > 1 and when not in ("during", "outside"):
                raise Misfit
            elif when == "during" and len(same) == 1 and (years := season_of(same[0])):
                rows = Dated(rows, "throughout", years, name)
            else:
                rows = Dated(rows, when, tuple(same), name)
        return rows


def _compared(rows: Rows, field: Field, comparison: Any, number: NumberMention) -> Rows:
    amount = field.amount(number) or 0
    if not number.is_rough or comparison != "=":
        return Threshold(rows, field.name, comparison, amount)
    low, high = (round(amount + sign * _LEEWAY * abs(amount), 9) for sign in (-1, 1))
    return Threshold(Threshold(rows, field.name, ">=", low), field.name, "<=", high)


def _shared(each: list[tuple[int, ...]]) -> list[int]:
    return sorted(set(each[0]).intersection(*each[1:]))


def periods_of(date: DateMention, field: Field, scene: Scene, every_year: bool = False) -> list[Period]:
    """A date without a year is the latest such date of the field by now, unless the next is far nearer."""
    assert date.period is not None
    if not date.yearless:
        return [date.period]
    as_of = scene.question.as_of
    low, high = field.bounds or (as_of, as_of)
    first, last = calendar_day(low)[0], calendar_day(high)[0]
    years = range(NO_YEAR, NO_YEAR + 2) if field.yearless else range(max(first, last - _MOST_YEARS), last + 1)
    placed = [period for year in years if (period := in_year(date, year, scene.facts.zone))]
    inside = [period for period in placed if period.first <= high and period.last >= low] or placed
    if not inside or (every_year and len(inside) == 1):
        raise Misfit
    if every_year:
        return inside
    return [min(inside, key=lambda period: max(as_of - period.last, _AHEAD * (period.first - as_of)))]
