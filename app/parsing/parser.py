"""Sets the network to work on questions about one model's tables."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from app.language.learned import LearnedNames
from app.language.lexicon import Lexicon
from app.language.linking import Linker
from app.language.mentions import MentionFinder
from app.language.names import NameIndex
from app.language.variants import Variants
from app.parsing.catalogue import Catalogue
from app.parsing.choices import CLAUSE_OF
from app.parsing.runtime import Runtime
from app.parsing.scene import Scene
from app.parsing.scores import CHOICE_PLACES, CLAUSE_PLACES, ROLE_PLACES, Scores, likeliest_tables
from app.tables.facts import Facts

MOST_TABLES, TABLE_REACH = 4, 6.0
_ROLES_OF = {
    clause: [ROLE_PLACES[role] for role in CLAUSE_OF if CLAUSE_OF[role] == clause]
    for clause in ("anchor", "filter")
}

read_lexicon = lru_cache(1)(Lexicon.read)
_variants = lru_cache(2)(Variants)


class Vocabulary:
    """The names and the headers of one model, ready to be found in questions."""

    def __init__(self, facts: Facts, lexicon: Lexicon, learned: LearnedNames | None = None) -> None:
        learned = learned or LearnedNames()
        aliases = [(e, text) for id, text in learned.aliases if (e := facts.entity_number(id)) is not None]
        self.linker = Linker(NameIndex(facts, aliases), _variants(tuple(learned.rewordings)), lexicon)
        self.finder = MentionFinder(self.linker)
        self.catalogue = Catalogue(facts, lexicon, self.finder.topic)

    @classmethod
    def open(cls, facts: Facts, parser: Path, names: Path | None) -> "Vocabulary":
        return cls(facts, read_lexicon(parser), LearnedNames.read(names) if names else None)

    def take_up(self, facts: Facts) -> None:
        """The same facts with more edits."""
        self.linker.index.take_up(facts)
        self.finder = MentionFinder(self.linker)
        self.catalogue = Catalogue(facts, self.linker.lexicon, self.finder.topic, self.catalogue)


def score_parts(
    scenes: Sequence[Scene], runtime: Runtime, most: int = MOST_TABLES, reach: float = TABLE_REACH
) -> list[Scores]:
    if not scenes:
        return []
    encoded = runtime.encode([runtime.pieces(scene) | scene.against_tables() for scene in scenes])
    found = [Scores(tables, {}) for _, tables in encoded]

    def add(chosen: list[list[int]]) -> None:
        inputs = [
            [{"states": states} | scene.against_fields(table) for table in tables]
            for scene, (states, _), tables in zip(scenes, encoded, chosen, strict=True)
            if tables
        ]
        scored = iter(runtime.score(inputs) if inputs else ())
        for scores, tables in zip(found, chosen, strict=True):
            scores.of.update(zip(tables, scored, strict=False))

    add([likeliest_tables(scores.tables[0], most, reach) for scores in found])
    add([_second_tables(scores, reach) for scores in found])
    return found


def _second_tables(scores: Scores, reach: float) -> list[int]:
    """The likeliest table for an anchor, and for a filter, if the question may have one."""
    if len(scores.of) == scores.tables.shape[1]:
        return []
    wanted = []
    for clause, roles in _ROLES_OF.items():
        chance = max(
            scores.tables.item(0, table)
            + own.roles[:, roles].max()
            + (own.choices.item(0, CHOICE_PLACES["scope", "other"]) if clause == "anchor" else 0)
            for table, own in scores.of.items()
        )
        wanted += likeliest_tables(scores.tables[CLAUSE_PLACES[clause]], 2, min(chance + reach, reach / 2))
    return [table for table in dict.fromkeys(wanted) if table not in scores.of]
