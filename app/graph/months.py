"""Counting in calendar months."""

from app.graph.time import Period, calendar_day


def months_later(day: int, months: int) -> int:
    """The same day of the month so many months on (or back), or that month's last day."""
    year, month, day_of_month = calendar_day(day)
    year, month = divmod(12 * year + month - 1 + months, 12)
    target = Period.of(year, month + 1)
    return min(target.first + day_of_month - 1, target.last)
