"""Builds a model directory from a source, or a graph in memory from rows."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from app.errors import InputError
from app.tables.storage.directory import REPORT, ModelDirectory
from app.embeddings.graph import RELATION, SOURCE_ROW, Graph
from app.tables.importing.assembly import assemble
from app.tables.importing.layouts import read_folder
from app.tables.importing.options import Options
from app.tables.importing.report import Report
from app.tables.importing.source import FACT_COLUMNS, Source
from app.tables.importing.table import read_aliases, read_table
from app.tables.storage.overlay import EditedGraph

__all__ = ["Options", "Report", "build", "graph_from_rows", "read_graph"]

_MOST_RELATIONS_SHOWN = 30
_MOST_OVERRIDES_SHOWN = 10


def graph_from_rows(
    rows: Iterable[tuple[str, str, str, str, str]], aliases: Iterable[tuple[str, str]] = ()
) -> Graph:
    """Rows are subject, relation, object, start and end, and are numbered as if under a header."""
    facts = pl.DataFrame(list(rows), schema=dict.fromkeys(FACT_COLUMNS, pl.String), orient="row")
    numbered = [(row, name, alias) for row, (name, alias) in enumerate(aliases, 2)]
    return assemble(Source(facts.with_row_index("row", offset=2), aliases=numbered), Options(), Report())


def read_graph(path: Path, options: Options | None = None) -> tuple[Graph, Report]:
    options, report = options or Options(), Report()
    source = read_folder(path, report) if path.is_dir() else read_table(path, options, report)
    if options.aliases:
        source.aliases = read_aliases(options.aliases, report)
    graph = assemble(source, options, report)
    if not len(graph.table):
        raise InputError(f"No row of {path} holds a whole fact. It was read like this:\n{report.text(3)}")
    report.summary += _summary(graph)
    return graph, report


def build(source: Path, out: Path, options: Options | None = None) -> Report:
    """Nothing in `out` changes unless the whole build succeeds."""
    directory = ModelDirectory(out)
    directory.check_replaceable()
    directory.journal.end()  # a damaged journal stops the build while the old graph is still there
    graph, report = read_graph(Path(source), options)
    if dropped := directory.replace_graph(graph, report.text()):
        report.summary.append(
            f"Dropped, as not trained on these facts: {', '.join(dropped)}. Run `tsqa train` again."
        )
    # Read after the swap, so that an edit made during the build is counted too.
    if isinstance(edited := directory.graph(), EditedGraph):
        report.summary += _account_of_edits(edited)
    if folder := directory.part("graph"):
        report.file = folder / REPORT
    return report


def _summary(graph: Graph) -> list[str]:
    counts = np.bincount(graph.table[:, RELATION], minlength=len(graph.relations))
    ranked = sorted(zip(graph.relations, counts.tolist(), strict=True), key=lambda pair: -pair[1])
    lines = [
        f"{len(graph.table):,} facts, {len(graph.labels):,} entities, {len(graph.aliases):,} aliases, "
        f"{len(graph.relations):,} relations (--state and --event change a kind):"
    ]
    lines += [
        f"  {r.label}: {r.kind}, {count:,} fact{'s' * (count != 1)}"
        for r, count in ranked[:_MOST_RELATIONS_SHOWN]
    ]
    rest = Counter(relation.kind for relation, _ in ranked[_MOST_RELATIONS_SHOWN:])
    return lines + [f"  and {count:,} more {kind} relations" for kind, count in sorted(rest.items())]


def _account_of_edits(graph: EditedGraph) -> list[str]:
    def said(number: int) -> str:
        fact = graph.describe_fact(number)
        names = ", ".join(fact[name] or "" for name in FACT_COLUMNS)
        return (
            f"  {fact['id']}" + (f" (row {fact['source_row']})" if fact["source_row"] else "") + f": {names}"
        )

    made, removed = graph.changes()
    lines = [
        f"Edits kept. Facts added or corrected: {len(made):,}. Source rows overridden: {len(removed):,}."
    ]
    lines += map(said, removed[:_MOST_OVERRIDES_SHOWN])
    for edit in graph.unmatched:
        number = graph.fact_number(edit.fact_id)
        if number is None:
            lines.append(
                "A removal no longer applies, as the source lacks its fact: "
                f"{edit.subject}, {edit.relation}, {edit.object}"
            )
        elif not graph.fact(number)[SOURCE_ROW]:
            lines += [
                "A correction stands, though the source no longer has the fact it corrected:",
                said(number),
            ]
    return lines
