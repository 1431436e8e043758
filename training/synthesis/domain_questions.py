"""Draws a domain's tables, builds them, and fills its lines with their values."""

import random
import re
from collections import Counter
from contextlib import suppress
from typing import Any

from app.errors import InputError
from app.tables.building import facts_from_grids, facts_from_triples
from app.tables.facts import Facts
from app.tables.table import Column, Type
from app.tables.time import START_FIRST, second_of
from training.synthesis.column_questions import column_line
from training.synthesis.date_words import DateWords, add_date, season_written
from training.synthesis.domains import Domain
from training.synthesis.drafts import Draft, Drawn, Mention, Phrase, Unsuited, chosen, last_word, parts_of
from training.synthesis.graphs import aliases_in, triples_of
from training.synthesis.grids import grid_of
from training.synthesis.lines import OF_SPANS, SLOT, Line, Slot
from training.synthesis.number_words import bound_for, say_amount, say_counting, say_length
from training.synthesis.rows import Row, RowMaker
from training.synthesis.spans import Span, some_day
from training.synthesis.witnesses import witnesses

_MISMATCHED, _CROSSED, _BY_HEADERS = 0.11, 0.3, 0.2
_LAYOUTS_TRIED = 4
_FEW_USES, _LACKING = 5, 0.35  # a column or a relation that so few questions need is so often left out
_NUMBER_ROLE = {"is": "=", "not": "!=", "anchor": "anchor="}  # for an id that is all digits


def draw_domain(domain: Domain, count: int, rng: random.Random) -> Drawn:
    lines = rng.sample(domain.lines, min(count, len(domain.lines)))
    model = _Model(domain, lines, rng)
    for _ in range(0 if domain.is_graph else round(count * _BY_HEADERS)):
        table = rng.choice(list(domain.tables))
        with suppress(Unsuited):
            lines.append(column_line(table, domain.tables[table], model.headers[table], rng))
    drafts = []
    for line in lines:
        with suppress(Unsuited):
            drafts.append(model.draft(line))
    return Drawn(model.facts, second_of(model.now), drafts)


def _used(line: Line) -> list[tuple[str, str]]:
    return [*line.fields.values(), *((slot.table, slot.field) for slot in line.slots.values() if slot.field)]


class _Model:
    def __init__(self, domain: Domain, lines: list[Line], rng: random.Random) -> None:
        self.rng, self.now = rng, some_day(rng)
        is_joined = len(domain.tables) > 1 or any("via" in line.fields for line in domain.lines)
        wanted = {slot.value for line in lines for slot in line.slots.values() if slot.value}
        maker = RowMaker(rng, self.now, is_joined, wanted)
        self.sheets = {key: maker.sheet(plan) for key, plan in domain.tables.items()}
        self.names: dict[str, str] = {}
        self.headers: dict[str, dict[str, str]] = {}
        self.dropped: set[tuple[str, str]] = set()
        self.facts = self._as_triples(lines) if domain.is_graph else self._as_tables(lines)
        if missing := set(self.names.values()) - set(self.facts.table_numbers):
            raise InputError(f"{', '.join(missing)} was not read as it was meant, under {self.headers}.")

    def _as_tables(self, lines: list[Line]) -> Facts:
        self.dropped = self._to_drop(Counter(used for line in lines for used in _used(line)))
        # The importer tells a change log by its headers, so other headers may serve.
        for _ in range(_LAYOUTS_TRIED):
            facts = facts_from_grids(self._grids())
            spans = {table.name for table in facts.tables if table.has_spans}
            if all(self.names[key] in spans for key, sheet in self.sheets.items() if sheet.plan.has_spans):
                break
        return facts

    def _as_triples(self, lines: list[Line]) -> Facts:
        """One relation that few questions need may be left out."""
        rng, rows = self.rng, list[tuple[str, ...]]()
        uses = Counter(table for line in lines for table in {line.table, *dict(_used(line))})
        spare = [key for key in self.sheets if uses[key] <= _FEW_USES]
        absent = rng.choice(spare) if spare and len(self.sheets) > 2 and rng.random() < _LACKING else None
        for key, sheet in self.sheets.items():
            if key == absent:
                self.dropped = {(key, field) for field in sheet.plan.kinds}
            else:
                self.names[key], self.headers[key], own = triples_of(sheet, set(self.names.values()), rng)
                rows += own
        used = {name for row in rows for name in row[:3:2]}
        aliases = [pair for pair in aliases_in(list(self.sheets.values()), rng) if pair[0] in used]
        return facts_from_triples(rows, aliases)

    def _grids(self) -> dict[str, list[list[str]]]:
        rng, grids = self.rng, dict[str, list[list[str]]]()
        for key, sheet in self.sheets.items():
            name = rng.choice([name for name in sheet.plan.names if name not in grids] or [key])
            dropped = {column for table, column in self.dropped if table == key}
            self.names[key] = name
            grids[name], self.headers[key] = grid_of(sheet, dropped, rng)
        return grids

    def _to_drop(self, uses: Counter[tuple[str, str]]) -> set[tuple[str, str]]:
        """Some columns that no question needs, and perhaps one that a few do, if no other can stand in."""
        rng = self.rng
        plans = {(t, key): c for t, sheet in self.sheets.items() for key, c in sheet.plan.columns.items()}
        spare = [(t, key) for t, key in plans if key != self.sheets[t].plan.subject]
        dropped = {column for column in spare if not uses[column] and rng.random() < 0.3}
        likeness = Counter(c.pool or repr(c.values or c.id or key) for (_, key), c in plans.items())
        missed = [
            column
            for column in spare
            if 0 < uses[column] <= _FEW_USES
            and not plans[column].date
            and likeness[plans[column].pool or repr(plans[column].values or plans[column].id or column[1])]
            == 1
        ]
        return dropped | {rng.choice(missed)} if missed and rng.random() < _LACKING else dropped

    def draft(self, line: Line) -> Draft:
        text = chosen(line.text, self.rng)
        slots = [line.slots[written] for written in SLOT.findall(text)]
        needed = {(line.table, "@row"), *line.fields.values(), *((slot.table, slot.field) for slot in slots)}
        lost = self.dropped & needed
        if not line.answerable or lost:
            return Draft(line.source, self._phrases(line, text, slots, is_read=False))
        roles = {slot.role for slot in slots}
        choices = line.choices
        if ("relation" in choices) != any(role.startswith("anchor") for role in roles):
            raise Unsuited  # the branch that was taken leaves the anchor out
        if ("via" in line.fields) != any(role.startswith("filter") for role in roles):
            raise Unsuited
        fields = dict(line.fields)
        if choices.get("tense") == "future" or "relation" in choices:
            is_timed = choices.get("relation", "next") not in ("same", "more", "less", "versus")
            if is_timed and not choices.get("relation", "").endswith(("above", "below")):
                fields.setdefault("when", (line.table, "@time"))
        if choices.get("ask") in OF_SPANS or choices.get("tense") == "now":
            self._check_times(line.table)
        named = {slot: self._field(*field) for slot, field in fields.items()}
        phrases = self._phrases(line, text, slots, is_read=True)
        return Draft(line.source, phrases, self.names[line.table], dict(choices), named)

    def _phrases(self, line: Line, text: str, slots: list[Slot], is_read: bool) -> list[Phrase]:
        rng, phrases = self.rng, list[Phrase]()
        rows = witnesses(line, slots, self.sheets, self.now, rng)
        stray = rng.choice(slots) if slots and rng.random() < _MISMATCHED else None
        dates = DateWords(rng, self.now, self.sheets[line.table].plan.precision)
        said: dict[Slot, list[Any]] = {}
        parts = list(parts_of(text))
        for place, (part, blamed) in enumerate(parts):
            if part[0] != "{":
                phrases.append(Phrase(part, blamed=blamed))
                continue
            slot = line.slots[part[1:-1]]
            blamed |= (slot.table, slot.field) in self.dropped and slot.table in self.names
            mention = self._mention(slot) if is_read else None
            if slot.role == "moment":
                value: Any = rows.main.get("@time") or Span(self.now, self.now)
            elif slot.field is None:
                phrases.append(Phrase(say_counting(slot.role, rng), mention, blamed))
                continue
            else:
                value = self._value(slot, rows.of(slot), said.setdefault(slot, []), slot is stray)
            if isinstance(value, Span):
                date = self._whole_date(slot, value) or dates.say(
                    value, slot.role, last_word(phrases), len(said.get(slot, ())) > 1
                )
                add_date(
                    phrases,
                    date,
                    Phrase("", mention, blamed),
                    slot.bare or not slot.role.endswith(("in", "moment")),
                )
            else:
                following = "".join(part for part, _ in parts[place + 1 : place + 2])
                phrases.append(self._said(slot, value, mention, following)._replace(blamed=blamed))
        return phrases

    def _whole_date(self, slot: Slot, span: Span) -> tuple[str, str] | None:
        """A season or a year is said as one, with its preposition."""
        plan = self.sheets[slot.table].plan.columns.get(slot.field or "")
        if plan and plan.date == "season":
            years = season_written(span, self.rng.choice("//-"))
            return self.rng.choice([("in ", years), ("in ", years), ("in the ", f"{years} season")])
        return ("in ", str(span.start.year)) if plan and plan.date == "year" else None

    def _value(self, slot: Slot, row: Row, said: list[Any], is_stray: bool) -> Any:
        key = slot.field or ""
        if slot.value:
            return slot.value
        value = row[key]
        if is_stray or said or slot.role in ("not", "!="):
            values = [other[key] for other in self.sheets[slot.table].rows]
            if is_stray and slot.role == "is" and self.rng.random() < _CROSSED:
                values = [name for name in self._of_a_kind(slot) if name not in values] or values
            others = [other for other in values if other not in (None, value, *said)]
            if not others:
                raise Unsuited
            value = self.rng.choice(others)
        said.append(value)
        return value

    def _of_a_kind(self, slot: Slot) -> list[str]:
        """The names in all columns of its pool: a tenant may be asked about as a landlord."""
        pool = self.sheets[slot.table].plan.columns[slot.field or ""].pool
        return [
            row[key]
            for table, sheet in self.sheets.items()
            for key, column in sheet.plan.columns.items()
            if pool and column.pool == pool and (table, key) not in self.dropped
            for row in sheet.rows
        ]

    def _said(self, slot: Slot, value: Any, mention: Mention | None, following: str) -> Phrase:
        rng = self.rng
        if slot.field == "@length":
            return Phrase(say_length(value, slot.role, rng), mention)
        plan = self.sheets[slot.table].plan.columns[slot.field or ""]
        if plan.number:
            bound = bound_for(value, slot.role, plan.number[1] - plan.number[0], rng)
            has_unit = following.strip().lower().startswith(plan.unit.lower()[:2])
            return Phrase(say_amount(bound, "" if has_unit else plan.unit, rng), mention)
        names = [value]
        if slot.value:
            cells = dict.fromkeys(row[slot.field or ""] for row in self.sheets[slot.table].rows)
            names, value = [*filter(slot.fits, cells)] or names, value.removeprefix("*")
        words = list(slot.wordings) or rng.choice([[value], plan.wordings.get(value, [value])])
        if mention and mention.role == slot.role:
            noun = re.sub(r"[\W_]+", " ", slot.field or "")
            pool = plan.pool or ("id" if plan.id else "")
            mention = mention._replace(
                names=tuple(names), pool=pool, noun=noun if noun not in following else ""
            )
        return Phrase(rng.choice(words), mention)

    def _mention(self, slot: Slot) -> Mention:
        if slot.field is None:
            return Mention(slot.role, self.names[slot.table])
        role, field = slot.role, self._field(slot.table, slot.field)
        is_name = self.sheets[slot.table].plan.kinds[slot.field] == "name"
        if is_name and not self._column(slot.table, slot.field).holds_entities:
            if role not in _NUMBER_ROLE or self._column(slot.table, slot.field).type is not Type.NUMBER:
                raise Unsuited
            role = _NUMBER_ROLE[role]
        return Mention(role, self.names[slot.table], field)

    def _column(self, table: str, key: str) -> Column:
        built = self.facts.tables[self.facts.table_numbers[self.names[table]]]
        if self.headers[table][key] not in built.column_numbers:
            raise Unsuited
        return built.columns[built.column_numbers[self.headers[table][key]]]

    def _field(self, table: str, key: str) -> str:
        """What the built table calls it. Unsuited if the importer read it otherwise than it was meant."""
        if key[0] == "@":
            if key != "@row":
                self._check_times(table)
            return key
        built = self.facts.tables[self.facts.table_numbers[self.names[table]]]
        column, kind = self._column(table, key), self.sheets[table].plan.kinds[key]
        if kind != "name" and column.type != kind:
            raise Unsuited
        place = built.column_numbers[column.name]
        if place in (built.start_column, built.end_column):
            return "@end" if place == built.end_column else "@start" if built.has_spans else "@time"
        return column.name

    def _check_times(self, table: str) -> None:
        sheet, built = self.sheets[table], self.facts.tables[self.facts.table_numbers[self.names[table]]]
        if sheet.plan.shape == "list" or built.has_spans != sheet.plan.has_spans:
            raise Unsuited
        starts = [second_of(row["@time"].start) for row in sheet.rows[:3]]
        if built.relation_id is None and built.times[:3, START_FIRST].tolist() != starts:
            raise Unsuited
