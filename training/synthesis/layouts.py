"""Writes a world as triples or as wide tables, builds it, and notes in each ledger where it went."""

from datetime import timedelta

from app.tables.building import facts_from_grids, facts_from_triples
from app.tables.facts import Facts
from training.synthesis.date_words import ISO, cell_form, ends_written, written
from training.synthesis.decoys import aliases_of, with_decoys
from training.synthesis.grids import header_style
from training.synthesis.verbs import plural
from training.synthesis.wordings import RelationWords, read_vocabulary
from training.synthesis.worlds import Ledger, World


def built(world: World) -> Facts:
    return _as_grids(world) if world.is_wide else _as_triples(world)


def _unused(options: list[str], taken: set[str], world: World) -> str:
    free = [option for option in options if option.lower() not in taken]
    name = world.rng.choice(free) if free else f"{options[0]} {len(taken)}"
    taken.add(name.lower())
    return name


def _as_triples(world: World) -> Facts:
    rng, form = world.rng, ISO[world.era.precision]
    style = rng.choice([str, str, str, str.capitalize, lambda name: name.replace(" ", "_")])
    rows: list[tuple[str, str, str, str, str]] = []
    taken: set[str] = set()
    for ledger in world.ledgers.values():
        is_inverse = bool(ledger.words.inverse) and rng.random() < 0.3
        ledger.table = style(
            _unused(ledger.words.inverse if is_inverse else ledger.words.names, taken, world)
        )
        ends = ("target", "holder") if is_inverse else ("holder", "target")
        ledger.columns = dict(zip(ends, ("subject", "object"), strict=True))
        for fact in with_decoys(ledger, world):
            rows.append(
                (getattr(fact, ends[0]), ledger.table, getattr(fact, ends[1]), *ends_written(fact.span, form))
            )
    for kind, values in world.traits.items():
        names = read_vocabulary()["traits"][kind]["names"]
        table = style(_unused(names, taken, world))
        words = RelationWords(kind, "state", kind, "", "", names, [], [], [])
        world.trait_ledgers[kind] = Ledger(
            words, table=table, columns={"holder": "subject", "target": "object"}
        )
        since = written(world.era.first, form) if rng.random() < 0.5 else ""
        rows += [(name, table, value, since, "present" * bool(since)) for name, value in values.items()]
    rng.shuffle(rows)
    used = {name for row in rows for name in row[:3:2]}
    return facts_from_triples(rows, [pair for pair in aliases_of(world) if pair[0] in used])


def _as_grids(world: World) -> Facts:
    grids, taken = {}, set[str]()
    for ledger in world.ledgers.values():
        words = ledger.words
        ledger.table = _unused([*words.names, *map(plural, words.roles)], taken, world)
        grids[ledger.table] = _grid(ledger, world)
    return facts_from_grids(grids)


def _grid(ledger: Ledger, world: World) -> list[list[str]]:
    rng, words, vocabulary = world.rng, ledger.words, read_vocabulary()
    style, form = header_style(rng), cell_form(world.era.precision, rng)
    facts = sorted(ledger.facts, key=lambda fact: fact.span, reverse=rng.random() < 0.25)
    if rng.random() < 0.3:
        rng.shuffle(facts)
    holders = [*words.roles * 3, *vocabulary["kinds"][words.holder][:2], "name"]
    columns = {
        "holder": (holders, [fact.holder for fact in facts]),
        "target": (words.things[:4], [fact.target for fact in facts]),
    }
    if ledger.is_office and world.office_form == "split":
        columns["body"] = vocabulary["bodies"], [fact.body for fact in facts]
    for side, kind in ledger.traits.items():
        values = [world.trait(kind, getattr(fact, side)) for fact in facts]
        columns[f"{side} trait"] = vocabulary["traits"][kind]["headers"], values
    if "born" in ledger.columns:
        births = {fact.holder: world.era.first - timedelta(rng.uniform(6000, 15000)) for fact in facts}
        columns["born"] = vocabulary["born"], [written(births[fact.holder], form) for fact in facts]
    taken: set[str] = set()
    headers = {
        key: style(_unused(options, taken, world).capitalize()) for key, (options, _) in columns.items()
    }
    cells = [[headers[key], *values] for key, (_, values) in columns.items()]
    if rng.random() < 0.3:
        rng.shuffle(cells)
    dates = list(zip(*(ends_written(fact.span, form) for fact in facts), strict=True))
    is_yearly = world.era.precision == "year"
    names = rng.choice(vocabulary["ends"]) if ledger.lasts else ["Year" if is_yearly else "Date"]
    place = rng.choice([0, len(cells), len(cells)])
    cells[place:place] = [[style(name), *column] for name, column in zip(names, dates, strict=False)]
    ledger.columns = headers
    return [list(row) for row in zip(*cells, strict=True)]
