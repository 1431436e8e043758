"""Whether a relation is a state or an event."""

import re

from app.tables.table import Kind

# Only decides where most of a relation's ends are empty, so that the dates cannot.
_HAPPENINGS = re.compile(
    r"\b(born|birth|died|death|won|wins?|winner|award(ed)?|prize|received|nominated|founded|established|signed"
    r"|acquired|bought|sold|merged|released|published|launched|opened|visited|met|beat|defeated|scored|discovered"
    r"|invented|graduated|announced|occurred|happened|wrote|attacked)\b"
)


def infer_kind(label: str, points: int, spans: int, open_ended: int) -> Kind:
    """From how many facts end when they start, end later or are said to go on, and have an empty end."""
    sounds_like_event = _HAPPENINGS.search(label.lower().replace("_", " "))
    mostly_points = points >= 2 * spans and (points >= max(open_ended, 1) or sounds_like_event)
    return Kind.EVENT if mostly_points else Kind.STATE
