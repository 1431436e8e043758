"""Reads a field of the selected rows, as numbers or as items."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from app.algebra.alike import Alike
from app.algebra.arrays import Array, Floats, joined, where
from app.algebra.evidence import MOST_ROWS, best_first
from app.algebra.fields import LENGTH, OWN_TIME, ROW, AnswerType
from app.algebra.habits import has_blanks
from app.algebra.items import date_column, date_items, number_items
from app.algebra.lengths import Counted, alike_in_length, lengths_of, seconds_held, with_both_ends
from app.algebra.selection import Selection
from app.algebra.work import ITEM, LENGTH_ITEM, SORTED
from app.errors import InputError
from app.tables.table import BLANK, Type
from app.tables.time import FOREVER

FEW = 200  # rows that are faster to read one by one than to sort into kinds


def numbers_of(
    selection: Selection, field: str, counted: Counted = Counted.ASKED
) -> tuple[Selection, Floats]:
    """The rows that have a number in `field`, and those numbers. A length is in seconds."""
    if field == LENGTH:
        selection = with_both_ends(selection)
        return selection, seconds_held(selection, counted)
    if field == ROW:
        return selection, selection.rows.astype(np.float64) + 1
    if field in OWN_TIME or (column := selection.column(field)).numbers is None:
        raise InputError(f"“{field}” of “{selection.source.name}” holds no numbers.")
    numbers = selection.gather(column.numbers)
    if not has_blanks(column) or len(known := where(numbers == numbers)) == len(numbers):
        return selection, numbers
    return selection.take(known), numbers[known]


class Cells:
    """The `items` of one row of each kind, and for each item that kind. Among few rows, each is a kind.

    A blank cell has no item, and a list has one for each name.
    """

    type: AnswerType
    unit: str | None = None

    def __init__(self, selection: Selection, field: str, unit: str | None = None) -> None:
        self.selection = selection
        self._alike: Alike | None = None
        items = self._read(field, unit)
        self.items, self._is_one_each = items, bool(items)
        self._kinds: Sequence[int] = range(len(items))
        blank, members = (BLANK, selection.run.facts.members) if self.type == "entity" else (None, {})
        if blank in items or (members and not members.keys().isdisjoint(items)):
            pairs = [
                (m, i) for i, item in enumerate(items) if item != blank for m in members.get(item, (item,))
            ]
            if (only := selection.context.only) and only[0] == field:
                pairs = [pair for pair in pairs if pair[0] in only[1]]
            self.items, self._kinds = [item for item, _ in pairs], [kind for _, kind in pairs]
            self._is_one_each = False

    def _read(self, field: str, unit: str | None) -> list[Any]:
        selection = self.selection
        is_many = len(selection) > FEW
        if field == LENGTH:
            self.selection, self.type = with_both_ends(selection), "duration"
            if not selection.source.has_spans:
                return []
            alike = alike_in_length(self.selection, Counted.WHOLE) if is_many else None
            samples = self._samples(alike, LENGTH_ITEM)
            return [length.iso(unit) for length in lengths_of(samples, Counted.WHOLE)]
        if field == ROW:
            self.type = "number"
            return (self._samples(None).rows + 1.0).tolist()
        if selection.is_time(field):
            self.type = "time"
            self._set_undated_aside(field)
            return date_items(self._samples(self._alike_in_date(field) if is_many else None), field, unit)
        column, cells = selection.column(field), selection.cells(field)
        if column.type in (Type.NUMBER, Type.FLAG):
            self.type, self.unit = (
                ("number", column.unit) if column.type is Type.NUMBER else ("boolean", None)
            )
            return number_items(self._samples(Alike(cells) if is_many else None), column)
        self.type = "entity"
        if is_many:
            self._alike = Alike(cells)
            selection.run.spend(len(cells := self._alike.codes) * ITEM)
        return cells.tolist()

    def _samples(self, alike: Alike | None, work: int = ITEM) -> Selection:
        self._alike = alike
        samples = self.selection if alike is None else self.selection.take(alike.samples)
        samples.run.spend(len(samples) * work)
        return samples

    def _alike_in_date(self, field: str) -> Alike:
        selection, column = self.selection, date_column(self.selection, field)
        selection.run.spend(len(selection) * SORTED)
        is_written = column is not None and (column.yearless or field not in OWN_TIME)
        return Alike.by(
            [*selection.dates(field), *([selection.gather(column.cells)] if column and is_written else [])]
        )

    def _set_undated_aside(self, field: str) -> None:
        selection, column = self.selection, date_column(self.selection, field)
        if (
            selection.edge(field) in OWN_TIME
            and selection.may_lack(field)
            and not (column and column.yearless)
        ):
            lacking = where((selection.dates(field)[::2] == -FOREVER).any(axis=0))
            undated = (*selection.context.undated, (selection, lacking))
            self.selection = selection.take(np.arange(len(selection)), undated=undated)

    def totals(self, weights: Floats | None = None) -> dict[Any, float]:
        """For each item, how many rows have it, or the sum of their weights."""
        if self._alike:
            sums = self._alike.sums(weights).tolist()
        else:
            sums = [1] * len(self.selection) if weights is None else weights.tolist()
        if self._is_one_each and len(totals := dict(zip(self.items, sums, strict=True))) == len(sums):
            return totals
        totals = dict.fromkeys(self.items, 0)
        for item, kind in zip(self.items, self._kinds, strict=True):
            totals[item] += sums[kind]
        return totals

    def holding(self, wanted: Collection[Any]) -> Array:
        """The positions that have an item among `wanted`."""
        found = (kind for item, kind in zip(self.items, self._kinds, strict=True) if item in wanted)
        kinds = np.array(list(dict.fromkeys(found)), dtype=np.intp)
        return where(self._alike.among(kinds)) if self._alike else kinds

    def owned(self) -> tuple[Array, Array]:
        """Every pair of a position and the place in `items` of an item that it has."""
        kinds = np.array(self._kinds, dtype=np.intp)
        if self._alike is None:
            return kinds, np.arange(len(kinds))
        ours = self._alike.kinds(slice(None))
        return joined(kinds, ours, ours)

    def in_order(self) -> Iterator[Any]:
        """Each different item, best first. Rows are sorted only as far as they are needed."""
        if self._alike is None:
            yield from self._ties_by_name() if self.is_ranked_triples else self._all_groups
            return
        left, most, done = set(self.items), 2000, 0
        while left and done < len(self.selection):
            best = best_first(self.selection, most)
            for item, _ in self._items_at(best[done:]):
                if item in left:
                    left.remove(item)
                    yield item
                    if not left:
                        return
            most, done = 16 * most, len(best)

    @property
    def is_ranked_triples(self) -> bool:
        selection = self.selection
        return (
            self.type == "entity" and selection.context.is_ranked and selection.source.relation_id is not None
        )

    def _ties_by_name(self) -> Iterator[int]:
        """Triples have no order of their own, so the alphabet goes on where time leaves off."""
        selection, groups = self.selection, self._all_groups
        labels, starts = selection.run.facts.labels, selection.times[0]
        for _, tied in groupby(groups, lambda entity: starts[groups[entity][0]]):
            yield from sorted(tied, key=labels.__getitem__, reverse=selection.context.is_backwards)

    def groups(self, wanted: Collection[Any]) -> dict[Any, list[int]]:
        """The best positions behind each of these items, or more, best first."""
        if self._alike is None:
            return self._all_groups
        positions = self.holding(wanted)
        if len(positions) > 4 * FEW:
            kinds = self._alike.kinds(positions)
            order = np.argsort(kinds.astype(np.min_scalar_type(len(self._alike.codes))), kind="stable")
            runs = np.split(positions[order], where(np.diff(kinds[order]) != 0) + 1)
            positions = np.sort(np.concatenate([self._best_of(run) for run in runs]))
        return self._grouped(positions[best_first(self.selection.take(positions))])

    def _best_of(self, positions: Array) -> Array:
        most = MOST_ROWS["answer"]
        if len(positions) < FEW:
            return positions
        return positions[best_first(self.selection.take(positions), most)[:most]]

    @cached_property
    def _all_groups(self) -> dict[Any, list[int]]:
        return self._grouped(best_first(self.selection))

    def _grouped(self, positions: Array) -> dict[Any, list[int]]:
        groups: dict[Any, list[int]] = {}
        for item, position in self._items_at(positions):
            groups.setdefault(item, []).append(position)
        return groups

    def _items_at(self, positions: Array) -> Iterator[tuple[Any, int]]:
        kinds = self._alike.kinds(positions) if self._alike else positions
        if self._is_one_each:
            return zip(map(self.items.__getitem__, kinds.tolist()), positions.tolist(), strict=True)
        places, found = joined(np.array(self._kinds, dtype=np.intp), kinds, kinds)
        return zip(map(self.items.__getitem__, found.tolist()), positions[places].tolist(), strict=True)
