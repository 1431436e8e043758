"""The questions that are drafted for `GET /examples` read as English."""

import pytest

from app.answering.drafting import drafts
from app.parsing.files import SHIPPED_PARSER
from app.parsing.parser import read_lexicon
from app.tables.building import read_facts

TRIPLES = "subject,relation,object,start,end\n"


@pytest.mark.parametrize(
    ("table", "questions"),
    [
        (TRIPLES + "Vietnam War,event type,war,1955,1975\n", ["How many entries are there in 1955?"]),
        (
            TRIPLES + "Steve Jobs,CEO of,Apple,1997,2011\n",
            [
                "When was Steve Jobs CEO of Apple?",
                "Who was CEO of Apple before Steve Jobs?",
                "Who was CEO of Apple in 1997?",
            ],
        ),
        (
            "Tenant,Folder no,Site,Rent (£)\nAda Quill,F1,Orchard,45\nBo Li,F2,Meadow,60\n",
            [
                "Which site is listed for Ada Quill?",
                "Which tenant has the highest rent?",
                "What is the average rent?",
            ],
        ),
    ],
    ids=["no verb", "an office", "a header that is a code"],
)
def test_a_label_is_used_only_where_it_reads_as_english(tmp_path, table, questions):
    (tmp_path / "table.csv").write_text(table)
    facts, _ = read_facts(tmp_path / "table.csv")
    assert list(drafts(facts, 0, read_lexicon(SHIPPED_PARSER)))[:3] == questions
