"""Facts as files: names and layout in JSON, and every array in one file that is memory-mapped."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from app.tables.facts import Facts
from app.tables.table import Column, Kind, Longs, Table, Type

LAYOUT, ARRAYS = "facts.json", "arrays.bin"
_ALIGNMENT = 8

Keep = Callable[[np.ndarray], Any]  # stores an array, and gives what stands for it in the layout


class Spellings(Sequence[str]):
    """Texts that stay on disk until one is asked for: a column of numbers may have millions."""

    def __init__(self, utf8: np.ndarray, bounds: Longs) -> None:
        self.utf8, self.bounds = utf8, bounds
        self._bytes = utf8.data

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Spellings":
        if isinstance(texts, cls):
            return texts
        encoded = [text.encode() for text in texts]
        bounds = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), bounds)

    def followed_by(self, texts: Sequence[str]) -> "Spellings":
        more = Spellings.of(texts)
        bounds = np.concatenate([self.bounds, more.bounds[1:] + len(self.utf8)])
        return Spellings(np.concatenate([self.utf8, more.utf8]), bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[number] for number in range(len(self))[place]]
        place = range(len(self))[place] if place < 0 else place
        return str(self._bytes[self.bounds.item(place) : self.bounds.item(place + 1)], "utf-8")

    def __iter__(self) -> Iterator[str]:
        utf8 = self.utf8.tobytes()
        return (utf8[low:high].decode() for low, high in pairwise(self.bounds.tolist()))


def save_facts(facts: Facts, folder: Path) -> None:
    with (folder / ARRAYS).open("wb") as file:

        def keep(array: np.ndarray) -> dict[str, Any]:
            file.write(bytes(-file.tell() % _ALIGNMENT))
            place = {"offset": file.tell(), "dtype": array.dtype.str, "shape": array.shape}
            file.write(np.ascontiguousarray(array).data)
            return place

        layout = {"version": facts.version, **_layout(facts, keep)}
    (folder / LAYOUT).write_bytes(orjson.dumps(layout, option=orjson.OPT_SERIALIZE_NUMPY))


def load_facts(folder: Path) -> Facts:
    layout = orjson.loads((folder / LAYOUT).read_bytes())
    mapped = np.asarray(np.memmap(folder / ARRAYS, mode="r"))  # slicing np.memmap costs several times more

    def array(place: dict[str, Any]) -> Any:
        return np.ndarray(buffer=mapped, **place)

    def restored(stored: dict[str, Any], **more: Any) -> dict[str, Any]:
        arrays = {name: array(place) for name, place in stored.items() if isinstance(place, dict)}
        return {**stored, **arrays, "synonyms": tuple(stored["synonyms"]), **more}

    def column(stored: dict[str, Any]) -> Column:
        spellings = Spellings(*map(array, stored["spellings"])) if stored["spellings"] else ()
        return Column(**restored(stored, type=Type(stored["type"]), spellings=spellings))

    def table(stored: dict[str, Any]) -> Table:
        columns, removed = [*map(column, stored["columns"])], frozenset(stored["removed"])
        return Table(**restored(stored, kind=Kind(stored["kind"]), columns=columns, removed=removed))

    return Facts(
        version=layout["version"],
        entity_ids=layout["entity_ids"],
        labels=layout["labels"] or layout["entity_ids"],
        aliases=[(entity, alias) for entity, alias in layout["aliases"]],
        tables=[*map(table, layout["tables"])],
        offsets=array(layout["offsets"]),
        index=array(layout["index"]),
        members={entity: tuple(members) for entity, members in layout["members"]},
        zone=layout["zone"],
    )


def facts_digest(facts: Facts) -> str:
    """The same for the same rows in any order, which is what training depends on."""
    keys = np.concatenate([np.empty(0, np.uint64), *(table.keys for table in facts.tables)])
    return blake2b(np.sort(keys).data, digest_size=12).hexdigest()


def _layout(facts: Facts, keep: Keep) -> dict[str, Any]:
    def stored(part: Table | Column) -> dict[str, Any]:
        values = ((field.name, getattr(part, field.name)) for field in fields(part))
        return {name: keep(value) if isinstance(value, np.ndarray) else value for name, value in values}

    def spellings(column: Column) -> list[Any]:
        texts = Spellings.of(column.spellings)
        return [keep(texts.utf8), keep(texts.bounds)] if texts else []

    def table(table: Table) -> dict[str, Any]:
        columns = [stored(column) | {"spellings": spellings(column)} for column in table.columns]
        return stored(table) | {"columns": columns, "removed": sorted(table.removed)}

    return {
        "entity_ids": facts.entity_ids,
        "labels": None if facts.labels == facts.entity_ids else facts.labels,
        "aliases": facts.aliases,
        "tables": [*map(table, facts.tables)],
        "index": keep(facts.index),
        "offsets": keep(facts.offsets),
        "members": sorted(facts.members.items()),
        "zone": facts.zone,
    }
