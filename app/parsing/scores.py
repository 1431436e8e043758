"""What the network gives for one question, and where each part's score is in it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from app.language.lexicon import Floats
from app.parsing.choices import CHOICES, FIELD_ROWS, ROLES, TABLE_SLOTS

_PAIRS = [(name, value) for name, values in CHOICES.items() for value in values]
CHOICE_PLACES = {pair: place for place, pair in enumerate(_PAIRS)}
FIELD_ROW_PLACES = {row: place for place, row in enumerate(FIELD_ROWS)}
ROLE_PLACES = {role: place for place, role in enumerate(ROLES)}
CLAUSE_PLACES = {clause: place for place, clause in enumerate(TABLE_SLOTS)}
FIRST_OUTCOME = len(_PAIRS)

Inputs = dict[str, np.ndarray]  # of the network, by name, for one question


class TableScores(NamedTuple):
    """Log-probabilities, given that the question is about one table."""

    choices: Floats  # (1, choices + outcomes)
    fields: Floats  # (FIELD_ROWS, fields)
    roles: Floats  # (mentions, ROLES)
    links: Floats  # (options * clauses, fields)
    words: Floats  # (2, words): that each is in no mention that is used, and that it is in one
    needs: Floats  # (2, fields): that each serves no part of the program, and that it serves one
    clear: Floats  # (1, 1 + words): that the whole question, and each word, can be read


class Scores(NamedTuple):
    tables: Floats  # (clauses, tables)
    of: dict[int, TableScores]  # for the likeliest tables


def link_row(option: int, clause: str) -> int:
    return option * len(TABLE_SLOTS) + CLAUSE_PLACES[clause]


def likeliest_tables(scores: Floats, most: int, reach: float) -> list[int]:
    best = (-scores).argsort(kind="stable")[:most].tolist()
    return [table for table in best if scores[table] > scores[best[0]] - reach]


def padded(inputs: Sequence[Inputs]) -> Inputs:
    """As one batch."""
    batch = {}
    for name, first in inputs[0].items():
        arrays = [each[name] for each in inputs]
        if all(array.shape == first.shape for array in arrays):
            batch[name] = np.array(arrays)
            continue
        shape = map(max, zip(*(array.shape for array in arrays), strict=True))
        batch[name] = np.full((len(arrays), *shape), -1 if name == "offsets" else 0, first.dtype)
        for row, array in zip(batch[name], arrays, strict=True):
            row[tuple(map(slice, array.shape))] = array
    return batch


def unpadded(outputs: Iterable[Floats], inputs: Sequence[Inputs]) -> list[TableScores]:
    choices, fields, roles, links, words, needs, clear = outputs
    sizes = (each["field_word"].shape[:2] for each in inputs)
    return [
        TableScores(
            choices[n],
            fields[n, :, :f],
            roles[n],
            links[n, :, :f],
            words[n, :, :w],
            needs[n, :, :f],
            clear[n, :, : 1 + w],
        )
        for n, (f, w) in enumerate(sizes)
    ]
