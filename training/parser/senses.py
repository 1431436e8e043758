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
from app.parsing.layers import NEVER
from app.parsing.sketch import FieldChoice
from training.parser.examples import Example

_SHARPNESS, _WEIGHT = 14.0, 0.2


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
    """A relation's header is its name. A program that was only found by its answer may be luck."""
    if example.lesson.label:
        sketch = next(iter(example.right.values()))[0]
        profile = example.scene.catalogue.profiles[sketch.table]
        chosen = {p.field for p in sketch.parts if isinstance(p, FieldChoice) and p.slot != "via"}
        for number in [0] if profile.table.relation_id is not None else sorted(chosen):
            field = profile.fields[number]
            if field.column is not None or field.name in (START, END):
                yield profile.field_vectors[number, 0]
