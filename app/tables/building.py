"""Builds a model directory from files, or Facts in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from app.errors import InputError
from app.tables.facts import Facts
from app.tables.identity import fold, tidy
from app.tables.importing.aliases import Alias, read_aliases
from app.tables.importing.assembly import assemble
from app.tables.importing.files import read_sheets
from app.tables.importing.grid import Grid
from app.tables.importing.layouts import read_folder
from app.tables.importing.options import Options
from app.tables.importing.report import Report, counted
from app.tables.importing.sources import read_files, read_grids
from app.tables.table import Table

__all__ = ["Options", "Report", "build", "facts_from_grids", "facts_from_triples", "read_facts"]

Paths = Path | str | Sequence[Path | str]
_MOST_TABLES_SHOWN = 30


def facts_from_grids(
    grids: Mapping[str, Sequence[Sequence[str]]], aliases: Iterable[tuple[str, str]] = (), about: str = ""
) -> Facts:
    """Each table's rows by its name, the header first. Dates that nothing settles have the month first."""
    sheets = []
    for name, (header, *rows) in grids.items():
        grid = Grid.of(name, [header, *rows])
        headers = [tidy(cell) for cell in grid.texts(slice(1))[0]]
        sheets.append(replace(grid.take(grid.rows > 1), headers=headers, about=[name, about]))
    report = Report()
    drafts, zone = read_grids(sheets, Options(), report, may_ask=False)
    return assemble(drafts, {}, [(row, *alias) for row, alias in enumerate(aliases, 2)], zone, report)


def facts_from_triples(rows: Iterable[Sequence[str]], aliases: Iterable[tuple[str, str]] = ()) -> Facts:
    """Rows are subject, relation, object, start and end, and are numbered as if under a header."""
    return facts_from_grids({"facts": [("subject", "relation", "object", "start", "end"), *rows]}, aliases)


def read_facts(paths: Paths, options: Options | None = None) -> tuple[Facts, Report]:
    options, report = options or Options(), Report()
    return _read(paths, options, _aliases(options, report), report), report


def build(paths: Paths, out: Path, options: Options | None = None) -> Report:
    raise NotImplementedError


def _aliases(options: Options, report: Report) -> list[Alias]:
    sheets = read_sheets(options.aliases, Options(), report) if options.aliases else []
    return [alias for sheet in sheets for alias in read_aliases(sheet)]


def _read(paths: Paths, options: Options, aliases: list[Alias], report: Report) -> Facts:
    sources = [Path(paths)] if isinstance(paths, Path | str) else [*dict.fromkeys(map(Path, paths))]
    grids = read_files([path for path in sources if not path.is_dir()], options, report)
    drafts, zone = read_grids(grids, options, report, may_ask=True)
    labels: dict[str, str] = {}
    for folder in filter(Path.is_dir, sources):
        tables, known = read_folder(folder, options, report)
        drafts += tables
        labels |= known
    if not drafts:
        names = ", ".join(map(str, sources))
        raise InputError(f"No row of {names} holds a whole fact. It was read like this:\n{report.text(3)}")
    facts = assemble(drafts, labels, aliases, zone, report)
    _check_kinds(facts, options)
    report.summary += _summary(facts)
    return facts


def _check_kinds(facts: Facts, options: Options) -> None:
    names = {fold(name or "") for t in facts.tables for name in (t.name, t.relation_id, *t.column_numbers)}
    for flag, said in (("--event", options.events), ("--state", options.states)):
        for name in said:
            if fold(name) not in names:
                tables = [table.name for table in facts.tables[:_MOST_TABLES_SHOWN]]
                raise InputError(
                    f"{flag} names {name!r}, which is none of the tables or relations: {tables}."
                )


def _summary(facts: Facts) -> list[str]:
    ranked = sorted(facts.tables, key=lambda table: -len(table.rows))
    lines = [
        f"{sum(len(table.rows) for table in ranked):,} facts, {len(facts.labels):,} entities, "
        f"{len(facts.aliases):,} aliases, {counted(len(ranked), 'table')} (--state and --event change a kind):"
    ]
    lines += map(_described, ranked[:_MOST_TABLES_SHOWN])
    rest = Counter(table.kind for table in ranked[_MOST_TABLES_SHOWN:])
    return lines + [f"  and {count:,} more {kind} tables" for kind, count in sorted(rest.items())]


def _described(table: Table) -> str:
    notes = [str(table.kind), counted(len(table.rows), "fact")]
    if table.is_change_log:
        notes.append(
            f"a change log: the next row for the same {table.columns[table.subject].name!r} ends a row"
        )
    elif table.is_dated and not table.has_spans:
        notes.append("each a point in time")
    if table.end_included:
        notes.append("end days included")
    return f"  {table.name}: {', '.join(notes)}"
