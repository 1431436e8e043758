"""Builds a model directory from files, or Facts in memory."""

import re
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
from app.tables.importing.layouts import facts_file, read_folder
from app.tables.importing.memory import recall, to_remember
from app.tables.importing.options import Options
from app.tables.importing.report import Report, counted
from app.tables.importing.sources import read_files, read_grids
from app.tables.storage.accounting import account_of_edits
from app.tables.storage.directory import REPORT, ModelDirectory
from app.tables.storage.kept_ids import with_kept_ids
from app.tables.storage.manifest import FACTS
from app.tables.table import Table

__all__ = ["Options", "Report", "build", "facts_from_grids", "facts_from_triples", "read_facts"]

Paths = Path | str | Sequence[Path | str]
_MOST_TABLES_SHOWN = 30
_TABLE = re.compile(r"(?i)[^.~].*\.(csv|tsv|xlsx|jsonl?|parquet)(\.gz)?")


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
    return _read(_sources(paths), options, _aliases(options, report), report), report


def build(paths: Paths, out: Path, options: Options | None = None, reset: Iterable[str] = ()) -> Report:
    """Nothing in `out` changes unless the whole build succeeds. The options in `reset` are not recalled."""
    given, report, sources = options or Options(), Report(), _sources(paths)
    directory = ModelDirectory(out)
    directory.check_replaceable()
    directory.journal.end()  # a damaged journal stops the build while the old facts are still there
    remembered = {} if given.forget else directory.remembered()
    for name in reset:
        remembered.get("flags", {}).pop(name, None)
    options, recalled = recall(given, remembered)
    reminder = f"As in the last build: {recalled} (--forget drops these)" if recalled else ""
    if reminder:
        report.mapping.append(reminder)
    if options.aliases and not given.aliases and not options.aliases.exists():
        aliases = [(row, name, alias) for row, name, alias in remembered["aliases"]]
        report.mapping.append(f"{options.aliases} is gone, so its aliases are those of the last build")
    else:
        aliases = _aliases(options, report)
    try:
        facts = _read(sources, options, aliases, report)
    except InputError as error:
        raise InputError(f"{error}\n{reminder}".strip()) from error
    remembered = to_remember(options, aliases)
    if dropped := directory.replace_facts(facts, report.text(), remembered, sources, options.aliases):
        report.summary.append(
            f"Dropped, as not trained on these facts: {', '.join(dropped)}. Run `tsqa train` again."
        )
    # Read after the swap, so that an edit made during the build is counted too.
    report.summary += account_of_edits(directory.facts())
    if folder := directory.part(FACTS):
        report.file = folder / REPORT
    return report


def _sources(paths: Paths) -> list[Path]:
    """A folder that has no published layout stands for the tables in it."""
    sources = []
    for path in [Path(paths)] if isinstance(paths, Path | str) else map(Path, paths):
        is_plain_folder = path.is_dir() and facts_file(path) is None
        inside = sorted(path.iterdir()) if is_plain_folder else []
        sources += [file for file in inside if _TABLE.fullmatch(file.name)] or [path]
    return [*dict.fromkeys(sources)]


def _aliases(options: Options, report: Report) -> list[Alias]:
    sheets = read_sheets(options.aliases, Options(), report) if options.aliases else []
    return [alias for sheet in sheets for alias in read_aliases(sheet)]


def _read(sources: list[Path], options: Options, aliases: list[Alias], report: Report) -> Facts:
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
    facts = with_kept_ids(assemble(drafts, labels, aliases, zone, report), sources)
    _check_kinds(facts, options)
    report.summary += _summary(facts)
    return facts


def _check_kinds(facts: Facts, options: Options) -> None:
    names = {fold(name or "") for t in facts.tables for name in (t.name, t.relation_id, *t.column_numbers)}
    for flag, said in (("--event", options.events), ("--state", options.states)):
        for name in said:
            if fold(name) not in names:
                tables = [table.name for table in facts.tables[:_MOST_TABLES_SHOWN]]
                raise InputError(f"{flag} names {name!r}, which is no table or relation: {tables}.")


def _summary(facts: Facts) -> list[str]:
    ranked = sorted(facts.tables, key=lambda table: -len(table.rows))
    lines = [
        f"{sum(len(table.rows) for table in ranked):,} facts, {len(facts.labels):,} entities, "
        f"{len(facts.aliases):,} aliases, {counted(len(ranked), 'table')} (--state or --event sets a kind):"
    ]
    lines += map(_described, ranked[:_MOST_TABLES_SHOWN])
    rest = Counter(table.kind for table in ranked[_MOST_TABLES_SHOWN:])
    return lines + [f"  and {count:,} more {kind} tables" for kind, count in sorted(rest.items())]


def _described(table: Table) -> str:
    notes = [str(table.kind), counted(len(table.rows), "fact")]
    if table.is_change_log:
        thing = table.columns[table.subject].name
        notes.append(f"a change log: the next row for the same {thing!r} ends a row")
    elif table.is_dated and not table.has_spans:
        notes.append("each a point in time")
    if table.end_included:
        notes.append("end days included")
    return f"  {table.name}: {', '.join(notes)}"
