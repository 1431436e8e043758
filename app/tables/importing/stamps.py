"""ISO 8601 instants read all at once, as a log may hold millions of different ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from app.tables.clock import converted, zone_named
from app.tables.importing.grid import Mask
from app.tables.table import Longs
from app.tables.time import Period

FEWEST = 1000  # below this, reading them one by one is faster
_STAMP = r"^(?:19|20)\d\d-\d\d-\d\d[T ]\d\d:[0-5]\d:[0-5]\d(?:\.\d+)?(Z|[+-](?:0\d|1[0-4]):[0-5]\d|)$"
_STEP = 900  # zones change their offsets on a quarter of an hour


class Stamps(NamedTuple):
    found: Mask  # which spellings are such instants
    seconds: Longs  # as their wall clocks show them
    offsets: pl.Series  # empty where they have none

    @classmethod
    def of(cls, spellings: Sequence[str]) -> "Stamps":
        texts = pl.Series(spellings, dtype=pl.String)
        offsets = texts.str.extract(_STAMP)
        moments = texts.str.slice(0, 19).str.replace(" ", "T").str.to_datetime("%FT%T", strict=False)
        seconds = moments.dt.epoch("s") + Period.of(1970).first
        # The last day of 2099 stands for "no end".
        found = offsets.is_not_null() & seconds.lt(Period.of(2099).first).fill_null(False)
        return cls(found.to_numpy(), seconds.filter(found).to_numpy(), offsets.filter(found))

    def seconds_in(self, zone: str | None) -> Longs:
        seconds, target = self.seconds.copy(), zone_named(zone or "UTC")
        for offset in filter(None, self.offsets.unique()):
            rows = (self.offsets == offset).to_numpy()
            steps, places = np.unique(seconds[rows] // _STEP * _STEP, return_inverse=True)
            shifts = [converted(step, zone_named(offset), target) - step for step in steps.tolist()]
            seconds[rows] += np.array(shifts)[places]
        return seconds
