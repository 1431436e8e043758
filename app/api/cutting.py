"""Keeps a reply within a number of bytes, however wide its rows and however many its questions."""

from collections.abc import Iterable
from itertools import accumulate, takewhile

import orjson

from app.api.json_route import encode

MOST_BYTES = 32_000_000  # in one reply, or in those of a batch together
LEAST_BYTES = 16_000  # are left to each question of a batch, whatever the earlier ones took
_NOTE_BYTES = 200


def cut(content: bytes, room: int) -> bytes:
    """Evidence goes first and then answers, each from the end."""
    room = max(room, LEAST_BYTES)
    if len(content) <= room:
        return content
    reply = orjson.loads(content)
    if not (answers := reply["answers"]):
        return content
    room -= len(encode(reply | {"answers": []})) + _NOTE_BYTES
    bare = [answer | {"evidence": []} for answer in answers]
    bare = bare[: max(_count_within(bare, room), 1)]
    whole = _count_within((answer["evidence"] for answer in answers[: len(bare)]), room - len(encode(bare)))
    note = (
        f"The reply was cut for size to {len(bare):,} answers, and the evidence of the first {whole:,}. "
        "Ask for less at a time."
    )
    message = f"{reply.get('message', '')} {note}".lstrip()
    return encode(reply | {"answers": answers[:whole] + bare[whole:], "message": message})


def _count_within(items: Iterable[object], room: int) -> int:
    sizes = accumulate(len(encode(item)) + 1 for item in items)
    return len(list(takewhile(lambda size: size <= room, sizes)))
