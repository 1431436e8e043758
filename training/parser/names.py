"""Learns what the askers call entities: "the leader of Kenya" for `Head of Government (Kenya)`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from app.algebra import TooMuchWork
from app.language.likeness import widenings
from app.language.linking import Linker, Span
from app.language.variants import Rewording, Words
from app.language.words import stem
from app.parsing.assembly import assemble
from app.parsing.parser import score_parts
from app.parsing.readings import EFFORT, outcome_of
from app.parsing.runtime import Runtime
from app.parsing.scene import Scene
from app.parsing.scores import Scores
from app.parsing.search import likeliest_sketches
from app.parsing.sketch import Sketch, Use
from training.parser.answers import Grade
from training.parser.examples import Example

_SKETCHES, _MOST_NAMES, _BATCH = 6, 600, 32
_LEAST_SHARE, _LEAST_WEIGHT = 0.2, 1.9  # one question may be right by luck


@dataclass
class Tally:
    """How often some words stood beside a name, and what they then turned out to stand for."""

    seen: Counter[Words] = field(default_factory=Counter)
    meant: Counter[Rewording] = field(default_factory=Counter)

    def add(self, examples: Sequence[Example], linker: Linker, runtime: Runtime) -> None:
        for example in examples:
            words = example.scene.question.words
            spans = [mention.span for mention in example.scene.mentions if mention.candidates]
            self.seen.update({said for span in spans for _, said in widenings(words, span)})
        for start in range(0, len(examples), _BATCH):
            batch = examples[start : start + _BATCH]
            for example, scores in zip(batch, score_parts([e.scene for e in batch], runtime), strict=True):
                found: set[Rewording] = set()
                with suppress(TooMuchWork):
                    found.update(_stand_ins(example, scores, linker))
                meanings = len({rule.meant for rule in found})
                for rule in found:
                    self.meant[rule] += 1 / meanings  # type: ignore[assignment]

    def rewordings(self) -> list[Rewording]:
        """Of "minister" and "foreign minister" for one meaning, the one that more surely has it."""
        shares = {
            rule: weight / self.seen[rule.said] for rule, weight in self.meant.items() if self.seen[rule.said]
        }
        by_meaning: dict[Words, list[Rewording]] = defaultdict(list)
        for rule, share in shares.items():
            if share >= _LEAST_SHARE and self.meant[rule] >= _LEAST_WEIGHT:
                by_meaning[rule.meant].append(rule)
        return sorted(
            rule
            for same in by_meaning.values()
            for rule in same
            # A longer phrase that adds no case has only taken in the words around it.
            if not any(
                set(other.said) < set(rule.said)
                and self.meant[other] > self.meant[rule]
                and shares[other] > shares[rule] / 2
                for other in same
            )
        )


def _stand_ins(example: Example, scores: Scores, linker: Linker) -> Iterator[Rewording]:
    """Where a longer name in a mention's place gives the answers, words beside it may stand for the rest."""
    scene, run, known = example.scene, example.run(), example.known
    assert known is not None
    matches = linker.matches(scene.question.words)
    sketches = (sketch for _, sketch in likeliest_sketches(scene, scores, EFFORT) if assemble(sketch, scene))
    likeliest = list(islice(sketches, _SKETCHES))
    # Only the very likeliest clears a question, since one further down may be right by luck.
    for sketch in likeliest[:1]:
        if (outcome := outcome_of(assemble(sketch, scene), run)) and known.grade(outcome) is Grade.EXACT:
            return
    for sketch in likeliest:
        for use in sketch.uses:
            start, end = scene.mentions[use.mention].span
            if not scene.mentions[use.mention].candidates:
                continue
            for span, match in matches.items():
                if not start <= span[0] < span[1] <= end or len(match.names) > _MOST_NAMES:
                    continue
                for name in (linker.index.names[number] for number in match.names):
                    rest = tuple(word for word in name.words if word not in match.said.derived)
                    if rest and len(scene.rows_of(use, [name.entity])):
                        outcome = outcome_of(assemble(sketch, scene, {use.option: (name.entity,)}), run)
                        if outcome and known.grade(outcome) is Grade.EXACT:
                            spare = _spare_words(span, use, sketch, scene)
                            yield from (Rewording(said, rest) for said in spare)


def _spare_words(span: Span, own: Use, sketch: Sketch, scene: Scene) -> list[Words]:
    """The runs beside `span` that name neither the table nor anything else that the sketch uses."""
    words = scene.question.words
    others = (words[slice(*scene.mentions[use.mention].span)] for use in sketch.uses if use != own)
    taken = [*scene.catalogue.profiles[own.table].name_words, *(word.key for run in others for word in run)]
    return [said for _, said in widenings(words, span) if {*map(stem, taken)}.isdisjoint(map(stem, said))]
