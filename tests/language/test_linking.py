import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.tables.building import graph_from_rows
from app.language.linking import Linker
from app.language.masking import Masker
from app.language.names import NameIndex
from app.language.variants import Rewording, Variants

NAMES = [
    *("George H. W. Bush", "George W. Bush", "William Clinton", "Zoë Núñez", "Leonardo DiCaprio", "Iraq"),
    *("President of the United States", "Vice President of the United States", "Deputy Mayor"),
    *("Senator from Ohio", "Senator from Utah", "Defense Ministry (Denmark)", "Head of Government (Kenya)"),
    *("Acme", "Acme Express", "Python 3.11", "Python 31.1", "C++", "C", "Museum of the Year", "Euro 2016"),
]
REAL_WORDS = {"iran", "mayor", "john"}


@pytest.fixture(scope="module")
def names():
    rows = [(name, "listed in", "Register", "2000", "") for name in NAMES]
    return NameIndex(graph_from_rows(rows, [("George W. Bush", "Bush")]))


@pytest.fixture(scope="module")
def linker(names):
    learned = [Rewording(("leader",), ("head", "government"))]
    return Linker(names, Variants(learned), REAL_WORDS.__contains__)


def best(linker, text):
    return sorted(linker.names.graph.labels[e] for group in linker.link(text)[:1] for e in group.entities)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("zoe nunez", ["Zoë Núñez"]),
        ("Clinton", ["William Clinton"]),
        ("Bill Clinton", ["William Clinton"]),
        ("Mr Clinton", ["William Clinton"]),
        ("Clintno", ["William Clinton"]),
        ("Leo DiCaprio", ["Leonardo DiCaprio"]),
        ("Bush", ["George H. W. Bush", "George W. Bush"]),  # the alias does not exclude the other
        ("George HW Bush", ["George H. W. Bush"]),
        ("president", ["President of the United States"]),
        ("presidency", ["President of the United States"]),
        ("US VP", ["Vice President of the United States"]),
        ("senators", ["Senator from Ohio", "Senator from Utah"]),
        ("Ohio senate", ["Senator from Ohio"]),
        ("Danish defence ministry", ["Defense Ministry (Denmark)"]),
        ("leader of Kenya", ["Head of Government (Kenya)"]),
        ("acme", ["Acme"]),
        ("python 3.11", ["Python 3.11"]),
        ("c++", ["C++"]),
    ],
)
def test_links(linker, text, expected):
    assert best(linker, text) == expected


@pytest.mark.parametrize(
    "text", ["Iran", "John Clinton", "mayor", "Python 3.12", "Senator from Texas", "Kenya", "the"]
)
def test_a_similar_name_is_not_swapped_in(linker, text):
    assert linker.link(text) == []


def test_a_refusal_can_suggest_a_name(linker):
    assert [linker.names.graph.labels[e] for e in linker.suggestions("Wilbur Clinton")] == ["William Clinton"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who ran Acme Express in May 2015?", "who ran [name] in [date]"),
        ("who followed clinton", "who followed [name]"),
        ("Who folowed Clinton?", "who followed [name]"),
        ("Who won Euro 2017?", "who won [name]"),
        ("Who won Euro 2016 in 2016?", "who won [name] in [date]"),
        ("museum of the year 2010 winner", "[name] [date] winner"),
        ("Who was Acme's senator?", "who was [name] 's senator"),
    ],
)
def test_masks(names, question, expected):
    ordinary = {"who", "ran", "followed", "won", "winner", "was", "senator"}
    words = Masker(names, ordinary, REAL_WORDS.__contains__).mask(question, 738000)
    assert " ".join(word.text for word in words) == expected


@settings(max_examples=300, deadline=None)
@given(st.text(max_size=60) | st.lists(st.sampled_from(" ".join(NAMES).split()), max_size=8).map(" ".join))
def test_any_text_links_to_known_entities_cheapest_first(linker, text):
    groups = linker.link(text)
    assert [group.cost for group in groups] == sorted(group.cost for group in groups)
    assert {e for group in groups for e in group.entities} | set(linker.suggestions(text)) <= set(
        range(len(NAMES) + 1)
    )
