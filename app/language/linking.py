"""From the words of a mention to the entities that it may mean."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from app.embeddings.graph import Graph
from app.language.fit import (
    ALL_WORDS,
    DERIVED,
    HEAD_OR_SURNAME,
    NO_MIDDLE,
    OTHER_OFFICE,
    TYPO,
    Fit,
    Forms,
    fit_of,
)
from app.language.names import Name, NameIndex
from app.language.variants import Variants, Words
from app.language.words import content_words, spelling, stem

_MIDDLE_NAME, _BESIDE_EXACT = 1.5, 1.5
_REACH = 4.0  # how much worse than the best a candidate may be
_MOST_NAMES, _MOST_NAMES_BESIDE_EXACT = 2000, 25
_MAX_WORDS = 16
_CACHED_MENTIONS = 10_000
_HONORIFICS = frozenset(
    {"mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "dame", "madame", "lord", "lady"}
)


class Group(NamedTuple):
    """Entities that fit a mention in the same way. The last three fields are those of their Fit."""

    cost: float
    entities: tuple[int, ...]
    is_class: bool = False
    unsaid_head: str = ""
    corrected: bool = False


class Linker:
    def __init__(
        self, names: NameIndex, variants: Variants, is_word: Callable[[str], bool], cache: bool = False
    ) -> None:
        self.names, self.variants, self.is_word = names, variants, is_word
        self._remembered = lru_cache(_CACHED_MENTIONS * cache)(self._link)

    def take_up(self, graph: Graph) -> None:
        self.names.take_up(graph)
        self._remembered.cache_clear()

    def link(self, text: str) -> list[Group]:
        """Cheapest first; empty for an unknown name."""
        return self._remembered(text)

    def _link(self, text: str) -> list[Group]:
        key, labels, phrase = spelling(text), self.names.graph.labels, tuple(content_words(text))
        exact = self.names.spelled.get(key, ())
        labelled = [e for e in exact if labels[e] == text or spelling(labels[e]) == key]
        # Case and punctuation may tell namesakes apart, as in "Go" and "GO".
        labelled = [e for e in labelled if labels[e] == text and self.names.has_facts(e)] or labelled
        is_known = any(map(self.names.has_facts, labelled))
        fits = {entity: Fit(0.0 if entity in labelled else ALL_WORDS, entity) for entity in exact}
        for fit in self._fits(phrase, text, is_known):
            if is_known and fit.cost > NO_MIDDLE:  # "Acme" is Acme before it is "Acme Express"
                fit = fit._replace(cost=fit.cost + _BESIDE_EXACT)
            elif exact and not labelled and len(phrase) == 1 and fit == Fit(HEAD_OR_SURNAME, fit.entity):
                fit = fit._replace(cost=ALL_WORDS)  # the alias "Bush" does not exclude another Bush
            fits[fit.entity] = min(fit, fits.get(fit.entity, fit))
        alike: dict[Fit, list[int]] = defaultdict(list)
        for fit in sorted(fits.values()):
            alike[fit._replace(entity=0)].append(fit.entity)
        most = min(min(alike).cost + _REACH, OTHER_OFFICE) if alike else 0
        return [
            Group(fit.cost, tuple(entities), *fit[2:]) for fit, entities in alike.items() if fit.cost <= most
        ]

    def suggestions(self, text: str, limit: int = 3) -> list[int]:
        """Entities whose names look like `text`, for a refusal to offer."""
        shelves = (
            self.names.by_word[near]
            for word in content_words(text)[:4]
            for near in self.names.speller.near(word)
        )
        names = list({name for shelf in sorted(shelves, key=len)[:4] for name in shelf[:50]})
        scores = ((fuzz.WRatio(text, name.text, processor=str.lower), -name.entity) for name in names)
        return list(dict.fromkeys(-entity for score, entity in sorted(scores, reverse=True) if score > 65))[
            :limit
        ]

    def forms(self, word: str, has_company: bool = False) -> Forms:
        forms = self._stem_forms(word)
        if word in forms or not word.isalpha():
            return forms
        # A real word is never a typo: Iran is not Iraq.
        is_strange = len(word) > 3 and not self.is_word(word) and word not in self.variants
        if is_strange:
            forms = dict.fromkeys(self.names.speller.near(word, 1 + (len(word) > 9)), TYPO) | forms
        if not forms and (is_strange or (has_company and len(word) > 2)):  # clipped: Juve, Leo DiCaprio
            return {
                longer: TYPO for longer in self.names.by_opening.get(word[:3], ()) if longer.startswith(word)
            }
        return forms

    def _stem_forms(self, word: str) -> Forms:
        return {form: DERIVED * (form != word) for form in self.names.by_stem.get(stem(word), ())}

    def _fits(self, phrase: Words, text: str, is_known: bool) -> Iterator[Fit]:
        """Beside a name that is spelled out, only the few that have its very words are worth a look."""
        if not 0 < len(phrase) <= _MAX_WORDS:
            return
        own = {word: {word: 0.0} if is_known else self.forms(word, len(phrase) > 1) for word in phrase}
        capitalised = text.split()
        for wording, cost in ({phrase: 0.0} if is_known else self.variants.rewordings(phrase)).items():
            forms = [own[word] if word in own else self._stem_forms(word) for word in wording]
            acronyms = [
                w if w in own and 1 < len(w) < 7 and w.title() not in capitalised else "" for w in wording
            ]
            for name in self._names_to_try(
                forms, acronyms, _MOST_NAMES_BESIDE_EXACT if is_known else _MOST_NAMES
            ):
                if fit := fit_of(name, forms, acronyms, cost):
                    yield fit
        if len(phrase) > 1 and phrase[0] in _HONORIFICS and not is_known:
            yield from (fit._replace(cost=fit.cost + DERIVED) for fit in self._fits(phrase[1:], text, False))
        # A middle name that the graph does not have; but a Chief Financial Officer is no Chief Officer.
        if len(phrase) == 3 and text.istitle() and (len(phrase[1]) == 1 or not self.is_word(phrase[1])):
            for entity in self.names.spelled.get(phrase[0] + phrase[2], ()):
                yield Fit(_MIDDLE_NAME, entity, corrected=True)

    def _names_to_try(self, forms: list[Forms], acronyms: list[str], most: int) -> list[Name]:
        """The names that have the phrase's rarest word, and its other words unless they may be initials."""
        shelves = []
        for word_forms, acronym in zip(forms, acronyms, strict=True):
            shelf = [self.names.by_word[form] for form in word_forms if form in self.names.by_word]
            if acronym in self.names.by_initials:
                shelf.append(self.names.by_initials[acronym])
            if shelf or not acronym:  # else it may still spell the initials of a name's middle words
                shelves.append((sum(map(len, shelf)), shelf))
        size, shelf = min(shelves, key=lambda sized: sized[0], default=(0, []))
        names = [name for names in shelf for name in names] if size <= most else []
        for word_forms, acronym in zip(forms, acronyms, strict=True):
            if names and not (acronym and (len(acronym) < 4 or not word_forms)):
                names = [name for name in names if not word_forms.keys().isdisjoint(name.words)]
        return names
