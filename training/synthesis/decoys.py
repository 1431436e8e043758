"""Facts that no question is about, so that only the wording can show a relation and its direction."""

from training.synthesis import dictionary
from training.synthesis.wordings import read_names
from training.synthesis.worlds import Fact, Ledger, World


def with_decoys(ledger: Ledger, world: World) -> list[Fact]:
    rng, words, facts = world.rng, ledger.words, list(ledger.facts)
    if ledger.is_office or words.key == "events":
        return facts + ledger.decoys
    turned = [Fact(fact.target, rng.choice([fact, *facts[:3]]).holder, fact.span) for fact in facts]
    if words.holder == words.target:
        luck = rng.random()
        # Some names are then only ever on the other side, and a right reading has no rows.
        facts = facts[::2] + turned[1::2] if luck < 0.35 else facts + turned if luck < 0.9 else facts
    elif rng.random() < 0.25:
        facts += turned[::2]
    alike = [
        other
        for other in world.ledgers.values()
        if other is not ledger and (other.words.holder, other.words.target) == (words.holder, words.target)
    ]
    for other in rng.sample(alike, min(len(alike), 2)):
        facts += [Fact(fact.holder, fact.target, rng.choice(ledger.facts).span) for fact in other.facts[:8]]
    return [fact for fact in facts + ledger.decoys if fact.holder != fact.target]


def add_chance_names(world: World, wordings: list[str]) -> None:
    """Names made of the questions' own words, as a large table has them: "New Zealand First"."""
    rng, ledgers = world.rng, [ledger for ledger in world.ledgers.values() if ledger.words.key != "events"]
    texts = [*wordings, *(phrase for ledger in ledgers for phrase in sorted(ledger.words.phrases))]
    words = [word for text in texts for word in text.split() if word.isalpha() and len(word) > 3]
    for _ in range(rng.choice([0, 0, 4, 12]) if words and ledgers else 0):
        ledger, other = rng.choice(ledgers), rng.choice(dictionary.words("nouns"))
        fact, word = rng.choice(ledger.facts), rng.choice(words)
        name = rng.choice([f"{word} {other}", f"{other} {word}", f"{word} of {other}", f"{word} ({other})"])
        ledger.decoys.append(fact._replace(holder=name.title()))


def aliases_of(world: World) -> list[tuple[str, str]]:
    """Second names for some: their initials, or another name altogether."""
    rng, share = world.rng, world.rng.choice([0, 0, 0.3])
    offices = {
        fact.target: "title" for ledger in world.ledgers.values() if ledger.is_office for fact in ledger.facts
    }
    aliases = []
    for name, pool in (world.pools | offices).items():
        if rng.random() < share and pool != "description":
            initials = "".join(word[0] for word in name.split() if word[0].isupper())
            alias = initials if len(initials) > 1 and rng.random() < 0.3 else rng.choice(read_names()[pool])
            aliases += [(name, alias)] * (alias not in world.pools)
    return aliases


def drop_a_relation(world: World) -> Ledger | None:
    """Its holders stay known where they can, so that only the relation is amiss in a question about it."""
    rng, ledgers = world.rng, world.ledgers
    droppable = [
        ledger for ledger in ledgers.values() if not ledger.is_office and ledger.words.key != "events"
    ]
    if world.is_wide or len(ledgers) < 3 or not droppable or rng.random() < 0.4:
        return None
    dropped = ledgers.pop(rng.choice(droppable).words.key)
    dropped.columns = {"holder": "subject", "target": "object"}  # as it would have been written
    heirs = [ledger for ledger in ledgers.values() if ledger.words.holder == dropped.words.holder]
    for holder in dict.fromkeys(fact.holder for fact in dropped.facts) if heirs else ():
        heir = rng.choice(heirs)
        heir.facts.append(rng.choice(heir.facts)._replace(holder=holder))
    return dropped
