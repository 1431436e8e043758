"""The peer to beat: the forward pass of a model of CronKGQA's shape, with random weights."""

import argparse
import json
import statistics
import time

import torch
from torch import Tensor, nn
from transformers import DistilBertConfig, DistilBertModel

ENTITIES, TIMESTAMPS, WIDTH = 125_726, 9_621, 512  # those of CronQuestions
TOKENS = 17
BATCH = 64


class Baseline(nn.Module):
    """DistilBERT in fp32, then a dense TComplEx score for every entity and every timestamp."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = DistilBertModel(DistilBertConfig())
        self.relations = nn.Sequential(nn.Linear(self.encoder.config.dim, WIDTH), nn.Linear(WIDTH, 2 * WIDTH))
        self.entities = nn.Embedding(ENTITIES, WIDTH)
        self.timestamps = nn.Embedding(TIMESTAMPS, WIDTH)

    def forward(self, tokens: Tensor, subjects: Tensor, objects: Tensor, times: Tensor) -> Tensor:
        """(batch, entities + timestamps)"""
        question = self.encoder(tokens).last_hidden_state[:, 0]
        for_entity, for_time = map(_complex, self.relations(question).chunk(2, dim=1))
        subject, object_ = _complex(self.entities(subjects)), _complex(self.entities(objects))
        entity_query = subject * for_entity * _complex(self.timestamps(times))
        time_query = (subject * for_time).conj() * object_
        scores = _real(entity_query) @ self.entities.weight.T, _real(time_query) @ self.timestamps.weight.T
        return torch.cat(scores, dim=1)


def _complex(vectors: Tensor) -> Tensor:
    return torch.complex(*vectors.chunk(2, dim=1))


def _real(vectors: Tensor) -> Tensor:
    return torch.cat([vectors.real, vectors.imag], dim=1)


def random_questions(count: int) -> tuple[Tensor, ...]:
    """The arguments of `Baseline.forward`."""
    tokens = torch.randint(DistilBertConfig().vocab_size, (count, TOKENS))
    return tokens, *(torch.randint(size, (count,)) for size in (ENTITIES, ENTITIES, TIMESTAMPS))


@torch.inference_mode()
def median_seconds(model: Baseline, batch: int, seconds: float) -> float:
    questions = random_questions(batch)
    model(*questions)
    times: list[float] = []
    while sum(times) < seconds:
        started = time.perf_counter()
        model(*questions)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="for each of the two cases")
    seconds = parser.parse_args().seconds
    model = Baseline().eval()
    single, batched = (median_seconds(model, batch, seconds) for batch in (1, BATCH))
    print(json.dumps({"single_ms": 1000 * single, "batched_per_second": BATCH / batched}))


if __name__ == "__main__":
    main()
