"""Draws a world of relations, builds it, and asks frames of it."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache

from app.language.words import GRAMMAR, stem
from app.tables.facts import Facts
from app.tables.time import second_of
from training.synthesis import dictionary
from training.synthesis.decoys import add_chance_names, drop_a_relation
from training.synthesis.drafts import Draft, Drawn, Unsuited
from training.synthesis.filling import Filler
from training.synthesis.labelling import labelled
from training.synthesis.layouts import built
from training.synthesis.scenes import Scene, cast
from training.synthesis.wordings import (
    LIGHT_VERBS,
    OFFICE,
    Frame,
    RelationWords,
    read_frames,
    read_relations,
    vague_phrases,
)
from training.synthesis.worlds import Ledger, World

_WIDE = 0.2
_SPOILT = 0.27  # of the scenes; most then lack a word that names the other relation, and are dropped
_PARTICLES = GRAMMAR | {"up", "out", "off", "over", "into", "get", "go"}
_SIZES = [1, 1, 2, 3, 4, 5, 6, 8, 10, 14, 20, 30]


def draw_world(count: int, rng: random.Random) -> Drawn:
    is_wide = rng.random() < _WIDE
    world = World(rng, _some_relations(rng.choice([1, 1, 2, 3] if is_wide else _SIZES), rng), is_wide)
    ledgers = [ledger for ledger in world.ledgers.values() for _ in range(1 + ledger.is_office * 2)]
    scenes: list[Scene] = []
    for _ in range(6 * count):
        with suppress(Unsuited):
            ledger = rng.choice(ledgers)
            scenes.append(cast(_some_frame(ledger, rng), ledger, world))
        if len(scenes) > 1.3 * count:
            break
    add_chance_names(world, [scene.text for scene in scenes])
    dropped = drop_a_relation(world)
    facts, drafts = built(world), []
    for scene in scenes:
        with suppress(Unsuited):
            drafts.append(_draft(scene, world, facts, dropped))
    return Drawn(facts, second_of(world.now), drafts)


@cache
def _frames(only: str) -> list[Frame]:
    """The idioms of a relation, or the general frames that suit a kind."""
    is_kind = only in ("state", "event")
    return [frame for frame in read_frames() if only in frame.only or (is_kind and not frame.only)]


def _some_frame(ledger: Ledger, rng: random.Random) -> Frame:
    idioms = _frames(ledger.words.key) if ledger.words.file else []
    return rng.choice(idioms if rng.random() < min(0.3, len(idioms) / 30) else _frames(ledger.words.kind))


def _appeal(relation: RelationWords) -> float:
    """The relations that people ask about most have the most idioms, and the hardest join two of a kind."""
    is_hard = relation.holder == relation.target
    return 1 + len(_frames(relation.key)) / 4 + 4 * is_hard + 2 * bool(relation.unlike_roles)


def _some_relations(count: int, rng: random.Random) -> list[RelationWords]:
    written = list(read_relations().values())
    written.sort(key=lambda relation: rng.expovariate(_appeal(relation)))
    # A real table's relations are of one field, and so harder to tell apart than any few at random.
    near = [relation for relation in written if relation.file == written[0].file]
    near = near[: round(count * rng.choice([0, 0.4, 1]))]
    made_up = [
        (dictionary.named_by_a_verb if rng.random() < 0.7 else dictionary.named_by_a_noun)(rng)
        for _ in range(count)
        if rng.random() < 0.18
    ]
    offices = [read_relations()[OFFICE]] * (rng.random() < (0.6 if count > 2 else 0.25))
    families: dict[str, RelationWords] = {}
    for relation in [*offices, *made_up, *near, *written]:
        families.setdefault(relation.family, relation)
    return list(families.values())[:count]


def _draft(scene: Scene, world: World, facts: Facts, dropped: Ledger | None) -> Draft:
    main, labels = scene.main, scene.frame.labels
    is_spoilt = not scene.frame.only - {"state", "event"} and world.rng.random() < _SPOILT
    if is_spoilt:
        main.words = _absent_relation(main.words, world)
    phrases = Filler(scene, world).fill()
    cues = main.cues - vague_phrases()
    if is_spoilt:
        _check_absent(cues - {*main.words.things}, world)
    if main.ledger is dropped:
        _check_absent(cues - {*main.words.things}, world)
    if main.ledger is dropped or labels["ask"] == "unsupported" or any(phrase.blamed for phrase in phrases):
        return Draft(scene.frame.source, phrases)
    is_named = any(phrase.mention and phrase.mention.names for phrase in phrases)
    if not cues and (main.words.do == list(LIGHT_VERBS) or (not is_named and len(facts.tables) > 1)):
        raise Unsuited
    for clause in filter(None, (main, scene.second)):
        number = facts.table_numbers.get(clause.ledger.table)
        if number is None or not facts.tables[number].is_dated:
            raise Unsuited
        if facts.tables[number].has_spans != clause.ledger.lasts:
            raise Unsuited
    return labelled(scene, phrases)


def _absent_relation(words: RelationWords, world: World) -> RelationWords:
    """One that joins the same sorts of things, and of the same field if there is one: "lost" for "won"."""
    if words.unlike and world.rng.random() < 0.75:
        verbs = [*words.unlike, *words.unlike[:1] * 3]  # the first is the nearest
        return replace(words, do=verbs, roles=words.unlike_roles, start=[], stop=[])
    present = {ledger.words.family for ledger in world.ledgers.values()}
    alike = [
        other
        for other in read_relations().values()
        if (other.holder, other.target) == (words.holder, words.target) and other.family not in present
    ]
    if not alike or words.key == OFFICE:
        raise Unsuited
    near = [other for other in alike if other.file == words.file]
    return world.rng.choice(near if near and world.rng.random() < 0.7 else alike)


def _check_absent(cues: set[str], world: World) -> None:
    """Some word of the question must be one that no relation present goes by."""
    present = {word for ledger in world.ledgers.values() for word in _stems(ledger.words.phrases)}
    present |= _stems(frozenset(fact.title for ledger in world.ledgers.values() for fact in ledger.facts))
    if not cues or _stems(frozenset(cues)) & present or not _stems(frozenset(cues)):
        raise Unsuited


def _stems(phrases: frozenset[str]) -> set[str]:
    return {stem(word)[:5] for phrase in phrases for word in phrase.split() if word not in _PARTICLES}
