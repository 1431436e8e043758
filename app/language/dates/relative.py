"""The periods that are counted from now: "last Wednesday", "two years ago", "the next 30 days"."""

from app.language.dates.units import (
    Match,
    NoSuchDay,
    Setting,
    Unreadable,
    between,
    landing,
    moved,
    seconds_in,
    steps_of,
    unit_around,
    weekday_from,
)
from app.tables.time import DAY, FOREVER, HOUR, Period, calendar_day

SHIFTS = {"last": -1, "this past": -1, "this": 0, "the current": 0, "the": 0, "next": 1, "this coming": 1}
SHIFTS |= {"the previous": -1, "the prior": -1}
_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
# In hours from midnight. A night belongs to the day on which it starts.
PARTS_OF_DAY = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}


def part_of_day(day: Period, part: str) -> Period:
    if day.last - day.first + 1 != DAY:
        raise ValueError("not a day")
    opening, closing = PARTS_OF_DAY[part]
    return Period(day.first + opening * HOUR, day.first + closing * HOUR - 1)


def near_day(match: Match, setting: Setting) -> Period:
    return unit_around("day", setting.now, _DAYS[match[0]])


def near_hours(match: Match, setting: Setting) -> Period:
    day = unit_around("day", setting.now, -1 if match[0].startswith("last") else 0)
    return part_of_day(day, match["part"] or "night")


def shifted(match: Match, setting: Setting) -> Period:
    return _unit_or_weekend(match["unit"], setting.now, SHIFTS[match["shift"]])


def twice_shifted(match: Match, setting: Setting) -> Period:
    return _unit_or_weekend(match["unit"], setting.now, -2 if match[0].endswith("last") else 2)


def _unit_or_weekend(unit: str, second: int, shift: int) -> Period:
    if unit != "weekend":
        return unit_around(unit, second, shift)
    week = unit_around("week", second, shift)
    return Period(week.first + 5 * DAY, week.last)


def weekday(match: Match, setting: Setting) -> Period:
    """ "Last" and "next" give the nearest other than today, and "this" the one in this week."""
    if not match["shift"]:
        return weekday_from(setting.now, match["name"], 1 if setting.looks_ahead else -1)
    if sign := SHIFTS[match["shift"]]:
        return weekday_from(setting.now + sign * DAY, match["name"], sign)
    return weekday_from(unit_around("week", setting.now).first, match["name"], 1)


def day_of_month(match: Match, setting: Setting) -> Period:
    """ "Friday 18th" is the nearest such day within two months, and "the 18th" the one of this month."""
    name, today = match.groupdict().get("name"), unit_around("day", setting.now)
    number = int(match["day"])
    if not name:
        year, month, last_day = calendar_day(unit_around("month", setting.now).last)
        if last_day < number <= 31:
            raise NoSuchDay("is no day of this month; add the month")
        return Period.of(year, month, number)
    days = (weekday_from(today.first + 7 * DAY * weeks, name, 1) for weeks in range(-9, 9))
    fitting = [day for day in days if calendar_day(day.first)[2] == number]
    if not fitting:
        raise Unreadable("is no day of these months; add the month")
    return min(fitting, key=lambda day: abs(day.first - today.first))


def ago(match: Match, setting: Setting) -> Period:
    steps, sign = steps_of(match["length"]), -1 if " ago" in match[0] else 1
    then = moved(setting.now, steps, sign)
    bound = match.groupdict().get("bound")
    if not bound:
        return unit_around("day", then) if match[0].endswith("today") else landing(steps, then)
    reach = _reach(steps, setting.now, sign)
    if bound in ("less than", "under", "at most"):
        return reach
    edge = reach.first if sign < 0 else reach.last
    if bound == "at least" and seconds_in(steps[-1][1]) >= DAY:
        edge -= sign * DAY
    return Period(-FOREVER, edge - 1) if sign < 0 else Period(edge + 1, FOREVER)


def this_time(match: Match, setting: Setting) -> Period:
    return unit_around("day", moved(setting.now, [(1, match["unit"])], SHIFTS[match["shift"]]))


def recent(match: Match, setting: Setting) -> Period:
    steps = steps_of(f"{match.groupdict().get('count') or 1} {match['unit']}")
    return _reach(steps, setting.now, 1 if match["way"] in ("next", "coming") else -1)


def _reach(steps: list[tuple[int, str]], now: int, sign: int) -> Period:
    """From now to so far on or back: in whole days, unless hours or minutes are counted."""
    first, last = sorted((now, moved(now, steps, sign)))
    if seconds_in(steps[-1][1]) < DAY:
        return Period(first, last)
    return between(unit_around("day", first), unit_around("day", last))


def to_date(match: Match, setting: Setting) -> Period:
    unit = match["unit"] or {"y": "year", "q": "quarter", "m": "month"}[match[0][0]]
    return between(unit_around(unit, setting.now), unit_around("day", setting.now))


def rest_of(match: Match, setting: Setting) -> Period:
    return between(unit_around("day", setting.now), unit_around(match["unit"], setting.now))
