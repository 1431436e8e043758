"""Whether a relation is a state or an event."""

import re

from app.graph.graph import Kind

# Only asked when no fact of a relation has an end, which leaves the dates silent.
_HAPPENINGS = re.compile(
    r"\b(born|birth|died|death|won|wins?|winner|award(ed)?|prize|received|nominated|founded|established|signed"
    r"|acquired|bought|sold|merged|released|published|launched|opened|visited|met|beat|defeated|scored|discovered"
    r"|invented|graduated|announced|occurred|happened|wrote|attacked)\b"
)


def infer_kind(label: str, points: int, spans: int, open_ended: int, single_date: bool = False) -> Kind:
    """From how many facts end when they start, end later or are said to go on, and have an empty end."""
    if single_date:
        points, open_ended = points + open_ended, 0
    if points == spans == 0:
        return Kind.EVENT if _HAPPENINGS.search(label.lower().replace("_", " ")) else Kind.STATE
    mostly_points = points >= 2 * spans and (points >= open_ended or _HAPPENINGS.search(label.lower()))
    return Kind.EVENT if mostly_points else Kind.STATE
