"""A lesson as the network meets it: linked, and with the readings that are known to be right."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from app.algebra import Run
from app.parsing.parser import Vocabulary
from app.parsing.readings import Reading, answer_key, reading_of
from app.parsing.scene import Scene
from app.parsing.sketch import Sketch
from app.tables.neighbourhood import Neighbourhood
from training.lessons import Lesson
from training.parser.answers import Grade, Known
from training.parser.labels import Unlinked, UnlinkedName, sketch_of

_MOST_RIGHT = 24

Program = tuple[Sketch, list[int], list[int]]  # a reading without its outcome: its sketch, terms and outcomes


@dataclass
class Example:
    lesson: Lesson
    scene: Scene
    known: Known | None = None
    right: dict[Hashable, Program] = field(default_factory=dict)
    grade: Grade = Grade.NEAR  # of those in `right`
    searched: int = 0  # the width of the widest search for them so far
    _answer: Hashable = None  # of the label's program

    @classmethod
    def of(cls, lesson: Lesson, vocabulary: Vocabulary) -> "Example":
        """Raises NotUnderstood or Unlinked where there is nothing to learn."""
        facts = lesson.facts
        given = [(None, e) for id in lesson.entity_ids if (e := facts.entity_number(id)) is not None]
        question = vocabulary.finder.read(lesson.question, lesson.as_of, given)
        example = cls(lesson, Scene(question, vocabulary.catalogue, Neighbourhood(facts)))
        if lesson.label:
            try:
                sketch = sketch_of(lesson.label, example.scene)
            except UnlinkedName as name:  # what the linker cannot find must be refused, not passed over
                return cls(replace(lesson, label=None, unread=name.place), example.scene)
            reading = reading_of(sketch, example.scene, example.run())
            if reading is None:
                raise Unlinked("the parts make no program")
            example.keep(reading)
            example._answer = answer_key(reading.outcome)
        elif lesson.answers is not None:
            example.known = Known(lesson.answers, facts)
        return example

    @property
    def is_unreadable(self) -> bool:
        return self.lesson.label is None and self.known is None

    def run(self) -> Run:
        return Run(self.scene.neighbourhood, self.lesson.as_of)

    def keep(self, reading: Reading) -> None:
        self.right.setdefault(reading.sketch.key, (reading.sketch, reading.terms, reading.outcomes))

    def judge(self, reading: Reading) -> bool:
        """Whether it gives the right answer. Where only answers are known, it is then remembered."""
        if self.known is None:
            return not self.is_unreadable and answer_key(reading.outcome) == self._answer
        if not self.lesson.choices.items() <= reading.sketch.choices.items():
            return False
        if (grade := self.known.grade(reading.outcome)) < self.grade or self._merges_namesakes(reading):
            return False
        if grade > self.grade:
            self.grade, self.right = grade, {}
        if len(self.right) < _MOST_RIGHT:
            self.keep(reading)
        return True

    def _merges_namesakes(self, reading: Reading) -> bool:
        """Right only as a class, which it could have been read as."""
        scene = self.scene
        for use in reading.sketch.uses:
            if use.option >= 0 and scene.rows_with(use.option, use.table, use.field)[1] > 1:
                candidate = scene.options[use.option].candidate
                if (
                    not candidate.is_class
                    and candidate._replace(is_class=True) in scene.mentions[use.mention].candidates
                ):
                    return True
        return False
