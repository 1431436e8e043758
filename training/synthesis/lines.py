"""One line of a domain's questions: its wording, its slots and its label."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from app.parsing.choices import CHOICES, DATE_ROLES, FIELD_SLOTS, NAME_ROLES, NUMBER_ROLES

# For each table, what each of its fields holds: name, number, time, flag or place.
Schema = dict[str, dict[str, str]]

SLOT = re.compile(r"\{([^{}]*)\}")
COUNTING_ROLES = ("nth", "anchor_nth", "limit", "times=", "times>", "times>=")
ANCHOR_ROLES = ("anchor", "anchor=", "anchor_in")
FILTER_ROLES = ("filter", "filter_in")
OPERAND_ASKS = ("gap", "difference", "count_difference", "exceeds")
OF_SPANS = ("times", "duration", "vacant", "time_vacant")
_FIELDLESS_ASKS = (*OF_SPANS, "count", "any", "none", "run", "count_difference")
_ROLES = {"name": NAME_ROLES, "number": NUMBER_ROLES, "time": DATE_ROLES}
_FIELD_OF = {"ask": "answer", "pick": "key", "state": "state", "deadline": "due"}
_TIMES, _NUMBERS = ("time",), ("number",)
_NEEDS = {
    **dict.fromkeys(["ask=sum", "ask=mean", "ask=median", "pick=largest", "pick=smallest"], _NUMBERS),
    **dict.fromkeys(
        ["ask=elapsed", "ask=between", "ask=gap", "pick=first", "pick=last", "deadline=passed"], _TIMES
    ),
    **dict.fromkeys(["state=true", "state=false"], ("flag",)),
    **dict.fromkeys(["ask=spread", "ask=difference", "deadline=missed", "deadline=met"], _NUMBERS + _TIMES),
}


class Fault(ValueError):
    """A wording breaks the format."""


class Slot(NamedTuple):
    table: str
    field: str | None
    role: str
    bare: bool = False  # a date without its preposition
    value: str | None = None  # where the wording suits only this one
    wordings: tuple[str, ...] = ()  # of that value

    def fits(self, cell: object) -> bool:
        """`*Regatta` stands for every value that has that word."""
        if self.value and self.value[0] == "*":
            return bool(re.search(rf"\b{re.escape(self.value[1:])}\b", str(cell), re.IGNORECASE))
        return cell == self.value


@dataclass(frozen=True)
class Line:
    text: str
    source: str
    table: str
    slots: dict[str, Slot]  # by what stands between the braces
    choices: dict[str, str]
    fields: dict[str, tuple[str, str]]  # by slot: the table and the field
    answerable: bool = True


def read_line(line: str, schema: Schema, source: str) -> Line:
    text, arrow, label = (part.strip() for part in line.rpartition("=>"))
    if not arrow or not text or not label:
        raise Fault("a line is `question => label`")
    plain = SLOT.sub("", text)
    depths = [plain[:at].count("(") - plain[:at].count(")") for at in range(len(plain) + 1)]
    if min(depths) < 0 or depths[-1] or "{" in plain or "}" in plain:
        raise Fault("the brackets do not pair up")
    if any(set(written) & set("(|)") for written in SLOT.findall(text)):
        raise Fault("within braces, wordings are parted by `/`")
    if any(letter == "|" and not depth for letter, depth in zip(plain, depths, strict=False)):
        raise Fault("a bar stands outside round brackets")
    words = label.split()
    answerable = "none" not in words
    if stray := [word for word in words if "=" not in word and word != "none"]:
        raise Fault(f"`{stray[0]}` is not `name=value`")
    pairs = dict(word.split("=", 1) for word in words if word != "none")
    table = pairs.pop("table", next(iter(schema)))
    if table not in schema:
        raise Fault(f"no table `{table}`; there are {', '.join(schema)}")
    slots = {written: _slot(written, table, schema) for written in SLOT.findall(text)}
    mains = [
        slot for slot in slots.values() if slot.role not in (*ANCHOR_ROLES, *FILTER_ROLES) and slot.field
    ]
    if not answerable and mains:
        table = mains[0].table
    if stranger := next((slot for slot in mains if slot.table != table), None):
        raise Fault(
            f"`{stranger.table}.{stranger.field}` is of another table, so it must be an anchor or a filter"
        )
    if not answerable:
        return Line(text, source, table, slots, {}, {}, answerable=False)
    if "<" in plain:
        raise Fault("only a `none` line has words in <...>")
    choices, fields = _label(pairs, table, slots, schema)
    _check_fit(choices, fields, {slot.role for slot in slots.values()})
    return Line(text, source, table, slots, choices, fields)


def _field(written: str, table: str, schema: Schema) -> tuple[str, str]:
    other, _, name = written.rpartition(".")
    table = other or table
    if name not in schema.get(table, ()):
        raise Fault(f"no field `{written}`; `{table}` has {', '.join(schema.get(table, ['no definition']))}")
    return table, name


def _slot(written: str, table: str, schema: Schema) -> Slot:
    if written in COUNTING_ROLES or written == "moment":
        return Slot(table, None, written)
    field, value, wordings = [*written.split("~"), "", ""][:3]
    name, _, role = field.removesuffix("!").partition(":")
    table, name = _field(name, table, schema)
    kind = schema[table][name]
    if kind not in _ROLES:
        raise Fault(f"{{{written}}}: a {kind} is never mentioned; a flag is asked with `state=`")
    if role and role not in _ROLES[kind]:
        raise Fault(f"{{{written}}}: the roles of a {kind} are {' '.join(_ROLES[kind])}")
    said = tuple(filter(None, wordings.split("/")))
    return Slot(table, name, role or _ROLES[kind][0], field.endswith("!"), value or None, said)


def _label(
    pairs: dict[str, str], table: str, slots: dict[str, Slot], schema: Schema
) -> tuple[dict[str, str], dict[str, tuple[str, str]]]:
    choices, fields = {}, {}
    filtered = next((slot.table for slot in slots.values() if slot.role in FILTER_ROLES), table)
    for name, written in pairs.items():
        if name in FIELD_SLOTS and name not in CHOICES:
            fields[name] = _field(written, filtered if name == "via" else table, schema)
            continue
        value, _, field = written.partition(":")
        if value not in CHOICES.get(name, ()):
            raise Fault(f"no label `{name}={value}`")
        choices[name] = value
        takes_field = name in _FIELD_OF and value not in (*_FIELDLESS_ASKS, "top", "bottom")
        if takes_field != bool(field):
            raise Fault(f"`{name}={value}` takes {'a' if takes_field else 'no'} field")
        if field:
            fields[_FIELD_OF[name]] = owner, key = _field(field, table, schema)
            kinds = _NEEDS.get(f"{name}={value}")
            if kinds and schema[owner][key] not in kinds:
                raise Fault(f"`{name}={value}` needs a {' or a '.join(kinds)}, which `{field}` is not")
    if any(owner != table for slot, (owner, _) in fields.items() if slot != "via"):
        raise Fault(f"only `via` may name a field of a table other than `{table}`")
    if choices.get("ask") in OPERAND_ASKS:
        choices.setdefault("relation", "versus")
    return choices, fields


def _check_fit(choices: dict[str, str], fields: dict[str, tuple[str, str]], roles: set[str]) -> None:
    ask, relation = choices.get("ask"), choices.get("relation")
    faults = {
        "`ask=` is missing": ask is None,
        "an anchor's mention and `relation=` go together": bool(relation) != bool(roles & {*ANCHOR_ROLES}),
        "a filter's mention, `via=` and `join=` go together": (
            len({bool(roles & {*FILTER_ROLES}), "via" in fields, "join" in fields}) > 1
        ),
        f"`ask={ask}` needs `measure=`": (
            ask in ("most_total", "least_total", "between") and "measure" not in fields
        ),
        f"`relation={relation}` needs `beside=`": relation in ("same", "more", "less")
        and "beside" not in fields,
        "`deadline=missed` and `deadline=met` go with `actual=`": (
            (choices.get("deadline") in ("missed", "met")) != ("actual" in fields)
        ),
        "`deadline=passed` needs a further date": (
            choices.get("deadline") == "passed" and fields["due"][1].startswith("@")
        ),
        "`from` and `to` come as a pair": ("from" in roles) != ("to" in roles),
    }
    if fault := next((fault for fault, found in faults.items() if found), None):
        raise Fault(fault)
