"""What the date cells of a fact mean, in a table and in an edit alike."""

import re

from app.embeddings.graph import Kind
from app.tables.spelling import read_date
from app.tables.time import ONGOING, UNKNOWN, Interval, Period

_ONGOING = re.compile(
    r"(?:(?:to|till|until) )?(?:the )?(?:present(?: day)?|current(?:ly)?|now|today|date|on-?going)|incumbent"
    r"|active|open(?:-ended)?|indefinite|still .+|in office|serving|\.\.+|…|9999-12-31.*|(?:31.12|12.31).9999"
)
_UNKNOWN = re.compile(r"unknown|not known|unk\.?|undated|n\.d\.|\?+|tb[acd]")
_EMPTY = re.compile(r"[-–—]*|n/?a|#n/a|null|none|nil|nan|nat|\\n|0000-00-00")


def read_cell(text: str, day_first: bool | None = None) -> Period | None:
    """A date, ONGOING or UNKNOWN; None if the cell says nothing. Raises as `read_date` does."""
    plain = " ".join(text.lower().split())
    if _EMPTY.fullmatch(plain):
        return None
    if _ONGOING.fullmatch(plain):
        return ONGOING
    return UNKNOWN if _UNKNOWN.fullmatch(plain) else read_date(text, day_first)


def interval_from(start: Period | None, end: Period | None, kind: Kind) -> Interval:
    """An empty end after a start means that a state goes on, and that an event was a point."""
    if start is None or not start.dated:
        return Interval(UNKNOWN, end or UNKNOWN)
    return Interval(start, end or (start if kind is Kind.EVENT else ONGOING))


def cells_of(interval: Interval, kind: Kind) -> tuple[str, str]:
    """The plainest cells that mean `interval`."""
    start, end = interval
    opening = start.iso() if start.dated else ""
    if end.dated:
        return opening, end.iso()
    if interval == interval_from(start, None, kind):
        return opening, ""
    return opening, "present" if end == ONGOING else "unknown"
