"""How well a name fits a mention. Costs are in nats, like the reader's.

Every word of the mention must be accounted for by the name, so an unknown name is never taken for a
similar one. The name may have more words than the mention, at a cost that depends on which they are.
"""

from typing import NamedTuple

from app.language.names import Name, initials_of

DERIVED, ACRONYM, TYPO = 0.25, 0.4, 0.8  # for each word
ALL_WORDS, NO_MIDDLE, HEAD_OR_SURNAME, END_OF_HEAD, ANY_PART = 0.1, 0.5, 1.0, 1.6, 2.0
OTHER_OFFICE = 5.0
_EACH_MISSING = 0.3  # "Republican" is the Republican Party before it is the Democratic-Republican Party

# Leaving one of these out of a title names another office.
QUALIFIERS = frozenset(
    {"vice", "deputy", "assistant", "associate", "acting", "interim", "shadow", "under", "junior", "co"}
    | {"former", "honorary", "lieutenant", "sub", "supporting", "women", "womens", "youth", "reserve"}
)

Forms = dict[str, float]  # the words of names that a word of the mention may be, each with its cost


class Fit(NamedTuple):
    cost: float
    entity: int
    # The mention leaves out the name's tail, as "senator" does, so its equals may be a class.
    is_class: bool = False
    # The head that the mention leaves out: "Acme" may mean "Director of Acme" in "who ran Acme".
    unsaid_head: str = ""
    corrected: bool = False


def fit_of(name: Name, forms: list[Forms], acronyms: list[str], cost: float) -> Fit | None:
    """`forms` and `acronyms` have an item for each word of the mention."""
    covered: set[int] = set()
    corrected = False
    for word_forms, acronym in zip(forms, acronyms, strict=True):
        found = [(word_forms[w], at in covered, at) for at, w in enumerate(name.words) if w in word_forms]
        if found:
            word_cost, _, at = min(found)
            cost += word_cost
            corrected |= word_cost == TYPO
            covered.add(at)
        elif acronym and (run := _spelled_by(acronym, name)):
            cost += ACRONYM
            covered.update(run)
        else:
            return None
    if min(covered) >= name.aside:
        return None
    missing = [name.words[at] for at in range(name.head) if at not in covered]
    is_whole, has_tail, unsaid_head = len(covered) == len(name.words), name.head < len(name.words), ""
    if is_whole:
        cost += ALL_WORDS
    elif not missing:
        cost += HEAD_OR_SURNAME
    elif name.head - 1 not in covered:
        cost += ANY_PART + _EACH_MISSING * (len(missing) - 1) * (not has_tail)
        unsaid_head = " ".join(missing) if has_tail else missing[-1]
    elif has_tail:
        cost += END_OF_HEAD
    else:
        cost += NO_MIDDLE if 0 in covered else HEAD_OR_SURNAME
    if QUALIFIERS.intersection(missing):
        cost += ANY_PART if unsaid_head else OTHER_OFFICE
    return Fit(round(cost, 2), name.entity, has_tail and not is_whole, unsaid_head, corrected)


def _spelled_by(acronym: str, name: Name) -> range:
    """The words of `name` that `acronym` stands for."""
    start = initials_of(name.words).find(acronym)
    if start >= 0:
        return range(start, start + len(acronym))
    whole = initials_of(word for word in name.text.lower().split() if word != "the")
    return range(len(name.words) if acronym == whole else 0)
