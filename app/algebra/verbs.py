"""How a relation's label is said: as a verb, or as a noun that something has."""

import re
from functools import lru_cache
from typing import NamedTuple

from app.algebra.phrasing import IRREGULAR_PAST, PREPOSITIONS, as_verb, is_past, label_text, plural, spaced

_DOER = re.compile(r"(\w+ )?\w+(er|or|ist|ee|pion|ent)").fullmatch  # "race winner"
_FUNCTION_WORD = re.compile(r" (a|an|to|or|and|with|in|for) ").search
_PRESENT = {"was": "is", "had": "has", "held": "holds", "led": "leads", "ran": "runs"}
# These verbs need an object, so straight before a preposition they are passive. "Worked at" is not.
_TRANSITIVE = re.compile(
    r"(affiliated|allied|allocated|appointed|assigned|attached|awarded|based|built|composed|connected"
    r"|contracted|deployed|detained|educated|elected|employed|enrolled|exhibited|expelled|founded"
    r"|headquartered|held|housed|imprisoned|included|installed|involved|licensed|listed|loaned|located|made"
    r"|married|named|nominated|placed|posted|published|registered|situated|stationed|stored|used)"
    rf" ({'|'.join(PREPOSITIONS)})\b|\w+ed by "
).match
# The preposition by which a verb that already has an object takes the other party.
_LINKS = {
    **dict.fromkeys(("deliver", "give", "grant", "make", "offer", "pay", "provide", "sell", "send"), "to"),
    **dict.fromkeys(("conclude", "engage", "enter", "exchange", "negotiate", "share", "sign"), "with"),
    **dict.fromkeys(("buy", "demand", "obtain", "receive", "request", "seek"), "from"),
}
_ANY_LINK = "involving"


class Verb(NamedTuple):
    text: str  # "held", "was member of", "made a visit"; empty where the label is a noun
    kind: str = ""  # of its object: "the position", "party"
    link: str = ""  # to its object, where the label has none: "to"

    def said_of(self, thing: str) -> str:
        """What follows the subject. `thing` may be empty, for anything."""
        text, kind = self.text, self.kind.removeprefix("the ")
        if not text:
            return f"had {thing} as {kind}" if thing else f"had any {kind}"
        if thing:
            return spaced(text, self.kind, self.link, thing)
        if self.link:
            return text
        stem, _, last = text.rpartition(" ")
        if last == "as" or (last in PREPOSITIONS and last != "by" and text.startswith("was ") and not kind):
            return stem
        if kind:
            return f"{text} any {kind}"
        if last in ("at", "in"):
            return f"{stem} anywhere"
        return f"{text} {'anyone' if last in PREPOSITIONS else 'anything'}"

    def asking(self, subject: str, is_count: bool) -> str:
        """For its object."""
        text, kind = self.text, self.kind.removeprefix("the ")
        if self.link == _ANY_LINK:
            party = "how many other parties there were" if is_count else "who was the other party"
            return f"{party} when {subject} {text}"
        if self.link:
            return f"{self.link} {'how many' if is_count else 'whom'} {subject} {text}"
        if is_count:
            things = plural(kind) if kind else "different things or people"
            return f"how many {things} {subject} {text or 'had'}"
        if not text:
            return f"the {kind} of {subject}"
        if kind:
            return f"which {kind} {subject} {text}"
        if not text.endswith(" by"):
            return f"what {subject} {text}"
        passive = text.removesuffix(" by")
        active = passive.removeprefix("was ")
        return (
            f"who {active} {subject}"
            if active.isalpha() and is_past(active)
            else f"by whom {subject} {passive}"
        )

    def now(self) -> "Verb":
        first, space, rest = self.text.partition(" ")
        return self._replace(text=_PRESENT.get(first, first) + space + rest)


@lru_cache(4096)
def verb_of(label: str, is_event: bool, is_imperative: bool) -> Verb:
    """`is_imperative` is whether the model names its events as "Make a visit" does."""
    text, verb = label_text(label), as_verb(label)
    is_verbless = not verb or verb.startswith("was ")
    if is_verbless and ((is_event and is_imperative) or _has_base_form(text)):
        return _from_base_form(text.lower() if text.isupper() else text)
    if not verb:
        return Verb(f"was {text} of") if is_event and _DOER(text) else Verb("", text)
    if _TRANSITIVE(verb):
        verb = f"was {verb}"
    elif verb == f"was {text}" and _is_thing_for(text):
        verb = f"was the {text}"
    words = verb.split()
    if words[-1] in PREPOSITIONS or words[-2:-1] in (["a"], ["an"]):
        return Verb(verb)
    if words[-2:-1] == ["the"]:
        start = len(words) - 2
    elif len(words) == 2 and words[0] != "was":
        start = 1
    else:
        start = max((place + 1 for place, word in enumerate(words) if word in PREPOSITIONS), default=0)
    return Verb(" ".join(words[:start]), " ".join(words[start:])) if start else Verb(verb)


def are_imperatives(labels: list[str]) -> bool:
    """A word alone may be a noun or a verb, so the other labels of events decide."""
    bare = [label_text(label) for label in labels if not as_verb(label)]
    return sum(bool(_FUNCTION_WORD(text)) for text in bare) > len(bare) / 4


def _has_base_form(text: str) -> bool:
    """Whether it surely opens with a verb: "send requests to", but not "lead author of"."""
    first, *rest = text.split() or [text]
    is_verb = first in IRREGULAR_PAST or first in _LINKS
    return is_verb and len(rest) > 1 and rest[-1] in ("to", "from", "with")


def _is_thing_for(text: str) -> bool:
    """As in "database for". A person's role and an adjective need no article."""
    head = text.removesuffix(" for")
    return head != text and not (_DOER(head) or re.search(r"(ble|wn)$|^(in|on|up)\b", head))


def _from_base_form(text: str) -> Verb:
    verbs = re.match(r"(\w{4,}ly )?[\w-]+(,? (or|and) \w+|, \w+)*", text)
    head, rest = (verbs[0], text[verbs.end() :]) if verbs else ("", text)
    past = re.sub(r"[\w-]+", lambda word: _past(word[0]), head) + rest
    if not rest or rest.rpartition(" ")[2] in {*PREPOSITIONS, "about", "against", "toward", "towards"}:
        return Verb(past)
    return Verb(past, link=_LINKS.get(head, _ANY_LINK))


def _past(word: str) -> str:
    if word in ("or", "and") or re.fullmatch(r"\w{4,}(ed|ly)", word):
        return word
    root = re.sub(r"^(over|under|up|with)", "", word)
    if root in IRREGULAR_PAST:
        return word.removesuffix(root) + IRREGULAR_PAST[root]
    if re.fullmatch(r"[^aeiou]*[aeiou][bgmnpt]|\w+[pb]el|\w*[^io]mit|(con|de|re|trans)fer", word):
        return f"{word}{word[-1]}ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", word).removesuffix("e") + "ed"
