"""Many rows take other ways through the operators, and cost no more than a question may."""

import pickle
from datetime import date, timedelta
from random import Random

import numpy as np
import pytest
from asking import Model, dated, period

from app.algebra import (
    END,
    LENGTH,
    START,
    TIME,
    AllRows,
    Among,
    Count,
    Gap,
    Run,
    Tenures,
    TooMuchWork,
    ValuesOf,
)
from app.algebra.arrays import sorted_by
from app.algebra.evidence import by_time
from app.algebra.gaps import between
from app.algebra.work import MOST_WORK
from app.tables.neighbourhood import Neighbourhood
from app.tables.time import DAY
from benchmarks.operators import ALL, answer, bookings, programs

FACTS = bookings(1500)


def whole_run():
    return Run(Neighbourhood(FACTS), period("2018-06-01").last)


def model_of(rows):
    lines = [f"{name}, Depot, {start}, {end}" for name, start, end in rows]
    return Model.of_grids(stays="\n".join(["Name, Site, From, To", *lines]))


def day(number):
    return date(2020, 1, 6) + timedelta(number)


@pytest.mark.parametrize("name", programs())
def test_rows_sorted_into_kinds_give_the_answers_and_evidence_of_rows_read_one_by_one(name, monkeypatch):
    program = programs()[name]
    by_kinds = answer(FACTS, program).outcome(program)
    expected = by_kinds.total, by_kinds.answers(12)
    monkeypatch.setattr("app.algebra.cells.FEW", 10**9)
    one_by_one = answer(FACTS, program).outcome(program)
    assert (one_by_one.total, one_by_one.answers(12)) == expected


def test_alike_lengths_and_gaps_are_spelt_as_each_would_be():
    random = Random(0)
    starts = [random.randrange(800) for _ in range(900)]
    rows = [
        (f"Guest {n}", day(s), day(s + random.choice([28, 29, 30, 31, 59, 365])))
        for n, s in enumerate(starts)
    ]
    expected = {between(period(str(start)), period(str(end))).iso() for _, start, end in rows}
    model, stays = model_of(rows), AllRows("stays")
    assert set(model.ask(Gap(ValuesOf(stays, START), ValuesOf(stays, END)))) == expected
    assert model.facts.tables[0].end_included or set(model.cells(stays, LENGTH)) == expected


@pytest.mark.parametrize("backwards", [False, True])
def test_the_head_of_an_order_is_that_of_the_whole_order(backwards):
    rows, order = whole_run().rows(ALL), by_time(TIME, backwards, backwards)
    head = order(rows, 20)
    assert 20 <= len(head) < len(rows) and head.tolist() == order(rows, len(rows))[: len(head)].tolist()


@pytest.mark.parametrize("count", [1, 2, 4])
def test_packed_keys_sort_as_separate_ones(count):
    random = np.random.default_rng(0)
    keys = [
        random.choice(values, 900)
        for values in ([-1, 4, 9], [-(10**14), 0, DAY, 10**14], [7], [0, 10**14, 3])[:count]
    ]
    assert sorted_by(*keys).tolist() == np.lexsort(keys[::-1]).tolist()


def test_a_crowd_at_one_site_costs_work_in_step_with_its_rows():
    def work(people):
        model = model_of(
            (f"Guest {n}", day(42 * k), day(42 * k + 38)) for n in range(people) for k in range(10)
        )
        run = model.run()
        march = dated(Tenures(model.where("stays", "Site", "Depot"), ("Name", "Site")), "during", "2020-03")
        assert run.outcome(ValuesOf(march, "Name")).total == people
        return run.work

    assert work(400) < 4.4 * work(100)


def test_pairs_beyond_the_budget_are_refused_before_they_are_made():
    count = 2500
    rows = [(f"Guest {n}", day(-9), day(3 * count)) for n in range(count)]
    model = model_of([*rows, *(("Warden", day(3 * n), day(3 * n + 1)) for n in range(count))])
    sites = ValuesOf(model.where("stays", "Name", "Warden"), "Site")
    run = model.run("2050-01-01")
    with pytest.raises(TooMuchWork, match="Narrow it"):
        run.outcome(Count(Among(AllRows("stays"), "Site", sites, concurrent=True)))
    assert run.outcome(sites).values(1) == ["Depot"]


def test_a_runs_programs_share_the_budget_and_an_answer_can_always_be_explained():
    run, people = whole_run(), ValuesOf(ALL, "person")
    outcome = run.outcome(people)
    run.work = MOST_WORK
    with pytest.raises(TooMuchWork):
        run.outcome(Count(ALL))
    assert run.outcome(people) is outcome and len(outcome.answers(5)) == 5


def test_a_program_leaves_its_hash_behind_when_it_is_sent_to_another_process():
    program = dated(ALL, "during", "2015")
    assert {program: 1}[pickle.loads(pickle.dumps(program))] and b"_hash" not in pickle.dumps(program)
