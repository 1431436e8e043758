"""What the network gives for one question, and where each part's score is in it."""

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
    clear: Floats  # (1, 1 + words): that the whole question, and each word, can be read


class Scores(NamedTuple):
    tables: Floats  # (clauses, tables)
    of: dict[int, TableScores]  # for the likeliest tables


def link_row(option: int, clause: str) -> int:
    return option * len(TABLE_SLOTS) + CLAUSE_PLACES[clause]


def likeliest_tables(tables: Floats, most: int, reach: float) -> list[int]:
    """Those that may be asked about, then any others that may hold an anchor or a filter."""
    found: list[int] = []
    for clause, scores in enumerate(tables):
        best = (-scores).argsort(kind="stable")[: 1 if clause else most].tolist()
        found += [table for table in best if scores[table] > scores[best[0]] - reach and table not in found]
    return found
