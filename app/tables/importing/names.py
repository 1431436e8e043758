"""Numbers for a source's entities and relations, whatever the order of its rows."""

from collections import Counter

import polars as pl

from app.tables.identity import fold, tidy
from app.tables.importing.report import Report


def number_names(
    facts: pl.DataFrame, roles: tuple[str, ...], known: dict[str, str], report: Report
) -> tuple[pl.DataFrame, list[str], list[str]]:
    """`facts` with numbers in the columns `roles`, then the ids and labels that the numbers stand for.

    Names that differ only by letter case or spacing are one, under their commonest spelling.
    """
    uses: Counter[str] = Counter()
    for role in roles:
        uses.update(dict(facts.group_by(role).len().iter_rows()))
    tidied = {text: tidy(text) for text in uses if text not in known}
    counts: Counter[str] = Counter()
    for text, name in tidied.items():
        counts[name] += uses[text]
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name.isupper(), name.islower(), name)):
        usual.setdefault(fold(name), name)
    if tidied:
        # A row that leaves out the id still means the one entity of that name.
        namesakes = Counter(fold(label) for label in known.values())
        usual |= {fold(label): id for id, label in known.items() if namesakes[fold(label)] == 1}
    id_of = {text: usual[fold(text)] if text in tidied else text for text in uses}
    ids = sorted({*known, *id_of.values()})
    numbers = {id: number for number, id in enumerate(ids)}
    number_of = {text: numbers[id] for text, id in id_of.items()}
    respelled = {text: f"{text!r} as {id!r}" for text, id in id_of.items() if text != id}
    for role in roles if respelled else ():
        rows = facts.filter(pl.col(role).is_in(list(respelled)))
        report.add("Names read in their usual spelling", rows, pl.col(role).replace_strict(respelled))
    numbered = facts.with_columns(pl.col(roles).replace_strict(number_of, return_dtype=pl.Int32))
    return numbered, ids, [known.get(id, id) for id in ids]
