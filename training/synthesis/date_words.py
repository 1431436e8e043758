"""Dates as people say them, and as tables write them."""

import random
from datetime import datetime, timedelta

from training.synthesis.drafts import Phrase, last_word
from training.synthesis.number_words import say_count, suffixed
from training.synthesis.spans import OPEN, STEP, Span

PREPOSITIONS = frozenset(
    {"in", "on", "during", "for", "of", "at", "from", "by", "since", "until", "before", "after", "the"}
    | {"till", "outside", "excluding", "ignoring", "between"}
)
_ALL_DIGITS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y")  # ambiguous up to the 12th
_SPOKEN = {
    "year": ["%Y"],
    "month": [*["%B %Y"] * 6, "%b %Y", "%b %Y", "%B, %Y", "%Y-%m", "%m/%Y", "%B of %Y"],
    "day": [
        *["{day} %B %Y", "%B {day}, %Y", "%Y-%m-%d", "{day} %b %Y"] * 3,
        *("%B {day} %Y", "%b {day}, %Y", "{nth} %B %Y", "%B {nth}, %Y", "{nth} of %B %Y", "{day} %B, %Y"),
        *(*_ALL_DIGITS, "%d-%b-%Y", "%A {day} %B %Y"),
    ],
    "minute": ["{day} %B %Y at %H:%M", "%Y-%m-%d %H:%M", "%H:%M on {day} %b %Y"],
}
_YEARLESS = {"month": ["%B"], "day": ["{day} %B", "%B {day}", "{nth} %b", "%b {day}", "%B {nth}"]}
ISO = {"year": "%Y", "month": "%Y-%m", "day": "%Y-%m-%d"}
_WRITTEN = {
    "year": ["%Y"],
    "month": ["%Y-%m", "%B %Y", "%b %Y"],
    "day": [*["%Y-%m-%d"] * 4, "{day} %B %Y", "%B {day}, %Y", "{day} %b %Y", "%d-%b-%Y", "%Y/%m/%d"],
    "minute": ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S"],
}
_SAID_AS = {
    "year": ["year"],
    "month": ["year", "year", "month"],
    "day": ["year", "year", "month", "month", "day"],
    "minute": [*["day"] * 6, "month", "month", "year", "minute"],
}


def written(moment: datetime, form: str) -> str:
    return moment.strftime(form).format(day=moment.day, nth=suffixed(moment.day))


def ends_written(span: Span, form: str) -> tuple[str, str]:
    return written(span.start, form), "present" if span.end == OPEN else written(span.end, form)


def season_written(span: Span, mark: str = "/") -> str:
    return f"{span.start.year}{mark}{span.end.year % 100:02d}"


def cell_form(precision: str, rng: random.Random) -> str:
    return rng.choice(_WRITTEN[precision])


class DateWords:
    """The dates of one question. Two of them are said alike."""

    def __init__(self, rng: random.Random, now: datetime, precision: str) -> None:
        self.rng, self.now, self.precision = rng, now, precision
        self.unit, self.form = "", ""

    def say(self, span: Span, role: str, after: str, again: bool = False) -> tuple[str, str]:
        """A preposition or article, and a date that suits `role` for a row. `after` is the word before it."""
        rng = self.rng
        if not self.unit:
            unit = rng.choice(_SAID_AS[self.precision])
            unit = "year" if after == "the" else "day" if after == "on" and unit != "minute" else unit
            if after in ("in", "during") and unit in ("day", "minute") and rng.random() < 0.85:
                unit = rng.choice(["month", "year"]) if self.precision != "minute" else "month"
            self.unit, self.form = unit, rng.choice(_SPOKEN[unit])
        moment = self._moment(span, role, again)
        is_paired = role in ("from", "to") or again
        if not is_paired and after != "the" and (loose := self._loosely(moment, role)):
            return loose
        form = "%Y-%m-%d" if self.form in _ALL_DIGITS and moment.day <= 12 else self.form
        return {"day": "on ", "minute": "on "}.get(self.unit, "in "), written(moment, form)

    def _moment(self, span: Span, role: str, again: bool) -> datetime:
        rng = self.rng
        start = min(span.start, self.now) if span.start == OPEN else span.start
        end = max(start, self.now) if span.end == OPEN else span.end
        away = STEP[self.unit] * rng.randint(1, {"year": 4, "month": 6}.get(self.unit, 30))
        if role in ("after", "since", "from", "not_in"):
            return start - away
        if role in ("before", "until", "to", "moment") or again:
            return end + away
        return start + (end - start) * rng.random()

    def _loosely(self, moment: datetime, role: str) -> tuple[str, str] | None:
        rng, now, unit = self.rng, self.now, self.unit
        months = (now.year - moment.year) * 12 + now.month - moment.month
        days = (now.date() - moment.date()).days
        ago = {"year": now.year - moment.year, "month": months}.get(unit, days)
        if unit != "minute" and abs(ago) <= 1 and rng.random() < 0.5:
            near = ["tomorrow", "today", "yesterday"]
            return "", near[ago + 1] if unit == "day" else f"{['next', 'this', 'last'][ago + 1]} {unit}"
        weeks = (days - now.weekday() + 6) // 7
        if unit == "day" and abs(weeks) <= 1 and rng.random() < 0.4:
            return "", f"{['next', 'this', 'last'][weeks + 1]} week"
        if unit in _YEARLESS and timedelta(-50) < now - moment < timedelta(300) and rng.random() < 0.25:
            return "on " if unit == "day" else "in ", written(moment, rng.choice(_YEARLESS[unit]))
        if unit == "minute" or rng.random() > 0.14:
            return None
        options = []
        if 1 < ago <= 30:
            options.append(("", f"{say_count(ago, rng)} {unit}s ago"))
        if role == "in" and 0 < abs(ago) <= 60:
            side = rng.choice(["last", "past"]) if ago > 0 else "next"
            options.append(("in the ", f"{side} {say_count(abs(ago) + 1, rng)} {unit}s"))
        if unit == "year":
            decade = moment.year // 10 * 10
            is_short = 1950 <= decade < 2000 and rng.random() < 0.5
            options.append(("in the ", f"{decade % 100 if is_short else decade}s"))
            options.append(("in the ", f"year {moment.year}"))
        if unit == "month":
            options.append(("in ", f"Q{(moment.month + 2) // 3} {moment.year}"))
        return rng.choice(options) if options else None


def add_date(phrases: list[Phrase], said: tuple[str, str], date: Phrase, is_bare: bool) -> None:
    """Appends `date`, with no preposition doubled or left before "last year"."""
    lead, text = said
    preposition, _, article = lead.partition(" ")
    word = last_word(phrases)
    if not lead and word in ("in", "on") and not phrases[-1].mention:
        phrases[-1] = phrases[-1]._replace(text=phrases[-1].text.rstrip()[:-2])
    lead = article if is_bare or word in PREPOSITIONS else f"{preposition} {article}"
    phrases += [Phrase(lead, blamed=date.blamed), date._replace(text=text)]
