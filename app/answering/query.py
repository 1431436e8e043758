"""A question with its options, as the pipeline takes it."""

from typing import Literal, NamedTuple


class FixedMention(NamedTuple):
    """The entity `id` is meant by `text`; without `text`, by the next mention in the question."""

    id: str
    text: str | None = None


class Query(NamedTuple):
    question: str
    as_of: int  # a day number
    mode: Literal["auto", "embedding"] = "auto"
    entities: tuple[FixedMention, ...] = ()
    limit: int = 100
    explain: bool = False
