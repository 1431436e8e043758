"""Relations made up from plain words. They teach that a word never met in training matches itself."""

import random
from functools import cache

from training.synthesis.verbs import WORDINGS, inflect, lines_of
from training.synthesis.wordings import LIGHT_VERBS, RelationWords, read_vocabulary

_KINDS = ["company", "organisation", "place", "product", "project", "thing", "work", "person"]


@cache
def words(sort: str) -> list[str]:
    """`sort` is verbs, nouns or agents."""
    if sort == "agents":
        return [noun for noun in words("nouns") if noun.endswith(("er", "or", "ist", "ian", "ant"))]
    return lines_of(WORDINGS / "dictionary" / f"{sort}.txt")


def named_by_a_noun(rng: random.Random) -> RelationWords:
    noun = rng.choice(words("nouns"))
    return RelationWords(
        key=noun,
        kind="state",
        family=noun,
        holder=rng.choice(_KINDS),
        target=rng.choice(_KINDS),
        names=[noun, noun, f"has {noun}", f"in {noun}"],
        inverse=[f"{noun} of"],
        do=list(LIGHT_VERBS),
        things=[noun],
    )


def named_by_a_verb(rng: random.Random) -> RelationWords:
    verb, thing = rng.choice(words("verbs")), rng.choice(words("nouns"))
    root = inflect(verb, "ing").removesuffix("ing")
    agents = [agent for agent in (root + "er", root + "or") if agent in words("agents")]
    verb += rng.choice(["", "", "", "", " at", " for", " to", " in", " with", " on"])
    past = inflect(verb, "past")
    return RelationWords(
        key=verb,
        kind=rng.choice(["state", "event"]),
        family=verb,
        holder=rng.choice(["person", "person", *_KINDS]),
        target=rng.choice(_KINDS),
        names=[past, past, inflect(verb, "present"), f"{past} {thing}"],
        inverse=[f"{inflect(verb, 'participle')} by", *agents],
        do=[verb],
        things=[thing],
        roles=agents,
    )


def named_by_a_title(title: str, body: str, office: RelationWords) -> RelationWords:
    """An office as a relation of its own: "mayor of"."""
    do, start, stop = (
        [f"{verb} {title} of" for verb in verbs] for verbs in (office.do, office.start, office.stop)
    )
    things = read_vocabulary()["kinds"][body]
    names = [f"{title} of", f"{title} of", f"was {title} of"]
    return RelationWords(
        title, "state", title, "person", body, names, [title], do, things, start, stop, roles=[title]
    )
