"""Reads `wordings/domains`. `python -m training.synthesis.domains FILE...` prints the faults of files."""

import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from training.synthesis.lines import Fault, Line, Schema, read_line
from training.synthesis.verbs import WORDINGS


class ColumnPlan(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    headers: list[str] = Field(min_length=1)
    pool: str | None = None
    values: list[str] | None = Field(None, min_length=1)
    id: str | None = Field(None, pattern="#")
    number: tuple[float, float] | None = None
    unit: str = ""
    decimals: int = 0
    flag: bool = False
    date: Literal["before", "after", "birth"] | None = None
    of: str | None = None
    unique: bool = False
    blank: float = Field(0, ge=0, lt=1)

    @model_validator(mode="after")
    def _holds_one_thing(self) -> Self:
        if sum(map(bool, [self.pool, self.values, self.id, self.number, self.flag, self.date])) != 1:
            raise ValueError("a column has one of pool, values, id, number, flag and date")
        if self.pool and not (WORDINGS / "names" / f"{self.pool}.txt").exists():
            raise ValueError(f"there is no names/{self.pool}.txt")
        return self

    @property
    def wordings(self) -> dict[str, list[str]]:
        """Of each of its `values`, itself first."""
        return {text.split("|")[0]: text.split("|") for text in self.values or ()}

    @property
    def kind(self) -> str:
        return "number" if self.number else "flag" if self.flag else "time" if self.date else "name"


class TablePlan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    names: list[str] = Field(min_length=1)
    shape: Literal["spells", "succession", "changes", "events", "list"]
    subject: str
    columns: dict[str, ColumnPlan]
    start: list[str] = []
    end: list[str] = []
    date: list[str] = []
    precision: Literal["year", "month", "day", "minute"] = "day"
    future: bool = False

    @model_validator(mode="after")
    def _fits_its_shape(self) -> Self:
        needed = {"changes": 1, "events": 1, "list": 0}.get(self.shape, 2)
        if sum(map(bool, [self.start, self.end, self.date])) != needed or bool(self.end) != (needed == 2):
            headers = ["no start, end or date", "a `start` or a `date`", "a `start` and an `end`"][needed]
            raise ValueError(f"the shape `{self.shape}` has {headers}")
        if self.subject not in self.columns:
            raise ValueError(f"the subject `{self.subject}` is not a column")
        for key in self.columns:
            chain = [key]
            while owner := self.columns[chain[-1]].of:
                if owner in chain or owner not in self.columns:
                    raise ValueError(f"`of` in `{key}` must lead to another column, without a circle")
                chain.append(owner)
        return self

    @property
    def has_spans(self) -> bool:
        return self.shape in ("spells", "succession", "changes")

    @property
    def kinds(self) -> dict[str, str]:
        kinds = {key: column.kind for key, column in self.columns.items()} | {"@row": "place"}
        if self.has_spans:
            kinds |= {"@start": "time", "@end": "time", "@length": "number"}
        return kinds if self.shape == "list" else kinds | {"@time": "time"}


@dataclass(frozen=True, eq=False)
class Domain:
    tables: dict[str, TablePlan]
    lines: list[Line]


def read_domain(path: Path) -> tuple[Domain, list[str]]:
    """What is sound in a file, and the faults of the rest."""
    text = path.read_text("utf-8")
    try:
        written = tomllib.loads(text)
        questions = written["questions"]["lines"].splitlines()
        tables = {key: TablePlan(**table) for key, table in written["tables"].items()}
    except ValidationError as error:
        faults = [f"{path.name}: {'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        return Domain({}, []), faults
    except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError) as error:
        return Domain({}, []), [f"{path.name}: needs [tables.*] and the `lines` of [questions]: {error!r}"]
    schema: Schema = {key: table.kinds for key, table in tables.items()}
    numbers = {line.strip(): number for number, line in enumerate(text.splitlines(), 1)}
    lines, faults = [], []
    for question in map(str.strip, questions):
        if question and question[0] != "#":
            source = f"domains/{path.name}:{numbers.get(question, 0)}"
            try:
                lines.append(_with_known_values(read_line(question, schema, source), tables))
            except Fault as fault:
                faults.append(f"{source}: {fault}\n    {question}")
    return Domain(tables, lines), faults


def _with_known_values(line: Line, tables: dict[str, TablePlan]) -> Line:
    for slot in line.slots.values():
        column = tables[slot.table].columns.get(slot.field or "")
        if slot.value and not (column and slot.value in column.wordings):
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
    sys.exit(main([Path(name) for name in sys.argv[1:]] or sorted(WORDINGS.glob("domains/*.toml"))))
