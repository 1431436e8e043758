"""Edits to the rows of wide tables."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.errors import InputError
from app.tables.building import Options, build
from app.tables.facts import index_cells
from app.tables.storage import sheet
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.drafts import NewFact
from app.tables.storage.edits import add_facts, delete_fact, patch_fact
from app.tables.storage.listing import list_facts
from tests.storage.stored import id_of, listed, rows

HEADER = "Name,Team,Salary,Remote,From,To\n"
ADA, BO = 'Ada,Research,"$90,000",yes,2001-03-01,2009-06-30\n', 'Bo,Sales,"$50,000",no,2005-01-10,\n'
TABLE = HEADER + ADA + BO
PRICES = (
    "Product,Price,Effective date\nTea,3,2020-01-01\nTea,4,2021-01-01\nTea,5,2022-01-01\nJam,2,2020-01-01\n"
)


def test_a_wide_row_is_described_with_all_its_cells(directory):
    (fact,) = listed(directory, subject="Bo")
    cells = {
        "Name": "Bo",
        "Team": "Sales",
        "Salary": "$50,000",
        "Remote": "no",
        "From": "2005-01-10",
        "To": None,
    }
    assert fact == {
        **{"id": fact["id"], "source_row": 3, "subject": "Bo", "relation": "Team", "object": "Sales"},
        **{"start": "2005-01-10", "end": None, "table": "table", "cells": cells},
        **{"ongoing": True, "subject_id": "Bo", "object_id": "Sales"},
    }


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({"cells": {"team": "sales"}}, ["Bo"]),
        ({"cells": {"Salary": "90000", "From": "2001"}}, ["Ada"]),
        ({"cells": {"To": None}, "table": "TABLE"}, ["Bo"]),
        ({"relation": "Remote", "object": "yes"}, ["Ada"]),
        ({"entity": "Research"}, ["Ada"]),
        ({"object": "Ada"}, []),
        ({"cells": {"Colour": "red"}}, []),
        ({"table": "other"}, []),
    ],
)
def test_rows_are_listed_by_their_cells(directory, filters, names):
    assert [fact["subject"] for fact in listed(directory, **filters)] == names


def test_a_column_of_ticks_takes_another_tick(directory, rebuild):
    rebuild("Name,Team,Remote\nAda,Research,x\nBo,Sales,\n")
    patch_fact(directory, id_of(directory, subject="Bo"), {"cells": {"Remote": "x"}})
    assert rows(directory, subject="Bo") == ["Bo,Sales,x"]


def test_a_row_is_added_by_its_cells_once(directory):
    batch = [
        NewFact(cells={"name": "Cy", "Team": "SALES", "Salary": "$50,000", "Remote": "y", "From": "2020"})
    ]
    first = add_facts(directory, batch)
    assert (first.added, first.facts[0]["ongoing"], add_facts(directory, batch)) == (
        1,
        True,
        (0, first.facts),
    )
    assert rows(directory, subject="Cy") == ["Cy,Sales,$50,000,y,2020,"]
    _, _, salary, remote, *_ = directory.facts().tables[0].columns
    assert (salary.numbers[2], remote.numbers[2], salary.cells[2]) == (50_000, 1, salary.cells[1])
    source_row = {"Name": "Bo", "Team": "Sales", "Salary": "50000", "Remote": "no"}
    assert add_facts(directory, [NewFact(cells=source_row, start="10 January 2005")]).added == 0


def test_a_triple_whose_relation_is_a_header_becomes_a_row(directory):
    (fact,) = add_facts(directory, [NewFact("Cy", "team", "Sales", "2020", "2021")]).facts
    assert (fact["table"], rows(directory, subject="Cy")) == ("table", ["Cy,Sales,,,2020,2021"])


def test_a_correction_keeps_dates_and_their_cells_in_step(directory):
    id = id_of(directory, subject="Bo")
    assert patch_fact(directory, id, {"end": "2020-05-31"})["cells"]["To"] == "2020-05-31"
    assert patch_fact(directory, id, {"cells": {"From": "3 May 2006"}})["start"] == "2006-05-03"
    assert patch_fact(directory, id, {"cells": {"To": None, "Salary": None}, "object": "Legal"})["ongoing"]
    assert rows(directory, subject="Bo") == ["Bo,Legal,,no,3 May 2006,"]


@pytest.mark.parametrize(("known", "start"), [("25/03/2001", "2012-04-03"), ("03/25/2001", "2012-03-04")])
def test_a_date_cell_has_its_columns_order_of_day_and_month(directory, rebuild, known, start):
    rebuild(f"Name,Team,From,To\nAda,Sales,{known},\n")
    assert patch_fact(directory, id_of(directory), {"cells": {"From": "03/04/2012"}})["start"] == start


def test_a_range_in_one_cell_follows_its_row(directory, rebuild):
    rebuild("Company,CEO,Tenure\nAcme,Ada,1999-2004\nAcme,Bo,2004 to present\n")
    id = id_of(directory, entity="Bo")
    assert patch_fact(directory, id, {"end": "2010"})["cells"]["Tenure"] == "2004 to 2010"
    assert patch_fact(directory, id, {"cells": {"Tenure": "2005-2011"}})["end"] == "2011"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"cells": {"Colour": "red"}}, "has no column 'Colour'. It has: Name, Team"),
        ({"cells": {"Salary": "lots"}}, "Salary: 'lots' is not a number"),
        ({"cells": {"Salary": "€5"}}, r"not in the column's unit, \$"),
        ({"cells": {"Remote": "often"}}, "neither yes nor no"),
        ({"cells": {"From": "soon"}}, "From: .*Write a date like"),
        ({"cells": {"To": "1999"}}, "before it starts"),
        ({"cells": {"To": "2011"}, "end": "2012"}, "one end in `end` and another"),
        ({"cells": {"Name": "Al"}, "subject": "Cy"}, "gives 'Name' twice"),
        ({"relation": "Remote"}, "Give the `object`"),
        ({"table": "other"}, "no table 'other'"),
    ],
)
def test_a_bad_cell_is_named_and_changes_nothing(directory, changes, cause):
    with pytest.raises(InputError, match=cause):
        patch_fact(directory, id_of(directory, subject="Bo"), changes)
    assert not directory.journal.end().number


def test_numbers_stay_and_untouched_tables_are_shared(directory, tmp_path):
    (tmp_path / "prices.csv").write_text(PRICES)
    build([tmp_path / "table.csv", tmp_path / "prices.csv"], directory.path)
    old = directory.facts()
    delete_fact(directory, id_of(directory, subject="Ada"))
    patch_fact(directory, id_of(directory, subject="Bo"), {"cells": {"Team": "Legal"}})
    new = directory.facts()
    assert new.tables[1] is old.tables[1] and new.tables[0].columns[0] is old.tables[0].columns[0]
    assert (new.tables[0].removed, new.tables[0].rows.tolist(), new.labels) == (
        {0},
        [1],
        [*old.labels, "Legal"],
    )
    assert (old.tables[0].rows.tolist(), old.degree(old.entity_number("Sales"))) == ([0, 1], 1)


def test_a_change_log_has_its_ends_worked_out_again(directory, rebuild):
    def ends():
        return [fact["end"] for fact in listed(directory, subject="Tea")]

    rebuild(PRICES)
    add_facts(directory, [NewFact(cells={"Product": "Tea", "Price": "6"}, start="2023-01-01")])
    assert ends() == ["2021-01-01", "2022-01-01", "2023-01-01", None]
    delete_fact(directory, id_of(directory, cells={"Price": "4"}))
    patch_fact(directory, id_of(directory, cells={"Price": "3"}), {"cells": {"Price": "3.5"}})
    patch_fact(directory, id_of(directory, cells={"Price": "5"}), {"start": "2022-06-01"})
    assert ends() == ["2022-06-01", "2023-01-01", None]
    patch_fact(directory, id_of(directory, cells={"Price": "6"}), {"end": "2024-01-01"})
    patch_fact(directory, id_of(directory, cells={"Price": "5"}), {"subject": "Jam"})
    assert ends() == ["2023-01-01", "2024-01-01"]


def test_edits_follow_their_rows_into_a_renamed_export_with_other_cells(directory, rebuild):
    patch_fact(directory, id_of(directory, subject="Bo"), {"cells": {"Team": "Legal"}})
    delete_fact(directory, id_of(directory, subject="Ada"))
    add_facts(directory, [NewFact(cells={"Name": "Cy", "Team": "Sales", "Remote": "no"}, start="2020")])
    later = "Name,Team,Salary,From,To\n"
    later += "Bo,Sales,$55,2005-01-10,2022-01-31\nAda,Research,$95,2001-03-01,2009-06-30\n"
    report = rebuild(later, "export-2")
    assert rows(directory) == ["Bo,Legal,$55,2005-01-10,2022-01-31", "Cy,Sales,,2020,"]
    assert "An edit loses cells" in report


def test_an_instant_is_read_and_shown_in_the_zone_of_the_model(directory, tmp_path):
    (tmp_path / "shifts.csv").write_text(
        "Nurse,Ward,Start,End\nAda,North,2024-01-05 08:00,2024-01-05 16:30\n"
    )
    build(tmp_path / "shifts.csv", directory.path, Options(time_zone="Europe/Paris"))
    fact = patch_fact(directory, id_of(directory), {"end": "2024-07-05T16:00:00Z"})
    assert (fact["start"], fact["end"]) == ("2024-01-05T08:00:00+01:00", "2024-07-05T18:00:00+02:00")


def test_a_start_writes_each_table_once_however_many_edits_it_has(directory, monkeypatch):
    for number in range(20):
        add_facts(directory, [NewFact(f"P{number}", "Team", "Sales", "2020")])
    calls, rewritten = [], sheet.rewritten
    monkeypatch.setattr(sheet, "rewritten", lambda *arguments: calls.append(1) or rewritten(*arguments))
    assert (len(listed(directory)), len(calls)) == (22, 1)


NAME = st.sampled_from(["Ada", "Bo", "Sales", "Cy", "Ada; Bo"])
STEP = st.tuples(st.sampled_from("++~~-r"), NAME, NAME, st.sampled_from(["2001", "2005"]), st.integers(0, 9))


@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(STEP, max_size=10))
def test_edits_taken_one_by_one_or_at_once_give_the_same_rows_and_index(directory, rebuild, steps):
    directory.journal.path.unlink(missing_ok=True)
    rebuild(
        "Name,Team,From,To\nAda,Sales,2001,\nBo,Sales,2001,2009\nAda; Bo,Legal,2005,\nBo; Cy,Legal,2005,\n"
    )
    directory = ModelDirectory(directory.path)
    expected = {fact["id"]: fact for fact in list_facts(directory.facts()).facts}
    for action, subject, object_, start, pick in steps:
        id = list(expected)[pick % len(expected)] if expected else None
        if action in "+r":
            new = NewFact(subject, "Team" if action == "+" else "knows", object_, start)
            (fact,) = add_facts(directory, [new]).facts
            expected[fact["id"]] = fact
        elif id and action == "-":
            del expected[delete_fact(directory, id)["id"]]
        elif id:
            try:
                expected[id] = patch_fact(
                    directory, id, {"subject": subject, "object": object_, "start": start}
                )
                assert [expected[id][key] for key in ("subject", "object", "start")] == [
                    subject,
                    object_,
                    start,
                ]
            except InputError as error:
                assert "would repeat" in str(error)
    stepwise, at_once = directory.facts(), ModelDirectory(directory.path).facts()
    assert (stepwise.labels, list_facts(stepwise)) == (at_once.labels, list_facts(at_once))
    assert {fact["id"]: fact for fact in list_facts(at_once).facts} == expected
    for facts in (stepwise, at_once):
        offsets, index = index_cells(facts.tables, len(facts.labels), facts.members)
        assert np.array_equal(facts.offsets, offsets) and np.array_equal(facts.index, index)
        assert facts.index.dtype == index.dtype


@pytest.mark.parametrize("start", ["2010-03-01", "once"])
def test_mending_one_date_gives_a_row_its_time(directory, rebuild, start):
    rebuild(HEADER + ADA.replace("2001-03-01", start) + BO + BO.replace("Bo", "Cy"))
    patch_fact(directory, id_of(directory, subject="Ada"), {"cells": {"From": "2001-03-01"}})
    (fact,) = listed(directory, subject="Ada")
    assert (fact["start"], fact["end"]) == ("2001-03-01", "2009-06-30")
