"""Which column says what a row is about."""

import re

import numpy as np

from app.tables.identity import fold
from app.tables.importing.drafts import DraftColumn
from app.tables.importing.roles import says
from app.tables.importing.turns import takes_turns
from app.tables.table import BLANK, Longs, Type

_ID_WORDS = r"id|no|nr|num|number|#|ref|reference|code|key"
_SURROGATES = r"row|rec|record|entry|line|log|txn|seq|ext|index|pk|[ug]?uid|hash|key|barcode"
_QUALITIES = r"type|kind|status|state|category|class|reason|result|outcome|method|level|sex|gender|grade"
# Someone who deals with the row, and is not what it is about.
_AGENTS = r"(\w+ )+(by|to)|(\w+ )?(owner|manager|contact|supervisor|approver|reviewer)( name)?"
_CODE = re.compile(r"[\w/#.-]*\d[\w/#.-]*( \w{3})?").fullmatch
# A place, an amount or a score.
_FIGURE = re.compile(r"[\W\d]+([a-z]{1,3}\b.*)?|\w{1,4} ?\d+ ?[–:] ?\d+.*").fullmatch
_MOST_ROWS = 5000
_NEAR_TIE = 1.0


def ranked_subjects(columns: list[DraftColumn], table: str, spans: Longs | None) -> list[DraftColumn]:
    """The best first. `spans` are the rows' intervals, if they last. The columns' order breaks near ties."""
    stems = {_stem(word) for word in re.findall(r"[^\W\d_]{3,}", table.lower())}
    names = [c for c in columns if c.type is Type.NAME and c.cells.spellings and c.role != "precision"]
    labelled = {column.words.removesuffix(" label") for column in names if column.words.endswith(" label")}
    fitness = {
        column: _by_header(column, stems, spans is not None)
        + _by_values(column, names, spans)
        - 4 * (column.words in labelled)
        for column in names
    }
    ranked = sorted(columns, key=lambda column: -fitness.get(column, -20 + (column.type is Type.TEXT)))
    enough = max(fitness.values(), default=0) - _NEAR_TIE
    return sorted(ranked, key=lambda c: columns.index(c) if fitness.get(c, -20) >= enough else len(columns))


def repeats(column: DraftColumn) -> bool:
    return len(column.cells.spellings) < column.cells.filled.sum()


def determines(column: DraftColumn, other: DraftColumn) -> bool:
    """Whether each name of `column` keeps one value of `other`, too often for chance."""
    ours, theirs = column.cells.codes[:_MOST_ROWS], other.cells.codes[:_MOST_ROWS]
    both = (ours != BLANK) & (theirs != BLANK)
    ours, theirs = ours[both].astype(np.int64), theirs[both]
    names = len(np.unique(ours))
    if len(ours) - names < 3 or len(np.unique(ours << 32 | theirs)) > names + (len(ours) - names) // 20:
        return False
    coincidence = ((np.bincount(theirs) / len(theirs)) ** 2).sum()
    return bool(coincidence ** (len(ours) - names) < 0.01)


def is_incidental(column: DraftColumn) -> bool:
    """By its header, a quality of the row or someone who dealt with it."""
    return bool(re.fullmatch(rf"(\w+ )*({_QUALITIES})|{_AGENTS}", column.words))


def _stem(word: str) -> str:
    return re.sub(r"(ies|es|[esy])$", "", word)


def _by_header(column: DraftColumn, stems: set[str], rows_last: bool) -> float:
    is_post = rows_last and column.words == "title"  # a work keeps its title for good
    words = re.sub(rf"\b({_ID_WORDS}|name)\b", "", column.words).split()
    is_named = re.fullmatch(r"((full|display) )?name|who|title", column.words)
    own = [_stem(word) in stems for word in words if len(word) > 2]
    is_the_tables_own = bool(own) and (all(own) or (own[-1] and len(own) == 2))
    return (
        3 * bool(column.place == 0 or (is_named and not is_post))
        + 1 * (not is_post and (column.role == "name" or says(column.header, r"name|(?<!job )title")))
        + 3 * is_the_tables_own
        - 3 * (is_incidental(column) or column.role == "remark")
        - 4 * says(column.header, r"(first|given|fore|last|family|sur) ?name")
    )


def _by_values(column: DraftColumn, names: list[DraftColumn], spans: Longs | None) -> float:
    cells = column.cells
    filled, distinct = int(cells.filled.sum()), len(cells.spellings)
    if distinct < _MOST_ROWS:  # among few names, a stray space would tip the balance
        distinct = len({*map(fold, cells.spellings)})
    is_code, is_unique = holds_codes(column), distinct >= 0.95 * filled
    if cells.share(re.compile(r"\w+://|\S+@\S+\.").match) > 0.5:
        return -15
    if is_unique and cells.share(lambda text: " " in text) < 0.5 and _is_surrogate(column):
        return -10
    has_qualities = not is_unique and any(
        determines(column, other) and not determines(other, column) for other in names if other is not column
    )
    stem = column.words.removesuffix(" name")
    has_id = any(re.fullmatch(rf"{re.escape(stem)} ({_ID_WORDS})", other.words) for other in names)
    is_quality = any(len(other.cells.spellings) > distinct and determines(other, column) for other in names)
    # Rows that last are terms, and the thing that they are about comes back.
    variety = 0.7 if is_unique and is_code and spans is not None else np.log(distinct) / np.log(filled + 1)
    return (
        6 * variety
        + 1.5 * (is_unique and spans is None)
        + 1.5 * has_qualities
        - 1.5 * is_quality
        + 2 * (spans is not None and not is_unique and takes_turns(cells.codes, spans) > 0)
        + 1.5 * has_id
        - 1.5 * is_code
        - 5 * (is_unique and is_code and column.words.endswith(" id") and column.counts_up)
        - 3 * (cells.share(_FIGURE) > 0.5)
        - 2 * (sum(text.count(" ") for text in cells.sample) > 4 * len(cells.sample))
        - 8 * (1 - filled / len(cells.codes))
    )


def _is_surrogate(column: DraftColumn) -> bool:
    """A row's number, or a key that a system made up."""
    words = " ".join(re.sub(rf"\b({_ID_WORDS})\b", "", column.words).split())
    sample = column.cells.sample
    if column.cells.share(lambda text: re.search(r"\d", text)) < 0.5:
        return False
    if re.fullmatch(_SURROGATES, words) or column.words in ("key", "id"):
        return True
    patterns = {re.sub(r"[^\W\d]", "a", re.sub(r"\d", "0", text)) for text in sample}
    is_opaque = min(map(len, sample)) >= 8 and len(patterns) > 0.7 * len(sample) > 2
    return is_opaque or (column.cells.share(str.isdigit) > 0.9 and (not words or column.counts_up))


def holds_codes(column: DraftColumn) -> bool:
    return column.cells.share(_CODE) > 0.8
