"""The tenures or events that a reading selects, narrowed step by step."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from app.answering.reading import Edge, Pick, Reading
from app.answering.spans import Array, known_part, possible_span, unknown, where
from app.answering.tenures import TENURE, Tenures
from app.graph.graph import Graph, Ints
from app.graph.time import FOREVER, Period


@dataclass(slots=True)
class Selection:
    reading: Reading
    pick: Pick  # never UNSAID
    graph: Graph
    as_of: int
    main: Tenures
    rows: Ints  # what is left of `main`
    anchor: Tenures | None = None
    occasions: Ints | None = None
    filter: Tenures | None = None
    concurrent: bool = False  # the filter has to hold at the same time as the main facts
    window: Period | None = None  # the days that the question's date allows
    undated: list[int] = field(default_factory=list)
    cause: str | None = None  # why nothing is left

    def keep(self, positions: Array) -> None:
        self.rows = self.rows.take(positions, axis=0)

    def set_aside(self, tenures: Tenures, rows: Ints) -> None:
        """Notes rows that could have mattered, had they a date."""
        for tenure in rows[:, TENURE].tolist():
            self.undated += tenures.facts_of(tenure).tolist()

    def has_unknown_dates(self) -> bool:
        return bool(len(self.rows) and self.rows.min() == -FOREVER)

    def require(self, edge: Edge) -> None:
        """Sets aside the rows with no date for `edge`."""
        if self.has_unknown_dates():
            lacking = unknown(self.rows, edge)
            self.set_aside(self.main, self.rows[lacking])
            self.rows = self.rows[~lacking]

    def narrow(self, match: Callable[[Ints], Array], edge: Edge, hull: Callable[[], Period]) -> None:
        """Keeps the positions that `match` gives. It compares `edge`, and sees only known dates.

        A row that an unknown date might have put inside `hull` is set aside.
        """
        rows = self.rows
        if not self.has_unknown_dates():
            self.keep(match(rows))
            return
        doubtful, known = unknown(rows, edge), known_part(rows, self.as_of)
        usable = where(~(unknown(known, edge) if edge is Edge.WHOLE else doubtful))
        kept = usable[match(known[usable])] if len(usable) else np.empty(0, dtype=np.intp)
        doubtful[kept] = False
        first, last = possible_span(rows, Edge.WHOLE, self.as_of)
        window = hull()
        self.set_aside(self.main, rows[doubtful & (first <= window.last) & (last >= window.first)])
        self.keep(kept)
