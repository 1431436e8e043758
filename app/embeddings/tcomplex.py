"""TComplEx (Lacroix et al. 2020), with TSQA's ordered timestamps.

    S(s, r, o, t) = Re<e_s, e_r, e_t, conj(e_o)>

Vectors in C^rank are kept as 2 * rank floats, real and imaginary parts interleaved. Re<a, conj(b)> is
then a plain dot product, so entities and timestamps are both scored by `query @ candidates.T`.
"""

import torch
from torch import Tensor, nn


def product(a: Tensor, b: Tensor) -> Tensor:
    if torch.jit.is_tracing():  # ONNX has no complex numbers, but they train faster
        p, q, r, s = a[..., ::2], a[..., 1::2], b[..., ::2], b[..., 1::2]
        real, imaginary = p * r - q * s, p * s + q * r
        return torch.stack([real, imaginary], dim=-1).reshape(*real.shape[:-1], -1)
    a, b = (torch.view_as_complex(each.unflatten(-1, (-1, 2))) for each in (a, b))
    return torch.view_as_real(a * b).flatten(-2)


def conjugate(vectors: Tensor) -> Tensor:
    return vectors * vectors.new_tensor([1, -1]).repeat(vectors.shape[-1] // 2)


def entity_query(subject: Tensor, relation: Tensor, time: Tensor) -> Tensor:
    """The vector whose dot product with e_o is S."""
    return product(product(subject, relation), time)


def time_query(subject: Tensor, relation: Tensor, object_: Tensor) -> Tensor:
    """The vector whose dot product with e_t is S."""
    return product(conjugate(product(subject, relation)), object_)


class Dating(nn.Module):
    def forward(self, entities: Tensor, links: Tensor, times: Tensor, triples: Tensor) -> Tensor:
        """The chance of each step, from the mean S of `triples` (n, 3) and their inverses."""
        subject, link, object_ = entities[triples[:, 0]], 2 * triples[:, 1], entities[triples[:, 2]]
        query = time_query(subject, links[link], object_) + time_query(object_, links[link + 1], subject)
        return (times @ query.mean(0) / 2)[:-1].softmax(0)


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
