"""The loop that trains the reader, from the wordings or from a graph's own questions."""

from collections.abc import Iterator

import torch
from torch import Tensor
from tqdm import tqdm

from app.model.reader import Reader


def fit(reader: Reader, losses: Iterator[Tensor], steps: int, rate: float, head_rate: float) -> None:
    """AdamW with a short warm-up and a linear decay, in bf16 where the device has it."""
    device = next(reader.parameters()).device
    encoder = [p for p in reader.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in reader.named_parameters() if not name.startswith("encoder.")]
    optimizer = torch.optim.AdamW(
        [{"params": encoder, "lr": rate}, {"params": heads, "lr": head_rate}], fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda s: min((s + 1) / (0.04 * steps + 1), 1 - s / steps)
    )
    native_bf16 = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    progress = tqdm(range(steps), "reader", mininterval=5)
    mean = 0.0
    for step in progress:
        with torch.autocast(device.type, torch.bfloat16, enabled=native_bf16):
            loss = next(losses)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*encoder, *heads], 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        mean += (loss.item() - mean) / min(step + 1, 50)
        progress.set_postfix(loss=f"{mean:.3f}", refresh=False)
