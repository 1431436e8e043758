import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.language.dates import find_dates, in_year
from app.tables.time import DAY, FOREVER, HOUR, Period

AS_OF = Period.of(2024, 6, 15).first + 14 * HOUR  # a Saturday


def found(text, zone=None):
    return [
        (text[m.start : m.end], m.period.iso() if m.period else m.problem)
        for m in find_dates(text, AS_OF, zone)
    ]


PERIODS = {
    "March 3rd 1995": "1995-03-03",
    "the 3rd of March, 1995": "1995-03-03",
    "Friday 21st": "2024-06-21",
    "Thurs the 30th": "2024-05-30",
    "9/15/2022": "2022-09-15",
    "2009-06-14T10:00:00Z": "2009-06-14T10:00:00",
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
    "week 19 of 2024": "2024-05-06/2024-05-12",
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
    "the 5th of last month": "2024-05-05",
    "the end of the day yesterday": "2024-06-14T23:59:59",
    "the end of the day before yesterday": "2024-06-13T23:59:59",
    "this time last year": "2023-06-15",
    "the 12 months to March 2020": "2019-04/2020-03",
    "today": "2024-06-15",
    "the day before yesterday": "2024-06-13",
    "the day after tomorrow": "2024-06-17",
    "1 month and 1 day ago": "2024-05-14",
    "the day after 13 January 2025": "2025-01-14",
    "two weeks before 1 March 2024": "2024-02-16",
    "two years after March 2010": "2012-03",
    "the year before 2010": "2009",
    "the year before last": "2022",
    "the week after next": "2024-06-24/2024-06-30",
    "a week from today": "2024-06-22",
    "a year ago today": "2023-06-15",
    "two hours ago": "2024-06-15T12:00:00",
    "the three days after 5 May 2020": "2020-05-06/2020-05-08",
    "last Wednesday": "2024-06-12",
    "last Saturday": "2024-06-08",
    "next Monday": "2024-06-17",
    "this Tuesday": "2024-06-11",
    "Tuesday last week": "2024-06-04",
    "Friday": "2024-06-14",
    "last weekend": "2024-06-08/2024-06-09",
    "Friday 14 June 2024": "2024-06-14",
    "the first Monday of March 2024": "2024-03-04",
    "the last day of February 2024": "2024-02-29",
    "the first three months of 2020": "2020-01/2020-03",
    "the week of 13 June 2024": "2024-06-10/2024-06-16",
    "2024-W01": "2024-01-01/2024-01-07",
    "the month of May 2020": "2020-05",
    "tonight": "2024-06-15T18:00:00/2024-06-16T05:59:59",
    "this morning": "2024-06-15T00:00:00/2024-06-15T11:59:59",
    "yesterday afternoon": "2024-06-14T12:00:00/2024-06-14T17:59:59",
    "the night of 10 May 2024": "2024-05-10T18:00:00/2024-05-11T05:59:59",
    "the end of 2023": "2023-12-31T23:59:59",
    "the start of the previous month": "2024-05-01T00:00:00",
    "the start of last month": "2024-05-01T00:00:00",
    "the end of the year": "2024-12-31T23:59:59",
    "the end of Q1 2020": "2020-03-31T23:59:59",
    "the second half of 2023": "2023-07/2023-12",
    "the first half of the 1990s": "1990/1994",
    "the third quarter of last year": "2023-07/2023-09",
    "Q2 last year": "2023-04/2023-06",
    "H1 2020": "2020-01/2020-06",
    "mid-March 2020": "2020-03-11/2020-03-20",
    "late last year": "2023-09/2023-12",
    "last March": "2024-03",
    "last October": "2023-10",
    "next March": "2025-03",
    "last Christmas": "2023-12-25",
    "Christmas 2022": "2022-12-25",
    "the third of March 1995": "1995-03-03",
    "January 7-13, 2025": "2025-01-07/2025-01-13",
    "the 2011-12 season": "2011-07/2012-06",
    "the 23/24 season": "2023-07/2024-06",
    "year to date": "2024-01-01/2024-06-15",
    "the next 30 days": "2024-06-15/2024-07-15",
    "the last 24 hours": "2024-06-14T14:00:00/2024-06-15T14:00:00",
    "less than a month ago": "2024-05-15/2024-06-15",
    "15/05/2024 18:00": "2024-05-15T18:00:00",
    "3:30 p.m. on 1 March 2024": "2024-03-01T15:30:00",
    "1 March 2024 at noon": "2024-03-01T12:00:00",
    "12am on 1 March 2024": "2024-03-01T00:00:00",
    "half past nine in the evening on 1 March 2024": "2024-03-01T21:30:00",
    "3am last night": "2024-06-15T03:00:00",
    "midnight tonight": "2024-06-16T00:00:00",
    "yesterday at 5pm": "2024-06-14T17:00:00",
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
        ("between 7 and 13 January 2025", ["2025-01-07", "2025-01-13"]),
        ("between January 7 and 13, 2025", ["2025-01-07", "2025-01-13"]),
        ("from 20 December 2023 to 5 January", ["2023-12-20", "2024-01-05"]),
        ("between 1 Jan 2024 and today", ["2024-01-01", "2024-06-15"]),
        ("from 1990 to 95", ["1990", "1995"]),
        ("between 9 and 11am on 3 March 2024", ["2024-03-03T09:00:00", "2024-03-03T11:00:00"]),
        ("from 10pm to 2am on 3 March 2024", ["2024-03-03T22:00:00", "2024-03-04T02:00:00"]),
        ("from 3 March 2024 22:00 to 02:00", ["2024-03-03T22:00:00", "2024-03-04T02:00:00"]),
        ("yesterday after 5pm", ["2024-06-14", "2024-06-14T17:00:00"]),
        ("from Monday to Friday last week", ["2024-06-03", "2024-06-07"]),
        ("in the 2007-08 league season", ["2007-07/2008-06"]),
        ("in 2010 and 3 others", ["2010"]),
        ("at 1400 on 3 May 2020", ["2020-05-03T14:00:00"]),
        ("for 3 years after 2000", ["2000"]),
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
        ("31 April", "not a date in the calendar"),
        ("the summer of 2019", "place to place"),
        ("FY2023", "place to place"),
        ("a few days before 3 May 2020", "not exact"),
        ("the weekend after 3 May 2020", "not exact"),
        ("Monday 14 June 2024", "day of the week"),
        ("a few weeks ago", "not exact"),
        ("3am", "no day"),
        ("25:00 on 1 March 2024", "not a time of day"),
        ("5 o'clock on 1 March 2024", "am or pm"),
        ("3am IST on 1 March 2024", "several meanings"),
        ("3am Narnia time on 1 March 2024", "unknown"),
        ("3am Pacific on 1 March 2024", "--time-zone"),
    ],
)
def test_an_unreadable_date_is_named_and_not_widened(date, problem):
    [mention] = find_dates(f"Who was chair in {date}?", AS_OF)
    assert mention.period is None
    assert date in mention.problem and problem in mention.problem


@pytest.mark.parametrize(
    "text",
    [
        "Who is currently chair, now?",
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


@pytest.mark.parametrize(("month", "day"), [(6, "the 31st"), (2, "the 30th")])
def test_a_day_that_this_month_lacks_is_refused_by_name(month, day):
    [mention] = find_dates(f"Who was on call on {day}?", Period.of(2024, month, 15).first)
    assert mention.sure and mention.problem == f"“{day}” is no day of this month; add the month."


def test_the_last_day_of_this_month_is_read():
    assert found("Who was on call on the 30th?") == [("the 30th", "2024-06-30")]


def test_an_ordinal_that_no_month_has_may_be_a_name():
    assert [mention.sure for mention in find_dates("Who lives on the 45th?", AS_OF)] == [False]


@pytest.mark.parametrize(
    ("date", "onwards"),
    [
        *(
            (date, True)
            for date in ("on or after 4 May 2020", "no earlier than 4 May 2020", "4 May 2020 or later")
        ),
        ("4 May 2020 onwards", True),
        ("4 May 2020 and earlier", False),
        *(
            (date, False)
            for date in ("on or before 4 May 2020", "not after 4 May 2020", "4 May 2020 or earlier")
        ),
    ],
)
def test_a_bound_that_includes_its_day_is_read_whole(date, onwards):
    [mention] = find_dates(f"Who left {date}?", AS_OF)
    day = Period.of(2020, 5, 4)
    assert mention.words == date.lower()
    assert mention.period == (Period(day.first, FOREVER) if onwards else Period(-FOREVER, day.last))


def test_a_bare_number_may_be_part_of_a_name():
    assert [m.sure for m in find_dates("Who led Project 2020 in May 2017?", AS_OF)] == [False, True]


@pytest.mark.parametrize(
    ("date", "zone", "instant"),
    [
        ("3am Pacific on April 5, 2024", "UTC", "2024-04-05T10:00:00"),
        ("3am Pacific on January 5, 2024", "UTC", "2024-01-05T11:00:00"),
        ("21:00 UTC on 1 March 2024", "Asia/Tokyo", "2024-03-02T06:00:00"),
        ("1 July 2024 at 9am London time", "+05:30", "2024-07-01T13:30:00"),
        ("9am on 1 July 2024 (America/New_York)", "UTC", "2024-07-01T13:00:00"),
        ("2024-03-01T09:00:00-05:00", "UTC", "2024-03-01T14:00:00"),
        ("2024-03-01 09:00 UTC+2", "UTC", "2024-03-01T07:00:00"),
        ("2024-03-01 09:00", "Asia/Tokyo", "2024-03-01T09:00:00"),
    ],
)
def test_a_time_is_given_on_the_clocks_of_the_model(date, zone, instant):
    assert found(f"Who was on call at {date}?", zone) == [(date, instant)]


def test_before_the_end_and_after_the_start_take_in_the_whole_period():
    [end], [start] = (find_dates(t, AS_OF) for t in ("before the end of 2023", "after the start of 2023"))
    assert (start.period.last + 1, end.period.first - 1) == Period.of(2023)


def test_more_than_so_long_ago_has_no_first_second():
    [mention] = find_dates("Who joined more than 3 years ago?", AS_OF)
    assert mention.period == (-FOREVER, Period.of(2021, 6, 15).last - DAY)


def test_a_bare_weekday_follows_the_tense():
    assert found("Who is on call on Monday?") == [("Monday", "2024-06-17")]
    assert found("Who was on call on Monday?") == [("Monday", "2024-06-10")]


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("in October", ["2026-10"]),
        ("on 3 March", ["2026-03-03"]),
        ("in Q3", ["2026-07/2026-09"]),
        ("at 3am Pacific on April 5", ["2026-04-05T10:00:00"]),
        ("on April 5 at 3am", ["2026-04-05T03:00:00"]),
        ("at the end of February", ["2026-02-28T23:59:59"]),
        ("between 7 and 13 January", ["2026-01-07", "2026-01-13"]),
        ("from November to February", ["2026-11", "2027-02"]),
        ("on Friday 12 June", ["2026-06-12"]),
        ("on Monday 12 June", [None]),
        ("on 29 February", [None]),
    ],
)
def test_a_date_without_a_year_can_be_placed_in_any(text, periods):
    mentions = find_dates(f"Who came {text}?", AS_OF, "UTC")
    assert all(mention.yearless and mention.period.iso().startswith("000") for mention in mentions)
    placed = [in_year(mention, 2026, "UTC") for mention in mentions]
    assert [period and period.iso() for period in placed] == periods


WORDS = (
    "1 30 0 880 2016 99999999 3rd may Feb. BC AD the of in year years ago last past Q4 century 70s and "
    "at on 3am 23:59 UTC Pacific end day after before between to night Friday half first early today"
)


@settings(max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS.split()) | st.text(max_size=2), st.sampled_from("   -/.,"))))
def test_any_text_gives_ordered_mentions_with_a_period_or_a_problem(pieces):
    text, position = "".join(word + mark for word, mark in pieces), 0
    for mention in find_dates(text, AS_OF, "Europe/Paris"):
        assert position <= mention.start < mention.end <= len(text)
        assert (mention.period is None) != (mention.problem is None)
        assert mention.period is None or (
            mention.period.first <= mention.period.last and mention.period.iso()
        )
        position = mention.end
