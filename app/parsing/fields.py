"""What the parser knows of a table before any question: its fields, their words and their traits."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.algebra import END, LENGTH, ROW, START, TIME
from app.language.lexicon import Floats, Lexicon, unit
from app.language.numbers import NumberMention
from app.language.words import GRAMMAR, stem, words
from app.parsing.choices import FIELD_ROWS
from app.parsing.gauge import Gauge, gauge_of
from app.tables.facts import Facts
from app.tables.table import BLANK, Column, Ints, Kind, Longs, Table, Type
from app.tables.time import DAY, END_FIRST, END_LAST, FOREVER, START_FIRST, START_LAST, Period, calendar_day

TABLE_TRAITS, FIELD_TRAITS, GRAMMAR_TRAITS = 12, 35, 12
SUBJECT_TRAIT = len(Type) + 5  # whether it is a triple's subject; the next says whether it is the object
_SAMPLE, _NAMES_READ, _MAX_WORDS = 400, 12, 12
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_LETTERS_OF_AN_ID = re.compile(r"^[a-z]{2,}(?=\d)")
_OF_ROW = {TIME: "date", START: "start", END: "end", LENGTH: "duration", ROW: ""}


class Field(NamedTuple):
    """A column, or a part of the row's own time or place."""

    name: str
    column: int | None
    type: Type
    words: list[str]
    numbers: NDArray[np.float64] | None = None  # a sorted sample
    bounds: tuple[int, int] | None = None  # of its times
    yearless: bool = False
    periods: frozenset[tuple[int, int]] = frozenset()  # a sample of its cells, from start to end
    gauge: Gauge = Gauge()

    def amount(self, number: NumberMention) -> float | None:
        """In this field's terms; None if it cannot be one of its values."""
        return number.seconds if self.name == LENGTH else self.gauge.amount(number)

    def as_cell(self, period: Period, written: str) -> Period:
        """July to June is the cell "2011/12", where there is one, and "2011-12" is then no December."""
        if not period.dated:
            return period
        year, month, _ = calendar_day(period.first)
        lasts_a_year = 360 * DAY < period.last - period.first < 370 * DAY
        if not lasts_a_year and written != f"{year}-{(year + 1) % 100:02d}":
            return period
        both = Period(Period.of(year).first, Period.of(year + 1).last)
        return both if month > 1 and both in self.periods else period


def season_of(period: Period) -> tuple[Period, Period] | None:
    """The two years of "2019/20". The seasons beside it share a year with it, but are not meant."""
    year = calendar_day(period.first)[0] if period.dated else 0
    years = Period.of(year), Period.of(year + 1)
    return years if period == (years[0].first, years[1].last) else None


@dataclass
class Profile:
    table: Table
    fields: list[Field]
    name_words: list[str]
    name_vector: Floats
    grammar: Floats  # (GRAMMAR_TRAITS + 3 widths,): what shows which way a relation runs
    traits: Floats  # (TABLE_TRAITS,)
    field_vectors: Floats  # (fields, 2, width): of the header, and of a few values
    field_traits: Floats  # (fields, FIELD_TRAITS)
    allowed: NDArray[np.bool_]  # (FIELD_ROWS, fields)

    @cached_property
    def kin(self) -> Floats:
        """(fields, fields): whether the other's header is in this one's, as `Status` is in `Status date`."""
        stems = [{*map(stem, field.words)} for field in self.fields]
        own = [
            set() if field.column is None else {*map(stem, header_words(field.name))} for field in self.fields
        ]
        is_kin = np.array([[bool(part) and part <= whole for part in own] for whole in stems], np.float32)
        return is_kin * (1 - np.eye(len(stems), dtype=np.float32)) * (self.table.relation_id is None)

    @property
    def end_vectors(self) -> Floats:
        """(2, width): of a relation's two ends; else of a table's subject, and of all its headers."""
        if self.table.relation_id is not None:
            return self.field_vectors[:2, 1]
        subjects = [field.column == self.table.subject for field in self.fields]
        both = self.field_vectors[subjects].sum((0, 1)), self.field_vectors[:, 0].sum(0)
        return np.array([unit(vector) for vector in both])


def header_words(*headers: str) -> list[str]:
    found = words(_CAMEL.sub(" ", " ".join(headers)[:300]).replace("#", " number ").replace("%", " percent "))
    return list(dict.fromkeys([word for word in found if word not in GRAMMAR] or found))[:_MAX_WORDS]


def profile_of(table: Table, facts: Facts, lexicon: Lexicon) -> Profile:
    rows = table.rows[:: len(table.rows) // _SAMPLE + 1]
    name_words, times = header_words(table.name, *table.synonyms), table.times[rows]
    described = [
        _of_column(table, place, rows, facts, name_words, lexicon)
        for place in range(len(table.columns))
        if not (table.is_dated and place in (table.start_column, table.end_column))
    ]
    own = [*([TIME] if table.is_dated else []), *([START, END, LENGTH] if table.has_spans else []), ROW]
    described += [_of_row(table, name, times, lexicon) for name in own]
    fields = [field for field, _, _ in described]
    traits = [table.kind is Kind.STATE, table.has_spans, table.is_dated, table.is_change_log]
    traits += [table.relation_id is not None, len(facts.tables) == 1, (times[:, END_FIRST] == FOREVER).any()]
    numbers = [min(np.log10(len(table.rows) + 1) / 3, 0.6), _apart(np.zeros(len(rows)), times)]
    numbers += [
        _apart(table.columns[min(1, len(table.columns) - 1)].cells[rows], times),
        *_trend(times[:, 0]),
    ]
    return Profile(
        table,
        fields,
        name_words,
        lexicon.mean(name_words),
        _grammar_of(table, lexicon),
        np.array([*traits, *numbers], np.float32),
        np.array([[lexicon.mean(field.words), values] for field, values, _ in described], np.float32),
        np.array([[*_sort_of(table, field), *traits] for field, _, traits in described], np.float32),
        np.array([[_suits(field, needs) for field in fields] for needs in FIELD_ROWS.values()]),
    )


_Described = tuple[Field, Floats, list[float]]


def _of_column(
    table: Table, place: int, rows: Ints, facts: Facts, name_words: list[str], lexicon: Lexicon
) -> _Described:
    column = table.columns[place]
    cells = column.cells[rows]
    distinct = np.unique(cells[cells != BLANK]).tolist()
    texts = [facts.labels[code][:80] for code in distinct] if column.holds_entities else []
    # In order of name, so that the order of the rows changes nothing.
    texts = sorted(texts)[:: len(texts) // _NAMES_READ + 1]
    names = [words(text) for text in texts]
    counts = Counter(
        word for name in names for word in sorted(set(name)) if word.isalpha() and word not in GRAMMAR
    )
    shared = [word for word, count in counts.most_common(2) if count > max(2, len(names) / 2)]
    prefixes = Counter(found[0] for name in names if name and (found := _LETTERS_OF_AN_ID.match(name[0])))
    shared += [prefix for prefix, count in prefixes.most_common(3) if count > len(names) / 4]
    is_end = table.relation_id is not None and place < 2
    header = name_words if is_end else header_words(column.name, *column.synonyms)
    numbers = None if column.numbers is None else column.numbers[rows]
    field = Field(
        column.name, place, column.type, header + shared, _sorted(numbers), yearless=column.yearless
    )
    times = None if column.times is None else column.times[rows]
    filled = max(int((cells != BLANK).sum()), 1)
    traits = [
        len(distinct) / filled,
        len(distinct) == filled,
        1 - filled / max(len(rows), 1),
        min(sum(map(len, texts)) / max(len(texts), 1) / 30, 2),
        sum(word in lexicon for word in counts) / max(len(counts), 1),
        sum(any(map(str.isdigit, text)) for text in texts) / max(len(texts), 1),
        _apart(cells, table.times[rows]) if column.holds_entities else 0,
        column.unit is not None,
        min(sum(map(len, names)) / max(len(names), 1) / 4, 2),
        sum(text.istitle() for text in texts) / max(len(texts), 1),
        sum("://" in text or "@" in text for text in texts) / max(len(texts), 1),
        min(np.log2(len(distinct) + 1) / 4, 1.2),
        min(len(header), 4) / 4 * (not is_end),
        not is_end and not {*map(stem, header + shared)}.isdisjoint(map(stem, name_words)),
    ]
    values = lexicon.mean([*counts, *words(column.unit or "")])
    return (
        field._replace(
            bounds=_bounds(times), periods=_periods(times), gauge=gauge_of(column, field.numbers, texts)
        ),
        values,
        [*traits, *_order(numbers, times)],
    )


def _of_row(table: Table, name: str, times: Longs, lexicon: Lexicon) -> _Described:
    start, end = (
        None if place is None else table.columns[place] for place in (table.start_column, table.end_column)
    )
    sources: dict[str, list[Column | None]] = {
        TIME: [None if end else start],
        START: [end and start],
        END: [end],
    }
    if table.is_change_log:
        sources[START] = [start]
    header = header_words(*(column.name for column in sources.get(name, ()) if column), _OF_ROW[name])
    own = {
        TIME: times,
        START: times[:, [START_FIRST, START_LAST] * 2],
        END: times[:, [END_FIRST, END_LAST] * 2],
    }.get(name)
    lengths = None
    if name == LENGTH:
        lengths = np.where(abs(times).max(1) < FOREVER, times[:, END_FIRST] - times[:, START_FIRST], np.nan)
    type_ = Type.NUMBER if own is None else Type.TIME
    field = Field(name, None, type_, header, _sorted(lengths), _bounds(own), bool(start and start.yearless))
    return field._replace(periods=_periods(own)), lexicon.mean([]), [0.0] * 14 + _order(lengths, own)


def _sort_of(table: Table, field: Field) -> list[bool]:
    is_end = table.relation_id is not None and field.column in (0, 1)
    return [
        *(field.type is type_ for type_ in Type),
        *(field.name == name for name in _OF_ROW),
        *(is_end and field.column == side for side in (0, 1)),
        field.column == table.subject,
        field.numbers is not None,
        field.yearless,
    ]


def _grammar_of(table: Table, lexicon: Lexicon) -> Floats:
    name = words(_CAMEL.sub(" ", table.name[:300])) or [""]
    first, last = name[0], name[-1]
    traits = [
        *(last == "by", last == "of", last in GRAMMAR, first in ("is", "was"), first in ("has", "had")),
        *(first.endswith("ed"), last.endswith("ed"), first.endswith("s"), len(name) == 1),
        any(root + "ing" in lexicon for root in (first, first[:-1], first + first[-1:])),
        last.endswith(("er", "or", "ist", "ant", "ent", "ers", "ors")),
        not GRAMMAR.isdisjoint(name[1:-1]),
    ]
    vectors = (lexicon.mean(name), lexicon.vector(first), lexicon.vector(last))
    return np.concatenate([traits, *vectors], dtype=np.float32) * (table.relation_id is not None)


def _suits(field: Field, needs: str) -> bool:
    is_time, is_number = field.type is Type.TIME, field.numbers is not None
    is_name = field.type in (Type.NAME, Type.TEXT)
    return {
        "value": field.name != ROW,
        "name": is_name,
        "time": is_time,
        "further date": is_time and field.column is not None,
        "amount": is_number,
        "order": is_time or is_number,
        "size": is_number or field.name == ROW,
        "cell": field.column is not None or field.name == END,
        "flag": field.type is Type.FLAG,
        "any": True,
    }[needs]


def _sorted(numbers: NDArray[np.float64] | None) -> NDArray[np.float64] | None:
    return None if numbers is None else np.sort(numbers[~np.isnan(numbers)])


def _bounds(times: Longs | None) -> tuple[int, int] | None:
    known = np.empty(0) if times is None else times[abs(times) < FOREVER]
    return (int(known.min()), int(known.max())) if len(known) else None


def _periods(times: Longs | None) -> frozenset[tuple[int, int]]:
    return frozenset(() if times is None else map(tuple, times[:, [START_FIRST, END_LAST]].tolist()))


def _order(numbers: NDArray[np.float64] | None, times: Longs | None) -> list[float]:
    """Whether the values rise or fall down the table; how large they are; how precise its times."""
    if times is not None and len(known := times[abs(times[:, :2]).max(1) < FOREVER]):
        width = np.median(known[:, START_LAST] - known[:, START_FIRST])
        return [*_trend(known[:, START_FIRST]), 0, 0, width > 31 * DAY, width < DAY - 1]
    if numbers is not None and len(amounts := numbers[~np.isnan(numbers)]):
        return [*_trend(amounts), min(np.log10(abs(amounts).max() + 1) / 4, 2), amounts.min() == 1, 0, 0]
    return [0.0] * 6


def _trend(values: np.ndarray) -> list[float]:
    steps = np.diff(values)
    moves = max(np.count_nonzero(steps), 1)
    return [(steps > 0).sum() / moves > 0.85, (steps < 0).sum() / moves > 0.85]


def _apart(groups: np.ndarray, times: Longs) -> float:
    """Of the rows that follow another of their group, the share that do not overlap it: 1 for a post."""
    order = np.lexsort((times[:, START_FIRST], groups))
    follows = groups[order][1:] == groups[order][:-1]
    is_apart = times[order, START_LAST][1:] >= times[order, END_FIRST][:-1]
    return float(is_apart[follows].mean()) if follows.any() else 0.5
