"""The public data sets that the shipped parser learns from, as lessons."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from app.answering.query import second_in
from app.errors import InputError
from app.tables.building import Options, facts_from_grids, read_facts
from app.tables.facts import LINKS_PER_TABLE, Facts
from app.tables.time import Period
from training.evaluation import query_of
from training.lessons import Lesson
from training.questions import LabelledQuestion, read_questions

_AS_OF = Period.of(2026).last  # later than any row
# TimeQA marks one answer of several, which "the last" would often give by luck.
_PLAIN = {"ask": "value", "pick": "none", "tense": "ever", "state": "none", "deadline": "none"}


def share_of(name: str, shares: int) -> int:
    return zlib.crc32(name.encode()) % shares


def wikitables(folder: Path, split: str) -> Iterator[tuple[str, list[list[str]], str, list[dict[str, str]]]]:
    """Each table of a split: its path, its cells, its page's title and its questions."""
    questions = defaultdict(list)
    for row in _rows(folder / f"data/random-split-1-{split}.tsv"):
        questions[row["context"]].append(row)
    for row in _rows(folder / "data/pristine-seen-tables.tsv"):
        if row["context"] in questions:
            questions[row["context"]].append(row)
    titles = {row["contextId"]: row["title"] for row in _rows(folder / "misc/table-metadata.tsv")}
    for path, asked in sorted(questions.items()):
        with (folder / path).open(encoding="utf-8", newline="") as file:
            yield (
                path,
                list(csv.reader(file, escapechar="\\", doublequote=False)),
                titles.get(path, "table"),
                asked,
            )


def wikitable_lessons(folder: Path, split: str, part: int = 0, parts: int = 1) -> Iterator[Lesson]:
    for number, (path, cells, title, questions) in enumerate(wikitables(folder, split)):
        if number % parts == part:
            with suppress(InputError):
                facts = facts_from_grids({title: cells}, about=title)
                for row in questions:
                    answers = [_unescaped(answer) for answer in row["targetValue"].split("|")]
                    yield Lesson(_unescaped(row["utterance"]), facts, _AS_OF, answers=answers, source=path)


def is_held_out(lesson: Lesson) -> bool:
    """These tables of the training split calibrate the confidence."""
    return share_of(lesson.source, 25) == 0


def set_files(folder: Path) -> Iterator[tuple[list[Path], Path | None, Path]]:
    """Of each folder below that has a `questions.jsonl`: its tables, any `aliases.csv`, and that file."""
    for questions in sorted(folder.rglob("questions.jsonl")):
        aliases, files = questions.with_name("aliases.csv"), sorted(questions.parent.iterdir())
        tables = [file for file in files if file not in (questions, aliases) and file.stem != "SOURCE"]
        yield tables, aliases if aliases.exists() else None, questions


def table_sets(folder: Path) -> Iterator[tuple[Path, Facts, list[LabelledQuestion]]]:
    for tables, aliases, questions in set_files(folder):
        yield questions.parent, read_facts(tables, Options(aliases=aliases))[0], read_questions(questions)


def lessons_of(questions: Iterable[LabelledQuestion], facts: Facts) -> list[Lesson]:
    return [
        Lesson(q.text, facts, second_in(facts.zone, query_of(q).as_of), answers=q.answers) for q in questions
    ]


def timeqa_lessons(folder: Path) -> Iterator[Lesson]:
    facts, _ = read_facts([folder / "facts.csv"])
    for question in read_questions(folder / "questions.jsonl"):
        if question.answers and not is_kept_out(question, facts):
            yield Lesson(question.text, facts, _AS_OF, None, question.answers, _PLAIN, source=question.text)


def is_kept_out(question: LabelledQuestion, facts: Facts) -> bool:
    """A fifth of TimeQA's subjects are never trained on. A question's is that of a fact with its answer."""
    subjects = [
        facts.labels[facts.tables[link // LINKS_PER_TABLE].columns[0].cells[row]]
        for answer in question.answers
        for entity in facts.entities_called(answer)
        for link, row in facts.edges(entity).T.tolist()
    ]
    words = set(question.text.lower().split())
    subject = max(
        sorted(subjects), key=lambda name: len(words & set(name.lower().split())), default=question.text
    )
    return share_of(subject, 5) == 0


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _unescaped(text: str) -> str:
    return text.replace("\\n", "\n").replace("\\p", "|").replace("\\\\", "\\")
