"""The time of day in a cell, and its zone."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from app.tables.time import DAY, HOUR, MINUTE, second_of

# Hours east of UTC. Those that name several zones, such as IST, are left out.
_ABBREVIATIONS = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "hst": -10},
    **{"msk": 3, "sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
}
_OFFSET = r"[+-]\d\d?(?::?\d\d)?"
_CLOCK = re.compile(
    r"(?:^|(?<=\d)t|,? (?:at )?)(?P<hour>\d\d?)"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d)(?:[.,]\d{1,9})?)?|(?= ?[ap]\.?m))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?"
    rf"(?: ?(?:(?:utc|gmt)?(?P<offset>{_OFFSET})(?: [a-z]{{3,4}})?|(?P<letters>{'|'.join(_ABBREVIATIONS)})))?"
    r"(?: ?\[?(?P<place>[a-z]+/[a-z_/-]+)\]?| \([a-z ]+\))?(?P<year> \d{4})?$"
)


class Clocked(NamedTuple):
    day: str  # the rest of the cell
    seconds: int
    zone: tzinfo | None


def split_clock(plain: str) -> Clocked | None:
    """`plain` is in lower case. None if it does not end in a time of day."""
    match = _CLOCK.search(plain) if ":" in plain or "m" in plain[-8:] else None
    if match is None:
        return None
    hour, minute, second, half, offset, letters, place, year = match.groups()
    if int(hour) > (12 if half else 24):
        return None
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    seconds = hours * HOUR + int(minute or 0) * MINUTE + int(second or 0)
    zone = offset or letters or place
    return Clocked(plain[: match.start()] + (year or ""), seconds, zone_named(zone) if zone else None)


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo:
    """From an offset, an abbreviation or a name such as Europe/Paris. Raises ValueError."""
    plain = name.strip().lower()
    if plain in _ABBREVIATIONS:
        return timezone(timedelta(hours=_ABBREVIATIONS[plain]))
    if match := re.fullmatch(r"(?:utc|gmt)?([+-])(\d\d?)(?::?(\d\d))?", plain):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    if known := next((known for known in available_timezones() if known.lower() == plain), None):
        return ZoneInfo(known)
    raise ValueError(f"{name!r} is not a time zone")


def zone_name(zone: tzinfo) -> str:
    """`Europe/Paris`, `+02:00` or `UTC`."""
    return "UTC" if zone == UTC else str(zone).removeprefix("UTC") or "UTC"


def converted(second: int, source: tzinfo, target: tzinfo) -> int:
    """What the wall clock shows in `target` when it shows `second` in `source`."""
    if source == target or not 3 * DAY < second < (datetime.max.toordinal() - 1) * DAY:
        return second
    moment = datetime.min + timedelta(seconds=second - DAY)
    return second_of(moment.replace(tzinfo=source).astimezone(target))
