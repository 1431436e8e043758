"""The executor against a day-by-day oracle."""

from hypothesis import given, settings
from hypothesis import strategies as st
from time_oracle import (
    ALL_DAYS,
    DATES,
    DAYS,
    HOLDERS,
    OFFICES,
    YEARS,
    Table,
    allowed_days,
    days_of,
    first_met,
    follows,
    rows_of,
    tenures_of,
    terms_of,
)

from app.answering.executor import execute
from app.answering.reading import Ask, Compare, Edge, Filter, Occasion, Pick, When
from app.answering.sentence import sentence
from app.embeddings.graph import Side
from app.tables.neighbourhood import Neighbourhood
from app.tables.time import Precision

CHAIRS = (None, "held", "Chair")
AS_OF = "1003-01-01"
TODAY = days_of(AS_OF)[0]
quick = settings(max_examples=80, deadline=None)


@quick
@given(rows_of(), st.sampled_from(DATES), st.sampled_from(DAYS))
def test_a_date_selects_whoever_may_have_held_on_one_of_its_days(rows, date, as_of):
    table, today = Table(rows), days_of(as_of)[0]
    for when in (When.DURING, When.BEFORE, When.AFTER, When.SINCE, When.UNTIL):
        allowed = allowed_days(when, date, today)
        for edge in Edge:
            expected = {t.holder for t in tenures_of(rows, "Chair") if t.days(today, edge) & allowed}
            assert set(table.ask(CHAIRS, when=when, date=date, edge=edge, as_of=as_of)) == expected


@quick
@given(rows_of(), st.sampled_from(DAYS))
def test_counts_are_of_the_tenures_and_holders_so_far(rows, as_of):
    table = Table(rows)
    begun = [t for t in tenures_of(rows, "Chair") if t.start[0] <= days_of(as_of)[0]]
    assert table.ask(CHAIRS, Ask.TIMES, as_of=as_of) == [str(len(begun))]
    assert table.ask(CHAIRS, Ask.COUNT, as_of=as_of) == [str(len({t.holder for t in begun}))]


@quick
@given(rows_of())
def test_two_tenures_overlap_unless_one_may_have_handed_over_to_the_other(rows):
    table = Table(rows)
    for holder in HOLDERS:
        for office in OFFICES:
            anchors = [t for t in tenures_of(rows, office) if t.holder == holder]
            expected = {
                t.holder
                for t in tenures_of(rows, "Chair")
                if any(not follows(t, a, -1) and not follows(a, t, -1) for a in anchors)
            } - ({holder} if office == "Chair" else set())
            found = table.ask(CHAIRS, when=When.DURING, anchor=(holder, "held", office), as_of=AS_OF)
            assert set(found) == expected


@quick
@given(rows_of(DAYS))
def test_neighbours_are_those_met_first_walking_out_from_each_tenure(rows):
    table, tenures = Table(rows), tenures_of(rows, "Chair")
    for holder in HOLDERS:
        others = [(t.holder, t.start[0], t.end[0]) for t in tenures if t.holder != holder]
        own = [(t.start[0], t.end[0]) for t in tenures if t.holder == holder]
        mirrored = [(name, -end, -start) for name, start, end in others]
        after = set().union(*(_successors(others, start, end) for start, end in own))
        before = set().union(*(_successors(mirrored, -end, -start) for start, end in own))
        anchor = (holder, "held", "Chair")
        assert set(table.ask(CHAIRS, when=When.AFTER, anchor=anchor, as_of=AS_OF)) == after
        assert set(table.ask(CHAIRS, when=When.BEFORE, anchor=anchor, as_of=AS_OF)) == before


def _successors(others, begun, over):
    slack = min(14, (over - begun) // 2)
    starts = {}
    for name, start, end in others:
        if end > begun and end >= over:
            starts.setdefault(start, set()).add(name)

    def starting(away):
        return starts.get(over + away, set()) | (starts.get(over - away, set()) if away <= slack else set())

    return first_met(range(len(ALL_DAYS)), starting)


@quick
@given(rows_of(DAYS), st.sampled_from(DAYS))
def test_now_is_whoever_holds_today_and_has_not_handed_over(rows, as_of):
    today, terms = days_of(as_of)[0], terms_of(rows)

    def replaced(tenure):
        return tenure.end[0] == today and any(
            (t.holder == tenure.holder) != (t.office == "Chair")
            and t.start[0] == today
            and (today > tenure.start[0] or t.end[0] > today)
            for t in terms
        )

    expected = {
        t.holder for t in tenures_of(rows, "Chair") if t.start[0] <= today <= t.end[0] and not replaced(t)
    }
    assert set(Table(rows).ask(CHAIRS, when=When.NOW, as_of=as_of)) == expected


@quick
@given(rows_of(DAYS), st.sampled_from(DAYS), st.integers(1, 3))
def test_nth_counts_tenures_and_keeps_ties(rows, as_of, nth):
    table, tenures = Table(rows), tenures_of(rows, "Chair")
    for pick in (Pick.FIRST, Pick.LAST):
        counted = [t for t in tenures if pick is Pick.FIRST or t.start[0] <= days_of(as_of)[0]]
        start = sorted((t.start[0] for t in counted), reverse=pick is Pick.LAST)[nth - 1 : nth]
        expected = {t.holder for t in counted if t.start[0] in start}
        assert set(table.ask(CHAIRS, pick=pick, nth=nth, as_of=as_of)) == expected


@quick
@given(rows_of(DAYS), st.sampled_from(DAYS), st.sampled_from(YEARS))
def test_a_duration_is_the_number_of_nights_held(rows, as_of, year):
    table, today, nights = Table(rows), days_of(as_of)[0], {}
    for t in tenures_of(rows, "Chair"):
        if t.start[0] <= today:
            nights.setdefault(t.holder, set()).update(range(t.start[0], min(t.end[0], today)))
    for holder, held in nights.items():
        asked = {
            "main": (holder, "held", "Chair"),
            "ask": Ask.DURATION,
            "unit": Precision.DAY,
            "as_of": as_of,
        }
        assert table.ask(**asked) == [f"P{len(held)}D"]
        if within := held & set(days_of(year)):
            assert table.ask(**asked, when=When.DURING, date=year) == [f"P{len(within)}D"]
    if most := max(map(len, nights.values()), default=0):
        longest = {holder for holder, held in nights.items() if len(held) == most}
        assert set(table.ask(CHAIRS, pick=Pick.LONGEST, as_of=as_of)) == longest


@quick
@given(rows_of(DAYS, points=True), st.sampled_from(HOLDERS))
def test_events_on_the_anchors_day_are_neither_before_nor_after_it(rows, holder):
    table, anchor = Table(rows, events={"held"}), (holder, "held", "Chair")
    events = [(name, day) for name, _, office, day, _ in rows if office == "Chair" and name != holder]
    own = [day for name, _, office, day, _ in rows if office == "Chair" and name == holder]
    for when, pick, sign in ((When.AFTER, Pick.FIRST, 1), (When.BEFORE, Pick.LAST, -1)):
        beyond = [[day for day in DAYS[::sign] if sign * (days_of(day)[0] - days_of(a)[0]) > 0] for a in own]
        nearest = [first_met(days, lambda day: {name for name, on in events if on == day}) for days in beyond]
        assert set(table.ask(CHAIRS, when=when, anchor=anchor, pick=pick)) == set().union(*nearest)
        everyone = {name for name, day in events if any(day in days for days in beyond)}
        assert set(table.ask(CHAIRS, when=when, anchor=anchor)) == everyone
    for when, length in ((When.SAME_DAY, 10), (When.SAME_MONTH, 7), (When.SAME_YEAR, 4)):
        expected = {name for name, day in events if any(day[:length] == a[:length] for a in own)}
        assert set(table.ask(CHAIRS, when=when, anchor=anchor)) == expected


@quick
@given(rows_of(YEARS), st.sampled_from(HOLDERS))
def test_steps_compare_facts_as_sets_of_years(rows, holder):
    rows = [(*row[:4], row[4].replace("present", "1002")) for row in rows]
    held = [
        (name, year)
        for name, _, office, a, b in rows
        if office == "Chair"
        for year in YEARS
        if a <= year <= b
    ]
    own = {year for name, year in held if name == holder}

    def others_in(year):
        return {name for name, during in held if during == year and name != holder}

    table, steps = Table(rows), {"anchor": (holder, "held", "Chair"), "compare": Compare.STEPS}
    assert set(table.ask(CHAIRS, when=When.DURING, **steps)) == set().union(*map(others_in, own))
    later = [year for year in YEARS if own and year > max(own)]
    earlier = [year for year in YEARS[::-1] if own and year < min(own)]
    for when, years in ((When.AFTER, later), (When.BEFORE, earlier)):
        assert set(table.ask(CHAIRS, when=when, occasion=Occasion.SPAN, **steps)) == first_met(
            years, others_in
        )
    last = first_met(YEARS[::-1], lambda year: {name for name, during in held if during == year})
    assert set(table.ask(CHAIRS, pick=Pick.LAST, compare=Compare.STEPS)) == last


patterns = st.tuples(
    st.sampled_from([None, None, "Ann", "Bob", "Ann or Cy"]),
    st.just("held"),
    st.sampled_from([None, "Chair", "Chair", "Chair or Clerk"]),
)
choices = {"ask": Ask, "side": Side, "when": When, "pick": Pick, "edge": Edge, "anchor_edge": Edge}
optional = {"occasion": Occasion, "compare": Compare, "unit": Precision, "date": DATES, "nth": [2, 10**12]}
readings = st.fixed_dictionaries(
    {"main": patterns, "anchor": st.none() | patterns}
    | {name: st.sampled_from(of) for name, of in choices.items()},
    optional={name: st.sampled_from(of) for name, of in optional.items()} | {"filter": st.sampled_from(Side)},
)


@settings(quick, max_examples=100)
@given(rows_of(), st.lists(readings, min_size=6, max_size=6), st.booleans(), st.randoms(use_true_random=True))
def test_any_reading_has_evidence_and_the_same_answers_in_any_load_order(rows, readings, events, random):
    rows = [(*row[:3], *(end if random.random() < 0.9 else "unknown" for end in row[3:])) for row in rows]
    tables = [Table(order, {"held"} if events else ()) for order in (rows, random.sample(rows, len(rows)))]
    for fields in readings:
        results = []
        for table in tables:
            reading = table.reading(**fields)
            if "filter" in fields:
                reading = reading._replace(
                    filter=Filter(fields["filter"], table.pattern(None, "held", "Clerk"))
                )
            outcome = execute(reading, Neighbourhood(table.graph), days_of("1001-06-30")[0])
            answers = outcome.answers(100)
            assert len(answers) == outcome.total
            assert answers or outcome.message
            assert not outcome.found or all(answer.evidence for answer in answers)
            assert "held" in sentence(reading, outcome, table.graph)
            results.append((sorted(answer.value for answer in answers), len(outcome.undated), outcome.found))
        assert results[0] == results[1]
