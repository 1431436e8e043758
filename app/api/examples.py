"""The examples shown at /docs. They fit the demo, and a test holds them to it."""

from typing import Any

QUESTION = "Who was the President of the United States before Barack Obama?"
ASK = {"question": QUESTION}
BATCH = {"questions": [ASK]}
_OFFICE = "President of the United States"
_ROWS = {"op": "all_rows", "table": "position held"}
_HOLDERS: dict[str, Any] = {
    "op": "where",
    "rows": _ROWS,
    "column": "object",
    "names": [_OFFICE],
}
QUERY = {"program": {"op": "count", "of": {"op": "values_of", "rows": _HOLDERS, "field": "subject"}}}

NEW_FACTS = {
    "facts": [
        {"subject": "Ada Quill", "relation": "position held", "object": "Mayor of Eastwick", "start": "2021"}
    ]
}
ALIAS = {"name": "Barack Obama", "alias": "Renegade"}
CORRECTION = {"end": "2009-01-20"}


def _term(id_: str, source_row: int, holder: str, start: str, end: str) -> dict[str, Any]:
    cells = {"subject": holder, "object": _OFFICE}
    row = {"id": id_, "source_row": source_row, "table": "position held", "cells": cells}
    return row | cells | {"relation": "position held", "start": start, "end": end, "ongoing": False}


FACT = _term("f4c6125e560f3b07b", 44, "George W. Bush", "2001-01-20", "2009-01-20")
STORED_FACT = FACT | {"subject_id": "George W. Bush", "object_id": _OFFICE}
_OBAMA = _term("f96c65af0167f45fe", 45, "Barack Obama", "2009-01-20", "2017-01-20")

ENTITY = {
    "id": "Barack Obama",
    "label": "Barack Obama",
    "description": "position held: President of the United States (2009–2017)",
}
_PRESIDENT = {
    "id": _OFFICE,
    "label": _OFFICE,
    "description": "Donald Trump, position held (2025)",
}
_OBAMAS = {"op": "where", "rows": _ROWS, "column": "subject", "names": ["Barack Obama"]}
_TENURES: dict[str, Any] = {"op": "tenures", "columns": ["object", "subject"]}
_BEFORE = {
    "op": "neighbour",
    "rows": _TENURES | {"rows": _HOLDERS},
    "when": "before",
    "anchor": _TENURES | {"rows": _HOLDERS | {"rows": _OBAMAS}},
}
_EVIDENCE = [FACT | {"role": "answer"}, _OBAMA | {"role": "anchor"}]
REPLY: dict[str, Any] = {
    "status": "answered",
    "answer_type": "entity",
    "total": 1,
    "confidence": 0.99,
    "program": {"op": "values_of", "rows": _BEFORE, "field": "subject"},
    "reading": "Who held the position President of the United States just before Barack Obama "
    "(2009-01-20 to 2017-01-20)",
    "answers": [{"value": "George W. Bush", "id": "George W. Bush", "score": 0.99, "evidence": _EVIDENCE}],
}
EXPLANATION = REPLY | {
    "mentions": [
        {
            "text": "President of the United States",
            "start": 12,
            "end": 42,
            "role": "is",
            "entity": _PRESIDENT,
            "entities": 1,
            "alternatives": [],
        },
        {
            "text": "Barack Obama",
            "start": 50,
            "end": 62,
            "role": "anchor",
            "entity": ENTITY,
            "entities": 1,
            "alternatives": [],
        },
    ],
    "masked": "Who was the [name] before [name]?",
    "subgraph": {"hops": 1, "entities": 47, "facts": 48, "cached": True, "timeline": _EVIDENCE},
    "estimated_time": {"start": "2009-01-20", "end": "2017-01-20", "source": "facts", "timestamps": []},
    "candidates": {"entities": [], "timestamps": []},
    "timings_ms": {
        "link_and_mask": 0.1,
        "neighbourhood": 0.1,
        "encode": 0.8,
        "read_facts": 0.2,
        "reply": 0.1,
    },
}
