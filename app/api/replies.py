"""What clients get back. These shape the schema only: replies are not run through them, and tests compare."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from app.algebra.fields import AnswerType
from app.api import examples
from app.api.fact_models import Fact

Role = Literal["answer", "anchor", "filter"]


def _shown_as(example: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [example]})


class Evidence(Fact):
    role: Role


class Answer(BaseModel):
    value: str = Field(description="A label; an ISO date, interval or duration; digits; `yes` or `no`.")
    id: str | None = Field(description="The entity's id.")
    score: float
    evidence: list[Evidence]


class Entity(BaseModel):
    model_config = _shown_as(examples.ENTITY)
    id: str
    label: str
    description: str


class Option(Entity):
    model_config = ConfigDict(json_schema_extra=None)
    text: str = Field(description="The mention. Send it back with `id`, as an item of `entities`.")


class Suggestion(BaseModel):
    reading: str
    program: dict[str, Any] = Field(description="`POST /query` runs it.")


class Reply(BaseModel):
    model_config = _shown_as(examples.REPLY)
    status: Literal["answered", "estimated", "no_fact", "ambiguous", "not_understood"]
    answer_type: AnswerType | None
    total: int = Field(description="How many answers there are, before `limit`.")
    confidence: float = Field(description="The probability that the answer is right.")
    reading: str | None = Field(description="The question as it was understood.")
    program: dict[str, Any] | None = Field(description="The reading, as `POST /query` takes it.")
    unit: str | None = Field(default=None, description="Of a number.")
    answers: list[Answer]
    message: str | None = Field(default=None, description="Why there is no answer, or what is uncertain.")
    options: list[Option] = Field(default=[], description="The entities that an ambiguous name fits.")
    suggestions: list[Suggestion] = Field(default=[], description="What a refused question may mean.")


class Results(BaseModel):
    results: list[Reply]


class Mention(BaseModel):
    text: str
    start: int
    end: int
    role: str = Field(description="Its part in the reading.")
    entity: Entity | None
    entities: int = Field(description="How many entities it stands for.")
    alternatives: list[Entity]


class Bar(Fact):
    role: Role | None


class Subgraph(BaseModel):
    hops: int
    entities: int
    facts: int
    cached: bool = Field(description="Whether the neighbourhood cache had it.")
    timeline: list[Bar] = Field(description="The evidence and the facts nearest to it.")


class Timestamp(BaseModel):
    value: str
    probability: float


class EstimatedTime(BaseModel):
    start: str | None
    end: str | None
    source: Literal["question", "facts", "embedding"]
    timestamps: list[Timestamp] = Field(description="The trained model's most likely times.")


class EntityCandidate(BaseModel):
    id: str
    label: str
    score: float


class TimeCandidate(BaseModel):
    value: str
    score: float


class Candidates(BaseModel):
    entities: list[EntityCandidate]
    timestamps: list[TimeCandidate]
    message: str | None = Field(default=None, description="Why there are none.")


class Explanation(Reply):
    model_config = _shown_as(examples.EXPLANATION)
    mentions: list[Mention]
    masked: str | None
    subgraph: Subgraph | None
    estimated_time: EstimatedTime | None
    candidates: Candidates
    timings_ms: dict[str, float]


class Entities(BaseModel):
    entities: list[Entity]


class Examples(BaseModel):
    model_config = _shown_as({"examples": [examples.QUESTION]})
    examples: list[str]


class Health(BaseModel):
    status: Literal["ok"]


class Readiness(BaseModel):
    status: Literal["ready"]
    device: str = Field(examples=["cpu"])
