"""The periods that "3 March", "the 1970s" or "Q3 2016" stand for. Each reader takes its form's match."""

from datetime import date

from app.language.dates.units import Match, Setting, Unreadable, between, run_of_months, unit_around
from app.language.numbers import spelt_value
from app.tables.spelling import MONTHS, read_date
from app.tables.time import DAY, Period, calendar_day

_DECADES = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
DECADES = {name: 10 * tens for tens, name in enumerate(_DECADES, 2)}
FEASTS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new years eve": (12, 31),
    "new years day": (1, 1),
    "halloween": (10, 31),
}


def spelled(match: Match, setting: Setting) -> Period:
    return read_date(match[0])


def named_year(match: Match, setting: Setting) -> Period:
    return read_date(match["year"])


def in_given_year(match: Match, setting: Setting) -> Period:
    """A month, a day or a feast."""
    parts = match.groupdict()
    if parts.get("feast"):
        return Period.of(setting.given_year(), *FEASTS[parts["feast"].replace("'", "")])
    day = spelt_value(parts["day"]) if parts.get("day") else None
    return Period.of(setting.given_year(), MONTHS[parts["month"]], day)


def days(match: Match, setting: Setting) -> Period:
    year, month = int(match["year"] or setting.given_year()), MONTHS[match["month"]]
    return between(*(Period.of(year, month, spelt_value(match[end])) for end in ("day", "until")))


def months(match: Match, setting: Setting) -> Period:
    """November-February 2016 ends in that year. With no year it starts in the given one."""
    opening, closing = MONTHS[match["month"]], MONTHS[match["until"]]
    year = int(match["year"]) - (closing < opening) if match["year"] else setting.given_year()
    return run_of_months(year, opening - 1, (closing - opening) % 12 + 1)


def years(match: Match, setting: Setting) -> Period:
    """2010-2015, 2010-15 or 2015/16; but 2007-05 is a month, and 2011/12 two years."""
    year, until = int(match["year"]), int(match["until"])
    if len(match["until"]) < 4:
        season = match["mark"] == "/" and len(match["until"]) == 2 and until == (year + 1) % 100
        if 1 <= until <= 12 and not season:
            return Period.of(year, until)
        until = year + (until - year) % 100
        if until // 100 != year // 100 and until != year + 1:
            raise ValueError("neither a month nor a later year")
    return between(Period.of(year), Period.of(until))


def season(match: Match, setting: Setting) -> Period:
    """A season of sport that spans two years runs from July to June."""
    year, until = int(match["year"]), int(match["until"])
    if len(match["year"]) == 2:
        year = _latest_ending_in(year, calendar_day(setting.now)[0] + 10)
    return run_of_months(year, 6, 12 * ((until - year) % 100 or 100))


def _latest_ending_in(digits: int, year: int) -> int:
    return year - (year - digits) % 100


def _run_of_years(year: int, length: int) -> Period:
    return run_of_months(year, 0, 12 * length)


def decade(match: Match, setting: Setting) -> Period:
    """The 70s are the latest that have begun. The 1800s are a century, and the 2000s a decade."""
    if match["year"]:
        year = int(match["year"])
        return _run_of_years(year, 100 if year % 100 == 0 and year < 2000 else 10)
    short = int(match["short"]) if match["short"] else DECADES[match["name"]]
    return _run_of_years(_latest_ending_in(short, calendar_day(setting.now)[0]), 10)


def century(match: Match, setting: Setting) -> Period:
    """The 19th century is 1800 to 1899, as most people mean it."""
    nth = spelt_value(match["nth"])
    return _run_of_years(1 - 100 * nth if "b" in (match["era"] or "") else 100 * (nth - 1), 100)


def part_of_year(match: Match, setting: Setting) -> Period:
    length, nth = 3 if match["unit"].startswith("q") else 6, spelt_value(match["nth"])
    if not 1 <= nth <= 12 // length:
        raise ValueError("the year has no such part")
    year = match.groupdict().get("year")
    return run_of_months(read_year(year) if year else setting.given_year(), (nth - 1) * length, length)


def read_year(text: str) -> int:
    return calendar_day(read_date(f"january {text}").first)[0]


def iso_week(match: Match, setting: Setting) -> Period:
    monday = date.fromisocalendar(int(match["year"]), int(match["nth"]), 1)
    return unit_around("week", monday.toordinal() * DAY)


def day_in_digits(match: Match, setting: Setting) -> Period:
    _, month, day = calendar_day(read_date(f"{match[0]}/2000").first)  # a leap year
    return Period.of(setting.given_year(), month, day)


def vague(match: Match, setting: Setting) -> Period:
    raise Unreadable("is not exact enough; name the day")


def local(match: Match, setting: Setting) -> Period:
    raise Unreadable("differs from place to place; name the months or the day")
