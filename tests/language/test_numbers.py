import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.language.numbers import find_numbers

DAY = 86_400


def only(words):
    text = f"Who had {words} there?"
    [mention] = find_numbers(text)
    assert text[mention.start : mention.end] == words
    return mention


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("7", 7),
        ("1,234,567.5", 1234567.5),
        (".500", 0.5),
        ("1.200", 1.2),
        ("€12,50", 12.5),
        ("2,5%", 2.5),
        ("1.200,75", 1200.75),
        ("1.200.000", 1_200_000),
        ("25 000", 25_000),
        ("1\u202f200,50", 1200.5),
        ("1’000.25", 1000.25),
        ("₹12,50,000", 1_250_000),
        ("−3", -3),
        ("+4", 4),
        ("-$20", -20),
        ("£1.1m", 1_100_000),
        ("50k", 50_000),
        ("2.5 million", 2_500_000),
        ("1500m", 1500),
        ("80kg", 80),
        ("15%", 15),
        ("ten percent", 10),
        ("Forty-two", 42),
        ("two hundred and five", 205),
        ("a dozen", 12),
        ("one million two hundred thousand", 1_200_000),
        ("twice", 2),
        ("half a million", 500_000),
        ("two and a half million", 2_500_000),
        ("4 1/2", 4.5),
        ("4½", 4.5),
        ("two point five", 2.5),
        ("negative 2", -2),
        ("4 out of 5", 4),
    ],
)
def test_an_amount_is_read_with_its_sign_and_scale(words, value):
    assert only(words)[2:5] == (value, False, None)


@pytest.mark.parametrize(
    ("words", "value"),
    [("first", 1), ("22nd", 22), ("forty-fourth", 44), ("twentieth", 20), ("penultimate", 2)],
)
def test_ordinals(words, value):
    assert only(words)[2:5] == (value, True, None)


@pytest.mark.parametrize(
    ("words", "value", "seconds"),
    [
        ("1:45.3", 105.3, 105.3),
        ("2:03:59", 7439, 7439),
        ("90 minutes", 90, 5400),
        ("1,5 hours", 1.5, 5400),
        ("a week", 1, 7 * DAY),
        ("3 years", 3, 3 * 365.2425 * DAY),
        ("ten-day", 10, 10 * DAY),
        ("half an hour", 0.5, 1800),
        ("two and a half days", 2.5, 2.5 * DAY),
        ("1 hour and 30 minutes", 1.5, 5400),
        ("1h 30m", 1.5, 5400),
        ("2 or more days", 2, 2 * DAY),
    ],
)
def test_a_length_of_time_includes_its_unit(words, value, seconds):
    assert only(words)[2:5] == (pytest.approx(value), False, pytest.approx(seconds))


@pytest.mark.parametrize(
    ("text", "values"),
    [("won 3-1, 2", [3, 1, 2]), ("in weeks 1,2,3", [1, 2, 3]), ("the top 3 100m times", [3, 100])],
)
def test_numbers_side_by_side_stay_apart(text, values):
    assert [mention.value for mention in find_numbers(text)] == values


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("between $1 and $2 million", [(1e6, "$"), (2e6, "$")]),
        ("500 to 2k", [(500, None), (2000, None)]),
        ("2-3 hours", [(2, "hour"), (3, "hour")]),
        ("5 miles and 20 kg", [(5, "mile"), (20, "kg")]),
    ],
)
def test_a_range_says_its_scale_and_unit_once(text, amounts):
    assert [(mention.value, mention.unit) for mention in find_numbers(text)] == amounts


def test_a_hedge_makes_an_amount_rough():
    found = find_numbers("What about 5, roughly £20, ~3 days or 7?")
    assert [mention.is_rough for mention in found] == [False, True, True, False]


def test_a_second_term_is_not_a_length_of_time():
    assert [mention[2:5] for mention in find_numbers("Who won a second term?")] == [(2, True, None)]


def test_parts_of_words_and_codes_are_not_numbers():
    assert find_numbers("Someone often had a B52, v4.8.0 or the tent in the 1970s, ah") == []


PIECES = ["1", "000", "a", "half", "an", "hour", "twenty", "one", "hundred", "and", "m", "nd", "٣", "İ"]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", *" -.,:$'"]))))
def test_any_text_gives_ordered_finite_numbers(pieces):
    text, position = "".join(word + mark for word, mark in pieces), 0
    for mention in find_numbers(text):
        assert position <= mention.start < mention.end <= len(text) and math.isfinite(mention.value)
        position = mention.end
