"""How well an outcome fits a question's known answers, however each side spells them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache

from app.algebra import Outcome
from app.language.words import spelling
from app.tables.facts import Facts
from app.tables.spelling import read_date

_REMARK = re.compile(r"(?<=\S)(\s*(\[[^\]]*\]|\([^)]*\)|[*†‡#+]))+$")
_AMOUNT = re.compile(r"[$€£]? ?(-?[\d,]*\.?\d+)(?:st|nd|rd|th|%| ([a-z]+?)s?)?\.?")
_YEARS = re.compile(r"(\d{4}) ?[-–—/] ?(?:\d\d)?(\d\d)")
_DURATION = re.compile(r"PT?(\d+)([YMWDH])")
_MOST_COMPARED = 400


class Grade(IntEnum):
    WRONG = 0
    NEAR = 1  # the first answer is right, but the set or a date's precision is another
    EXACT = 2


@lru_cache(1 << 17)
def forms_of(text: str) -> frozenset[str]:
    """Two values are the same if they share a form."""
    plain = _REMARK.sub("", text.strip().lower())
    if amount := _AMOUNT.fullmatch(plain):
        forms = {f"={round(float(amount[1].replace(',', '')), 2):.12g}", *[spelling(plain)] * bool(amount[2])}
    else:
        forms = {spelling(plain) or plain}
    if years := _YEARS.fullmatch(plain):
        forms.add(f"{years[1]}..{years[2]}")
    if duration := _DURATION.match(text):
        forms.add(f"={duration[1]}")
    if len(plain) < 30 and any(map(str.isdigit, plain)):
        with suppress(ValueError):
            forms.add("@" + read_date(plain).iso())
    return frozenset(forms)


@lru_cache(64)
def _entities_by_form(facts: Facts) -> dict[str, list[int]]:
    entities = defaultdict(list)
    for entity, label in enumerate(facts.labels):
        if facts.degree(entity):
            for form in forms_of(label):
                entities[form].append(entity)
    return entities


class Known:
    def __init__(self, answers: Sequence[str], facts: Facts) -> None:
        by_id = [facts.entity_number(answer) for answer in answers]
        labels = [answer if e is None else facts.labels[e] for answer, e in zip(answers, by_id, strict=True)]
        self.each = list(dict.fromkeys(map(forms_of, labels)))
        self.forms = frozenset[str]().union(*self.each)
        self.entities = {e for form in self.forms for e in _entities_by_form(facts).get(form, ())}
        self.amounts = [float(form[1:]) for form in self.forms if re.fullmatch(r"=-?[\d.e+]+", form)]
        self.dates = [form[1:] for form in self.forms if form[0] == "@" and len(form) > 4]
        self._durations = tuple(filter(_DURATION.match, answers)) if not self.entities else ()
        self._openings = (
            *self.dates,
            *(answer.removesuffix("Z") for answer in answers if answer[:4].isdigit()),
        )
        self.has_digits = any(character.isdigit() for label in labels for character in label)

    def grade(self, outcome: Outcome) -> Grade:
        if not outcome.total or not self.each:
            return Grade.WRONG if outcome.total or self.each else Grade.EXACT
        if len(self.each) == 1 and outcome.is_tie:  # some askers give only one of those that tie
            return Grade.WRONG if self.forms.isdisjoint(forms_of(outcome.values(1)[0])) else Grade.EXACT
        if outcome.total > 2 * len(self.each) + (len(self.each) > 1):
            return Grade.WRONG
        values = outcome.values(_MOST_COMPARED)
        if self._durations:
            return Grade.EXACT if all(value.startswith(self._durations) for value in values) else Grade.WRONG
        given = [forms_of(value) for value in values]
        hits = [not forms.isdisjoint(self.forms) for forms in given]
        if all(hits) and self._share(given) == 1:
            return Grade.EXACT
        if outcome.type == "time":
            return self._grade_times(values)
        is_near = hits[0] and len(self.each) > 1 and self._share(given) > 0.5 and sum(hits) > len(hits) / 2
        return Grade.NEAR if is_near else Grade.WRONG

    def _share(self, given: list[frozenset[str]]) -> float:
        forms = frozenset[str]().union(*given)
        return sum(not known.isdisjoint(forms) for known in self.each) / min(len(self.each), _MOST_COMPARED)

    def _grade_times(self, values: list[str]) -> Grade:
        """A span counts by its start, and is exact for a list of all its years."""
        if not all(value.startswith(self._openings) for value in values):
            return Grade.WRONG
        spans = [re.fullmatch(r"(\d{4})(?:/(\d{4}))?", value) for value in values]
        years = {year for span in spans if span for year in range(int(span[1]), int(span[2] or span[1]) + 1)}
        return Grade.EXACT if {f"{year:04d}" for year in years} == set(self.dates) else Grade.NEAR
