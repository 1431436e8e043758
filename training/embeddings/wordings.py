"""Wordings of generated questions (model-written).

{r} is a relation's label, {given} the entity whose facts are asked about, {other} the one across the
fact, and {a} and {b} the two ends of an anchor fact. Each entry is a pair: the wordings for a given
subject, and those for a given object. One without {r} is used only for an entity's commonest relation.
"""

Wordings = tuple[list[str], list[str]]

_OBJECTS = ["{given} {r} what", "What was the {r} of {given}", "What was {given}'s {r}", "What was {given}"]
_SUBJECTS = [
    "Who {r} {given}",
    "Who was the {r} {given}",
    "Who was the {given}",
    "Who was {given}",
    "Who served as {given}",
    "Which person held the position of {given}",
]


def _asking(*endings: str) -> Wordings:
    def ended(openings: list[str]) -> list[str]:
        return [f"{opening} {ending}".strip() for opening in openings for ending in endings]

    return ended(_OBJECTS), ended(_SUBJECTS)


def _plus(wordings: Wordings, for_subject: list[str], for_object: list[str]) -> Wordings:
    return wordings[0] + for_subject, wordings[1] + for_object


def _about_pair(*frames: str) -> Wordings:
    """The frames name {s} and {o}."""
    return (
        [frame.format(s="{given}", o="{other}", r="{r}") for frame in frames],
        [frame.format(s="{other}", o="{given}", r="{r}") for frame in frames],
    )


def _extreme(word: str) -> Wordings:
    return (
        [f"What was the {word} {{r}} of {{given}}", f"{{given}} {word} {{r}} what"],
        [
            f"Who was the {word} {{given}}",
            f"Who {word} {{r}} {{given}}",
            f"Who was the {word} {{r}} {{given}}",
        ],
    )


def _neighbour(word: str, verb: str, noun: str) -> Wordings:
    return _plus(
        _asking(f"{word} {{other}}"),
        [f"{word.capitalize()} {{other}}, what was the {{r}} of {{given}}"],
        [
            f"Who {verb} {{other}} as {{given}}",
            f"Who was {{other}}'s {noun} as {{given}}",
            f"{word.capitalize()} {{other}}, who was the {{given}}",
        ],
    )


EVER = _asking("")
AT_DATE = _plus(_asking("in {date}"), ["In {date}, {given} {r} what"], ["In {date}, who was the {given}"])
WHEN = _about_pair("When was {s} {o}", "When was {s} the {o}", "When did {s} {r} {o}", "When was {s} {r} {o}")
WHEN_ALONE: Wordings = (["When was {given}", "When did the {given} happen"], ["When was there a {given}"])
START = _about_pair("When did {s} become {o}", "When did {s} first {r} {o}", "When was {s} first the {o}")
END = _about_pair("When did {s} stop being {o}", "When did {s} last {r} {o}", "When was {s} last the {o}")
FIRST, LAST = _extreme("first"), _extreme("last")
BEFORE, AFTER = _neighbour("before", "preceded", "predecessor"), _neighbour("after", "succeeded", "successor")
ALONGSIDE = _asking("at the same time as {other}")
DURING_FACT = _asking("when {a} was {b}", "while {a} was the {b}")
DURING_EVENT = _asking("during {a}", "during the {a}")
