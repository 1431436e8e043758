"""Fills one frame with a relation's words and with names."""

import random
import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

from app.language.placeholders import DATE
from app.model.labels import Role
from training.synthesis.verbs import inflect, plural
from training.synthesis.wordings import RelationWords

OFFICE = "holds_office"
_MARKUP = re.compile(r"(\{\w+\}|\[\w+: [^\]]+\]|<[^>]+>)")
_VERB_SLOTS = {
    **{"do": ("do", "base"), "does": ("do", "present"), "did": ("do", "past"), "doing": ("do", "ing")},
    **{"done": ("do", "participle"), "done_by": ("do", "participle")},
    **{"start": ("start", "base"), "started": ("start", "past"), "starting": ("start", "ing")},
    **{"stop": ("stop", "base"), "stopped": ("stop", "past"), "stopping": ("stop", "ing")},
}
_BE_FOR_DO = {"did": "was", "does": "is", "do": "are"}
_KIND_NOUNS = {
    "person": ["person", "person", "individual", "man", "woman"],
    "actor": ["country", "person", "state", "organisation", "group"],
    "company": ["company", "firm", "business"],
    "team": ["team", "club", "side"],
    "place": ["place", "city", "town"],
}
_ORDINALS = ["second"] * 6 + ["third", "third", "fourth", "fifth", "sixth", "seventh", "ninth", "tenth"]
_ORDINALS += ["twelfth", "2nd", "2nd", "3rd", "4th", "5th", "8th", "11th", "16th", "21st", "44th"]
_HONORIFICS = ["Mr", "Mrs", "Ms", "Dr", "Sir", "President", "Senator", "Professor", "Captain", "coach"]
SORT_OF = {"person": "person", "title": "title", "place": "place", "country": "place", "actor": None}
SORT_OF |= dict.fromkeys(["company", "organisation", "team", "school", "party"], "body")
SORT_OF |= dict.fromkeys(["award", "work", "product", "project", "event", "thing"], "thing")
_BODIES = ["company", "organisation", "team", "place", "country", "school"]


class Phrase(NamedTuple):
    text: str
    role: Role = Role.NONE
    known: float = 0.0  # the chance that the linker finds it, and so masks it


class Unsuited(Exception):
    """The relation lacks words that the frame needs."""


@dataclass
class Clause:
    """The main fact or the anchor, and the words that have named its relation so far."""

    relation: RelationWords
    roles: tuple[Role, Role, Role]  # of its holder, target and title
    as_office: bool = False  # "managed Leeds" is put as "served as manager of Leeds"
    cues: set[str] = field(default_factory=set)
    title: str | None = None
    verb: str | None = None


class Filler:
    def __init__(self, rng: random.Random, names: dict[str, list[str]], office: RelationWords) -> None:
        self.rng, self.names, self.office = rng, names, office

    def fill(self, frame: str, side: str, main: Clause, anchor: Clause) -> list[Phrase]:
        slots = set(re.findall(r"\{(\w+)\}", frame))
        titled = bool(slots & {"office", "offices", "role", "roles"} or "[title:" in frame)
        has_verb = bool(slots & _VERB_SLOTS.keys())
        if titled and has_verb and main.relation.key == OFFICE and "B" in slots:
            raise Unsuited
        main.as_office = has_verb and "B" in slots and not titled and self._as_office(main.relation)
        anchor.as_office = (
            "b" in slots and any(s.endswith("2") for s in slots) and self._as_office(anchor.relation)
        )
        phrases: list[Phrase] = []
        for part in filter(str.strip, _MARKUP.split(frame)):
            if part[0] == "{":
                phrases += self._slot(part[1:-1], side, titled, main, anchor, phrases)
            elif part[0] == "[":
                role, text = part[1:-1].split(": ")
                phrases.append(Phrase(text, Role[role.upper()]))
            elif part[0] == "<":
                main.cues.add(part[1:-1])
                phrases.append(Phrase(part[1:-1]))
            else:
                phrases += [Phrase(word) for word in part.split()]
        return phrases

    def _as_office(self, relation: RelationWords) -> bool:
        return relation.key == OFFICE or (bool(relation.roles) and self.rng.random() < 0.2)

    def _slot(
        self, slot: str, side: str, titled: bool, main: Clause, anchor: Clause, before: list[Phrase]
    ) -> list[Phrase]:
        rng, relation = self.rng, main.relation
        clause = anchor if slot.endswith("2") or slot in ("a", "b", "event") else main
        holder, target, title = clause.roles
        match slot.removesuffix("2"):
            case verb if verb in _VERB_SLOTS:
                return self._verb(verb, clause, before)
            case "A" | "a":
                return self._name(clause.relation.holder, holder)
            case "B" if titled and relation.key == OFFICE:
                return self._name(rng.choice(_BODIES), target)
            case "B" | "b" if clause.as_office or clause.relation.key == OFFICE:
                return self._office(clause, many=False)
            case "B" | "b":
                return self._name(clause.relation.target, target)
            case "office" | "offices":
                return self._office(clause, many=slot == "offices")
            case "role" | "roles":
                return [Phrase(self._title(clause, many=slot == "roles"), title, 0.25)]
            case "event":
                return self._name("event", target)
            case "F":
                return self._name(rng.choice(["party", "party", "demonym", *_BODIES]), Role.FILTER, bare=True)
            case "X" | "Y":
                return self._name(getattr(relation, side), Role.AMONG)
            case "date":
                return [Phrase(DATE)]
            case "nth":
                return [Phrase(rng.choice(_ORDINALS), Role.NTH)]
            case "who" if rng.random() < (0.8 if relation.holder in ("person", "actor") else 0.5):
                return [Phrase("what" if SORT_OF[relation.holder] == "thing" else "who")]
            case "what" if rng.random() < 0.3:
                return [Phrase("who" if relation.target in ("person", "actor", "team") else "what")]
            case "who" | "what":
                noun = self._slot("holder" if slot == "who" else "thing", side, titled, main, anchor, before)
                return [Phrase(rng.choice(["which", "which", "what"])), *noun]
            case "holder" | "holders":
                noun_text = rng.choice(_KIND_NOUNS.get(relation.holder, [relation.holder]))
                if rng.random() < 0.15:
                    noun_text = rng.choice(self.names["noun"])
                return [Phrase(plural(noun_text) if slot == "holders" else noun_text)]
            case "thing" | "things":
                thing = self._any(relation.things)
                main.cues.add(thing)
                return [Phrase(plural(thing) if slot == "things" else thing, known=0.02)]
        raise ValueError(f"Unknown slot {{{slot}}}")

    def _any(self, options: list[str]) -> str:
        if not options:
            raise Unsuited
        return self.rng.choice(options)

    def _verb(self, slot: str, clause: Clause, before: list[Phrase]) -> list[Phrase]:
        group, form = _VERB_SLOTS[slot]
        words = self.office if clause.as_office else clause.relation
        if (
            group != "do"
            and words.kind == "state"
            and (self.rng.random() < 0.15 or not getattr(words, group))
        ):
            cue = self._any(words.do)
            phase = self.rng.choice(["start", "begin"] if group == "start" else ["stop", "finish"])
            verb = f"{phase} {inflect(cue, 'ing')}"
        else:
            cue = verb = self._any(getattr(words, group))
            if words.key == OFFICE and self.rng.random() < 0.4:
                verb = getattr(words, group)[0]
        if words.key != OFFICE:
            clause.cues.add(cue)
            clause.verb = verb
        if verb.split()[0] == "be" and slot == "done_by":
            raise Unsuited
        if verb.split()[0] == "be" and form == "base" and (not before or before[-1].text != "to"):
            for position in reversed(range(len(before))):  # "did she be at" is "was she at"
                if before[position].text in _BE_FOR_DO:
                    before[position] = Phrase(_BE_FOR_DO[before[position].text])
                    return [Phrase(verb.removeprefix("be"))]
        return [Phrase(inflect(verb, form) + " by" * (slot == "done_by"))]

    def _title(self, clause: Clause, many: bool) -> str:
        made_up = self.rng.random() < 0.2
        titles = self.names["agent" if made_up else "title"]
        clause.title = self._any(titles if clause.relation.key == OFFICE else clause.relation.roles)
        head, joiner, tail = clause.title.partition(" of ")
        return plural(head) + joiner + tail if many else clause.title

    def _office(self, clause: Clause, many: bool) -> list[Phrase]:
        rng, (_, target_role, title_role) = self.rng, clause.roles
        text = self._title(clause, many)
        article = [Phrase(rng.choice(["the", "the", "the", "", "", "", "" if many else "a"]))]
        is_office = clause.relation.key == OFFICE
        if is_office and rng.random() < 0.35:
            clause.title = None
            return [*article, Phrase(text, target_role, 1.0)]
        title = Phrase(text, title_role, 0.15 * is_office)
        if rng.random() < (0.5 if is_office else 0.05):
            return [*article, title]
        kind = rng.choice(_BODIES) if is_office else clause.relation.target
        name = self._name(kind, target_role)
        joiner = Phrase(rng.choice(["of"] * 7 + ["at", "at", "for", "for", "from", "in", "on"]))
        forms = [[*article, title, joiner, *name]] * 3 + [
            [*name, Phrase("'s"), title],
            [*article, name[-1], title],
        ]
        return rng.choice(forms)

    def _name(self, kind: str, role: Role, bare: bool = False) -> list[Phrase]:
        rng = self.rng
        if kind == "actor":
            kind = rng.choice(["person", "country", "country", "organisation", "description", "description"])
        name = rng.choice(self.names[kind])
        if kind == "description":
            parts = filter(str.strip, _MARKUP.split(name))
            fills = {"{place}": "country", "{demonym}": "demonym"}
            described = [
                Phrase(rng.choice(self.names[fills[part]]), role, 0.7)
                if part in fills
                else Phrase(part, role)
                for part in parts
            ]
            return [Phrase("the"), *described]
        if kind == "person":
            name = rng.choice([name, name.split()[-1]])
            return [Phrase(rng.choice(_HONORIFICS) if rng.random() < 0.02 else ""), Phrase(name, role, 0.75)]
        if kind != "demonym" and rng.random() < 0.08:  # names are made of any words at all
            name = " ".join(rng.choices(self.names["noun"], k=rng.choice([1, 2]))).title()
        elif kind != "demonym" and rng.random() < 0.06:
            name = "".join(rng.choices(ascii_uppercase, k=rng.choice([2, 3, 3, 4])))
        takes_article = {"award": 0.8, "event": 0.9, "organisation": 0.7, "thing": 0.7}.get(kind, 0.2)
        return [Phrase("the" if not bare and rng.random() < takes_article else ""), Phrase(name, role, 0.68)]
