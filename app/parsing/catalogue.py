"""The tables of one model, laid out so that a question is set against all of them at once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from app.language.lexicon import WIDTH, Floats, Lexicon
from app.language.tokens import Word
from app.language.words import GRAMMAR, content_words, stem
from app.parsing.fields import Profile, profile_of
from app.tables.facts import Facts, link_of
from app.tables.table import Ints, Type

_OPENING = 4  # letters that "attendance" shares with "attend"; a shorter header word may be all of them


class Shelves(NamedTuple):
    """Lists of header words, as places in the catalogue's vocabulary, end to end."""

    words: Ints
    starts: Ints
    shares: Floats  # of each word in its list: more for one that few lists have

    def best(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values[self.words], self.starts)

    def mean(self, values: Floats) -> Floats:
        return np.add.reduceat(values[self.words] * self.shares[:, None], self.starts)


class Catalogue:
    def __init__(self, facts: Facts, lexicon: Lexicon, earlier: "Catalogue | None" = None) -> None:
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
        self._by_opening: dict[str, list[int]] = defaultdict(list)
        for word, place in self._places.items():
            self._by_stem[stem(word)].append(place)
            self._by_opening[word[:_OPENING]].append(place)
        self.name_vectors = np.stack([profile.name_vectors for profile in self.profiles])
        self.traits = np.stack([profile.traits for profile in self.profiles])
        self.topic = {stem(word) for table in facts.tables for word in content_words(table.about[:1000])}
        self.types = np.zeros((len(self._places), 2), np.float32)  # whether a word heads numbers, or times
        for field in (
            field for profile in self.profiles for field in profile.fields if field.column is not None
        ):
            if field.type in (Type.NUMBER, Type.TIME):
                self.types[[self._places[word] for word in field.words], int(field.type is Type.TIME)] = 1
        self._lay_out_links()

    def likeness(self, words: Sequence[Word], vectors: Floats) -> Floats:
        """(vocabulary, words, 3): the cosine, and whether they have one stem, and one opening."""
        like = np.zeros((len(self._places), len(words), 3), np.float32)
        like[:, :, 0] = self._vectors @ vectors.T
        for at, word in enumerate(words):
            if word.key and word.text not in GRAMMAR:
                for place in self._by_stem.get(stem(word.key), ()):
                    like[place, at] = 1
                for length in range(2, min(len(word.key), _OPENING) + 1):
                    for place in self._by_opening.get(word.key[:length], ()):
                        like[place, at, 2] = 1
        return like

    def _shelved(self, lists: Iterable[list[str]]) -> Shelves:
        places = [
            [self._places.setdefault(word, len(self._places)) for word in words or [""]] for words in lists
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
