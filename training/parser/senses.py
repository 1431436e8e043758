"""Teaches each word's sense: some word of a question must mean each header that its program chooses.

The header is told from all those of the batch, which says far more than the few of its own table do.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from app.algebra import END, START
from app.language.lexicon import WIDTH
from app.parsing.fields import Profile
from app.parsing.layers import NEVER
from app.parsing.sketch import Sketch
from training.parser.examples import Example

_SHARPNESS, _WEIGHT = 14.0, 0.25


def sense_loss(examples: Sequence[Example], states: Tensor) -> Tensor:
    profiles = {id(p): p for example in examples for p in example.scene.catalogue.profiles[:40]}
    headers = {row.tobytes(): row for p in profiles.values() for row in p.field_vectors[:, 0]}
    meant = [(n, row) for n, example in enumerate(examples) for row in _headers_meant(example)]
    if not meant:
        return states.new_zeros(())
    headers |= {row.tobytes(): row for _, row in meant}
    places = {key: place for place, key in enumerate(headers)}
    lengths = torch.tensor([len(example.scene.question.words) for example in examples])
    is_beyond = (torch.arange(states.shape[1] - 1) >= lengths[:, None]).to(states.device)
    cosines = states[:, 1:, -WIDTH:] @ states.new_tensor(np.array([*headers.values()])).T
    scores = (_SHARPNESS * cosines + NEVER * is_beyond[..., None]).logsumexp(1)
    owners, right = torch.tensor([(n, places[row.tobytes()]) for n, row in meant], device=states.device).T
    return _WEIGHT * cross_entropy(scores[owners], right, reduction="sum")


def _headers_meant(example: Example) -> Iterator[np.ndarray]:
    """Those that all its right programs choose, since any one of them may be right by luck."""
    profiles = example.scene.catalogue.profiles
    each = [_chosen(sketch, profiles[sketch.table]) for sketch, _, _ in example.right.values()]
    for table, number in sorted(set.intersection(*each)) if each else ():
        field = profiles[table].fields[number]
        if field.column is not None or field.name in (START, END):
            yield profiles[table].field_vectors[number, 0]


def _chosen(sketch: Sketch, profile: Profile) -> set[tuple[int, int]]:
    """A relation's name is the header of its subject."""
    if profile.table.relation_id is not None:
        return {(sketch.table, 0)}
    return {(sketch.table, field) for slot, field in sketch.fields.items() if slot != "via"}
