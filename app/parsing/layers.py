"""The small parts that the encoder and the scorer are made of.

Shapes: B questions, or pairs of a question and a table; P pieces, W words, T tables, F fields, S mentions,
K options. Every score is a log-probability. Padding is zeros, but -1 in `offsets`.
"""

from torch import Tensor, nn
from torch.nn.functional import softplus

SIZE, HEADS = 128, 4
NEVER = -1e4


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def among(scores: Tensor, allowed: Tensor, dim: int = -1) -> Tensor:
    barred = (1 - allowed) * NEVER
    return (scores + barred).log_softmax(dim) + barred


def bounded(scores: Tensor) -> Tensor:
    """So that groups of them can be normalised by a product with their memberships."""
    return 15 * (scores / 15).tanh()


def log_chance(odds: Tensor) -> Tensor:
    """As `logsigmoid`, which ONNX takes in two steps, and so rounds to minus infinity."""
    return -softplus(-odds)


def mean_of(states: Tensor, present: Tensor) -> Tensor:
    return (present[:, None] @ states)[:, 0] / present.sum(1, keepdim=True)


class Context(nn.Module):
    """One small transformer layer."""

    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = nn.LayerNorm(SIZE), nn.LayerNorm(SIZE)
        self.mix, self.out = nn.Linear(SIZE, 3 * SIZE), nn.Linear(SIZE, SIZE)
        self.feed = mlp(SIZE, 2 * SIZE, SIZE)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        mixed = self.mix(self.before(states)).unflatten(2, (3 * HEADS, SIZE // HEADS))
        query, key, value = mixed.transpose(1, 2).split(HEADS, 1)
        weights = (query @ key.transpose(2, 3) / 6 + bias).softmax(-1)
        states = states + self.out((weights @ value).transpose(1, 2).flatten(2))
        return states + self.feed(self.after(states))
