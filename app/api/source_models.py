"""What the routes for uploads take and give."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from app.api.fact_models import Closed, Name
from app.tables.table import Type

Names = Annotated[list[Name], Field(max_length=1000)]


class BuildOptions(Closed):
    """The flags of `tsqa build`. One that is left out stays as it was, and `null` goes back to guessing."""

    subject: Name | None = Field(default=None, description="A column, by header or by number from 1.")
    relation: Name | None = None
    objects: Names | None = None
    start: Name | None = None
    end: Name | None = None
    date: Name | None = None
    types: dict[Name, Type] | None = Field(default=None, max_length=1000, description="By column.")
    day_first: bool | None = None
    time_zone: Name | None = None
    events: Names | None = Field(default=None, description="Tables or relations whose rows are events.")
    states: Names | None = None
    header_row: int | None = Field(default=None, ge=0, le=10**7, description="0 if there is none.")
    sheet: Name | None = None
    encoding: str | None = Field(default=None, pattern=r"^[\w -]{1,40}$")


UPLOAD_BODY: dict[str, Any] = {
    "required": True,
    "content": {
        "multipart/form-data": {
            "schema": {
                "type": "object",
                "required": ["files"],
                "properties": {
                    "files": {"type": "array", "items": {"type": "string", "format": "binary"}},
                    "options": {
                        "type": "string",
                        "description": "The body of `PATCH /sources`.",
                        "example": "{}",
                    },
                },
            }
        }
    },
}


class SourceFile(BaseModel):
    name: str
    uploaded: bool = Field(description="Otherwise `tsqa build` read it where it lies on the server.")


class Finding(BaseModel):
    text: str
    details: list[str] = Field(description="The first lines under it.")
    more: int = Field(description="How many further lines there are.")


class Sources(BaseModel):
    files: list[SourceFile] = Field(description="Empty for the demo.")
    options: BuildOptions
    report: list[Finding] = Field(description="As `tsqa build` prints it.")
    trained: list[str] = Field(description="The trained parts, which a build of other rows drops.")


class Permissions(BaseModel):
    is_demo: bool
    edit_refusal: str | None = Field(description="Why this caller may change nothing; null if it may.")
    upload_refusal: str | None = Field(description="Why it may not upload; null if it may.")
    needs_secret: bool = Field(description="Whether the secret that `tsqa serve` printed would lift that.")
    max_upload_bytes: int
