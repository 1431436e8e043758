"""Programs as JSON. The schema is drawn from the fields of every operator defined before this is imported."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import MISSING, fields
from functools import lru_cache, reduce
from operator import or_
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ForwardRef,
    Literal,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

import pydantic
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    RootModel,
)

from app.algebra.program import Amount, Operator, Question, Rows, Values
from app.tables.time import HOUR, MINUTE, Period

MOST_DEPTH, MOST_OPERATORS = 24, 100
_DATE = re.compile(
    r"(-?\d{4,7})(?:-(\d\d)(?:-(\d\d)(?:T([01]\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?)?)?)?", re.ASCII
)
_iso = lru_cache(4096)(Period.iso)


def to_json(program: Operator) -> dict[str, Any]:
    return {"op": program.op, **{name: _plain(value) for name, value in vars(program).items()}}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return _iso(value) if isinstance(value, Period) else [_plain(each) for each in value]
    return to_json(value) if hasattr(value, "op") else value


def _period(text: str) -> Period:
    ends = [_DATE.fullmatch(end) for end in text.split("/")]
    periods = []
    for end in ends:
        if end is None or len(ends) > 2 or abs(int(end[1])) > 10**6:
            raise ValueError(
                "must be like 2009, 2009-01, 2009-01-20 or 2009-01-20T12:00:00, or two joined by /"
            )
        year, month, day, hour, minute, second = (part and int(part) for part in end.groups())
        period = Period.of(year, month, day)  # type: ignore[arg-type]
        if hour is not None:
            instant = period.first + int(hour) * HOUR + int(minute or 0) * MINUTE + int(second or 0)
            period = Period(instant, instant)
        periods.append(period)
    if periods[0].first > periods[-1].last:
        raise ValueError("ends before it starts")
    return Period(periods[0].first, periods[-1].last)


def operators(sort: type = Operator) -> Iterator[type]:
    """Those that a program may hold: the classes with none below them."""
    each: type
    for each in sort.__subclasses__():
        yield from operators(each) if each.__subclasses__() else [each]


def _json_type(hint: Any, name: str) -> Any:
    if hint is Period:
        return Annotated[
            str, Field(description="An ISO 8601 date, time or interval"), AfterValidator(_period)
        ]
    if hint is int:
        return Annotated[int, Field(ge=0 if name == "times" else 1, le=10**9)]
    if hint is float:
        return Annotated[float, Field(ge=-1e18, le=1e18)]
    if get_origin(hint) is tuple:
        least, most = (1, 400) if name == "periods" else (0, 100_000)
        items = _json_type(get_args(hint)[0], name)
        return Annotated[list[items], Field(min_length=least, max_length=most), AfterValidator(tuple)]  # type: ignore[valid-type]
    if get_origin(hint) in (Union, UnionType):
        if set(get_args(hint)) == {Rows, Values}:
            return ForwardRef("RowsOrValuesNode")
        return Union[tuple(_json_type(each, name) for each in get_args(hint))]  # noqa: UP007
    return (
        ForwardRef(f"{hint.__name__}Node") if inspect.isclass(hint) and issubclass(hint, Operator) else hint
    )


def _model(operator: Any) -> type[BaseModel]:
    hints = get_type_hints(operator)
    members: dict[str, Any] = {"op": (Literal[operator.op], ...)}
    for field in fields(operator):
        members[field.name] = (
            _json_type(hints[field.name], field.name),
            ... if field.default is MISSING else field.default,
        )
    config = ConfigDict(extra="forbid", defer_build=True)
    return pydantic.create_model(
        operator.__name__, __config__=config, __doc__=inspect.getdoc(operator), **members
    )


def _one_of(name: str, *sorts: type) -> type[BaseModel]:
    choice = reduce(or_, (_MODELS[f"{each.__name__}Node"] for sort in sorts for each in operators(sort)))
    root: Any = (Annotated[choice, Field(discriminator="op")], ...)
    return pydantic.create_model(name, __base__=_Choice, root=root)


class _Choice(RootModel):
    model_config = ConfigDict(defer_build=True)


def _bounded(document: Any) -> Any:
    """Checked first, since validating and running both recurse."""
    if isinstance(document, Operator):
        document = to_json(document)
    level, count = [document], 0
    for _ in range(MOST_DEPTH + 1):
        level = [node for node in level if isinstance(node, dict)]
        if (count := count + len(level)) > MOST_OPERATORS:
            raise ValueError(f"a program may have at most {MOST_OPERATORS} operators")
        if not level:
            return document
        level = [value for node in level for value in node.values()]
    raise ValueError(f"a program may be at most {MOST_DEPTH} operators deep")


def _built(value: Any) -> Any:
    if isinstance(value, RootModel):
        return _built(value.root)
    if isinstance(value, BaseModel):
        members = {name: _built(member) for name, member in value}
        return _OPERATORS[members.pop("op")](**members)
    return value


_OPERATORS: dict[str, Any] = {each.op: each for each in operators()}  # type: ignore[attr-defined]
_MODELS = {f"{each.__name__}Node": _model(each) for each in _OPERATORS.values()}
for _sorts in ((Rows,), (Values,), (Amount,), (Rows, Values)):
    _name = "Or".join(sort.__name__ for sort in _sorts)
    _MODELS[f"{_name}Node"] = _one_of(_name, *_sorts)
_Document = _one_of("Program", Question)
_Document.model_rebuild(_types_namespace=_MODELS)

if TYPE_CHECKING:
    Program = Question
else:
    # Behind `Any`, since FastAPI would otherwise find each model and build the whole schema again for it.
    Program = Annotated[
        Any,
        GetPydanticSchema(lambda _, handler: handler.generate_schema(_Document)),
        BeforeValidator(_bounded),
        AfterValidator(_built),
        PlainSerializer(to_json),
    ]
