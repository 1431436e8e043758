"""What running a reader gives, whatever runs it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from app.model.pieces import Pieces, WordPieces

Floats = NDArray[np.float32]


class Output(NamedTuple):
    choices: Floats  # (choices,)
    roles: Floats  # (words, roles)
    sorts: Floats  # (3, sorts)
    vectors: Floats  # (3, width + DIRECTION)


class Runtime(Protocol):
    pieces: WordPieces

    def run(self, texts: Sequence[Pieces]) -> list[Output]: ...
