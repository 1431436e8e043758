import itertools
import math

import pytest
import torch

from app.embeddings.graph import Graph
from app.embeddings.tcomplex import entity_query, sinusoids, time_query
from app.embeddings.timeline import MAX_STEPS, Timeline
from app.tables.building import facts_from_triples
from app.tables.time import Period
from training.embeddings.antonyms import contrasts
from training.embeddings.losses import answer_loss, contrast_loss, n3


def as_numbers(vector):
    return [complex(real, imaginary) for real, imaginary in vector.view(-1, 2).tolist()]


def naive_score(*vectors):
    return sum(s * r * t * o.conjugate() for s, r, t, o in zip(*map(as_numbers, vectors), strict=True)).real


def timeline_of(*intervals):
    facts = facts_from_triples([(f"s{n}", "r", "o", start, end) for n, (start, end) in enumerate(intervals)])
    triples = Graph.of(facts).triples
    return Timeline.of(triples), triples


def test_entity_and_time_scores_both_equal_the_naive_formula():
    torch.manual_seed(0)
    entities, times, relation = torch.randn(3, 10), torch.randn(4, 10), torch.randn(10)
    for s, t, o in itertools.product(entities, times, entities):
        expected = pytest.approx(naive_score(s, relation, t, o), abs=1e-4)
        assert (entity_query(s, relation, t) @ o).item() == expected
        assert (time_query(s, relation, o) @ t).item() == expected


def test_timestamps_start_as_the_papers_sinusoids():
    angle = 7 / 10_000 ** (2 * 3 / (2 * 8))
    assert sinusoids(10, 8)[7, 6:8].tolist() == pytest.approx([math.sin(angle), math.cos(angle)])


def test_n3_sums_cubed_moduli():
    s, r, t, o = torch.tensor([[3.0, 4.0], [0.0, 2.0], [1.0, 0.0], [0.0, 1.0]])
    assert n3(s, r, t, o).item() == pytest.approx(125 + 8 + 1)


def test_a_question_with_two_answers_counts_once_in_the_losses():
    scores, gold = torch.tensor([[0.5, 0.25, 0.25]]).log(), torch.tensor([[0, 0], [0, 1]])
    assert answer_loss(scores, gold).item() == pytest.approx((math.log(2) + math.log(4)) / 2)
    assert contrast_loss(scores, scores - math.log(3), gold).item() == pytest.approx(-math.log(3 / 4))


def test_contrasts_swap_whole_temporal_words_and_say_which_is_earlier():
    assert contrasts("Who led after [name]", asks_time=False) == [
        ("Who led before [name]", True),
        ("Who led during [name]", True),
        ("Who led when [name]", True),
    ]
    assert contrasts("When did it first blast", asks_time=True) == [("When did it last blast", False)]


def test_events_of_one_season_are_embedded_by_day():
    timeline, _ = timeline_of(("2020-03-01", "2020-03-01"), ("2020-03-03", "2020-03-04"))
    assert [timeline.period(step) for step in range(len(timeline))] == [
        Period.of(2020, 3, d) for d in (1, 2, 3, 4)
    ]


def test_a_far_off_end_adds_two_steps_and_not_hundreds():
    timeline, _ = timeline_of(("2000", "2002"), ("2001", "2900"))
    steps = [timeline.period(step).iso() for step in range(len(timeline))]
    assert steps == ["2000", "2001", "2002", "2003/2899", "2900"]


def test_the_number_of_steps_is_bounded():
    timeline, facts = timeline_of(*((f"{year:+05d}", f"{year:+05d}") for year in range(-4000, 2000)))
    assert len(timeline) == MAX_STEPS
    assert timeline.spans(facts).max() == MAX_STEPS - 1


def test_open_and_unknown_ends_have_steps():
    timeline, facts = timeline_of(("2000", "2003"), ("2001", ""), ("", "2002"), ("", ""))
    assert sorted(timeline.spans(facts).tolist()) == [[0, 3], [1, 3], [2, 2], [timeline.no_time] * 2]
