"""Dates in questions. A phrase is read whole or refused by name, never in part."""

from app.language.dates.finding import find_dates
from app.language.dates.mention import DateMention, in_year

__all__ = ["DateMention", "find_dates", "in_year"]
