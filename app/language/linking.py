"""Finds the runs of a question's words that may be names, and the entities that each may mean."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from app.language.fit import WHOLE, Fit, Said, fit_of
from app.language.lexicon import Lexicon
from app.language.names import NameIndex
from app.language.tokens import Word
from app.language.variants import Variants
from app.language.words import GRAMMAR, spelling, stem

Span = tuple[int, int]  # from one word up to, but not including, another

_MAX_WORDS = 24
_MOST_FITTED, _MOST_BESIDE_WHOLE, _LARGEST_CLASS = 80, 40, 600
_MOST_GROUPS = 3
_MANY_NAMES = 2000  # among which nearly any word is part of some name


class Candidate(NamedTuple):
    entities: tuple[int, ...]
    fit: Fit
    is_class: bool = False  # all of them are meant, as by "a senator"; otherwise one of these namesakes


class Match(NamedTuple):
    """The names that have all the words of a span."""

    names: set[int]
    said: Said


class Linker:
    def __init__(self, index: NameIndex, variants: Variants, lexicon: Lexicon) -> None:
        self.index, self.variants, self.lexicon = index, variants, lexicon

    def matches(self, words: Sequence[Word]) -> dict[Span, Match]:
        """Every word of a span must be in the name, so an unknown name is never taken for a similar one."""
        places = [place for place, word in enumerate(words) if word.key]
        stems = [stem(words[place].key) for place in places]
        steps = [list(self._steps(words[place], stems[at:])) for at, place in enumerate(places)]
        found: dict[Span, Match] = {}
        for first in range(len(places)):
            reached: dict[int, Match | None] = {first: None}
            for at in range(first, min(first + _MAX_WORDS, len(places))):
                if at not in reached:
                    continue
                so_far = reached[at]
                for length, step in steps[at]:
                    match = _followed(so_far, step)
                    if match is None or match.names:
                        other = reached.get(at + length)
                        if match and other:
                            match = Match(match.names | other.names, match.said.joined(other.said))
                        reached[at + length] = match or other
            found |= {(places[first], places[end - 1] + 1): match for end, match in reached.items() if match}
        return found

    def link(self, words: Sequence[Word], matches: dict[Span, Match]) -> dict[Span, list[Candidate]]:
        """The spans that are worth a look, each with its candidates, best first."""
        spelled, linked = dict(self._spelled(words)), dict[Span, list[Candidate]]()
        is_cased = any(word.is_capital for word in words)
        for span in sorted(matches.keys() | spelled.keys(), key=lambda span: span[0] - span[1]):
            inside = words[span[0] : span[1]]
            if span not in spelled and all(word.text in GRAMMAR or not word.key for word in inside):
                continue
            around = [found[0].fit for (a, z), found in linked.items() if a <= span[0] and span[1] <= z]
            if span not in spelled and any(fit.is_whole and not fit.is_abbreviated for fit in around):
                continue
            found = self._candidates(matches.get(span), spelled.get(span, ()))
            is_spelled_out = span in spelled and len(inside) > 1 and inside[0].is_capital
            if is_spelled_out or self._is_surname(inside, found[0]):
                found = [candidate for candidate in found if not candidate.is_class]
            if len(self.index.names) > _MANY_NAMES and self._is_chance(inside, found[0].fit, is_cased):
                continue
            if found[0].fit.share >= min(0.5, max((fit.share for fit in around), default=0)):
                linked[span] = found
        return linked

    def _is_surname(self, words: Sequence[Word], best: Candidate) -> bool:
        """Whether a proper noun ends several names. They are namesakes, where "regattas" are a class."""
        is_proper = len(words) == 1 and (words[0].is_capital or words[0].key not in self.lexicon)
        fit = best.fit
        return (
            is_proper
            and len(best.entities) > 1
            and fit.has_end_of_head
            and fit.is_as_written
            and not fit.has_head
        )

    def _is_chance(self, words: Sequence[Word], fit: Fit, is_cased: bool) -> bool:
        """Whether ordinary words merely turn up in a name, as "first" does in "New Zealand First"."""
        if fit.is_whole or any(
            word.is_capital or (word.key and word.key not in self.lexicon) for word in words
        ):
            return False
        if fit.has_head or sum(bool(word.key) for word in words) > 1:
            return False
        if fit.share >= 0.5:
            return not fit.is_as_written and self.lexicon.is_common(words[0].key)
        return is_cased or not (fit.is_as_written and fit.has_end_of_head)

    def _spelled(self, words: Sequence[Word]) -> Iterator[tuple[Span, list[int]]]:
        """The spans that spell a whole name, however either is spaced or punctuated."""
        letters = [word.key or spelling(word.text.replace("&", "and")) for word in words]
        for first in range(len(words)):
            run = ""
            for last in range(first, min(first + _MAX_WORDS, len(words)) if letters[first] else 0):
                run += letters[last]
                if letters[last] and (names := self.index.spelled.get(run)):
                    is_grammar = (
                        first == last and words[first].text in GRAMMAR and not words[first].is_capital
                    )
                    opening = self.index.names[names[0]].words[0]
                    is_cut = not words[first].key and first < last and opening.startswith(run[:4])  # "in Dia"
                    if not is_grammar and not is_cut:
                        yield (first, last + 1), names

    def _steps(self, word: Word, stems: list[str]) -> Iterator[tuple[int, Match | None]]:
        """How many words each way of taking this one uses, and the names that it fits. None fits all."""
        index, key, nothing = self.index, word.key, frozenset[str]()
        forms, corrected, abbreviated = frozenset(index.by_stem.get(stems[0], ())), nothing, nothing
        rules, is_real = self.variants.at(stems), key in self.lexicon
        is_marked = word.is_capital or not self.lexicon.is_common(key)
        if key.isalpha() and key not in index.by_word and key not in GRAMMAR:
            if len(key) > 3 and not is_real and not rules:  # a real word is never a typo: Iran is not Iraq
                corrected = frozenset(index.speller.near(key, 1 + (len(key) > 9))) - forms
            if not forms and len(key) > 2:
                may_be_clipped = not is_real or (is_marked and len(key) < 5)
                longer = (
                    [w for w in index.by_opening.get(key[:3], ()) if w.startswith(key)]
                    if may_be_clipped
                    else []
                )
                abbreviated = frozenset([*longer, *index.codes & {key[:3]}]).intersection(
                    index.by_opening.get(key[:3], ())
                )
        names = self._having(forms | corrected | abbreviated)
        is_acronym = (
            key in index.by_initials and key not in GRAMMAR and is_marked and (len(key) < 5 or not is_real)
        )
        if is_acronym:
            names = names | index.by_initials[key]
        if names:
            initials = frozenset([key]) if is_acronym else nothing
            yield 1, Match(names, Said(forms & {key}, forms, corrected, abbreviated, initials))
        for said, meant in rules:
            each = [frozenset(index.by_stem.get(stem(part), ())) for part in meant]
            if not each:
                yield len(said), None
            elif all(each) and (names := set.intersection(*map(self._having, each))):
                yield len(said), Match(names, Said(derived=nothing.union(*each)))

    def _having(self, forms: frozenset[str]) -> set[int]:
        shelves = [self.index.by_word[form] for form in forms]
        return shelves[0] if len(shelves) == 1 else set().union(*shelves)

    def _candidates(self, match: Match | None, spelled: Sequence[int]) -> list[Candidate]:
        names = self.index.names
        fits = {names[n].entity: WHOLE._replace(is_label=not names[n].is_alias) for n in reversed(spelled)}
        numbers = match.names if match and not (spelled and len(match.names) > _MOST_BESIDE_WHOLE) else set()
        if match and numbers:
            known = frozenset[str]().union(*match.said[:4])
            for number in nsmallest(_MOST_FITTED, numbers, key=lambda n: (len(names[n].words), n)):
                fit, entity = fit_of(names[number], match.said, known), names[number].entity
                if spelled and fit.is_whole:  # the same words in another order, beside the very name
                    fit = fit._replace(is_as_written=False)
                fits[entity] = max(fit, fits.get(entity, fit))
        if match and len(match.said.derived) == 1:  # the alias "Bush" does not exclude another Bush
            surnamed = {names[n].entity for n in numbers if 1 < names[n].head == len(names[n].words)}
            for entity in [e for e, fit in fits.items() if fit.is_whole and not fit.is_label]:
                rivals = [
                    fit
                    for e, fit in fits.items()
                    if e in surnamed and fit.has_end_of_head and not fit.is_whole
                ]
                fits[entity] = max(rivals) if rivals and entity in surnamed else fits[entity]
        if any(fit.keeps_qualifiers and fit.has_head for fit in fits.values()):
            # Where there is a president, "president" is never the vice president.
            others = {entity for entity, fit in fits.items() if not fit.keeps_qualifiers}
            fits = {entity: fit for entity, fit in fits.items() if entity not in others}
            numbers = {number for number in numbers if names[number].entity not in others}
        alike: dict[tuple, list[int]] = defaultdict(list)
        for entity, fit in sorted(fits.items(), key=lambda pair: pair[1], reverse=True):
            # Namesakes stay together however long their names are, and whether or not one has an alias.
            shape = fit.is_whole, fit.keeps_qualifiers, fit.has_head, fit.has_end_of_head, fit.is_as_written
            alike[*shape, fit.is_whole and fit.is_label].append(entity)
        groups = [Candidate(tuple(sorted(same)), fits[same[0]]) for same in alike.values()][:_MOST_GROUPS]
        best = groups[0]
        if len(best.entities) > 1 and not best.fit.is_whole:
            groups.append(best._replace(is_class=True))
        if len(best.entities) < len(numbers) <= _LARGEST_CLASS:
            everyone = tuple(sorted({names[number].entity for number in numbers} | fits.keys()))
            if everyone != best.entities:
                groups.append(Candidate(everyone, min(fits.values()), is_class=True))
        return groups


def _followed(so_far: Match | None, step: Match | None) -> Match | None:
    if so_far is None or step is None:
        return so_far or step
    names = so_far.names & step.names
    return Match(names, so_far.said.joined(step.said) if names else step.said)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
