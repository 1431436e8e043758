"""The ids of edited rows, kept beside an export, since a build would work out others from their cells."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.errors import InputError
from app.tables.facts import Facts
from app.tables.identity import fact_id, key_of_id
from app.tables.storage.files import facts_digest


def file_beside(export: Path) -> Path:
    return export.with_name(f"{export.name}.ids")


def encoded(kept: Mapping[int, int]) -> bytes:
    """`kept` has each row's key by the key that a build would give it."""
    return json.dumps({fact_id(key): fact_id(own) for key, own in kept.items()}, indent=0).encode()


def with_kept_ids(facts: Facts, sources: Iterable[Path]) -> Facts:
    kept = {key: own for source in sources for key, own in _read(file_beside(source.absolute())).items()}
    if not kept:
        return facts
    keys = np.concatenate([table.keys for table in facts.tables])
    new, places = keys.copy(), np.flatnonzero(np.isin(keys, np.array([*kept], np.uint64)))
    new[places] = np.array([kept[key] for key in keys[places].tolist()], np.uint64)
    # The row as it was before its correction may be in the sources too, and then keeps its id.
    while (clashing := _is_repeated(new) & (new != keys)).any():
        new[clashing] = keys[clashing]
    parts = np.split(new, np.cumsum([len(table.keys) for table in facts.tables]))
    facts = replace(facts, tables=[replace(t, keys=own) for t, own in zip(facts.tables, parts, strict=False)])
    return replace(facts, version=facts.version + facts_digest(facts)[:8])


def _is_repeated(keys: np.ndarray) -> np.ndarray:
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[places] > 1


def _read(path: Path) -> dict[int, int]:
    if not path.exists():
        return {}
    try:
        pairs = [(key_of_id(id), key_of_id(own)) for id, own in json.loads(path.read_bytes()).items()]
    except (OSError, ValueError, TypeError, AttributeError) as error:
        message = f"{path} cannot be read ({error}). Without it, corrected rows get new ids."
        raise InputError(message) from error
    return {key: own for key, own in pairs if key is not None and own is not None}
