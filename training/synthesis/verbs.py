"""The forms of an English verb phrase."""

import re
from pathlib import Path

WORDINGS = Path(__file__).resolve().parent.parent / "wordings"
_DOUBLES_ITS_END = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")


def lines_of(path: Path) -> list[str]:
    return [line for line in map(str.strip, path.read_text("utf-8").splitlines()) if line and line[0] != "#"]


_IRREGULAR = {base: forms for base, *forms in map(str.split, lines_of(WORDINGS / "verbs.txt"))}


def plural(word: str) -> str:
    """Also the third person of a verb."""
    if odd := {"person": "people", "be": "is", "have": "has"}.get(word):
        return odd
    if word.endswith("man"):
        return word[:-3] + "men"
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh", "do", "go")) else "s")


def inflect(phrase: str, form: str) -> str:
    """`form` is base, present, past, participle or ing; only the first word changes."""
    verb, space, rest = phrase.partition(" ")
    root = verb + verb[-1] if _DOUBLES_ITS_END.fullmatch(verb) else verb.removesuffix("e")
    regular_past = re.sub(r"(?<=[^aeiou])y$", "i", root) + "ed"
    past, participle, *ing = _IRREGULAR.get(verb, (regular_past, regular_past))
    forms = {"base": verb, "present": plural(verb), "past": past, "participle": participle}
    return forms.get(form, ing[0] if ing else root + "ing") + space + rest
