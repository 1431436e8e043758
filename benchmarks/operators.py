"""Times every operator as its table grows, and whole-table programs beside DuckDB.

pip install duckdb; python -m benchmarks.operators [--sizes 10000 ...] [--only NAME]
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Annotated, Any

import numpy as np
import typer

from app import algebra as a
from app.algebra import END, LENGTH, START, TIME
from app.algebra.serialising import operators
from app.tables.facts import Facts, index_cells
from app.tables.neighbourhood import Neighbourhood
from app.tables.table import Column, Kind, Table, Type
from app.tables.time import DAY, Period

_SITES, _BOOKINGS_EACH = 20, 50
_FIRST, _YEAR, _AS_OF = Period.of(2010).first, Period.of(2015), Period.of(2018, 6, 1).last
ALL = a.AllRows("bookings")
HUB, ONE = a.Where(ALL, "site", ("site 0",)), a.Where(ALL, "person", ("person 7",))


def bookings(count: int) -> Facts:
    """Each person books again and again, and half of all bookings are at one site."""
    random = np.random.default_rng(0)
    people = np.arange(count, dtype=np.int32) // _BOOKINGS_EACH
    sites = np.where(people % 2, 0, people // 2 % _SITES).astype(np.int32)
    days, pauses = random.integers(1, 90, count), random.choice([0, 0, 3, 40], count)
    ends = (days + pauses).reshape(-1, _BOOKINGS_EACH).cumsum(axis=1).ravel()
    times = _FIRST + DAY * np.stack([ends - days, ends - days, ends, ends], axis=1) + [0, DAY - 1] * 2
    fees, paid = random.integers(1, 500, count, np.int32), random.integers(0, 2, count, np.int32)
    names = [
        *("no", "yes", *(f"site {n}" for n in range(_SITES))),
        *(f"person {n}" for n in range(count // _BOOKINGS_EACH)),
    ]
    columns = [
        Column("person", Type.NAME, people + 2 + _SITES),
        Column("site", Type.NAME, sites + 2),
        Column("fee", Type.NUMBER, fees, [*map(str, range(500))], fees.astype(float)),
        Column("paid", Type.FLAG, paid, numbers=paid.astype(float)),
        Column("booked", Type.TIME, np.zeros(count, np.int32), ["?"], times=times[:, [0, 1, 0, 1]] - 7 * DAY),
    ]
    places = np.arange(count)
    table = Table("bookings", Kind.STATE, columns, times, places.astype(np.int32), places.astype(np.uint64))
    return Facts("", names, names, [], [table], *index_cells([table], len(names), {}))


def programs() -> dict[str, a.Question]:
    """Named by the operator that each is there for."""
    people, ours = a.ValuesOf(HUB, "person"), ("person", "site")
    selections: dict[str, a.Rows] = {
        "all_rows": ALL,
        "where": a.Where(HUB, "person", ("person 7",), negated=True),
        "among": a.Among(ALL, "person", people),
        "among, concurrent": a.Among(ALL, "site", a.ValuesOf(HUB, "site"), concurrent=True),
        "threshold": a.Threshold(ALL, LENGTH, ">", 365.25 * DAY / 12),
        "filled": a.Filled(ALL, END),
        "flagged": a.Flagged(ALL, "paid", True),
        "like": a.Like(ALL, "fee", "=", HUB),
        "recurring": a.Recurring(ALL, "person", ">", 40),
        "dated": a.Dated(ALL, "during", (_YEAR,)),
        "current": a.Current(ALL),
        "beyond": a.Beyond(ALL, None, END),
        "upcoming": a.Upcoming(ALL),
        "with_plans": a.WithPlans(ALL),
        "against": a.Against(ALL, "during", HUB),
        "against, after": a.Against(ALL, "after", HUB),
        "neighbour": a.Neighbour(ALL, "after", ONE, within="site"),
        "neighbour, of a hub": a.Neighbour(ALL, "after", a.Dated(HUB, "during", (_YEAR,), START)),
        "neighbour, of many events": a.Neighbour(ALL, "after", HUB, "booked", "booked", "site"),
        "pick": a.Pick(ALL, TIME, descending=True, limit=10),
        "tenures": a.Tenures(ALL, ours),
        "hull": a.Hull(ALL),
        "senior": a.Senior(ALL, "site"),
    }
    return {name: a.ValuesOf(rows, "person") for name, rows in selections.items()} | {
        "values_of, dates": a.ValuesOf(ALL, TIME),
        "values_of, lengths": a.ValuesOf(ALL, LENGTH),
        "values_of, one name": a.ValuesOf(a.Pick(a.Tenures(ONE, ours), TIME, descending=True), START),
        "combined": a.Combined("difference", a.ValuesOf(ALL, "person"), people),
        "top_group": a.TopGroup(ALL, "person", LENGTH),
        "vacancies": a.Vacancies(ALL),
        "time_vacant": a.TimeVacant(ALL),
        "count": a.Count(a.ValuesOf(ALL, "person")),
        "total": a.Total(ALL, LENGTH),
        "mean": a.Mean(ALL, "fee"),
        "median": a.Median(ALL, "fee"),
        "spread": a.Spread(ALL, TIME),
        "duration": a.Duration(ALL),
        "gap": a.Gap(a.ValuesOf(ALL, START), a.ValuesOf(HUB, START)),
        "gap, in each row": a.Gap(a.ValuesOf(ALL, START), a.ValuesOf(ALL, END)),
        "longest_run": a.LongestRun(HUB),
        "difference": a.Difference(a.Count(ALL), a.Count(HUB)),
        "exceeds": a.Exceeds(a.Total(ALL, "fee"), a.Total(HUB, "fee")),
        "exists": a.Exists(a.Dated(HUB, "during", (_YEAR,))),
    }


_BEGUN = f"start <= {_AS_OF}"
SQL: list[tuple[a.Question, str]] = [
    (a.Total(ALL, "fee"), "select sum(fee) from t"),
    (a.Median(ALL, "fee"), "select median(fee) from t"),
    (a.Count(a.Threshold(ALL, "fee", ">", 400)), f"select count(*) from t where fee > 400 and {_BEGUN}"),
    (a.Count(a.ValuesOf(ALL, "person")), f"select count(distinct person) from t where {_BEGUN}"),
    (a.TopGroup(ALL, "site"), f"select site from t where {_BEGUN} group by 1 order by count(*) desc limit 1"),
    (a.TopGroup(ALL, "person", "fee"), "select person from t group by 1 order by sum(fee) desc limit 1"),
    (
        a.Mean(a.Dated(ALL, "during", (_YEAR,)), "fee"),
        f"select avg(fee) from t where start <= {_YEAR.last} and finish >= {_YEAR.first}",
    ),
    (a.ValuesOf(a.Pick(ALL, "fee", True), "fee"), "select max(fee) from t"),
]


def answer(facts: Facts, program: a.Question) -> a.Run:
    """All that a reply needs."""
    run = a.Run(Neighbourhood(facts), _AS_OF)
    outcome = run.outcome(program)
    _ = outcome.answers(100), outcome.message, a.sentence(program, run)
    return run


def milliseconds(work: Callable[[], Any]) -> float:
    """The least processor time of a few runs, over all threads."""
    spent: list[float] = []
    while len(spent) < 2 or (len(spent) < 7 and sum(spent) < 0.3):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return 1000 * min(spent)


def _growth(models: list[Facts], only: str) -> None:
    timed = {name: program for name, program in programs().items() if only in name}
    untimed = {each.op for each in operators()} - {name.split(",")[0] for name in programs()}  # type: ignore[attr-defined]
    sizes = [len(facts.tables[0].rows) for facts in models]
    print(f"| ms | {' | '.join(f'{size:,} rows' for size in sizes)} | exponent | work, millions |")
    print("|---" * (len(sizes) + 3) + "|")
    for name, program in timed.items():
        times, work = [], 0
        with suppress(a.TooMuchWork):
            for facts in models:
                work = answer(facts, program).work
                times.append(milliseconds(partial(answer, facts, program)))
        cells = [f"{each:.1f}" for each in times] + ["refused"] * (len(sizes) - len(times))
        last = len(times) - 1
        exponent = math.log(times[-1] / times[0], sizes[last] / sizes[0]) if last > 0 else math.nan
        print(f"| {name} | {' | '.join(cells)} | {exponent:.2f} | {work / 1e6:.1f} |", flush=True)
    if untimed:
        raise SystemExit(f"No program times {', '.join(sorted(untimed))}.")


def _beside_duckdb(facts: Facts) -> None:
    table, labels = facts.tables[0], np.array(facts.labels, dtype=object)
    person, site, fee = table.columns[:3]
    columns = {"person": labels[person.cells], "site": labels[site.cells], "fee": fee.numbers}
    database = import_module("duckdb").connect(config={"threads": 1})
    database.register("arrays", columns | {"start": table.times[:, 0], "finish": table.times[:, 3]})
    database.execute("create table t as select * from arrays")

    def fetched(sql: str) -> Any:
        return database.execute(sql).fetchone()[0]

    print(f"\n| {len(table.rows):,} rows, one thread | ours, ms | DuckDB, ms | ratio |\n|---|---|---|---|")
    for program, sql in SQL:
        run, known = answer(facts, program), fetched(sql)
        values = run.outcome(program).values(100)
        if not (known in values if isinstance(known, str) else math.isclose(float(values[0]), known)):
            raise SystemExit(f"{sql} gives {known}, and its program {values}.")
        ours, theirs = milliseconds(partial(answer, facts, program)), milliseconds(partial(fetched, sql))
        print(f"| {a.sentence(program, run)} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |")


def main(
    sizes: Annotated[list[int] | None, typer.Option(help="Multiples of 50.")] = None,
    only: Annotated[str, typer.Option(help="Part of a program's name, or `sql`.")] = "",
) -> None:
    models = [bookings(size) for size in sizes or (10_000, 100_000, 1_000_000)]
    if only != "sql":
        _growth(models, only)
    if only in ("", "sql"):
        _beside_duckdb(models[-1])


if __name__ == "__main__":
    typer.run(main)
