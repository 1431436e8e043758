"""Words that say what a table is about, since nearly all the names of a column have them."""

from collections import Counter

import numpy as np

from app.language.words import content_words, stem
from app.tables.facts import Facts
from app.tables.table import BLANK, Type

_SAMPLE, _FEWEST_NAMES, _MOST_OF_THEM = 100, 4, 0.9


def shared_stems(facts: Facts) -> set[str]:
    """As "World Cup" is. A single word is not enough, since it may be a family's name."""
    found: set[str] = set()
    for table in (table for table in facts.tables if table.relation_id is None):
        rows = table.rows[:: len(table.rows) // _SAMPLE + 1]
        for column in (column for column in table.columns if column.type is Type.NAME):
            names = [
                facts.labels[code][:80] for code in np.unique(column.cells[rows]).tolist() if code != BLANK
            ]
            counts = Counter(word for name in names for word in {*content_words(name)} if word.isalpha())
            shared = {stem(word) for word, count in counts.items() if count >= _MOST_OF_THEM * len(names)}
            if len(names) >= _FEWEST_NAMES and len(shared) > 1:
                found |= shared
    return found
