"""What the reader predicts. Each relation joins a holder, who has or does, to a target."""

from enum import IntEnum
from itertools import accumulate

# One choice of each kind describes a question. The first value is the default.
CHOICES = {
    "ask": ("entity", "start", "end", "span", "count", "times", "duration", "yes_no", "unsupported"),
    "side": ("holder", "target"),
    "when": (
        *("ever", "now", "during", "before", "after", "since", "until"),
        *("same_day", "same_month", "same_year"),
    ),
    "edge": ("whole", "start", "end"),
    "anchor_edge": ("whole", "start", "end"),
    "occasion": ("each", "first", "last", "span"),
    "pick": ("unsaid", "all", "first", "last", "longest", "shortest", "most"),
    "unit": ("none", "year", "month", "day"),
    "compare": ("tenures", "steps", "steps_with_anchor"),
    "mutual": ("no", "yes"),  # as with "married" or "met", either end may be the holder
    # Whether any words, other than a title, say which relation is meant.
    "said": ("no", "yes"),
    "anchor_said": ("no", "yes"),
}
_ENDS = list(accumulate(map(len, CHOICES.values())))
CHOICE_COUNT = _ENDS[-1]
CHOICE_SLICES = {name: slice(end - len(CHOICES[name]), end) for name, end in zip(CHOICES, _ENDS, strict=True)}


class Role(IntEnum):
    """The part that a word plays. A title ("mayor") may name the target, or the relation, or both."""

    NONE = 0
    HOLDER = 1
    TARGET = 2
    TITLE = 3
    ANCHOR_HOLDER = 4
    ANCHOR_TARGET = 5
    ANCHOR_TITLE = 6
    FILTER = 7
    AMONG = 8
    NTH = 9


# The reader gives each text three vectors: the relation that it asks about, its anchor's relation, and
# what it means as the name of a relation. The last DIRECTION numbers of each say which way round.
MAIN, ANCHOR, AS_NAME = range(3)
DIRECTION = 16
MATCH_SCALE, MATCH_THRESHOLD = 20.0, 0.5  # a match's logit is scale * (cosine - threshold)

# It also gives three distributions over these sorts: of the question's holder, of its target, and of the
# text as an entity's name. They keep "who painted it" from being answered with a museum.
SORTS = ("person", "body", "place", "title", "thing")
