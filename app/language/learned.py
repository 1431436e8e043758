"""Other ways to name the entities, as `train --questions` learned them from answers."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from app.errors import ModelError
from app.language.variants import Rewording

FILE = "names.json"


@dataclass
class LearnedNames:
    aliases: list[tuple[str, str]] = field(default_factory=list)  # entity id, text
    rewordings: list[Rewording] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "LearnedNames":
        if not (folder / FILE).exists():
            return cls()
        try:
            saved = json.loads((folder / FILE).read_bytes())
            rewordings = [Rewording(tuple(said), tuple(meant)) for said, meant, *_ in saved["rewordings"]]
            return cls([(id, text) for id, text in saved["aliases"]], rewordings)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelError(f"The learned names in {folder} are damaged: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(vars(self)))
