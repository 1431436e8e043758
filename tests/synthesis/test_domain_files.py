import random
from pathlib import Path

import pytest

from training.lessons import Lesson
from training.synthesis.domain_questions import draw_domain
from training.synthesis.domains import FILES, main, read_domain
from training.synthesis.drawing import typed
from training.synthesis.verbs import WORDINGS

HIRES = """
[tables.hires]
names = ["hires"]
shape = "spells"
subject = "marquee"
start = ["From"]
end = ["To"]

[tables.hires.columns]
marquee = { headers = ["Marquee"], id = "MQ-##" }
client = { headers = ["Client"], pool = "person" }
fee = { headers = ["Fee"], number = [200, 2500], unit = "£" }

[questions]
lines = '''
who had {marquee} after {client:anchor} => ask=value:client relation=next
LINE
'''
"""


def domain_file(folder: Path, line: str) -> Path:
    path = folder / "domains" / "hires.toml"
    path.parent.mkdir()
    path.write_text(HIRES.replace("LINE", line), "utf-8")
    return path


def lessons_of(path: Path, line: int) -> list[Lesson]:
    domain, rng = read_domain(path)[0], random.Random(0)
    drawn = [lesson for _ in range(8) for lesson in typed(draw_domain(domain, 2, rng), rng)]
    return [lesson for lesson in drawn if lesson.source == f"domains/hires.toml:{line}"]


def test_the_shipped_domains_have_no_faults() -> None:
    assert [fault for path in FILES for fault in read_domain(path)[1]] == []


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("who (had {marquee} => ask=value:client", "the brackets do not pair up"),
        ("who had {tent} => ask=value:client", "no field `tent`"),
        ("who had {marquee:>} => ask=value:client", "{marquee:>}: the roles of a name are"),
        ("takings => ask=sum:client", "`ask=sum` needs a number"),
        ("who came after {client:anchor} => ask=value:client", "an anchor's mention and `relation=` go"),
        ("who had it", "a line is `question => label`"),
    ],
)
def test_a_faulty_line_is_named_and_skipped(tmp_path: Path, line: str, fault: str) -> None:
    domain, faults = read_domain(domain_file(tmp_path, line))
    assert len(domain.lines) == len(faults) == 1
    assert faults[0].startswith(f"domains/hires.toml:17: {fault}")


def test_a_broken_file_is_named(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    (tmp_path / "broken.toml").write_text("[tables")
    assert main([tmp_path / "broken.toml"]) == 1
    assert capsys.readouterr().out.startswith("broken.toml: ")


def test_a_label_names_the_built_columns(tmp_path: Path) -> None:
    labels = [lesson.label for lesson in lessons_of(domain_file(tmp_path, ""), 16) if lesson.label]
    assert labels
    for label in labels:
        assert label.choices == {"ask": "value", "relation": "next"}
        assert {slot: name.lower() for slot, name in label.fields.items()} == {
            "answer": "client",
            "when": "@time",
        }
        assert [(said.role, (said.field or "").lower()) for said in label.mentions] == [
            ("is", "marquee"),
            ("anchor", "client"),
        ]


def test_a_graph_is_written_as_triples_and_a_kind_stands_for_all_its_names() -> None:
    (domain, _), rng = read_domain(WORDINGS / "graphs" / "rowing_clubs.toml"), random.Random(0)
    drawn = [lesson for _ in range(6) for lesson in typed(draw_domain(domain, 30, rng), rng) if lesson.label]
    assert {table.relation_id is None for lesson in drawn for table in lesson.facts.tables} == {False}
    kinds = [
        {lesson.facts.labels[entity].split()[-1] for entity in said.entities}
        for lesson in drawn
        for said in lesson.label.mentions
        if lesson.question[said.start : said.end] == "regattas" and len(said.entities) > 1
    ]
    assert kinds and all(kind == {"Regatta"} for kind in kinds)


def test_a_none_line_blames_its_marked_words(tmp_path: Path) -> None:
    drawn = lessons_of(domain_file(tmp_path, "who <took down> {marquee} => none"), 17)
    assert {lesson.label for lesson in drawn} == {None}
    assert {lesson.question[slice(*lesson.unread or (0, 0))] for lesson in drawn} == {"took down"}
