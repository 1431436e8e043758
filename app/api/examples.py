"""The examples shown at /docs. They fit the demo, and a test holds them to it."""

from typing import Any

from app.api.fact_models import FACT

QUESTION = "Who was the President of the United States before Barack Obama?"
ASK = {"question": QUESTION}
BATCH = {"questions": [ASK]}
_ROWS = {"op": "all_rows", "table": "position held"}
_HOLDERS: dict[str, Any] = {
    "op": "where",
    "rows": _ROWS,
    "column": "object",
    "names": ["President of the United States"],
}
QUERY = {"program": {"op": "count", "of": {"op": "values_of", "rows": _HOLDERS, "field": "subject"}}}

_OFFICE = {"relation": "position held", "object": "President of the United States"}
_OBAMA: dict[str, Any] = {"id": "f96c65af0167f45fe", "source_row": 45, "subject": "Barack Obama", **_OFFICE}
_OBAMA |= {"start": "2009-01-20", "end": "2017-01-20", "ongoing": False, "table": "position held"}
_OBAMA |= {"cells": {"subject": "Barack Obama", "object": _OFFICE["object"]}}

ENTITY = {
    "id": "Barack Obama",
    "label": "Barack Obama",
    "description": "position held: President of the United States (2009–2017)",
}
_PRESIDENT = {
    "id": _OFFICE["object"],
    "label": _OFFICE["object"],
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
