import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.tables.spelling import AmbiguousDate, read_date
from app.tables.time import DAY

SPELLINGS = {
    "1995-03-03": [
        *("1995-03-03", "1995-3-3", "1995/03/03", "19950303", "3 March 1995", "March 3rd, 1995", "03-Mar-95"),
        *(
            "3rd of March 1995",
            "03MAR1995",
            " march  3 1995 ",
            "Friday, 3 March 1995",
            "3/3/95",
            "3. March 1995",
        ),
        *("1995-03-03T23:30:00-05:00", "1995-03-03 00:00:00", "3/3/1995 4:15 PM"),
    ],
    "2009-06-14": ["14.06.2009", "6/14/2009", "14-Jun-09"],
    "2008-09": ["2008-09", "09/2008", "Sep-2008", "Sep, 2008", "Sept. 2008", "Sep-08", "September of 2008"],
    "0880": ["880", "0880", "AD 880", "880 C.E."],
    "-0043": ["44 BC", "44 B.C.E.", "-0043"],
    "-0043-03-15": ["15 March 44 BC", "-0043-03-15"],
}


@pytest.mark.parametrize("iso", SPELLINGS)
def test_each_spelling_keeps_its_precision(iso):
    assert {text: read_date(text).iso() for text in SPELLINGS[iso]} == dict.fromkeys(SPELLINGS[iso], iso)


def test_an_open_order_of_day_and_month_is_never_guessed():
    with pytest.raises(AmbiguousDate, match="03/04/2012"):
        read_date("03/04/2012", None)
    assert read_date("03/04/2012", True).iso() == "2012-04-03"
    assert read_date("03/04/2012", False).iso() == "2012-03-04"


def test_a_date_that_breaks_the_settled_order_is_refused():
    with pytest.raises(ValueError, match="not in the calendar"):
        read_date("14/06/2009", day_first=False)


@pytest.mark.parametrize(
    "text",
    ["30 February 2017", "1900-02-29", "2009-13", "2009-00-00", "0 BC", "3 March", "March 12", "2007.1", ""],
)
def test_no_such_day_is_refused_rather_than_rolled_over(text):
    with pytest.raises(ValueError, match="not"):
        read_date(text, True)


@given(st.dates())
def test_any_day_reads_back(day):
    assert read_date(day.isoformat()).first == day.toordinal() * DAY
    assert read_date(f"{day.day} {day:%B} {day.year:04d}").first == day.toordinal() * DAY
