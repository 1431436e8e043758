"""The rows that a question sets its own against, and how the two are related."""

from functools import reduce
from typing import Any

import numpy as np

from app import algebra as a
from app.algebra import END, ROW, START, TIME, Rows
from app.algebra.habits import follow_one_another
from app.parsing.conditions import OF_INTERVAL, Misfit
from app.parsing.parts import Parts
from app.parsing.sketch import IN_TIME, Use
from app.tables.table import Ints

IN_LIST: dict[str, Any] = {"below": "after", "above": "before", "all_below": "after", "all_above": "before"}
NEAREST: dict[str, Any] = {"next": "after", "previous": "before"}
_LIKE: dict[str, Any] = {"same": "=", "more": ">", "less": "<"}


def own_occasion(parts: Parts) -> Rows | None:
    """The holder's own rows, if they are the anchor: "Ana's pay while Bo was her manager"."""
    relation, edge, occasion = (parts.choices[name] for name in ("relation", "anchor_edge", "occasion"))
    uses = [use for use in parts.sketch.uses if use.clause == "anchor"]
    if (relation != "during" and (relation, edge) != ("next", "start")) or not _is_own(parts, uses):
        return None
    rows = parts.rows(parts.clause([*parts.main.uses, *uses]))
    if occasion in ("first", "last"):
        return a.Pick(rows, TIME, occasion == "last", parts.count("anchor_nth"))
    return rows if edge == "whole" else a.Pick(rows, TIME, edge == "end")


def _is_own(parts: Parts, anchors: list[Use]) -> bool:
    table, taken = parts.table, {*parts.main.named, parts.sketch.fields.get("answer")}
    if table.relation_id is not None or not table.has_spans:
        return False
    if any(use.table != parts.sketch.table or use.field in taken for use in anchors):
        return False
    if all(use.role == "anchor_in" for use in anchors):
        return False
    named = [parts.scene.rows_of(use) for use in anchors if use.role == "anchor"]
    return any(
        _share_a_row(rows := parts.scene.rows_of(use), named)
        and (parts.main.profile.fields[use.field].column == table.subject or follow_one_another(table, rows))
        for use in parts.main.uses
        if use.role == "is"
    )


def _share_a_row(rows: Ints, others: list[Ints]) -> bool:
    return len(reduce(np.intersect1d, others, rows)) > 0


def anchor_of(parts: Parts) -> Rows:
    uses = [use for use in parts.sketch.uses if use.clause == "anchor"]
    is_peer, relation, occasion = (
        parts.choices["scope"] == "peer",
        parts.choices["relation"],
        parts.choices["occasion"],
    )
    if is_peer:
        if uses[0].table != parts.sketch.table:
            raise Misfit
        own = {use.field for use in uses}
        shared = ("is",) if relation in IN_TIME else ("is", "in")
        uses += [use for use in parts.main.uses if use.role in shared and use.field not in own]
    elif uses[0].table != parts.sketch.table:
        uses += _also_of(parts, uses)
    clause = parts.clause(uses, uses[0].table)
    table, rows = clause.profile.table, clause.by_cells(is_peer and parts.choices["mutual"] == "yes")
    if (relation in IN_TIME and not is_peer) or parts.is_about_tenures():
        rows = parts.merged(rows, clause, parts.fields.get("beside") if is_peer else None)
    rows = clause.by_interval(rows)
    if (
        relation not in IN_TIME
        and parts.choices["tense"] == "now"
        and all(use.role != "anchor_in" for use in uses)
    ):
        rows = a.Current(rows)
    if not table.is_dated and (occasion != "each" or (relation in IN_TIME and not is_peer)):
        raise Misfit
    if occasion in ("first", "last"):
        return a.Pick(rows, TIME, occasion == "last", parts.count("anchor_nth"))
    if occasion == "senior":
        seat = table.columns[1].name if table.relation_id else parts.fields.get("beside") if is_peer else None
        is_seat = seat in table.column_numbers and table.columns[table.column_numbers[seat]].holds_entities
        return a.Senior(rows, seat) if seat and is_seat else rows
    return a.Hull(rows) if occasion == "span" else rows


def _also_of(parts: Parts, anchors: list[Use]) -> list[Use]:
    """A name that the anchor's rows have too narrows them: "who chaired Acme while *it* ran the line"."""
    scene, table = parts.scene, anchors[0].table
    free = set(range(len(scene.catalogue.profiles[table].fields))) - {use.field for use in anchors}
    others = [use._replace(table=table, field=f) for use in parts.main.uses if use.role == "is" for f in free]
    others = [use for use in others if scene.rows_with(use.option, table, use.field)[0]]
    named = [scene.rows_of(use) for use in anchors if use.role == "anchor" and others]
    return [use for use in others if named and _share_a_row(scene.rows_of(use), named)][:1]


def anchor_field(parts: Parts, own: str) -> str:
    """A peer is set against the same further date as the rows are."""
    edge, table = (
        parts.choices["anchor_edge"],
        parts.scene.facts.tables[parts.sketch.table_of("anchor") or 0],
    )
    if edge != "whole" and table.has_spans:
        return START if edge == "start" else END
    if own not in OF_INTERVAL and parts.choices["scope"] == "peer" and edge == "whole":
        return own
    if not table.is_dated:
        raise Misfit
    return TIME


def related(parts: Parts, rows: Rows, relation: Any, anchor: Rows) -> Rows:
    convention = parts.choices["convention"]
    if relation not in IN_TIME and parts.sketch.table_of("anchor") != parts.sketch.table:
        raise Misfit
    if relation in _LIKE:
        return a.Like(rows, parts.fields["beside"], _LIKE[relation], anchor)
    if relation in IN_LIST:
        return (a.Against if "all" in relation else a.Neighbour)(rows, IN_LIST[relation], anchor, ROW, ROW)
    field = parts.fields["when"]
    if (
        parts.choices["scope"] == "peer"
        and parts.choices["occasion"] != "each"
        and convention != "steps_with_anchor"
    ):
        for use in parts.sketch.uses:  # the anchor's other occasions are no answers either
            if use.role == "anchor" and use.field == parts.sketch.fields.get("answer"):
                rows = parts.main.where(rows, [use], negated=True)
    if relation not in NEAREST:
        return a.Against(rows, relation, anchor, field, anchor_field(parts, field), convention)
    within = None if parts.fields["beside"] == ROW else parts.fields["beside"]
    if within and (within in OF_INTERVAL or parts.sketch.table_of("anchor") != parts.sketch.table):
        raise Misfit
    return a.Neighbour(rows, NEAREST[relation], anchor, field, anchor_field(parts, field), within, convention)
