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
from app.parsing.runtime import Runtime
from app.parsing.scene import Scene
from app.parsing.scores import Scores, likeliest_tables
from app.tables.facts import Facts

MOST_TABLES, TABLE_REACH = 4, 6.0

read_lexicon = lru_cache(1)(Lexicon.read)
_variants = lru_cache(2)(Variants)


class Vocabulary:
    """The names and the headers of one model, ready to be found in questions."""

    def __init__(self, facts: Facts, lexicon: Lexicon, learned: LearnedNames | None = None) -> None:
        learned = learned or LearnedNames()
        aliases = [(e, text) for id, text in learned.aliases if (e := facts.entity_number(id)) is not None]
        self.linker = Linker(NameIndex(facts, aliases), _variants(tuple(learned.rewordings)), lexicon)
        self.finder, self.catalogue = MentionFinder(self.linker), Catalogue(facts, lexicon)

    @classmethod
    def open(cls, facts: Facts, parser: Path, names: Path | None) -> "Vocabulary":
        return cls(facts, read_lexicon(parser), LearnedNames.read(names) if names else None)

    def take_up(self, facts: Facts) -> None:
        """The same facts with more edits."""
        self.linker.index.take_up(facts)
        self.finder = MentionFinder(self.linker)
        self.catalogue = Catalogue(facts, self.linker.lexicon, self.catalogue)


def score_parts(
    scenes: Sequence[Scene], runtime: Runtime, most: int = MOST_TABLES, reach: float = TABLE_REACH
) -> list[Scores]:
    if not scenes:
        return []
    encoded = runtime.encode([runtime.pieces(scene) | scene.against_tables() for scene in scenes])
    chosen = [likeliest_tables(tables, most, reach) for _, tables in encoded]
    inputs = [
        {"states": states} | scene.against_fields(table)
        for scene, (states, _), tables in zip(scenes, encoded, chosen, strict=True)
        for table in tables
    ]
    scored = iter(runtime.score(inputs))
    return [
        Scores(tables, {table: next(scored) for table in likeliest})
        for (_, tables), likeliest in zip(encoded, chosen, strict=True)
    ]
