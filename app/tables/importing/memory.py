"""A directory remembers the flags and aliases of its last build, so that a new export builds the same way."""

import shlex
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from app.tables.identity import fold
from app.tables.importing.aliases import Alias
from app.tables.importing.options import Options
from app.tables.table import Type

_PLURALS = {"objects": "object", "events": "event", "states": "state"}


def to_remember(options: Options, aliases: list[Alias]) -> dict[str, Any]:
    """The aliases themselves are kept too, in case their file goes."""
    return {"flags": _given(options), "aliases": aliases}


def recall(options: Options, remembered: Mapping[str, Any]) -> tuple[Options, str]:
    """`options` with what they leave unsaid filled in, and the flags that were."""
    given, old = _given(options), remembered.get("flags", {})
    replaced = set(given)
    if options.date:
        replaced |= {"start", "end"}
    if options.start or options.end:
        replaced.add("date")
    flags = {name: old[name] for name in asdict(options) if name in old and name not in replaced}
    restated = {*map(fold, options.events + options.states)}
    for name in ("events", "states"):
        flags[name] = [table for table in old.get(name, ()) if fold(table) not in restated]
    retyped = {*map(fold, options.types)}
    flags["types"] = {
        name: type_ for name, type_ in old.get("types", {}).items() if fold(name) not in retyped
    }
    shown = shlex.join(word for name, value in flags.items() for word in _words(name, value))
    for name in _PLURALS.keys() & flags.keys():
        flags[name] = (*flags[name], *getattr(options, name))
    flags["types"] = {name: Type(type_) for name, type_ in {**flags["types"], **options.types}.items()}
    if "aliases" in flags:
        flags["aliases"] = Path(flags["aliases"])
    return replace(options, **flags), shown


def _given(options: Options) -> dict[str, Any]:
    flags = {name: value for name, value in asdict(options).items() if value not in (None, (), {})}
    flags.pop("forget")
    return flags | ({"aliases": str(options.aliases.absolute())} if options.aliases else {})


def _words(name: str, value: Any) -> list[str]:
    if name == "day_first":
        return ["--day-first" if value else "--month-first"]
    if name == "types":
        return [word for column, type_ in value.items() for word in ("--type", f"{column}={type_}")]
    flag = f"--{_PLURALS.get(name, name).replace('_', '-')}"
    return [word for one in (value if name in _PLURALS else [value]) for word in (flag, str(one))]
