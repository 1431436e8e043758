"""Reads questions with their answers: JSON Lines, JSON, or the official CronQuestions pickles."""

import gzip
import io
import json
import pickle
import re
import zlib
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from app.errors import InputError

_ENTITY_SLOT = re.compile(r"\{(\w*(?:head|tail)\d?)\}")


class LabelledQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    text: str = Field(validation_alias=AliasChoices("question", "text"))
    answers: list[str]
    type: str = Field(default="", validation_alias=AliasChoices("type", "qtype"))
    answer_type: str = ""
    entity_ids: list[str] = []  # in order of mention; empty if the file does not give them
    template: str = ""
    year: int | None = None  # what fills the template's {time}
    as_of: str | None = None  # an ISO date
    status: str | None = None  # the status that the reply must have
    or_answers: list[str] | None = None  # a second right answer

    @model_validator(mode="before")
    @classmethod
    def _from_cronquestions(cls, row: Any) -> Any:
        if not isinstance(row, dict) or not isinstance(row.get("annotation"), dict):
            return row
        slots = row["annotation"]
        # The first release leaves {tail2} out of the annotation, but lists it among the entities.
        spare = min((e for e in row.get("entities", ()) if e not in slots.values()), default=None)
        mentioned = [slots.get(slot, spare) for slot in _ENTITY_SLOT.findall(row.get("template", ""))]
        row = row | {"entity_ids": [entity for entity in mentioned if entity], "year": slots.get("time")}
        if row.get("paraphrases"):  # in the pickles, `question` has ids in place of names
            row["question"] = row["paraphrases"][0]
        if isinstance(row.get("answers"), set):
            row["answers"] = sorted(row["answers"])
        return row


class _DataUnpickler(pickle.Unpickler):
    """A pickle runs code by naming it, so the only name let through is `set`."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("builtins", "set"):
            return set
        raise pickle.UnpicklingError(f"it refers to {module}.{name}, and only plain data is read")


def read_questions(path: Path) -> list[LabelledQuestion]:
    rows = _read_rows(path)
    if not isinstance(rows, list) or not rows:
        raise InputError(f"{path} holds no list of questions.")
    return [_question(row, f"{path}, question {number}") for number, row in enumerate(rows, 1)]


def _question(row: Any, place: str) -> LabelledQuestion:
    try:
        return LabelledQuestion.model_validate(row)
    except ValidationError as error:
        faults = (": ".join([*map(str, fault["loc"]), fault["msg"]]) for fault in error.errors())
        raise InputError(f"{place}: {'; '.join(faults)}.") from error
    except (TypeError, KeyError) as error:
        raise InputError(f"{place} has an annotation but not the CronQuestions layout: {error}.") from error


def _read_rows(path: Path) -> Any:
    name = path.name.lower()
    parse = _PARSERS.get(Path(name.removesuffix(".gz")).suffix)
    if parse is None:
        raise InputError(f"{path}: questions must be in a {', '.join(_PARSERS)} file, gzipped or not.")
    try:
        data = path.read_bytes()
        return parse(gzip.decompress(data) if name.endswith(".gz") else data)
    except (OSError, EOFError, ValueError, RecursionError, zlib.error) as error:
        raise InputError(f"Cannot read questions from {path}: {error}.") from error


def _parse_lines(data: bytes) -> list[Any]:
    rows = []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            if line.strip():
                rows.append(json.loads(line))
        except json.JSONDecodeError as error:
            raise ValueError(f"line {number} is not JSON ({error.msg})") from error
    return rows


def _parse_pickle(data: bytes) -> Any:
    try:
        return _DataUnpickler(io.BytesIO(data)).load()
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise ValueError(error) from error


_PARSERS: dict[str, Any] = {
    ".jsonl": _parse_lines,
    ".json": json.loads,
    ".pickle": _parse_pickle,
    ".pkl": _parse_pickle,
}
