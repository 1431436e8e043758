"""The model's part of an answer against the baseline, on one device.

python -m benchmarks.gpu [--device cuda:0]
"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial

import torch

from app.answering.query import now, second_in
from app.cli.demo import ALIASES, FACTS
from app.parsing.files import SHIPPED_PARSER
from app.parsing.parser import Vocabulary, score_parts
from app.parsing.scene import Scene
from app.parsing.torch_runtime import TorchRuntime
from app.tables.building import Options, read_facts
from app.tables.neighbourhood import Neighbourhood
from benchmarks.baseline import Baseline, random_questions

QUESTION = "Who was the first President of the United States after Barack Obama left office in 2017?"


def demo_scene() -> Scene:
    facts = read_facts(FACTS, Options(aliases=ALIASES))[0]
    vocabulary = Vocabulary.open(facts, SHIPPED_PARSER, None)
    question = vocabulary.finder.read(QUESTION, second_in(facts.zone, now()), [])
    return Scene(question, vocabulary.catalogue, Neighbourhood(facts))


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
    runtime, scene = TorchRuntime.load(SHIPPED_PARSER, arguments.device), demo_scene()
    print("| batch | baseline, ms | parser, ms | times faster |\n|---|---|---|---|")
    for size in (1, 256):
        questions = [tensor.to(arguments.device) for tensor in random_questions(size)]
        theirs = median_ms(partial(forward, baseline, questions), arguments.runs)
        # With the making of its inputs, and the copies to and from the device.
        ours = median_ms(partial(score_parts, [scene] * size, runtime), arguments.runs)
        print(f"| {size} | {theirs:.2f} | {ours:.2f} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
