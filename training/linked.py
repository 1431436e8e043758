"""Questions and answers as the paper's model takes them: masked, and with entities by number."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tqdm import tqdm

from app.answering.guessing import masked_question
from app.answering.verdict import Verdict
from app.pipeline import Pipeline
from app.tables.facts import Facts
from app.tables.spelling import read_date
from app.tables.time import Period
from training.embeddings import Example
from training.evaluation import query_of
from training.questions import LabelledQuestion


def linked_examples(pipeline: Pipeline, questions: Sequence[LabelledQuestion]) -> list[Example]:
    """The linker finds the entities, unless a question gives them. An unreadable question is left out."""
    examples: list[Example] = []
    for question in tqdm(questions, "linking", mininterval=5):
        (verdict,) = pipeline.read([query_of(question, entities_given=True)])
        if isinstance(verdict, Verdict):
            examples.append((masked_question(verdict), list(_answers(question, pipeline.facts))))
    return examples


def _answers(question: LabelledQuestion, facts: Facts) -> Iterator[int | Period]:
    for answer in question.answers:
        if question.answer_type != "time" and (entities := facts.entities_called(answer)):
            yield from entities
        elif question.answer_type in ("time", ""):
            with suppress(ValueError):
                yield read_date(answer)
