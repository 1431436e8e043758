"""The facts that an answer rests on."""

from typing import Literal

from app.answering.constraints import filter_pairs
from app.answering.reading import Ask, Occasion
from app.answering.selection import Selection
from app.answering.tenures import OCCASION, TENURE
from app.graph.graph import END_LAST, START_FIRST, Ints

Role = Literal["answer", "anchor", "filter"]
Evidence = list[tuple[int, Role]]

MOST_ANSWER_FACTS = 20
MOST_OTHER_FACTS = 6  # for each of the other roles


def evidence_for(selection: Selection, rows: Ints, matched: bool = True) -> Evidence:
    """Rows that were not `matched` show why the answer is no, beside every occasion."""
    rows, condition = rows[:MOST_ANSWER_FACTS], selection.reading.filter
    terms = [number for tenure in rows[:, TENURE].tolist() for number in _terms(selection, tenure)]
    evidence = _bounded(terms, "answer", MOST_ANSWER_FACTS)
    if selection.anchor and selection.occasions is not None:
        if selection.reading.occasion is Occasion.SPAN:
            occasions = selection.anchor.rows
        else:
            occasions = selection.occasions[rows[:, OCCASION]] if matched else selection.occasions
        tenures = dict.fromkeys(occasions[:, TENURE].tolist())
        numbers = [number for tenure in tenures for number in selection.anchor.facts_of(tenure).tolist()]
        evidence += _bounded(numbers, "anchor", MOST_OTHER_FACTS)
    if selection.filter and condition:
        _, tenures_met = filter_pairs(rows, condition, selection.filter.rows, selection.concurrent)
        numbers = [n for tenure in tenures_met.tolist() for n in selection.filter.facts_of(tenure).tolist()]
        evidence += _bounded(numbers, "filter", MOST_OTHER_FACTS)
    return evidence


def _terms(selection: Selection, tenure: int) -> list[int]:
    """A tenure's facts; when the question is who held at some time, only those of that time."""
    numbers, window = selection.main.facts_of(tenure), selection.window
    if len(numbers) > 1 and window and selection.reading.ask in (Ask.ENTITY, Ask.YES_NO, Ask.COUNT):
        facts = selection.graph.facts(numbers)
        current = numbers[(facts[:, START_FIRST] <= window.last) & (facts[:, END_LAST] >= window.first)]
        return current.tolist() or numbers.tolist()
    return numbers.tolist()


def _bounded(numbers: list[int], role: Role, most: int) -> Evidence:
    """Too long a list loses its middle, since the two ends date a tenure."""
    numbers = list(dict.fromkeys(numbers))
    if len(numbers) > most:
        numbers = numbers[: most - 1] + numbers[-1:]
    return [(number, role) for number in numbers]
