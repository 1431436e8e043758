"""A sketch's parts, and the rows that they select before any anchor or pick."""

from typing import Any

from app import algebra as a
from app.algebra import END, LENGTH, START, TIME, Rows
from app.algebra.habits import has_zero_for_none, latest_start
from app.parsing.conditions import OF_INTERVAL, Clause, Misfit, Namesakes
from app.parsing.denial import undenied
from app.parsing.scene import Scene
from app.parsing.sketch import GROUPS, IN_TIME, Sketch, Use
from app.tables.table import Kind, Type

ENDS = ("top", "bottom")
RECURRING: dict[str, Any] = {"times=": "=", "times>": ">", "times>=": ">="}
_OF_EACH_ROW = frozenset(
    {"sum", "mean", "median", "count", "spread", "difference", "count_difference", "run"}
)


class Parts:
    def __init__(self, sketch: Sketch, scene: Scene, namesakes: Namesakes) -> None:
        self.sketch, self.scene, self.namesakes, self.choices = sketch, scene, namesakes, sketch.choices
        self.undenied = undenied(sketch, scene)
        uses = [use for use in sketch.uses if use.clause == "main" and use not in self.undenied]
        self.main = self.clause(uses)
        self.table, self.ask = self.main.profile.table, sketch.choices["ask"]
        fields = self.main.profile.fields
        self.fields = {slot: fields[field].name for slot, field in sketch.fields.items() if slot != "via"}
        self.unit = None if self.choices["unit"] == "none" else self.choices["unit"]
        self.is_anchored = any(use.clause == "anchor" for use in sketch.uses)
        # Each is taken out by the part that it serves, so any that is left is a misfit.
        self.spare = {use.role: scene.mentions[use.mention] for use in sketch.uses if use.field < 0}
        if len(self.spare) < sum(use.field < 0 for use in sketch.uses):
            raise Misfit

    def clause(self, uses: list[Use], table: int | None = None) -> Clause:
        return Clause(self.scene, self.sketch.table if table is None else table, uses, self.namesakes)

    def rows(self, clause: Clause) -> Rows:
        rows = self._in_state(clause.by_cells(self.choices["mutual"] == "yes"), of_interval=False)
        rows, step = self._by_deadline(rows), self.first_step()
        if step and not step[1]:
            rows = a.Among(rows, self.fields["join"], step[0])
        if self.is_about_tenures():
            rows = self.merged(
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

    def is_about_tenures(self) -> bool:
        answer, pick, fields = self.fields.get("answer"), self.choices["pick"], self.main.profile.fields
        if any(self.fields.get(slot, TIME) not in OF_INTERVAL for slot in ("key", "measure")):
            return False
        if pick in ENDS or (self.ask in _OF_EACH_ROW and answer != LENGTH) or self._is_about_changes():
            return False
        return (
            answer in OF_INTERVAL
            or pick != "none"
            or self.ask in ("times", "duration")
            or self.ask in GROUPS
            or any(role in self.spare for role in RECURRING)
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

    def merged(self, rows: Rows, clause: Clause, *also: str | None) -> Rows:
        table = clause.profile.table
        if table.kind is not Kind.STATE or not table.has_spans or self.choices["convention"] != "tenures":
            return rows
        columns = {
            *clause.holder_columns(),
            *(name for name in also if name and name in table.column_numbers),
        }
        return a.Tenures(rows, tuple(sorted(columns)))

    def first_step(self) -> tuple[a.ValuesOf, bool] | None:
        """The values that the filter gives, and whether they must hold at the same time as the rows."""
        uses = [use for use in self.sketch.uses if use.clause == "filter"]
        if not uses:
            return None
        clause = self.clause(uses, uses[0].table)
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
            rows = self.merged(rows, clause, clause.profile.fields[self.sketch.fields["via"]].name)
        return a.ValuesOf(rows, clause.profile.fields[self.sketch.fields["via"]].name), concurrent

    def count(self, role: str) -> int:
        number = self.spare.pop(role).number if role in self.spare else None
        if number and not (number.value.is_integer() and 1 <= number.value <= 10_000):
            raise Misfit
        return int(number.value) if number else 1
