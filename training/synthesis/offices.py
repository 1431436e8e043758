"""What the title and the body of an office link to: "mayor", "Leeds", or together "Mayor of Leeds"."""

import re

from training.synthesis.drafts import Mention, Phrase
from training.synthesis.scenes import Clause
from training.synthesis.worlds import World

_JOINER = re.compile(r"\s*(of|at|for|in|'s)?\s*")


def office_mention(clause: Clause, part: str) -> Mention:
    """A title or a body stands for all the offices that have it, unless each has a column of its own."""
    ledger, said = clause.ledger, getattr(clause.fact, part)
    if part == "body" and "body" in ledger.columns:
        return Mention(clause.role, ledger.table, ledger.columns["body"], (said,))
    offices = dict.fromkeys(fact.target for fact in ledger.facts if getattr(fact, part) == said)
    return Mention(
        clause.role, ledger.table, ledger.columns["target"], tuple(offices), "title" * (part == "title")
    )


def joined(phrases: list[Phrase], clauses: list[Clause], world: World) -> list[Phrase]:
    """A title and a body name one office. Side by side they are one mention; apart, each links to it."""
    for clause in clauses:
        if not (clause.ledger.is_office and clause.fact.body and world.office_form == "whole"):
            continue
        title, body = (office_mention(clause, part) for part in ("title", "body"))
        places = [
            next((at for at, phrase in enumerate(phrases) if phrase.mention == mention), None)
            for mention in (title, body)
        ]
        if places[0] is None or places[1] is None:
            continue
        first, last = sorted([places[0], places[1]])
        office = title._replace(names=(clause.fact.target,))
        if _JOINER.fullmatch("".join(phrase.text for phrase in phrases[first + 1 : last])):
            phrases[first : last + 1] = [
                Phrase("".join(part.text for part in phrases[first : last + 1]), office)
            ]
        else:
            phrases[first], phrases[last] = (phrases[at]._replace(mention=office) for at in (first, last))
    return phrases
