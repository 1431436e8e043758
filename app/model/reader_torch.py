"""Runs a reader through torch: on a GPU in bf16, replaying one CUDA graph for each shape of batch."""

from collections.abc import Sequence

import torch
from torch import Tensor

from app.model.pieces import Pieces, padded
from app.model.reader import Reader
from app.model.reader_output import Output

_MAX_BATCH = 256


class TorchRuntime:
    def __init__(self, reader: Reader, device: str) -> None:
        self._device = torch.device(device)
        self._reader = reader.to(device, torch.bfloat16) if self._device.type == "cuda" else reader
        self._graphs: dict[torch.Size, tuple[torch.cuda.CUDAGraph, Tensor, tuple[Tensor, ...]]] = {}
        self.pieces = reader.pieces

    @torch.inference_mode()
    def run(self, texts: Sequence[Pieces]) -> list[Output]:
        outputs = []
        for start in range(0, len(texts), _MAX_BATCH):
            chunk = list(texts[start : start + _MAX_BATCH])
            # Shapes are rounded up to powers of two, so that a few graphs serve every batch.
            rows = chunk + chunk[:1] * (_power_of_two(len(chunk)) - len(chunk))
            batch = torch.from_numpy(padded(rows, _power_of_two(max(16, *(len(text.ids) for text in chunk)))))
            results = self._replay(batch) if self._device.type == "cuda" else self._reader(*batch)
            choices, roles, sorts, vectors = (result.float().cpu().numpy() for result in results)
            outputs += [
                Output(choices[n], roles[n].take(text.firsts, axis=0), sorts[n], vectors[n])
                for n, text in enumerate(chunk)
            ]
        return outputs

    def _replay(self, batch: Tensor) -> tuple[Tensor, ...]:
        with torch.cuda.device(self._device):
            if batch.shape not in self._graphs:
                self._graphs[batch.shape] = self._capture(batch.to(self._device))
            graph, inputs, results = self._graphs[batch.shape]
            inputs.copy_(batch)
            graph.replay()
        return results

    def _capture(self, inputs: Tensor) -> tuple[torch.cuda.CUDAGraph, Tensor, tuple[Tensor, ...]]:
        stream = torch.cuda.Stream()  # libraries must have set themselves up, off the default stream
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(3):
                self._reader(*inputs)
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, capture_error_mode="thread_local"):
            results = self._reader(*inputs)
        return graph, inputs, results


def _power_of_two(count: int) -> int:
    return 1 << (count - 1).bit_length()
