"""Learns what the askers call entities: "the leader of Kenya" for `Head of Government (Kenya)`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from app.errors import Unanswerable
from app.language.likeness import widenings
from app.language.linking import Linker, Match, Span, overlap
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
_NEAR = 4  # words
_NEARLY_ALL = 0.8
_LEAST_SHARE, _LEAST_WEIGHT = 0.1, 1.9  # one question may be right by luck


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
                with suppress(Unanswerable):
                    found.update(_stand_ins(example, scores, linker))
                meanings = len({rule.meant for rule in found})
                for rule in found:
                    self.meant[rule] += 1 / meanings  # type: ignore[assignment]

    def rewordings(self) -> list[Rewording]:
        """Of "minister" and "foreign minister" for one meaning, the longest that has nearly all the cases."""
        usual = [
            rule
            for rule, weight in self.meant.items()
            if weight >= max(_LEAST_WEIGHT, _LEAST_SHARE * self.seen[rule.said])
        ]
        whole = [rule for rule in usual if not any(self._is_part(rule, other) for other in usual)]
        return sorted(rule for rule in whole if not any(_is_within(other, rule) for other in whole))

    def _is_part(self, rule: Rewording, other: Rewording) -> bool:
        return _is_within(rule, other) and self.meant[other] >= _NEARLY_ALL * self.meant[rule]


def _is_within(rule: Rewording, other: Rewording) -> bool:
    return rule.meant == other.meant and set(rule.said) < set(other.said)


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
    tried = {
        (use.mention, (alone := _without_fellows(sketch, use)).key): (use, alone)
        for sketch in likeliest
        for use in sketch.uses
        if scene.mentions[use.mention].candidates
    }
    for use, sketch in tried.values():
        for span, entity, rest in _tailed_names(use, sketch, scene, matches, linker):
            outcome = outcome_of(assemble(sketch, scene, {use.option: (entity,)}), run)
            if outcome and known.grade(outcome) is Grade.EXACT:
                yield from (Rewording(said, rest) for said in _spare_words(span, use, sketch, scene))


def _tailed_names(
    own: Use, sketch: Sketch, scene: Scene, matches: dict[Span, Match], linker: Linker
) -> Iterator[tuple[Span, int, Words]]:
    """The names of its column that end in a name, or a bracket, near the mention: span, entity and rest."""
    start, end = scene.mentions[own.mention].span
    taken = [scene.mentions[use.mention].span for use in sketch.uses if use != own]
    for span, (numbers, said) in matches.items():
        is_free = overlap(span, (start - _NEAR, end + _NEAR)) and not any(overlap(span, t) for t in taken)
        names = [linker.index.names[n] for n in numbers] if is_free and len(numbers) <= _MOST_NAMES else []
        is_a_name = any(said.derived.issuperset(name.words) for name in names)
        in_brackets = f"({scene.question.quote(span)})".casefold()
        for name in names:
            rest = tuple(word for word in name.words if word not in said.derived)
            is_apart = is_a_name or scene.facts.labels[name.entity].casefold().endswith(in_brackets)
            if (
                rest
                and is_apart
                and name.words[-1] in said.derived
                and len(scene.rows_of(own, [name.entity]))
            ):
                yield span, name.entity, rest


def _without_fellows(sketch: Sketch, own: Use) -> Sketch:
    """An unknown name falls into pieces that each link to something: "the Foreign | Minister of | Chile"."""
    fellows = [
        use
        for use in sketch.uses
        if use != own
        and use.field == own.field
        and (use.role in (own.role, "not") or use.clause == own.clause)
    ]
    return Sketch(sketch.table, tuple(part for part in sketch.parts if part not in fellows))


def _spare_words(span: Span, own: Use, sketch: Sketch, scene: Scene) -> list[Words]:
    """The runs beside `span` that name neither the table nor anything else that the sketch uses."""
    words = scene.question.words
    others = (words[slice(*scene.mentions[use.mention].span)] for use in sketch.uses if use != own)
    taken = [*scene.catalogue.profiles[own.table].name_words, *(word.key for run in others for word in run)]
    return [said for _, said in widenings(words, span) if {*map(stem, taken)}.isdisjoint(map(stem, said))]
