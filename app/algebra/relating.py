"""What `Against` and `Neighbour` share: the choice of a rule by which rows are set against an anchor."""

from dataclasses import dataclass

import numpy as np

from app.algebra import succession
from app.algebra.anchors import Kinship, Occasions, anchor_text, is_of, kinship, occasions_of, without
from app.algebra.arrays import NOTHING, Array, meeting, paired, where
from app.algebra.clause import Clause
from app.algebra.dated import timed
from app.algebra.evidence import as_given, by_time
from app.algebra.fields import END, OWN_TIME, ROW, START, TIME
from app.algebra.matching import Match, matching
from app.algebra.phrasing import capitalised
from app.algebra.program import Rows, Run, Step
from app.algebra.selection import Selection
from app.algebra.spans import FAR, STARTS, Times, sure_span, widened
from app.algebra.unclosed import UNCLOSED, turns_in
from app.algebra.work import SORTED
from app.errors import InputError
from app.tables.time import FOREVER, Period


@dataclass(frozen=True)
class Relative(Step):
    when: str
    anchor: Rows
    field: str = TIME
    anchor_field: str = TIME
    work = SORTED

    def _related(
        self, run: Run, convention: str, within: str | None, nearest: bool
    ) -> tuple[Selection, Occasions]:
        selection, anchor, when = run.rows(self.rows), run.rows(self.anchor), self.when
        if self.field == ROW and selection.table != anchor.table:
            raise InputError(f"Rows of “{selection.source.name}” have no place in “{anchor.source.name}”.")
        if self.field != ROW:
            selection.dated(self.field), anchor.dated(self.anchor_field)
        if within is not None:
            selection.column(within), anchor.column(within)
        occasions = occasions_of(anchor, ROW if self.field == ROW else self.anchor_field, when)
        if not len(occasions.positions):
            return occasions.behind(selection.take(NOTHING, lacks_anchor=True), NOTHING), occasions
        if convention != "steps_with_anchor" and selection.table == anchor.table:
            selection = without(selection, anchor)
        field, needs, unclosed = selection.edge(self.field), TIME, None
        if when in ("before", "after"):
            if convention == "tenures":
                selection, occasions, unclosed = self._closed(selection, occasions, within)
            if not nearest:
                occasions = self._counted_from(occasions)
            match, field, needs = self._in_succession(selection, occasions, convention, within, nearest)
        else:
            match = self._overlapping(selection, occasions, convention)
        if field == ROW:
            kept, matched = match(np.tile(selection.rows.astype(np.int64), (4, 1)), np.arange(len(selection)))
            kept, matched = (kept[::-1], matched[::-1]) if when == "before" else (kept, matched)
            return occasions.behind(selection.take(kept, order=as_given), matched), occasions

        def hull() -> Period:
            first, last = self._windows(occasions)
            return Period(int(first.min()), int(last.max()))

        order = by_time(self.field, when == "before", when == "before")
        if (
            when == "during"
            and selection.is_state(self.field)
            and occasions.times[1, 0] >= occasions.times[2, 0]
        ):
            order = by_time(self.field, backwards=True)  # at a moment, the incoming first
        result, matched = matching(selection, field, match, hull, needs, order=order)
        if unclosed is not None:  # the rows are given as their table has them
            ours, theirs = (each.times[2] == FOREVER for each in (unclosed, anchor))
            closed = occasions.times[2][matched][theirs[occasions.positions[matched]]]
            is_assumed = (result.times[2][ours[result.origin]] if when == "before" else closed) < FOREVER
            result = unclosed.take(result.origin, **result.context._asdict())
            if is_assumed.any():
                result.context = result.context._replace(assumption=UNCLOSED)
        return occasions.behind(result, matched), occasions

    def _closed(
        self, selection: Selection, occasions: Occasions, within: str | None
    ) -> tuple[Selection, Occasions, Selection | None]:
        """To ask what came before or after is to say that the rows take turns, even one that has no end.

        If that ends any, also gives the selection as it was.
        """
        anchor = occasions.anchor
        is_own_time = selection.edge(self.field) == self.anchor_field == TIME
        if selection.table != anchor.table or not is_own_time or not selection.is_state(TIME):
            return selection, occasions, None
        ours, theirs = (
            np.zeros(len(each), np.intp) if within is None else each.cells(within)
            for each in (selection, anchor)
        )
        turns = turns_in(np.concatenate((selection.times, anchor.times), axis=1), np.append(ours, theirs))
        if turns is None or kinship(self.rows, self.anchor, anchor) is Kinship.OTHER:
            return selection, occasions, None
        closed = selection.take(np.arange(len(selection)))
        closed.own_times = turns.closed(selection.times, ours)
        times = turns.closed(occasions.times, theirs[occasions.positions])
        return closed, occasions._replace(times=times), selection

    def _counted_from(self, occasions: Occasions) -> Occasions:
        """The one occasion that settles what is before or after: an event's first, or any tenure."""
        times = occasions.times
        if times.shape[1] == 1:
            return occasions
        if self.when == "after":
            return occasions.only(int(paired(times[2], times[0]).argmin()))
        if self.field != ROW and occasions.anchor.is_state(self.anchor_field):
            return occasions.only(int(paired(times[1], times[3]).argmax()))
        return occasions.only(int(paired(times[0], times[3]).argmin()))

    def _in_succession(
        self, selection: Selection, occasions: Occasions, convention: str, within: str | None, nearest: bool
    ) -> tuple[Match, str, str]:
        """How to match, on which field, and the end of it that is needed."""
        anchor, field, sign = occasions.anchor, selection.edge(self.field), 1 if self.when == "after" else -1
        near, far = (START, END)[::sign]
        theirs, wide = anchor.edge(self.anchor_field), selection.source.relation_id is None
        alike = selection.table == anchor.table and (field == theirs or {field, theirs} <= OWN_TIME)
        kin = kinship(self.rows, self.anchor, anchor) if alike else Kinship.OTHER
        own, rule = occasions.times, succession.later_points
        by_start = False
        if field in (ROW, far):
            pass
        elif convention != "tenures":
            rule = succession.later_steps if field == TIME and selection.source.has_spans else rule
        elif not selection.is_state(field):
            by_start = wide and alike and field == theirs  # events that overlap still come one after another
        elif theirs != near or (kin is Kinship.OTHER and field != near):
            other = succession.starting_later if field == near else succession.holding_later
            rule, field = other if kin is Kinship.OTHER else succession.successors, TIME
        side_by_side = (
            kin is Kinship.RIVAL and rule is succession.successors and theirs == TIME and not nearest
        )
        in_file_order = wide and field != ROW and convention == "tenures"
        places = sign * selection.file_order(field) if in_file_order else None
        own_places = (
            sign * anchor.file_order(theirs)[occasions.positions] if in_file_order and alike else None
        )

        def facing(times: Times) -> Times:
            times = times.take(STARTS, axis=0) if by_start else times
            return times if sign > 0 else -times[::-1]

        def match(times: Times, owners: Array) -> tuple[Array, Array]:
            times, ours = facing(times), None if places is None else places[owners]
            if nearest:
                seats = within and (
                    selection.cells(within)[owners],
                    anchor.cells(within)[occasions.positions],
                )
                return succession.nearest(
                    times, facing(own), rule, seats or None, ours, own_places, selection.run.spend
                )
            occasion, place = facing(own)[:, 0].tolist(), None if own_places is None else own_places.item(0)
            later = succession.following(times, occasion, rule, ours, place)[0]
            if side_by_side:  # of two who served together, the one who began first came first
                later |= times[0] > occasion[1] if sign > 0 else times[2] > occasion[3]
            kept = where(later)
            return kept, np.zeros(len(kept), dtype=np.intp)

        return match, field, START if by_start else near if nearest or self.field == near else TIME

    def _windows(self, occasions: Occasions) -> tuple[Array, Array]:
        """For each occasion, the first and last second that `when` may allow."""
        times, anchor = occasions.times, occasions.anchor
        first, last = (times[0], times[3]) if self.field == ROW else anchor.span(times, self.anchor_field)
        if self.when.startswith("same_"):
            return widened(first, last, self.when.removeprefix("same_"))
        if self.when in ("before", "until"):
            return np.full(len(first), -FAR), times[1] if self.when == "before" else last
        if self.when == "after":
            return times[2], np.full(len(first), FAR)
        return first, np.maximum(last, anchor.run.as_of) if self.when == "since" else last

    def _overlapping(self, selection: Selection, occasions: Occasions, convention: str) -> Match:
        """Between two tenures, a hand-over day or a shared boundary year is not an overlap."""
        field, when, as_of = selection.edge(self.field), self.when, selection.run.as_of
        low, high = self._windows(occasions)
        tenures = selection.is_state(field) and self.anchor_field == TIME and occasions.anchor.is_state(TIME)
        if not tenures or convention != "tenures" or when.startswith("same_"):
            return lambda times, _: meeting(*selection.span(times, field), low, high)
        begun, over = sure_span(occasions.times, as_of)
        if when != "until" and field != START:
            low = begun + 1
        if when != "since" and field != END:
            high = over - 1

        def match(times: Times, _: Array) -> tuple[Array, Array]:
            started, ended = (times[2], times[2]) if field == END else sure_span(times, as_of)
            return meeting(started, started if field == START else ended, low, high)

        return match

    def _clause(self, run: Run, ours: Clause, link: str) -> Clause:
        field = ROW if self.field == ROW else self.anchor_field
        anchor = anchor_text(run, ours, self.anchor, field, link)
        return ours.limited(f"listed {anchor}") if self.field == ROW else timed(ours, self.field, anchor)

    def why_empty(self, run: Run) -> str:
        return super().why_empty(run) if len(run.rows(self.anchor)) else self.anchor.why_empty(run)

    def why_none_kept(self, run: Run) -> str | None:
        selection, anchor = run.rows(self.rows), run.rows(self.anchor)
        name = anchor_text(run, self.rows.clause(run), self.anchor, ROW if self.field == ROW else TIME)
        if (
            self.field != ROW
            and (anchor.times[2] == FOREVER).all()
            and (self.when == "after" or self.anchor_field == END)
        ):
            return f"{capitalised(name)} is still going on, so nothing comes after it."
        if self.when not in ("before", "after") or not (own := is_of(selection, anchor)).any():
            return None
        keys = selection.rows if self.field == ROW else selection.dates(self.field)[0]
        keys = np.where(abs(keys) < FOREVER, keys if self.when == "before" else -keys, FOREVER)
        if keys.min() < FOREVER and own[keys == keys.min()].all():
            return f"{capitalised(name)} was the {'first' if self.when == 'before' else 'last'}."
        return None
