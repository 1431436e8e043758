"""The model's part of an answer against the baseline, on one device. It needs only torch and transformers.

python -m benchmarks.gpu [--device cuda:0]
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from app.model.reader import Reader
from app.model.reader_torch import TorchRuntime
from benchmarks.baseline import TOKENS, Baseline, random_questions

READER = Path(__file__).parent.parent / "model_artifacts" / "reader"
QUESTION = "who was the first to visit [name] after the foreign minister of [name] did in [date]"


def median_ms(job: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs + 3):
        started = time.perf_counter()
        job()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[3:])


@torch.inference_mode()
def forward(baseline: Baseline, questions: list[torch.Tensor]) -> None:
    baseline(*questions)[0, 0].item()  # waits for the device


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    baseline = Baseline().eval().to(arguments.device)
    runtime = TorchRuntime(Reader.load(READER), arguments.device)
    text = runtime.pieces(QUESTION.split()[: TOKENS - 2])
    print("| batch | baseline, ms | reader, ms | times faster |\n|---|---|---|---|")
    for size in (1, 256):
        questions = [tensor.to(arguments.device) for tensor in random_questions(size)]
        theirs = median_ms(partial(forward, baseline, questions), arguments.runs)
        ours = median_ms(partial(runtime.run, [text] * size), arguments.runs)  # with both copies
        print(f"| {size} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
