"""The search for the likeliest sketches. It adds one kind of part at a time, and keeps the best so far."""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush, nlargest
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from app.parsing.choices import CHOICES, CLAUSE_OF, FIELD_ROWS, FIELDLESS, ROLES
from app.parsing.scene import Scene
from app.parsing.scores import CHOICE_PLACES, CLAUSE_PLACES, FIELD_ROW_PLACES, Scores, link_row
from app.parsing.sketch import (
    IN_TIME,
    OPERANDS,
    Choice,
    FieldChoice,
    Part,
    Sketch,
    Use,
    takes_unit,
    used_fields,
)

IMPOSSIBLE = -1e3
# What the parts so far call for, as bits. Above these, a bit for each word that they have used.
_VERSUS, _WHEN, _ORDERED, _FIRST_WORD = 1, 2, 4, 8
_NO_TABLES = (-1, -1)
_SCORE = itemgetter(0)
_ASKS = [
    tuple(ask for ask in CHOICES["ask"] if (ask in OPERANDS) == is_versus) for is_versus in (False, True)
]
_RELATION_BITS = dict.fromkeys(IN_TIME, _WHEN | _ORDERED) | {"versus": _VERSUS}


class Effort(NamedTuple):
    width: int  # sketches kept at each step
    reach: float  # nats behind the best, beyond which one is dropped
    lead: float = 6.0  # nats behind a reading that has been run, beyond which one is not run


Way = tuple[float, tuple[Part, ...], int]  # some parts, with their score and their bits
_NOTHING: Way = (0.0, (), 0)
State = tuple[float, tuple[Part, ...], int, tuple[int, int]]  # and the anchor's and the filter's tables


def likeliest_sketches(
    scene: Scene, scores: Scores, effort: Effort, is_viable: Callable[[Sketch], bool] | None = None
) -> list[tuple[float, Sketch]]:
    """Best first. `is_viable` sees each sketch once its rows are settled, before anything is asked."""
    found: list[tuple[float, int, tuple[Part, ...]]] = []
    openings = [
        (scores.tables.item(0, table) + float(own.clear.sum()), table) for table, own in scores.of.items()
    ]
    for opening, table in sorted(openings, reverse=True):
        floor = found[0][0] - effort.reach if found else IMPOSSIBLE
        if opening > floor:
            states = _Search(scene, scores, table, effort, floor).run(opening, is_viable)
            found = nlargest(
                effort.width, found + [(state[0], table, state[1]) for state in states], key=_SCORE
            )
    return [
        (score, Sketch(table, parts)) for score, table, parts in found if score > found[0][0] - effort.reach
    ]


class _Search:
    def __init__(self, scene: Scene, scores: Scores, table: int, effort: Effort, floor: float) -> None:
        self.scene, self.scores, self.table, self.floor = scene, scores, table, floor
        self.width, self.reach = effort.width, effort.reach
        self.own, self.profile = scores.of[table], scene.catalogue.profiles[table]
        self.choices: list[float] = self.own.choices[0].tolist()

    def run(self, opening: float, is_viable: Callable[[Sketch], bool] | None) -> list[State]:
        beam: list[State] = [(opening, (), 0, _NO_TABLES)]
        for mention in self.own.roles[: len(self.scene.mentions), 0].argsort(kind="stable").tolist():
            beam = self._with_mention(beam, mention)
        beam = self._with_words(beam)
        beam = self._grown(beam, lambda s: s[3][0] if s[3][0] >= 0 else None, self._relations)
        beam = self._grown(beam, lambda s: s[3][1] if s[3][1] >= 0 else None, self._joins)
        beam = self._grown(beam, _always, lambda _: _marked(self._choice("tense"), {"future": _WHEN}))
        beam = self._grown(beam, _always, lambda _: self._with_field("state", "state"))
        beam = self._grown(beam, _always, lambda _: self._deadlines())
        beam = self._grown(beam, lambda s: s[2] & _WHEN or None, lambda _: self._field("when"))
        if self.profile.table.relation_id is not None:
            beam = self._grown(beam, _always, lambda _: self._choice("mutual"))
        if is_viable:
            viable = (state for state in beam if is_viable(Sketch(self.table, state[1])))
            beam = list(islice(viable, self.width // 6))
        beam = self._grown(beam, lambda s: s[2] & _VERSUS, self._heads)
        picks = {"first": _ORDERED, "last": _ORDERED}
        beam = self._grown(beam, _always, lambda _: _marked(self._with_field("pick", "key"), picks))
        beam = self._grown(beam, lambda s: s[2] & _ORDERED or None, lambda _: self._choice("convention"))
        return self._with_needs(beam)

    def _grown(
        self, beam: list[State], case_of: Callable[[State], int | None], ways_for: Callable[[int], list[Way]]
    ) -> list[State]:
        """Each state with each of the ways that its case has. One that is of no case stays as it is."""
        queue, cases = [], dict[int | None, list[Way]]({None: [_NOTHING]})
        for place, state in enumerate(beam):
            if (case := case_of(state)) not in cases:
                cases[case] = ways_for(case or 0)
            if ways := cases[case]:
                queue.append((-state[0] - ways[0][0], place, 0, ways))
        heapify(queue)
        grown: list[State] = []
        floor = max(-queue[0][0] - self.reach, self.floor) if queue else 0
        while queue and len(grown) < self.width and -queue[0][0] > floor:
            cost, place, rank, ways = heappop(queue)
            score, parts, bits, tables = beam[place]
            grown.append((-cost, parts + ways[rank][1], bits | ways[rank][2], tables))
            if rank + 1 < len(ways):
                heappush(queue, (-score - ways[rank + 1][0], place, rank + 1, ways))
        return grown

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
        rank = 0
        for score, parts, bits, tables in beam:
            grown.append((score + roles[0], parts, bits, tables))
            if bits & words:
                continue
            rank += 1
            for more, added, clause in uses[: 2 * self.width // rank]:
                table = added[0].table  # type: ignore[union-attr]
                if not clause or tables[clause - 1] == table:
                    grown.append((score + more, parts + added, bits | words, tables))
                elif tables[clause - 1] < 0:
                    more += self.scores.tables.item(clause, table) if table != self.table else 0
                    opened = (table, tables[1]) if clause == 1 else (tables[0], table)
                    grown.append((score + more, parts + added, bits | words, opened))
        return self._kept(grown)

    def _with_words(self, beam: list[State]) -> list[State]:
        """Each of several mentions of a word may well go unused, and yet not all of them."""
        free, used = self.own.words.tolist()
        gains = [sum(used[start:end]) - sum(free[start:end]) for (start, end), *_ in self.scene.mentions]
        none = sum(free)
        return self._kept(
            [
                (
                    score + none + sum(gains[use.mention] for use in parts if isinstance(use, Use)),
                    parts,
                    bits,
                    tables,
                )
                for score, parts, bits, tables in beam
            ]
        )

    def _with_needs(self, beam: list[State]) -> list[State]:
        """A field that the question speaks of must serve some part, whichever that is."""
        spare, needed = self.own.needs.tolist()
        none = sum(spare)
        return self._kept(
            [
                (
                    score + none + sum([needed[f] - spare[f] for f in used_fields(parts, self.table)]),
                    parts,
                    bits,
                    tables,
                )
                for score, parts, bits, tables in beam
            ]
        )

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
                    for field, link in enumerate(
                        self.scores.of[table].links[link_row(option, clause)].tolist()
                    ):
                        if link > -self.reach:
                            yield (
                                score + link,
                                (Use(mention, role, option, table, field),),
                                CLAUSE_PLACES[clause],
                            )

    def _choice(self, name: str, values: tuple[str, ...] | None = None) -> list[Way]:
        return self._best(
            [
                (self.choices[CHOICE_PLACES[name, value]], (Choice(name, value),), 0)
                for value in values or CHOICES[name]
            ]
        )

    def _field(self, slot: str, serves: str = "", table: int | None = None) -> list[Way]:
        """Just the empty way, where that choice calls for no such field."""
        if (slot, serves) not in FIELD_ROWS:
            return [_NOTHING]
        scores = (
            self.scores.of[self.table if table is None else table]
            .fields[FIELD_ROW_PLACES[slot, serves]]
            .tolist()
        )
        floor = max(max(scores) - self.reach, IMPOSSIBLE)
        ways = [
            (score, (FieldChoice(slot, serves, field),), 0)
            for field, score in enumerate(scores)
            if score > floor
        ]
        return sorted(ways, key=_SCORE, reverse=True)

    def _with_field(self, name: str, slot: str, values: tuple[str, ...] | None = None) -> list[Way]:
        ways = self._choice(name, values)
        return self._best(
            [both for way in ways for both in self._product([way], self._field(slot, _value(way)))]
        )

    def _deadlines(self) -> list[Way]:
        ways = self._with_field("deadline", "due")
        return self._best(
            [w for way in ways for w in self._product([way], self._field("actual", _value(way)))]
        )

    def _heads(self, is_versus: int) -> list[Way]:
        units, heads = self._choice("unit"), []
        for way in self._with_field("ask", "answer", _ASKS[is_versus]):
            ways = self._product([way], self._field("measure", _value(way)))
            heads += self._product(ways, units) if takes_unit(_value(way), way[1][-1], self.profile) else ways
        return self._best(heads)

    def _relations(self, table: int) -> list[Way]:
        ways = _marked(self._with_field("relation", "beside"), _RELATION_BITS)
        anchored = self.scene.facts.tables[table]
        ways = self._best(
            self._product(ways, self._choice("scope", None if table == self.table else ("other",)))
        )
        for name, applies in (("anchor_edge", anchored.has_spans), ("occasion", anchored.is_dated)):
            ways = self._best(self._product(ways, self._choice(name))) if applies else ways
        return ways

    def _joins(self, table: int) -> list[Way]:
        return self._best(self._product(self._field("join"), self._field("via", table=table)))

    def _product(self, ways: list[Way], others: list[Way]) -> list[Way]:
        """Both come best first, so a pair far down both cannot be among the best."""
        return [
            (score + more, parts + added, bits | marks)
            for rank, (score, parts, bits) in enumerate(ways, 1)
            for more, added, marks in others[: self.width // rank]
        ]


def _always(_: State) -> int:
    return 0


def _value(way: Way) -> str:
    """Of the choice that it opens with."""
    return str(way[1][0][1])


def _marked(ways: list[Way], bits: dict[str, int]) -> list[Way]:
    return [(way[0], way[1], bits.get(_value(way), 0)) for way in ways]
