"""The paper's contrastive questions: a temporal word swapped for its antonym."""

import re

# In each pair, the first word points to the earlier time.
ANTONYMS = [
    ("first", "last"),
    ("before", "after"),
    ("before", "during"),
    ("during", "after"),
    ("before", "when"),
    ("when", "after"),
]


def contrasts(text: str, asks_time: bool) -> list[tuple[str, bool]]:
    """Each contrastive question, and whether it is about an earlier time than `text`."""
    found = []
    for earlier, later in ANTONYMS:
        for word, antonym in (earlier, later), (later, earlier):
            swapped, count = re.subn(rf"\b{word}\b", antonym, text, count=1, flags=re.IGNORECASE)
            if count and not (word == "when" and asks_time):  # there it is the question word
                found.append((swapped, antonym == earlier))
    return found
