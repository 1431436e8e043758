"""A table's date columns, read once for each distinct spelling."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

import polars as pl

from app.errors import InputError
from app.tables.date_cells import read_cell
from app.tables.importing.report import Report
from app.tables.spelling import AmbiguousDate
from app.tables.time import ONGOING, UNKNOWN, Period

Span = tuple[Period | None, Period | None]

_DAY_AND_MONTH = r"(?:^|[^\d/.-])(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?\d\d"
_SHORT_YEAR = r"^(?:\d\d?[-/. ]\d\d?[-/. ]|(?:\d\d?[- ])?[A-Za-z]{3,}[- ](?:\d\d?,? )?)\d\d(?: |$)"
_SERIAL = r"^[1-7]\d{4}(?:\.\d+)?$"
_SERIAL_ZERO = date(1899, 12, 30)
_TO = re.compile(r" ?[-–—/] ?| (?:to|until|till) ")
_TWO_YEARS = re.compile(r"(\d\d)(\d\d) ?[-–—/] ?(\d\d)")


def read_span(text: str, day_first: bool | None, seasons: bool = False) -> Span:
    """One date, or two: "2009-2017", "2021 to present", "1998/99"."""
    if re.fullmatch(_SERIAL, text):
        return read_cell(str(_SERIAL_ZERO + timedelta(int(float(text))))), None
    if (years := _TWO_YEARS.fullmatch(text)) and (seasons or not 1 <= int(years[3]) <= 12):
        century, first, last = map(int, years.groups())
        if last > first or first - last > 80:
            return Period.of(100 * century + first), Period.of(100 * (century + (last < first)) + last)
    try:
        return read_cell(re.sub(r"^(\d{3,8})\.0+$", r"\1", text), day_first), None
    except AmbiguousDate:
        raise
    except ValueError:
        for mark in _TO.finditer(text[:100]):
            ends = text[: mark.start()], text[mark.end() :]
            # Both ends must be whole, or 2013-02-30 would run from February 2013 to the year 30.
            if re.search(r"\d{4}", ends[0]) and not re.fullmatch(r"\d{1,3}|\d\d?\D\d\d?", ends[1]):
                with suppress(ValueError):
                    return read_cell(ends[0], day_first), read_cell(ends[1], day_first) or ONGOING
        raise


def looks_like_date(text: str) -> bool:
    try:
        start, _ = read_span(text, None)
    except ValueError as error:
        return isinstance(error, AmbiguousDate)
    return start is not None and start.dated


def read_dates(facts: pl.DataFrame, day_first: bool | None, report: Report) -> pl.DataFrame:
    """Replaces the text in `start` and `end` by the first and last day of each; null where it is empty."""
    cells = pl.concat([facts.group_by(text=side).agg(pl.col("row").min()) for side in ("start", "end")])
    cells = cells.drop_nulls().sort("row", "text").unique("text", keep="first", maintain_order=True)
    day_first = _settle_order(cells, day_first, report)
    seasons = _are_seasons(cells["text"])
    spans: list[tuple[str | int | None, ...]] = []
    for text in cells["text"]:
        with suppress(ValueError):
            first, second = read_span(text, day_first, seasons)
            spans.append((text, *(first or (None, None)), *(second or (None, None))))
    if len(spans) < cells.height / 2 - 2:
        read = {span[0] for span in spans}
        text, row = next(cell for cell in cells.iter_rows() if cell[0] not in read)
        raise InputError(
            f"Most dates cannot be read, such as {text[:80]!r} in row {row}. Write them like 2009 or "
            "2009-01-20, or name other columns with --start and --end, or --date."
        )
    days = dict.fromkeys(("first", "last", "until_first", "until_last"), pl.Int32)
    meanings = pl.DataFrame(spans, schema={"text": pl.String, **days}, orient="row")
    meanings = meanings.with_columns(read=pl.lit(True))
    for side in ("start", "end"):
        facts = facts.join(
            meanings.rename(f"{side}_{{}}".format), left_on=side, right_on=f"{side}_text", how="left"
        )
    for side in ("start", "end"):
        facts = _blank_unreadable(facts, side, report)
        for pattern, finding in (
            (_SERIAL, "Numbers read as spreadsheet dates, counted from 1900"),
            (r"^\d\d?$", "Years of one or two digits, read as the first century"),
            (_SHORT_YEAR, "Two-digit years, read as 1930 to 2029"),
        ):
            spellings = meanings["text"].filter(meanings["text"].str.contains(pattern))
            report.add(finding, facts.filter(pl.col(side).is_in(spellings.implode())), pl.col(side))
    facts = facts.with_columns(
        pl.coalesce(f"end_until_{day}", f"end_{day}", f"start_until_{day}").alias(f"end_{day}")
        for day in ("first", "last")
    )
    reversed_ = (pl.col("start_first") > pl.col("end_last")).fill_null(False)
    both = pl.concat_str("start", "end", separator=" to ", ignore_nulls=True)
    report.add("Reversed dates; the fact is kept without dates", facts.filter(reversed_), both)
    facts = _make_unknown(_make_unknown(facts.with_columns(bad=reversed_), "start"), "end")
    return facts.drop("start", "end", "bad", r"^(start|end)_(until_.*|read)$")


def _blank_unreadable(facts: pl.DataFrame, side: str, report: Report) -> pl.DataFrame:
    unreadable = pl.col(side).is_not_null() & pl.col(f"{side}_read").is_null()
    if side == "start":
        unreadable |= pl.col("start_first").eq_missing(ONGOING.first)
    facts = facts.with_columns(bad=unreadable)
    report.add(f"Unreadable {side} date, kept as unknown", facts.filter("bad"), pl.col(side))
    return _make_unknown(facts, side)


def _make_unknown(facts: pl.DataFrame, side: str) -> pl.DataFrame:
    return facts.with_columns(
        pl.when("bad").then(day).otherwise(f"{side}_{name}").alias(f"{side}_{name}")
        for name, day in UNKNOWN._asdict().items()
    )


def _settle_order(cells: pl.DataFrame, given: bool | None, report: Report) -> bool | None:
    one, other = (
        pl.col("text").str.extract(_DAY_AND_MONTH, group).cast(pl.Int32, strict=False) for group in (1, 2)
    )

    def example(condition: pl.Expr) -> str | None:
        found = (
            f"{text!r} in row {row}" for text, row in cells.filter(condition).rows() if looks_like_date(text)
        )
        return next(found, None)

    doubtful = example((one <= 12) & (other <= 12) & (one != other))
    day, month = example((one > 12) & (other <= 12)), example((other > 12) & (one <= 12))
    if given is not None or not doubtful:
        return given
    if bool(day) == bool(month):
        cause = f"{day} has the day first and {month} the month" if day else "no other date settles it"
        raise InputError(
            f"The date {doubtful} could have the day or the month first, and {cause}. "
            "Add --day-first or --month-first."
        )
    report.mapping.append(f"  dates have the {'day' if day else 'month'} first, as {day or month} shows")
    return bool(day)


def _are_seasons(texts: Iterable[str]) -> bool:
    """Whether 2011-12 is two years and not December: every such cell then names the following year."""
    pairs = [(int(match[2]), int(match[3])) for text in texts if (match := _TWO_YEARS.fullmatch(text))]
    return len(pairs) > 1 and all((first + 1) % 100 == last for first, last in pairs)
