"""From a source's rows of text to a Graph."""

from dataclasses import replace

import numpy as np
import polars as pl

from app.errors import InputError
from app.tables.date_cells import interval_from
from app.tables.storage.files import version_of
from app.embeddings.graph import RELATION, Graph, Kind, Relation, index_facts, two_way_share
from app.tables.identity import LONGEST_NAME, fact_key, fold, name_key, tidy
from app.tables.importing.dates import read_dates
from app.tables.importing.names import number_names
from app.tables.importing.options import Options
from app.tables.importing.report import Report
from app.tables.importing.source import Source
from app.tables.kinds import infer_kind
from app.tables.time import UNKNOWN, Period

_NAMES = ("subject", "relation", "object")
_SEASON = 731  # days in "1998/99", which dates a title as a single year would
_DAYS = ("start_first", "start_last", "end_first", "end_last")


def assemble(source: Source, options: Options, report: Report) -> Graph:
    facts = _with_usable_names(source.facts, report)
    facts, entity_ids, labels = number_names(facts, ("subject", "object"), source.entities, report)
    facts, relation_ids, relation_labels = number_names(facts, ("relation",), source.relations, report)
    facts = read_dates(facts, options.day_first, report)
    if source.single_date:
        facts = facts.with_columns(pl.coalesce(f"end_{day}", f"start_{day}") for day in ("first", "last"))
    relations = _relations(facts, relation_ids, relation_labels, source, options)
    facts = _without_duplicates(_with_empty_cells_filled(facts, relations), report)
    table = np.ascontiguousarray(facts.select(*_NAMES, *_DAYS, "row").cast(pl.Int32).to_numpy(), np.int32)
    by_relation = table[np.argsort(table[:, RELATION], kind="stable"), :3]
    stretches = np.split(by_relation, np.bincount(table[:, RELATION], minlength=len(relations)).cumsum())
    relations = [replace(r, two_way=two_way_share(s)) for r, s in zip(relations, stretches, strict=False)]
    entity_keys, relation_keys = (
        np.array([*map(name_key, ids)], np.uint64) for ids in (entity_ids, relation_ids)
    )
    keys = fact_key(
        (entity_keys[table[:, 0]], relation_keys[table[:, 1]], entity_keys[table[:, 2]]), table.T[3:7]
    )
    offsets, index = index_facts(table, len(entity_ids))
    graph = Graph(
        "", entity_ids, labels, [], relations, table, offsets, index, keys, keys.argsort().astype(np.int32)
    )
    _add_aliases(graph, source.aliases, report)
    graph.version = version_of(graph)
    return graph


def _with_usable_names(facts: pl.DataFrame, report: Report) -> pl.DataFrame:
    names = pl.concat([facts[role].unique() for role in _NAMES]).drop_nulls()
    blank = [name for name in names if not tidy(name)]
    missing = pl.any_horizontal(pl.col(_NAMES).is_null() | pl.col(_NAMES).is_in(blank))
    too_long = pl.any_horizontal(pl.col(_NAMES).str.len_chars() > LONGEST_NAME)
    shown = pl.concat_str(_NAMES, separator=", ", ignore_nulls=True)
    for finding, faulty in (
        ("No subject, relation or object", missing),
        (f"A name over {LONGEST_NAME} characters", too_long),
    ):
        report.add(f"{finding}, left out", facts.filter(faulty), shown)
        facts = facts.filter(~faulty)
    return facts


def _relations(
    facts: pl.DataFrame, ids: list[str], labels: list[str], source: Source, options: Options
) -> list[Relation]:
    said = {fold(name): kind for name, kind in source.kinds.items()}
    names = {fold(name) for name in (*ids, *labels)}
    for kind, overridden in ((Kind.EVENT, options.events), (Kind.STATE, options.states)):
        for name in overridden:
            if fold(name) not in names:
                raise InputError(f"--{kind} names {name!r}, which is none of the relations: {labels[:30]}.")
            said |= {
                fold(id): kind
                for id, label in zip(ids, labels, strict=True)
                if fold(name) in (fold(id), fold(label))
            }
    start_first, start_last, end_first, end_last = map(pl.col, _DAYS)
    is_point = (start_first == end_first) & (start_last == end_last)
    if source.single_date:
        is_point |= end_last - start_first <= _SEASON
    counts = (
        facts.filter(start_first != UNKNOWN.first)
        .group_by("relation")
        .agg(
            is_point.sum().alias("points"),
            (~is_point & (end_first != UNKNOWN.first)).sum().alias("spans"),
            end_first.null_count(),
        )
    )
    shapes = {relation: shape for relation, *shape in counts.iter_rows()}
    return [
        Relation(
            id,
            label,
            said.get(fold(id)) or infer_kind(label, *shapes.get(number, (0, 0, 0))),
            source.synonyms,
        )
        for number, (id, label) in enumerate(zip(ids, labels, strict=True))
    ]


def _with_empty_cells_filled(facts: pl.DataFrame, relations: list[Relation]) -> pl.DataFrame:
    """Applies `interval_from` once to each distinct case of an empty start or end."""
    events = [number for number, relation in enumerate(relations) if relation.kind is Kind.EVENT]
    facts = facts.with_columns(event=pl.col("relation").is_in(events))
    cases = facts.filter(pl.any_horizontal(pl.col(_DAYS).is_null())).select(*_DAYS, "event").unique()
    filled = []
    for *days, event in cases.iter_rows():
        start, end = (None if days[n] is None else Period(*days[n : n + 2]) for n in (0, 2))
        start, end = interval_from(start, end, Kind.EVENT if event else Kind.STATE)
        filled.append((*start, *end))
    meanings = pl.DataFrame(filled, schema={f"filled_{day}": pl.Int32 for day in _DAYS}, orient="row")
    facts = facts.join(cases.hstack(meanings), on=[*_DAYS, "event"], how="left", nulls_equal=True)
    return facts.select("row", *_NAMES, *(pl.coalesce(f"filled_{day}", day).alias(day) for day in _DAYS))


def _without_duplicates(facts: pl.DataFrame, report: Report) -> pl.DataFrame:
    """Also sorts by content, so that the order of the rows changes nothing but their numbers."""
    facts = facts.sort(*_NAMES, *_DAYS, "row")
    repeated = pl.all_horizontal(pl.col(name).eq_missing(pl.col(name).shift()) for name in (*_NAMES, *_DAYS))
    facts = facts.with_columns(repeated=repeated, first=pl.when(~repeated).then("row").forward_fill())
    report.add("Duplicate facts, kept once", facts.filter("repeated"), pl.format("same as row {}", "first"))
    return facts.filter(~pl.col("repeated"))


def _add_aliases(graph: Graph, aliases: list[tuple[int, str, str]], report: Report) -> None:
    pairs, unknown = set(), []
    relations = {
        fold(name): n for n, relation in enumerate(graph.relations) for name in (relation.label, relation.id)
    }
    for row, name, written in aliases:
        alias = tidy(written)[:LONGEST_NAME]
        entity, relation = graph.entity_number(name), relations.get(fold(name))
        entities = graph.entities_labelled(name) if entity is None else (entity,)
        pairs |= {(entity, alias) for entity in entities if alias}
        if relation is not None and alias:
            old = graph.relations[relation]
            graph.relations[relation] = replace(old, synonyms=tuple(sorted({*old.synonyms, alias})))
        elif not entities:
            unknown.append((row, name))
    graph.aliases = sorted(pairs)
    rows = pl.DataFrame(unknown, schema={"row": pl.Int32, "name": pl.String}, orient="row")
    report.add("Aliases file: no such entity or relation, left out", rows, pl.col("name"))
