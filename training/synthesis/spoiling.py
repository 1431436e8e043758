"""Changes to a question: those that leave it without a reading, and those that leave its label as it is."""

import random
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

from app.tables.facts import Facts
from training.synthesis import dictionary
from training.synthesis.drafts import Draft, Phrase, Unsuited, chosen, last_word
from training.synthesis.verbs import inflect, plural
from training.synthesis.wordings import read_names, read_vocabulary
from training.synthesis.worlds import demonyms

_BEFORE_A_NOUN = re.compile(
    r"\b(which|how many|the first|the last) "
    r"(?!(of|was|is|did|had|has|were|are|to|times?|years?|days|months|more|one)\b)(?=\w|$)",
    re.I,
)

_FORMS = "base", "present", "past", "participle", "ing"
_NUMBER = re.compile(r"\d+")
_NUMERAL = re.compile(r" [IVX]+$")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


@cache
def _opposites() -> dict[str, list[tuple[str, list[str]]]]:
    """For a word, each opposite in the same form, with all of that one's forms."""
    vocabulary, opposites = read_vocabulary(), defaultdict(list)
    pairs = [
        [[inflect(verb, form) for form in _FORMS] for verb in pair.split("/")]
        for pair in vocabulary["opposites"]
    ]
    pairs += [[[noun, plural(noun)] for noun in pair.split("/")] for pair in vocabulary["opposite_nouns"]]
    for pair in pairs:
        for ours, theirs in (pair, pair[::-1]):
            for word, opposite in zip(ours, theirs, strict=True):
                opposites[word].append((opposite, theirs))
    return dict(opposites)


class Editor:
    """For the questions about one model."""

    def __init__(self, facts: Facts, rng: random.Random) -> None:
        self.facts, self.rng, self.vocabulary = facts, rng, read_vocabulary()
        headers = [column.name for table in facts.tables for column in table.columns]
        texts = [*facts.labels, *headers, *facts.table_numbers]
        self._known = {word[:5] for word in words_of(" ".join(texts))}

    def spoilt(self, draft: Draft) -> Draft:
        spoil = self.rng.choice(
            [self._swap_name, self._alter_name, self._near_name, self.qualify, self.qualify]
        )
        phrases = list(draft.phrases)
        spoil(phrases)
        return Draft(draft.source, phrases)

    def opposed(self, draft: Draft) -> Draft:
        """With the opposite of a word that the table goes by. Of a row that lasts, that may be its end."""
        table = self.facts.tables[self.facts.table_numbers[draft.table or ""]]
        is_named = {*words_of(" ".join([table.name, *(column.name for column in table.columns)]))}
        for place, phrase in enumerate(draft.phrases):
            for word in () if phrase.mention or table.has_spans else re.finditer(r"[a-z]+", phrase.text):
                opposite, forms = self.rng.choice(_opposites().get(word[0], [("", [])]))
                own = {form for _, each in _opposites().get(opposite, ()) for form in each}
                if opposite and self._is_absent(" ".join(forms)) and (own & is_named or table.relation_id):
                    before, after = phrase.text[: word.start()], phrase.text[word.end() :]
                    swapped = [Phrase(before), Phrase(opposite, blamed=True), Phrase(after)]
                    return Draft(
                        draft.source, [*draft.phrases[:place], *swapped, *draft.phrases[place + 1 :]]
                    )
        raise Unsuited

    def padded(self, draft: Draft) -> Draft:
        rng, phrases = self.rng, list(draft.phrases)
        if rng.random() < 0.12 and (places := self._names(phrases)):
            self._describe(phrases, rng.choice(places))
        if rng.random() < 0.04 and self.facts.tables[0].relation_id is None:
            topic = re.sub(r"[\W_]+", " ", draft.table or rng.choice(self.facts.tables).name)
            is_opening = rng.random() < 0.5
            self._attach(phrases, self._worded("topics").replace("TOPIC", topic), is_opening)
        elif rng.random() < 0.08:
            is_opening = rng.random() < 0.7
            self._attach(
                phrases, self._worded("openings" if is_opening else "closings"), is_opening, comma=""
            )
        return replace(draft, phrases=phrases)

    def _worded(self, key: str) -> str:
        return self._filled(self.rng.choice(self.vocabulary[key]))

    def _filled(self, wording: str) -> str:
        def some(slot: re.Match[str]) -> str:
            if slot[1] == "demonym":
                country = self.rng.choice(list(demonyms()))
                return demonyms()[country] if self._is_absent(country) else ""
            return self.rng.choice(read_names().get(slot[1]) or dictionary.words(slot[1]))

        return re.sub(r"\{(\w+)\}", some, chosen(wording, self.rng))

    def _is_absent(self, text: str) -> bool:
        return not any(
            word[:5] in self._known for word in words_of(text) if len(word) > 3 or word == text.lower()
        )

    def _names(self, phrases: list[Phrase]) -> list[int]:
        return [place for place, phrase in enumerate(phrases) if phrase.mention and phrase.mention.names]

    def _attach(
        self, phrases: list[Phrase], text: str, is_opening: bool, comma: str = ",", blamed: bool = False
    ) -> None:
        if is_opening:
            if not phrases[0].mention:
                phrases[0] = phrases[0]._replace(text=phrases[0].text[:1].lower() + phrases[0].text[1:])
            phrases[:0] = [Phrase(text, blamed=blamed), Phrase(f"{comma} ")]
        else:
            if not phrases[-1].mention:
                phrases[-1] = phrases[-1]._replace(text=phrases[-1].text.rstrip("?. "))
            phrases += [Phrase(" "), Phrase(text, blamed=blamed)]

    def _describe(self, phrases: list[Phrase], place: int) -> None:
        """Says what a name is: "the Albanian football club X", "vendor X"."""
        rng, mention = self.rng, phrases[place].mention
        before = last_word(phrases[:place])
        if not mention or len(mention.names) > 1 or mention.pool == "title":
            return
        nouns = self.vocabulary["descriptions"].get(mention.pool)
        if mention.noun and mention.noun not in before and (not nouns or rng.random() < 0.5):
            if mention.pool:
                phrases.insert(place, Phrase(f"{mention.noun} "))
            elif before in ("the", "in", "for", "with"):
                phrases.insert(place + 1, Phrase(f" {mention.noun}"))
        elif nouns and self._is_absent(noun := self._filled(rng.choice(nouns))):
            phrases.insert(place, Phrase(f"{rng.choice(['the ', ''])}{noun} "))

    def _some_name(self, phrases: list[Phrase]) -> tuple[int, str, str]:
        named = [
            (place, p.text, p.mention.pool) for place, p in enumerate(phrases) if p.mention and p.mention.pool
        ]
        if not named:
            raise Unsuited
        return self.rng.choice(named)

    def absent(self, options: list[str]) -> str:
        for option in self.rng.choices(options, k=8) if options else ():
            if "{" not in option and self._is_absent(option) and not self.facts.entities_labelled(option):
                return option
        raise Unsuited

    def _swap_name(self, phrases: list[Phrase]) -> None:
        place, text, pool = self._some_name(phrases)
        if pool == "id":
            name = re.sub(r"\d", lambda _: self.rng.choice("0123456789"), text)
            if self.facts.entities_labelled(name):
                raise Unsuited
        else:
            name = self.absent(read_names()[pool])
        phrases[place] = Phrase(name, blamed=True)

    def _alter_name(self, phrases: list[Phrase]) -> None:
        """One word is added or swapped, so that it names something near."""
        place, text, pool = self._some_name(phrases)
        words = text.split()
        if self.rng.random() < 0.3:
            self._extend_name(phrases, place, pool)
            return
        if pool == "title":
            at = self.rng.choice(["before", "after"]) if " of " in text else "before"
            head = text.rpartition(" of ")[0]
            added = self.absent(self.vocabulary["ranks"] if at == "before" else read_names()["country"])
            name = f"{added} {text}" if at == "before" else f"{head} of {added}"
        elif pool == "person" and len(words) > 1:
            at_end = self.rng.choice([0, -1])
            words[at_end] = self.absent(read_names()[pool]).split()[at_end]
            name = " ".join(words)
        elif pool in self.vocabulary["offshoots"]:
            name = self.absent(self.vocabulary["offshoots"][pool]).replace("X", text, 1)
        else:
            raise Unsuited
        if self.facts.entities_labelled(name):
            raise Unsuited
        phrases[place] = Phrase(name, blamed=True)

    def _near_name(self, phrases: list[Phrase]) -> None:
        """Another of its series, or of its kind: "Apollo 19", "the Peruvian Grand Prix"."""
        rng, places = self.rng, self._names(phrases)
        place = rng.choice(places) if places else 0
        mention, text = phrases[place].mention, phrases[place].text
        if not mention or mention.names != (text,) or mention.pool in ("person", "id") or " " not in text:
            raise Unsuited
        if _NUMBER.search(text):
            name = _NUMBER.sub(lambda number: str(int(number[0]) + rng.randint(1, 9)), text, 1)
        elif " of " in text or " for " in text:
            name = re.sub(r"(?<= of | for).*", f" {self.absent(read_names()['place'])}", text)
        elif text.istitle():
            other = self.absent(rng.choice([read_names()["place"], list(demonyms().values())]))
            name = f"{other} {text.split(' ', 1)[1]}"
        else:
            raise Unsuited
        if self.facts.entities_labelled(name := " ".join(name.split())):
            raise Unsuited
        phrases[place] = Phrase(name, blamed=True)

    def _extend_name(self, phrases: list[Phrase], place: int, pool: str) -> None:
        """It gets another numeral, or becomes a mere part: "the treasurer of Togo"."""
        rng, text = self.rng, phrases[place].text
        if rng.random() < 0.35:
            name = f"{_NUMERAL.sub('', text)} {rng.choice(['II', 'III', 'IV', 'VI', 'Jr', '2'])}"
            if self.facts.entities_labelled(name):
                raise Unsuited
            phrases[place] = Phrase(name, blamed=True)
        elif pool != "title" and last_word(phrases[:place]) != "the":
            noun = self.absent(dictionary.words("agents"))
            noun = "".join(rng.sample(noun, len(noun))) if rng.random() < 0.25 else noun
            phrases[place : place + 1] = rng.choice(
                [
                    [Phrase(f"the {noun} of ", blamed=True), Phrase(text)],
                    [Phrase(text), Phrase(f"'s {noun}", blamed=True)],
                ]
            )
        else:
            raise Unsuited

    def qualify(self, phrases: list[Phrase]) -> None:
        for place, phrase in enumerate(phrases):
            found = None if phrase.mention else _BEFORE_A_NOUN.search(phrase.text)
            if found and self.rng.random() < 0.4:
                adjective = Phrase(self.absent(self.vocabulary["adjectives"]), blamed=True)
                rest = Phrase(" " + phrase.text[found.end() :])
                phrases[place : place + 1] = [Phrase(phrase.text[: found.end()]), adjective, rest]
                return
        clause = self.absent([self._worded("qualifiers") for _ in range(3)])
        is_opening = self.rng.random() < 0.12 and not clause.startswith(("and", "but", "that", "wh"))
        self._attach(phrases, clause, is_opening, blamed=True)
