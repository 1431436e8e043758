"""One batch's loss: make some right program likely, part by part and then among its rivals as a whole."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from math import log

import torch
from torch import Tensor

from app.errors import Unanswerable
from app.language.lexicon import Floats
from app.parsing.parser import TABLE_REACH
from app.parsing.readings import scored_readings
from app.parsing.scene import Scene
from app.parsing.scores import (
    CHOICE_PLACES,
    CLAUSE_PLACES,
    FIELD_ROW_PLACES,
    FIRST_OUTCOME,
    ROLE_PLACES,
    Scores,
    likeliest_tables,
    link_row,
    unpadded,
)
from app.parsing.search import Effort
from app.parsing.sketch import Choice, FieldChoice, Sketch, used_fields
from app.parsing.terms import GAIN, NO_READING
from app.parsing.torch_runtime import TorchRuntime
from training.parser.examples import Example, Program
from training.parser.senses import sense_loss

_EFFORT = Effort(width=20, reach=7.0)
_TABLES, _MOST_TABLES = 2, 5
_DOUBT = log(0.03)  # a program may give a known answer by luck, so "no reading" is a little right too
_UNSOLVED_WEIGHT, _OTHER_TABLE_WEIGHT, _BLAME_WEIGHT = 0.3, 0.2, 0.3
_NEVER = -1e4
_CHOICES, _FIELDS, _ROLES, _LINKS, _WORDS, _NEEDS, _READABLE, _TABLE, _TERMS = range(9)


class _Flat:
    """All of a batch's scores as one vector, so that each program's is one sum over its places."""

    def __init__(self, outputs: Sequence[Tensor]) -> None:
        self.vector = torch.cat([output.flatten() for output in outputs])
        self._layouts, start = [], 0
        for output in outputs:
            self._layouts.append((start, output.shape[1] * output.shape[2], output.shape[2]))
            start += output.numel()

    def place(self, output: int, item: int, row: int, column: int) -> int:
        start, size, width = self._layouts[output]
        return start + item * size + row * width + column

    def sums(self, places: list[list[int]]) -> Tensor:
        device = self.vector.device
        sizes = torch.tensor([len(each) for each in places], dtype=torch.long, device=device)
        flat = torch.tensor([place for each in places for place in each], dtype=torch.long, device=device)
        return self.vector.new_zeros(len(places)).index_add(
            0, torch.repeat_interleave(sizes), self.vector[flat]
        )


def batch_loss(examples: Sequence[Example], runtime: TorchRuntime, with_rivals: bool) -> Tensor:
    network, scenes = runtime.network, [example.scene for example in examples]
    states, tables = network.encoder(
        **runtime.batched([runtime.pieces(s) | s.against_tables() for s in scenes])
    )
    seen = tables.detach().cpu().numpy()
    pairs = [(n, table) for n, example in enumerate(examples) for table in _tables_for(example, seen[n])]
    items: list[dict[int, int]] = [{} for _ in examples]
    for item, (n, table) in enumerate(pairs):
        items[n][table] = item
    inputs = [scenes[n].against_fields(table) for n, table in pairs]
    owners, asked = torch.tensor(pairs, device=states.device).T
    *outputs, clear = network.scorer(states[owners], **runtime.batched(inputs))
    readable = clear.sum(2, keepdim=True).clamp(max=-1e-6)
    unreadable = (-readable.expm1()).log()[:, 0, 0]
    flat = _Flat([*outputs, readable, tables, GAIN * network.terms[None, None]])
    scored = unpadded((output.detach().cpu().numpy() for output in (*outputs, clear)), inputs)
    weights = runtime.weights

    programs: list[list[tuple[Program, bool, bool]]] = []  # whether each is right, and whether it is taught
    for n, example in enumerate(examples):
        scores = Scores(seen[n], {table: scored[item] for table, item in items[n].items()})
        programs.append(list(_programs(example, scores, weights if with_rivals else None)))
    parts, wholes = [], []
    for n, own in enumerate(programs):
        for (sketch, terms, outcomes), _, _ in own:
            parts.append(list(_places(sketch, scenes[n], n, items[n], flat)))
            wholes.append([flat.place(_TERMS, 0, 0, term) for term in terms])
            wholes[-1] += [
                flat.place(_CHOICES, items[n][sketch.table], 0, FIRST_OUTCOME + at) for at in outcomes
            ]
    width = max(map(len, programs)) + 1
    marks = [
        [(True, right, taught) for _, right, taught in own] + [(False,) * 3] * (width - len(own))
        for own in programs
    ]
    is_there, is_right, is_taught = torch.tensor(marks, device=states.device).unbind(2)
    by_parts = states.new_full(is_there.shape, _NEVER).masked_scatter(is_there, flat.sums(parts))
    as_wholes = by_parts + torch.zeros_like(by_parts).masked_scatter(is_there, flat.sums(wholes))

    chances = tables[owners, 0, asked].detach().exp()
    zeros = states.new_zeros(len(examples))
    unread = (zeros.index_add(0, owners, chances * unreadable.exp()) + 1e-9).log()
    is_solved = is_taught.any(1)
    by_answers = torch.tensor([example.known is not None for example in examples], device=states.device)
    doubt = torch.where(is_solved, torch.where(by_answers & with_rivals, _DOUBT, _NEVER), 0.0)
    weight = torch.where(by_answers & ~is_solved, _UNSOLVED_WEIGHT * with_rivals, 1.0)
    taught = torch.logaddexp(by_parts.where(is_taught, _NEVER).logsumexp(1), unread + doubt)
    losses = -torch.where(is_solved, taught, zeros.index_add(0, owners, chances * unreadable))
    if with_rivals:
        unread = unread + GAIN * network.terms[NO_READING]
        right = torch.logaddexp(as_wholes.where(is_right, _NEVER).logsumexp(1), unread + doubt)
        losses = losses / 2 + torch.logaddexp(as_wholes.logsumexp(1), unread) - right
    hints = _hints(examples, pairs, clear[:, 0], unreadable, chances) + sense_loss(examples, states)
    return ((weight * losses).sum() + hints) / len(examples)


def _tables_for(example: Example, scores: Floats) -> list[int]:
    count = len(example.scene.facts.tables)
    used = (
        t
        for sketch, _, _ in example.right.values()
        for t in (sketch.table, *(use.table for use in sketch.uses))
    )
    likeliest = likeliest_tables(scores[0, :count], _TABLES, TABLE_REACH)
    needed = sorted({table for table in used if table >= 0}, key=lambda table: -scores[0, table])
    return list(dict.fromkeys([*needed[: _MOST_TABLES - 1], *likeliest]))[:_MOST_TABLES]


def _programs(
    example: Example, scores: Scores, weights: list[float] | None
) -> Iterator[tuple[Program, bool, bool]]:
    rivals: dict[Hashable, tuple[Program, bool]] = {}
    readings = []
    with suppress(Unanswerable):
        readings = scored_readings(example.scene, scores, weights, example.run(), _EFFORT) if weights else []
    for _, reading in readings:
        rivals[reading.sketch.key] = (reading.sketch, reading.terms, reading.outcomes), example.judge(reading)
    for key, program in example.right.items():
        if {program[0].table, *(use.table for use in program[0].uses)} <= {-1, *scores.of}:
            rivals.pop(key, None)
            yield program, True, True
    for program, is_right in rivals.values():
        yield program, is_right, is_right and example.known is not None


def _places(sketch: Sketch, scene: Scene, number: int, items: dict[int, int], flat: _Flat) -> Iterator[int]:
    item, roles = items[sketch.table], {use.mention: use.role for use in sketch.uses}
    yield flat.place(_READABLE, item, 0, 0)
    yield flat.place(_TABLE, number, 0, sketch.table)
    for clause, table in {
        (use.clause, use.table) for use in sketch.uses if use.table not in (-1, sketch.table)
    }:
        yield flat.place(_TABLE, number, CLAUSE_PLACES[clause], table)
    used = {word for mention in roles for word in range(*scene.mentions[mention].span)}
    first = flat.place(_WORDS, item, 0, 0), flat.place(_WORDS, item, 1, 0)
    yield from [first[word in used] + word for word in range(len(scene.question.words))]
    used = used_fields(sketch.parts, sketch.table)
    first = flat.place(_NEEDS, item, 0, 0), flat.place(_NEEDS, item, 1, 0)
    yield from [first[f in used] + f for f in range(len(scene.catalogue.profiles[sketch.table].fields))]
    for mention in range(len(scene.mentions)):
        yield flat.place(_ROLES, item, mention, ROLE_PLACES[roles.get(mention, "unused")])
    for part in sketch.parts:
        if isinstance(part, Choice):
            yield flat.place(_CHOICES, item, 0, CHOICE_PLACES[part])
        elif isinstance(part, FieldChoice):
            owner = items[sketch.table_of("filter") or 0] if part.slot == "via" else item
            yield flat.place(_FIELDS, owner, FIELD_ROW_PLACES[part[:2]], part.field)
        elif part.option >= 0:
            yield flat.place(_LINKS, items[part.table], link_row(part.option, part.clause), part.field)


def _hints(
    examples: Sequence[Example],
    pairs: list[tuple[int, int]],
    clear: Tensor,
    unreadable: Tensor,
    chances: Tensor,
) -> Tensor:
    """What labels say besides: another table has no reading, and only the spoilt words are to blame."""
    others, blameless = torch.zeros_like(unreadable), torch.zeros_like(clear)
    for item, (n, table) in enumerate(pairs):
        lesson, scene = examples[n].lesson, examples[n].scene
        if lesson.label and scene.facts.tables[table].name != lesson.label.table:
            others[item] = _OTHER_TABLE_WEIGHT
        elif lesson.unread:
            apart = [
                word.end <= lesson.unread[0] or word.start >= lesson.unread[1]
                for word in scene.question.words
            ]
            blameless[item, : 1 + len(apart)] = (
                _BLAME_WEIGHT * torch.tensor([True, *apart]) * (not all(apart))
            )
    return -(others * unreadable).sum() - (chances * (blameless * clear).sum(1)).sum()
