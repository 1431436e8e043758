"""The tables of one model, laid out so that a question is set against all of them at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from app.language.lexicon import WIDTH, Floats, Lexicon
from app.language.names import initials_of
from app.language.tokens import Word
from app.language.words import GRAMMAR, content_words, stem, words
from app.parsing.fields import Profile, profile_of
from app.tables.facts import Facts, link_of
from app.tables.table import Ints, Type

LIKENESSES = 4  # of two words: the cosine, one stem, one opening, and whether one may be short for the other
_OPENING = 4  # letters that "attendance" shares with "attend"; a shorter header word may be all of them
_MOST_WORDS, _MOST_TRAITS = 2000, 1_000_000  # whose likenesses are remembered


class Shelves(NamedTuple):
    """Lists of header words, end to end, as places in the vocabulary, which is the last axis of `values`."""

    words: Ints
    starts: Ints
    shares: Floats  # of each word in its list: more for one that few lists have

    def best(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values.take(self.words, -1), self.starts, -1)

    def worst(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values.take(self.words, -1), self.starts, -1)

    def mean(self, values: Floats) -> Floats:
        return np.add.reduceat(values.take(self.words, -1) * self.shares, self.starts, -1)


class Catalogue:
    def __init__(
        self, facts: Facts, lexicon: Lexicon, topic: set[str], earlier: "Catalogue | None" = None
    ) -> None:
        """The tables that `earlier` has too are not read again."""
        known = {id(profile.table): profile for profile in earlier.profiles} if earlier else {}
        self.facts = facts
        self.profiles: list[Profile] = [
            known.get(id(t)) or profile_of(t, facts, lexicon) for t in facts.tables
        ]
        self._places = {"": 0}
        self.names = self._shelved(profile.name_words for profile in self.profiles)
        self.headers = self._shelved(
            [word for field in profile.fields if field.column is not None for word in field.words]
            for profile in self.profiles
        )
        self.fields = [self._shelved(field.words for field in profile.fields) for profile in self.profiles]
        self._vectors = np.stack([lexicon.vector(word) for word in self._places])
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        self._by_letter: dict[str, list[str]] = defaultdict(list)
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        for word, place in self._places.items():
            self._by_stem[stem(word)].append(place)
            self._by_letter[word[:1]].append(word)
        self._short = {w: at for w, at in self._places.items() if 1 < len(w) < 4 and not lexicon.is_common(w)}
        remembered = lru_cache(min(_MOST_WORDS, _MOST_TRAITS // (len(self._places) + len(facts.tables))))
        self.lexicon, self._likeness = lexicon, remembered(self._likeness_of)
        self.share_names = lru_cache(10_000)(self._share_names)
        self.register_of = lru_cache(10_000)(self._register_of)
        self._against_tables = remembered(self._word_against_tables)
        self.name_vectors = np.stack([profile.name_vector for profile in self.profiles])
        self.end_vectors = np.stack([profile.end_vectors for profile in self.profiles])
        self.is_relation = np.array([table.relation_id is not None for table in facts.tables])
        self.traits = np.stack([profile.traits for profile in self.profiles])
        self.topic = {stem(word) for table in facts.tables for word in content_words(table.about[:1000])}
        self.topic |= topic
        self.types = np.zeros((len(self._places), 2), np.float32)  # whether a word heads numbers, or times
        for field in (
            field for profile in self.profiles for field in profile.fields if field.column is not None
        ):
            if len(header := words(field.name[:60])) > 1:
                self._by_initials[initials_of(header)] += [self._places[word] for word in field.words]
            if field.type in (Type.NUMBER, Type.TIME):
                self.types[[self._places[word] for word in field.words], int(field.type is Type.TIME)] = 1
        self.name_lengths = np.diff(self.names.starts, append=len(self.names.words)).clip(max=6) / 6
        self._lay_out_links()

    def likeness(self, asked: Sequence[Word]) -> Floats:
        """(words, LIKENESSES, vocabulary)"""
        like = np.array([self._likeness(word.key, word.text in GRAMMAR) for word in asked])
        initials = "".join([word.text[0] for word in asked])
        for short, place in self._short.items():
            if (at := initials.find(short)) >= 0:
                like[at : at + len(short), 3, place] = 1
        return like

    def against_tables(self, asked: Sequence[Word]) -> Floats:
        """(words, 5, tables): each word beside a table's name, its headers, and its name's meaning."""
        return np.array([self._against_tables(word.key, word.text in GRAMMAR) for word in asked])

    def _word_against_tables(self, key: str, is_grammar: bool) -> Floats:
        like, meaning = self._likeness(key, is_grammar)[:2], self.name_vectors @ self.lexicon.vector(key)
        return np.vstack([self.names.best(like), self.headers.best(like), meaning])

    def _likeness_of(self, key: str, is_grammar: bool) -> Floats:
        lexicon, like = self.lexicon, np.zeros((LIKENESSES, len(self._places)), np.float32)
        like[0] = self._vectors @ lexicon.vector(key)
        if key and not is_grammar:
            like[:3, self._by_stem.get(stem(key), [])] = 1
            like[3, self._by_initials.get(key, [])] = not lexicon.is_common(key)
            for word in self._by_letter.get(key[0], ()):
                place, single = self._places[word], key.removesuffix("s")
                like[2, place] += len(word) > 1 and not like[2, place] and key.startswith(word[:_OPENING])
                if lexicon.is_short_for(single, word) or lexicon.is_short_for(word, key):
                    like[3, place] = 1
        return like

    def _share_names(self, *fields: tuple[int, int]) -> bool:
        """Whether two fields, each given by its table and its place, could be joined."""
        places = ((table, self.profiles[table].fields[field].column or 0) for table, field in fields)
        ours, theirs = (self.facts.named_in([self.facts.tables[t].columns[c]]) for t, c in places)
        return bool((ours & theirs).any())

    def _register_of(self, table: int, field: int) -> tuple[int, bool] | None:
        """Another wide table whose subjects are most of a field's names and more, and whether all."""
        facts, own = self.facts, self.profiles[table].fields[field]
        if own.type is not Type.NAME or own.column is None or self.is_relation[table]:
            return None
        ours = facts.named_in([facts.tables[table].columns[own.column]])
        for place, other in enumerate(facts.tables):
            if (
                place != table
                and other.relation_id is None
                and other.columns[other.subject].type is Type.NAME
            ):
                theirs = facts.named_in([other.columns[other.subject]])
                strays = int((ours & ~theirs).sum())
                if 4 * strays < ours.sum() and (theirs & ~ours).any():
                    return place, not strays
        return None

    def _shelved(self, lists: Iterable[list[str]]) -> Shelves:
        places = [
            [self._places.setdefault(word, len(self._places)) for word in each or [""]] for each in lists
        ]
        sizes = np.array([len(each) for each in places])
        flat = np.array([place for each in places for place in each], np.int32)
        starts, rarities = (
            (sizes.cumsum() - sizes).astype(np.int32),
            1 / (1 + np.log(np.bincount(flat)[flat])),
        )
        return Shelves(
            flat, starts, (rarities / np.add.reduceat(rarities, starts).repeat(sizes)).astype(np.float32)
        )

    def _lay_out_links(self) -> None:
        """Each table has a stretch of `links`: one for each field, of which those of names have rows."""
        links, values = [], []
        for number, profile in enumerate(self.profiles):
            for field, vectors in zip(profile.fields, profile.field_vectors, strict=True):
                links.append(
                    link_of(number, len(profile.table.columns) if field.column is None else field.column)
                )
                values.append(vectors[1])
        self.links = np.array([*links, links[-1] + 1], np.int32)
        self.link_starts = np.cumsum([0, *(len(profile.fields) for profile in self.profiles)])
        self.values = np.array(values, np.float32).reshape(-1, WIDTH)
