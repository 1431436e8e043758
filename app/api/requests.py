"""What clients send. Unknown fields are refused: a misspelt `as_of` must not pass for today."""

from contextlib import suppress
from datetime import date
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from app.answering.query import FixedMention, Query
from app.api.fact_models import Closed, Name

MAX_ANSWERS = 10_000
MAX_MENTIONS = 32

# Left to itself, pydantic takes "0" for a Unix time.
Day = Annotated[date, BeforeValidator(lambda text: date.fromisoformat(str(text)))]


class Choice(Closed):
    """Says which entity one mention means."""

    text: Name
    id: Name


class Options(Closed):
    question: str
    mode: Literal["auto", "embedding"] = Field(
        default="auto", description="`embedding` asks the trained model alone, not the facts."
    )
    as_of: Day | None = Field(default=None, description='The day that "now" means; today by default.')
    limit: int = Field(default=100, ge=1, le=MAX_ANSWERS, description="The most answers to return.")

    def mentions(self) -> list[str | Choice]:
        raise NotImplementedError

    def query(self, *, explain: bool = False) -> Query:
        fixed = (
            FixedMention(m) if isinstance(m, str) else FixedMention(m.id, m.text) for m in self.mentions()
        )
        as_of = (self.as_of or date.today()).toordinal()
        return Query(self.question, as_of, self.mode, tuple(fixed), self.limit, explain)


class AskBody(Options):
    entities: list[Name | Choice] | None = Field(
        default=None,
        max_length=MAX_MENTIONS,
        description="The ids of all entities mentioned, in order; or items that each fix one mention.",
    )

    def mentions(self) -> list[str | Choice]:
        return self.entities or []


_CHOICES: TypeAdapter[Choice | list[Name | Choice]] = TypeAdapter(
    Choice | Annotated[list[Name | Choice], Field(max_length=MAX_MENTIONS)]
)


class AskParameters(Options):
    entities: list[str] = Field(
        default=[],
        max_length=MAX_MENTIONS,
        description='Repeat it for each entity: an id, or `{"text": …, "id": …}`. One JSON list will do too.',
    )

    def mentions(self) -> list[str | Choice]:
        mentions: list[str | Choice] = []
        for text in self.entities:
            given: str | Choice | list[str | Choice] = text
            with suppress(ValidationError):
                given = _CHOICES.validate_json(text)
            mentions += given if isinstance(given, list) else [given]
        return mentions
