"""How a relation's label is said: as a verb, or as a noun that something has."""

import re
from functools import lru_cache
from typing import NamedTuple

from app.algebra.phrasing import IRREGULAR_PAST, PREPOSITIONS, as_verb, label_text, plural

_DOER = re.compile(r"(\w+ )?\w+(er|or|ist|ee|pion|ent)").fullmatch  # "race winner"
_FUNCTION_WORD = re.compile(r" (a|an|to|or|and|with|in|for) ").search
_PRESENT = {"was": "is", "had": "has", "held": "holds", "led": "leads", "ran": "runs"}


class Verb(NamedTuple):
    text: str  # "held", "was member of", "made a visit"; empty where the label is a noun
    kind: str = ""  # of its object: "the position", "party"
    takes_object: bool = True

    def said_of(self, thing: str) -> str:
        """What follows the subject. `thing` may be empty, for anything."""
        text, (*rest, last), kind = self.text, self.text.split() or [""], self.kind.removeprefix("the ")
        if not text:
            return f"had {thing} as {kind}" if thing else f"had any {kind}"
        if not self.takes_object:
            return f"{text} involving {thing}" if thing else text
        if thing:
            return " ".join(filter(None, (text, self.kind, thing)))
        if last == "as" or (last in PREPOSITIONS - {"by"} and rest[:1] == ["was"] and not kind):
            return " ".join(rest)
        if last in ("at", "in") and not kind:
            return " ".join([*rest, "anywhere"])
        return f"{text} any {kind}" if kind else f"{text} {'anyone' if last in PREPOSITIONS else 'anything'}"

    def asking(self, subject: str, is_count: bool) -> str:
        """For its object."""
        kind = self.kind.removeprefix("the ")
        if not self.takes_object:
            return f"{'how many were' if is_count else 'who was'} involved when {subject} {self.text}"
        if is_count:
            things = plural(kind) if kind else "different things or people"
            return f"how many {things} {subject} {self.text or 'had'}"
        if not self.text:
            return f"the {kind} of {subject}"
        return f"{f'which {kind}' if kind else 'what'} {subject} {self.text}"

    def now(self) -> "Verb":
        first, space, rest = self.text.partition(" ")
        return self._replace(text=_PRESENT.get(first, first) + space + rest)


@lru_cache(4096)
def verb_of(label: str, is_event: bool, is_imperative: bool) -> Verb:
    """`is_imperative` is whether the model names its events as "Make a visit" does."""
    text, verb = label_text(label), as_verb(label)
    if is_event and is_imperative and (not verb or verb.startswith("was ")):
        verbs = re.match(r"(\w{4,}ly )?[\w-]+(,? (or|and) \w+|, \w+)*", text)
        end = verbs.end() if verbs else 0
        past = re.sub(r"[\w-]+", lambda word: _past(word[0]), text[:end]) + text[end:]
        return Verb(past, takes_object=end == len(text) or text.split()[-1] in {*PREPOSITIONS, "against"})
    if not verb:
        return Verb(f"was {text} of") if is_event and _DOER(text) else Verb("", text)
    *rest, last = verb.split()
    if rest[-1:] == ["the"]:
        return Verb(" ".join(rest[:-1]), f"the {last}")
    has_kind = last not in PREPOSITIONS and (len(rest) == 1 or (bool(rest) and rest[-1] in PREPOSITIONS))
    return Verb(" ".join(rest), last) if has_kind and rest != ["was"] else Verb(verb)


def are_imperatives(labels: list[str]) -> bool:
    """A word alone may be a noun or a verb, so the other labels of events decide."""
    bare = [label_text(label) for label in labels if not as_verb(label)]
    return sum(bool(_FUNCTION_WORD(text)) for text in bare) > len(bare) / 4


def _past(word: str) -> str:
    if word in ("or", "and") or re.fullmatch(r"\w{4,}(ed|ly)", word):
        return word
    if re.fullmatch(r"[^aeiou]*[aeiou][bgmnpt]|\w+[pb]el", word):
        return IRREGULAR_PAST.get(word, f"{word}{word[-1]}ed")
    return IRREGULAR_PAST.get(word) or re.sub(r"(?<=[^aeiou])y$", "i", word).removesuffix("e") + "ed"
