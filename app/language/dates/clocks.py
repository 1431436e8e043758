"""Times of day, and their zones."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from app.language.dates.units import Unreadable
from app.language.numbers import spelt_value
from app.tables.time import DAY, HOUR, MINUTE, NO_YEAR, Period, second_of

_REGIONS = {
    **dict.fromkeys(("pacific", "pt"), "America/Los_Angeles"),
    **dict.fromkeys(("mountain", "mt"), "America/Denver"),
    "central european": "Europe/Berlin",
    **dict.fromkeys(("central", "ct"), "America/Chicago"),
    **dict.fromkeys(("eastern", "et"), "America/New_York"),
    **dict.fromkeys(("uk", "british"), "Europe/London"),
    **dict.fromkeys(("india", "indian"), "Asia/Kolkata"),
}
_HOURS_AHEAD = {
    **{"utc": 0, "gmt": 0, "z": 0, "zulu": 0, "wet": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"msk": 3, "sast": 2, "sgt": 8, "hkt": 8, "awst": 8, "jst": 9, "kst": 9, "acst": 9.5, "aest": 10},
    **{"aedt": 11, "nzst": 12, "nzdt": 13, "hst": -10, "akst": -9, "akdt": -8, "pst": -8, "pdt": -7},
    **{"mst": -7, "mdt": -6, "cst": -6, "cdt": -5, "est": -5, "edt": -4, "brt": -3},
}
_DATED = Period.of(NO_YEAR + 2).first
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?")
_JOINING = "(?!(?:at|on|in|to|and|or|the|an?|of|for|that|this|what|which|last|first|next|start|end) )"
ZONE = (
    r"(?:(?:utc|gmt) ?[+-]\d\d?(?::?\d\d)?|(?:\+|(?<=:\d\d:\d\d)-|(?<=t\d\d:\d\d)-|(?<=\d )-)\d\d(?::?\d\d)?"
    r"|(?:africa|america|asia|atlantic|australia|europe|pacific|us)(?:/[a-z_-]+){1,2}"
    rf"|(?:{'|'.join(_REGIONS)})(?:(?: standard| daylight| summer)? time)?"
    rf"|(?:{'|'.join(_HOURS_AHEAD)}|(?!(?:la|po|ju|mo|li|pa|fa|be|co|lo|ho|mu|re|te|we|ea)st)[a-z]{{1,2}}[sd]t)"
    rf"(?: time)?|(?:{_JOINING}[a-z]+ ){{1,2}}time)(?![a-z])"
)
MERIDIEM = r"(?: ?[ap](?:\.m\.?|m)(?![a-z]))"
_HOUR_WORD = "(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
# Digits with a colon may as well be a time in a race, so they stand apart.
DIGITAL = r"\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?"
SPOKEN = (
    rf"(?:(?:half past |(?:a )?quarter (?:past|to) )?(?:(?:{DIGITAL}|\d\d?\.\d\d|\d\d?|{_HOUR_WORD})"
    rf"(?: o'?clock(?:{MERIDIEM})?|{MERIDIEM}|(?= (?:in the (?:morning|afternoon|evening)|at night)))"
    r"(?: in the (?:morning|afternoon|evening)| at night)?|(?:12 )?(?:noon|midday|midnight))"
    rf"|(?:half past|quarter past|quarter to) (?:\d\d?|{_HOUR_WORD}))"
)
_READING = re.compile(
    rf"(?P<lead>half past |(?:a )?quarter (?:past|to) )?(?P<hour>\d\d?|{_HOUR_WORD})?"
    r"(?:[:.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)?(?P<rest>.*)"
)


def at_time(clock: str, day: Period) -> Period:
    """The instant at which the clock shows that time, within a day or a part of one."""
    if day.last - day.first >= DAY:
        raise Unreadable("is a time of day on many days; name one")
    midnight = day.first - day.first % DAY
    seconds = [midnight + days * DAY + second for days in (0, 1) for second in _seconds_of(clock)]
    fitting = [second for second in seconds if day.first <= second <= day.last]
    if clock.startswith("24:00") and day.last % DAY == DAY - 1:
        fitting = [day.last + 1]
    if len(fitting) == 1 or (fitting and ":" in clock):
        return Period(fitting[0], fitting[0])
    raise Unreadable("needs am or pm" if fitting else "is not in that part of the day")


def _seconds_of(clock: str) -> list[int]:
    """From midnight. There are two where it could be before noon or after."""
    match = _READING.fullmatch(clock)
    assert match
    lead, rest = match["lead"] or "", match["rest"].replace(".", "")
    hour, minute, second = (spelt_value(match[part] or "0") for part in ("hour", "minute", "second"))
    if hour > 24 or minute > 59 or second > 59 or (hour == 24 and minute + second):
        raise Unreadable("is not a time of day")
    if "midnight" in rest or "midday" in rest or re.search(r"\bnoon", rest):
        hours = [0 if "midnight" in rest else 12]
    elif "am" in rest or "morning" in rest or ("night" in rest and hour % 12 < 6):
        if hour > 12:
            raise Unreadable("is not a time of day")
        hours = [hour % 12]
    elif re.search("pm|afternoon|evening|night", rest):
        hours = [hour % 12 + 12]
    else:
        hours = [hour % 24] if hour > 12 or clock.startswith("0") else [hour, (hour + 12) % 24]
    minute += 30 if "half" in lead else -15 if " to" in lead else 15 if lead else 0
    return [(hour * HOUR + minute * MINUTE + second) % DAY for hour in hours]


def converted(period: Period, written: str, zone: str | None) -> Period:
    """`period` as the clocks of `zone` show it, given as those of the zone that is `written` do."""
    if written in ("local time", "our time"):
        return period
    source = _zone_called(written.removesuffix(" time"))
    if zone is None:
        if source != UTC:  # whoever asks in UTC of a table without zones takes it to be in UTC
            raise Unreadable("has a time zone, but the table has none; build it with --time-zone")
        return period
    target = _fixed(zone.lower()) or ZoneInfo(zone)
    # Zones had other offsets in the year that stands for none.
    ahead = Period.of(NO_YEAR + 2000).first - Period.of(NO_YEAR).first if period.last < _DATED else 0
    walls = (datetime.min + timedelta(seconds=second + ahead - DAY) for second in period)
    return Period(*(second_of(wall.replace(tzinfo=source).astimezone(target)) - ahead for wall in walls))


def _fixed(name: str) -> tzinfo | None:
    if name in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[name]))
    if match := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    return None


def _zone_called(name: str) -> tzinfo:
    region = re.sub(" (?:standard|daylight|summer)$", "", name)
    if fixed := _fixed(name):
        return fixed
    if key := _REGIONS.get(region) or _places().get(region.replace(" ", "_")):
        return ZoneInfo(key)
    raise Unreadable("has a time zone that is unknown or has several meanings; write it like UTC+2")


@cache
def _places() -> dict[str, str]:
    """Both "europe/london" and "london"."""
    keys = sorted(available_timezones(), reverse=True)
    return {name: key for key in keys for name in (key.lower(), key.lower().rpartition("/")[2])}
