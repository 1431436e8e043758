"""What each doubtful step in grounding costs, in nats. `training.calibration` sets the values from data."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from app.errors import ModelError

FILE = "costs.json"


@dataclass(frozen=True)
class Costs:
    # When to refuse.
    frame_reach: float = 3.0  # how far behind the reader's likeliest frame another may be
    unsupported_reach: float = 1.0  # the same, where the likeliest is that there is no reading
    most_doubt: float = 6.0  # the costs of a reading, apart from those of short names and missing facts

    # The facts' part. Together they stay small, so that a doubtful reading with facts cannot beat a
    # confident one without.
    wrong_kind: float = 3.0  # an entity never stands on that side of the relation
    no_facts: float = 1.5  # the names share no fact at any time
    not_found: float = 1.0  # they do, but none fits the time

    # Relations.
    match_bias: float = 2.0  # added to the reader's logit
    title_bias: float = 0.0  # in its place, where a title has to be a word for the relation
    known_title: float = 4.0  # that title is also a name in the graph
    unsaid: float = 2.0  # a frame takes the relation to be unsaid, though the likeliest does not
    shared_words: float = 5.0  # added for sharing all the words of the name
    mismatch_limit: float = 3.0  # past this, the graph lacks the relation
    rank: float = 0.5  # for each nat behind the best-matching relation
    other_than_named: float = 3.0  # the question spells out another relation's name
    hint: float = 0.1  # the same, where the question does not say the relation
    misfit: float = 0.7  # for each nat by which the answers would be of the wrong sort
    direction: float = 0.5  # the weight of the wording's direction, where the facts show it too

    # Mentions.
    recast: float = 1.5  # a mention plays another part than the reader gave it
    dropped_name: float = 3.0  # or no part at all; twice over, unless it is an ordinary word
    spare_word: float = 1.5  # "the Tate museum" for "Tate"
    other_anchor: float = 1.0  # the anchor is not of the main relation
    standing: float = 0.5  # the weight of an inferred office's crowd and rank

    @classmethod
    def read(cls, folder: Path) -> "Costs":
        try:
            return cls(**json.loads((folder / FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(f"The reader in {folder} is missing or damaged: {error}") from error

    def write(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(asdict(self), indent=1) + "\n")
