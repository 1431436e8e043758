"""Which column plays which part: from the user's flags, else from headers and cells."""

from dataclasses import dataclass, field

from app.errors import InputError
from app.embeddings.graph import Kind
from app.tables.identity import fold
from app.tables.importing.header import DATE_ROLES, Column
from app.tables.importing.options import Options

_ID_HEADERS = ("subject id", "relation id", "object id")
_NAME_PARTS = (
    ("first name", "given name", "forename", "firstname"),
    ("last name", "family name", "surname", "lastname"),
)


@dataclass
class Mapping:
    """Without a `relation` column the table is wide: each of `objects` is a relation named by its header."""

    roles: dict[str, Column] = field(default_factory=dict)
    objects: list[Column] = field(default_factory=list)
    unused: list[Column] = field(default_factory=list)

    def take(self, role: str, column: Column) -> None:
        if role == "object":
            self.objects.append(column)
        else:
            self.roles[role] = column
        self.unused = [other for other in self.unused if other is not column]

    def lines(self) -> list[str]:
        wide = "relation" not in self.roles
        parts = [(column, role) for role, column in self.roles.items()]
        parts += [
            (column, "object of the relation of that name" if wide else "object") for column in self.objects
        ]
        parts += [(column, "not used") for column in self.unused]
        return [f"  {column}: {role}" for column, role in sorted(parts, key=lambda part: part[0].number)]


def map_columns(columns: list[Column], options: Options) -> Mapping:
    mapping = Mapping(unused=list(columns))
    if options.date and (options.start or options.end):
        raise InputError("Give either --date, or --start and --end.")
    for role in ("subject", "relation", *DATE_ROLES):
        if name := getattr(options, role):
            mapping.take(role, _named(name, columns))
    for name in options.objects:
        mapping.take("object", _named(name, columns))
    dates = [column for column in mapping.unused if column.holds_dates]
    _map_dates(mapping, dates, columns)
    for column in mapping.unused:
        if column.words in _ID_HEADERS and any(other.words == column.words.split()[0] for other in columns):
            mapping.take(column.words, column)
        elif column.words == "kind" and column.sample and {*map(fold, column.sample)} <= {*Kind}:
            mapping.take("kind", column)
    _map_names(mapping, [column for column in mapping.unused if column not in dates], columns)
    return mapping


def _map_dates(mapping: Mapping, dates: list[Column], columns: list[Column]) -> None:
    if "date" in mapping.roles:
        return
    for role in ("start", "end"):
        named = [column for column in dates if column.role == role]
        if role not in mapping.roles and named:
            mapping.take(role, _only(named, role, columns))
    rest = [column for column in dates if column in mapping.unused and column.role not in ("start", "end")]
    start, end = mapping.roles.get("start"), mapping.roles.get("end")
    if start and not end:
        later = [column for column in rest if column.number > start.number and not _is_birth(column)]
        if later:
            mapping.take("end", _only(later, "end", columns))
    elif end and not start and rest:
        mapping.take(
            "start", _only([column for column in rest if not _is_birth(column)] or rest, "start", columns)
        )
    elif not start and not end:
        _map_unnamed_dates(mapping, rest, columns)


def _map_unnamed_dates(mapping: Mapping, dates: list[Column], columns: list[Column]) -> None:
    calendar_parts = [column for column in dates if column.words in ("year", "month", "day")]
    if len(dates) == 1:
        mapping.take("date", dates[0])
    elif len(dates) == 2 and not calendar_parts and not any(map(_is_birth, dates)):
        mapping.take("start", dates[0])
        mapping.take("end", dates[1])
    elif dates:
        raise _ask("It is not clear which dates are the facts'", "--start and --end, or --date", columns)
    else:
        raise _ask("No column holds dates", "--start and --end, or --date", columns)
    if "date" in mapping.roles and dates[0].words == "year":
        for column in mapping.unused:
            if column.words in ("month", "day") and any(other.words == "month" for other in columns):
                mapping.take(column.words, column)


def _map_names(mapping: Mapping, free: list[Column], columns: list[Column]) -> None:
    def unclaimed() -> list[Column]:
        left = [column for column in free if column in mapping.unused and column.sample]
        return [c for c in left if c.role != "remark" and not c.holds_numbers]

    def claim(role: str, candidates: list[Column]) -> None:
        if role not in mapping.roles and candidates:
            mapping.take(role, candidates[0])

    named = len(free) + len(mapping.objects) + ("subject" in mapping.roles)
    claim("relation", [column for column in free if column.role == "relation" and named >= 3])
    if named >= 3 and any(column.role == "object" for column in unclaimed()):
        # Elsewhere a property is a house, and a type is one more thing to know about the subject.
        claim("relation", [column for column in free if column.words in ("property", "type", "label")])
    claim(
        "subject", [column for column in free if column.role == "subject" and _is_plain_subject(column, free)]
    )
    names = unclaimed()
    if len(names) == 3 and not mapping.objects and _reads_as_triple(names, mapping):
        claim("relation", [names[1]])
    halves = [next((column for column in names if column.words in half), None) for half in _NAME_PARTS]
    if halves[0] and halves[1] and "subject" not in mapping.roles:
        mapping.take("subject", halves[0])
        mapping.take("surname", halves[1])
    if "relation" not in mapping.roles:
        claim("subject", [column for column in free if column.role == "name" and column in mapping.unused])
    claim("subject", [column for column in unclaimed() if column.role != "object"])
    if "subject" not in mapping.roles:
        raise _ask("No column holds the subjects", "--subject", columns)
    if "relation" in mapping.roles and not mapping.objects:
        objects = [column for column in free if column.role == "object" and column in mapping.unused]
        mapping.take("object", _only(objects or unclaimed(), "object", columns))
    elif not mapping.objects:
        for column in unclaimed():
            mapping.take("object", column)
    if "relation" in mapping.roles and len(mapping.objects) > 1:
        raise InputError("A table with a relation column takes one --object.")
    if "relation" not in mapping.roles and not all(
        c.header for c in mapping.objects or [mapping.roles["subject"]]
    ):
        raise _ask(
            "A column without a header cannot name a relation", "--subject, --relation and --object", columns
        )


def _is_plain_subject(column: Column, free: list[Column]) -> bool:
    """In "Teacher, Subject, From, To" the subject is maths."""
    return column is free[0] or any(other.role in ("relation", "object") for other in free)


def _reads_as_triple(names: list[Column], mapping: Mapping) -> bool:
    """Three columns are subject, relation and object if the middle one holds phrases ("works at")."""
    if mapping.roles.keys() & {"subject", "relation"}:
        return False
    lower = [sum(cell[0].islower() for cell in column.sample) / len(column.sample) for column in names]
    phrases = sum(" " in cell or "_" in cell or cell.endswith("ed") for cell in names[1].sample)
    verbs = lower[1] > 0.5 and max(lower[0], lower[2]) < 0.5 and phrases > len(names[1].sample) / 2
    return not names[1].header or (
        verbs and names[1].words not in ("role", "title", "job", "job title", "position")
    )


def _is_birth(column: Column) -> bool:
    return bool({"born", "birth", "dob", "birthday", "birthdate"} & {*column.words.split()})


def _only(candidates: list[Column], role: str, columns: list[Column]) -> Column:
    if len(candidates) == 1:
        return candidates[0]
    choice = " or ".join(map(str, candidates))
    raise _ask(
        f"The {role} could be {choice}" if choice else f"No column holds the {role}", f"--{role}", columns
    )


def _named(name: str, columns: list[Column]) -> Column:
    found = [column for column in columns if fold(column.header) == fold(name)]
    found = found or [column for column in columns if str(column.number) == name]
    if len(found) != 1:
        raise _ask(
            f"{'Several columns are' if found else 'No column is'} called {name!r}", "a number", columns
        )
    return found[0]


def _ask(problem: str, flags: str, columns: list[Column]) -> InputError:
    listed = ", ".join(f"{column.number} {column.header[:40]!r}" for column in columns[:30])
    return InputError(f"{problem}. Say which with {flags}. The columns are: {listed}.")
