"""From the words of a mention to the entities that it may mean.

Every word of the mention must be accounted for by the name, so an unknown name is never taken for a
similar one. The name may have more words than the mention, at a cost that depends on which they are.
"""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from app.language.names import Name, NameIndex, initials_of
from app.language.variants import Variants, Words
from app.language.words import content_words, spelling, stem

# Costs are in nats, like the reader's.
_DERIVED, _ACRONYM, _TYPO = 0.25, 0.4, 0.8
_ALL_WORDS, _NO_MIDDLE, _HEAD_OR_SURNAME, _END_OF_HEAD, _ANY_PART = 0.1, 0.5, 1.0, 1.6, 2.0
_OTHER_OFFICE, _SPARE_WORD, _BESIDE_EXACT = 5.0, 1.5, 1.5
_EACH_MISSING = 0.3  # "Republican" is the Republican Party before it is the Democratic-Republican Party
_REACH = 4.0  # how much worse than the best a candidate may be
_MOST_NAMES, _MOST_NAMES_BESIDE_EXACT = 2000, 25

# Leaving one of these out of a title names another office.
QUALIFIERS = frozenset(
    {"vice", "deputy", "assistant", "associate", "acting", "interim", "shadow", "under", "junior", "co"}
    | {"former", "honorary", "lieutenant", "sub", "supporting", "women", "womens", "youth", "reserve"}
)
_HONORIFICS = frozenset(
    {"mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "dame", "madame", "lord", "lady"}
)


class Group(NamedTuple):
    """Entities that fit a mention equally."""

    cost: float
    entities: tuple[int, ...]
    # The mention gives their shared head and leaves out the tails, as "senator" does: they may be a class.
    is_class: bool = False
    # The head that the mention leaves out: "Acme" may mean "Director of Acme" in "who ran Acme".
    unsaid_head: str = ""
    corrected: bool = False


class _Fit(NamedTuple):
    cost: float
    is_class: bool
    unsaid_head: str
    corrected: bool
    entity: int


class Linker:
    def __init__(self, names: NameIndex, variants: Variants, is_word: Callable[[str], bool]) -> None:
        self.names, self.variants, self.is_word = names, variants, is_word

    def link(self, text: str) -> list[Group]:
        """Cheapest first; empty for an unknown name."""
        key = spelling(text)
        exact = self.names.spelled.get(key, ())
        labelled = [e for e in exact if spelling(self.names.graph.labels[e]) == key]
        if len(labelled) > 1:  # case and punctuation may tell namesakes apart, as in "Go" and "GO"
            labelled = [
                e for e in labelled if self.names.graph.labels[e] == text and self.names.has_facts(e)
            ] or labelled
        fits = {e: _Fit(0.0 if e in labelled else _ALL_WORDS, False, "", False, e) for e in exact}
        phrase = tuple(content_words(text))
        is_known = any(map(self.names.has_facts, labelled))
        for fit in self._fits(phrase, text, _MOST_NAMES_BESIDE_EXACT if is_known else _MOST_NAMES):
            if is_known and fit.cost > _NO_MIDDLE:  # "Acme" is Acme before it is "Acme Express"
                fit = fit._replace(cost=fit.cost + _BESIDE_EXACT)
            if fit.entity not in fits or fit < fits[fit.entity]:
                fits[fit.entity] = fit
        if len(phrase) == 1 and exact and not labelled:  # an alias such as "Bush" never excludes another Bush
            fits = {
                e: f._replace(cost=_ALL_WORDS) if f.cost == _HEAD_OR_SURNAME and not f.is_class else f
                for e, f in fits.items()
            }
        ranked = sorted(fits.values())
        return [
            Group(cost, tuple(fit.entity for fit in same), *traits)  # type: ignore[arg-type]
            for (cost, *traits), same in groupby(ranked, key=lambda fit: fit[:-1])
            if cost <= min(ranked[0].cost + _REACH, _OTHER_OFFICE)
        ]

    def suggestions(self, text: str, limit: int = 3) -> list[int]:
        """Entities whose names look like `text`, for a refusal to offer."""
        similar = [word for said in content_words(text)[:8] for word in self._near(said, 2)]
        names = list({name for word in similar for name in self.names.by_word[word][:200]})
        best = process.extract(
            text,
            [n.text for n in names],
            scorer=fuzz.WRatio,
            processor=str.lower,
            score_cutoff=65,
            limit=None,
        )
        ranked = sorted((-score, names[position].entity) for _, score, position in best)
        return list(dict.fromkeys(entity for _, entity in ranked))[:limit]

    def forms(self, word: str, has_company: bool = False) -> dict[str, float]:
        """The words of names that `word` may be, each with its cost."""
        forms = self._stem_forms(word)
        if (
            word not in forms
            and len(word) > 3
            and word.isalpha()
            and not self.is_word(word)
            and word not in self.variants
        ):
            # A real word is never a typo: Iran is not Iraq.
            forms = dict.fromkeys(self._near(word, 1 + (len(word) > 9)), _TYPO) | forms
            return forms or self._clipped(word)
        return forms or (self._clipped(word) if has_company and len(word) > 2 and word.isalpha() else {})

    def _clipped(self, word: str) -> dict[str, float]:
        """Juve for Juventus, Leo for Leonardo. It is shown like a corrected typo."""
        return {
            longer: _TYPO for longer in self.names.by_opening.get(word[:3], ()) if longer.startswith(word)
        }

    def _stem_forms(self, word: str) -> dict[str, float]:
        return {form: _DERIVED * (form != word) for form in self.names.by_stem.get(stem(word), ())}

    def _near(self, word: str, edits: int) -> list[str]:
        lengths = range(len(word) - edits, len(word) + edits + 1)
        return [
            near
            for length in lengths
            for near, _, _ in process.extract(
                word, self.names.by_length.get(length, ()), scorer=OSA.distance, score_cutoff=edits, limit=20
            )
        ]

    def _fits(self, phrase: Words, text: str, most: int) -> Iterable[_Fit]:
        if not phrase or len(phrase) > 16:
            return
        forms_of: dict[str, dict[str, float]] = {}
        for wording, cost in self.variants.rewordings(phrase).items():
            for word in wording:
                if word not in forms_of:
                    forms_of[word] = (
                        self.forms(word, len(phrase) > 1) if word in phrase else self._stem_forms(word)
                    )
            forms = [forms_of[word] for word in wording]
            acronyms = [
                word if 1 < len(word) < 7 and word in phrase and word.title() not in text.split() else ""
                for word in wording
            ]
            for name in self._names_to_try(forms, acronyms, most):
                if fit := _fit(name, forms, acronyms, cost):
                    yield fit
        if len(phrase) > 1 and phrase[0] in _HONORIFICS:
            yield from (fit._replace(cost=fit.cost + _DERIVED) for fit in self._fits(phrase[1:], text, most))
        if len(phrase) == 3 and text.istitle():  # a middle name that the graph does not have
            for entity in self.names.spelled.get(phrase[0] + phrase[2], ()):
                yield _Fit(_SPARE_WORD, False, "", True, entity)

    def _names_to_try(self, forms: list[dict[str, float]], acronyms: list[str], most: int) -> set[Name]:
        """The names that have the phrase's rarest word."""
        shelves = []
        for word_forms, acronym in zip(forms, acronyms, strict=True):
            shelf = [self.names.by_word[form] for form in word_forms if form in self.names.by_word]
            if acronym in self.names.by_initials:
                shelf.append(self.names.by_initials[acronym])
            elif acronym and not shelf:
                continue  # it may still spell the initials of a name's middle words
            shelves.append((sum(map(len, shelf)), shelf))
        size, shelf = min(shelves, key=lambda sized: sized[0], default=(0, []))
        return {name for names in shelf for name in names} if size <= most else set()


def _fit(name: Name, forms: list[dict[str, float]], acronyms: list[str], cost: float) -> _Fit | None:
    covered: set[int] = set()
    corrected = False
    for word_forms, acronym in zip(forms, acronyms, strict=True):
        found = [(word_forms[w], at in covered, at) for at, w in enumerate(name.words) if w in word_forms]
        if found:
            word_cost, _, at = min(found)
            cost += word_cost
            corrected |= word_cost == _TYPO
            covered.add(at)
        elif acronym and (run := _spelled_by(acronym, name)):
            cost += _ACRONYM
            covered.update(run)
        else:
            return None
    last, head = len(name.words) - 1, range(name.head)
    missing = [name.words[at] for at in head if at not in covered]
    has_tail, unsaid_head = name.head <= last, ""
    if len(covered) > last:
        cost += _ALL_WORDS
    elif not missing:
        cost += _HEAD_OR_SURNAME
    elif name.head - 1 not in covered:
        cost += _ANY_PART + _EACH_MISSING * (len(missing) - 1) * (not has_tail)
        unsaid_head = " ".join(missing) if has_tail else missing[-1]
    elif has_tail:
        cost += _END_OF_HEAD
    else:
        cost += _NO_MIDDLE if 0 in covered else _HEAD_OR_SURNAME
    if QUALIFIERS.intersection(missing):
        cost += _ANY_PART if unsaid_head else _OTHER_OFFICE
    return _Fit(round(cost, 2), has_tail and len(covered) <= last, unsaid_head, corrected, name.entity)


def _spelled_by(acronym: str, name: Name) -> range:
    """The words of `name` that `acronym` stands for."""
    start = initials_of(name.words).find(acronym)
    if start >= 0:
        return range(start, start + len(acronym))
    whole = initials_of(word for word in name.text.lower().split() if word != "the")
    return range(len(name.words) if acronym == whole else 0)
