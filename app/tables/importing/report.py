"""What a build decided and found."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from app.tables.identity import tidy


@dataclass
class Report:
    mapping: list[str] = field(default_factory=list)  # how the source was read
    findings: dict[str, pl.DataFrame] = field(default_factory=dict)  # what happened, to which `row`s
    summary: list[str] = field(default_factory=list)  # the graph, and what became of parts and edits
    file: Path | None = None  # where every finding is listed

    def add(self, finding: str, rows: pl.DataFrame, detail: pl.Expr | None = None) -> None:
        if rows.height:
            shown = pl.lit(None, pl.String) if detail is None else detail.str.slice(0, 120)
            found = rows.select("row", detail=shown)
            if finding in self.findings:
                found = pl.concat([self.findings[finding], found])
            self.findings[finding] = found.unique().sort("row", "detail")

    def rows(self, words: str) -> list[int]:
        """The rows of the findings that contain `words`."""
        return sorted({row for name, found in self.findings.items() if words in name for row in found["row"]})

    def text(self, most: int | None = None) -> str:
        """With `most`, only that many rows of each finding. Safe to print, whatever the source held."""
        lines = (" " * (len(line) - len(line.lstrip(" "))) + tidy(line) for line in self._lines(most))
        return "\n".join(lines) + "\n"

    def _lines(self, most: int | None) -> Iterator[str]:
        yield from self.mapping
        for finding, found in self.findings.items():
            count = found["row"].n_unique()
            yield f"{finding} ({count:,} {'row' if count == 1 else 'rows'}):"
            for row, detail in found[:most].iter_rows():
                yield f"  row {row}: {detail}" if detail else f"  row {row}"
            if most is not None and found.height > most:
                yield f"  and {found.height - most:,} more" + (
                    f", listed in {self.file}" if self.file else ""
                )
        yield from self.summary
