"""Prometheus metrics. Labels come from small closed sets, never from what a client wrote."""

import os
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

_SECONDS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

# `labels` is remembered because looking a series up costs more than counting.
requests = cache(Counter("tsqa_requests", "HTTP requests.", ["method", "route", "code"]).labels)
seconds = cache(Histogram("tsqa_request_seconds", "Time to reply.", ["route"], buckets=_SECONDS).labels)
questions = cache(Counter("tsqa_questions", "Questions answered.", ["status", "reply_cache"]).labels)
reloads = Counter("tsqa_reloads", "Attempts to take up a new model.", ["result"]).labels
batch_size = Histogram("tsqa_batch_size", "Questions answered together.", buckets=(1, 2, 4, 8, 16, 32))


def exposition() -> bytes:
    """With several workers, the sums over the files that they all write."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    registry = CollectorRegistry()
    MultiProcessCollector(registry)
    return generate_latest(registry)
