"""The occasions that an anchor stands for, and how rows are related to it."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from app.algebra.arrays import NOTHING, Array, among, sorted_by, where
from app.algebra.clause import Clause
from app.algebra.evidence import cite
from app.algebra.fields import END, OWN_TIME, ROW, START, TIME
from app.algebra.phrasing import field_text, listed, span_text
from app.algebra.program import Rows, Run
from app.algebra.selection import Selection
from app.algebra.spans import ENDS, STARTS, Times, known_part, unknown
from app.tables.table import BLANK
from app.tables.time import FOREVER, Interval

_EDGE_COMPARED = {"before": START, "since": START, "after": END, "until": END}


class Kinship(Enum):
    OTHER = auto()  # a fact of another kind, which acts like a date
    PEER = auto()  # another holder of the same seat
    RIVAL = auto()  # a peer, where both are named: "was Ann chair before Bob"


def kinship(rows: Rows, anchor: Rows, selected: Selection) -> Kinship:
    """For rows and an anchor of one table. They are peers if the anchor has the names that the rows need."""
    ours, theirs, facts = rows.named(), anchor.named(), selected.run.facts

    def names_in(column: str) -> Iterable[str]:
        return theirs.get(column) or [
            facts.entity_ids[entity]
            for cell in set(selected.cells(column).tolist()) - {BLANK}
            for entity in facts.members.get(cell, (cell,))
        ]

    apart = [column for column, names in ours.items() if set(names).isdisjoint(names_in(column))]
    if not apart:
        return Kinship.PEER
    return Kinship.RIVAL if len(apart) == 1 and ours.keys() == theirs.keys() else Kinship.OTHER


def is_of(selection: Selection, anchor: Selection) -> np.ndarray:
    """Which rows have a term among the anchor's."""
    if selection.table != anchor.table:
        return np.zeros(len(selection), dtype=bool)
    theirs = anchor.terms().values if anchor.context.is_merged else anchor.rows
    if not selection.context.is_merged:
        return among(selection.rows, theirs)
    rows, owners = selection.terms()
    return np.bincount(owners[among(rows, theirs)], minlength=len(selection)) > 0


def without(selection: Selection, anchor: Selection) -> Selection:
    return selection.take(where(~is_of(selection, anchor)))


class Occasions(NamedTuple):
    anchor: Selection
    positions: Array
    times: Times
    undated: Array = NOTHING

    def only(self, place: int) -> "Occasions":
        return self._replace(
            positions=self.positions[place : place + 1], times=self.times[:, place : place + 1]
        )

    def behind(self, result: Selection, matched: Array) -> Selection:
        """Makes these the evidence for `result`, each of whose rows was `matched` to one."""
        anchor, every = self.anchor, np.arange(len(self.positions))

        def shown(places: Array) -> Array:
            return matched[places] if len(places) else every

        result.support = lambda places: cite(anchor, self.positions[shown(places)], "anchor")
        if len(every):
            result.anchor = lambda places: Interval.of(
                anchor.times[:, self.positions[shown(places)[0]]].tolist()
            )
        if len(self.undated) or anchor.context.undated:
            undated = (*result.context.undated, *anchor.context.undated, (anchor, self.undated))
            result.context = result.context._replace(undated=undated)
        return result


def occasions_of(anchor: Selection, field: str, when: str) -> Occasions:
    """The anchor's rows that have the date needed. The end that `when` compares keeps its interval."""
    positions: Array = np.arange(len(anchor))
    undated = NOTHING
    if field == ROW:
        return Occasions(anchor, positions, np.tile(anchor.rows.astype(np.int64), (4, 1)))
    field, compared = anchor.edge(field), _EDGE_COMPARED.get(when)
    times = anchor.dates(TIME if field in OWN_TIME else field)
    if field == TIME and compared is None and anchor.context.has_gaps:
        times, positions = anchor.pieces()
    if anchor.may_lack(field):
        no_start, no_end = unknown(times[::2], times[1::2])
        needed = field if field in (START, END) else compared
        lacking = no_start if needed == START else no_end if needed == END else no_start | no_end
        undated = positions[lacking] if field in OWN_TIME else NOTHING
        times, positions = known_part(times[:, ~lacking], anchor.run.as_of), positions[~lacking]
    if field == END:
        ended = where(times[2] != FOREVER)
        times, positions = times[:, ended], positions[ended]
    if field in (START, END) and field != compared:
        times = times.take(STARTS if field == START else ENDS, axis=0)
    return Occasions(anchor, positions, times, undated)


def anchor_text(run: Run, ours: Clause, anchor: Rows, field: str, link: str = "") -> str:
    """The anchor with its dates, after `link`. Before or after a peer, it is only named: "before Obama"."""
    theirs, selection = anchor.clause(run), run.rows(anchor)
    text, is_whole = theirs.occasion(), field in (TIME, ROW)
    own = [name for name in (theirs.subject, theirs.object) if name not in (ours.subject, ours.object, "")]
    own += [value for column, value in theirs.cells if (column, value) not in ours.cells]
    is_peer = ours.table is theirs.table and not (theirs.limits or theirs.rank) and len(own) == 1 and own[0]
    if is_whole and is_peer and (not link or link.endswith(("before", "after"))):
        text = own[0]
    elif is_whole and theirs.is_triple and link:
        text, link = theirs.statement(), "while" if link == "during" else re.sub(r" as$", " that", link)
    elif not is_whole:
        text = f"{field_text(field)} of {text}"
    text = f"{link} {text}".strip()
    if field == ROW or not len(selection) or not selection.is_time(field):
        return text
    times = selection.dates(field)
    times = times[:, (times[0] < FOREVER) & (times[::2] > -FOREVER).any(axis=0)]
    order = sorted_by(times[0], times[3])
    order = order[np.append(True, (np.diff(times[::3, order]) != 0).any(axis=0))[: len(order)]]
    spans = [span_text(Interval.of(bounds)) for bounds in times[:, order[:4]].T.tolist()]
    return f"{text} ({listed(spans + [''] * (len(order) - 4), 'and')})" if spans else text
