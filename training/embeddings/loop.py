"""The loop that both stages run in: seeded, resumable, and shared among the processes of a launch."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from accelerate import Accelerator
from rich.console import Console
from rich.progress import Progress, TextColumn
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from app.device import fast_matmul
from app.tables.table import Longs

SAVE_EVERY_SECONDS = 30.0

Step = Callable[[int, Longs, np.random.Generator], float]  # step number, batch, randomness -> loss


@dataclass(frozen=True)
class Loop:
    """Every process draws the same batch and works on its share, so their number changes only the speed."""

    accelerator: Accelerator
    seed: int
    snapshot: Path  # named after everything that the result depends on

    def run(
        self, title: str, step: Step, state: dict[str, Tensor], examples: int, batch_size: int, steps: int
    ) -> None:
        """`state` is every tensor that `step` changes; it is saved now and then, and restored in place."""
        done = self._restore(state)
        saved_at = time.monotonic()
        columns = *Progress.get_default_columns(), TextColumn("{task.fields[loss]}")
        hidden = not self.accelerator.is_main_process
        with Progress(*columns, console=Console(stderr=True), disable=hidden) as progress:
            bar = progress.add_task(title, total=steps, completed=done, loss="")
            for number, batch in self._batches(examples, batch_size, range(done, steps)):
                loss = step(number, batch, np.random.default_rng([self.seed, 1, number]))
                progress.update(bar, advance=1, loss=f"loss {loss:.3f}")
                if number + 1 == steps or time.monotonic() - saved_at >= SAVE_EVERY_SECONDS:
                    self._save(state, number + 1)
                    saved_at = time.monotonic()

    def share(self, batch: Longs) -> Longs:
        return batch[self.accelerator.process_index :: self.accelerator.num_processes]

    def gradients(self, loss: Tensor, tensors: Sequence[Tensor]) -> list[Tensor]:
        """The gradients of the sum of all processes' losses."""
        own = torch.autograd.grad(loss, tensors, materialize_grads=True)
        return list(own if self.accelerator.num_processes == 1 else self.accelerator.reduce(own, "sum"))

    def fast_matmul(self) -> torch.autocast:
        return fast_matmul(self.accelerator.device.type)

    def _batches(self, examples: int, batch_size: int, numbers: range) -> Iterator[tuple[int, Longs]]:
        per_epoch = math.ceil(examples / batch_size)
        for number in numbers:
            epoch, position = divmod(number, per_epoch)
            if position == 0 or number == numbers.start:
                shuffled = np.random.default_rng([self.seed, 0, epoch]).permutation(examples)
            yield number, shuffled[position::per_epoch]

    def _save(self, state: dict[str, Tensor], done: int) -> None:
        if self.accelerator.is_main_process:
            partial = self.snapshot.with_suffix(".partial")
            save_file(state | {"done": torch.tensor(done)}, partial)
            partial.replace(self.snapshot)

    def _restore(self, state: dict[str, Tensor]) -> int:
        done = 0
        with suppress(FileNotFoundError, SafetensorError):  # a power cut can leave half a snapshot
            saved = load_file(self.snapshot)
            done = int(saved["done"])
            for name, tensor in state.items():
                tensor.copy_(saved[name])
        self.accelerator.wait_for_everyone()  # or a quick process could save before a slow one has looked
        return done
