"""Who a question with "never" is about, before those with such rows are taken out."""

from collections.abc import Iterable

from app import algebra as a
from app.language.negation import is_beyond_denial
from app.parsing.choices import CHOICES
from app.parsing.scene import Scene
from app.parsing.sketch import Sketch, Use


def undenied(sketch: Sketch, scene: Scene) -> list[Use]:
    """The names that say who is asked about: "who in Finance never worked in Leeds"."""
    if sketch.choices["ask"] not in ("never", "count_never"):
        return []
    names = [use for use in sketch.uses if use.role == "is" and is_undenied(use, scene)]
    is_plain = all(sketch.choices[name] == CHOICES[name][0] for name in ("tense", "state", "deadline"))
    return [] if is_plain and len(names) == len(sketch.uses) else names


def is_undenied(use: Use, scene: Scene) -> bool:
    return is_beyond_denial(scene.mentions[use.mention].span, scene.question.words)


def all_values(table: int, field: int, scene: Scene) -> a.ValuesOf | a.Combined:
    """The staff list has those who never borrowed anything, but they are no "borrowers"."""
    profile = scene.catalogue.profiles[table]
    own = a.ValuesOf(a.AllRows(profile.table.name), profile.fields[field].name)
    if not (found := scene.catalogue.register_of(table, field)):
        return own
    register, has_all = scene.catalogue.profiles[found[0]], found[1]
    subject = next(each for each in register.fields if each.column == register.table.subject)
    said = _singular(word.key for word in scene.question.words)
    if said & _singular(profile.fields[field].words) - _singular([*register.name_words, *subject.words]):
        return own
    listed = a.ValuesOf(a.AllRows(register.table.name), subject.name)
    return listed if has_all else a.Combined("union", listed, own)


def _singular(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}
