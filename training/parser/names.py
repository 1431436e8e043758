"""Learns what the askers call entities: "the leader of Kenya" for `Head of Government (Kenya)`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from app.language.likeness import widenings
from app.language.linking import Linker, Span
from app.language.variants import Rewording, Words
from app.parsing.assembly import assemble
from app.parsing.parser import score_parts
from app.parsing.readings import EFFORT, outcome_of
from app.parsing.runtime import Runtime
from app.parsing.scores import Scores
from app.parsing.search import likeliest_sketches
from training.parser.answers import Grade
from training.parser.examples import Example
from training.parser.exploration import explore

_SKETCHES, _MOST_NAMES, _BATCH = 6, 600, 32
_LEAST_SHARE, _LEAST_WEIGHT = 0.2, 0.9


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
        explore(examples, runtime, EFFORT.width)
        unsolved = [example for example in examples if example.grade < Grade.EXACT]
        for start in range(0, len(unsolved), _BATCH):
            batch = unsolved[start : start + _BATCH]
            for example, scores in zip(batch, score_parts([e.scene for e in batch], runtime), strict=True):
                found = set(_stand_ins(example, scores, linker))
                for rule in {
                    Rewording(said, meant)
                    for span, meant in found
                    for _, said in widenings(example.scene.question.words, span)
                }:
                    self.meant[rule] += 1 / len({meant for _, meant in found})  # type: ignore[assignment]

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


def _stand_ins(example: Example, scores: Scores, linker: Linker) -> Iterator[tuple[Span, Words]]:
    """Where a longer name in a mention's place gives the answers: the mention, and the name's other words."""
    scene, run, known = example.scene, example.run(), example.known
    assert known is not None
    matches = linker.matches(scene.question.words)
    sketches = (sketch for _, sketch in likeliest_sketches(scene, scores, EFFORT) if assemble(sketch, scene))
    for sketch in islice(sketches, _SKETCHES):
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
                            yield span, rest
