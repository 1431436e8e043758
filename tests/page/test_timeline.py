"""The timeline agrees with the answer."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.steps import amend_replies, answers, ask, require_confidence, run
from tests.page.tables import (
    BEFORE,
    HUB,
    holders_around,
    rows_of,
    values_of,
)


def test_the_timeline_draws_facts_to_scale_and_marks_the_anchors_time(page):
    ask(page, BEFORE)

    expect(page.locator(".lane .name")).to_have_text(["Ada Quill", "Bruno Varga", "Chloé Okafor"])
    answer, anchor, band = (
        page.locator(mark).bounding_box() for mark in (".bar.answer", ".bar.anchor", ".grid .time")
    )
    assert answer["x"] + answer["width"] == pytest.approx(anchor["x"], abs=1)
    assert answer["width"] == pytest.approx(anchor["width"], abs=1)
    assert (band["x"], band["width"]) == pytest.approx((anchor["x"], anchor["width"]), abs=1)
    tick = page.locator(".ticks").get_by_text("2000").bounding_box()
    assert tick["x"] + tick["width"] / 2 == pytest.approx(anchor["x"] - anchor["width"] / 60, abs=1)
    expect(page.locator(".bar.open-end")).to_have_attribute("title", re.compile("Okafor.*from 1 Mar 2010"))


def test_a_hub_shows_its_best_answers_and_the_rest_on_request(page):
    ask(page, HUB)

    expect(page.locator(".verdict .total")).to_have_text("30 results")
    expect(answers(page)).to_have_count(12)
    expect(page.locator(".lane.answer .name")).to_have_text(answers(page).all_inner_texts()[:8])
    expect(page.locator(".lane")).to_have_count(8)
    expect(page.locator(".timeline").get_by_role("button")).to_contain_text("with 22 more of the answer")
    page.get_by_role("button", name="Show all 30").click()
    expect(answers(page)).to_have_count(30)
    page.locator(".timeline").get_by_role("button").click()
    expect(page.locator(".lane.answer")).to_have_count(30)
    assert 150 < page.locator(".lane").count() <= 200


def test_times_of_day_are_asked_about_and_drawn_to_scale(page, wide):
    run(page, wide, values_of("Nurse", rows_of("rota")))
    first, second = (bar.bounding_box() for bar in page.locator(".bar").all())
    assert second["width"] / first["width"] == pytest.approx((3 + 35 / 60) / 8, abs=0.01)
    tick = page.locator(".ticks").get_by_text("14:00").bounding_box()
    assert tick["x"] + tick["width"] / 2 == pytest.approx(second["x"], abs=1)

    run(page, wide, values_of("Nurse", {"op": "current", "rows": rows_of("rota")}), as_of="2024-03-01T13:30Z")
    expect(page.locator(".now")).to_have_text("1 March 2024 13:30 UTC")
    page.get_by_role("button", name="Ask").click()
    expect(answers(page)).to_have_text(["Di Rook"])
    page.locator("#options summary").click()
    page.get_by_label("Time of day").fill("13:45")
    page.get_by_role("button", name="Ask").click()
    expect(answers(page)).to_have_text(["Cy Marsh"])


def test_the_timeline_marks_all_that_was_counted_and_no_time_that_was_not_asked(page, demo):
    require_confidence(page, 0)
    ask(page, "How many people have been President of the United States?", demo)
    expect(answers(page)).to_have_text(["45"])
    expect(page.locator(".lane.other, .grid .time")).to_have_count(0)

    page.locator(".timeline").get_by_role("button").click()
    expect(page.locator(".lane.answer")).to_have_count(45)
    expect(page.locator(".sample")).to_have_count(0)


def test_a_lane_shows_all_its_periods(page, demo):
    ask(page, "Who won the FIFA World Cup in 2006?", demo)
    expect(answers(page)).to_have_text(["Italy"])
    expect(page.locator(".lane.answer .bar")).to_have_count(4)
    assert len({bar.bounding_box()["x"] for bar in page.locator(".lane.answer .bar").all()}) == 4


def test_the_timeline_keeps_the_anchor_of_a_long_list(page, demo):
    before = holders_around("before", "Barack Obama", "President of the United States")
    run(page, demo, values_of("subject", {"op": "against", **before}))
    expect(page.locator(".lane.anchor .name")).to_have_text(["Barack Obama"])


def test_the_timeline_shows_the_loser_of_a_comparison(page, demo):
    require_confidence(page, 0)
    ask(page, "Who was President of the United States longer, Barack Obama or John Adams?", demo)
    expect(answers(page)).to_have_text(["Barack Obama"])
    expect(page.locator(".lane .name").get_by_text("John Adams", exact=True)).to_be_visible()


def test_an_unknown_end_is_not_drawn_as_ongoing(page):
    def ended(reply):
        return reply | {
            "subgraph": reply["subgraph"]
            | {"timeline": [fact | {"ongoing": False} for fact in reply["subgraph"]["timeline"]]}
        }

    amend_replies(page, ended)
    ask(page, BEFORE)
    expect(page.locator(".bar.unknown-end")).to_have_attribute("title", re.compile("1 Mar 2010 – unknown"))
    expect(page.locator(".bar.open-end")).to_have_count(0)


def test_on_a_phone_no_word_of_the_timeline_lies_over_a_bar_or_under_a_line(page, demo):
    page.set_viewport_size({"width": 375, "height": 667})
    ask(page, "Who was President of the United States in 1900?", demo)
    page.locator(".timeline").get_by_role("button").click()
    script = """() => {
        const boxes = (marks) => [...document.querySelectorAll(marks)].map((n) => n.getBoundingClientRect());
        const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        const bars = boxes(".bar");
        return boxes(".lane .name, .when").filter((word) => bars.some((bar) => meet(word, bar))).length;
    }"""
    assert page.locator(".bar").count() > 40
    assert page.evaluate(script) == 0
    for words in (".lane .name", ".when", ".plot h3"):
        expect(page.locator(words).first).to_have_css("background-color", "rgb(255, 255, 255)")
