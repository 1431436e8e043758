"""Learns what the askers call entities: "the leader of Kenya" for `Head of Government (Kenya)`."""

from collections import Counter, defaultdict
from math import exp, log

from app.answering.grounding.scene import Scene
from app.language.learned import LearnedNames
from app.language.linking import Linker
from app.language.variants import Rewording, Variants, Words
from app.language.words import content_words, stem
from training.adaptation.explanations import Explanation

_SURE, _LEAST_SHARE, _MAX_WORDS = 0.6, 0.15, 4


class NameTally:
    """How often each text has turned out to mean each entity."""

    def __init__(self) -> None:
        self._meanings: dict[str, Counter[int]] = defaultdict(Counter)

    def add(self, scene: Scene, explanations: list[Explanation]) -> None:
        drafts = {id(explanation.draft): explanation for explanation in reversed(explanations)}.values()
        total = sum(exp(-explanation.cost) for explanation in drafts)
        for explanation in drafts:
            for mention in explanation.draft.mentions:
                if len(mention.slot.entities) == 1:
                    share = exp(-explanation.cost) / total
                    self._meanings[scene.text(mention.phrase)][mention.slot.entities[0]] += share  # type: ignore[assignment]

    def rewordings(self, linker: Linker) -> list[Rewording]:
        """What is left of a text and of its entity's name, once the words that they share are taken away."""
        listed = Variants()
        seen: dict[Words, Counter[Words]] = defaultdict(Counter)
        for text, entity, weight in self._settled():
            said, meant = _difference(text, linker.names.graph.labels[entity], listed)
            if 0 < len(said) <= _MAX_WORDS and len(meant) <= 2 * _MAX_WORDS:
                seen[said][meant] += min(weight, 1.5)  # type: ignore[assignment]
        return [
            Rewording(said, meant, round(0.2 + 0.5 / weight - log(weight / meanings.total()), 2))
            for said, meanings in seen.items()
            for meant, weight in meanings.items()
            # A word is dropped, with nothing in its place, only on the evidence of several names.
            if weight >= max(_SURE if meant else 3, _LEAST_SHARE * meanings.total())
        ]

    def learned(self, linker: Linker) -> LearnedNames:
        """The rewordings, and an alias for each text that they leave unexplained."""
        rewordings = self.rewordings(linker)
        reworded = Linker(linker.names, Variants(rewordings), linker.is_word)
        aliases = [
            (linker.names.graph.entity_ids[entity], text)
            for text, entity, _ in self._settled()
            if not (groups := reworded.link(text)) or (groups[0].cost > 0 and groups[0].entities != (entity,))
        ]
        return LearnedNames(aliases, rewordings)

    def _settled(self) -> list[tuple[str, int, float]]:
        likeliest = (
            (text, *counts.most_common(1)[0], counts.total()) for text, counts in self._meanings.items()
        )
        return [
            (text, entity, weight)
            for text, entity, weight, total in likeliest
            if weight >= _SURE * max(total, 1)
        ]


def _difference(text: str, label: str, listed: Variants) -> tuple[Words, Words]:
    phrase, name = tuple(content_words(text)), content_words(label)
    name_stems = set(map(stem, name))
    differences = []
    for wording, cost in listed.rewordings(phrase).items():
        said = tuple(word for word in wording if stem(word) not in name_stems)
        used = {stem(word) for word in wording}
        if set(said) <= set(phrase):
            differences.append(
                (len(said), cost, said, tuple(word for word in name if stem(word) not in used))
            )
    _, _, said, meant = min(differences)
    is_one_run = any(phrase[at : at + len(said)] == said for at in range(len(phrase)))
    return (said, meant) if is_one_run and len(said) < len(phrase) else ((), ())
