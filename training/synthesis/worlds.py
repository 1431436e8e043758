"""The made-up facts that frames are asked of. Few names go round, so only the wording tells the relation."""

import random
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from app.language.variants import LISTS
from training.synthesis import dictionary
from training.synthesis.drafts import Unsuited
from training.synthesis.spans import Era, Span, some_day
from training.synthesis.verbs import lines_of
from training.synthesis.wordings import OFFICE, RelationWords, read_names, read_relations, read_vocabulary

OTHER = {"holder": "target", "target": "holder"}
_BODIES = ["company", "organisation", "team", "place", "place", "country", "country", "school"]
_NAMED_BY_KIND = ("award", "event", "thing", "product", "project", "work", "organisation", "school", "place")
_SMALL_WORDS = ("of", "for", "the", "and", "to", "in")


class Fact(NamedTuple):
    holder: str
    target: str
    span: Span
    title: str = ""  # an office's target is a title, and perhaps a body
    body: str = ""


@dataclass(eq=False)
class Ledger:
    """The facts of one relation, and where they were written."""

    words: RelationWords
    facts: list[Fact] = field(default_factory=list)
    decoys: list[Fact] = field(default_factory=list)  # which no question is about
    traits: dict[str, str] = field(default_factory=dict)  # by side, the kind of trait that is asked about
    kinds: list[str] = field(default_factory=list)  # the nouns that its targets end in, if they share some
    table: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # holder, target, and perhaps body, born, a trait

    @property
    def is_office(self) -> bool:
        return self.words.key == OFFICE

    @property
    def lasts(self) -> bool:
        return self.words.kind == "state"


@cache
def demonyms() -> dict[str, str]:
    listed = {
        name: word.title() for name, word, *_ in (x.split("\t") for x in lines_of(LISTS / "demonyms.txt"))
    }
    return {name: listed[name.lower()] for name in read_names()["country"] if name.lower() in listed}


def capitalised(title: str) -> str:
    return " ".join(word if word in _SMALL_WORDS else word[0].upper() + word[1:] for word in title.split())


class World:
    def __init__(self, rng: random.Random, relations: list[RelationWords], is_wide: bool) -> None:
        self.rng, self.is_wide, self.now = rng, is_wide, some_day(rng)
        self.era = Era(rng, self.now, rng.choice(["year", "year", "day", "day", "day", "month"]))
        self.is_closed = rng.random() < 0.25  # no table is added for a question's sake
        self.office_form = rng.choice(["whole", "whole", "relation", "split" if is_wide else "whole"])
        self.ledgers: dict[str, Ledger] = {}
        self.pools: dict[str, str] = {}  # by name
        self.traits: dict[str, dict[str, str]] = {}  # by kind and name
        self.trait_ledgers: dict[str, Ledger] = {}  # filled when triples are written
        self._casts: dict[str, list[str]] = {}
        for words in relations:
            if words.key != OFFICE:
                self._add(words)
            for _ in range(rng.randint(1, 5) * (words.key == OFFICE)):
                self._add_office(self._title())

    def name(self, kind: str, is_new: bool = False) -> str:
        rng = self.rng
        if kind == "actor":
            kind = rng.choice(["person", "country", "country", "organisation", "description", "description"])
        cast = self._casts.setdefault(kind, [])
        if is_new or rng.random() > len(cast) / (30 if kind == "person" else 10):
            cast.append(name := self._new_name(kind))
            self.pools[name] = kind
            return name
        return rng.choice(cast)

    def _new_name(self, kind: str) -> str:
        rng = self.rng
        name = rng.choice(read_names()[kind])
        if kind == "description":
            country = rng.choice(list(demonyms()))
            return capitalised(name.format(place=country, demonym=demonyms()[country]))
        if kind not in ("person", "country") and rng.random() < 0.1:  # names are made of any words at all
            return " ".join(rng.choices(dictionary.words("nouns"), k=rng.choice([1, 2]))).title()
        return name

    def _add(self, words: RelationWords) -> Ledger:
        rng, era = self.rng, self.era
        ledger = self.ledgers[words.key] = Ledger(words)
        shared = "target" if words.turns or (words.roles and rng.random() < 0.7) else rng.choice(list(OTHER))
        for _ in range(rng.randint(2, 6 if self.is_wide else 3)):
            count, fixed = rng.randint(3, 6), self.name(getattr(words, shared))
            if not ledger.lasts:
                spans = era.events(count)
            elif rng.random() < 0.7:
                spans = era.succession(count)
            else:
                spans = [era.spells(1)[0] for _ in range(count)]
            names = [self.name(getattr(words, OTHER[shared])) for _ in spans]
            for span, name in zip(spans, names, strict=True):
                name = rng.choice(names) if rng.random() < 0.2 else name
                if name != fixed:
                    ledger.facts.append(
                        Fact(name, fixed, span) if shared == "target" else Fact(fixed, name, span)
                    )
        if not ledger.facts:
            return self._add(words)
        if words.target in _NAMED_BY_KIND and words.holder != words.target and rng.random() < 0.2:
            self._name_by_kind(ledger)
        return ledger

    def _name_by_kind(self, ledger: Ledger) -> None:
        """Such as "Harbour Regatta" and "Spring Regatta" beside "Coast Marathon"."""
        rng, nouns = self.rng, dictionary.words("nouns")
        ledger.kinds = rng.sample([*rng.sample(nouns, 12), *ledger.words.things], 2)
        names = [f"{rng.choice(nouns)} {kind}".title() for kind in ledger.kinds for _ in range(3)]
        renamed = {fact.target: rng.choice(names) for fact in ledger.facts}
        ledger.facts = [fact._replace(target=renamed[fact.target]) for fact in ledger.facts]
        ledger.facts += [
            fact._replace(
                target=rng.choice(names),
                span=self.era.spells(1)[0] if ledger.lasts else self.era.events(1)[0],
            )
            for fact in ledger.facts
        ]
        self.pools |= dict.fromkeys(names, ledger.words.target)

    def _title(self) -> str:
        return self.rng.choice(
            dictionary.words("agents") if self.rng.random() < 0.15 else read_names()["title"]
        )

    def _add_office(self, title: str) -> Ledger:
        rng, office = self.rng, read_relations()[OFFICE]
        kind = rng.choice(_BODIES)
        if self.office_form == "relation":
            return self._add(dictionary.named_by_a_title(title, kind, office))
        ledger = self.ledgers.setdefault(OFFICE, Ledger(office))
        is_bare = self.office_form == "whole" and rng.random() < (0.8 if " of " in title else 0.25)
        for body in (
            [""] if is_bare else dict.fromkeys(self.name(kind) for _ in range(rng.choice([1, 1, 2, 3])))
        ):
            target = capitalised(title) + f" of {body}" * (bool(body) and self.office_form == "whole")
            for span in self.era.succession(rng.randint(3, 6)):
                ledger.facts.append(Fact(self.name("person"), target, span, title, body))
        if self.office_form == "whole" and rng.random() < 0.3:  # offices that have this one in their names
            for wording in rng.sample(read_vocabulary()["near_offices"], rng.randint(1, 3)):
                near = wording.replace("X", target)
                ledger.decoys += [Fact(self.name("person"), near, span) for span in self.era.succession(3)]
        return ledger

    def office(self, title: str | None = None) -> tuple[Ledger, list[Fact]]:
        """The facts of the office with this title, or of any."""
        for ledger in self.ledgers.values():
            if ledger.is_office and (facts := [fact for fact in ledger.facts if title in (None, fact.title)]):
                return ledger, facts
            if ledger.words.roles == [ledger.words.key] and title in (None, ledger.words.key):
                return ledger, ledger.facts
        if self.is_closed:
            raise Unsuited
        title = title or self._title()
        self._add_office(title)
        return self.office(title)

    def events(self) -> Ledger:
        """Entities that have one dated fact."""
        if "events" not in self.ledgers:
            if self.is_closed:
                raise Unsuited
            kind, names = self.rng.choice(["state", "state", "event"]), read_vocabulary()["events"]
            words = RelationWords(
                "events", kind, "events", "event", "place", names, [], [], ["location", "place"]
            )
            spans = [self.era.placed(span, "during", kind == "state") for span in self.era.events(4)]
            facts = [Fact(self.name("event", is_new=True), self.name("place"), span) for span in spans]
            self.ledgers["events"] = Ledger(words, facts)
        return self.ledgers["events"]

    def trait(self, kind: str, name: str) -> str:
        """Someone's party, say."""
        known = self.traits.setdefault(kind, {})
        if name not in known:
            plan, used = read_vocabulary()["traits"][kind], list(dict.fromkeys(known.values()))
            if "values" in plan:
                known[name] = self.rng.choice(plan["values"])
            else:
                known[name] = self.rng.choice(used) if len(used) > 3 else self.name(plan["pool"], is_new=True)
        return known[name]
