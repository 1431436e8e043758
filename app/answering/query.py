"""A question with its options, as the pipeline takes it."""

from datetime import UTC, date, datetime
from typing import Literal, NamedTuple

from app.tables.clock import zone_named
from app.tables.time import DAY, second_of

MIN_CONFIDENCE = 0.7

Moment = date | datetime


class FixedMention(NamedTuple):
    """The entity `id` is meant by `text`; without `text`, by the mention that fits it best."""

    id: str
    text: str | None = None


class Query(NamedTuple):
    question: str
    as_of: Moment
    mode: Literal["auto", "embedding"] = "auto"
    entities: tuple[FixedMention, ...] = ()
    limit: int = 100
    explain: bool = False
    min_confidence: float = MIN_CONFIDENCE


def read_moment(text: str) -> Moment:
    """An ISO day, or a time on it. Raises ValueError."""
    try:
        moment = date.fromisoformat(text) if len(text) <= len("2010-01-01") else datetime.fromisoformat(text)
    except ValueError as error:
        raise ValueError("write a day like 2024-03-01, or a time like 2024-03-01T14:30") from error
    if isinstance(moment, datetime) and not 1 < moment.year < 9999:  # no zone can be taken off these
        raise ValueError(f"the year {moment.year} is out of range")
    return moment


def now() -> Moment:
    """To the minute, so that replies can be cached."""
    return datetime.now(UTC).replace(second=0, microsecond=0)


def second_in(zone: str | None, moment: Moment) -> int:
    """On the model's clock, or else the server's. A day is its last second."""
    if not isinstance(moment, datetime):
        return (moment.toordinal() + 1) * DAY - 1
    return second_of(moment.astimezone(zone_named(zone) if zone else None) if moment.tzinfo else moment)
