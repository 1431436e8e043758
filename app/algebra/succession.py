"""What comes before or after an occasion.

Everything is written for "after"; "before" is the same with time running backwards.
"""

from collections.abc import Callable, Iterator

import numpy as np

from app.algebra.arrays import Array, Mask, meeting, paired, ranked, sorted_by, where
from app.algebra.spans import SLACK, Times, no_earlier
from app.algebra.work import OCCASION
from app.tables.time import DAY, FOREVER

# Which rows come after one occasion, and bounds on how soon.
Rule = Callable[[Times, list[int]], tuple[Mask, Array, Array]]
_FEW = 3  # occasions that are not worth sorting the rows for


def later_points(times: Times, occasion: list[int]) -> tuple[Mask, Array, Array]:
    """Dates that are surely later than the occasion's end; the end of an ongoing fact never is."""
    return (times[0] > occasion[3]) & (times[0] < FOREVER), times[0], times[1]


def later_steps(times: Times, occasion: list[int]) -> tuple[Mask, Array, Array]:
    """Facts as sets of years or days: whoever holds in one beyond the occasion."""
    step = np.maximum(times[0], occasion[3] + 1)
    return times[3] > occasion[3], step, step


def successors(times: Times, occasion: list[int], slack: int = SLACK) -> tuple[Mask, Array, Array]:
    """The tenures that begin once the occasion is over, or a few days early."""
    _, begun, over_first, over_last = occasion
    later = no_earlier(times, over_first, over_last, max(0, min(slack, (over_first - begun + 1) // 2)))
    later &= (times[2] > begun) & (times[3] >= over_first)
    # Starting three days early is as near as starting three days late.
    early = (over_first - times[0]) * 2 * (times[1] < over_first)
    return later, times[0] + early, times[1] + early


def starting_later(times: Times, occasion: list[int]) -> tuple[Mask, Array, Array]:
    return successors(times, occasion, 0)


def holding_later(times: Times, occasion: list[int]) -> tuple[Mask, Array, Array]:
    """An anchor of another kind acts like a date: whoever stays on past it comes first."""
    later = starting_later(times, occasion)[0] | (times[2] > occasion[3] + SLACK)
    return later, np.maximum(times[0], occasion[2]), np.maximum(times[1], occasion[2])


def following(
    times: Times, occasion: list[int], rule: Rule, places: Array | None, place: int | None
) -> tuple[Mask, Array, Array]:
    """As `rule`, but within the occasion's own year or month, rows go by their `places` in the file."""
    later, low, high = rule(times, occasion)
    if (
        places is not None
        and place is not None
        and occasion[1] - occasion[0] >= DAY
        and occasion[2] <= occasion[1]
    ):
        later |= (times[0] == occasion[0]) & (times[1] == occasion[1]) & (places > place)
    return later, low, high


def nearest(
    times: Times,
    occasions: Times,
    rule: Rule,
    seats: tuple[Array, Array] | None,
    places: Array | None,
    own_places: Array | None,
    spend: Callable[[int], None],
) -> tuple[Array, Array]:
    """The rows that come first after an occasion in the same seat, and that occasion."""
    if rule is later_points and occasions.shape[1] > _FEW:
        widest = max((each[1] - each[0]).max(initial=0) for each in (times, occasions))
        if places is None or widest < DAY:  # so the file's order has no say
            return _nearest_points(times, occasions, seats)
    matched = np.full(times.shape[1], -1)
    windows = list(_windows(times, occasions, rule, seats, own_places))
    spend(sum(OCCASION + (0 if isinstance(near, slice) else len(near)) for _, near in windows))
    for number, near in windows:
        theirs = None if places is None else places[near]
        place = None if own_places is None else own_places.item(number)
        rows = times[:, near]
        later, low, high = following(rows, occasions[:, number].tolist(), rule, theirs, place)
        found = where(later)
        if len(found) > 1:
            found = found[ranked(low[found], high[found])]
        if len(found) > 1 and theirs is not None:
            found = found[by_file(rows[0][found], rows[1][found], theirs[found], 0, 1)]
        matched[found if isinstance(near, slice) else near[found]] = number
    kept = where(matched >= 0)
    return kept, matched[kept]


def _nearest_points(times: Times, occasions: Times, seats: tuple[Array, Array] | None) -> tuple[Array, Array]:
    """For all the occasions at once: from the first row that is later, to the last that may be as early."""
    ours, theirs = seats or (np.zeros(times.shape[1], np.intp), np.zeros(occasions.shape[1], np.intp))
    order = where(times[0] < FOREVER)
    order = order[sorted_by(ours[order], times[0][order])]
    starts = paired(ours[order], times[0][order])
    soonest = np.minimum.accumulate(paired(ours[order], times[1][order])[::-1])[::-1]
    lefts = starts.searchsorted(paired(theirs, occasions[3]), side="right")
    if not len(followed := where(np.append(ours[order], FOREVER)[lefts] == theirs)):
        return followed, followed
    followed = followed[(-occasions[3][followed]).argsort(kind="stable")]  # a row is shown with the nearest
    places, lefts = np.arange(len(order)), lefts[followed]
    kept, met = meeting(places, places, lefts, starts.searchsorted(soonest[lefts], side="right") - 1)
    by_position = order[kept].argsort()
    return order[kept][by_position], followed[met][by_position]


def by_file(first: Array, last: Array, places: Array, skip: int, limit: int) -> Array:
    """Of tied dates, those of one year or month go by their place: only `limit` count, after `skip`."""
    order = np.lexsort((places, last, first))
    first, last = first[order], last[order]
    same = (first[1:] == first[:-1]) & (last[1:] == last[:-1]) & (last[1:] - first[1:] >= DAY)
    kept = ~(np.append(same, False) | np.append(False, same))
    kept[skip : skip + limit] = True
    return order[kept]


def _windows(
    times: Times, occasions: Times, rule: Rule, seats: tuple[Array, Array] | None, places: Array | None
) -> Iterator[tuple[int, Array | slice]]:
    """Each different occasion, with the few rows that could be its nearest."""
    if occasions.shape[1] <= _FEW:
        for number in range(occasions.shape[1]):
            yield number, slice(None) if seats is None else where(seats[0] == seats[1][number])
        return
    ours, theirs = seats or (np.zeros(times.shape[1], np.intp), np.zeros(occasions.shape[1], np.intp))
    order = sorted_by(ours, times[0])
    times, ours = times[:, order], ours[order]
    starts, opening = paired(ours, times[0]), occasions[2] - SLACK - DAY
    lefts = np.maximum.accumulate(paired(ours, times[3])).searchsorted(paired(theirs, opening))
    if rule not in (holding_later, later_steps):
        lefts = np.maximum(
            lefts, starts.searchsorted(paired(theirs, opening - (times[1] - times[0]).max(initial=0)))
        )
    # None is nearer that starts after the first to be surely later.
    sure = starts.searchsorted(paired(theirs, occasions[3]), side="right")
    rights = starts.searchsorted(paired(theirs, np.append(times[1], FOREVER)[sure]), side="right")
    rights = np.maximum(rights, sure)
    keys = zip(
        theirs.tolist(), *occasions.tolist(), (theirs if places is None else places).tolist(), strict=True
    )
    for number in {key: number for number, key in enumerate(keys)}.values():
        yield number, order[lefts[number] : rights[number]]
