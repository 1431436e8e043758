"""The training loop, for the shipped parser and for a user's questions alike."""

import gc
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file
from torch import distributed
from torch._utils import _flatten_dense_tensors, _unflatten_dense_tensors

from app.errors import NotUnderstood
from app.language.learned import LearnedNames
from app.language.lexicon import Lexicon
from app.parsing.parser import Vocabulary
from app.parsing.torch_runtime import TorchRuntime
from training import synthesis
from training.lessons import Lesson
from training.parser.examples import Example
from training.parser.exploration import explore
from training.parser.labels import Unlinked
from training.parser.loss import batch_loss

BATCH = 32  # in each process
_POOL = 60  # batches that are drawn together, so that each can hold questions of one size
_ENCODER_RATE, _HEAD_RATE, _WARM_UP = 2.5e-4, 1e-3, 60
_REPORT_STEPS, _FEW_FIELDS = 100, 7


class Round(NamedTuple):
    steps: int
    answered_share: float  # of each batch; the rest is generated
    width: int = 0  # of the search for the programs of a question that has none yet
    with_rivals: bool = True
    conventions: bool = False  # whether that search tries the ways of taking time that data sets differ on


def examples_of(
    lessons: Iterable[Lesson], lexicon: Lexicon, learned: LearnedNames | None = None
) -> Iterator[Example]:
    vocabulary = None
    for lesson in lessons:
        if vocabulary is None or vocabulary.catalogue.facts is not lesson.facts:
            vocabulary = Vocabulary(lesson.facts, lexicon, learned)
        with suppress(NotUnderstood, Unlinked):
            yield Example.of(lesson, vocabulary)


class Loop:
    """Where a process group is open, each process brings its own examples and all take the same steps."""

    def __init__(
        self, runtime: TorchRuntime, lexicon: Lexicon, seed: int, state: Path, rate: float = 1.0
    ) -> None:
        self.runtime, self._lexicon, self._state = runtime, lexicon, state
        self._rank, self._processes = (
            (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)
        )
        self._seed = 1000 * seed + 100 * self._rank
        gc.set_threshold(100_000)  # the search makes many small tuples beside many examples that stay
        self._random = Random(self._seed)
        torch.manual_seed(self._seed)
        self._named = {name: p for name, p in runtime.network.named_parameters() if p.requires_grad}
        self._groups = [
            [p for name, p in self._named.items() if (".bert." in name) == bert] for bert in (True, False)
        ]
        self._rates = rate * _ENCODER_RATE, rate * _HEAD_RATE

    def fit(
        self,
        rounds: Sequence[Round],
        answered: Sequence[Example],
        after_round: Callable[[], object] = lambda: None,
    ) -> None:
        """After a kill, the same call goes on from the last whole round."""
        optimiser = torch.optim.AdamW(
            [{"params": group} for group in self._groups], weight_decay=0.02, fused=True
        )
        done, total = self._resume(), sum(each.steps for each in rounds)
        step, started, losses = sum(each.steps for each in rounds[:done]), time.monotonic(), []
        resumed_at, passes = step, self._passes(answered)
        for number, round_ in list(enumerate(rounds))[done:]:
            lessons = synthesis.lessons(sys.maxsize, self._seed + number)
            for batch in islice(
                self._batches(round_, passes, examples_of(lessons, self._lexicon)), round_.steps
            ):
                step += 1
                for group, rate in zip(optimiser.param_groups, self._rates, strict=True):
                    group["lr"] = rate * min(
                        (step - resumed_at) / min(_WARM_UP, total / 4), 1.15 * (1 - (step - 1) / total), 1
                    )
                optimiser.zero_grad(set_to_none=False)
                loss = batch_loss(batch, self.runtime, round_.with_rivals)
                loss.backward()
                self._share_gradients()
                torch.nn.utils.clip_grad_norm_(self._named.values(), 3.0)
                optimiser.step()
                losses.append(loss.item())
                if step % _REPORT_STEPS == 0:
                    self._say(f"step {step} of {total}: loss {sum(losses) / len(losses):.3f}", started)
                    losses.clear()
            self.runtime.network.eval()
            self._save(number + 1)
            searched = [bool(example.right) for example in answered if example.searched]
            self._say(f"programs found for {sum(searched)} of {len(searched)} questions", started)
            after_round()

    def _passes(self, examples: Sequence[Example]) -> Iterator[Example]:
        while examples:
            yield from self._random.sample(examples, len(examples))

    def _batches(
        self, round_: Round, answered: Iterator[Example], generated: Iterator[Example]
    ) -> Iterator[list[Example]]:
        """Every process takes its short and long batches in one order, so that none waits long."""
        size, order = min(_POOL, round_.steps) * BATCH, Random(round_.steps)
        while True:
            real = list(islice(answered, round(size * round_.answered_share)))
            self.runtime.network.eval()
            explore(real, self.runtime, round_.width, round_.conventions)
            self.runtime.network.train()
            made = list(islice(generated, size - len(real)))
            pool = sorted(real + made, key=self._size)
            yield from order.sample([pool[at : at + BATCH] for at in range(0, size, BATCH)], size // BATCH)

    def _size(self, example: Example) -> tuple[bool, int, int]:
        scene = example.scene
        is_wide = any(len(profile.fields) > _FEW_FIELDS for profile in scene.catalogue.profiles[:3])
        return is_wide, len(self.runtime.pieces(scene)["ids"]), len(scene.options)

    def _share_gradients(self) -> None:
        if self._processes > 1:
            gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in self._named.values()]
            flat = _flatten_dense_tensors(gradients) / self._processes
            distributed.all_reduce(flat)
            for parameter, mean in zip(
                self._named.values(), _unflatten_dense_tensors(flat, gradients), strict=True
            ):
                parameter.grad = mean

    def _resume(self) -> int:
        if not self._state.exists():
            return 0
        saved = load_file(self._state)
        self.runtime.network.load_state_dict(saved, strict=False)
        return int(saved["rounds"])

    def _save(self, rounds: int) -> None:
        if not self._rank:
            draft = self._state.with_suffix(".new")
            save_file(
                {name: p.detach().cpu() for name, p in self._named.items()}
                | {"rounds": torch.tensor(rounds)},
                draft,
            )
            draft.replace(self._state)

    def _say(self, text: str, started: float) -> None:
        if not self._rank:
            print(f"{text} ({(time.monotonic() - started) / 60:.1f} min)", file=sys.stderr, flush=True)
