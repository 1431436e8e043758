"""What is learned of a program as a whole: how its parts go together, and what running it gave."""

from itertools import combinations
from math import prod

from app.algebra import Run
from app.parsing.assembly import Assembled
from app.parsing.choices import CHOICES, ROLES
from app.parsing.scene import Scene
from app.parsing.scores import ROLE_PLACES
from app.parsing.sketch import Sketch, Use

# These are weighed anew for each question, by the network.
OUTCOMES = (
    *("nothing", "one", "two", "several", "unsupported", "no_anchor"),
    *("absent_name", "echo", "either", "either_unsaid"),
)
_LISTING = frozenset({"or", "and", ",", "/", "&", "vs", "versus", "nor"})

_ASKS, _PICKS, _TENSES = (len(CHOICES[name]) for name in ("ask", "pick", "tense"))
_RELATIONS, _ROLES = len(CHOICES["relation"]) + 1, len(ROLES)
_SHAPES = {
    "no_reading": (1,),
    "ask_pick": (_ASKS, _PICKS, 2),
    "ask_relation": (_ASKS, _RELATIONS),
    "ask_uses": (_ASKS, 5),
    "ask_role": (_ASKS, _ROLES, 2),
    "ask_outcome": (_ASKS, len(OUTCOMES)),
    "ask_rows": (_ASKS, 5),
    "pick_relation": (_PICKS, _RELATIONS),
    "pick_role": (_PICKS, _ROLES, 2),
    "pick_rows": (_PICKS, 5),
    "pick_outcome": (_PICKS, len(OUTCOMES)),
    "relation_outcome": (_RELATIONS, len(OUTCOMES)),
    "relation_anchors": (_RELATIONS, 4),
    "relation_role": (_RELATIONS, _ROLES, 2),
    "tense_outcome": (_TENSES, len(OUTCOMES)),
    "roles": (_ROLES, _ROLES, 2),
}
_STARTS = {name: sum(map(prod, list(_SHAPES.values())[:place])) for place, name in enumerate(_SHAPES)}
_PLACES = {name: {value: place for place, value in enumerate(values)} for name, values in CHOICES.items()}
TERM_COUNT = sum(map(prod, _SHAPES.values()))
NO_READING = _STARTS["no_reading"]
GAIN = 4  # of each term's weight, so that they keep up with the network in training


def _term(name: str, *places: int) -> int:
    flat = 0
    for size, place in zip(_SHAPES[name], places, strict=True):
        flat = flat * size + place
    return _STARTS[name] + flat


def terms_of(sketch: Sketch, assembled: Assembled, scene: Scene, run: Run) -> tuple[list[int], list[int]]:
    """The places of a program's terms among the weights, and among OUTCOMES."""
    ask, pick, tense = (_PLACES[name][sketch.choices[name]] for name in ("ask", "pick", "tense"))
    relation = _PLACES["relation"][sketch.choices["relation"]] + 1 if assembled.anchor else 0
    answer, key = sketch.fields.get("answer", -2), sketch.fields.get("key", -2)
    outcome, rows = run.outcome(assembled.program), len(run.rows(assembled.candidates))
    size = 4 if rows > 3 and rows == len(scene.facts.tables[sketch.table].rows) else min(rows, 3)
    anchors = len(run.rows(assembled.anchor)) if assembled.anchor else 1
    names = [use for use in sketch.uses if use.option >= 0 and scene.options[use.option].candidate.entities]
    echoes = [use for use in names if use.role == "is" and use.field == answer]
    either = [pair for pair in combinations(names, 2) if _are_alternatives(*pair, scene)]
    is_undated = not outcome.total and outcome.lacks_dates  # which says nothing against the reading
    signs = (
        *(min(outcome.total, 3) == total and not is_undated for total in range(4)),
        not outcome.found and not is_undated,
        not anchors,
        any(not scene.rows_with(use.option, use.table, use.field)[0] for use in names),
        len(echoes) == 1 and not scene.options[echoes[0].option].candidate.is_class,
        bool(either),
        any(not _are_listed(*pair, scene) for pair in either),
    )
    outcomes = [place for place, holds in enumerate(signs) if holds]
    terms = [
        _term("ask_pick", ask, pick, answer == key != -2),
        _term("ask_relation", ask, relation),
        _term("ask_uses", ask, min(len(sketch.uses), 4)),
        _term("ask_rows", ask, size),
        _term("pick_relation", pick, relation),
        _term("pick_rows", pick, size),
        _term("relation_anchors", relation, min(anchors, 3)),
    ]
    for place in outcomes:
        terms += [_term("ask_outcome", ask, place), _term("pick_outcome", pick, place)]
        terms += [_term("relation_outcome", relation, place), _term("tense_outcome", tense, place)]
    roles = sorted((ROLE_PLACES[use.role], use.table, use.field) for use in sketch.uses)
    for role, table, field in roles:
        is_answer, is_key = (table == sketch.table and field == chosen for chosen in (answer, key))
        terms += [_term("ask_role", ask, role, is_answer), _term("pick_role", pick, role, is_key)]
        terms.append(_term("relation_role", relation, role, is_answer))
    terms += [_term("roles", one[0], other[0], one[1:] == other[1:]) for one, other in combinations(roles, 2)]
    return terms, outcomes


def _are_alternatives(one: Use, other: Use, scene: Scene) -> bool:
    if (one.role, one.table, one.field) != (other.role, other.table, other.field):
        return False
    ours, theirs = (scene.options[use.option].candidate.entities for use in (one, other))
    return set(ours).isdisjoint(theirs)


def _are_listed(one: Use, other: Use, scene: Scene) -> bool:
    (_, start), (end, _) = sorted(scene.mentions[use.mention].span for use in (one, other))
    return any(word.text in _LISTING for word in scene.question.words[start:end])
