"""The rules about time, worked out slowly on sets of days, and small graphs to try them on."""

from dataclasses import replace
from typing import NamedTuple

from hypothesis import strategies as st

from app.answering.executor import execute
from app.answering.reading import Ask, Edge, Pattern, Reading, Slot, When
from app.tables.building import graph_from_rows
from app.embeddings.graph import Kind, Side
from app.tables.neighbourhood import Neighbourhood
from app.tables.spelling import read_date

HOLDERS, OFFICES = ["Ann", "Bob", "Cy", "Di"], ["Chair", "Clerk"]
# Few dates, close together and either side of the year 1000, so that hand-overs and short gaps are common.
DAYS = [
    *("0998-03-01", "0998-12-31", "0999-01-01", "0999-02-01", "0999-02-05", "0999-03-20", "0999-09-09"),
    *("1000-01-01", "1000-02-28", "1000-03-01", "1001-06-30", "1002-05-05"),
]
YEARS = ["0998", "0999", "1000", "1001", "1002"]
DATES = [*DAYS, *YEARS, "0999-02", "1000-02", "1000-03"]
ALL_DAYS = range(read_date("0997").first, read_date("1004").last)


class Table:
    """A graph that is asked by name. Relations are states unless they are among `events`."""

    def __init__(self, rows, events=()):
        self.graph = graph_from_rows(rows)
        self.graph.relations = [
            replace(relation, kind=Kind.EVENT if relation.label in events else Kind.STATE)
            for relation in self.graph.relations
        ]

    def slot(self, names):
        labels = self.graph.labels
        return names and Slot(
            tuple(labels.index(name) for name in names.split(" or ") if name in labels), names
        )

    def pattern(self, subject, relation, object_):
        return Pattern(self.graph.relation_number(relation), self.slot(subject), self.slot(object_))

    def reading(self, main, ask=Ask.ENTITY, side=Side.SUBJECT, date=None, anchor=None, **fields):
        date, anchor = date and read_date(date), anchor and self.pattern(*anchor)
        return Reading(ask, side, self.pattern(*main), date=date, anchor=anchor, **fields)

    def run(self, *reading, as_of="2024-06-01", **fields):
        return execute(self.reading(*reading, **fields), Neighbourhood(self.graph), read_date(as_of).first)

    def ask(self, *reading, **fields):
        return [answer.value for answer in self.run(*reading, **fields).answers(100)]


def days_of(date):
    period = read_date(date)
    return range(period.first, period.last + 1)


@st.composite
def rows_of(draw, dates=DATES, points=False):
    rows = []
    for _ in range(draw(st.integers(1, 8))):
        start = draw(st.sampled_from(dates))
        later = [
            d for d in dates if days_of(d)[0] >= days_of(start)[0] and days_of(d)[-1] >= days_of(start)[-1]
        ]
        end = start if points else draw(st.sampled_from([*later, "present"]))
        office = draw(st.sampled_from([OFFICES[0], *OFFICES]))
        rows.append((draw(st.sampled_from(HOLDERS)), "held", office, start, end))
    return list(dict.fromkeys(rows))


class Term(NamedTuple):
    holder: str
    office: str
    start: range
    end: range  # past every day while it goes on

    @property
    def ongoing(self):
        return self.end[0] not in ALL_DAYS

    def days(self, as_of, edge=Edge.WHOLE):
        if edge is not Edge.WHOLE:
            return set(self.start if edge is Edge.START else () if self.ongoing else self.end)
        return set(range(self.start[0], (max(as_of, self.start[0]) if self.ongoing else self.end[-1]) + 1))


def terms_of(rows):
    return [
        Term(holder, office, days_of(start), days_of(end.replace("present", "9000")))
        for holder, _, office, start, end in rows
    ]


def follows(later, earlier, slack=0):
    """Whether `later` may have begun once `earlier` was over, or surely began no more than `slack` before."""
    return later.start[-1] >= earlier.end[0] or earlier.end[-1] - later.start[0] <= slack


def _came_between(other, earlier, later):
    return (
        (other.holder == earlier.holder) != (other.office == earlier.office)
        and later.start[-1] - earlier.end[0] > 1
        and other.end[0] - other.start[-1] <= 120
        and earlier.start[0] < other.start[0] < later.start[-1]
        and earlier.end[0] < other.end[-1] < later.end[-1]
        and follows(other, earlier, 14)
        and follows(later, other, 14)
    )


def tenures_of(rows, office):
    terms, tenures = terms_of(rows), []
    for term in sorted(
        (t for t in terms if t.office == office),
        key=lambda t: (t.holder, t.start[0], len(t.start), t.end[-1], t.end[0]),
    ):
        last = tenures[-1] if tenures and tenures[-1].holder == term.holder else None
        if (
            last
            and term.start[0] - last.end[-1] <= 92
            and not any(_came_between(t, last, term) for t in terms)
        ):
            tenures[-1] = last._replace(end=max(last.end, term.end, key=lambda end: (end[-1], end[0])))
        else:
            tenures.append(term)
    return tenures


def allowed_days(when, date, as_of):
    first, last = days_of(date)[0], days_of(date)[-1]
    allows = {
        When.DURING: lambda day: first <= day <= last,
        When.BEFORE: lambda day: day < first,
        When.AFTER: lambda day: day > last,
        When.SINCE: lambda day: first <= day <= max(last, as_of),
        When.UNTIL: lambda day: day <= last,
    }[when]
    return set(filter(allows, ALL_DAYS))


def first_met(days, holders_on):
    """Walks along `days` and stops at the first on which anyone is found."""
    return next(filter(None, map(holders_on, days)), set())
