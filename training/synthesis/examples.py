"""Draws labelled questions from the wordings, typed as people type and masked as the linker masks."""

import random
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from app.language.masking import as_read
from app.language.placeholders import DATE, NAME
from app.language.tokens import Tokenizer
from app.language.variants import LISTS
from app.language.words import JOINERS
from app.model.labels import CHOICES, Role
from training.synthesis.filling import OFFICE, Clause, Filler, Phrase, Unsuited
from training.synthesis.verbs import lines_of
from training.synthesis.wordings import (
    LIGHT_VERBS,
    Dictionary,
    RelationWords,
    read_frames,
    read_names,
    read_relations,
)

_MAIN_ROLES = (Role.HOLDER, Role.TARGET, Role.TITLE)
_ANCHOR_ROLES = (Role.ANCHOR_HOLDER, Role.ANCHOR_TARGET, Role.ANCHOR_TITLE)
_OPENINGS = [
    *("can you tell me", "could you tell me", "tell me", "do you know", "please tell me", "remind me ,"),
    *("I want to know", "I'd like to know", "I need to know", "quick question :", "hey ,", "so", "ok so"),
    *("any idea", "I wonder", "find out", "please", "according to the data ,", "just checking ,", "hi ,"),
]
_CLOSINGS = ["please", ", please", "again", "exactly", ", do you know", "thanks", "in the table"]
_VAGUE = 10  # a word that this many families of relations share, such as "leave", names none of them


@dataclass(frozen=True)
class Example:
    words: list[str]
    roles: list[Role]
    choices: dict[str, str]
    main: Clause
    anchor: Clause


class Examples:
    def __init__(self, vocabulary: Collection[str], seed: int) -> None:
        self.rng = random.Random(seed)
        self.relations = read_relations()
        self.frames = list(read_frames())
        self.names = read_names()
        self.dictionary = Dictionary(vocabulary, self.names)
        demonyms = [
            word.title() for line in lines_of(LISTS / "demonyms.txt") for word in line.split("\t")[1:]
        ]
        self.names |= {"demonym": demonyms, "noun": self.dictionary.nouns, "agent": self.dictionary.titles}
        self.filler = Filler(self.rng, self.names, self.relations[OFFICE])
        self.ordinary_words = {*self.dictionary.nouns, *self.dictionary.verbs}
        uses = {(phrase, r.family) for r in self.relations.values() for phrase in r.phrases}
        self._vague = {
            p for p, families in Counter(phrase for phrase, _ in uses).items() if families >= _VAGUE
        }
        self._vague |= LIGHT_VERBS | {"join"}
        states = [relation for relation in self.relations.values() if relation.kind == "state"]
        starts, stops, lasts = (
            {verb for r in states for verb in getattr(r, group)} for group in ("start", "stop", "do")
        )
        self._edges = dict.fromkeys(starts - stops - lasts, "start") | dict.fromkeys(
            stops - starts - lasts, "end"
        )
        self._general = [frame for frame in self.frames if frame.only <= {"state", "event"}]
        self._idioms = {key: [frame for frame in self.frames if key in frame.only] for key in self.relations}
        tokenizer = Tokenizer()
        self._split = cache(lambda text: [token.text for token in tokenizer(text)])

    def some_relations(self, count: int) -> list[RelationWords]:
        """The relations of one made-up graph."""
        kinds = ["company", "organisation", "place", "product", "project", "thing", "work", "person"]
        made_up = [self.dictionary.relation(self.rng, kinds) for _ in range(count // 4)]
        written = [relation for relation in self.relations.values() if relation.key != OFFICE]
        # A real table's relations are of one field, and so harder to tell apart than any few at random.
        file = self.rng.choice(written).file
        fields = [relation for relation in written if relation.file == file]
        near = self.rng.sample(fields, min(len(fields), count // 3))
        # The relations that people ask about most are those with the most idioms.
        rest = [relation for relation in written if relation not in near]
        rest.sort(key=lambda relation: self.rng.expovariate(1 + len(self._idioms[relation.key]) / 4))
        others = rest[: count - len(made_up) - len(near) - 1]
        return [self.relations[OFFICE], *made_up, *near, *others]

    def draw(self, relations: list[RelationWords]) -> Example:
        while True:
            try:
                return self._draw(relations)
            except Unsuited:
                continue

    def _draw(self, relations: list[RelationWords]) -> Example:
        rng = self.rng
        relation, second = (relations[0] if rng.random() < 0.22 else rng.choice(relations) for _ in range(2))
        idioms = self._idioms.get(relation.key, [])
        frame = rng.choice(idioms if rng.random() < min(0.3, len(idioms) / 30) else self._general)
        if frame.only and not frame.only & {relation.kind, relation.key}:
            raise Unsuited
        text = frame.draw(rng)
        main = Clause(relation, _MAIN_ROLES)
        anchor = Clause(second if re.search(r"\{\w+2\}", text) else relation, _ANCHOR_ROLES)
        choices = {name: values[0] for name, values in CHOICES.items()} | frame.labels
        phrases = self.filler.fill(text, choices["side"], main, anchor)
        for clause, name in ((main, "said"), (anchor, "anchor_said")):
            choices[name] = "yes" if clause.cues - self._vague else "no"
        if relation.do == sorted(LIGHT_VERBS) and choices["said"] == "no":
            raise Unsuited
        self._mind_edges(choices, main, anchor)
        if relation.symmetric and (main.cues or main.title):
            choices["mutual"] = "yes"
        beside_anchor = choices["when"] in ("before", "after") and "{date}" not in text
        if relation.turns and beside_anchor and (choices["pick"], choices["ask"]) == ("unsaid", "entity"):
            choices["pick"] = "last" if choices["when"] == "before" else "first"
        words, roles = zip(*self._typed(phrases), strict=True)
        return Example(as_read(words), list(roles[: len(as_read(words))]), choices, main, anchor)

    def _mind_edges(self, choices: dict[str, str], main: Clause, anchor: Clause) -> None:
        """ "Sold" may be an event in one graph and the end of "owned" in another; its end serves for both."""
        if main.relation.kind == "event" and (edge := self._edges.get(main.verb or "")):
            if choices["ask"] == "span":
                choices["ask"] = edge
            if choices["when"] != "ever" or choices["pick"] in ("first", "last"):
                choices["edge"] = edge
        if anchor.relation.kind == "event" and (edge := self._edges.get(anchor.verb or "")):
            choices["anchor_edge"] = edge

    def _typed(self, phrases: list[Phrase]) -> list[tuple[str, Role]]:
        rng = self.rng
        if rng.random() < 0.06:
            phrases = [Phrase(rng.choice(_OPENINGS)), *phrases]
        if rng.random() < 0.02:
            phrases = [*phrases, Phrase(rng.choice(_CLOSINGS))]
        lower_case, terse = rng.random() < 0.4, rng.random() < 0.08
        typed: list[tuple[str, Role]] = []
        for phrase in phrases:
            for word in self._masked(phrase):
                repeated = bool(typed) and word in ("the", "a") and typed[-1][0] in ("the", "a", "'s")
                if not repeated and not (terse and word in ("the", "a", ",")):
                    typed.append((word.lower() if lower_case else word, phrase.role))
        if rng.random() < 0.1:
            position = rng.randrange(len(typed))
            typed[position] = (self._typo(typed[position][0]), typed[position][1])
        return typed

    def _masked(self, phrase: Phrase) -> list[str]:
        rng, text = self.rng, phrase.text
        if text == DATE:
            return [DATE]
        if rng.random() < phrase.known:
            return [NAME]
        is_title = phrase.role in (Role.TITLE, Role.ANCHOR_TITLE)
        if is_title or phrase.role in (Role.NONE, Role.NTH):
            self.ordinary_words.update(word for word in self._split(text) if word.islower())
        words = self._split(text)
        if is_title and rng.random() < 0.3:
            words = [word if word in JOINERS else word[0].upper() + word[1:] for word in words]
        if phrase.role and phrase.known and len(words) > 1 and rng.random() < (0.1 if is_title else 0.4):
            return [NAME if word not in JOINERS and rng.random() < 0.5 else word for word in words]
        return words

    def _typo(self, word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return word
        at = self.rng.randrange(1, len(word) - 1)
        slips = [word[at + 1] + word[at], word[at + 1], word[at] + word[at : at + 2]]
        return word[:at] + self.rng.choice(slips) + word[at + 2 :]
