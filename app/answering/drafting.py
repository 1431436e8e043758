"""Questions made from a table's own rows. A header or a label is used only where it reads as English."""

import re
from collections.abc import Iterator

import numpy as np

from app.algebra.phrasing import as_verb, label_text
from app.language.lexicon import Lexicon
from app.language.words import GRAMMAR
from app.tables.facts import Facts, Row
from app.tables.table import BLANK, Column, Table, Type
from app.tables.time import FOREVER, NO_YEAR, START_FIRST, calendar_day

COUNTING = "How many entries are there"  # needs no header, so it suits any table, but says little
# Last words that make a header a code, a participle or an adjective: "Folder no", "Delivered", "Signed in".
_NO_NOUN = re.compile(
    r"id|ref|reg|num|key|index|out|back|off|up|due|paid|sent|won|lost|born|held|\w+([^e]ed|ing|tary)"
)
# After these a past verb may be passive ("housed at") or active ("called at").
_EITHER_VOICE = ("at", "in", "from", "on")
_TAKES_THE = re.compile(
    r"(?i)(?!the |.* of |.*['’]s ).+ (award|championship|committee|council|cup|games|league|museum|olympics"
    r"|orchestra|party|prize|society|trophy|union)( (in|for) .+)?"
)
_LONGEST_NAME = 60


def drafts(facts: Facts, number: int, lexicon: Lexicon) -> Iterator[str]:
    """The best come first."""
    table = facts.tables[number]
    row = Row(number, _busy_row(table))
    start = table.times.item(row.number, START_FIRST)
    year = calendar_day(start)[0] if abs(start) < FOREVER else 0
    then = f" in {year}" if year > 0 and year not in (NO_YEAR, NO_YEAR + 1) else ""
    names = [_name(facts, row, place) for place in range(len(table.columns))]
    if table.relation_id is None:
        yield from _of_columns(table, names, then, lexicon)
    elif names[0] and names[1]:
        yield from _of_relation(table.name, names[0], _with_article(names[1]), then)
    for name, column in zip(names, table.columns, strict=True):
        if name and _repeats(table, column):
            yield f"{COUNTING} for {name}?"
            break
    if then:
        yield f"{COUNTING}{then}?"


def _of_columns(table: Table, names: list[str | None], then: str, lexicon: Lexicon) -> Iterator[str]:
    subject, own = names[table.subject], table.columns[table.subject]
    thing = _noun(own.name, lexicon)
    nouns = [(c, noun) for c in table.columns if c is not own and (noun := _noun(c.name, lexicon))]
    labels = [(c, noun) for c, noun in nouns if c.type is Type.NAME and not _is_plural(noun)]
    amounts = [noun for c, noun in nouns if c.type is Type.NUMBER]
    if subject and labels:
        yield f"Which {labels[0][1]} is listed for {subject}?"
    if amounts and thing and not _is_plural(thing):
        most = "most" if _is_plural(amounts[0]) else "highest"
        yield f"{'Who' if thing.endswith('name') else f'Which {thing}'} has the {most} {amounts[0]}?"
    for noun in [noun for column, noun in labels if _repeats(table, column)][-2:]:
        yield f"Which {noun} comes up most often?"
    for noun in amounts[-1:]:
        yield f"What is the average {'number of ' * _is_plural(noun)}{noun}?"
    if subject and then and table.has_spans and labels[1:] and _repeats(table, own):
        yield f"Which {labels[-1][1]} did {subject} have{then}?"


def _of_relation(label: str, subject: str, object_: str, then: str) -> Iterator[str]:
    if not (verb := as_verb(label)):
        return
    first, *rest = verb.split()
    if first == "was":
        yield f"When was {subject} {' '.join(rest)} {object_}?"
        if rest[-1:] != ["of"]:  # else its subjects may well be things: "owned by"
            return
    elif rest == ["the", "position"]:
        verb = "was"
    elif first.endswith("s"):
        if rest:
            yield f"Who {verb} {object_}?"
        return
    elif rest and (rest[0] == "the" or rest[-1] in set(object_.lower().split()) - GRAMMAR):
        verb = first  # the rest is the object's kind: "received the award", "won championship"
    elif rest and (rest[-1] in _EITHER_VOICE or rest[-1] not in GRAMMAR):
        return
    for ending in (f" before {subject}", then, f" after {subject}", " most recently"):
        if ending:
            yield f"Who {verb} {object_}{ending}?"


def _noun(header: str, lexicon: Lexicon) -> str | None:
    """The header without its unit, if it is one or two real words that end in a noun."""
    text = label_text(re.sub(r"\s*\(.*\)$", "", header))
    parts = text.lower().split()
    is_plain = all(
        word.isalpha() and len(word) > 2 and word in lexicon and word not in GRAMMAR for word in parts
    )
    is_noun = 0 < len(parts) <= 2 and is_plain and not _NO_NOUN.fullmatch(parts[-1])
    return " ".join(parts) if is_noun and (len(parts[-1]) > 3 or text.islower()) else None


def _is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is"))


def _with_article(name: str) -> str:
    """The Republican Party, but Apple, and Mayor of Eastwick."""
    return f"the {name}" if _TAKES_THE.fullmatch(name) else name


def _name(facts: Facts, row: Row, place: int) -> str | None:
    text = facts.tables[row.table].columns[place].type is Type.NAME and facts.cell(row, place)
    return text if text and len(text) <= _LONGEST_NAME else None


def _repeats(table: Table, column: Column) -> bool:
    cells = column.cells[table.rows]
    return len(np.unique(cells[cells != BLANK])) < 0.8 * (cells != BLANK).sum()


def _busy_row(table: Table) -> int:
    """A late row of the commonest object, so that there is something before it and after it."""
    cells = table.columns[min(1, len(table.columns) - 1)].cells[table.rows]
    own = table.rows[cells == np.bincount(cells - BLANK).argmax() + BLANK]
    return own[len(own) * 3 // 4].item()
