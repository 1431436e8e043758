"""Turns a frame's labels, which speak of holders and targets, into a program's, which speak of fields."""

import re

from training.synthesis.drafts import Draft, Mention, Phrase, Unsuited
from training.synthesis.scenes import Scene
from training.synthesis.worlds import OTHER

# A frame's `ask`, as the program's with its answer and its measure.
_ASKS = {
    **{"entity": ("value", "side", ""), "count": ("distinct", "side", ""), "yes_no": ("any", "", "")},
    **{"start": ("value", "start", ""), "end": ("value", "end", ""), "span": ("value", "whole", "")},
    **{ask: (ask, "", "") for ask in ("times", "duration", "none", "run", "vacant", "time_vacant")},
    **{ask: (ask, "side", "") for ask in ("never", "count_never", "both")},
    **{"mean": ("mean", "length", ""), "elapsed": ("elapsed", "edge", ""), "gap": ("gap", "edge", "")},
    **{"age": ("elapsed", "born", ""), "age_then": ("between", "born", "edge")},
    **{"longer_by": ("difference", "length", ""), "more_by": ("count_difference", "", "")},
    **{"longer": ("exceeds", "length", ""), "more": ("exceeds", "row", "")},
}
_PICKS = {
    **{"first": ("first", "edge"), "last": ("last", "edge")},
    **{"longest": ("largest", "length"), "shortest": ("smallest", "length")},
    **{"oldest": ("first", "born"), "youngest": ("last", "born")},
}
_GROUPS = {"most": "most", "fewest": "fewest", "longest": "most_total", "shortest": "least_total"}
_NEAREST = {"after": ("first", "next"), "before": ("last", "previous")}
_PRESENT = re.compile(
    r"^(\S+ ){0,3}?(is|are|does|who's|what's|\{does\})( |$)"
    r"(?!.*(\{did\}|\{done\}|\b(was|were|did|ever|been|one of)\b))"
)
_ORDERS = ("next", "previous", "after", "before", "during", "since", "until")


def labelled(scene: Scene, phrases: list[Phrase]) -> Draft:
    labels, ledger = scene.frame.labels, scene.main.ledger
    side, pick = labels["side"], labels["pick"]
    mentions = [phrase.mention for phrase in phrases if phrase.mention]
    fields = _fields(scene, mentions)
    ask, answer, measure = _ASKS[labels["ask"]]
    choices = {"ask": ask, "unit": labels["unit"]}
    slots = {"answer": answer, "measure": measure}
    if any(mention.role == "anchor" for mention in mentions):
        pick = _add_anchor(scene, mentions, choices, slots)
    elif scene.second and scene.second.role == "anchor":
        raise Unsuited
    if pick in _GROUPS and labels["ask"] == "entity":
        choices["ask"] = _GROUPS[pick]
        slots["measure"] = "length" if pick.endswith("est") and pick != "fewest" else ""
    elif pick in _PICKS:
        choices["pick"], slots["key"] = _PICKS[pick]
    elif pick in _GROUPS:
        raise Unsuited
    _add_tense(scene, choices, slots)
    if ledger.words.symmetric and scene.main.cues:
        choices["mutual"] = "yes"
    if any(mention.role == "filter" for mention in mentions):
        slots |= {"join": side if labels["join"] == "none" else labels["join"], "via": "via"}
    if ask == "any" and ("pick" in choices or choices.get("relation") in ("next", "previous")):
        phrases = [_checked(phrase, ledger.table, fields["side"]) for phrase in phrases]
    named = {slot: fields[field] for slot, field in slots.items() if field}
    return Draft(scene.frame.source, phrases, ledger.table, choices, named)


def _fields(scene: Scene, mentions: list[Mention]) -> dict[str, str]:
    ledger, labels = scene.main.ledger, scene.frame.labels
    fields = {"whole": "@time", "length": "@length", "row": "@row", **ledger.columns}
    fields |= {edge: f"@{edge}" if ledger.lasts else "@time" for edge in ("start", "end")}
    fields |= {"side": fields[labels["side"]], "edge": fields[labels["edge"]]}
    if labels["side"] == "target" and "body" in fields and _fixes(mentions, fields["target"]):
        fields["side"] = fields["body"]  # "where was she mayor"
    second = scene.second
    fields["via"] = second.ledger.columns["holder"] if second and second.role == "filter" else "subject"
    return fields


def _fixes(mentions: list[Mention], column: str) -> bool:
    return any((m.role, m.field, len(m.names)) == ("is", column, 1) for m in mentions)


def _add_anchor(scene: Scene, mentions: list[Mention], choices: dict[str, str], slots: dict[str, str]) -> str:
    """Gives the pick that is left to make."""
    labels, ledger = scene.frame.labels, scene.main.ledger
    relation, pick = labels["when"], labels["pick"]
    if relation in ("ever", "now", "future") or not scene.second:
        raise Unsuited
    takes_turns = ledger.lasts or ledger.words.turns
    if relation in _NEAREST and not scene.slots & {"nth", "limit"}:
        towards, nearest = _NEAREST[relation]
        if pick == towards or (pick == "unsaid" and takes_turns and labels["ask"] == "entity"):
            relation, pick = nearest, "unsaid"
    choices |= {
        "relation": relation,
        "scope": "peer" if scene.is_peer else "other",
        "occasion": "senior" if scene.is_senior else labels["occasion"],
        "anchor_edge": labels["anchor_edge"] if scene.second.ledger.lasts else "whole",
    }
    if relation != "versus":
        slots["when"] = "edge"
    if scene.is_peer and relation in _ORDERS and (takes_turns or relation in ("next", "previous")):
        posts = [OTHER[labels["side"]], *["body"] * ("body" in ledger.columns and labels["side"] == "holder")]
        slots["beside"] = next((post for post in posts if not _fixes(mentions, ledger.columns[post])), "")
    return pick


def _add_tense(scene: Scene, choices: dict[str, str], slots: dict[str, str]) -> None:
    labels, lasts = scene.frame.labels, scene.main.ledger.lasts
    is_plain = labels["when"] == "ever" and "pick" not in choices and not slots["measure"]
    if labels["when"] == "future":
        choices["tense"], slots["when"] = "future", "edge"
    elif lasts and is_plain and labels["edge"] == "end" and labels["ask"] in ("entity", "count", "yes_no"):
        choices["state"], slots["state"] = "filled", "end"
    elif lasts and labels["when"] == "now":
        choices["tense"] = "now"
    elif lasts and is_plain and labels["pick"] == "unsaid" and labels["ask"] in ("entity", "count", "yes_no"):
        if _PRESENT.search(scene.text) and "date" not in scene.slots:
            choices["tense"] = "now"
    elif labels["when"] not in ("ever", "now") and "relation" not in choices and "date" not in scene.slots:
        raise Unsuited


def _checked(phrase: Phrase, table: str, column: str) -> Phrase:
    mention = phrase.mention
    if mention and (mention.role, mention.table, mention.field) == ("is", table, column):
        return phrase._replace(mention=mention._replace(role="check"))
    return phrase
