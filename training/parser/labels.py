"""Turns a lesson's label into a sketch, through the mentions that the real linker found."""

from app.language.mentions import Sort
from app.parsing.choices import CHOICES, DATE_ROLES, FIELD_ROWS, FIELDLESS, NAME_ROLES
from app.parsing.scene import Scene
from app.parsing.scores import FIELD_ROW_PLACES
from app.parsing.sketch import IN_TIME, Choice, FieldChoice, Part, Sketch, Use, takes_unit
from training.lessons import Label, Said

_USUAL_FIELDS = {"when": "@time", "beside": "@row", "key": "@time"}
_SERVED_BY = {"answer": "ask", "measure": "ask", "key": "pick", "state": "state", "beside": "relation"}
_SERVED_BY |= {"due": "deadline", "actual": "deadline"}


class Unlinked(Exception):
    """The question lacks a mention, or the table a field, that the label needs."""


class UnlinkedName(Unlinked):
    def __init__(self, said: Said) -> None:
        self.place = said.start, said.end


def sketch_of(label: Label, scene: Scene) -> Sketch:
    table = scene.facts.table_numbers[label.table]
    profile = scene.catalogue.profiles[table]
    choices = {name: values[0] for name, values in CHOICES.items()} | label.choices
    uses = [_use(said, scene) for said in label.mentions]
    if len({use.mention for use in uses}) < len(uses):
        raise Unlinked("two mentions are one")
    others = {use.clause: use.table for use in uses}
    names = ["ask", "pick", "tense", "state", "deadline"]
    slots = dict.fromkeys(("answer", "measure", "key", "state", "due", "actual"), table)
    in_time = "anchor" in others and choices["relation"] in IN_TIME
    if "anchor" in others:
        anchored = scene.facts.tables[others["anchor"]]
        names += ["relation", "scope"]
        if anchored.has_spans:
            names.append("anchor_edge")
        if anchored.is_dated:
            names.append("occasion")
        slots["beside"] = table
        if others["anchor"] != table:
            choices["scope"] = "other"
    if "filter" in others:
        slots |= {"join": table, "via": others["filter"]}
    if in_time or choices["tense"] == "future":
        slots["when"] = table
    if profile.table.relation_id is not None:
        names.append("mutual")
    if in_time or choices["pick"] in ("first", "last"):
        names.append("convention")
    parts: list[Part] = [*uses, *(Choice(name, choices[name]) for name in names)]
    for slot, owner in slots.items():
        if (slot, serves := choices.get(_SERVED_BY.get(slot, ""), "")) in FIELD_ROWS:
            field = _field(label.fields.get(slot) or _USUAL_FIELDS.get(slot), owner, scene)
            if not scene.catalogue.profiles[owner].allowed[FIELD_ROW_PLACES[slot, serves], field]:
                raise Unlinked(f"{slot} for {serves} is of another type")
            parts.append(FieldChoice(slot, serves, field))
    answer = next((part for part in parts if isinstance(part, FieldChoice) and part.slot == "answer"), None)
    if takes_unit(choices["ask"], answer, profile):
        parts.append(Choice("unit", choices["unit"]))
    return Sketch(table, tuple(parts))


def _field(name: str | None, table: int, scene: Scene) -> int:
    names = [field.name for field in scene.catalogue.profiles[table].fields]
    if name in ("@start", "@end") and name not in names:
        name = "@time"
    if name not in names:
        raise Unlinked("no such field")
    return names.index(name)


def _use(said: Said, scene: Scene) -> Use:
    sort = Sort.NAME if said.role in NAME_ROLES else Sort.DATE if said.role in DATE_ROLES else Sort.NUMBER
    table = scene.facts.table_numbers[said.table]
    field = -1 if said.role in FIELDLESS else _field(said.field, table, scene)
    allowed = scene.links_allowed(table)
    fitting = []
    for place, (number, candidate) in enumerate(scene.options):
        start, end = scene.question.place(scene.mentions[number].span)
        overlap = (min(end, said.end) - max(start, said.start)) / (
            max(end, said.end) - min(start, said.start)
        )
        if (
            scene.mentions[number].sort is sort
            and overlap > (0.3 if sort is Sort.DATE else 0.2 if sort is Sort.NAME else 0)
            and (field < 0 or allowed[place, field])
        ):
            is_meant = said.entities.issubset(candidate.entities)
            if is_meant and (candidate.is_class or len(said.entities) < 2):
                fitting.append(
                    (
                        overlap,
                        candidate.is_class == (len(said.entities) > 1),
                        -len(candidate.entities),
                        -place,
                    )
                )
    if not fitting:
        raise UnlinkedName(said) if sort is Sort.NAME else Unlinked(f"no {sort.name.lower()}")
    option = -max(fitting)[-1]
    mention = scene.options[option].mention
    return Use(mention, said.role) if field < 0 else Use(mention, said.role, option, table, field)
