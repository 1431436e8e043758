"""What became of the edits after a build, for its report."""

from collections import defaultdict

from app.tables.describing import iso
from app.tables.facts import Facts, Row
from app.tables.identity import fact_id
from app.tables.storage.ledger import Note
from app.tables.storage.overlay import EditedFacts
from app.tables.storage.statements import Statement, says_the_same, statement_of
from app.tables.time import Interval

_MOST_SHOWN = 10
# The user must act on these, so they are listed in full.
_TO_ACT_ON = {
    Note.NOTHING_TO_REMOVE: "A removal no longer applies, as the source lacks its fact",
    Note.NOTHING_TO_CORRECT: "A correction stands, though the source no longer has the fact it corrected",
    Note.COLUMN_GONE: "An edit loses cells, as the table no longer has their columns",
}
_TO_KNOW = {
    Note.IN_THE_SOURCE: "Edits that the source now has too, each kept once",
    Note.CARRIED: "Edits to triples, carried over to their rows",
    Note.DORMANT: "Edits that wait for a removed file to come back",
}


def account_of_edits(facts: Facts) -> list[str]:
    """Lines of text; none if there are no edits."""
    if not isinstance(facts, EditedFacts) or not facts.mark.number:
        return []
    ledger, built = facts.ledger, facts.built
    slots = {slot.row for slot in ledger.slots.values()}
    made = {row for row in (*ledger.placed.values(), *slots) if not _is_removed(facts, row)}
    from_source = ledger.claimed | {row for row in slots if row.number < len(built.tables[row.table].keys)}
    overridden = [
        row
        for row in sorted(from_source)
        if _is_removed(facts, row) or not says_the_same(statement_of(built, row), statement_of(facts, row))
    ]
    made -= (slots & from_source) - ledger.claimed - set(overridden)  # corrections that were undone
    lines = [
        f"Edits kept. Facts added or corrected: {len(made):,}. Source rows overridden: {len(overridden):,}."
    ]
    for row in overridden[:_MOST_SHOWN]:
        table = built.tables[row.table]
        place = f"{fact_id(table.keys.item(row.number))} (row {table.source_rows.item(row.number)})"
        lines.append(f"  {place}: {_said(statement_of(built, row), facts)}")
    noted = defaultdict(list)
    for (note, id), statement in ledger.notes.items():
        noted[note].append((id, statement))
    for note, text in _TO_KNOW.items():
        if noted[note]:
            lines.append(f"{text}: {len(noted[note]):,}.")
            lines += [f"  {id}: {_said(statement, facts)}" for id, statement in noted[note][:_MOST_SHOWN]]
    for note, text in _TO_ACT_ON.items():
        lines += [f"{text}: {_said(statement, facts)} ({id})" for id, statement in noted[note]]
    return lines


def _is_removed(facts: Facts, row: Row) -> bool:
    return row.number in facts.tables[row.table].removed


def _said(statement: Statement, facts: Facts) -> str:
    texts = [cell.text[:100] for cell in statement.cells.values()]
    if statement.relation_id is None:
        return f"{statement.table}: {', '.join(texts)}"
    dates = filter(None, (iso(period, facts) for period in Interval.of(statement.times)))
    return ", ".join([texts[0], statement.table, *texts[1:], *dates])
