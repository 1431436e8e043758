"""TComplEx (Lacroix et al. 2020), with TSQA's ordered timestamps.

    S(s, r, o, t) = Re<e_s, e_r, e_t, conj(e_o)>

Vectors in C^rank are kept as 2 * rank floats, real and imaginary parts interleaved. Re<a, conj(b)> is
then a plain dot product, so entities and timestamps are both scored by `query @ candidates.T`.
"""

import torch
from torch import Tensor, nn


def as_complex(vectors: Tensor) -> Tensor:
    return torch.view_as_complex(vectors.unflatten(-1, (-1, 2)))


def as_real(vectors: Tensor) -> Tensor:
    return torch.view_as_real(vectors).flatten(-2)


def entity_query(subject: Tensor, relation: Tensor, time: Tensor) -> Tensor:
    """The vector whose dot product with e_o is S."""
    return as_real(as_complex(subject) * as_complex(relation) * as_complex(time))


def time_query(subject: Tensor, relation: Tensor, object_: Tensor) -> Tensor:
    """The vector whose dot product with e_t is S."""
    return as_real((as_complex(subject) * as_complex(relation)).conj() * as_complex(object_))


def sinusoids(steps: int, rank: int) -> Tensor:
    """t_i[2k] = sin(i / 10000^(k / rank)), and t_i[2k + 1] is the cosine."""
    angles = torch.arange(steps)[:, None] / 10_000 ** (torch.arange(rank) / rank)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)


class TComplEx(nn.Module):
    """`links` has a row for each relation and one for its inverse; the last of `times` is "no time"."""

    def __init__(self, entities: int, relations: int, steps: int, rank: int) -> None:
        super().__init__()
        self.rank = rank
        self.entities = nn.Parameter(torch.empty(entities, 2 * rank))
        self.links = nn.Parameter(torch.empty(2 * relations, 2 * rank))
        self.times = nn.Parameter(torch.empty(steps + 1, 2 * rank))
        self.order = nn.Parameter(torch.zeros(2 * rank))  # W_t

    @torch.no_grad()
    def initialise(self, time_order: bool) -> None:
        self.entities.normal_(std=0.01)
        self.links.normal_(std=0.1)
        self.times.normal_(std=0.5**0.5)  # as long as a sinusoid, on average
        if time_order:
            self.times[:-1] = sinusoids(len(self.times) - 1, self.rank)
