"""Fills a scene's frame with its relation's words and its facts' names."""

import re
from datetime import timedelta

from training.synthesis import dictionary
from training.synthesis.date_words import DateWords, add_date
from training.synthesis.drafts import Mention, Phrase, Unsuited, last_word, parts_of
from training.synthesis.number_words import say_counting, say_length
from training.synthesis.offices import joined, office_mention
from training.synthesis.scenes import Clause, Scene
from training.synthesis.verbs import inflect, plural
from training.synthesis.wordings import OFFICE, read_relations, read_vocabulary
from training.synthesis.worlds import OTHER, World, demonyms

_VERB_SLOTS = {
    **{"do": ("do", "base"), "does": ("do", "present"), "did": ("do", "past"), "doing": ("do", "ing")},
    **{"done": ("do", "participle"), "done_by": ("do", "participle")},
    **{"start": ("start", "base"), "started": ("start", "past"), "starting": ("start", "ing")},
    **{"stop": ("stop", "base"), "stopped": ("stop", "past"), "stopping": ("stop", "ing")},
}
_BE_FOR_DO = {"did": "was", "does": "is", "do": "are"}
_LAST_DO = re.compile(r"(.*)\b(did|does|do)(?=\b|n't)", re.DOTALL)
_ARTICLES = {"award": 0.8, "event": 0.9, "organisation": 0.6, "thing": 0.6, "description": 0.8, "team": 0.15}
_THINGS = ("award", "work", "product", "project", "event", "thing")


class Filler:
    def __init__(self, scene: Scene, world: World) -> None:
        self.scene, self.world, self.rng = scene, world, world.rng
        self.labels, self.phrases = scene.frame.labels, list[Phrase]()
        self.dates = DateWords(self.rng, world.now, world.era.precision)
        self.date_roles = ["from", "to"] if scene.text.count("{date}") == 2 else []
        self.titled = bool(scene.slots & {"office", "offices", "role", "roles", "title"})
        self.is_spoilt = scene.main.words is not scene.main.ledger.words

    def fill(self) -> list[Phrase]:
        scene = self.scene
        if (
            self.titled
            and scene.main.ledger.is_office
            and "B" in scene.slots
            and scene.slots & {*_VERB_SLOTS}
        ):
            raise Unsuited
        for part, is_cue in parts_of(scene.text):
            if part[0] == "{":
                self._slot(*part[1:-1].partition(":")[::2])
            elif part[0] == "[":
                self._literal(*part[1:-1].split(": "))
            elif is_cue:
                self._cue(scene.main, part, part)
            else:
                self._say(part)
        return joined(self.phrases, [clause for clause in (scene.main, scene.second) if clause], self.world)

    def _say(self, text: str, mention: Mention | None = None) -> None:
        self.phrases.append(Phrase(text, mention))

    def _cue(self, clause: Clause, cue: str, text: str, is_telling: bool = True) -> None:
        clause.cues.add(cue)
        self.phrases.append(Phrase(text, blamed=self.is_spoilt and is_telling and clause is self.scene.main))

    def _any(self, options: list[str]) -> str:
        if not options:
            raise Unsuited
        return self.rng.choice(options)

    def _literal(self, role: str, text: str) -> None:
        if role == "filter":
            self._trait("", text)
        elif role.endswith("title"):
            self._title(self._clause(role != "title"), many=False, text=text)
        else:
            self._say(text, Mention(role, self.scene.main.ledger.table))

    def _clause(self, is_second: bool) -> Clause:
        if is_second and not self.scene.second:
            raise Unsuited
        return (self.scene.second if is_second else None) or self.scene.main

    def _slot(self, slot: str, role: str) -> None:
        rng, scene, side = self.rng, self.scene, self.labels["side"]
        clause = self._clause(slot.endswith("2") or slot in ("a", "b", "event"))
        words, table = clause.words, scene.main.ledger.table
        match slot.removesuffix("2"):
            case verb if verb in _VERB_SLOTS:
                self._verb(verb, clause)
            case "A" | "a" | "event":
                self._name(clause, "holder", clause.fact.holder, role)
            case "B" | "b" if clause.ledger.is_office:
                verbs = {f"{verb}2" if slot == "b" else verb for verb in _VERB_SLOTS}
                is_body = last_word(self.phrases) in ("at", "with", "of") and not scene.slots & verbs
                is_body |= slot == "B" and (self.titled or not scene.slots & verbs)
                self._body(clause) if is_body else self._office(clause, many=False)
            case "B" | "b":
                self._name(clause, "target", clause.fact.target, role)
            case "office" | "offices":
                self._office(clause, many=slot == "offices")
            case "role" | "roles":
                self._title(clause, many=slot == "roles")
            case "F":
                self._trait(role)
            case "X" | "Y":
                side = OTHER[side] if self.labels["ask"] == "both" else side
                self._name(clause, side, getattr(clause.fact, side) if slot == "X" else scene.rival, role)
            case "date":
                self._date(role)
            case "length":
                length = min(clause.fact.span.end, self.world.now) - clause.fact.span.start
                self._say(say_length(max(length, timedelta(2)), role, rng), Mention(role, table, "@length"))
            case "nth" | "limit" | "times=" | "times>" | "times>=":
                self._say(say_counting(slot, rng), Mention(slot, table))
            case "who" if rng.random() < (0.8 if words.holder in ("person", "actor") else 0.5):
                self._say("what" if words.holder in _THINGS else "who")
            case "what" if rng.random() < 0.3:
                self._say("who" if words.target in ("person", "actor", "team") else "what")
            case "who" | "what":
                self._say(rng.choice(["which ", "which ", "what "]))
                self._slot("holder" if slot == "who" else "thing", "")
            case "holder" | "holders":
                noun = rng.choice(read_vocabulary()["kinds"][words.holder])
                noun = rng.choice(dictionary.words("agents")) if rng.random() < 0.03 else noun
                self._say(plural(noun) if slot == "holders" else noun)
            case "thing" | "things" if self._is_of_a_kind(clause):
                kind = next(kind for kind in clause.ledger.kinds if clause.fact.target.endswith(kind.title()))
                names = {fact.target for fact in clause.ledger.facts if fact.target.endswith(kind.title())}
                mention = Mention("is", table, clause.ledger.columns["target"], tuple(sorted(names)))
                self._say(plural(kind) if slot == "things" else kind, mention)
            case "thing" | "things":
                thing = self._any(words.things)
                self._cue(clause, thing, plural(thing) if slot == "things" else thing, is_telling=False)
            case _:
                raise ValueError(f"{scene.frame.source}: unknown slot {{{slot}}}")

    def _is_of_a_kind(self, clause: Clause) -> bool:
        """Whether the noun that its target ends in may stand for all that end in it."""
        is_free = not self.scene.slots & {"B", "b", "X", "F", "office", "offices"} and not self.is_spoilt
        is_first = not any(
            phrase.mention and phrase.mention.field == clause.ledger.columns["target"]
            for phrase in self.phrases
        )
        return (
            is_free and is_first and clause.fact.target.endswith(tuple(map(str.title, clause.ledger.kinds)))
        )

    def _verb(self, slot: str, clause: Clause) -> None:
        rng, words, (group, form) = self.rng, clause.words, _VERB_SLOTS[slot]
        if group != "do" and words.kind == "state" and (rng.random() < 0.15 or not getattr(words, group)):
            cue = self._any(words.do)
            verb = f"{rng.choice(['start', 'begin'] if group == 'start' else ['stop'])} {inflect(cue, 'ing')}"
        else:
            cue = verb = self._any(getattr(words, group))
            if words is read_relations()[OFFICE] and rng.random() < 0.4:
                verb = getattr(words, group)[0]
        is_be = verb.split()[0] == "be"
        if slot == "done_by" and (is_be or clause.ledger.is_office):
            raise Unsuited
        if is_be and form == "base" and last_word(self.phrases) not in ("to", "will"):
            for place, phrase in reversed(list(enumerate(self.phrases))):  # "did she be at" is "was she at"
                if not phrase.mention and (found := _LAST_DO.match(phrase.text)):
                    self.phrases[place] = Phrase(found[1] + _BE_FOR_DO[found[2]] + phrase.text[found.end() :])
                    return self._cue(clause, cue, verb.removeprefix("be"))
        return self._cue(clause, cue, inflect(verb, form) + " by" * (slot == "done_by"))

    def _name(self, clause: Clause, side: str, name: str, role: str = "") -> None:
        pool, ledger = self.world.pools.get(name, ""), clause.ledger
        if side not in ledger.columns:
            raise Unsuited  # its relation was never written
        if self.rng.random() < _ARTICLES.get(pool, 0) and not name.lower().startswith("the "):
            self._say("the ")
        noun = self.rng.choice(clause.words.things) if side == "target" and pool != "person" else ""
        self._say(name, Mention(role or clause.role, ledger.table, ledger.columns[side], (name,), pool, noun))

    def _title(self, clause: Clause, many: bool, text: str = "") -> None:
        title = text or clause.fact.title or self._any(clause.words.roles)
        head, joiner, tail = title.partition(" of ")
        said = plural(head) + joiner + tail if many else title
        if clause.ledger.is_office:
            self._say(said, office_mention(clause, "title"))
        else:
            self._cue(clause, title, said)

    def _body(self, clause: Clause) -> None:
        if not clause.ledger.is_office:
            return self._name(clause, "target", clause.fact.target)
        if not clause.fact.body:
            raise Unsuited
        return self._say(clause.fact.body, office_mention(clause, "body"))

    def _office(self, clause: Clause, many: bool) -> None:
        rng, is_office = self.rng, clause.ledger.is_office
        form = rng.choice(["of", "of", "of", "of", "'s", "compound"])
        if (is_office and not clause.fact.body) or rng.random() < (0.25 if is_office else 0.05):
            form = "bare"
        if form != "'s":
            self._say(rng.choice(["the ", "the ", "the ", "", "", "", "" if many else "a "]))
        if form in ("'s", "compound"):
            self._body(clause)
            self._say("'s " if form == "'s" else " ")
        self._title(clause, many)
        if form == "of":
            self._say(rng.choice([*[" of "] * 8, " at ", " at ", " for ", " in "]))
            self._body(clause)

    def _trait(self, role: str, text: str = "") -> None:
        main, side, world = self.scene.main, self.labels["side"], self.world
        kind = main.ledger.traits[side]
        name = world.traits[kind].get(getattr(main.fact, side), "")
        if text:
            name = read_vocabulary()["traits"][kind]["said"].get(text, "")
        elif last_word(self.phrases) not in ("from", "in", "to") and self.rng.random() < 0.8:
            text = demonyms().get(name, name)
        if not name and text:
            self.phrases.append(Phrase(text, blamed=True))
        elif world.is_wide:
            column = main.ledger.columns[f"{side} trait"]
            self._say(text or name, Mention(role or "is", main.ledger.table, column, (name,)))
        elif role or not name:
            raise Unsuited
        else:
            self._say(text or name, Mention("filter", world.trait_ledgers[kind].table, "object", (name,)))

    def _date(self, role: str) -> None:
        clause, when = self.scene.main, self.labels["when"]
        edge = self.labels["edge"]
        if not role and self.date_roles:
            role = self.date_roles.pop(0)
        elif not role and self.scene.second and when != "during" and not self.scene.is_peer:
            clause, role, edge = self._clause(is_second=True), "anchor_in", "whole"
        elif not role:
            role = when if when in ("before", "after", "since", "until") and not self.scene.second else "in"
        field = f"@{edge}" if edge != "whole" and clause.ledger.lasts else "@time"
        date = self.dates.say(clause.fact.span.edge(field), role, last_word(self.phrases))
        mention = Mention(role, clause.ledger.table, None if role == "moment" else field)
        add_date(self.phrases, date, Phrase("", mention), is_bare=True)
