"""The words that operators' fields are filled with."""

import operator
from collections.abc import Callable
from typing import Any, Literal

# A field is a column's name, or one of these.
TIME, START, END, LENGTH, ROW = "@time", "@start", "@end", "@length", "@row"
OWN_TIME = frozenset({TIME, START, END})

Comparison = Literal["=", "!=", ">", "<", ">=", "<="]
Convention = Literal["tenures", "steps", "steps_with_anchor"]
Unit = Literal["year", "month", "week", "day", "hour", "minute"]
AnswerType = Literal["entity", "time", "count", "number", "duration", "boolean"]

COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
}
