"""Chooses the facts that a frame is about, and adds those that its anchor needs."""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from training.synthesis.drafts import Unsuited, chosen
from training.synthesis.wordings import Frame, RelationWords, read_vocabulary
from training.synthesis.worlds import OTHER, Fact, Ledger, World

T = TypeVar("T")

_MISMATCHED = 0.1
_AT_THE_END = 0.15  # of anchors, so that nothing lies on the side that is asked about
# "With Lee" sets Lee among the answers' like, where "under Lee" gives Lee an office of another kind.
_TOGETHER = re.compile(
    r"\b(alongside|together|same time|else|overlap\w*|coincide\w*|fellow|share|contemporaries|peers|partnered"
    r"|colleagues?|co-?workers|[\w-]*mates?|with \{a\}|and \{a\}|\} with$)|with \{a\}"
)
_SAME_PLACE = re.compile(
    r"\b(there|them|play under|signed|transfer|signing|arrival|have at)\b|at the \{thing\}"
)
_PRONOUN = re.compile(r"\b(he|she|it|they|his|her|its)\b")


@dataclass
class Clause:
    """The main fact, or a second one, and the words that have named its relation so far."""

    ledger: Ledger
    fact: Fact
    role: str  # of its mentions
    words: RelationWords  # the ledger's own, unless the question is spoilt
    cues: set[str] = field(default_factory=set)


@dataclass
class Scene:
    frame: Frame
    text: str
    slots: set[str]
    main: Clause
    second: Clause | None = None
    is_peer: bool = False
    is_senior: bool = False  # the anchor's office goes unsaid
    rival: str = ""  # the other name of a choice


def cast(frame: Frame, ledger: Ledger, world: World) -> Scene:
    rng, labels = world.rng, frame.labels
    text = chosen(frame.text, rng)
    slots = set(re.findall(r"[{\[](\w+)", text))
    facts = ledger.facts
    if title := _literal("title", text):
        ledger, facts = world.office(title)
    if labels["when"] == "now":
        facts = [fact for fact in facts if fact.span.holds(world.now)] or facts
    fact = rng.choice(facts)
    scene = Scene(frame, text, slots, Clause(ledger, fact, "is", ledger.words))
    if slots & {"X", "Y"}:
        side = OTHER[labels["side"]] if labels["ask"] == "both" else labels["side"]
        scene.rival = getattr(rng.choice(_peers(ledger, fact, side) or _others(facts, fact, side)), side)
    if slots & {"F", "filter"}:
        _give_traits(scene, world)
    if labels["ask"].startswith("age") or labels["pick"] in ("oldest", "youngest"):
        if not world.is_wide or ledger.words.holder != "person":
            raise Unsuited
        ledger.columns["born"] = ""
    if labels["join"] != "none":
        _add_step(scene, world)
    elif slots & {"a", "b", "event", "anchor_title"} or any(slot.endswith("2") for slot in slots):
        _add_anchor(scene, world)
    if rng.random() < _MISMATCHED:
        scene.main.fact = fact._replace(holder=rng.choice(ledger.facts).holder, span=rng.choice(facts).span)
    if scene.main.fact.holder in (scene.rival, scene.main.fact.target):
        raise Unsuited
    return scene


def _literal(role: str, text: str) -> str | None:
    found = re.search(rf"\[{role}: ([^\]]+)\]", text)
    return read_vocabulary()["titles"].get(found[1], found[1]) if found else None


def _others(facts: list[Fact], fact: Fact, side: str) -> list[Fact]:
    if others := [other for other in facts if getattr(other, side) != getattr(fact, side)]:
        return others
    raise Unsuited


def _peers(ledger: Ledger, fact: Fact, side: str) -> list[Fact]:
    """The facts that differ from `fact` on `side` alone."""
    same = ("holder",) if side == "target" else ("target", "body")
    alike = [
        other for other in ledger.facts if all(getattr(other, end) == getattr(fact, end) for end in same)
    ]
    return [other for other in alike if getattr(other, side) != getattr(fact, side)]


def _give_traits(scene: Scene, world: World) -> None:
    ledger, side = scene.main.ledger, scene.frame.labels["side"]
    if (world.is_closed and not world.is_wide) or (ledger.is_office and side == "target"):
        raise Unsuited
    kinds = (
        ["party", "party", "country", "employer"] if getattr(ledger.words, side) == "person" else ["country"]
    )
    wanted = "gender" if "filter" in scene.slots else world.rng.choice(kinds)
    kind = ledger.traits.setdefault(side, wanted)
    if (kind == "gender") != (wanted == "gender") or (kind == "gender" and ledger.words.holder != "person"):
        raise Unsuited
    for fact in ledger.facts:
        world.trait(kind, getattr(fact, side))


def _add_step(scene: Scene, world: World) -> None:
    """A second fact, whose holder is an end of the main one."""
    main, side = scene.main, scene.frame.labels["join"]
    kind, name = getattr(main.words, side), getattr(main.fact, side)
    ledger = _any([other for other in world.ledgers.values() if other.words.holder == kind], world)
    fact = _any(_others(ledger.facts, main.fact._replace(target=name), "target"), world)._replace(holder=name)
    ledger.facts.append(fact)
    scene.second = Clause(ledger, fact, "filter", ledger.words)


def _any(options: list[T], world: World) -> T:
    if not options:
        raise Unsuited
    return world.rng.choice(options)


def _add_anchor(scene: Scene, world: World) -> None:
    labels, slots, main = scene.frame.labels, scene.slots, scene.main
    side, when = labels["side"], labels["when"]
    is_bare = not (slots & {"event", "anchor_title"} or any(slot.endswith("2") for slot in slots))
    is_alike = slots & {"a", "b"} == {"a" if side == "holder" else "b"}
    scene.is_peer = is_bare and is_alike and (when != "during" or bool(_TOGETHER.search(scene.text)))
    span = main.fact.span.edge(f"@{labels['edge']}")
    if scene.is_peer:
        ledger = main.ledger
        peers = sorted(_peers(ledger, main.fact, side), key=lambda fact: fact.span)
        facts = [fact for fact in peers if span.stands(when, fact.span)]
        if when in ("before", "after") and world.rng.random() < _AT_THE_END:
            facts = peers[:1] if when == "before" else peers[-1:]
        if not facts:
            new = getattr(world.rng.choice(_others(ledger.facts, main.fact, side)), side)
            if side == "target" and ledger.is_office:
                model = next(fact for fact in ledger.facts if fact.target == new)
                facts = [model._replace(holder=main.fact.holder)]
            else:
                facts = [
                    main.fact._replace(holder=new) if side == "holder" else main.fact._replace(target=new)
                ]
            facts[0] = facts[0]._replace(span=world.era.placed(span, when, ledger.lasts))
            ledger.facts += facts
        fact = world.rng.choice(facts)
    else:
        ledger, facts = _second_ledger(scene, world, is_bare)
        fact = world.rng.choice(facts)._replace(span=world.era.placed(span, when, ledger.lasts))
        if "a" in slots or "event" in slots:
            fact = fact._replace(holder=world.name(ledger.words.holder, is_new="event" in slots or is_bare))
        elif not ledger.is_office:  # the target alone has to find the anchor
            holder = main.fact.holder if "A" in slots and _PRONOUN.search(scene.text) else fact.holder
            fact = fact._replace(holder=holder, target=world.name(ledger.words.target, is_new=True))
        else:
            raise Unsuited
        if is_bare and _SAME_PLACE.search(scene.text) and not ledger.is_office:
            fact = fact._replace(target=main.fact.body or main.fact.target)
        ledger.facts.append(fact)
    scene.second = Clause(ledger, fact, "anchor", ledger.words)


def _second_ledger(scene: Scene, world: World, is_bare: bool) -> tuple[Ledger, list[Fact]]:
    slots, main, labels = scene.slots, scene.main, scene.frame.labels
    if "event" in slots:
        return world.events(), world.events().facts
    ledgers = [ledger for key, ledger in world.ledgers.items() if key != "events"]
    if is_bare and slots >= {"a", "b"} and labels["when"] != "during":
        return main.ledger, main.ledger.facts
    if is_bare and _SAME_PLACE.search(scene.text):
        kind = world.pools.get(main.fact.body, main.words.target)
        ledgers = [x for x in ledgers if (x.words.holder, x.words.target) == ("person", kind) and x.lasts]
        ledgers = [ledger for ledger in ledgers if ledger is not main.ledger]
    elif "anchor_title" in slots or (is_bare and "b" not in slots):
        scene.is_senior = is_bare and labels["occasion"] == "each"
        ledger, facts = world.office(_literal("anchor_title", scene.text))
        return ledger, _others(facts, main.fact, "target")
    elif slots & {"office2", "role2"}:
        ledgers = [x for x in ledgers for _ in range(4 if x.is_office else bool(x.words.roles))]
    elif "a" not in slots and "A" in slots:
        ledgers = [x for x in ledgers if x.words.holder == main.words.holder and x is not main.ledger]
    if labels["anchor_edge"] != "whole" or (is_bare and "a" in slots):
        ledgers = [ledger for ledger in ledgers if ledger.lasts]
    ledger = _any(ledgers, world)
    return ledger, ledger.facts
