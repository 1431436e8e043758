"""Puts a sketch's parts together into a program of the algebra."""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from app import algebra as a
from app.algebra import END, LENGTH, ROW, START, TIME, Program, Rows
from app.algebra.habits import follow_one_another, has_zero_for_none, latest_start
from app.parsing.conditions import OF_INTERVAL, Clause, Misfit, Namesakes, periods_of
from app.parsing.denial import all_values, is_undenied, undenied
from app.parsing.scene import Scene
from app.parsing.sketch import GROUPS, IN_TIME, OPERANDS, Sketch, Use
from app.tables.table import Kind, Type

_IN_LIST: dict[str, Any] = {"below": "after", "above": "before", "all_below": "after", "all_above": "before"}
_ENDS = ("top", "bottom")
_LIKE: dict[str, Any] = {"same": "=", "more": ">", "less": "<"}
_NEAREST: dict[str, Any] = {"next": "after", "previous": "before"}
_STATISTICS: dict[str, Any] = {"sum": a.Total, "mean": a.Mean, "median": a.Median}
_OF_EACH_ROW = frozenset({*_STATISTICS, "count", "spread", "difference", "count_difference", "run"})
_AFFIRMED = {"not": "is", "not_in": "in"}
_RECURRING: dict[str, Any] = {"times=": "=", "times>": ">", "times>=": ">="}


class Assembled(NamedTuple):
    program: Program
    candidates: Rows  # the rows before any pick
    anchor: Rows | None


def assemble(sketch: Sketch, scene: Scene, namesakes: Namesakes | None = None) -> Assembled | None:
    try:
        return _Assembly(sketch, scene, namesakes or {}).whole()
    except Misfit:
        return None


class _Assembly:
    def __init__(self, sketch: Sketch, scene: Scene, namesakes: Namesakes) -> None:
        self.sketch, self.scene, self.namesakes, self.choices = sketch, scene, namesakes, sketch.choices
        self.undenied = undenied(sketch, scene)
        uses = [use for use in sketch.uses if use.clause == "main" and use not in self.undenied]
        self.main = Clause(scene, sketch.table, uses, namesakes)
        self.table, self.ask = self.main.profile.table, sketch.choices["ask"]
        fields = self.main.profile.fields
        self.fields = {slot: fields[field].name for slot, field in sketch.fields.items() if slot != "via"}
        self.unit = None if self.choices["unit"] == "none" else self.choices["unit"]
        self.is_anchored = any(use.clause == "anchor" for use in sketch.uses)
        # Each is taken out by the part that it serves, so any that is left is a misfit.
        self.spare = {use.role: scene.mentions[use.mention] for use in sketch.uses if use.field < 0}
        if len(self.spare) < sum(use.field < 0 for use in sketch.uses):
            raise Misfit

    def whole(self) -> Assembled:
        relation = self.choices["relation"] if self.is_anchored else None
        if (relation == "versus") != (self.ask in OPERANDS):
            raise Misfit
        if self.table.relation_id is not None and (relation in _IN_LIST or self.choices["pick"] in _ENDS):
            raise Misfit  # triples are no list
        own = self._own_occasion() if relation else None
        rows = own or self._rows(self.main)
        anchor = self._anchor() if relation and not own else None
        if anchor and relation and relation != "versus":
            rows = self._related(rows, relation, anchor)
        for role in _RECURRING:
            if role in self.spare and self.fields.get("answer", TIME) not in OF_INTERVAL:
                rows = a.Recurring(rows, self.fields["answer"], _RECURRING[role], self._count(role))
        is_ranked = "nth" in self.spare or any(use.role == "check" for use in self.main.uses)
        if self.ask in ("any", "none") and self.choices["pick"] != "none" and not is_ranked:
            raise Misfit  # there is a first whenever there is any
        picked = self._picked(rows)
        for use in self.main.uses:
            if use.role == "check":
                if picked is rows and relation not in _NEAREST:
                    raise Misfit
                picked = self.main.where(picked, [use])
        program = self._asked(picked, anchor)
        if self.spare:
            raise Misfit
        return Assembled(program, rows, anchor)

    def _rows(self, clause: Clause) -> Rows:
        rows = self._in_state(clause.by_cells(self.choices["mutual"] == "yes"), of_interval=False)
        rows, step = self._by_deadline(rows), self._first_step()
        if step and not step[1]:
            rows = a.Among(rows, self.fields["join"], step[0])
        if self._is_about_tenures():
            rows = self._merged(
                rows, clause, self.fields.get("answer"), self.fields.get("beside"), self.fields.get("join")
            )
        if step and step[1]:
            rows = a.Among(rows, self.fields["join"], step[0], False, True)
        rows = self._in_state(clause.by_interval(rows), of_interval=True)
        if self.choices["tense"] == "future":
            return a.Upcoming(rows, self.fields["when"])
        if self.choices["tense"] == "plans" and latest_start(self.table) > self.scene.question.as_of:
            return a.WithPlans(rows)
        return a.Current(rows) if self.choices["tense"] == "now" else rows

    def _in_state(self, rows: Rows, of_interval: bool) -> Rows:
        state, field = self.choices["state"], self.fields.get("state")
        if field is None or (field in OF_INTERVAL) != of_interval:
            return rows
        if state in ("true", "false"):
            return a.Flagged(rows, field, state == "true")
        place = self.table.column_numbers.get(field)
        if place is not None and has_zero_for_none(self.table.columns[place]):
            return a.Threshold(rows, field, "=" if state == "blank" else "!=", 0)
        return a.Filled(rows, field, state == "blank")

    def _by_deadline(self, rows: Rows) -> Rows:
        if (deadline := self.choices["deadline"]) == "none":
            return rows
        due, actual = self.fields["due"], self.fields.get("actual")
        if actual == due or {actual, due} <= OF_INTERVAL or LENGTH in (actual, due):
            raise Misfit
        return a.Beyond(rows, actual, due, deadline == "met")

    def _is_about_tenures(self) -> bool:
        answer, pick, fields = self.fields.get("answer"), self.choices["pick"], self.main.profile.fields
        if any(self.fields.get(slot, TIME) not in OF_INTERVAL for slot in ("key", "measure")):
            return False
        if pick in _ENDS or (self.ask in _OF_EACH_ROW and answer != LENGTH) or self._is_about_changes():
            return False
        return (
            answer in OF_INTERVAL
            or pick != "none"
            or self.ask in ("times", "duration")
            or self.ask in GROUPS
            or any(role in self.spare for role in _RECURRING)
            or self.fields.get("state") == END
            or (self.is_anchored and self.choices["relation"] in IN_TIME)
            or any(
                use.field >= 0 and fields[use.field].name in (START, END, LENGTH) for use in self.main.uses
            )
        )

    def _is_about_changes(self) -> bool:
        """As "when did it last change" is, where all of a subject's rows would make one tenure."""
        table, fields, answer = self.table, self.main.profile.fields, self.fields.get("answer")
        named = [fields[field].column for field in self.main.named]
        if table.relation_id is not None or self.is_anchored:
            return False
        if self.ask in ("most", "fewest"):
            return not named and answer == table.columns[table.subject].name
        if answer not in (TIME, START) or self.fields.get("key") not in (TIME, START):
            return False
        every_name = {place for place, column in enumerate(table.columns) if column.type is Type.NAME}
        is_renewal = self.choices["pick"] == "last" and answer == START and every_name == set(named)
        return is_renewal or named == [table.subject]

    def _merged(self, rows: Rows, clause: Clause, *also: str | None) -> Rows:
        table = clause.profile.table
        if table.kind is not Kind.STATE or not table.has_spans or self.choices["convention"] != "tenures":
            return rows
        columns = {
            *clause.holder_columns(),
            *(name for name in also if name and name in table.column_numbers),
        }
        return a.Tenures(rows, tuple(sorted(columns)))

    def _first_step(self) -> tuple[a.ValuesOf, bool] | None:
        """The values that the filter gives, and whether they must hold at the same time as the rows."""
        uses = [use for use in self.sketch.uses if use.clause == "filter"]
        if not uses:
            return None
        clause = Clause(self.scene, uses[0].table, uses, self.namesakes)
        via, join = (
            (uses[0].table, self.sketch.fields["via"]),
            (self.sketch.table, self.sketch.fields["join"]),
        )
        if via[1] in clause.named or not self.scene.catalogue.share_names(via, join):
            raise Misfit
        if any(
            use.role == "filter" and not self.scene.rows_with(use.option, use.table, use.field)[0]
            for use in uses
        ):
            raise Misfit
        rows, table = clause.by_interval(clause.by_cells()), clause.profile.table
        lasts = table.kind is Kind.STATE and table.has_spans and all(use.role != "filter_in" for use in uses)
        # A column joined to itself asks for a holder's other rows, which are mostly at other times.
        concurrent = lasts and self.table.kind is Kind.STATE and self.table.has_spans and via != join
        if lasts and self.choices["tense"] == "now":
            rows, concurrent = a.Current(rows), False
        elif concurrent:
            rows = self._merged(rows, clause, clause.profile.fields[self.sketch.fields["via"]].name)
        return a.ValuesOf(rows, clause.profile.fields[self.sketch.fields["via"]].name), concurrent

    def _own_occasion(self) -> Rows | None:
        """The holder's own rows, if they are the anchor: "Ana's pay while Bo was her manager"."""
        relation, edge, occasion = (self.choices[name] for name in ("relation", "anchor_edge", "occasion"))
        uses = [use for use in self.sketch.uses if use.clause == "anchor"]
        if (relation != "during" and (relation, edge) != ("next", "start")) or not self._is_own(uses):
            return None
        rows = self._rows(Clause(self.scene, self.sketch.table, [*self.main.uses, *uses], self.namesakes))
        if occasion in ("first", "last"):
            return a.Pick(rows, TIME, occasion == "last", self._count("anchor_nth"))
        return rows if edge == "whole" else a.Pick(rows, TIME, edge == "end")

    def _is_own(self, anchors: list[Use]) -> bool:
        table, taken = self.table, {*self.main.named, self.sketch.fields.get("answer")}
        if table.relation_id is not None or not table.has_spans:
            return False
        if any(use.table != self.sketch.table or use.field in taken for use in anchors):
            return False
        named = [self.scene.rows_of(use) for use in anchors if use.role == "anchor"]
        for use in self.main.uses if any(use.role != "anchor_in" for use in anchors) else ():
            if use.role == "is" and len(reduce(np.intersect1d, named, rows := self.scene.rows_of(use))):
                is_subject = self.main.profile.fields[use.field].column == table.subject
                return is_subject or follow_one_another(table, rows)
        return False

    def _anchor(self) -> Rows:
        uses = [use for use in self.sketch.uses if use.clause == "anchor"]
        is_peer, relation, occasion = (
            self.choices["scope"] == "peer",
            self.choices["relation"],
            self.choices["occasion"],
        )
        if is_peer:
            if uses[0].table != self.sketch.table:
                raise Misfit
            own = {use.field for use in uses}
            shared = ("is",) if relation in IN_TIME else ("is", "in")
            uses += [use for use in self.main.uses if use.role in shared and use.field not in own]
        elif uses[0].table != self.sketch.table:
            uses += self._also_of(uses)
        clause = Clause(self.scene, uses[0].table, uses, self.namesakes)
        table, rows = clause.profile.table, clause.by_cells(is_peer and self.choices["mutual"] == "yes")
        if (relation in IN_TIME and not is_peer) or self._is_about_tenures():
            rows = self._merged(rows, clause, self.fields.get("beside") if is_peer else None)
        rows = clause.by_interval(rows)
        if (
            relation not in IN_TIME
            and self.choices["tense"] == "now"
            and all(use.role != "anchor_in" for use in uses)
        ):
            rows = a.Current(rows)
        if not table.is_dated and (occasion != "each" or (relation in IN_TIME and not is_peer)):
            raise Misfit
        if occasion in ("first", "last"):
            return a.Pick(rows, TIME, occasion == "last", self._count("anchor_nth"))
        if occasion == "senior":
            seat = (
                table.columns[1].name if table.relation_id else self.fields.get("beside") if is_peer else None
            )
            is_seat = (
                seat in table.column_numbers and table.columns[table.column_numbers[seat]].holds_entities
            )
            return a.Senior(rows, seat) if seat and is_seat else rows
        return a.Hull(rows) if occasion == "span" else rows

    def _also_of(self, anchors: list[Use]) -> list[Use]:
        """A name that the anchor's rows have too narrows them: "who chaired Acme while *it* ran the line"."""
        scene, table = self.scene, anchors[0].table
        free = set(range(len(scene.catalogue.profiles[table].fields))) - {use.field for use in anchors}
        others = [
            use._replace(table=table, field=f) for use in self.main.uses if use.role == "is" for f in free
        ]
        others = [use for use in others if scene.rows_with(use.option, table, use.field)[0]]
        named = [scene.rows_of(use) for use in anchors if use.role == "anchor" and others]
        return [use for use in others if named and len(reduce(np.intersect1d, named, scene.rows_of(use)))][:1]

    def _anchor_field(self, own: str) -> str:
        """A peer is set against the same further date as the rows are."""
        edge, table = (
            self.choices["anchor_edge"],
            self.scene.facts.tables[self.sketch.table_of("anchor") or 0],
        )
        if edge != "whole" and table.has_spans:
            return START if edge == "start" else END
        if own not in OF_INTERVAL and self.choices["scope"] == "peer" and edge == "whole":
            return own
        if not table.is_dated:
            raise Misfit
        return TIME

    def _related(self, rows: Rows, relation: Any, anchor: Rows) -> Rows:
        convention = self.choices["convention"]
        if relation not in IN_TIME and self.sketch.table_of("anchor") != self.sketch.table:
            raise Misfit
        if relation in _LIKE:
            return a.Like(rows, self.fields["beside"], _LIKE[relation], anchor)
        if relation in _IN_LIST:
            return (a.Against if "all" in relation else a.Neighbour)(
                rows, _IN_LIST[relation], anchor, ROW, ROW
            )
        field = self.fields["when"]
        if (
            self.choices["scope"] == "peer"
            and self.choices["occasion"] != "each"
            and convention != "steps_with_anchor"
        ):
            for use in self.sketch.uses:  # the anchor's other occasions are no answers either
                if use.role == "anchor" and use.field == self.sketch.fields.get("answer"):
                    rows = self.main.where(rows, [use], negated=True)
        if relation not in _NEAREST:
            return a.Against(rows, relation, anchor, field, self._anchor_field(field), convention)
        within = None if self.fields["beside"] == ROW else self.fields["beside"]
        if within and (within in OF_INTERVAL or self.sketch.table_of("anchor") != self.sketch.table):
            raise Misfit
        return a.Neighbour(
            rows, _NEAREST[relation], anchor, field, self._anchor_field(field), within, convention
        )

    def _picked(self, rows: Rows) -> Rows:
        pick = self.choices["pick"]
        if pick == "none":
            return rows
        is_descending = pick in ("last", "bottom", "largest")
        nth, limit = self._count("nth"), self._count("limit")
        return a.Pick(
            rows, self.fields.get("key", ROW), is_descending, nth, limit, self.choices["convention"]
        )

    def _count(self, role: str) -> int:
        number = self.spare.pop(role).number if role in self.spare else None
        if number and not (number.value.is_integer() and 1 <= number.value <= 10_000):
            raise Misfit
        return int(number.value) if number else 1

    def _asked(self, rows: Rows, anchor: Rows | None) -> Program:
        ask, field, unit = self.ask, self.fields.get("answer", ROW), self.unit
        if ask in ("duration", "vacant", "time_vacant") and not self.table.has_spans:
            raise Misfit
        if ask in GROUPS:
            is_most, measure = ask.startswith("most"), self.fields.get("measure")
            rank = is_most, self._count("nth"), self._count("limit")
            return a.TopGroup(rows, field, measure, *rank, unit or "year")
        if anchor and ask in OPERANDS:
            if ask == "gap":
                return a.Gap(a.ValuesOf(rows, field), a.ValuesOf(anchor, self._anchor_field(field)), unit)
            if self.sketch.table_of("anchor") != self.sketch.table:
                raise Misfit
            return (a.Exceeds if ask == "exceeds" else a.Difference)(
                _amount(rows, field), _amount(anchor, field)
            )
        match ask:
            case "value":
                return self._but_not(field) or a.ValuesOf(rows, field, unit)
            case "count" | "times":
                return a.Count(rows)
            case "distinct":
                return a.Count(self._but_not(field) or a.ValuesOf(rows, field))
            case "sum" | "mean" | "median":
                return _STATISTICS[ask](rows, field)
            case "spread":
                return a.Spread(rows, field, unit)
            case "duration":
                return a.Duration(rows, unit)
            case "any" | "none":
                return a.Exists(rows, ask == "none")
            case "never" | "count_never":
                left = a.Combined("difference", self._everyone(field), a.ValuesOf(rows, field))
                return left if ask == "never" else a.Count(left)
            case "both":
                return self._both(field)
            case "run":
                return a.LongestRun(rows)
            case "vacant":
                return a.Vacancies(rows)
            case "time_vacant" if isinstance(rows, a.Current):  # since the last to start has ended
                return a.Gap(a.ValuesOf(a.Filled(a.Pick(rows.rows, START, True), END), END), None, unit)
            case "time_vacant":
                return a.TimeVacant(rows, unit)
            case "between":
                if (other := self.fields["measure"]) == field or {field, other} == {TIME, START}:
                    raise Misfit
                return a.Gap(a.ValuesOf(rows, field), a.ValuesOf(rows, other), unit)
            case "elapsed":
                date = self.spare.pop("moment").date if "moment" in self.spare else None
                own = self.main.profile.fields[self.sketch.fields["answer"]]
                return a.Gap(
                    a.ValuesOf(rows, field), periods_of(date, own, self.scene)[0] if date else None, unit
                )
        raise Misfit

    def _everyone(self, field: str) -> a.ValuesOf | a.Combined:
        scene, table = self.scene, self.sketch.table
        if self.undenied:
            return a.ValuesOf(Clause(scene, table, self.undenied, self.namesakes).by_cells(), field)
        is_narrowed = any(use.role == "filter" and is_undenied(use, scene) for use in self.sketch.uses)
        if is_narrowed and self.fields["join"] == field and (step := self._first_step()):
            return step[0]
        return all_values(table, self.sketch.fields["answer"], scene)

    def _both(self, field: str) -> Program:
        pair = next((same for same in self.main.named.values() if len(same) == 2), None)
        if pair is None or self.is_anchored or self.choices["pick"] != "none":
            raise Misfit
        halves = ([use for use in self.main.uses if use is not other] for other in reversed(pair))
        return a.Combined("intersection", *(self._values(uses, field) for uses in halves))

    def _but_not(self, field: str) -> a.Combined | None:
        """No row is of 2023 and of 2024, so "in 2023 but not in 2024" is about two rows of each answer."""
        uses = self.main.uses
        denied = [use for use in uses if use.role in _AFFIRMED and self.main.is_ruled_out(use)]
        if not denied or self.is_anchored or self.choices["pick"] != "none":
            return None
        if field in OF_INTERVAL or any(use.field < 0 for use in uses):
            return None
        others = [use for use in uses if use.field not in {each.field for each in denied}]
        left = self._values([use for use in uses if use not in denied], field)
        right = self._values(others + [use._replace(role=_AFFIRMED[use.role]) for use in denied], field)
        return a.Combined("difference", left, right)

    def _values(self, uses: list[Use], field: str) -> a.ValuesOf:
        return a.ValuesOf(self._rows(Clause(self.scene, self.sketch.table, uses, self.namesakes)), field)


def _amount(rows: Rows, field: str) -> a.Count | a.Duration | a.Total:
    return a.Count(rows) if field == ROW else a.Duration(rows) if field == LENGTH else a.Total(rows, field)
