import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.tables.time import day_number
from app.language.dates import find_dates

AS_OF = day_number(2024, 6, 15)


def found(text):
    return [
        (text[m.start : m.end], m.period.iso() if m.period else m.problem) for m in find_dates(text, AS_OF)
    ]


PERIODS = {
    "March 3rd 1995": "1995-03-03",
    "the 3rd of March, 1995": "1995-03-03",
    "9/15/2022": "2022-09-15",
    "2009-06-14T10:00:00Z": "2009-06-14",
    "Apr, 2008": "2008-04",
    "April in the year 2008": "2008-04",
    "2007-05": "2007-05",
    "880": "0880",
    "the year 880": "0880",
    "44 BC": "-0043",
    "the 1970s": "1970/1979",
    "the 70s": "1970/1979",
    "’70s": "1970/1979",
    "the seventies": "1970/1979",
    "the late 1990s": "1996/1999",
    "the 1800s": "1800/1899",
    "the 2000s": "2000/2009",
    "the nineteenth century": "1800/1899",
    "the 1st century BC": "-0099/0000",
    "Q3 2016": "2016-07/2016-09",
    "the last quarter of 2016": "2016-10/2016-12",
    "early 2015": "2015-01/2015-04",
    "2011/12": "2011/2012",
    "1999-00": "1999/2000",
    "2010–2015": "2010/2015",
    "3-9 May 2016": "2016-05-03/2016-05-09",
    "March-June 2016": "2016-03/2016-06",
    "last year": "2023",
    "this month": "2024-06",
    "last week": "2024-06-03/2024-06-09",
    "yesterday": "2024-06-14",
    "March last year": "2023-03",
    "three years ago": "2021",
    "twenty-five years ago": "1999",
    "the past five years": "2019-06-15/2024-06-15",
    "the last decade": "2014-06-15/2024-06-15",
}


@pytest.mark.parametrize("date", PERIODS)
def test_a_mention_covers_the_date_and_not_its_preposition(date):
    assert found(f"Who led İzmir in {date}?") == [(date, PERIODS[date])]


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("between 2011 and 2016", ["2011", "2016"]),
        ("between 880 and 900", ["0880", "0900"]),
        ("between March and June 2016", ["2016-03", "2016-06"]),
        ("from November to February 2016", ["2015-11", "2016-02"]),
        ("between 1 January and 30 June 2016", ["2016-01-01", "2016-06-30"]),
        ("from 3 to 9 May 2016", ["2016-05-03", "2016-05-09"]),
        ("What was Theresa May in 2016?", ["2016"]),
    ],
)
def test_the_two_ends_of_a_range_share_what_is_said_once(text, periods):
    assert [period for _, period in found(text)] == periods


@pytest.mark.parametrize(
    ("date", "problem"),
    [
        ("30 February 2017", "not a date in the calendar"),
        ("2017-02-30", "not a date in the calendar"),
        ("2015-2010", "not a date in the calendar"),
        ("03/04/2012", "day or the month first"),
        ("3 March", "no year"),
        ("March", "no year"),
    ],
)
def test_an_unreadable_date_is_named_and_not_widened(date, problem):
    [mention] = find_dates(f"Who was chair in {date}?", AS_OF)
    assert mention.period is None
    assert date in mention.problem and problem in mention.problem


@pytest.mark.parametrize(
    "text",
    [
        "Who is currently chair, now, today?",
        "Who was the 16th president, and who may hold the 14th district?",
        "What was the last year of her last month?",
        "nixons last day and last year as president",
        "Who came after María?",
        "Who flew the 747 and left after 3 years?",
        "Who paid $2000 or 1,500 euros?",
    ],
)
def test_other_words_and_numbers_are_not_dates(text):
    assert found(text) == []


def test_a_bare_number_may_be_part_of_a_name():
    assert [m.sure for m in find_dates("Who led Project 2020 in May 2017?", AS_OF)] == [False, True]


WORDS = "1 30 0 880 2016 99999999 3rd may Feb. BC AD the of in year years ago last past Q4 century 70s and"


@settings(max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS.split()) | st.text(max_size=2), st.sampled_from("   -/.,"))))
def test_any_text_gives_ordered_mentions_with_a_period_or_a_problem(pieces):
    text, position = "".join(word + mark for word, mark in pieces), 0
    for mention in find_dates(text, AS_OF):
        assert position <= mention.start < mention.end <= len(text)
        assert (mention.period is None) != (mention.problem is None)
        assert mention.period is None or (
            mention.period.first <= mention.period.last and mention.period.iso()
        )
        position = mention.end
