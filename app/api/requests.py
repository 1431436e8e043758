"""What the routes that ask take."""

from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field, PlainValidator, TypeAdapter, ValidationError

from app.algebra import Program
from app.answering.query import MIN_CONFIDENCE, FixedMention, Moment, Query, now, read_moment
from app.api.fact_models import Closed, Name

MAX_ANSWERS = 10_000
MAX_MENTIONS = 32

# Left to itself, pydantic takes "0" for a Unix time.
AsOf = Annotated[Moment, PlainValidator(lambda text: read_moment(str(text)), json_schema_input_type=Moment)]


class Choice(Closed):
    """Says which entity one mention means."""

    text: Name
    id: Name


def _fixed(mention: str | Choice) -> FixedMention:
    return FixedMention(mention) if isinstance(mention, str) else FixedMention(mention.id, mention.text)


class Answering(Closed):
    as_of: AsOf | None = Field(default=None, description='The day, or the time, that "now" means.')
    limit: int = Field(default=100, ge=1, le=MAX_ANSWERS, description="The most answers to return.")

    def moment(self) -> Moment:
        return self.as_of or now()


class ProgramBody(Answering):
    program: Program


class Asking(Answering):
    question: str
    mode: Literal["auto", "embedding"] = Field(
        default="auto", description="`embedding` asks the trained model alone, not the facts."
    )
    min_confidence: float = Field(
        default=MIN_CONFIDENCE, ge=0, le=1, description="Below it there is no answer. 0 gives the likeliest."
    )

    def mentions(self) -> list[str | Choice]:
        raise NotImplementedError

    def query(self, *, explain: bool = False) -> Query:
        fixed = tuple(map(_fixed, self.mentions()))
        return Query(self.question, self.moment(), self.mode, fixed, self.limit, explain, self.min_confidence)


class AskBody(Asking):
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


class AskParameters(Asking):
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
