import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.errors import NotUnderstood
from app.language.learned import LearnedNames
from app.language.mentions import Sort
from app.language.variants import Rewording
from app.parsing.files import SHIPPED_PARSER
from app.parsing.parser import Vocabulary, read_lexicon
from app.tables.building import facts_from_grids, facts_from_triples
from app.tables.time import Period

NAMES = [
    *("George H. W. Bush", "George W. Bush", "William Clinton", "Zoë Núñez", "Leonardo DiCaprio", "Iraq"),
    *("President of the United States", "Vice President of the United States", "Deputy Mayor"),
    *("Senator from Ohio", "Senator from Utah", "Defense Ministry (Denmark)", "Head of Government (Kenya)"),
    *("Acme", "Acme Express", "Python 3.11", "Python 31.1", "C++", "C", "Museum of the Year", "Euro 2016"),
    *("Peru", "Police (Peru)", "Military (Peru)", "LT-0150", "India"),
    *("Peru Envoy to India", "India Envoy to Peru"),
]
NOW = Period.of(2024, 6, 1).last


@pytest.fixture(scope="module")
def finder():
    facts = facts_from_triples(
        [(name, "listed in", "Register", "2000", "") for name in NAMES], [("George W. Bush", "Bush")]
    )
    learned = LearnedNames(rewordings=[Rewording(("boss",), ("head", "government"))])
    return Vocabulary(facts, read_lexicon(SHIPPED_PARSER), learned).finder


def candidates(finder, text):
    """Of the mention that covers all of `text`."""
    question, labels = finder.read(text, NOW), finder.linker.index.facts.labels
    whole = [m for m in question.mentions if m.span == (0, len(question.words))]
    return [([labels[e] for e in c.entities], c) for mention in whole for c in mention.candidates]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zoe nunez", ["Zoë Núñez"]),
        ("Clinton", ["William Clinton"]),
        ("Bill Clinton", ["William Clinton"]),
        ("Clintno", ["William Clinton"]),
        ("Leo DiCaprio", ["Leonardo DiCaprio"]),
        ("Bush", ["George H. W. Bush", "George W. Bush"]),  # the alias does not exclude the other
        ("Peru envoy to India", ["Peru Envoy to India"]),
        ("George HW Bush", ["George H. W. Bush"]),
        ("president", ["President of the United States"]),
        ("presidency", ["President of the United States"]),
        ("US VP", ["Vice President of the United States"]),
        ("senators", ["Senator from Ohio", "Senator from Utah"]),
        ("Ohio senate", ["Senator from Ohio"]),
        ("Danish defence ministry", ["Defense Ministry (Denmark)"]),
        ("boss of Kenya", ["Head of Government (Kenya)"]),
        ("army of Peru", ["Military (Peru)"]),
        ("acme", ["Acme"]),
        ("python 3.11", ["Python 3.11"]),
        ("c++", ["C++"]),
        ("lt0150", ["LT-0150"]),
    ],
)
def test_links(finder, text, expected):
    assert sorted(candidates(finder, text)[0][0]) == expected


@pytest.mark.parametrize("text", ["Iran", "John Clinton", "Python 3.12", "Senator from Texas", "in Dia"])
def test_a_similar_name_is_not_swapped_in(finder, text):
    assert candidates(finder, text) == []


def test_a_title_without_its_qualifier_is_marked_as_another(finder):
    assert [candidate.fit.keeps_qualifiers for _, candidate in candidates(finder, "mayor")] == [False]


def test_a_shared_head_is_offered_as_a_namesake_and_as_a_class(finder):
    assert [candidate.is_class for _, candidate in candidates(finder, "senator")] == [False, True]


def test_a_number_in_a_name_may_also_be_a_date_or_an_amount(finder):
    question = finder.read("Who won Euro 2016?", NOW)
    found = {(question.quote(mention.span), mention.sort) for mention in question.mentions}
    assert {("Euro 2016", Sort.NAME), ("2016", Sort.DATE), ("2016", Sort.NUMBER)} <= found


def test_an_ordinary_word_is_respelled(finder):
    assert [word.text for word in finder.read("Who folowed Clinton?", NOW).words] == [
        "who",
        "followed",
        "clinton",
    ]


def test_a_doubled_letter_is_the_likeliest_slip(finder):
    assert finder.read("Who preceeded Clinton?", NOW).words[1].text == "preceded"


def test_a_value_of_a_column_with_few_is_found_by_its_meaning_or_its_letter():
    rows = [
        [f"Job {n}", ["Cancelled", "Finished"][n % 2], "WL"[n % 2], f"2020-01-{n + 10}"] for n in range(8)
    ]
    facts = facts_from_grids({"jobs": [["Job", "Status", "Result", "Date"], *rows]})
    finder = Vocabulary(facts, read_lexicon(SHIPPED_PARSER)).finder
    assert ["Finished"] in [names for names, _ in candidates(finder, "completed")]
    assert ["L"] in [names for names, _ in candidates(finder, "lost")]


@settings(max_examples=300, deadline=None)
@given(st.text(max_size=60) | st.lists(st.sampled_from(" ".join(NAMES).split()), max_size=8).map(" ".join))
def test_any_text_gives_mentions_inside_it_or_a_refusal(finder, text):
    try:
        question = finder.read(text, NOW)
    except NotUnderstood:
        return
    for mention in question.mentions:
        assert 0 <= mention.span[0] < mention.span[1] <= len(question.words)
        assert all(0 <= e <= len(NAMES) for candidate in mention.candidates for e in candidate.entities)
