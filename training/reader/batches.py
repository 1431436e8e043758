"""Groups examples into batches of one length, each with relation names to tell apart."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from app.answering.relations import name_words
from app.model.labels import CHOICES, SORTS
from app.model.pieces import WordPieces, padded
from training.reader.examples import Example, Examples
from training.reader.filling import OFFICE, SORT_OF, Clause
from training.reader.verbs import inflect
from training.reader.wordings import RelationWords

IGNORED = -100
_RELATIONS, _TITLES, _ENTITIES, _BATCHES_PER_GRAPH = 22, 6, 10, 10
_MOST_NAME_PIECES = 8


class Name(NamedTuple):
    """What a table might call `relation`, or the relation of holding `title`."""

    text: str
    inverse: bool
    relation: RelationWords
    title: str | None = None


class Batch(NamedTuple):
    questions: Tensor  # (2, B, T)
    names: Tensor  # (2, N + E, T'): of relations, then of entities
    choices: Tensor  # (B, choices)
    roles: Tensor  # (B, T)
    matches: Tensor  # (2, B, N), for the main fact and the anchor: 1, 0 or IGNORED
    inverse: Tensor  # (N,)
    end_sorts: Tensor  # (B, 2, sorts): distributions, for the holder and the target
    entity_sorts: Tensor  # (E,)


def batches(examples: Examples, pieces: WordPieces, size: int) -> Iterator[Batch]:
    rng = examples.rng
    while True:
        relations = examples.some_relations(_RELATIONS)
        drawn = [examples.draw(relations) for _ in range(size * _BATCHES_PER_GRAPH)]
        drawn.sort(key=lambda example: len(pieces(example.words).ids))
        for start in rng.sample(range(0, len(drawn), size), _BATCHES_PER_GRAPH):
            chosen = drawn[start : start + size]
            yield _batch(chosen, _names(chosen, relations, rng), _entities(examples), pieces)


def _names(examples: list[Example], relations: list[RelationWords], rng: random.Random) -> list[Name]:
    names = []
    for relation in relations:
        inverse = bool(relation.inverse) and rng.random() < 0.3
        text = rng.choice(relation.inverse if inverse else relation.names)
        if relation.key != OFFICE and rng.random() < 0.2:  # as in "race winner" and "won championship"
            thing = rng.choice(relation.things)
            inverse = bool(relation.roles) and inverse
            text = (
                f"{thing} {rng.choice(relation.roles)}"
                if inverse
                else f"{inflect(relation.do[0], 'past')} {thing}"
            )
        names.append(Name(text, inverse, relation))
    titles = [e.main.title for e in examples if e.main.title and e.main.relation.key == OFFICE]
    for title in rng.sample(titles, min(_TITLES, len(titles))):
        form = rng.choice(["{}", "{} of", "{} of", "{} at"])
        names.append(Name(form.format(title), form == "{}", relations[0], title))
    return names


def _entities(examples: Examples) -> list[tuple[str, int]]:
    kinds = examples.rng.choices(["person"] * 4 + [kind for kind in SORT_OF if SORT_OF[kind]], k=_ENTITIES)
    return [(examples.rng.choice(examples.names[kind]), SORTS.index(SORT_OF[kind] or "")) for kind in kinds]


def _likely_sorts(kind: str) -> list[float]:
    """Softened, since a verb written for people may well serve for firms or countries."""
    sort, agents = SORT_OF[kind], ("person", "body", "place")
    weights = [
        12 if other == sort else 1.5 if other in agents and sort in (*agents, None) else 0.3
        for other in SORTS
    ]
    return [weight / sum(weights) for weight in weights]


def _match(clause: Clause, name: Name) -> int:
    relation, used = clause.relation, clause.cues | ({clause.title} if clause.title else set())
    if not used:
        return 1 if relation.key == OFFICE and name.relation is relation and not name.title else IGNORED
    if name.title:
        if name.title == clause.title:
            return 1
        # A title may well be a word for any relation that has titles, or for another title.
        shares_words = bool(clause.title and set(name.title.split()) & set(clause.title.split()))
        return IGNORED if shares_words or (relation.roles and name.title in relation.roles) else 0
    if relation.key == OFFICE and clause.title:
        # "Position held" does not vouch for "governor": a table that has no governors must refuse.
        return IGNORED if set(clause.title.split()) & name.relation.phrases or clause.cues else 0
    if name.relation is relation:
        return 1
    near = name.relation.family == relation.family or used & name.relation.phrases
    return IGNORED if near or name.text in relation.names + relation.inverse else 0


def _batch(
    examples: list[Example], names: list[Name], entities: list[tuple[str, int]], pieces: WordPieces
) -> Batch:
    texts = [pieces(example.words) for example in examples]
    questions = torch.from_numpy(padded(texts))
    roles = torch.full(questions.shape[1:], IGNORED)
    choices = torch.tensor([[CHOICES[name].index(e.choices[name]) for name in CHOICES] for e in examples])
    matches = torch.tensor(
        [
            [[_match(e.main, name) for name in names] for e in examples],
            [
                [_match(e.anchor, n) if e.anchor.cues or e.anchor.title else IGNORED for n in names]
                for e in examples
            ],
        ]
    )
    for row, (example, text) in enumerate(zip(examples, texts, strict=True)):
        if example.choices["ask"] == "unsupported":
            choices[row, 1:] = matches[:, row] = IGNORED
        else:
            roles[row, list(text.firsts)] = torch.tensor(example.roles)
    inverse = torch.tensor([0.5 if name.relation.symmetric else float(name.inverse) for name in names])
    texts = [
        pieces(name_words(text)) for text in [*(name.text for name in names), *(text for text, _ in entities)]
    ]
    name_pieces = torch.from_numpy(padded(texts))[:, :, :_MOST_NAME_PIECES]
    ends = torch.tensor(
        [[_likely_sorts(r.holder), _likely_sorts(r.target)] for r in (e.main.relation for e in examples)]
    )
    return Batch(
        questions, name_pieces, choices, roles, matches, inverse, ends, torch.tensor([s for _, s in entities])
    )
