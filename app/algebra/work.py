"""What one question may cost. A unit is a row that a plain condition looks at."""

from app.errors import Unanswerable

MOST_WORK = 100_000_000
# The units for one of each.
SORTED = 10  # a row that is sorted, or searched for among others
PAIR = 20  # two rows that are compared
ITEM = 20  # a different value
LENGTH_ITEM = 300  # a different length of time, which is worked out by the calendar
OCCASION = 1500  # a row of an anchor whose neighbours are found on their own


class TooMuchWork(Unanswerable):
    """The question would hold up others. The same question on the same tables always does, or never."""

    def __init__(self) -> None:
        super().__init__(
            f"This would take more than {MOST_WORK:,} units of work, which is the limit for one question. "
            "Narrow it with a name or a date."
        )
