"""Builds the served directory again, in a child process: no worker holds Polars, waits or dies with it."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from app.api.served import Served
from app.errors import InputError, ModelError, TsqaError
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.manifest import PARTS
from app.tables.storage.refusals import Conflict, Missing

_ERRORS = dict(enumerate([Conflict, Missing, InputError, ModelError], 10))  # by exit status


class Rebuild(BaseModel):
    served: Served
    added: list[Path] = []  # each in the place of any file of its name
    removed: str | None = None
    options: dict[str, Any] = {}  # as `Options` has them. None goes back to guessing

    def run(self) -> None:
        """Has a child `build`, and raises what that raised."""
        # -P keeps an `app` package in the user's folder from being taken for this one.
        command = [sys.executable, "-P", "-m", __name__]
        done = subprocess.run(command, input=self.model_dump_json().encode(), capture_output=True)
        if error := _ERRORS.get(done.returncode):
            raise error(without_folders(done.stdout.decode(), self.served.path))
        if done.returncode < 0:
            raise ModelError("The build was killed, perhaps for lack of memory. Nothing was lost.")
        done.check_returncode()

    def build(self) -> None:
        from app.tables.building import Options, build

        directory = ModelDirectory(self.served.path.absolute())
        with directory.building():
            sources = {source.path: source.path.name for source in directory.origin().sources}
            if self.removed is not None and self.removed not in sources.values():
                raise Missing(f"There is no file {self.removed[:300]!r}.")
            replaced = {self.removed, *(path.name for path in self.added)}
            if pinned := self.served.pinned & replaced:
                raise Conflict(
                    f"`tsqa serve` was started with {min(pinned)}, and reads it at each start. "
                    "Change that file and start again, or upload under another name."
                )
            kept = [path for path, name in sources.items() if name not in replaced]
            if gone := [path.name for path in kept if not path.exists()]:
                raise Conflict(
                    f"The tables were built from {', '.join(gone)}, which the server no longer finds. "
                    "Upload that too, under the same name."
                )
            if kept or self.added:
                given: dict[str, Any] = {
                    name: tuple(value) if isinstance(value, list) else value
                    for name, value in self.options.items()
                    if value is not None
                }
                build([*kept, *self.added], directory.path, Options(**given), reset=self.options)
            elif self.removed and self.served.demo:
                directory.empty()
            else:
                raise Conflict("A model directory needs at least one file. Upload another first.")


def without_folders(text: str, directory: Path) -> str:
    """An upload is known by its name, wherever the directory keeps it."""
    return re.sub(rf"{re.escape(str(directory.absolute() / PARTS))}/[\w-]+/(?:uploads/)?", "", text)


if __name__ == "__main__":
    os.nice(10)  # questions come first
    try:
        Rebuild.model_validate_json(sys.stdin.buffer.read()).build()
    except TsqaError as refusal:
        sys.stdout.buffer.write(str(refusal).encode(errors="replace"))
        sys.exit(next(status for status, error in _ERRORS.items() if isinstance(refusal, error)))
