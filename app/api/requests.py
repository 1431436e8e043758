"""What clients send. Unknown fields are refused: a misspelt `as_of` must not pass for today."""

from contextlib import suppress
from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from app.answering.query import FixedMention, Query
from app.embeddings.graph import Kind
from app.tables.identity import LONGEST_NAME

MAX_ANSWERS = 10_000
MAX_MENTIONS = 32


def _year_as_text(given: object) -> object:
    return str(given) if type(given) is int else given


Name = Annotated[str, Field(max_length=LONGEST_NAME)]
When = Annotated[Name | None, BeforeValidator(_year_as_text, json_schema_input_type=Name | int | None)]
# Left to itself, pydantic takes "0" for a Unix time.
Day = Annotated[date, BeforeValidator(lambda text: date.fromisoformat(str(text)))]


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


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


class FactBody(Closed):
    subject: Name
    relation: Name
    object: Name
    start: When = None
    end: When = Field(default=None, description="Left out, a state goes on and an event ends as it starts.")
    kind: Kind | None = Field(default=None, description="Of a new relation; inferred if left out.")


class Correction(Closed):
    """Only the fields that are given change."""

    subject: Name = Field(default_factory=str)
    relation: Name = Field(default_factory=str)
    object: Name = Field(default_factory=str)
    start: When = None
    end: When = None


class FactFilter(Closed):
    subject: Name | None = Field(default=None, examples=["Barack Obama"])
    relation: Name | None = None
    object: Name | None = None
    entity: Name | None = Field(default=None, description="On either side.")
    at: Name | None = Field(default=None, description="Only the facts that held during this date.")
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=100, ge=1, le=MAX_ANSWERS)
