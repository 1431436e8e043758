"""Runs a training in one process on a GPU, or in one for each core: much of a step is Python."""

import os
import tempfile
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

import torch
from torch import distributed

Job = Callable[[int, int], None]  # given its process's number, and how many there are
Value = TypeVar("Value")

_MOST_PROCESSES = 4


def run_in_processes(job: Job, device: str, most: int) -> None:
    count = min(len(os.sched_getaffinity(0)), most, _MOST_PROCESSES) if device == "cpu" else 1
    if count == 1:
        return job(0, 1)
    os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
    # Or malloc gives each step's tensors back to the kernel, and a sixth of the time goes in page faults.
    os.environ |= dict.fromkeys(("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"), str(2**30))
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    with tempfile.TemporaryDirectory() as scratch:
        torch.multiprocessing.spawn(_join, (count, (Path(scratch) / "meeting").as_uri(), job), count)


def gathered(own: Value) -> list[Value]:
    """Each process's value, in the same order for all."""
    if not distributed.is_initialized():
        return [own]
    values = [own] * distributed.get_world_size()
    distributed.all_gather_object(values, own)
    return values


def _join(rank: int, count: int, address: str, job: Job) -> None:
    distributed.init_process_group("gloo", address, timedelta(hours=6), count, rank)
    try:
        job(rank, count)
    finally:
        distributed.destroy_process_group()
