from dataclasses import replace

import numpy as np
import pytest

from app.answering.dating import guess_for
from app.embeddings.graph import Graph, period_of
from app.embeddings.pretrained import REVISIONS, pretrained
from app.tables.building import facts_from_grids, facts_from_triples
from app.tables.facts import Row
from app.tables.time import FOREVER, Period
from training.embeddings import Config, train_embeddings

STAFF = [
    ["name", "office", "team", "salary", "start", "end"],
    ["Ada Quill", "Leeds", "Audit", "51000", "2001", "2003"],
    ["Ben Roe", "York", "", "48000", "2004", "2006"],
    ["Cleo Fenn", "York", "Audit", "39000", "", ""],
]


def said(facts):
    graph = Graph.of(facts)
    triples = graph.triples[:, :3].tolist()
    return sorted((facts.labels[s], graph.relations[r].id, facts.labels[o]) for s, r, o in triples)


def test_a_wide_row_gives_a_triple_for_each_other_name():
    assert said(facts_from_grids({"staff": STAFF[:3]})) == [
        ("Ada Quill", "office", "Leeds"),
        ("Ada Quill", "team", "Audit"),
        ("Ben Roe", "office", "York"),
    ]


def test_the_order_of_rows_changes_no_triple(town, town_rows):
    assert np.array_equal(Graph.of(facts_from_triples(town_rows[::-1])).triples, Graph.of(town).triples)


def test_a_removed_row_gives_none():
    facts = facts_from_triples(
        [("Ada", "led", "Choir", "2000", "2001"), ("Ben", "led", "Choir", "2002", "2003")]
    )
    assert said(replace(facts, tables=[replace(facts.tables[0], removed=frozenset({0}))])) == [
        ("Ben", "led", "Choir")
    ]


def test_a_list_of_names_gives_a_triple_for_each():
    facts = facts_from_triples(
        [("Both", "led", "Choir", "2000", "2001"), ("Ada", "met", "Ben", "2002", "2002")]
    )
    both, ada, ben = map(facts.entity_number, ("Both", "Ada", "Ben"))
    assert said(replace(facts, members={both: (ada, ben)})) == [
        ("Ada", "led", "Choir"),
        ("Ada", "met", "Ben"),
        ("Ben", "led", "Choir"),
    ]


@pytest.mark.parametrize(
    ("start", "expected"),
    [("2000-03-04 21:30", Period.of(2000, 3, 4)), ("before 1200", Period(-FOREVER, FOREVER))],
)
def test_times_are_kept_to_the_day_or_not_at_all(start, expected):
    (triple,) = Graph.of(facts_from_triples([("Ada", "led", "Choir", start, "2001")])).triples.tolist()
    assert period_of(*triple[3:5]) == expected


def test_an_undated_wide_row_is_given_a_time(new_directory, write_config, open_estimator):
    facts = facts_from_grids({"staff": STAFF})
    directory = new_directory(facts)
    train_embeddings(directory, None, Config.read(write_config()), "cpu")
    period = guess_for(Row(0, 2), facts, open_estimator(directory.part("embeddings"), facts), FOREVER).date
    assert period in set(map(Period.of, range(2001, 2007)))


def test_the_default_encoder_is_asked_for_by_its_commit():
    class Recorder:
        @staticmethod
        def from_pretrained(name, **options):
            return options["revision"]

    name = Config().questions.encoder
    assert pretrained(Recorder, name) == REVISIONS[name] != pretrained(Recorder, "another/encoder")
