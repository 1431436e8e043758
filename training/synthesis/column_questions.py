"""Turns the lines of `wordings/columns.txt`, which name columns by their headers, into lines of one table."""

import random
import re
from dataclasses import replace
from functools import cache

from app.parsing.fields import header_words
from training.synthesis.drafts import Unsuited, chosen
from training.synthesis.grids import some_header
from training.synthesis.lines import Fault, Line, read_line
from training.synthesis.plans import TablePlan
from training.synthesis.verbs import WORDINGS, lines_of, plural

_VARIABLE = re.compile(r"(?<=[{\[:=])[SABKNMDF](?=s?\]|[:} ]|$)")
_HEADER = re.compile(r"\[([A-Z]|@start|@end)(s?)\]")
_SYNONYM, _ABSENT = 0.3, 0.3


@cache
def _templates() -> list[str]:
    return lines_of(WORDINGS / "columns.txt")


def column_line(table: str, plan: TablePlan, headers: dict[str, str], rng: random.Random) -> Line:
    """`headers` lacks the columns that were dropped. A question about one of those has no reading."""
    template = chosen(rng.choice(_templates()), rng)
    keys = _cast(sorted(set(_VARIABLE.findall(template)), key="SKABNMDF".index), plan, headers, rng)
    text, _, label = template.rpartition("=>")
    if "tense=now" in label and not plan.has_spans:
        raise Unsuited

    def said(header: re.Match[str]) -> str:
        key = keys.get(header[1], header[1])
        options = plan.columns[key].headers if key in plan.columns else getattr(plan, key[1:])
        if not options:
            raise Unsuited
        written = headers[key] if key in headers and rng.random() > _SYNONYM else some_header(options, rng)
        words = " ".join(header_words(re.sub(r"\(.*\)", "", written)))
        words = plural(words) if header[2] and not words.endswith("s") else words
        return words if key in headers or key[0] == "@" else f"\0{words}\1"

    def named(part: str) -> str:
        return _VARIABLE.sub(lambda variable: keys[variable[0]], part)

    text = named(_HEADER.sub(said, text))
    try:
        line = read_line(f"{text}=>{named(label)}", {table: plan.kinds}, "columns.txt")
    except Fault:
        raise Unsuited from None  # the table has no such times
    return replace(line, text=line.text.replace("\0", "<").replace("\1", ">"), answerable="\0" not in text)


def _cast(
    variables: list[str], plan: TablePlan, headers: dict[str, str], rng: random.Random
) -> dict[str, str]:
    kinds = {"N": "number", "M": "number", "D": "time", "F": "flag"}
    keys, may_be_absent = {"S": plan.subject}, rng.random() < _ABSENT
    for variable in variables:
        options = [
            key
            for key, column in plan.columns.items()
            if column.kind == kinds.get(variable, "name")
            and key not in keys.values()
            and (key in headers or may_be_absent)
            and (variable != "K" or column.values)
        ]
        if variable != "S":
            if not options:
                raise Unsuited
            keys[variable] = rng.choice(options)
    return keys
