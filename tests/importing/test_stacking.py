"""Sheets and files with the same headers."""

import pytest

from app.tables.building import read_facts
from tests.importing.views import cells, intervals


@pytest.fixture
def stack(tmp_path):
    def stack(files):
        for name, text in files.items():
            (tmp_path / f"{name}.csv").write_text(text)
        return read_facts([tmp_path / f"{name}.csv" for name in files])

    return stack


@pytest.mark.parametrize(
    ("names", "column", "texts", "starts"),
    [
        (["catch 2021", "catch 2022"], "Year", ["2021", "2022"], ["2021", "2022"]),
        (["March 2021", "April 2021"], "Period", ["March 2021", "April 2021"], ["2021-03", "2021-04"]),
        (["catch Oban", "catch Wick"], "File", ["Oban", "Wick"], ["?", "?"]),
    ],
)
def test_what_only_their_names_say_is_a_column(stack, names, column, texts, starts):
    facts, _ = stack(dict.fromkeys(names, "Boat,Crates\nTern,4\n"))
    assert (cells(facts, column), [start for start, _ in intervals(facts.tables[0])]) == (texts, starts)


def test_the_month_in_a_name_completes_a_column_of_days(stack):
    facts, _ = stack({"March 2021": "Day,Boat\n30,Tern\n", "April 2021": "Day,Boat\n2,Skua\n"})
    assert [start for start, _ in intervals(facts.tables[0])] == ["2021-03-30", "2021-04-02"]


def test_exports_that_overlap_count_a_row_once_and_twins_in_one_are_kept(stack):
    header, tern, skua = "Date,Boat\n", "2021-03-30,Tern\n", "2021-04-02,Skua\n"
    facts, report = stack({"catch": header + tern * 2, "catch (1)": header + tern + skua})
    assert (cells(facts, "Boat"), report.rows("The same as a row")) == (["Tern", "Tern", "Skua"], [2])
