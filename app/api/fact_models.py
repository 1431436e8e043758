"""What the routes for facts take and give. The replies shape the schema only, and tests compare."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError

from app.api.examples import STORED_FACT
from app.errors import InputError
from app.tables.identity import LONGEST_NAME
from app.tables.table import Kind, Type

MAX_LISTED = 10_000


def _year_as_text(given: object) -> object:
    return str(given) if type(given) is int else given


def _value_as_text(given: object) -> object:
    if type(given) is bool:
        return "yes" if given else "no"
    return str(given) if type(given) in (int, float) else given


Name = Annotated[str, Field(max_length=LONGEST_NAME)]
When = Annotated[Name | None, BeforeValidator(_year_as_text, json_schema_input_type=Name | int | None)]
Value = Annotated[
    str | None, BeforeValidator(_value_as_text, json_schema_input_type=str | float | bool | None)
]
Author = Annotated[Name | None, Field(description="Who made the edit, for `/history`. It is not verified.")]
_CELLS = TypeAdapter(dict[Name, Value])


class Closed(BaseModel):
    """Unknown fields are refused: a misspelt `as_of` must not pass for today."""

    model_config = ConfigDict(extra="forbid")


class FactBody(Closed):
    """A `subject`, `relation` and `object`; or the `cells` of a row."""

    subject: Name | None = None
    relation: Name | None = None
    object: Name | None = None
    start: When = None
    end: When = Field(default=None, description="Left out, a state goes on and an event ends as it starts.")
    kind: Kind | None = Field(default=None, description="Of a new relation; inferred if left out.")
    table: Name | None = Field(default=None, description="May be left out if only one has these columns.")
    cells: dict[Name, Value] | None = Field(default=None, description="By column; the rest are blank.")


class Correction(Closed):
    """Only the fields and cells that are given change."""

    subject: Name = Field(default_factory=str)
    relation: Name = Field(default_factory=str)
    object: Name = Field(default_factory=str)
    start: When = None
    end: When = None
    table: Name = Field(default_factory=str)
    cells: dict[Name, Value] = Field(default={}, description="By column. `null` blanks a cell.")
    author: Author = None


class Alias(Closed):
    name: Name = Field(description="An entity's id or label, or the name of a table or a column.")
    alias: Name


class Teaching(Alias):
    author: Author = None


class Aliases(BaseModel):
    aliases: list[Alias]


class FactFilter(Closed):
    subject: Name | None = Field(default=None, examples=["Barack Obama"])
    relation: Name | None = Field(default=None, description="A relation, or a column that must be filled.")
    object: Name | None = None
    entity: Name | None = Field(default=None, description="In any column.")
    at: Name | None = Field(default=None, description="Only the facts that held during this date.")
    table: Name | None = None
    cells: str | None = Field(default=None, description='As JSON: `{"Team": "Sales", "Manager": null}`.')
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=100, ge=1, le=MAX_LISTED)

    def filters(self) -> dict[str, Any]:
        try:
            return self.model_dump() | {"cells": _CELLS.validate_json(self.cells or "{}")}
        except ValidationError:
            message = 'cells: write a JSON object of columns and values, like {"Team": "Sales"}.'
            raise InputError(message) from None


class HistoryFilter(Closed):
    fact: Name | None = Field(default=None, description="A fact's id.")
    author: Name | None = None
    offset: int = Field(default=0, ge=0, lt=2**31)
    limit: int = Field(default=100, ge=1, le=MAX_LISTED)


class Fact(BaseModel):
    id: str = Field(description="Stays the same when the fact is corrected.")
    source_row: int | None = Field(description="Its row in the source; null if an edit added it.")
    subject: str
    relation: str = Field(description="Of a wide row, the header of the next name after its subject.")
    object: str
    start: str | None = Field(description="An ISO year, month, day or instant; null if unknown.")
    end: str | None = Field(description="Null if unknown or ongoing.")
    ongoing: bool
    table: str
    cells: dict[str, str | None] = Field(description="The whole row by column, as it was written.")


class StoredFact(Fact):
    model_config = ConfigDict(json_schema_extra={"examples": [STORED_FACT]})
    subject_id: str
    object_id: str


class FactPage(BaseModel):
    total: int
    facts: list[StoredFact]


class AddedFacts(BaseModel):
    added: int = Field(description="How many were not there already.")
    facts: list[StoredFact]


class RowState(BaseModel):
    table: str
    cells: dict[str, str] = Field(description="Those that are not blank.")
    start: str | None
    end: str | None


class Edit(BaseModel):
    number: int
    time: str = Field(description="ISO 8601, in UTC.")
    author: str | None
    action: Literal["add", "correct", "remove", "teach", "forget"]
    fact_id: str | None
    before: RowState | None
    after: RowState | None
    alias: Alias | None = Field(description="What was taught or forgotten.")
    undoes: int | None = Field(description="The edit that this one takes back.")
    undone_by: int | None


class History(BaseModel):
    total: int
    edits: list[Edit]


class ColumnSchema(BaseModel):
    name: str
    type: Type
    role: Literal["subject", "start", "end"] | None
    unit: str | None
    synonyms: list[str]
    examples: list[str]


class TableSchema(BaseModel):
    name: str
    rows: int
    kind: Kind
    dated: bool
    is_relation: bool = Field(description="Whether it is one relation of a file of triples.")
    is_change_log: bool = Field(description="Whether a row ends where the next one for its subject starts.")
    end_included: bool
    synonyms: list[str]
    columns: list[ColumnSchema]


class Schema(BaseModel):
    tables: list[TableSchema]
    time_zone: str | None
