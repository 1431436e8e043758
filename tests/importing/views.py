"""Facts as plain values, to compare with."""

from app.tables.facts import Row
from app.tables.time import ONGOING, UNKNOWN, Interval

HEADER = "subject,relation,object,start,end\n"
PLAIN = HEADER + "Zoë Núñez,chair of,Acme,2001-03-04,2009-06-15\nBo,chair of,Acme,2009-06-15,\n"
FACTS = [
    ("Zoë Núñez", "chair of", "Acme", "2001-03-04", "2009-06-15"),
    ("Bo", "chair of", "Acme", "2009-06-15", "on"),
]


def intervals(table):
    words = {ONGOING: "on", UNKNOWN: "?"}
    return [tuple(words.get(end) or end.iso() for end in Interval.of(row)) for row in table.times.tolist()]


def cells(facts, name, table=0):
    column = facts.tables[table].column_numbers[name]
    return [facts.cell(Row(table, row), column) for row in facts.tables[table].rows.tolist()]


def triples(facts):
    return [
        (subject, table.name, object_, *interval)
        for number, table in enumerate(facts.tables)
        for subject, object_, interval in zip(
            cells(facts, "subject", number), cells(facts, "object", number), intervals(table), strict=True
        )
    ]
