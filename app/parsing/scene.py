"""A question beside the rows around its mentions, as the arrays that the network reads."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from app.language.fit import Fit
from app.language.lexicon import WIDTH, Floats
from app.language.linking import Candidate
from app.language.mentions import Mention, Question, Sort
from app.language.words import GRAMMAR, stem, words
from app.parsing.catalogue import Catalogue
from app.parsing.choices import DATE_ROLES, NAME_ROLES, NUMBER_ROLES, ROLES
from app.parsing.fields import Field
from app.parsing.sketch import Use
from app.tables.neighbourhood import Neighbourhood
from app.tables.table import Ints, Type

WORD_TRAITS, WORD_TABLE, QUESTION_TABLE, WORD_FIELD = 17, 6, 8, 10
MENTION_TRAITS, OPTION_TRAITS, OPTION_FIELD = 13, len(Fit._fields) + 3, 10
REACH = 8  # words, beyond which distances are alike

_ROLES_OF = np.array(
    [[role in ("unused", *own) for role in ROLES] for own in (NAME_ROLES, NUMBER_ROLES, DATE_ROLES)]
)
_NO_MEANING = np.zeros(WIDTH, np.float32)
_NO_FIT = Fit(keeps_qualifiers=False, is_label=False, likeness=0.0)
# Of a number or a date. One without a year may also stand for a class: that date in every year.
_MEANINGS = [Candidate((), _NO_FIT), Candidate((), _NO_FIT, is_class=True)]


class Option(NamedTuple):
    """One meaning of a mention: a name has one for each candidate, and a number or a date just one."""

    mention: int
    candidate: Candidate


class Scene:
    def __init__(self, question: Question, catalogue: Catalogue, neighbourhood: Neighbourhood) -> None:
        self.question, self.catalogue, self.neighbourhood = question, catalogue, neighbourhood
        self.facts, self.mentions = catalogue.facts, question.mentions
        self.options = [
            Option(number, candidate)
            for number, mention in enumerate(self.mentions)
            for candidate in mention.candidates
            or _MEANINGS[: 1 + bool(mention.date and mention.date.yearless)]
        ]
        # For each option and each field of every table: how many rows have it, and how many of its entities.
        self.counts = np.zeros((2, max(len(self.options), 1), len(catalogue.links) - 1), np.float32)
        for place, option in enumerate(self.options):
            if links := [neighbourhood.edges_of(entity)[0] for entity in option.candidate.entities]:
                self.counts[:, place] = _counts(links, catalogue.links)
        self._suited: dict[int, dict[int, Floats]] = {}
        self._like = catalogue.likeness(question.words)

    def rows_with(self, option: int, table: int, field: int) -> tuple[float, float]:
        """How many rows have the option in that field, and how many of its entities are there."""
        link = self.catalogue.link_starts.item(table) + field
        return self.counts.item(0, option, link), self.counts.item(1, option, link)

    def rows_of(self, use: Use, entities: Sequence[int] = ()) -> Ints:
        """Those that have its name, or else `entities`, in its field."""
        link = self.catalogue.links.item(self.catalogue.link_starts.item(use.table) + use.field)
        return self.neighbourhood.rows(entities or self.options[use.option].candidate.entities, link)

    @cached_property
    def _layout(self) -> dict[str, np.ndarray]:
        """What is the same for every table. A question with no mention has one that covers no word."""
        mentions, count = self.mentions, len(self.question.words)
        spans = np.array([mention.span for mention in mentions] or [(0, 0)])
        places = np.arange(count)
        offsets = np.minimum(places - spans[:, :1], 0) + np.maximum(places + 1 - spans[:, 1:], 0)
        owners = np.array([option.mention for option in self.options] or [0])
        traits = [
            (
                *candidate.fit,
                candidate.is_class,
                len(candidate.entities) > 1,
                min(len(candidate.entities), 20) / 20,
            )
            for _, candidate in self.options
        ]
        return {
            "offsets": np.minimum(np.maximum(offsets + REACH, 0), 2 * REACH),
            "mention_traits": np.array(
                [*map(self._mention_traits, mentions)] or [[0] * MENTION_TRAITS], np.float32
            ),
            "roles_allowed": _ROLES_OF[[mention.sort for mention in mentions] or [Sort.NAME]].astype(
                np.float32
            ),
            "owners": (owners == np.arange(len(spans))[:, None]).astype(np.float32),
            "option_traits": np.array(traits or np.zeros((1, OPTION_TRAITS)), np.float32),
            "option_vectors": np.array([self._meaning(c) for _, c in self.options] or [_NO_MEANING]),
        }

    def _meaning(self, candidate: Candidate) -> Floats:
        """Of a name that was found by its meaning alone."""
        if not candidate.entities or candidate.fit.likeness == 1:
            return _NO_MEANING
        return self.catalogue.lexicon.mean(words(self.facts.labels[candidate.entities[0]][:80]))

    @cached_property
    def _cover(self) -> Floats:
        """(options, words): how well each option's names fit, on the words of its mention."""
        fits = [
            (0.5 + 0.5 * c.fit.share) * max(c.fit.likeness, 0.3) * bool(c.entities) for _, c in self.options
        ]
        inside = self._layout["owners"].T @ (self._layout["offsets"] == REACH)
        return (inside * np.array(fits or [0])[:, None]).astype(np.float32)

    @cached_property
    def word_traits(self) -> Floats:
        asked, like = self.question.words, self._like
        traits = np.zeros((len(asked), WORD_TRAITS), np.float32)
        traits[:, [0, 1, 2, 16]] = like.max(2)
        traits[:, 3:5] = np.minimum(like[:, 1] @ self.catalogue.types, 1)
        traits[:, 5] = self._cover.max(0)
        traits[:, 6:10] = [
            (
                w.is_capital,
                not w.key or w.text in GRAMMAR,
                w.key.isdigit(),
                stem(w.key) in self.catalogue.topic,
            )
            for w in asked
        ]
        traits[:, 10] = self.question.vectors.any(1)
        for mention in self.mentions:
            if mention.sort is not Sort.NAME or mention.is_sure:
                traits[slice(*mention.span), 11 + mention.sort] = 1
                traits[mention.span[0], 14] = 1
            if mention.date:
                traits[slice(*mention.span), 15] = mention.date.sure
        return traits

    @cached_property
    def _is_plain(self) -> Floats:
        """For each word: whether it lies outside the names that are spelled out with a capital."""
        plain = np.ones(len(self.question.words), np.float32)
        for mention in self.mentions:
            if mention.is_sure and any(word.is_capital for word in self.question.words[slice(*mention.span)]):
                plain[slice(*mention.span)] = 0
        return plain

    @property
    def _is_named(self) -> NDArray[np.bool_]:
        """For each option: whether it is the best meaning of a mention that gives much of a name."""
        return np.array(
            [c.fit.share >= 0.3 and c in self.mentions[at].candidates[:1] for at, c in self.options]
            or [False]
        )

    def against_tables(self) -> dict[str, Floats]:
        """What the choice of table goes by. A name's number of rows is left out, or the largest would win."""
        catalogue, asked = self.catalogue, self.question.words
        starts = catalogue.link_starts[:-1]
        has_rows = np.add.reduceat(self.counts[0], starts, axis=1) > 0
        word_table = np.empty((len(starts), len(asked), WORD_TABLE), np.float32)
        word_table[:, :, :5] = catalogue.against_tables(asked).transpose(2, 0, 1)
        word_table[:, :, 5] = np.minimum(has_rows.T @ self._cover, 1)
        traits = np.zeros((QUESTION_TABLE, len(starts)), np.float32)
        said = (self._like[:, :2] * self._is_plain[:, None, None]).max(0)
        traits[:2], traits[3:5] = catalogue.names.mean(said), catalogue.names.worst(said)
        traits[2] = np.minimum(np.add.reduceat(self.counts[0].any(0), starts, dtype=np.float32), 3) / 3
        traits[5] = catalogue.name_lengths
        if whole := [at for at, option in enumerate(self.options) if option.candidate.fit.is_whole]:
            traits[6] = has_rows[whole].sum(0) / len(whole)
            traits[7] = traits[6] > 0
        is_named = self.counts[0, self._is_named].sum(0)[starts[:, None] + np.arange(2)] > 0
        return {
            "end_vectors": catalogue.end_vectors,
            "open_ends": (~(is_named & catalogue.is_relation[:, None])).astype(np.float32),
            "word_table": word_table,
            "table_traits": np.concatenate([traits.T, catalogue.traits], axis=1),
            "name_vectors": catalogue.name_vectors,
        }

    def against_fields(self, table: int) -> dict[str, np.ndarray]:
        """What the choice of every other part goes by, within one table."""
        catalogue, vectors = self.catalogue, self.question.vectors
        profile, shelves = catalogue.profiles[table], catalogue.fields[table]
        own = slice(*catalogue.link_starts[table : table + 2])
        rows, entities = self.counts[:, :, own]
        field_word = np.empty((len(profile.fields), len(vectors), WORD_FIELD), np.float32)
        field_word[:, :, [0, 1, 2, 7]] = shelves.best(self._like).transpose(2, 0, 1)
        field_word[:, :, 8] = vectors @ profile.name_vector
        field_word[:, :, 3] = field_word[:, :, 1] * shelves.mean(self._like[:, 1].max(0))[:, None]
        field_word[:, :, 4:6] = (profile.field_vectors @ vectors.T).transpose(0, 2, 1)
        field_word[:, :, 6] = ((rows > 0).T[:, :, None] * self._cover).max(1)
        field_word[:, :, 9] = np.minimum(profile.kin @ field_word[:, :, 6], 1)

        option_field = np.zeros((*rows.shape, OPTION_FIELD), np.float32)
        share = rows / max(len(profile.table.rows), 1)
        kin = catalogue.values[self.counts[0].argmax(1)] @ catalogue.values[own].T
        for at, trait in enumerate(
            (rows > 0, rows == 1, np.log1p(np.minimum(rows, 20)) / 4, share, share == 1, entities > 1, kin)
        ):
            option_field[:, :, at] = trait
        for place, fits in self._amounts(table).items():
            option_field[place, :, 6], option_field[place, :, 7:] = 0, fits[:, 1:]
        return self._layout | {
            "word_traits": self.word_traits,
            "word_vectors": vectors,
            "field_word": field_word,
            "field_vectors": profile.field_vectors,
            "field_traits": profile.field_traits,
            "own_traits": profile.traits,
            "grammar": profile.grammar,
            "fields_allowed": profile.allowed.astype(np.float32),
            "option_field": option_field,
            "links_allowed": self.links_allowed(table).astype(np.float32),
        }

    def links_allowed(self, table: int) -> NDArray[np.bool_]:
        """(options, fields)"""
        allowed = self.counts[0, :, slice(*self.catalogue.link_starts[table : table + 2])] > 0
        is_name = [field.type is Type.NAME for field in self.catalogue.profiles[table].fields]
        for place, (number, candidate) in enumerate(self.options):
            if candidate.fit.has_end_of_head and candidate is self.mentions[number].candidates[0]:
                allowed[place] |= is_name  # a known name may be asked of a column that lacks it
        for place, fits in self._amounts(table).items():
            allowed[place] = fits[:, 0]
        return allowed

    def _amounts(self, table: int) -> dict[int, Floats]:
        """For each option of a number or a date, how it suits each field."""
        if table not in self._suited:
            fields = self.catalogue.profiles[table].fields
            self._suited[table] = {
                place: np.array([_amount_in(self.mentions[number], field) for field in fields], np.float32)
                for place, (number, candidate) in enumerate(self.options)
                if not candidate.entities
            }
        return self._suited[table]

    def _mention_traits(self, mention: Mention) -> list[float]:
        (start, end), number, date = mention.span, mention.number, mention.date
        others = [o for o in self.mentions if o is not mention and o.span[0] < end and start < o.span[1]]
        return [
            *(mention.sort is sort for sort in Sort),
            mention.is_sure,
            min(end - start, 4) / 4,
            any(o.span[1] - o.span[0] > end - start for o in others),
            any(o.span[1] - o.span[0] > end - start and o.is_sure for o in others),
            any(o.sort is Sort.DATE for o in others),
            any(o.sort is Sort.NAME and o.is_sure for o in others),
            bool(number and number.is_ordinal),
            bool(number and number.seconds is not None),
            bool(number and number.value == 1),
            bool(date and date.yearless),
        ]


def _amount_in(mention: Mention, field: Field) -> tuple[bool, bool, bool, float]:
    """Whether a number or a date suits a field, is in its range, and is one of its values; and how high."""
    if mention.date and mention.date.period and field.bounds:
        (first, last), (low, high) = field.as_cell(mention.date.period, mention.date.words), field.bounds
        if field.yearless or mention.date.yearless:
            return mention.date.yearless, True, field.yearless, 0
        return True, first <= high and last >= low, (first, last) in field.periods, first > high
    if mention.number and field.numbers is not None and len(field.numbers):
        amount = field.amount(mention.number)
        if amount is not None:
            below = int(field.numbers.searchsorted(amount))
            is_there = below < len(field.numbers) and field.numbers[below] == amount
            return True, is_there or 0 < below < len(field.numbers), is_there, below / len(field.numbers)
    return False, False, False, 0


def _counts(each: list[Ints], bounds: Ints) -> tuple[np.ndarray, np.ndarray]:
    """From each entity's sorted links: how many rows have each link, and how many entities."""
    if len(each) == 1:
        places = each[0].searchsorted(bounds)
        rows = places[1:] - places[:-1]
        return rows, rows > 0
    links = np.concatenate([part for own in each for part in (own, bounds[-1:])])
    starts = np.flatnonzero(np.diff(links, prepend=-1))
    places = bounds.searchsorted(links[starts])
    rows = np.bincount(places, np.diff(starts, append=len(links)), len(bounds))
    return rows[:-1], np.bincount(places, minlength=len(bounds))[:-1]
