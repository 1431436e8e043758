"""Reads domains and graphs. `python -m training.synthesis.domains FILE...` prints the faults of files."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from training.synthesis.graphs import graph_tables
from training.synthesis.lines import Fault, Line, Schema, read_line
from training.synthesis.plans import TablePlan
from training.synthesis.verbs import WORDINGS

FILES = sorted([*WORDINGS.glob("domains/*.toml"), *WORDINGS.glob("graphs/*.toml")])


@dataclass(frozen=True, eq=False)
class Domain:
    tables: dict[str, TablePlan]
    lines: list[Line]

    @property
    def is_graph(self) -> bool:
        return any(table.inverse is not None for table in self.tables.values())


def read_domain(path: Path) -> tuple[Domain, list[str]]:
    """What is sound in a file, and the faults of the rest."""
    text = path.read_text("utf-8")
    try:
        written = tomllib.loads(text)
        questions = written["questions"]["lines"].splitlines()
        if "relations" in written:
            tables = graph_tables(written)
        else:
            tables = {key: TablePlan(**table) for key, table in written["tables"].items()}
    except ValidationError as error:
        faults = [f"{path.name}: {'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        return Domain({}, []), faults
    except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError) as error:
        return Domain({}, []), [f"{path.name}: needs its tables and the `lines` of [questions]: {error!r}"]
    schema: Schema = {key: table.kinds for key, table in tables.items()}
    numbers = {line.strip(): number for number, line in enumerate(text.splitlines(), 1)}
    lines, faults = [], []
    for question in map(str.strip, questions):
        if question and question[0] != "#":
            source = f"{path.parent.name}/{path.name}:{numbers.get(question, 0)}"
            try:
                lines.append(_with_known_values(read_line(question, schema, source), tables))
            except Fault as fault:
                faults.append(f"{source}: {fault}\n    {question}")
    return Domain(tables, lines), faults


def _with_known_values(line: Line, tables: dict[str, TablePlan]) -> Line:
    for slot in line.slots.values():
        column = tables[slot.table].columns.get(slot.field or "")
        if slot.value and not (column and any(map(slot.fits, column.wordings))):
            raise Fault(f"`{slot.value}` is not among the `values` of `{slot.field}`")
    return line


def main(paths: list[Path]) -> int:
    read = [read_domain(path) for path in paths]
    faults = [fault for _, found in read for fault in found]
    print(
        *faults, f"{sum(len(domain.lines) for domain, _ in read)} sound lines, {len(faults)} faults", sep="\n"
    )
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]] or FILES))
