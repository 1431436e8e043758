"""Puts a sketch's parts together into a program of the algebra."""

from typing import Any, NamedTuple

from app import algebra as a
from app.algebra import END, LENGTH, ROW, START, TIME, Program, Rows
from app.parsing.anchoring import IN_LIST, NEAREST, anchor_field, anchor_of, own_occasion, related
from app.parsing.conditions import OF_INTERVAL, Misfit, Namesakes, periods_of
from app.parsing.denial import all_values, is_undenied
from app.parsing.parts import ENDS, RECURRING, Parts
from app.parsing.scene import Scene
from app.parsing.sketch import GROUPS, OPERANDS, Sketch, Use

_STATISTICS: dict[str, Any] = {"sum": a.Total, "mean": a.Mean, "median": a.Median}
_AFFIRMED = {"not": "is", "not_in": "in"}


class Assembled(NamedTuple):
    program: Program
    candidates: Rows  # the rows before any pick
    anchor: Rows | None


def assemble(sketch: Sketch, scene: Scene, namesakes: Namesakes | None = None) -> Assembled | None:
    try:
        return _whole(Parts(sketch, scene, namesakes or {}))
    except Misfit:
        return None


def _whole(parts: Parts) -> Assembled:
    relation = parts.choices["relation"] if parts.is_anchored else None
    if (relation == "versus") != (parts.ask in OPERANDS):
        raise Misfit
    if parts.table.relation_id is not None and (relation in IN_LIST or parts.choices["pick"] in ENDS):
        raise Misfit  # triples are no list
    own = own_occasion(parts) if relation else None
    rows = own or parts.rows(parts.main)
    anchor = anchor_of(parts) if relation and not own else None
    if anchor and relation and relation != "versus":
        rows = related(parts, rows, relation, anchor)
    for role in RECURRING:
        if role in parts.spare and parts.fields.get("answer", TIME) not in OF_INTERVAL:
            rows = a.Recurring(rows, parts.fields["answer"], RECURRING[role], parts.count(role))
    is_ranked = "nth" in parts.spare or any(use.role == "check" for use in parts.main.uses)
    if parts.ask in ("any", "none") and parts.choices["pick"] != "none" and not is_ranked:
        raise Misfit  # there is a first whenever there is any
    picked = _picked(parts, rows)
    for use in parts.main.uses:
        if use.role == "check":
            if picked is rows and relation not in NEAREST:
                raise Misfit
            picked = parts.main.where(picked, [use])
    program = _asked(parts, picked, anchor)
    if parts.spare:
        raise Misfit
    return Assembled(program, rows, anchor)


def _picked(parts: Parts, rows: Rows) -> Rows:
    pick = parts.choices["pick"]
    if pick == "none":
        return rows
    is_descending = pick in ("last", "bottom", "largest")
    nth, limit = parts.count("nth"), parts.count("limit")
    return a.Pick(rows, parts.fields.get("key", ROW), is_descending, nth, limit, parts.choices["convention"])


def _asked(parts: Parts, rows: Rows, anchor: Rows | None) -> Program:
    ask, field, unit = parts.ask, parts.fields.get("answer", ROW), parts.unit
    if ask in ("duration", "vacant", "time_vacant") and not parts.table.has_spans:
        raise Misfit
    if ask in GROUPS:
        is_most, measure = ask.startswith("most"), parts.fields.get("measure")
        rank = is_most, parts.count("nth"), parts.count("limit")
        return a.TopGroup(rows, field, measure, *rank, unit or "year")
    if anchor and ask in OPERANDS:
        if ask == "gap":
            return a.Gap(a.ValuesOf(rows, field), a.ValuesOf(anchor, anchor_field(parts, field)), unit)
        if parts.sketch.table_of("anchor") != parts.sketch.table:
            raise Misfit
        return (a.Exceeds if ask == "exceeds" else a.Difference)(_amount(rows, field), _amount(anchor, field))
    match ask:
        case "value":
            return _but_not(parts, field) or a.ValuesOf(rows, field, unit)
        case "count" | "times":
            return a.Count(rows)
        case "distinct":
            return a.Count(_but_not(parts, field) or a.ValuesOf(rows, field))
        case "sum" | "mean" | "median":
            return _STATISTICS[ask](rows, field)
        case "spread":
            return a.Spread(rows, field, unit)
        case "duration":
            return a.Duration(rows, unit)
        case "any" | "none":
            return a.Exists(rows, ask == "none")
        case "never" | "count_never":
            left = a.Combined("difference", _everyone(parts, field), a.ValuesOf(rows, field))
            return left if ask == "never" else a.Count(left)
        case "both":
            return _both(parts, field)
        case "run":
            return a.LongestRun(rows)
        case "vacant":
            return a.Vacancies(rows)
        case "time_vacant" if isinstance(rows, a.Current):  # since the last to start has ended
            return a.Gap(a.ValuesOf(a.Filled(a.Pick(rows.rows, START, True), END), END), None, unit)
        case "time_vacant":
            return a.TimeVacant(rows, unit)
        case "between":
            if (other := parts.fields["measure"]) == field or {field, other} == {TIME, START}:
                raise Misfit
            return a.Gap(a.ValuesOf(rows, field), a.ValuesOf(rows, other), unit)
        case "elapsed":
            date = parts.spare.pop("moment").date if "moment" in parts.spare else None
            own = parts.main.profile.fields[parts.sketch.fields["answer"]]
            return a.Gap(
                a.ValuesOf(rows, field), periods_of(date, own, parts.scene)[0] if date else None, unit
            )
    raise Misfit


def _everyone(parts: Parts, field: str) -> a.ValuesOf | a.Combined:
    scene, table = parts.scene, parts.sketch.table
    if parts.undenied:
        return a.ValuesOf(parts.clause(parts.undenied).by_cells(), field)
    is_narrowed = any(use.role == "filter" and is_undenied(use, scene) for use in parts.sketch.uses)
    if is_narrowed and parts.fields["join"] == field and (step := parts.first_step()):
        return step[0]
    return all_values(table, parts.sketch.fields["answer"], scene)


def _both(parts: Parts, field: str) -> Program:
    pair = next((same for same in parts.main.named.values() if len(same) == 2), None)
    if pair is None or parts.is_anchored or parts.choices["pick"] != "none":
        raise Misfit
    halves = ([use for use in parts.main.uses if use is not other] for other in reversed(pair))
    return a.Combined("intersection", *(_values(parts, uses, field) for uses in halves))


def _but_not(parts: Parts, field: str) -> a.Combined | None:
    """No row is of 2023 and of 2024, so "in 2023 but not in 2024" is about two rows of each answer."""
    uses = parts.main.uses
    denied = [use for use in uses if use.role in _AFFIRMED and parts.main.is_ruled_out(use)]
    if not denied or parts.is_anchored or parts.choices["pick"] != "none":
        return None
    if field in OF_INTERVAL or any(use.field < 0 for use in uses):
        return None
    others = [use for use in uses if use.field not in {each.field for each in denied}]
    left = _values(parts, [use for use in uses if use not in denied], field)
    right = _values(parts, others + [use._replace(role=_AFFIRMED[use.role]) for use in denied], field)
    return a.Combined("difference", left, right)


def _values(parts: Parts, uses: list[Use], field: str) -> a.ValuesOf:
    return a.ValuesOf(parts.rows(parts.clause(uses)), field)


def _amount(rows: Rows, field: str) -> a.Count | a.Duration | a.Total:
    return a.Count(rows) if field == ROW else a.Duration(rows) if field == LENGTH else a.Total(rows, field)
