"""Types a draft as people type, and notes where each mention ends up."""

import random
import re
import unicodedata
from collections import Counter

from app.parsing.choices import CHOICES
from app.tables.facts import Facts
from training.lessons import Label, Lesson, Said
from training.synthesis.drafts import Draft, Mention, Phrase, Unsuited
from training.synthesis.spoiling import words_of

_SHORTENED = {"person": 0.35, "company": 0.15, "team": 0.2, "school": 0.2, "organisation": 0.06}
_SHORTENED |= dict.fromkeys(["award", "product", "project", "event", "work", "party"], 0.06)
_ASKING = re.compile(r"(who|wh[aeio]\w+|how|did|does|do|is|was|were|are|has|have|had|can|will|in wh)\b", re.I)
_PAST = re.compile(
    r"\b(did|was|were|had|been|done|made|took|came|went|won|so far|to date|ever|yet|last|ago"
    r"|(?!booked|scheduled|planned|listed|assigned|expected)[a-z]{3,}ed)(n'?t)?\b",
    re.I,
)


class Typist:
    """For the questions about one model."""

    def __init__(self, facts: Facts, as_of: int, rng: random.Random) -> None:
        self.facts, self.as_of, self.rng = facts, as_of, rng
        self._aliases = {facts.labels[entity]: alias for entity, alias in facts.aliases}
        self._uses = Counter(word for label in facts.labels for word in set(words_of(label)))

    def lesson(self, draft: Draft) -> Lesson:
        rng = self.rng
        is_lower, is_terse, is_hasty = rng.random() < 0.4, rng.random() < 0.07, rng.random() < 0.2
        slip = rng.randrange(len(draft.phrases)) if rng.random() < 0.12 else None
        question, said, blamed = "", [], []
        for place, phrase in enumerate(draft.phrases):
            text = self._name(phrase) if phrase.mention else re.sub(r"\s+", " ", phrase.text)
            if not phrase.mention:
                text = re.sub(r"\b(the|an?) ", "", text) if is_terse else text
                text = re.sub("['’,]", "", text) if is_hasty else text
            if place == slip and (not phrase.mention or phrase.mention.names):
                text = self._typo(text)
            question, text = _meeting(question, text.lower() if is_lower else text, bool(phrase.mention))
            start, question = len(question), question + text
            if phrase.mention and draft.table:
                end = len(question.removesuffix(" times") if "times" in phrase.mention.role else question)
                said.append(self._said(start, end, phrase.mention))
            if phrase.blamed and text.strip():
                blamed.append((len(question) - len(text.lstrip()), len(question.rstrip())))
        question = self._finished(
            question, is_lower, max([0, *(mention.end for mention in said), *(end for _, end in blamed)])
        )
        if draft.table is None:
            unread = (blamed[0][0], blamed[-1][1]) if blamed else None
            return Lesson(question, self.facts, self.as_of, unread=unread, source=draft.source)
        choices = {
            name: value
            for name, value in draft.choices.items()
            if name in ("ask", "relation") or value != CHOICES[name][0]
        }
        if self._counts_plans(draft, choices, question):
            choices["tense"] = "plans"
        label = Label(draft.table, choices, draft.fields, said)
        self._check(label)
        return Lesson(question, self.facts, self.as_of, label, source=draft.source)

    def _counts_plans(self, draft: Draft, choices: dict[str, str], question: str) -> bool:
        """A count of a table's rows takes in those to come, unless it is put in a past tense."""
        table = self.facts.tables[self.facts.table_numbers[draft.table or ""]]
        is_count = choices["ask"] in ("count", "distinct", "most", "fewest") and "tense" not in choices
        return is_count and table.is_dated and table.relation_id is None and not _PAST.search(question)

    def _finished(self, question: str, is_lower: bool, marked: int) -> str:
        rng = self.rng
        question = question[:marked] + question[marked:].rstrip("? ")
        if not is_lower and rng.random() < 0.75 and len(question[0].upper()) == 1:
            question = question[0].upper() + question[1:]
        chance = (0.4 if is_lower else 0.8) if _ASKING.match(question) else 0.25
        return question + "?" * (rng.random() < chance and question[-1] not in ".?")

    def _said(self, start: int, end: int, mention: Mention) -> Said:
        entities = [self.facts.entities_labelled(name) for name in mention.names]
        if not all(entities):
            raise Unsuited
        return Said(start, end, mention.role, mention.table, mention.field, frozenset().union(*entities))

    def _check(self, label: Label) -> None:
        """The importer may have named or typed a column otherwise than it was meant."""
        facts = self.facts
        filtered = next(
            (said.table for said in label.mentions if said.role.startswith("filter")), label.table
        )
        used = [(filtered if slot == "via" else label.table, field) for slot, field in label.fields.items()]
        for name, field in [*used, *((said.table, said.field) for said in label.mentions)]:
            if name not in facts.table_numbers:
                raise Unsuited
            table = facts.tables[facts.table_numbers[name]]
            if field in ("@start", "@end", "@length") and not table.has_spans:
                raise Unsuited
            if field and field[0] != "@" and field not in table.column_numbers:
                raise Unsuited

    def _name(self, phrase: Phrase) -> str:
        rng, text, mention = self.rng, phrase.text, phrase.mention
        if not mention or not mention.names:
            return text
        if mention.names[0] in self._aliases and len(mention.names) == 1 and rng.random() < 0.6:
            return self._aliases[mention.names[0]]
        if mention.pool == "id" and rng.random() < 0.2:
            number = re.search(r"(?<=\W)\d{3,}$", text)
            return number[0] if number and rng.random() < 0.4 else text.replace("-", rng.choice(["", " "]))
        if mention.names == (text,) and rng.random() < _SHORTENED.get(mention.pool, 0):
            words = text.split()
            parts = (
                [words[-1:], words[-1:], words[:1]]
                if mention.pool == "person"
                else [words[:1], words[:-1], words[1:]]
            )
            part = rng.choice(parts)
            is_whole = part and all(word[0].isupper() and len(word) > 2 for word in (part[0], part[-1]))
            if is_whole and any(self._uses[word] == 1 and len(word) > 3 for word in words_of(" ".join(part))):
                text = " ".join(part)
        if mention.pool in ("", "title", "description") and mention.noun != "" and rng.random() < 0.4:
            text = text if text.isupper() else text.lower()
        if not text.isascii() and rng.random() < 0.4:
            return "".join(
                letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter)
            )
        return text

    def _typo(self, text: str) -> str:
        words = list(re.finditer(r"[^\W\d_]{5,}", text))
        if not words:
            return text
        word = self.rng.choice(words)
        at = self.rng.randrange(word.start() + 1, word.end() - 1)
        slips = [text[at + 1] + text[at], text[at + 1], text[at] + text[at : at + 2]]
        return text[:at] + self.rng.choice(slips) + text[at + 2 :]


def _meeting(question: str, text: str, is_mention: bool) -> tuple[str, str]:
    """Both, without the doubled space or article that an empty branch or a name's own article leaves."""
    if not question or question[-1] == " ":
        text = text.lstrip()
    if is_mention:
        return question, text
    text = re.sub(r" (?=[,?.]( |$))", "", text)
    if text[:1] in (",", "?"):
        question = question.rstrip()
    if re.search(r"(\b(the|an?|his|her|its|first|last)|'s) $", question, re.I):
        text = re.sub(r"^(the|a) ", "", text)
    return question, text
