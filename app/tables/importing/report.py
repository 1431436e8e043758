"""What a build decided and found."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from app.tables.identity import tidy


@dataclass
class Report:
    mapping: list[str] = field(default_factory=list)  # how the sources were read
    findings: dict[str, set[tuple[int, str]]] = field(default_factory=dict)  # what happened, to which rows
    summary: list[str] = field(default_factory=list)  # the tables, and what became of parts and edits
    file: Path | None = None  # where every finding is listed
    place: str = ""  # the table now being read, if there are several

    def add(self, finding: str, rows: ArrayLike, details: Iterable[str]) -> None:
        found = {(row, text[:120]) for row, text in zip(np.asarray(rows).tolist(), details, strict=False)}
        if found:
            heading = f"{self.place}: {finding}" if self.place else finding
            self.findings.setdefault(heading, set()).update(found)

    def rows(self, words: str) -> list[int]:
        """The rows of the findings that contain `words`."""
        return sorted({row for name, found in self.findings.items() if words in name for row, _ in found})

    def text(self, most: int | None = None) -> str:
        """With `most`, only that many rows of each finding. Safe to print, whatever the source held."""
        lines = (" " * (len(line) - len(line.lstrip(" "))) + tidy(line) for line in self._lines(most))
        return "\n".join(lines) + "\n"

    def _lines(self, most: int | None) -> Iterator[str]:
        yield from self.mapping
        for finding, found in self.findings.items():
            yield f"{finding} ({counted(len({row for row, _ in found}), 'row')}):"
            for row, detail in sorted(found)[:most]:
                yield f"  row {row}: {detail}"
            if most is not None and len(found) > most:
                yield f"  and {len(found) - most:,} more" + (f", listed in {self.file}" if self.file else "")
        yield from self.summary


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
