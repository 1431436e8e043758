"""The search for the likeliest sketches. It adds one kind of part at a time, and keeps the best so far."""

from collections.abc import Callable, Iterator
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from app.parsing.choices import CHOICES, CLAUSE_OF, FIELD_ROWS, FIELDLESS, ROLES
from app.parsing.scene import Scene
from app.parsing.scores import CHOICE_PLACES, CLAUSE_PLACES, FIELD_ROW_PLACES, Scores, link_row
from app.parsing.sketch import IN_TIME, OPERANDS, Choice, FieldChoice, Part, Sketch, Use, takes_unit

IMPOSSIBLE = -1e3
# What the parts so far call for, as bits. Above these, a bit for each word that they have used.
_VERSUS, _WHEN, _ORDERED, _FIRST_WORD = 1, 2, 4, 8
_NO_TABLES = (-1, -1)
_SCORE = itemgetter(0)


class Effort(NamedTuple):
    width: int  # sketches kept at each step
    reach: float  # nats behind the best, beyond which one is dropped


Way = tuple[float, tuple[Part, ...], int]  # some parts, with their score and their bits
State = tuple[float, tuple[Part, ...], int, tuple[int, int]]  # and the anchor's and the filter's tables


def likeliest_sketches(
    scene: Scene, scores: Scores, effort: Effort, is_viable: Callable[[Sketch], bool] | None = None
) -> list[tuple[float, Sketch]]:
    """Best first. `is_viable` sees each sketch once its rows are settled, before anything is asked of them."""
    found: list[tuple[float, int, tuple[Part, ...]]] = []
    openings = [(scores.tables.item(0, table) + float(own.clear.sum()), table) for table, own in scores.of.items()]
    for opening, table in sorted(openings, reverse=True):
        floor = found[0][0] - effort.reach if found else IMPOSSIBLE
        if opening > floor:
            states = _Search(scene, scores, table, effort, floor).run(opening, is_viable)
            found = nlargest(effort.width, found + [(state[0], table, state[1]) for state in states], key=_SCORE)
    return [(score, Sketch(table, parts)) for score, table, parts in found if score > found[0][0] - effort.reach]


class _Search:
    def __init__(self, scene: Scene, scores: Scores, table: int, effort: Effort, floor: float) -> None:
        self.scene, self.scores, self.table, self.floor = scene, scores, table, floor
        self.width, self.reach = effort
        self.own, self.profile = scores.of[table], scene.catalogue.profiles[table]
        self.choices: list[float] = self.own.choices[0].tolist()

    def run(self, opening: float, is_viable: Callable[[Sketch], bool] | None) -> list[State]:
        beam: list[State] = [(opening, (), 0, _NO_TABLES)]
        for mention in self.own.roles[: len(self.scene.mentions), 0].argsort(kind="stable").tolist():
            beam = self._with_mention(beam, mention)
        beam = self._grown(beam, lambda s: s[3][0] if s[3][0] >= 0 else None, self._relations)
        beam = self._grown(beam, lambda s: s[3][1] if s[3][1] >= 0 else None, self._joins)
        beam = self._grown(beam, _always, lambda _: self._marked(self._choice("tense"), {"future": _WHEN}))
        beam = self._grown(beam, _always, lambda _: self._with_field("state", "state"))
        beam = self._grown(beam, lambda s: s[2] & _WHEN or None, lambda _: self._field("when"))
        if self.profile.table.relation_id is not None:
            beam = self._grown(beam, _always, lambda _: self._choice("mutual"))
        if is_viable:
            beam = [state for state in beam if is_viable(Sketch(self.table, state[1]))]
        beam = self._grown(beam, lambda s: s[2] & _VERSUS, lambda versus: self._best(self._heads(bool(versus))))
        picks = {"first": _ORDERED, "last": _ORDERED}
        beam = self._grown(beam, _always, lambda _: self._marked(self._with_field("pick", "key"), picks))
        return self._grown(beam, lambda s: s[2] & _ORDERED or None, lambda _: self._choice("convention"))

    def _grown(
        self, beam: list[State], case_of: Callable[[State], int | None], ways_for: Callable[[int], list[Way]]
    ) -> list[State]:
        """Each state with each of the ways that its case has. One that is of no case stays as it is."""
        grown, ways = [], dict[int, list[Way]]()
        for state in beam:
            if (case := case_of(state)) is None:
                grown.append(state)
                continue
            if case not in ways:
                ways[case] = ways_for(case)
            score, parts, bits, tables = state
            grown += [(score + more, parts + added, bits | marks, tables) for more, added, marks in ways[case]]
        return self._kept(grown)

    def _kept(self, states: list[State]) -> list[State]:
        states.sort(key=_SCORE, reverse=True)
        floor = max(states[0][0] - self.reach, self.floor) if states else 0
        return [state for state in states[: self.width] if state[0] > floor]

    def _best(self, ways: Iterator[Way] | list[Way]) -> list[Way]:
        ranked = sorted(ways, key=_SCORE, reverse=True)[: self.width]
        return [way for way in ranked if way[0] > max(ranked[0][0] - self.reach, IMPOSSIBLE)]

    def _with_mention(self, beam: list[State], mention: int) -> list[State]:
        start, end = self.scene.mentions[mention].span
        words, roles = _FIRST_WORD * ((1 << end) - (1 << start)), self.own.roles[mention].tolist()
        uses = self._best(self._uses(mention, roles))
        grown: list[State] = []
        for score, parts, bits, tables in beam:
            grown.append((score + roles[0], parts, bits, tables))
            for more, added, clause in uses if not bits & words else ():
                table = added[0].table  # type: ignore[union-attr]
                if not clause or tables[clause - 1] == table:
                    grown.append((score + more, parts + added, bits | words, tables))
                elif tables[clause - 1] < 0:
                    more += self.scores.tables.item(clause, table) if table != self.table else 0
                    opened = (table, tables[1]) if clause == 1 else (tables[0], table)
                    grown.append((score + more, parts + added, bits | words, opened))
        return self._kept(grown)

    def _uses(self, mention: int, roles: list[float]) -> Iterator[Way]:
        """In place of bits, each has the place of its clause."""
        options = [at for at, option in enumerate(self.scene.options) if option.mention == mention]
        floor = max(max(roles) - self.reach, IMPOSSIBLE)
        for role, score in zip(ROLES[1:], roles[1:], strict=True):
            if score <= floor:
                continue
            if role in FIELDLESS:
                yield score, (Use(mention, role),), 0
                continue
            clause = CLAUSE_OF.get(role, "main")
            for table in (self.table,) if clause == "main" else self.scores.of:
                for option in options:
                    for field, link in enumerate(self.scores.of[table].links[link_row(option, clause)].tolist()):
                        if link > -self.reach:
                            yield score + link, (Use(mention, role, option, table, field),), CLAUSE_PLACES[clause]

    def _choice(self, name: str, values: tuple[str, ...] | None = None) -> list[Way]:
        return self._best(
            [(self.choices[CHOICE_PLACES[name, value]], (Choice(name, value),), 0) for value in values or CHOICES[name]]
        )

    def _field(self, slot: str, serves: str = "", table: int | None = None) -> list[Way]:
        """Just the empty way, where that choice calls for no such field."""
        if (slot, serves) not in FIELD_ROWS:
            return [(0.0, (), 0)]
        scores = self.scores.of[self.table if table is None else table].fields[FIELD_ROW_PLACES[slot, serves]]
        fields = np.flatnonzero(scores > max(scores.max() - self.reach, IMPOSSIBLE)).tolist()
        return [(scores.item(field), (FieldChoice(slot, serves, field),), 0) for field in fields]

    def _with_field(self, name: str, slot: str, values: tuple[str, ...] | None = None) -> list[Way]:
        ways = self._choice(name, values)
        return self._best([both for way in ways for both in _product([way], self._field(slot, way[1][0][1]))])  # type: ignore[arg-type]

    def _marked(self, ways: list[Way], marks: dict[str, int]) -> list[Way]:
        return [(score, parts, marks.get(parts[0][1], 0)) for score, parts, _ in ways]  # type: ignore[arg-type]

    def _heads(self, is_versus: bool) -> Iterator[Way]:
        units = self._choice("unit")
        for way in self._with_field("ask", "answer", tuple(a for a in CHOICES["ask"] if (a in OPERANDS) == is_versus)):
            sketch = Sketch(self.table, way[1])
            ways = _product([way], self._field("measure", sketch.choices["ask"]))
            yield from _product(ways, units) if takes_unit(sketch, self.profile) else ways

    def _relations(self, table: int) -> list[Way]:
        marks = dict.fromkeys(IN_TIME, _WHEN | _ORDERED) | {"versus": _VERSUS}
        ways = self._marked(self._with_field("relation", "beside"), marks)
        anchored = self.scene.facts.tables[table]
        ways = self._best(_product(ways, self._choice("scope", None if table == self.table else ("other",))))
        for name, applies in (("anchor_edge", anchored.has_spans), ("occasion", anchored.is_dated)):
            ways = self._best(_product(ways, self._choice(name))) if applies else ways
        return ways

    def _joins(self, table: int) -> list[Way]:
        return self._best(_product(self._field("join"), self._field("via", table=table)))


def _always(_: State) -> int:
    return 0


def _product(ways: list[Way], others: list[Way]) -> list[Way]:
    return [(score + more, parts + added, bits | marks) for score, parts, bits in ways for more, added, marks in others]
