"""Questions and answers as the paper's model takes them: masked, and with entities by number."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tqdm import tqdm

from app.answering.grounding.choice import choose
from app.answering.guessing import masked_question
from app.pipeline import Pipeline
from app.errors import NotUnderstood
from app.embeddings.graph import Graph
from app.tables.spelling import read_date
from app.tables.time import Period
from training.embeddings import Example
from training.evaluation import query_of
from training.questions import LabelledQuestion


def linked_examples(pipeline: Pipeline, questions: Sequence[LabelledQuestion]) -> list[Example]:
    """The linker finds the entities, unless a question gives them. An unreadable question is left out."""
    examples: list[Example] = []
    for question in tqdm(questions, "linking", mininterval=5):
        with suppress(NotUnderstood):
            words = pipeline.mask(query := query_of(question, entities_given=True))
            (parse,) = pipeline.parser.parse([tuple(word.text for word in words)])
            scene = pipeline.scene(query, words, parse)
            examples.append((masked_question(scene, choose(scene)), list(_answers(question, pipeline.graph))))
    return examples


def _answers(question: LabelledQuestion, graph: Graph) -> Iterator[int | Period]:
    for answer in question.answers:
        if question.answer_type != "time" and (entities := graph.entities_called(answer)):
            yield from entities
        elif question.answer_type in ("time", ""):
            with suppress(ValueError):
                yield read_date(answer, None)
