"""What a domain says of its tables and their columns."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from training.synthesis.verbs import WORDINGS


class ColumnPlan(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    headers: list[str] = Field(min_length=1)
    pool: str | None = None
    values: list[str] | None = Field(None, min_length=1)
    id: str | None = Field(None, pattern="#")
    number: tuple[float, float] | None = None
    unit: str = ""
    decimals: int = 0
    flag: bool = False
    date: Literal["before", "after", "birth", "season", "year"] | None = None
    of: str | None = None
    unique: bool = False
    stock: str = ""  # columns of one pool but of different stocks have different names
    blank: float = Field(0, ge=0, lt=1)

    @model_validator(mode="after")
    def _holds_one_thing(self) -> Self:
        if sum(map(bool, [self.pool, self.values, self.id, self.number, self.flag, self.date])) != 1:
            raise ValueError("a column has one of pool, values, id, number, flag and date")
        if self.pool and not (WORDINGS / "names" / f"{self.pool}.txt").exists():
            raise ValueError(f"there is no names/{self.pool}.txt")
        return self

    @property
    def wordings(self) -> dict[str, list[str]]:
        """Of each of its `values`, itself first."""
        return {text.split("|")[0]: text.split("|") for text in self.values or ()}

    @property
    def kind(self) -> str:
        return "number" if self.number else "flag" if self.flag else "time" if self.date else "name"


class TablePlan(BaseModel):
    model_config = ConfigDict(extra="forbid")

    names: list[str] = Field(min_length=1)
    shape: Literal["spells", "succession", "changes", "events", "list"]
    subject: str
    columns: dict[str, ColumnPlan]
    start: list[str] = []
    end: list[str] = []
    date: list[str] = []
    precision: Literal["year", "month", "day", "minute"] = "day"
    future: bool = False
    inverse: list[str] | None = None  # of a relation in a graph: its names when its ends are turned round

    @model_validator(mode="after")
    def _fits_its_shape(self) -> Self:
        needed = {"changes": 1, "events": 1, "list": 0}.get(self.shape, 2)
        if sum(map(bool, [self.start, self.end, self.date])) != needed or bool(self.end) != (needed == 2):
            headers = ["no start, end or date", "a `start` or a `date`", "a `start` and an `end`"][needed]
            raise ValueError(f"the shape `{self.shape}` has {headers}")
        if self.subject not in self.columns:
            raise ValueError(f"the subject `{self.subject}` is not a column")
        for key in self.columns:
            chain = [key]
            while owner := self.columns[chain[-1]].of:
                if owner in chain or owner not in self.columns:
                    raise ValueError(f"`of` in `{key}` must lead to another column, without a circle")
                chain.append(owner)
        return self

    @property
    def has_spans(self) -> bool:
        return self.shape in ("spells", "succession", "changes")

    @property
    def kinds(self) -> dict[str, str]:
        kinds = {key: column.kind for key, column in self.columns.items()} | {"@row": "place"}
        if self.has_spans:
            kinds |= {"@start": "time", "@end": "time", "@length": "number"}
        return kinds if self.shape == "list" else kinds | {"@time": "time"}
