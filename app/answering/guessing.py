"""Answers from the embeddings: when they are asked for, or when a fact that is needed has no date."""

from copy import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from app.answering import replies
from app.embeddings.estimate import Candidate, Estimate, MaskedQuestion
from app.answering.executor import execute
from app.answering.grounding.choice import Choice, Chosen
from app.answering.grounding.scene import Obstacle, Phrase, Scene
from app.answering.query import Query
from app.answering.reading import Ask
from app.answering.sentence import sentence
from app.embeddings.graph import END_FIRST, END_LAST, START_FIRST, START_LAST, Graph, Ints
from app.tables.neighbourhood import Neighbourhood
from app.tables.time import FOREVER, Period
from app.language.placeholders import DATE, NAME
from app.model.labels import Role

if TYPE_CHECKING:
    from app.embeddings.estimation import Estimator

UNTRAINED = "This model has no embeddings yet. Run `tsqa train` on its directory to add them."
_MOST_UNDATED = 500


def needs_a_guess(query: Query, choice: Choice) -> bool:
    outcome = choice.draft.outcome if isinstance(choice, Chosen) else None
    return query.mode == "embedding" or (outcome is not None and not outcome.total and bool(outcome.undated))


def linked_words(scene: Scene, choice: Choice) -> dict[tuple[int, ...], int]:
    """The entity of each mention, by the places of its words."""
    linked: dict[tuple[int, ...], int] = {
        (at,): word.fixed for at, word in enumerate(scene.words) if word.fixed is not None
    }
    if isinstance(choice, Chosen):
        found = [(mention.phrase.places, mention.slot.entities) for mention in choice.draft.mentions]
    else:
        names = (Phrase(Role.NONE, (at,)) for at, word in enumerate(scene.words) if word.text == NAME)
        found = [
            (name.places, tuple(e for group in scene.groups(name) for e in group.entities)) for name in names
        ]
    for places, entities in found:
        if entities and not any((at,) in linked for at in places):
            linked[places] = next(filter(scene.linker.names.has_facts, entities), entities[0])
    return dict(sorted(linked.items()))


def masked_question(scene: Scene, choice: Choice) -> MaskedQuestion:
    """The question as the paper's model takes it."""
    linked, words = linked_words(scene, choice), scene.words
    dates = [word.date for word in words if word.date]
    spans = [(words[places[0]].start, words[places[-1]].end, NAME) for places in linked]
    text, done = "", 0
    for start, end, placeholder in sorted(
        spans + [(word.start, word.end, DATE) for word in words if word.date]
    ):
        text += scene.question[done:start] + placeholder
        done = max(done, end)
    date = Period(min(dates).first, max(dates).last) if dates else None
    return MaskedQuestion(text + scene.question[done:], tuple(linked.values()), date)


def guessed_reply(
    query: Query, scene: Scene, choice: Choice, estimate: Estimate | None, estimator: "Estimator | None"
) -> replies.Reply | None:
    """None where the embeddings have nothing to add."""
    if query.mode == "embedding":
        if estimate is None:
            return replies.without_answers("not_understood", UNTRAINED)
        if (
            isinstance(choice, Obstacle)
            and choice.unknown
            and not query.entities
            and _is_strange(scene, choice.unknown)
        ):
            return replies.reply_to(scene, choice, query.limit)
        if not estimate.answers:
            return replies.without_answers(
                "not_understood", "The question names nothing that has an embedding."
            )
        return _ranked(scene.graph, estimate.answers, query.limit)
    assert isinstance(choice, Chosen)
    return (
        _with_estimated_dates(scene, choice, estimate, estimator, query.limit)
        if estimate and estimator
        else None
    )


def _is_strange(scene: Scene, phrase: Phrase) -> bool:
    """Whether it is an unknown name, and not merely a title that the embeddings may know by its wording."""
    return any(scene.words[at].text[0].isupper() for at in phrase.places)


def _with_estimated_dates(
    scene: Scene, chosen: Chosen, estimate: Estimate, estimator: "Estimator", limit: int
) -> replies.Reply | None:
    graph, reading, outcome = scene.graph, chosen.draft.reading, chosen.draft.outcome
    assert outcome is not None
    numbers = np.array(sorted(outcome.undated[:_MOST_UNDATED]), dtype=np.int32)
    undated = graph.facts(numbers)
    dated = _graph_with(graph, numbers, _filled_in(undated, estimator.when(undated)))
    guess = execute(reading, Neighbourhood(dated), scene.as_of)
    if guess.total:
        answers = replies.answers_of(guess, graph, 0.5, limit)
        reply = {
            "status": "estimated",
            "answer_type": guess.answer_type,
            "total": guess.total,
            "answers": answers,
        }
    elif reading.ask is Ask.ENTITY:
        # The dated facts have been ruled out, so only the holder of an undated one can be right.
        own = reading.anchor and reading.anchor.slot(reading.side)
        possible = set(undated[:, reading.side.column].tolist()).difference(own.entities if own else ())
        ranked = [candidate for candidate in estimate.entities if candidate.value in possible]
        if not ranked:
            return None
        reply = _ranked(graph, ranked, limit)
    else:
        return None
    message = f"{outcome.message} The embeddings estimated it."
    return reply | {"reading": sentence(reading, guess, graph), "message": message}


def _filled_in(facts: Ints, guesses: list[Period | None]) -> Ints:
    filled = facts.copy()
    for fact, guess in zip(filled, guesses, strict=True):
        if guess and fact[START_FIRST] == -FOREVER:
            fact[START_FIRST : START_LAST + 1] = (
                min(guess, Period(*fact[END_FIRST : END_LAST + 1])) if fact[END_FIRST] > -FOREVER else guess
            )
        if guess and fact[END_FIRST] == -FOREVER:
            fact[END_FIRST : END_LAST + 1] = max(guess, Period(*fact[START_FIRST : START_LAST + 1]))
    return filled


def _graph_with(graph: Graph, numbers: Ints, replacements: Ints) -> Graph:
    """A view of `graph` in which the facts with these sorted numbers are replaced."""

    def facts(wanted: Ints) -> Ints:
        rows, replaced = graph.facts(wanted), np.isin(wanted, numbers)
        rows[replaced] = replacements[numbers.searchsorted(np.asarray(wanted)[replaced])]
        return rows

    view = copy(graph)
    vars(view)["facts"] = facts
    return view


def _ranked(graph: Graph, candidates: list[Candidate[Any]], limit: int) -> replies.Reply:
    answers: list[dict[str, Any]] = [
        {
            "value": candidate.value.iso()
            if isinstance(candidate.value, Period)
            else graph.labels[candidate.value],
            "id": None if isinstance(candidate.value, Period) else graph.entity_ids[candidate.value],
            "score": round(candidate.probability, 4),
            "evidence": [],
        }
        for candidate in candidates[:limit]
    ]
    answer_type = "time" if isinstance(candidates[0].value, Period) else "entity"
    return {
        "status": "estimated",
        "answer_type": answer_type,
        "total": len(candidates),
        "reading": None,
        "answers": answers,
    }
