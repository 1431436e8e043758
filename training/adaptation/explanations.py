"""Finds the readings of a question that give its known answers. They stand in for labels."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import log
from typing import NamedTuple

import numpy as np

from app.answering.executor import execute
from app.answering.frames import Frame, likeliest_frames
from app.answering.grounding.drafts import Draft
from app.answering.grounding.scene import Scene
from app.answering.grounding.search import Search
from app.answering.outcome import Outcome
from app.answering.parsing import Parse
from app.answering.reading import Ask, Compare, Edge, Occasion, Pick, Reading
from app.answering.relations import Match
from app.graph.graph import Kind
from app.language.placeholders import DATE, NAME
from training.adaptation.guessing_linker import GuessingLinker
from training.evaluation import comparable

_TEMPERATURE, _FRAME_REACH, _MOST_FRAMES = 2.5, 5.0, 60
_CEILING, _MOST_STEPS, _MOST_DRAFTS = 13.0, 750, 6
_MARGIN = 1.5  # how far past the best explanation the search goes on
_INEXACT = 2.0  # nats for each nat by which the answers miss the known set
_DATES = (Ask.SPAN, Ask.START, Ask.END)


class Explanation(NamedTuple):
    draft: Draft
    choices: dict[str, str]
    offset: float  # the costs that the reader does not predict
    cost: float


class Gold:
    def __init__(self, answers: list[str], scene: Scene) -> None:
        self.answers = answers
        self.entities = {entity for answer in answers for entity in scene.graph.entities_called(answer)}

    def agreement(self, outcome: Outcome) -> float:
        """0 unless the first answer is right; 1 if all are, and no entity is missing."""
        if not outcome.total:
            return 0.0
        if outcome.answer_type == "entity":
            if outcome.entities.item(0) not in self.entities:
                return 0.0
            found = set(outcome.entities.tolist())
            return len(found & self.entities) / len(found | self.entities)
        values = [comparable(a.value, None, outcome.answer_type, self.answers) for a in outcome.answers(5)]
        return sum(value in self.answers for value in values) / len(values) * (values[0] in self.answers)


class OpenParse(Parse):
    """Less sure of itself than the reader, and kept to the relations that the answers have."""

    def __init__(self, parse: Parse, possible: np.ndarray | None) -> None:
        super().__init__(parse.text, parse.output, parse.matcher)
        self._parse, self._possible = parse, possible

    @cached_property
    def frames(self) -> list[Frame]:
        shared = vars(self._parse)  # the same for every question with this masked text
        if "open_frames" not in shared:
            masked = [word in (NAME, DATE) for word in self.text]
            choices, roles = self.output.choices / _TEMPERATURE, self.output.roles / _TEMPERATURE
            shared["open_frames"] = likeliest_frames(
                choices, roles, masked, _FRAME_REACH, _MOST_FRAMES, _SEARCHED
            )
        return shared["open_frames"]

    @cached_property
    def main(self) -> Match:
        match = self._parse.main
        logits = (
            match.logits / 2 if self._possible is None else np.where(self._possible, match.logits / 2, -100)
        )
        return match._replace(logits=logits.astype(np.float32), reversals=match.reversals / _TEMPERATURE)


# The other choices are conventions, which are tried on each draft instead.
_SEARCHED = frozenset({"ask", "side", "when", "pick"})


def explanations(scene: Scene, answers: list[str]) -> list[Explanation]:
    """Best first. Names are guessed at only if the linker's own candidates explain nothing well."""
    gold = Gold(answers, scene)
    possible = None
    if gold.entities and not answers[0][:1].isdigit():
        possible = (
            np.any([scene.has_link(entity) for entity in list(gold.entities)[:20]], axis=0)
            .reshape(-1, 2)
            .any(axis=1)
        )
    costs = replace(
        scene.costs,
        dropped_name=1,
        other_than_named=0,
        mismatch_limit=20,
        rank=0.7,
        hint=0.5,
        match_bias=5,
        title_bias=0,
        shared_words=1,
    )
    scene = replace(scene, parse=OpenParse(scene.parse, possible), costs=costs, breadth=12)
    found = _search(scene, gold, _MOST_STEPS // 3)
    if not found or found[0].cost > 2 + _least_cost(found[0]):
        guessing = replace(scene, linker=GuessingLinker(scene, gold.entities), breadth=14, _groups={})
        found = _search(guessing, gold, _MOST_STEPS) or found
    return found


def _least_cost(explanation: Explanation) -> float:
    return 0.2 * len(explanation.draft.mentions)


def _search(scene: Scene, gold: Gold, most_steps: int) -> list[Explanation]:
    search, found = Search(scene, scene.parse.frames, most_steps), []
    ceiling, tried, varied = _CEILING, set(), 0
    while (result := search.next(ceiling)) is not None:
        cost, draft = result
        if draft.outcome is None or not draft.outcome.has_facts:
            continue
        if (key := (draft.reading, draft.outline.frame.roles)) in tried:
            continue
        tried.add(key)
        if not draft.outcome.found:  # under another convention it may be
            cost -= scene.costs.not_found
        if (varied := varied + 1) > _MOST_DRAFTS and not gold.agreement(draft.outcome):
            continue
        for changes, reading in _conventions(draft.reading, scene):
            outcome = execute(reading, scene.neighbourhood, scene.as_of) if changes else draft.outcome
            if agreement := gold.agreement(outcome):
                total = cost - _INEXACT * log(agreement)
                choices = draft.outline.frame.choices | changes
                found.append(
                    Explanation(draft, choices, total - draft.outline.frame.cost, total + 0.1 * len(changes))
                )
                ceiling = min(ceiling, total + _MARGIN)
    found.sort(key=lambda explanation: explanation.cost)
    return [explanation for explanation in found if explanation.cost <= found[0].cost + 3 * _MARGIN][:64]


def _conventions(reading: Reading, scene: Scene) -> Iterator[tuple[dict[str, str], Reading]]:
    """The reading under each set of conventions that could matter, with the choices that differ."""
    relation = scene.graph.relations[reading.main.relation]
    is_state, picks = relation.kind is Kind.STATE, reading.pick in (Pick.FIRST, Pick.LAST)
    options: dict[str, list] = {}
    if reading.ask in _DATES:
        options["ask"] = list(_DATES) if is_state else [reading.ask]
    if is_state and picks and not reading.anchor:
        options |= {"edge": list(Edge), "compare": [Compare.TENURES, Compare.STEPS]}
    elif is_state and reading.date:
        options["edge"] = [Edge.WHOLE]
    if reading.anchor:
        steps = [Compare.STEPS] if is_state else []
        options["compare"] = [Compare.TENURES, *steps, Compare.STEPS_WITH_ANCHOR]
        options["occasion"] = [Occasion.EACH, Occasion.SPAN, Occasion.FIRST]
        options["anchor_edge"] = [reading.anchor_edge, Edge.WHOLE]
        options["edge"] = [reading.edge, Edge.WHOLE]
    ways = [True, False] if relation.two_way else []
    options = {
        name: list(dict.fromkeys([getattr(reading, name), *values])) for name, values in options.items()
    }
    for mutual, *values in product(
        dict.fromkeys([reading.main.mutual, *ways[not is_state :]]), *options.values()
    ):
        varied = dict(zip(options, values, strict=True))
        changes = {name: str(value) for name, value in varied.items() if value is not getattr(reading, name)}
        if mutual != reading.main.mutual:
            changes["mutual"] = "yes" if mutual else "no"
            varied["main"] = reading.main._replace(mutual=mutual)
            if reading.anchor and reading.anchor.relation == reading.main.relation:
                varied["anchor"] = reading.anchor._replace(mutual=mutual)
        yield changes, reading._replace(**varied)
