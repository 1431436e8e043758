"""A linker for training alone, which offers any nearby entity that shares a word with the mention."""

from collections import Counter
from math import log

import numpy as np

from app.answering.grounding.scene import Scene
from app.graph.graph import OBJECT, SUBJECT
from app.language.linking import Group, Linker
from app.language.placeholders import NAME
from app.language.words import content_words

GUESS = 2.5  # in nats; a guess costs this much, and more if it leaves a rare word out
_MOST_GUESSES, _MOST_NAMES = 10, 3000


class GuessingLinker(Linker):
    def __init__(self, scene: Scene, answers: set[int]) -> None:
        strict = scene.linker
        super().__init__(strict.names, strict.variants, strict.is_word)
        spellings = (scene.question[word.start : word.end] for word in scene.words if word.text == NAME)
        named = [
            entity
            for text in spellings
            for group in strict.link(text)[:1]
            if group.cost < 0.5
            for entity in group.entities
        ]
        self._nearby = np.zeros(len(scene.graph.labels), dtype=bool)
        for entity in [*named, *list(answers)[:3]]:
            self._nearby[scene.graph.facts(scene.graph.edges(entity)[1])[:, [SUBJECT, OBJECT]]] = True

    def link(self, text: str) -> list[Group]:
        groups = super().link(text)
        if groups and groups[0].cost == 0:
            return groups
        weights: Counter[int] = Counter()
        phrase = tuple(content_words(text))
        for word in {word for wording in self.variants.rewordings(phrase[:12]) for word in wording}:
            entities = {
                name.entity for form in self.forms(word) for name in self.names.by_word[form][:_MOST_NAMES]
            }
            rarity = log(len(self._nearby) / (1 + len(entities)))
            weights.update({entity: rarity for entity in entities if self._nearby[entity]})  # type: ignore[misc]
        known = {entity for group in groups for entity in group.entities}
        best = weights.most_common(_MOST_GUESSES)
        guesses = [
            Group(GUESS + (best[0][1] - weight) / 4, (entity,))
            for entity, weight in best
            if entity not in known
        ]
        return sorted(groups + guesses)
