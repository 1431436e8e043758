"""One number for each name of all the tables, whatever the order of their rows."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from app.errors import InputError
from app.tables.identity import fold, tidy
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.grid import Cells
from app.tables.table import BLANK, Ints


def usual_spellings(uses: Mapping[str, int]) -> dict[str, str]:
    """The commonest spelling of each folded name."""
    counts: Counter[str] = Counter()
    for text, count in uses.items():
        counts[tidy(text)] += count
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name.isupper(), name.islower(), name)):
        usual.setdefault(fold(name), name)
    return usual


class Entities:
    """An entity's id is the one that its source gives, or else its name."""

    def __init__(self, columns: list[DraftColumn], known: Mapping[str, str]) -> None:
        given = dict(known)
        uses: Counter[str] = Counter()
        for column in columns:
            plain = column.cells
            if column.ids:
                _add_labels(given, column)
                plain = plain.take(~column.ids.filled)
            for text, count in zip(plain.spellings, plain.counts, strict=True):
                uses[text] += count
                if text in column.lists:
                    uses.update(column.lists[text])
        usual = usual_spellings(uses)
        if uses:  # a row that leaves out the id still means the one entity of that name
            namesakes = Counter(map(fold, given.values()))
            usual |= {fold(label): id for id, label in given.items() if namesakes[fold(label)] == 1}
        id_of = {text: text if text in given else usual[fold(text)] for text in uses}
        self.ids = sorted({*given, *id_of.values()})
        self.labels = [given.get(id, id) for id in self.ids]
        self._numbers = {id: number for number, id in enumerate(self.ids)}
        self._named = {text: self._numbers[id] for text, id in id_of.items()}
        self.members = {
            self._named[text]: tuple(dict.fromkeys(self._named[part] for part in column.lists[text]))
            for column in columns
            for text in (column.cells.spellings if column.lists else ())
            if text in column.lists
            and text in self._named
            and all(part in self._named for part in column.lists[text])
        }

    def cells(self, column: DraftColumn) -> Ints:
        named = _numbered(column.cells, self._named)
        if column.ids is None:
            return named
        return np.where(column.ids.filled, _numbered(column.ids, self._numbers), named)

    def respellings(self, column: DraftColumn) -> dict[str, str]:
        named = (text for text in column.cells.spellings if text in self._named)
        labels = ((text, self.labels[self._named[text]]) for text in named)
        return {text: label for text, label in labels if " ".join(text.split()) != label}


def _numbered(cells: Cells, numbers: Mapping[str, int]) -> Ints:
    return cells.spread([numbers.get(text, BLANK) for text in cells.spellings], BLANK, np.int32)


def _add_labels(labels: dict[str, str], column: DraftColumn) -> None:
    assert column.ids is not None
    filled = column.ids.filled
    width = len(column.cells.spellings)
    pairs = column.ids.codes[filled].astype(np.int64) * width + column.cells.codes[filled]
    for pair in np.unique(pairs).tolist():
        id, text = column.ids.spellings[pair // width], column.cells.spellings[pair % width]
        label = text if text == id or text.isprintable() else tidy(text)
        if labels.get(id, id) == id:
            labels[id] = label
        elif label != id and fold(labels[id]) != fold(label):
            raise InputError(f"The id {id!r} is called both {labels[id]!r} and {label!r}. Keep one name.")
