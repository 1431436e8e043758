from dataclasses import replace

import pytest

from app.errors import InputError
from app.tables.building import facts_from_grids
from app.tables.change_log import with_ends_filled
from app.tables.date_cells import cells_of, read_cell
from app.tables.table import Kind
from app.tables.time import ONGOING, Interval
from tests.importing.views import HEADER, intervals


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("1999–2004", "1999", "2004"),
        ("2004 to present", "2004", "on"),
        ("1998/99", "1998", "1999"),
        ("28 Dec - 4 Jan 2019", "2018-12-28", "2019-01-04"),
        ("5–7 March 2001", "2001-03-05", "2001-03-07"),
        ("Feb 27 – Mar 2, 2001", "2001-02-27", "2001-03-02"),
        ("12 May 1950 (aged 61)[3]", "1950-05-12", "1950-05-12"),
        ("c. 1450", "1445/1455", "1445/1455"),
        ("ABT 1850", "1845/1855", "1845/1855"),
        ("before 1200", "../1199", "../1199"),
        ("AFT 3 MAR 1850", "1850-03-04/..", "1850-03-04/.."),
        ("BET 1840 AND 1850", "1840/1850", "1840/1850"),
        ("11 Feb 1731/32", "1732-02-11", "1732-02-11"),
        ("197X", "1970/1979", "1970/1979"),
        ("late 1880s", "1880/1889", "1880/1889"),
        ("../1961", "?", "1961"),
        ("1974?/1988-04", "1974", "1988-04"),
        ("+1883-00-00T00:00:00Z", "1883", "1883"),
        ("-400", "-0400", "-0400"),
        ("Q2 2021", "2021-04/2021-06", "2021-04/2021-06"),
        ("FEB 1688/9", "1689-02", "1689-02"),
        ("@#DJULIAN@ 9 MAY 1611", "1611-05-09", "1611-05-09"),
        ("BET 1801 - 1803", "1801/1803", "1801/1803"),
        ("1622 or 1623", "1622/1623", "1622/1623"),
        ("early 12th century", "1101/1200", "1101/1200"),
        ("ca. 1720–40", "1715/1725", "1735/1745"),
        ("2018年7月9日", "2018-07-09", "2018-07-09"),
        ("2018M07", "2018-07", "2018-07"),
        ("2020-W53", "2020-12-28/2021-01-03", "2020-12-28/2021-01-03"),
        *(
            (text, "2019-06-07T18:30:05", "2019-06-07T18:30:05")
            for text in (
                *("07/Jun/2019:18:30:05", "20190607T183005", "07-JUN-19 06.30.05.000 PM"),
                *("1559932205", "1559932205000", "43623.7708912037"),
            )
        ),
        ("Wed Jan 01 00:00:00 UTC 2020", "2020-01-01", "2020-01-01"),
        ("2020-01-01 00:00 to 2020-02-01 00:00", "2020-01-01", "2020-02-01"),
        ("2020-01-01T00:00:00Z/2020-02-01T00:00:00Z", "2020-01-01", "2020-02-01"),
        ("2020-01-01 00:00 - present", "2020-01-01", "on"),
        ("2020-01-01T00:00:00+01:00[Europe/Paris]", "2020-01-01", "2020-01-01"),
        ("3/13/2023 4:05 PM", "2023-03-13T16:05:00", "2023-03-13T16:05:00"),
    ],
)
def test_one_cell_is_a_date_a_range_or_bounds(text, start, end):
    assert intervals(facts_from_grids({"t": [["Name", "Date"], ["Ada", text]]}).tables[0]) == [(start, end)]


@pytest.mark.parametrize("text", ["c. 1450", "before 1200", "after May 1200", "2001-02-03 04:05:06"])
def test_bounds_are_written_so_that_they_read_back(text):
    period = read_cell(text)
    assert read_cell(cells_of(Interval(period, ONGOING), Kind.STATE)[0]) == period


@pytest.mark.parametrize("text", ["9999-12-31 23:59:59", "31-Dec-4712", "9999", "infinity", "2099-12-31"])
def test_a_far_future_stand_in_is_no_end(text):
    assert read_cell(text) == ONGOING


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Name,Born,Hired,Last review\nAda,1980,2010,2020", [("2010", "on")]),
        ("Name,Hire date,Probation end\nAda,2010-01-04,2010-07-04", [("2010-01-04", "on")]),
        ("Name,Born,Died\nAda,1815,1852", [("1815", "1852")]),
        ("Name,created,release,eol,eol-paid\nA,2003,2004,2006,2009", [("2004", "2006")]),
        ("Van,Checked out,Returned\nA,2003-01-02,2003-01-05", [("2003-01-02", "2003-01-05")]),
        ("Name,Von,Bis\nAda,2001,2004", [("2001", "2004")]),
        ("Name,year,date\nMill,1906,9/24/06", [("1906-09-24", "1906-09-24")]),
        ("Player,From,Date\nAda,Ajax,1 Sep 2013", [("2013-09-01", "2013-09-01")]),
        ("Year,Month,Day,Firm\n2007,6,29,Acme", [("2007-06-29", "2007-06-29")]),
        ("Year,Month,Firm\n2007,June,Acme", [("2007-06", "2007-06")]),
        ("Season,Date,Foe\n2003/04,5 Sep,A\n2003/04,29 Feb,B", [("2003-09-05",) * 2, ("2004-02-29",) * 2]),
        ("Date,Foe\nDecember 28,A\nJanuary 4,B", [("0004-12-28",) * 2, ("0005-01-04",) * 2]),
        ("Name,Date,Start,End\nAda,2024-03-01,22:00,06:00", [("2024-03-01T22:00:00", "2024-03-02T06:00:00")]),
        (
            "Name,From,To\nA,2024-03-01 00:00,2024-03-01 08:00",
            [("2024-03-01T00:00:00", "2024-03-01T08:00:00")],
        ),
        ("Name,start,startPrecision\nAda,1902-01-01T00:00:00Z,9", [("1902", "on")]),
        ("Tenant,Lease start,Lease end\nA,1/15/21,1/14/41", [("2021-01-15", "2041-01-14")]),
        ("Name,DOB\nAda,1/15/28\nBo,1/15/31\nCy,1/15/35", [(f"19{y}-01-15",) * 2 for y in (28, 31, 35)]),
        ("Name,From,To\nAda,2001,#REF!", [("2001", "?")]),
        ("Mayor,Took office\nAda,1990\nBo,1994", [("1990", "1994"), ("1994", "on")]),
        ("Chair,Since\nAda,1990\nBo,1994", [("1990", "1994"), ("1994", "on")]),
        ("Director,Since\nAda,1990\nBo,1994", [("1990", "on"), ("1994", "on")]),
        ("Effective,Toll\n2011,4\n2008,3", [("2011", "on"), ("2008", "2011")]),
        ("Name,From,To\nAda,2001,1753-01-01\nBo,2002,1/0/1900", [("2001", "on"), ("2002", "on")]),
        (
            "Name,From,Ended\nA,2001,false\nB,2001,true\nC,2001,2003",
            [("2001", e) for e in ("on", "?", "2003")],
        ),
        ("Name,From,Ended\nA,2001,no\nB,2001,yes", [("2001", "on")] * 2),
        ("Name,Born,Died,Knighted\nA,1815,1852,1840\nB,1820,1860,", [("1815", "1852"), ("1820", "1860")]),
        ("Mill,Year,Quarter\nA,2019,2", [("2019-04/2019-06",) * 2]),
        ("Mill,Month\nA,201907", [("2019-07",) * 2]),
        ("Mill,Timestamp\nA,43623.75", [("2019-06-07T18:00:00",) * 2]),
        ("Mill,Spent to date\nA,43623", [("?", "?")]),
        ("War,From year,From month,To year,To month\nA,1803,5,1805,12", [("1803-05", "1805-12")]),
        ("Name,Date,Start,End\nAda,2024-03-01,6:30,9:00", [("2024-03-01T06:30:00", "2024-03-01T09:00:00")]),
        ("Ship,Call date,Call time\nA,2024-03-01,14:05:09", [("2024-03-01T14:05:09",) * 2]),
        ("Name,Date,In,Out\nAda,2024-03-01,8:30,4:45", [("2024-03-01T08:30:00", "2024-03-01T16:45:00")]),
        ("Name,Date,Start,End\nAda,2024-03-01,16:00,24:00", [("2024-03-01T16:00:00", "2024-03-02T00:00:00")]),
        ("Room,Date,Slot\nA,2024-03-01,09:00-10:15", [("2024-03-01T09:00:00", "2024-03-01T10:15:00")]),
        ("Cook,Week commencing\nAda,2024-03-04", [("2024-03-04", "2024-03-10")]),
        ("Cook,Week ending\nAda,2024-03-10", [("2024-03-04", "2024-03-10")]),
        (
            "Start,Completed,Payee,Amount\n2024-03-01,2024-03-03,Inn,-8.50\n2024-03-02,2024-03-04,Bus,-2.10",
            [("2024-03-01",) * 2, ("2024-03-02",) * 2],
        ),
        ("Runner,Date,Time\nAda,2024-03-01,2:19:41", [("2024-03-01",) * 2]),
        (
            "Ship,Start date,Start time,End date,End time\nA,2024-03-01,8:00,2024-03-04,7:15",
            [("2024-03-01T08:00:00", "2024-03-04T07:15:00")],
        ),
        (
            "Name,From,To\nA,1990-02-03T00:00:00Z,1992-02-03T00:00:00Z\nB,1992-02-03T00:00:00Z,https://a.example",
            [("1990-02-03", "1992-02-03"), ("1992-02-03", "?")],
        ),
        ("Name,Role\nAda,Chair", [("?", "?")]),
    ],
)
def test_the_rows_time_comes_from_headers_and_values(read, table, expected):
    assert intervals(read(table)[0].tables[0]) == expected


def test_of_several_starts_the_likeliest_is_taken_and_a_flag_names_another(read):
    table = "Role,Holder,Start,Contract start,End\nChair,Ada,2001,2000,2003\n"
    facts, report = read(table)
    assert intervals(facts.tables[0]) == [("2001", "2003")]
    assert "'Start': time, the row's start" in report.text()
    facts, _ = read(table, start="contract START", subject="2")
    assert (intervals(facts.tables[0]), facts.tables[0].subject) == ([("2000", "2003")], 1)


def test_seasons_are_events_and_terms_are_states(read):
    seasons = read("Season,Champion\n2010-11,Ajax\n2011-12,PSV")[0].tables[0]
    assert (seasons.kind, intervals(seasons)) == (Kind.EVENT, [("2010", "2011"), ("2011", "2012")])
    assert read("CEO,Tenure\nAda,1999–2004\nBo,2004–")[0].tables[0].kind is Kind.STATE


def test_day_or_month_first_is_asked_for_when_the_file_does_not_settle_it(read):
    table = HEADER + "Ada,r,X,03/04/2012,\n"
    with pytest.raises(InputError, match=r"'03/04/2012' in row 2.*--day-first or --month-first"):
        read(table)
    with pytest.raises(InputError, match=r"'13/04/2012' in row 3 has the day first and '04/14/2012'"):
        read(table + "Bo,r,X,13/04/2012,04/14/2012\n")
    starts = [intervals(read(table, day_first=first)[0].tables[0])[0][0] for first in (True, False)]
    assert starts == ["2012-04-03", "2012-03-04"]
    assert intervals(facts_from_grids({"t": [["Date"], ["03/04/2012"]]}).tables[0])[0][0] == "2012-03-04"
    assert intervals(read("Name,Date\nAda,Tue 03/04/2012")[0].tables[0])[0][0] == "2012-04-03"


@pytest.mark.parametrize(
    ("ends", "given", "zone", "expected"),
    [
        (("08:00+02:00", "09:00+02:00"), None, "+02:00", ("08:00", "09:00")),
        (("08:00+02:00", "09:00 EST"), None, "UTC", ("06:00", "14:00")),
        (("08:00Z", "12:00"), "Europe/Paris", "Europe/Paris", ("10:00", "12:00")),
        (("08:00", "09:00"), None, None, ("08:00", "09:00")),
    ],
)
def test_times_are_converted_to_the_models_zone(read, ends, given, zone, expected):
    facts, _ = read("Name,From,To\nAda," + ",".join(f"2024-07-01 {end}" for end in ends), time_zone=given)
    assert (facts.zone, intervals(facts.tables[0])) == (zone, [tuple(f"2024-07-01T{t}:00" for t in expected)])


def test_a_long_log_reads_as_its_rows_would_one_by_one(read):
    endings = ["", "Z", "+05:30", ".25-08:00"]
    texts = [
        f"2024-03-{29 + n % 3}T{n % 24:02d}:{n % 59:02d}:{n % 53:02d}{endings[n % 4]}" for n in range(1200)
    ]
    texts += ["n/a", "3 May 2024", "2024-02-30T01:02:03"]
    facts, report = read("Job,At\n" + "".join(f"a,{text}\n" for text in texts), time_zone="Europe/Paris")
    expected = [read_cell(text, zone="Europe/Paris").iso() for text in texts[:1200]] + [
        "?",
        "2024-05-03",
        "?",
    ]
    assert [start for start, _ in intervals(facts.tables[0])] == expected
    assert report.rows("Unreadable") == [1204]


def test_an_unknown_zone_is_refused(read):
    with pytest.raises(InputError, match="--time-zone: 'Mars/Olympus'"):
        read("Name,Year\nAda,2001", time_zone="Mars/Olympus")


@pytest.mark.parametrize(
    ("rows", "included"),
    [
        ("A,2001-03-04,2003-07-10\nB,2003-07-11,", True),
        ("A,2001-01-01,2010-12-31", True),
        ("A,2001-03-04,2003-07-10\nB,2003-07-10,", False),
        ("A,2001-03-04,2003-07-10", False),
    ],
)
def test_the_table_shows_whether_an_end_day_is_included(read, rows, included):
    assert read("Name,From,To\n" + rows)[0].tables[0].end_included is included


@pytest.mark.parametrize(("days", "included"), [(5, True), (4, False)])
def test_a_count_of_days_shows_it_too(read, days, included):
    facts, _ = read(f"Name,From,To,Days\nA,2024-03-04,2024-03-08,{days}")
    assert facts.tables[0].end_included is included


def test_nobody_is_born_after_being_hired(read):
    table = read("Name,Born,Hired\nAda,3/14/28,5/20/1951\nBo,6/15/25,7/21/1949")[0].tables[0]
    assert [Interval.of(row).start.iso() for row in table.columns[1].times] == ["1928-03-14", "1925-06-15"]


def test_a_diary_gives_each_day_once(read):
    days = ["2024-03-01", "", "2024-03-02", "", "", "2024-03-05"]
    facts, report = read("Date,Chore\n" + "".join(f"{day},Chore {n}\n" for n, day in enumerate(days)))
    assert [start[-1] for start, _ in intervals(facts.tables[0])] == [*"112225"]
    assert report.rows("filled in from above") == [3, 5, 6]


def test_a_date_that_is_only_missing_is_not_filled_in(read):
    facts, _ = read("Date,Chore\n2024-03-01,Mop\n2024-03-02,Dust\n,Iron\n2024-03-05,Cook\n")
    assert intervals(facts.tables[0])[2] == ("?", "?")


@pytest.mark.parametrize("header", ["Item,Shelf,Effective date", "Item,Shelf,Since", "Item,Price,Date"])
def test_in_a_change_log_the_next_row_ends_the_last(read, header):
    facts, report = read(f"{header}\nTea,5,2022-01-03\nJam,4,2021-01-04\nTea,3,2020-01-02\n")
    table = facts.tables[0]
    assert intervals(table) == [("2022-01-03", "on"), ("2021-01-04", "on"), ("2020-01-02", "2022-01-03")]
    assert "a change log" in report.text()
    assert intervals(with_ends_filled(replace(table, removed=frozenset({0}))))[2] == ("2020-01-02", "on")


def test_a_change_log_of_office_holders_goes_by_the_firm(read):
    table = read("CEO,Firm,Since\nAda,Acme,2001\nBo,Acme,2005\nCy,Bolt,2003")[0].tables[0]
    assert intervals(table) == [("2001", "2005"), ("2005", "on"), ("2003", "on")]


@pytest.mark.parametrize(
    "table",
    [
        "Item,Buyer,Date\nTea,A,2020-01-02\nTea,B,2022-01-03",
        "Job,Host,Started\nSync,A,2020-01-02 03:04\nSync,B,2020-01-02 05:06",
    ],
)
def test_in_an_event_log_rows_are_points(read, table):
    table = read(table)[0].tables[0]
    assert (table.kind, table.is_change_log, table.has_spans) == (Kind.EVENT, False, False)


def test_a_change_log_named_after_what_changes_goes_by_the_thing_before_it(read):
    table = "Boat,Berth,Effective\nGull,East,2001\nTern,West,2002\nGull,West,2005\n"
    facts, _ = read(table, "berths.csv")
    assert intervals(facts.tables[0]) == [("2001", "2005"), ("2002", "on"), ("2005", "on")]
