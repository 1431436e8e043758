"""What a question comes to: the likeliest answer and how sure it is, with its namesakes told apart."""

from typing import NamedTuple

from app.algebra import Run
from app.parsing.assembly import assemble
from app.parsing.files import Card
from app.parsing.readings import Reading, Rival, answer_key, no_reading, rivals_of, scored_readings
from app.parsing.scene import Scene
from app.parsing.scores import Scores
from app.parsing.sketch import Use

_MOST_NAMESAKES = 60
_DOMINANCE = 10  # times as many rows as all its namesakes together


class Ambiguity(NamedTuple):
    use: Use
    entities: list[int]


class Verdict(NamedTuple):
    scene: Scene
    scores: Scores
    run: Run
    rivals: list[Rival]
    reading: Reading | None = None  # the likeliest
    confidence: float = 0.0
    namesakes: dict[int, tuple[int, ...]] = {}  # noqa: RUF012  (by option, the one that is meant)
    ambiguity: Ambiguity | None = None

    def entities_of(self, use: Use) -> tuple[int, ...]:
        return self.namesakes.get(use.option) or self.scene.options[use.option].candidate.entities


def verdict_on(scene: Scene, scores: Scores, weights: list[float], card: Card) -> Verdict:
    run = Run(scene.neighbourhood, scene.question.as_of)
    rivals = rivals_of(scored_readings(scene, scores, weights, run), no_reading(scores, weights))
    if not rivals:
        return Verdict(scene, scores, run, rivals)
    verdict = Verdict(scene, scores, run, rivals, rivals[0].reading, card.confidence(rivals[0].probability))
    for use in rivals[0].reading.sketch.uses:
        candidate = scene.options[use.option].candidate if use.option >= 0 else None
        if candidate and not candidate.is_class and len(candidate.entities) > 1 and not verdict.ambiguity:
            verdict = _told_apart(verdict, use)
    return verdict


def _told_apart(verdict: Verdict, use: Use) -> Verdict:
    """A shared name means the one entity that the rest of the question leaves, or that has far more rows."""
    scene, run, reading = verdict.scene, verdict.run, verdict.reading
    assert reading is not None
    rows = {entity: len(scene.rows_of(use, [entity])) for entity in verdict.entities_of(use)}
    present = sorted(filter(rows.get, rows), key=lambda entity: -rows[entity])
    if len(present) > _MOST_NAMESAKES:
        return verdict._replace(ambiguity=Ambiguity(use, present))
    each = {}
    for entity in present:
        if assembled := assemble(reading.sketch, scene, verdict.namesakes | {use.option: (entity,)}):
            each[entity] = reading._replace(assembled=assembled, outcome=run.outcome(assembled.program))
    fitting = [entity for entity, own in each.items() if own.outcome.found or len(present) == 1]
    if len(fitting) > 1 and rows[fitting[0]] < _DOMINANCE * sum(rows[entity] for entity in fitting[1:]):
        is_alike = {answer_key(each[entity].outcome) for entity in fitting} == {answer_key(reading.outcome)}
        return verdict if is_alike else verdict._replace(ambiguity=Ambiguity(use, fitting))
    if not fitting:
        return verdict
    return verdict._replace(
        reading=each[fitting[0]], namesakes=verdict.namesakes | {use.option: (fitting[0],)}
    )
