"""A sheet of text. Each column keeps its distinct spellings once, so that work is done once for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from app.tables.table import BLANK, Ints

Mask = NDArray[np.bool_]
_SAMPLE = 200


@dataclass(eq=False)
class Cells:
    codes: Ints  # for each row, a place in `spellings`, or BLANK
    spellings: list[str]

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> "Cells":
        places: dict[str, int] = {}
        codes = [places.setdefault(text, len(places)) if text else BLANK for text in texts]
        return cls(np.array(codes, np.int32), list(places))

    @classmethod
    def stacked(cls, parts: Sequence["Cells"]) -> "Cells":
        places: dict[str, int] = {}
        codes = [p.spread([places.setdefault(s, len(places)) for s in p.spellings], BLANK) for p in parts]
        return cls(np.concatenate(codes).astype(np.int32), list(places))

    @classmethod
    def joined(cls, parts: Sequence["Cells"], join: Callable[..., str | None]) -> "Cells":
        """`join` gets a row's texts, and is called once for each distinct combination."""
        firsts, combination = combinations(parts)
        distinct = cls.of(join(*texts) for texts in zip(*(p.texts(firsts) for p in parts), strict=True))
        return cls(distinct.codes[combination], distinct.spellings)

    @cached_property
    def filled(self) -> Mask:
        return self.codes != BLANK

    @cached_property
    def counts(self) -> list[int]:
        return np.bincount(self.codes[self.filled], minlength=len(self.spellings)).tolist()

    @cached_property
    def sample(self) -> list[str]:
        """Filled cells from all over the column, repeats included."""
        codes = self.codes[self.filled]
        return [self.spellings[code] for code in codes[:: len(codes) // _SAMPLE + 1].tolist()]

    def share(self, test: Callable[[str], object]) -> float:
        """Of the filled cells, as the sample shows it."""
        passed = {text for text in set(self.sample) if test(text)}
        return sum(text in passed for text in self.sample) / max(len(self.sample), 1)

    def texts(self, rows: Any = slice(None)) -> list[str]:
        return ["" if code == BLANK else self.spellings[code] for code in self.codes[rows].tolist()]

    def spread(self, values: Sequence[Any], blank: Any, dtype: Any = None) -> NDArray[Any]:
        """From a value for each spelling to a value for each row."""
        return np.array([*values, blank], dtype)[self.codes]

    def where(self, test: Callable[[str], object]) -> Mask:
        return self.spread([bool(test(text)) for text in self.spellings], False)

    def respelled(self, change: Callable[[str], str | None]) -> "Cells":
        spellings = [change(text) for text in self.spellings]
        if spellings == self.spellings:
            return self
        new = Cells.of(spellings)
        return Cells(np.append(new.codes, np.int32(BLANK))[self.codes], new.spellings)

    def take(self, rows: Any) -> "Cells":
        codes = self.codes[rows]
        used = np.zeros(len(self.spellings) + 1, bool)
        used[codes] = True
        places = used.cumsum(dtype=np.int32) - 1
        places[BLANK] = BLANK
        return Cells(places[codes], [self.spellings[code] for code in np.flatnonzero(used[:-1]).tolist()])


def combinations(parts: Sequence[Cells]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each distinct combination of cells, and each row's combination."""
    combination = np.zeros(len(parts[0].codes), np.intp)
    for part in parts:
        combined = combination * (len(part.spellings) + 1) + part.codes + 1
        _, firsts, combination = np.unique(combined, return_index=True, return_inverse=True)
    return firsts, combination


@dataclass(eq=False)
class Grid:
    name: str
    columns: list[Cells]
    rows: Ints  # their numbers, as a spreadsheet shows them
    headers: list[str] = field(default_factory=list)  # none until the header has been found
    about: list[str] = field(default_factory=list)
    file: str = ""  # its name without the suffix

    @classmethod
    def of(cls, name: str, rows: Sequence[Sequence[str]], first_row: int = 1) -> "Grid":
        columns = [Cells.of(map(str.strip, column)) for column in zip_longest(*rows, fillvalue="")]
        return cls(name, columns, np.arange(first_row, first_row + len(rows), dtype=np.int32))

    def take(self, rows: Mask) -> "Grid":
        if rows.all():
            return self
        return replace(self, columns=[column.take(rows) for column in self.columns], rows=self.rows[rows])

    def texts(self, rows: Any) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts(rows) for column in self.columns), strict=True))

    def lines(self, rows: Any) -> list[str]:
        return [", ".join(filter(None, texts)) for texts in self.texts(rows)]

    @property
    def filled(self) -> Mask:
        return np.any([np.zeros(len(self.rows), bool), *(column.filled for column in self.columns)], axis=0)
