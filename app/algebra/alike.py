"""Sorts many rows into kinds, so that slow work is done once for each kind."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from app.algebra.arrays import Array, Floats, Mask, where
from app.tables.identity import mixed


class Alike:
    """Kinds are numbered in the order of their `codes`."""

    def __init__(self, codes: Array) -> None:
        """`codes` are from -1 up, or are the unsigned result of mixing."""
        if codes.dtype.kind == "u" or int(codes.max(initial=0)) > 16 * len(codes):
            self.codes, self._keys = np.unique(codes, return_inverse=True)
            self._counts = np.bincount(self._keys)
            self._used = where(self._counts > 0)
        else:  # few enough to count in a table, with no sorting
            self._keys = np.add(codes, 1, dtype=np.intp)
            self._counts = np.bincount(self._keys)
            self._used = where(self._counts > 0)
            self.codes = self._used - 1

    @classmethod
    def by(cls, lines: Iterable[Array]) -> "Alike":
        """Rows that agree in every line."""
        return cls(mixed(lines))

    @cached_property
    def samples(self) -> Array:
        """The first row of each kind."""
        rows = np.empty(len(self._counts), np.intp)
        rows[self._keys[::-1]] = np.arange(len(self._keys))[::-1]
        return rows[self._used]

    def kinds(self, rows: Array | slice) -> Array:
        numbers = np.empty(len(self._counts), np.intp)
        numbers[self._used] = np.arange(len(self._used))
        return numbers.take(self._keys[rows])

    def sums(self, weights: Floats | None) -> Floats | Array:
        """Or counts, for each kind."""
        return (self._counts if weights is None else np.bincount(self._keys, weights))[self._used]

    def among(self, kinds: Array) -> Mask:
        wanted = np.zeros(len(self._counts), dtype=bool)
        wanted[self._used[kinds]] = True
        return wanted.take(self._keys)
