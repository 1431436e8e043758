import gzip
import json
import pickle

import pytest

from app.errors import InputError
from training.questions import LabelledQuestion, read_questions


def read(tmp_path, name, data):
    (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return read_questions(tmp_path / name)


def test_annotated_lines_give_entities_in_order_of_mention(tmp_path):
    row = {"question": "Who was Mayor with Ada in 2001?", "answers": ["Q3"], "type": "time_join"}
    row |= {"template": "Who was {tail} with {head} in {time}?"}
    row |= {"annotation": {"head": "Q1", "tail": "Q2", "time": "2001"}}
    (question,) = read(tmp_path, "q.jsonl.gz", json.dumps(row).encode() + b"\n\n")
    assert (question.entity_ids, question.year, question.type) == (["Q2", "Q1"], 2001, "time_join")


def test_the_multitq_layout_is_read(tmp_path):
    rows = [{"quid": 1, "question": "When?", "answers": ["2010-03"], "answer_type": "time", "qtype": "equal"}]
    expected = LabelledQuestion(text="When?", answers=["2010-03"], answer_type="time", type="equal")
    assert read(tmp_path, "q.json", json.dumps(rows).encode()) == [expected]


def test_an_official_pickle_is_read_with_its_unannotated_entity(tmp_path):
    row = {
        "question": "When Q1 was {tail2}",
        "paraphrases": ["When Ada was {tail2}"],
        "answers": {2010, 2009},
    }
    row |= {"template": "When {head} was {tail2}", "annotation": {"head": "Q1"}, "entities": {"Q1", "Q9"}}
    (question,) = read(tmp_path, "q.pickle", pickle.dumps([row], protocol=3))
    assert (question.text, question.answers) == ("When Ada was {tail2}", ["2009", "2010"])
    assert question.entity_ids == ["Q1", "Q9"]


def test_a_pickle_cannot_run_code(tmp_path):
    class Call:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    with pytest.raises(InputError, match="only plain data"):
        read(tmp_path, "q.pickle", pickle.dumps([Call()]))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("q.txt", b"", "must be in a .jsonl"),
        ("q.jsonl", b"", "holds no list of questions"),
        ("q.jsonl", b'{"question": "Who?", "answers": []}\n{oops', "line 2 is not JSON"),
        ("q.json", b'[{"question": "Who?"}]', "question 1: answers: Field required"),
        ("q.pickle", b"\x80\x03]", "Cannot read questions"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, data)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.json"):
        read_questions(tmp_path / "absent.json")
