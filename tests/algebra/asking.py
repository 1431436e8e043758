"""Small models that are asked by name."""

from dataclasses import replace

from app.algebra import AllRows, Dated, Run, Tenures, ValuesOf, Where, sentence
from app.tables.building import facts_from_grids, facts_from_triples
from app.tables.neighbourhood import Neighbourhood
from app.tables.table import Kind
from app.tables.time import HOUR, MINUTE, Period


def period(text):
    day, _, clock = text.partition(" ")
    whole = Period.of(*map(int, day.split("-")))
    if not clock:
        return whole
    instant = whole.first + int(clock[:2]) * HOUR + int(clock[3:]) * MINUTE
    return Period(instant, instant)


def dated(rows, when, *dates, **fields):
    return Dated(rows, when, tuple(map(period, dates)), **fields)


def lines(text):
    return [[cell.strip() for cell in line.split(",")] for line in text.strip().split("\n")]


class Model:
    def __init__(self, facts):
        self.facts = facts

    @classmethod
    def of_triples(cls, text, events=()):
        """Relations are states unless they are among `events`, and no end day is included."""
        facts = facts_from_triples(lines(text))
        facts.tables[:] = [
            replace(t, kind=Kind.EVENT if t.name in events else Kind.STATE, end_included=False)
            for t in facts.tables
        ]
        return cls(facts)

    @classmethod
    def of_grids(cls, **texts):
        return cls(facts_from_grids({name: lines(text) for name, text in texts.items()}))

    def where(self, rows, column, names, negated=False):
        entities = [entity for name in names.split(" or ") for entity in self.facts.entities_labelled(name)]
        rows = AllRows(rows) if isinstance(rows, str) else rows
        return Where(rows, column, tuple(self.facts.entity_ids[entity] for entity in entities), negated)

    def terms(self, subject, relation, object_, mutual=False):
        rows = AllRows(relation, mutual)
        for column, names in (("subject", subject), ("object", object_)):
            rows = self.where(rows, column, names) if names else rows
        return rows

    def tenures(self, *pattern):
        return Tenures(self.terms(*pattern), ("subject", "object"))

    def run(self, as_of="2024-06-01", dates=None):
        return Run(Neighbourhood(self.facts), period(as_of).last, dates)

    def outcome(self, program, **when):
        return self.run(**when).outcome(program)

    def ask(self, program, **when):
        return self.outcome(program, **when).values(100)

    def cells(self, rows, field, **when):
        return self.ask(ValuesOf(rows, field), **when)

    def who(self, rows, **when):
        return self.cells(rows, "subject", **when)

    def what(self, rows, **when):
        return self.cells(rows, "object", **when)

    def say(self, program):
        return sentence(program, self.run())
