"""Chooses the rows that a domain's question is about, so that its reading mostly has an answer."""

import random
from datetime import datetime
from typing import NamedTuple

from training.synthesis.drafts import Unsuited
from training.synthesis.lines import ANCHOR_ROLES, FILTER_ROLES, Line, Slot
from training.synthesis.rows import Row, Sheet

_TRIES = 6
_ANY_ANCHOR = 0.4  # so that some have no neighbour on the side that is asked about
_PLACES = {"below": 1, "above": -1, "all_below": 1, "all_above": -1}


class Witnesses(NamedTuple):
    main: Row
    anchor: Row
    filter: Row

    def of(self, slot: Slot) -> Row:
        return (
            self.anchor
            if slot.role in ANCHOR_ROLES
            else self.filter
            if slot.role in FILTER_ROLES
            else self.main
        )


def witnesses(
    line: Line, slots: list[Slot], sheets: dict[str, Sheet], now: datetime, rng: random.Random
) -> Witnesses:
    anchors = [slot for slot in slots if slot.role in ANCHOR_ROLES]
    filters = [slot for slot in slots if slot.role in FILTER_ROLES]
    mains = [slot for slot in slots if slot.field and slot not in anchors and slot not in filters]
    rows = _filled(sheets[line.table].rows, mains)
    rows = [row for row in rows if _is_kept(row, line, now)] or rows
    anchor_rows = _filled(sheets[anchors[0].table].rows, anchors) if anchors else [{}]
    filter_rows = _filled(sheets[filters[0].table].rows, filters) if filters else [{}]
    is_own_anchor = rng.random() < _ANY_ANCHOR and line.choices.get("relation") in ("next", "previous")
    for _ in range(_TRIES):
        main = rng.choice(rows)
        fitting = [row for row in anchor_rows if not anchors or _stands(main, row, line, mains, anchors)]
        fitting = [main] if is_own_anchor and main in anchor_rows else fitting
        joined = [
            row
            for row in filter_rows
            if not filters or row.get(line.fields["via"][1]) == main[line.fields["join"][1]]
        ]
        if fitting and joined:
            break
    others = [row for row in anchor_rows if not anchors or _differs(main, row, anchors)]
    return Witnesses(main, rng.choice(fitting or others or anchor_rows), rng.choice(joined or filter_rows))


def _filled(rows: list[Row], slots: list[Slot]) -> list[Row]:
    rows = [row for row in rows if all(row.get(slot.field or "") is not None for slot in slots)]
    if not rows:
        raise Unsuited
    for slot in slots:
        if slot.value:
            rows = [row for row in rows if slot.fits(row[slot.field or ""]) != (slot.role == "not")] or rows
    return rows


def _field(line: Line, slot: str) -> str:
    return line.fields[slot][1] if slot in line.fields else "@time"


def _is_kept(row: Row, line: Line, now: datetime) -> bool:
    tense, state = line.choices.get("tense"), line.choices.get("state")
    when, cell = row.get(_field(line, "when")), row.get(_field(line, "state"))
    if tense == "now" and when and not when.holds(now):
        return False
    if tense == "future" and not (when and when.start > now):
        return False
    if "answer" in line.fields and row[_field(line, "answer")] is None:
        return False
    states = {"blank": cell is None, "filled": cell is not None, "true": cell is True, "false": cell is False}
    return states.get(state or "", True)


def _differs(main: Row, anchor: Row, slots: list[Slot]) -> bool:
    return any(anchor[slot.field or ""] != main.get(slot.field or "") for slot in slots)


def _stands(main: Row, anchor: Row, line: Line, mains: list[Slot], anchors: list[Slot]) -> bool:
    relation, beside = line.choices.get("relation", ""), _field(line, "beside")
    if anchors[0].table == line.table and line.choices.get("scope") != "other":
        shared = {slot.field for slot in mains if slot.role == "is"} - {slot.field for slot in anchors}
        if "beside" in line.fields and relation not in ("more", "less"):
            shared.add(beside)
        if not _differs(main, anchor, anchors) or any(main[key or ""] != anchor[key or ""] for key in shared):
            return False
    if relation in _PLACES:
        return bool((main["@row"] - anchor["@row"]) * _PLACES[relation] > 0)
    if relation in ("more", "less"):
        ours, theirs = main.get(beside), anchor.get(beside)
        return ours is not None and theirs is not None and (ours > theirs) == (relation == "more")
    ours, theirs = main.get(_field(line, "when")), anchor.get("@time")
    return not (ours and theirs) or ours.stands(relation, theirs.edge(f"@{line.choices.get('anchor_edge')}"))
