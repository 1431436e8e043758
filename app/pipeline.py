"""From questions to replies, in the paper's stages: link, cut out, encode, estimate the time, score."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from time import perf_counter

from app.algebra import Program, Run
from app.answering import browsing, replies
from app.answering.explanation import explanation
from app.answering.guessing import guessed_reply, masked_question, needs_a_guess
from app.answering.query import Moment, Query, second_in
from app.answering.replies import Reply
from app.answering.verdict import Verdict, verdict_on
from app.device import choose_device
from app.embeddings.estimation import Estimator
from app.errors import NotUnderstood, Unanswerable
from app.language.mentions import Question
from app.parsing.files import SHIPPED_PARSER, Card
from app.parsing.parser import Vocabulary, score_parts
from app.parsing.runtime import open_runtime
from app.parsing.scene import Scene
from app.parsing.scores import Scores
from app.settings import Settings
from app.tables.facts import Facts
from app.tables.neighbourhood import Neighbourhood
from app.tables.storage.cache import NeighbourhoodCache
from app.tables.storage.directory import ModelDirectory

_MOST_FETCHED = 8  # entities for each mention; any others are read from the index on demand


@dataclass
class Stopwatch:
    milliseconds: dict[str, float] = field(default_factory=dict)
    _last: float = field(default_factory=perf_counter)

    def lap(self, stage: str) -> None:
        self._last, started = perf_counter(), self._last
        self.milliseconds[stage] = round(1000 * (self._last - started), 3)


class Pipeline:
    """One model, ready for questions. Use it from one thread at a time."""

    def __init__(
        self,
        facts: Facts,
        settings: Settings,
        parser: Path = SHIPPED_PARSER,
        embeddings: Path | None = None,
        names: Path | None = None,
    ) -> None:
        self.facts, self._settings, self._embeddings = facts, settings, embeddings
        self.device, self.card = choose_device(settings.device), Card.read(parser)
        self._runtime = open_runtime(parser, self.device, settings)
        self.vocabulary = Vocabulary.open(facts, parser, names)
        self._neighbourhoods = NeighbourhoodCache(settings)

    @classmethod
    def open(cls, path: Path, settings: Settings) -> "Pipeline":
        directory = ModelDirectory(path)
        facts, parser = directory.facts(), directory.part("parser")
        # A format 1 reader cannot run, but the names that it learned still hold.
        names = parser or directory.part("reader")
        return cls(facts, settings, parser or SHIPPED_PARSER, directory.part("embeddings"), names)

    def use(self, facts: Facts) -> None:
        """Takes up the same facts with more edits."""
        self.facts = facts
        self.vocabulary.take_up(facts)
        if estimator := vars(self).get("estimator"):
            estimator.use(facts)

    @cached_property
    def estimator(self) -> Estimator | None:
        """Most commands never need it. A server asks for it at start."""
        return Estimator(self._embeddings, self.facts, self._settings) if self._embeddings else None

    def answer(self, queries: Sequence[Query]) -> list[Reply]:
        clock = Stopwatch()
        return [
            replies.unreadable(verdict, query)
            if isinstance(verdict, NotUnderstood)
            else self._reply(query, verdict, Stopwatch(dict(clock.milliseconds)))
            for query, verdict in zip(queries, self.read(queries, clock), strict=True)
        ]

    def read(self, queries: Sequence[Query], clock: Stopwatch | None = None) -> list[Verdict | NotUnderstood]:
        """The questions share one call to the neighbourhood cache, and on a GPU one pass of the network."""
        clock = clock or Stopwatch()
        linked = [self._linked(query) for query in queries]
        questions = [question for question in linked if isinstance(question, Question)]
        clock.lap("link_and_mask")
        around = self._neighbourhoods.around_each(self.facts, [_likeliest_entities(q) for q in questions])
        scenes = [
            Scene(q, self.vocabulary.catalogue, rows) for q, rows in zip(questions, around, strict=True)
        ]
        clock.lap("neighbourhood")
        scored = zip(scenes, score_parts(scenes, self._runtime), strict=True)
        clock.lap("encode")
        verdicts = [q if isinstance(q, NotUnderstood) else self._verdict(*next(scored)) for q in linked]
        clock.lap("read_facts")
        return verdicts

    def _linked(self, query: Query) -> Question | NotUnderstood:
        given = []
        for mention in query.entities:
            if (entity := self.facts.entity_number(mention.id)) is None:
                return NotUnderstood(f'No entity has the id "{mention.id}".')
            given.append((mention.text, entity))
        try:
            return self.vocabulary.finder.read(query.question, second_in(self.facts.zone, query.as_of), given)
        except NotUnderstood as refusal:
            return refusal

    def _verdict(self, scene: Scene, scores: Scores) -> Verdict | NotUnderstood:
        try:
            return verdict_on(scene, scores, self._runtime.weights, self.card)
        except Unanswerable as refusal:
            return NotUnderstood(str(refusal))

    def _reply(self, query: Query, verdict: Verdict, clock: Stopwatch) -> Reply:
        estimate = None
        if (query.mode == "embedding" or query.explain) and self.estimator:
            (estimate,) = self.estimator.score([masked_question(verdict)])
            clock.lap("embeddings")
        with verdict.run:
            guessed = needs_a_guess(verdict, query) and guessed_reply(
                verdict, query, estimate, self.estimator
            )
            reply = guessed or replies.reply_to(verdict, query)
            clock.lap("reply")
            if query.explain:
                reply |= explanation(verdict, reply, estimate) | {"timings_ms": clock.milliseconds}
            return reply

    def run(self, program: Program, as_of: Moment, limit: int) -> Reply:
        """Raises InputError for a program that does not fit the tables, or that costs too much."""
        with Run(Neighbourhood(self.facts), second_in(self.facts.zone, as_of)) as run:
            return replies.from_facts(program, run, self.facts, 1.0, limit)

    def complete(self, text: str, limit: int) -> list[dict[str, str]]:
        entities = browsing.completions(self.vocabulary.linker, text, limit)
        return [browsing.described(self.facts, entity) for entity in entities]

    def examples(self) -> list[str]:
        return browsing.example_questions(self.facts, self.answer)


def _likeliest_entities(question: Question) -> list[int]:
    names = (mention.candidates[0] for mention in question.mentions if mention.candidates)
    return [entity for name in names for entity in name.entities[:_MOST_FETCHED]]
