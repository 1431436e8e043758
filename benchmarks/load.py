"""Load through wrk."""

import json
import random
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from training.questions import read_questions


class Load(NamedTuple):
    sent: int
    per_second: float
    median_ms: float  # these two are right for one client only
    p99_ms: float


def distinct_questions(files: Iterable[Path]) -> list[str]:
    """Each text once, in a fixed random order."""
    texts = sorted({question.text for file in files for question in read_questions(file)})
    random.Random(0).shuffle(texts)
    return texts


def ask_bodies(questions: Iterable[str]) -> list[str]:
    return [json.dumps({"question": question}) for question in questions]


def load(
    url: str, lines: Sequence[str], clients: int, seconds: int, method: str = "POST", repeat: bool = False
) -> Load:
    """Sends `lines` in order until they or the time run out. Any reply but a 200 spoils the run."""
    script = Path(__file__).with_suffix(".lua")
    with NamedTemporaryFile("w") as file:
        file.write("\n".join(lines))
        file.flush()
        command = ["wrk", "-t1", f"-c{clients}", f"-d{seconds}s", "--timeout=60s", f"-s{script}", url]
        arguments = ["--", file.name, method, "repeat" if repeat else "once"]
        output = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True).stdout
    run = json.loads(output.splitlines()[-1])
    if run["bad"] or not run["good"]:
        raise RuntimeError(f"{url} gave {run['good']} good replies and {run['bad']} bad ones.")
    return Load(run["sent"], 1000 * run["good"] / run["ms"], run["median_ms"], run["p99_ms"])
