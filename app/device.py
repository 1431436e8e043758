"""Which device TSQA_DEVICE means on this machine."""

import ctypes.util
import logging
import os
from importlib.metadata import version
from typing import TYPE_CHECKING

from app.errors import InputError

if TYPE_CHECKING:
    import torch

logger = logging.getLogger(__name__)


def choose_device(wanted: str) -> str:
    """`cpu` or `cuda:N`. Each process of a launched training gets a card of its own."""
    if wanted == "cpu" or (wanted == "auto" and not _may_have_a_gpu()):
        return "cpu"
    if ":" in wanted and int(os.environ.get("LOCAL_WORLD_SIZE", 1)) > 1:
        raise InputError(
            f"TSQA_DEVICE is {wanted}, but each launched process needs its own GPU. "
            "Set it to cuda, and choose the cards with CUDA_VISIBLE_DEVICES."
        )
    import torch

    device = wanted if ":" in wanted else f"cuda:{os.environ.get('LOCAL_RANK', 0)}"
    try:
        # torch counts a card whose driver is too old, or that it has no kernels for. Only using it tells.
        probe = torch.ones(2, 2, device=device)
        (probe @ probe).sum().item()
    except Exception as error:  # torch's errors here have no other base in common
        fault = f"torch cannot use {device}: {str(error).strip().partition(chr(10))[0]}"
        if wanted != "auto":
            raise InputError(f"TSQA_DEVICE is {wanted}, but {fault}") from error
        logger.warning("Using the CPU, as %s", fault)
        return "cpu"
    return device


def _may_have_a_gpu() -> bool:
    """Asking torch would cost seconds and hundreds of megabytes."""
    return not version("torch").endswith("+cpu") and bool(ctypes.util.find_library("cuda"))


def fast_matmul(device_type: str, wanted: bool = True) -> "torch.autocast":
    """bf16 where the hardware has it; emulated, it is far slower than fp32."""
    import torch

    if not wanted:
        return torch.autocast(device_type, enabled=False)
    if device_type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device_type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device_type, torch.bfloat16, enabled=native)
