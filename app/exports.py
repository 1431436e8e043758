"""Networks exported to ONNX, which run without torch."""

import subprocess
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from app.errors import ModelError, TsqaError
from app.tables.storage.shelf import flock

if TYPE_CHECKING:
    from torch import Tensor, nn


def exported_once(place: Path, module: str, *arguments: str | Path) -> Path:
    """The folder that `python -m MODULE ARGUMENTS OUT` fills. That process takes torch's memory with it."""
    if place.is_dir():
        return place
    place.parent.mkdir(parents=True, exist_ok=True)
    with flock(place.parent), TemporaryDirectory(dir=place.parent) as scratch:
        if not place.is_dir():  # else another worker held the lock first
            draft = Path(scratch) / place.name
            draft.mkdir()
            command = [sys.executable, "-P", "-m", module, *arguments, draft]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            if done.returncode:
                cause = done.stderr.strip().rpartition("\n")[2] or f"It ended with code {done.returncode}."
                raise ModelError(f"Cannot prepare {place}. {cause}")
            draft.rename(place)
    return place


@contextmanager
def failing_in_one_line() -> Iterator[None]:
    """For the exporting process, whose last line `exported_once` gives as the cause."""
    try:
        yield
    except TsqaError as error:
        sys.exit(" ".join(str(error).split()))


def write_onnx(
    module: "nn.Module",
    path: Path,
    samples: dict[str, "Tensor"],
    varying_axes: dict[str, dict[int, str]],
    outputs: list[str] | None = None,
) -> None:
    """`samples` are in the order of the module's parameters."""
    import torch  # only the exporting process may load it

    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(samples.values()),
            path,
            input_names=list(samples),
            output_names=outputs,
            dynamic_axes=varying_axes,
            dynamo=False,
        )
