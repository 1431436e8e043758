"""Counting in calendar months."""

from app.tables.time import DAY, Period, calendar_day


def months_later(second: int, months: int) -> int:
    """The same time and day of the month so many months on (or back), or that month's last day."""
    year, month, day = calendar_day(second)
    year, month = divmod(12 * year + month - 1 + months, 12)
    target = Period.of(year, month + 1)
    return min(target.first + (day - 1) * DAY, target.last + 1 - DAY) + second % DAY
