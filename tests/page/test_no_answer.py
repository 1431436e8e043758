"""Refusals, their suggestions, and a server that does not reply."""

import re

import pytest
from playwright.sync_api import expect

from tests.page.steps import answers, ask, require_confidence, retype, run
from tests.page.tables import (
    BEFORE,
    HUB,
    holders_around,
    values_of,
)


@pytest.mark.parametrize(
    ("question", "heading", "cause"),
    [
        ("Who was CEO of Acme in 1950?", "No such fact", "Acme"),
        ("When was Zoltan Fekete CEO of Acme?", "Not understood", "Zoltan Fekete"),
        ("Who was CEO of Acme on 30 February 2001?", "Not understood", "30 February"),
        ("why " * 300, "Could not ask", "at most 1000 characters"),
    ],
    ids=["no fact", "unknown name", "no such day", "too long"],
)
def test_a_refusal_says_why(page, question, heading, cause):
    ask(page, question)

    expect(page.locator(".verdict h2")).to_have_text(heading)
    expect(page.locator(".reason")).to_contain_text(cause)
    expect(answers(page)).to_have_count(0)


def test_a_suggestion_runs_on_a_click_and_belongs_to_its_question(page):
    require_confidence(page, 1)
    ask(page, BEFORE)
    expect(page.locator(".verdict h2")).to_have_text("Not understood")
    expect(page.locator(".contents")).to_contain_text("CEO of Acme, Globex, Initech")
    suggestion = page.get_by_label("Did you mean").get_by_role("button").first
    reading = suggestion.inner_text()
    suggestion.click()

    expect(answers(page)).to_have_text(["Ada Quill"])
    expect(page.locator(".reading")).to_have_text(reading)
    expect(page.locator(".lane .name")).to_have_text(["Ada Quill", "Bruno Varga"])
    page.reload()
    expect(answers(page)).to_have_text(["Ada Quill"])
    page.go_back()
    expect(suggestion).to_be_visible()

    suggestion.click()
    expect(answers(page)).to_have_text(["Ada Quill"])
    page.unroute("**/explain")
    retype(page, HUB)
    expect(page.locator(".verdict .total")).to_have_text("30 results")
    assert "program" not in page.url


@pytest.mark.parametrize(
    ("program", "cause"), [('{"op": "cou', "cut short"), ('{"op": "count"}', "count.of")]
)
def test_a_damaged_program_in_the_address_is_a_message(page, program, cause):
    ask(page, BEFORE, program=program)
    expect(page.locator(".failed .reason")).to_contain_text(cause)


def test_a_lost_connection_does_not_leave_the_last_answer_standing(page):
    ask(page, BEFORE)
    page.context.set_offline(True)
    page.locator("#question").fill(HUB)
    page.keyboard.press("Enter")

    expect(page.locator(".reason")).to_have_text("The server cannot be reached.")
    expect(answers(page)).to_have_count(0)


def test_a_hung_server_does_not_leave_the_last_answer_standing(page):
    page.clock.install()
    ask(page, BEFORE)
    page.route("**/explain", lambda _: None, times=1)
    retype(page, HUB)
    expect(page.locator(".reason")).to_have_text("Waiting for the server…")
    expect(answers(page)).to_have_count(0)

    page.clock.fast_forward(30_000)
    expect(page.locator(".reason")).to_have_text("The server did not reply in 30 seconds.")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".verdict .total")).to_have_text("30 results")


def test_nobody_came_before_the_first_and_the_page_says_so(page, demo):
    before = holders_around("before", "George Washington", "President of the United States")
    run(page, demo, values_of("subject", {"op": "neighbour", **before}))
    expect(page.locator(".reason")).to_have_text(re.compile(r"George Washington .* was the first\."))
