"""Seeded programs on seeded tables: against the naive oracle, and for what must hold of any program."""

from contextlib import suppress
from dataclasses import MISSING, fields
from random import Random
from typing import get_args, get_type_hints

import numpy as np
import pytest
from asking import Model, dated, period
from naive import COMPARE, GOES_ON, Naive, days_of, iso
from pydantic import TypeAdapter

from app.algebra import (
    END,
    LENGTH,
    ROW,
    START,
    TIME,
    Against,
    AllRows,
    Among,
    Beyond,
    Combined,
    Count,
    Current,
    Difference,
    Duration,
    Exceeds,
    Exists,
    Filled,
    Flagged,
    Gap,
    Hull,
    Like,
    LongestRun,
    Mean,
    Median,
    Neighbour,
    Operator,
    Pick,
    Program,
    Question,
    Recurring,
    Rows,
    Spread,
    Tenures,
    Threshold,
    TimeVacant,
    TopGroup,
    Total,
    Upcoming,
    Vacancies,
    ValuesOf,
    Where,
    WithPlans,
    sentence,
    to_json,
)
from app.algebra.serialising import operators
from app.errors import InputError
from app.tables.facts import Facts, index_cells
from app.tables.table import BLANK, Column, Kind, Table, Type
from app.tables.time import ONGOING, UNKNOWN, Period

PEOPLE, OFFICES = ["Ann", "Bob", "Cy", "Di"], ["Chair", "Clerk"]
NAMES = [*PEOPLE, *OFFICES, "Ann; Bob", "Bob; Cy; Di", "yes", "no"]
# Few dates, close together and either side of the year 1000, so that hand-overs and short gaps are common.
DAYS = [
    *("0998-03-01", "0998-12-31", "0999-01-01", "0999-02-01", "0999-02-05", "0999-03-20", "0999-09-09"),
    *("0999-12-20", "1000-01-01", "1000-02-28", "1000-03-01", "1001-06-30"),
]
YEARS = ["0998", "0999", "1000", "1001"]
TERMS, EVENTS = AllRows("terms"), AllRows("events")


def draw_rows(random, lasting):
    rows = []
    for n in range(random.randint(2, 12)):
        start, end = sorted(days_of(day)[0] for day in random.choices(DAYS, k=2))
        if lasting and n == 0:  # so that the table has lengths, and more than one seat
            start, end = days_of("0990-01-01")[0], days_of("0999-06-01")[0]
        rows.append(
            {
                "n": n,
                "who": random.choice(PEOPLE),
                "what": random.choice(["Chair", *OFFICES]),
                "crew": random.choice([None, *PEOPLE, "Ann; Bob", "Bob; Cy; Di"]),
                "fee": random.choice([None, 0, 1, 2, 2.5, -3]),
                "paid": random.choice([None, "yes", "no"]),
                "start": start,
                "end": start if not lasting else GOES_ON if random.random() < 0.15 else end,
            }
        )
    return rows


def by_the_day(day):
    return ONGOING if day == GOES_ON else period(iso(day))


def table_of(name, rows, dating, is_triple):
    def codes(column):
        return np.array([BLANK if r[column] is None else NAMES.index(r[column]) for r in rows], np.int32)

    fees = np.array([np.nan if row["fee"] is None else row["fee"] for row in rows], float)
    spelt, places = np.unique(fees.astype(str), return_inverse=True)
    flags = np.array([{"yes": 1, "no": 0}.get(row["paid"], np.nan) for row in rows], float)
    columns = [
        *(Column(column, Type.NAME, codes(column)) for column in ("who", "what")),
        Column("crew", Type.TEXT, codes("crew")),
        Column("fee", Type.NUMBER, np.where(np.isnan(fees), BLANK, places).astype(np.int32), [*spelt], fees),
        Column("paid", Type.FLAG, codes("paid"), numbers=flags),
    ]
    times = np.array([[*dating(row["start"]), *dating(row["end"])] for row in rows], np.int64)
    kind, places = Kind.STATE if name == "terms" else Kind.EVENT, np.arange(len(rows))
    return Table(name, kind, columns, times, places, places, relation_id=name if is_triple else None)


def model_of(tables, dating=by_the_day, is_triple=True):
    built = [table_of(name, rows, dating, is_triple) for name, rows in tables.items()]
    members = {NAMES.index(n): tuple(map(NAMES.index, n.split("; "))) for n in NAMES if ";" in n}
    return Model(Facts("", NAMES, NAMES, [], built, *index_cells(built, len(NAMES), members), members))


def draw_tables(random):
    return {"terms": draw_rows(random, lasting=True), "events": draw_rows(random, lasting=False)}


def programs(random):
    """At least one use of each operator, over rows that have been narrowed or merged at random."""
    choose, toss = random.choice, lambda: random.random() < 0.5

    def names(rows, column="who"):
        pool = OFFICES if column == "what" else PEOPLE
        return Where(rows, column, tuple(random.sample(pool, choose([1, 1, 2]))), random.random() < 0.2)

    def rank():
        return {"descending": toss(), "nth": choose([1, 1, 2, 3]), "limit": choose([1, 1, 2])}

    terms, events = (choose([rows, Where(rows, "what", ("Chair",))]) for rows in (TERMS, EVENTS))
    tenures = Tenures(terms, ("who", "what"))
    rows, states, plain = choose([terms, events, tenures]), choose([terms, tenures]), choose([terms, events])
    edge, comparison, way = choose([TIME, START, END]), choose(list(COMPARE)), choose(["before", "after"])
    people, crews = ValuesOf(names(plain, "crew"), "who"), ValuesOf(names(events), "crew")
    selections = [
        tenures,
        names(names(plain, "crew"), choose(["who", "what", "crew"])),
        Threshold(plain, choose(["fee", ROW]), comparison, 2),
        Threshold(states, LENGTH, comparison, 32 * 86_400),
        Filled(plain, choose(["fee", "crew", END]), toss()),
        Beyond(plain, *choose([("fee", ROW), (END, START), (None, END), (None, START)]), toss()),
        Flagged(plain, "paid", toss()),
        Among(plain, choose(["who", "crew"]), choose([people, crews]), toss()),
        Among(events, "who", ValuesOf(terms, "who"), toss(), concurrent=True),
        Like(plain, "fee", comparison, names(choose([terms, events]))),
        Recurring(rows, "who", comparison, 2),
        dated(rows, choose(["before", "after", "since", "until"]), choose(DAYS + YEARS), field=edge),
        dated(rows, choose(["during", "outside"]), *random.sample(DAYS + YEARS, 2), field=edge),
        dated(states, "throughout", *sorted(random.sample(YEARS, 2))),
        Current(rows),
        Upcoming(rows, edge),
        Pick(rows, edge, **rank()),
        Pick(plain, choose(["fee", ROW]), **rank()),
        Pick(states, LENGTH, **rank()),
        Neighbour(rows, way, names(rows), within=choose([None, "what"])),
        Neighbour(plain, way, names(plain), ROW),
        Against(rows, way, names(rows)),
        Against(plain, way, names(plain), ROW),
        Against(rows, "during", names(choose([terms, tenures, events]))),
        Against(
            rows, choose(["same_day", "same_month", "same_year"]), names(plain), edge, choose([TIME, START])
        ),
        Against(events, "during", Hull(names(terms))),
    ]
    starts = ValuesOf(names(plain), START)
    answers = [
        ValuesOf(plain, choose(["crew", "fee", "paid"])),
        ValuesOf(rows, choose([START, END]), choose([None, "year", "month"])),
        Combined(choose(["union", "intersection", "difference"]), people, crews),
        TopGroup(plain, choose(["who", "crew"]), choose([None, "fee"]), **rank()),
        TopGroup(states, "who", choose([None, LENGTH]), **rank()),
        Vacancies(states),
        TimeVacant(states, "day"),
        Count(choose([rows, people, crews])),
        Total(names(plain), "fee"),
        Mean(names(plain), "fee"),
        Median(names(plain), "fee"),
        Spread(names(plain), "fee"),
        Spread(names(plain), START, "day"),
        Duration(names(states), "day"),
        Gap(starts, choose([None, period(choose(DAYS)), ValuesOf(names(events), START)]), "day"),
        Difference(Count(names(rows)), Total(names(plain), "fee")),
        Exceeds(Count(names(rows)), Count(names(rows))),
        Exists(names(rows), toss()),
        LongestRun(names(plain)),
        Count(WithPlans(rows)),
        Count(ValuesOf(WithPlans(plain), "who")),
        TopGroup(WithPlans(plain), "who"),
    ]
    return selections, answers


@pytest.mark.parametrize("seed", range(10))
def test_every_operator_agrees_with_the_oracle(seed, monkeypatch):
    if seed % 2:  # the ways that are taken for many rows
        monkeypatch.setattr("app.algebra.cells.FEW", 1)
        monkeypatch.setattr("app.algebra.selection._MANY", 1)
        monkeypatch.setattr("app.algebra.succession._FEW", 1)
    for random in (Random(f"{seed}/{n}") for n in range(30)):
        tables, as_of = draw_tables(random), random.choice([*DAYS, *["1002-01-01"] * 6])
        run, naive = model_of(tables).run(as_of), Naive(tables, {"terms"}, days_of(as_of)[0])
        selections, answers = programs(random)
        for program in selections:
            expected = sorted(row["n"] for row in naive(to_json(program)))
            assert sorted(run.rows(program).rows.tolist()) == expected, (program, tables, as_of)
        for program in answers:
            expected = {each if isinstance(each, str) else f"{each:.12g}" for each in naive(to_json(program))}
            assert set(run.outcome(program).values(100)) == expected, (program, tables, as_of)


def test_no_operator_escapes_the_oracle():
    """`Senior` is a ranking of offices with no naive form, and has examples instead."""
    assert [each.op for each in operators() if not hasattr(Naive, each.op)] == ["senior"]


@pytest.mark.parametrize("seed", range(3))
def test_a_duration_is_cut_to_the_year_or_the_filter_asked_about(seed):
    for random in (Random(f"{seed}/{n}") for n in range(50)):
        tables, year = draw_tables(random), random.choice(YEARS)
        model, naive = model_of(tables), Naive(tables, {"terms"}, days_of("1002-01-01")[0])
        chair, clerk = (Where(Where(TERMS, "who", ("Ann",)), "what", (office,)) for office in OFFICES)
        nights, clerk_nights = (
            set().union(*map(naive.nights, naive(to_json(rows)))) for rows in (chair, clerk)
        )
        if within := nights & set(days_of(year)):
            assert model.ask(Duration(dated(chair, "during", year), "day"), as_of="1002-01-01") == [
                f"P{len(within)}D"
            ]
        both = Among(chair, "who", ValuesOf(clerk, "who"), concurrent=True)
        edges = {night + 1 for night in nights} - nights | {
            night + 1 for night in clerk_nights
        } - clerk_nights
        if shared := nights & clerk_nights:  # a night between back-to-back terms may count too
            [duration] = model.ask(Duration(both, "day"), as_of="1002-01-01")
            assert 0 <= int(duration[1:-1]) - len(shared) <= len(edges)


@pytest.mark.parametrize("seed", range(3))
def test_steps_compare_facts_as_sets_of_years(seed):
    for random in (Random(f"{seed}/{n}") for n in range(50)):
        rows = [row for row in draw_rows(random, lasting=True) if row["end"] != GOES_ON] or draw_rows(
            random, False
        )
        model = model_of({"terms": rows}, lambda day: period(iso(day)[:4]))
        held = [
            (r["who"], y) for r in rows for y in range(int(iso(r["start"])[:4]), int(iso(r["end"])[:4]) + 1)
        ]
        own, anchor = {year for name, year in held if name == "Ann"}, Where(TERMS, "who", ("Ann",))

        def first_met(years, besides="Ann", held=held):
            holders = ({name for name, y in held if y == year and name != besides} for year in years)
            return next(filter(None, holders), set())

        expected = {
            Against(TERMS, "during", anchor, convention="steps"): set().union(*(first_met([y]) for y in own)),
            Pick(TERMS, TIME, True, convention="steps"): first_met(range(1002, 980, -1), None),
        }
        if own:
            for when, years in (
                ("after", range(max(own) + 1, 1003)),
                ("before", range(min(own) - 1, 980, -1)),
            ):
                expected[Neighbour(TERMS, when, Hull(anchor), convention="steps")] = first_met(years)
        for program, names in expected.items():
            assert set(model.cells(program, "who")) == names, (program, rows)


def any_program(random, sort, depth=0):
    """Filled in blindly from the operators' own fields, so a new operator is tried without a word here."""
    choose = random.choice
    if sort is Rows and random.random() < depth / 4:
        return AllRows(choose(["terms", "terms", "events"]), random.random() < 0.1)
    operator, values = choose([each for each in operators(sort) if each is not AllRows]), {}
    field = choose([TIME, TIME, TIME, START, END, LENGTH, ROW, "who", "crew", "fee", "paid"])
    for each in fields(operator):
        hint = get_type_hints(operator)[each.name]
        inner = next(
            (h for h in (hint, *get_args(hint)) if isinstance(h, type) and issubclass(h, Operator)), None
        )
        if inner is ValuesOf:
            values[each.name] = choose(
                [ValuesOf(any_program(random, Rows, depth + 2), choose([TIME, START, END]))] * 3 + [None]
            )
        elif inner:
            values[each.name] = any_program(random, inner, depth + 1)
        elif each.default is MISSING or random.random() < 0.3:
            pools = {
                "column": ["who", "who", "what", "crew", "paid"],
                "columns": [("who",), ("who", "what"), ("who", "what", "crew")],
                "names": [("Ann",), ("Bob", "Cy"), ("Chair",)],
                "periods": [(period(choose(YEARS + DAYS)),), (period("0999"), period("1000-02"))],
                "field": [field],
                "anchor_field": [TIME, START, END],
                "measure": [LENGTH, "fee"],
                "bound": [END, START, "fee"],
                "within": ["what", "crew"],
                "unit": ["year", "month", "week", "day", "hour", "minute"],
                "label": ["some"],
            }
            values[each.name] = choose(
                pools.get(each.name) or get_args(hint) or ([False, True] if hint is bool else [1, 2])
            )
    return operator(**values)


@pytest.mark.parametrize("seed", range(6))
def test_any_program_has_evidence_words_and_json_whatever_the_dates(seed):
    adapter, ran = TypeAdapter(Program), 0
    for random in (Random(f"{seed}/{n}") for n in range(20)):

        def dating(day, random=random):
            exact = by_the_day(day)
            odd = [UNKNOWN, Period(UNKNOWN.first, exact.last), Period(exact.first, UNKNOWN.last)]
            if day == GOES_ON or random.random() < 0.6:
                return exact
            return random.choice(
                [*odd, period(iso(day)[:4]), period(iso(day)[:7]), period(f"{iso(day)} 09:30")]
            )

        run = model_of(draw_tables(random), dating, random.random() < 0.5).run("1000-02-28")
        for program in (any_program(random, Question) for _ in range(40)):
            assert adapter.validate_json(adapter.dump_json(program)) == program
            outcome = None
            with suppress(InputError):
                outcome = run.outcome(program)
            if outcome is not None:
                ran, answers = ran + 1, outcome.answers(100)
                assert [answer.value for answer in answers] == outcome.values(100) and len(
                    answers
                ) == outcome.total
                assert outcome.message or outcome.found, program
                assert not outcome.found or all(answer.evidence for answer in answers), program
                assert sentence(program, run) and hash(outcome.key) is not None
                assert outcome.undated or not outcome.is_provisional
                assert outcome.anchor is None or "anchor" in str(to_json(program))
    assert ran > 150


@pytest.mark.parametrize("seed", range(3))
def test_triples_give_the_same_answers_in_any_order(seed):
    for random in (Random(f"{seed}/{n}") for n in range(20)):
        tables = draw_tables(random)
        coarse = {days_of(day)[0]: period(day[: random.choice([4, 7, 10, 10])]) for day in DAYS}
        shuffled = {name: random.sample(rows, len(rows)) for name, rows in tables.items()}
        models = [
            model_of(each, lambda day, c=coarse: c.get(day) or by_the_day(day)) for each in (tables, shuffled)
        ]
        selections, answers = programs(random)
        for program in [*(ValuesOf(rows, "who") for rows in selections), *answers]:
            if ROW not in str(program) and not isinstance(program, LongestRun):
                ours, theirs = (sorted(model.ask(program, as_of="1001-06-30")) for model in models)
                assert ours == theirs, (program, tables)
