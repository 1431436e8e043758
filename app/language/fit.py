"""How the words of a mention fit a name. The parser weighs these traits; nothing here is a score."""

from typing import NamedTuple

from app.language.names import Name

# Leaving one of these out of a title names another office.
QUALIFIERS = frozenset(
    {"vice", "deputy", "assistant", "associate", "acting", "interim", "shadow", "under", "junior", "co"}
    | {"former", "honorary", "lieutenant", "sub", "supporting", "women", "womens", "youth", "reserve"}
)


class Fit(NamedTuple):
    """The better of two fits compares greater."""

    is_whole: bool = False
    keeps_qualifiers: bool = True
    has_head: bool = False  # "senator", of "Senator from Ohio"
    has_end_of_head: bool = False  # a surname
    has_opening: bool = False  # a first name
    is_as_written: bool = False  # no other form of a word was needed
    is_label: bool = True  # and not an alias
    share: float = 0.0  # of the name's words
    likeness: float = 1.0  # below 1 where only the meaning fits
    is_corrected: bool = False
    is_abbreviated: bool = False


WHOLE = Fit(True, True, True, True, True, True, share=1.0)


class Said(NamedTuple):
    """The words of names that a mention's words may be."""

    written: frozenset[str] = frozenset()
    derived: frozenset[str] = frozenset()  # by stem or by a listed variant
    corrected: frozenset[str] = frozenset()
    abbreviated: frozenset[str] = frozenset()
    initials: frozenset[str] = frozenset()

    def joined(self, other: "Said") -> "Said":
        return Said(*(ours | theirs for ours, theirs in zip(self, other, strict=True)))


def fit_of(name: Name, said: Said, known: frozenset[str]) -> Fit:
    """`known` is all the words of `said`."""
    words, head = name.words, name.head
    covered = [word in known for word in words]
    by_initials = bool(said.initials) and not all(covered) and _cover_initials(words, covered, said.initials)
    used = {word for word, is_covered in zip(words, covered, strict=True) if is_covered} - said.written
    return Fit(
        all(covered),
        QUALIFIERS.isdisjoint(
            word for word, is_covered in zip(words[:head], covered, strict=False) if not is_covered
        ),
        all(covered[:head]),
        covered[head - 1],
        covered[0],
        not used,
        not name.is_alias,
        sum(covered) / len(words),
        1.0,
        not used.isdisjoint(said.corrected),
        by_initials or not used.isdisjoint(said.abbreviated),
    )


def _cover_initials(words: tuple[str, ...], covered: list[bool], acronyms: frozenset[str]) -> bool:
    """An acronym that is no run of these initials counts the name's joiners too, and so is all of it."""
    before, initials = sum(covered), "".join([word[0] for word in words])
    for acronym in acronyms.difference(words):
        if (start := initials.find(acronym)) >= 0:
            covered[start : start + len(acronym)] = [True] * len(acronym)
        elif not before:
            covered[:] = [True] * len(words)
    return sum(covered) > before
