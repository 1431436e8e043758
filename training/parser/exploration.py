"""Finds programs that give a question's known answers, by the parser's own search made wider."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from app.algebra import LENGTH, Run
from app.errors import Unanswerable
from app.language.lexicon import Floats
from app.parsing.assembly import assemble
from app.parsing.choices import CHOICES, FIELD_ROWS
from app.parsing.fields import Field
from app.parsing.parser import score_parts
from app.parsing.readings import outcome_of, reading_of
from app.parsing.runtime import Runtime
from app.parsing.scene import Scene
from app.parsing.scores import CHOICE_PLACES, FIELD_ROW_PLACES, Scores, TableScores
from app.parsing.search import IMPOSSIBLE, Effort, likeliest_sketches
from app.parsing.sketch import Choice, Sketch
from app.tables.facts import link_of
from app.tables.table import Type
from training.parser.answers import Grade, Known
from training.parser.examples import Example

_BATCH, _TABLES, _TABLE_REACH = 32, 8, 14.0
_REACH, _NARROW = 9.0, 48
_ENOUGH = 2.0  # behind the first exact program, in flattened nats, the rest are not run
_GENTLER = np.float32(4)  # for the scores that only repeat what the parts say
_BARRED = 10 * IMPOSSIBLE
_CONVENTIONS = [CHOICE_PLACES["convention", value] for value in CHOICES["convention"][1:]]
_CONVENTIONS += [CHOICE_PLACES["occasion", "span"], CHOICE_PLACES["mutual", "yes"]]
_GIVE_CELLS = ("value", "most", "fewest", "most_total", "least_total", "never", "both")
_GIVE_COUNTS = ("count", "times", "distinct", "count_never", "run", "count_difference")
_GIVE_BOOLEANS = ("any", "none", "exceeds")


def explore(examples: Sequence[Example], runtime: Runtime, width: int, conventions: bool = True) -> None:
    """Without `conventions`, time is taken only in the way that people mean it."""
    examples = [e for e in examples if e.known and e.grade < Grade.EXACT and e.searched < width]
    for start in range(0, len(examples), _BATCH):
        batch = examples[start : start + _BATCH]
        scored = score_parts([example.scene for example in batch], runtime, _TABLES, _TABLE_REACH)
        for example, scores in zip(batch, scored, strict=True):
            known = example.lesson.choices
            barred = [at for (name, value), at in CHOICE_PLACES.items() if known.get(name, value) != value]
            for own in scores.of.values():
                own.choices[0, barred + _CONVENTIONS * (not conventions)] = _BARRED
            with suppress(Unanswerable):
                if len(scores.of) > 1:  # a wide search of several tables is slow, and mostly not needed
                    _explore(example, scores, min(width, _NARROW))
                if example.grade < Grade.EXACT:
                    _explore(example, scores, width)
            example.searched = width


def _explore(example: Example, scores: Scores, width: int) -> None:
    scene, known, run = example.scene, example.known, example.run()
    assert known is not None
    guided = {table: _guided(own, table, scene, known) for table, own in scores.of.items()}
    may_be_empty = not known.each or 0 in known.amounts or not known.forms.isdisjoint(("yes", "no"))
    is_viable = None if may_be_empty else lambda sketch: _has_rows(sketch, scene, run)
    floor = IMPOSSIBLE
    for score, sketch in likeliest_sketches(
        scene, Scores(_flattened(scores.tables), guided), Effort(width, _REACH), is_viable
    ):
        if score < floor:
            break
        outcome = outcome_of(assemble(sketch, scene), run)
        if outcome and known.grade(outcome) >= example.grade:
            reading = reading_of(sketch, scene, run)
            if reading and example.judge(reading) and example.grade is Grade.EXACT:
                floor = max(floor, score - _ENOUGH)


def _has_rows(sketch: Sketch, scene: Scene, run: Run) -> bool:
    count = outcome_of(assemble(Sketch(sketch.table, (*sketch.parts, Choice("ask", "count"))), scene), run)
    return count is None or count.found


def _flattened(scores: Floats) -> Floats:
    """One very unlikely part then comes before many that are a little unlikely."""
    return np.where(scores > IMPOSSIBLE, -1.5 * np.log1p(np.maximum(-scores, 0)), scores)


def _guided(own: TableScores, table: int, scene: Scene, known: Known) -> TableScores:
    """Without the asks and the fields that cannot give such answers."""
    choices, fields, roles, links, words, needs, clear = map(_flattened, own)
    for ask in CHOICES["ask"] if known.each else ():
        if ask in _GIVE_CELLS:
            continue
        if ask in _GIVE_BOOLEANS:
            fits = not known.forms.isdisjoint(("yes", "no"))
        elif ask == "vacant":
            fits = bool(known.dates)
        else:
            fits = len(known.each) == 1 and any(
                a.is_integer() or ask not in _GIVE_COUNTS for a in known.amounts
            )
        choices[0, CHOICE_PLACES["ask", ask]] += _BARRED * (not fits)
    holds = [_may_hold(field, table, scene, known) for field in scene.catalogue.profiles[table].fields]
    for slot, ask in FIELD_ROWS:
        if slot == "answer" and ask in _GIVE_CELLS and known.each:
            fields[FIELD_ROW_PLACES[slot, ask], np.logical_not(holds)] = _BARRED
    is_hopeless = bool(known.each) and not (any(holds) or known.amounts or known.forms & {"yes", "no"})
    return TableScores(
        choices,
        fields,
        roles,
        links,
        words / _GENTLER,
        needs / _GENTLER,
        np.full_like(clear, _BARRED * is_hopeless),
    )


def _may_hold(field: Field, table: int, scene: Scene, known: Known) -> bool:
    if field.type is Type.TIME:
        return bool(known.dates) or (known.has_digits and not known.entities) or field.yearless
    if field.type is Type.NUMBER or field.column is None:
        return bool(known.amounts) and (field.column is not None or field.name == LENGTH)
    if field.type is Type.FLAG and not known.forms.isdisjoint(("yes", "no")):
        return True
    link = link_of(table, field.column)
    return any(len(scene.neighbourhood.rows([entity], link)) for entity in list(known.entities)[:4])
