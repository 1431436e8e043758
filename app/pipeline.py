"""From questions to replies, in the paper's stages: link, mask, encode, cut out, estimate the time, score."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from app.answering import browsing, replies
from app.answering.explanation import explanation
from app.answering.grounding.choice import choose
from app.answering.grounding.costs import Costs
from app.answering.grounding.outlines import phrases_of
from app.answering.grounding.scene import Scene
from app.answering.guessing import guessed_reply, masked_question, needs_a_guess
from app.answering.parsing import Parse, Parser
from app.answering.query import Query
from app.answering.relations import RelationMatcher
from app.answering.replies import Reply
from app.errors import NotUnderstood
from app.tables.storage.cache import NeighbourhoodCache
from app.tables.storage.directory import ModelDirectory
from app.embeddings.graph import Graph
from app.tables.neighbourhood import Neighbourhood
from app.language.learned import LearnedNames
from app.language.linking import Linker
from app.language.masking import Masker, Word
from app.language.names import NameIndex
from app.language.variants import Variants
from app.model.reader_files import ReaderCard
from app.model.reader_output import Runtime
from app.model.reader_runtime import choose_device, open_runtime
from app.settings import SHIPPED, Settings

if TYPE_CHECKING:
    from app.embeddings.estimation import Estimator

SHIPPED_READER = SHIPPED / "reader"
_MOST_FETCHED = 16  # entities for each mention; any others are read from the index on demand


@dataclass
class Stopwatch:
    milliseconds: dict[str, float] = field(default_factory=dict)
    _last: float = field(default_factory=perf_counter)

    def lap(self, stage: str) -> None:
        self._last, started = perf_counter(), self._last
        self.milliseconds[stage] = round(1000 * (self._last - started), 3)


class Pipeline:
    """One graph, ready for questions. Use it from one thread at a time."""

    def __init__(
        self, graph: Graph, settings: Settings, reader: Path = SHIPPED_READER, embeddings: Path | None = None
    ) -> None:
        self.graph, self._settings, self._embeddings = graph, settings, embeddings
        self.device = choose_device(settings.device)
        self.costs = Costs.read(reader)
        runtime, learned = open_runtime(reader, self.device, settings), LearnedNames.read(reader)
        aliases = [(e, text) for id, text in learned.aliases if (e := graph.entity_number(id)) is not None]
        self.linker = Linker(
            NameIndex(graph, aliases), Variants(learned.rewordings), runtime.pieces.is_word, settings.cache
        )
        self.ordinary_words = set(ReaderCard.read(reader).ordinary_words.split())
        self._take_up_relations(runtime)
        self._neighbourhoods = NeighbourhoodCache(settings)
        if self.device != "cpu":  # on the CPU, torch waits for the first question that needs it
            _ = self.estimator

    @classmethod
    def open(cls, path: Path, settings: Settings) -> "Pipeline":
        directory = ModelDirectory(path)
        graph = directory.graph()
        return cls(graph, settings, directory.part("reader") or SHIPPED_READER, directory.part("embeddings"))

    def use(self, graph: Graph) -> None:
        """Takes up the same graph with more edits."""
        self.graph = graph
        self.linker.take_up(graph)
        if graph.relations != self.parser.matcher.relations:
            self._take_up_relations(self.parser.runtime)
        if estimator := vars(self).get("estimator"):
            estimator.use(graph)

    def _take_up_relations(self, runtime: Runtime) -> None:
        matcher = RelationMatcher(self.graph, runtime)
        self.parser = Parser(runtime, matcher, self._settings.cache)
        self._masker = Masker(
            self.linker.names, self.ordinary_words | matcher.vocabulary, self.linker.is_word
        )

    @cached_property
    def estimator(self) -> "Estimator | None":
        if self._embeddings is None:
            return None
        from app.embeddings.estimation import Estimator

        return Estimator(self._embeddings, self.graph, self.device, self._settings.cache)

    def answer(self, queries: Sequence[Query]) -> list[Reply]:
        """The questions share one pass through the encoder."""
        clock = Stopwatch()
        masked = [self._masked_or_refused(query) for query in queries]
        clock.lap("link_and_mask")
        readable = [words for words in masked if not isinstance(words, NotUnderstood)]
        parses = iter(self.parser.parse([tuple(word.text for word in words) for words in readable]))
        clock.lap("encode")
        return [
            replies.unreadable(words, query)
            if isinstance(words, NotUnderstood)
            else self._reply(query, words, next(parses), Stopwatch(dict(clock.milliseconds)))
            for query, words in zip(queries, masked, strict=True)
        ]

    def _reply(self, query: Query, words: list[Word], parse: Parse, clock: Stopwatch) -> Reply:
        scene = self.scene(query, words, parse)
        clock.lap("neighbourhood")
        choice = choose(scene)
        clock.lap("read_facts")
        is_guess, estimate, reply = needs_a_guess(query, choice), None, None
        if (is_guess or query.explain) and self.estimator:
            (estimate,) = self.estimator.score([masked_question(scene, choice)])
            clock.lap("embeddings")
        if is_guess:
            reply = guessed_reply(query, scene, choice, estimate, self.estimator)
        reply = reply or replies.reply_to(scene, choice, query.limit)
        clock.lap("reply")
        if query.explain:
            reply |= explanation(scene, choice, reply, estimate) | {"timings_ms": clock.milliseconds}
        return reply

    def mask(self, query: Query) -> list[Word]:
        fixed = []
        for mention in query.entities:
            if (entity := self.graph.entity_number(mention.id)) is None:
                raise NotUnderstood(f'No entity has the id "{mention.id}".')
            fixed.append((mention.text, entity))
        return self._masker.mask(query.question, query.as_of, fixed)

    def _masked_or_refused(self, query: Query) -> list[Word] | NotUnderstood:
        try:
            return self.mask(query)
        except NotUnderstood as refusal:
            return refusal

    def scene(self, query: Query, words: list[Word], parse: Parse) -> Scene:
        """The question with the neighbourhood of its likeliest mentions."""
        given = {e for mention in query.entities if (e := self.graph.entity_number(mention.id)) is not None}
        wanted = frozenset(given.difference(word.fixed for word in words))
        scene = Scene(
            query.question,
            words,
            parse,
            Neighbourhood(self.graph),
            self.linker,
            self.ordinary_words,
            self.costs,
            query.as_of,
            wanted,
        )
        phrases = (phrase for same in phrases_of(scene, parse.frames[0]).values() for phrase in same)
        groups = (group for phrase in phrases for group in scene.groups(phrase)[:1])
        entities = [entity for group in groups for entity in group.entities[:_MOST_FETCHED]]
        scene.neighbourhood = self._neighbourhoods.around(self.graph, entities, 1)
        return scene

    def complete(self, text: str, limit: int) -> list[dict[str, str]]:
        return [
            browsing.described(self.graph, entity)
            for entity in browsing.completions(self.linker, text, limit)
        ]

    def examples(self) -> list[str]:
        return browsing.example_questions(self.graph, self.answer)
